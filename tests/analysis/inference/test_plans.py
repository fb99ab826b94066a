"""What a plan asks for, against worked examples and brute force."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from analysis import Contrast, Plan, analyze
from analysis.inference.letters import letters
from analysis.models.wald import holm
from tests.analysis.report.studies import factorial_study, rated
from userfiles.errors import UserError

MEANS = {"a": 2.2, "b": 3, "c": 3, "d": 3.8}


def ratings(criteria=("wit",)):
    return rated(MEANS, criteria)[1]


def one_rater(scores):
    rows = [(c, f"{c}{n}", s) for c, given in scores.items() for n, s in enumerate(given)]
    table = pd.DataFrame(rows, columns=["condition", "poem", "score"])
    return table.assign(participant="me", criterion="wit")


def test_holms_correction_never_reverses_the_order():
    # 0.02 x 3, then 0.025 x 2 raised to the 0.06 before it, and 0.5 x 1.
    assert holm([0.5, 0.02, 0.025]) == approx([0.5, 0.06, 0.06])


def test_a_reference_and_contrasts_make_one_family_and_the_other_pairs_are_exploratory():
    plan = Plan(reference="a", contrasts=(Contrast(("d",), ("b", "c")), ("b", "a")), frozen=True)
    found = analyze(ratings(), plan).criteria["wit"]
    means = {mean.condition: mean.estimate for mean in found.means}
    assert [(c.a, c.b) for c in found.contrasts] == [*((n, "a") for n in "bcd"), ("d", "b, c")]
    assert found.contrasts[3].estimate == approx(means["d"] - (means["b"] + means["c"]) / 2)
    least = min(found.contrasts, key=lambda contrast: contrast.p)
    assert least.p_holm == approx(4 * least.p)
    assert all(p.exploratory for p in found.pairs)
    assert not any(c.exploratory for c in found.contrasts)


def test_a_plan_that_names_no_condition_of_the_table_is_refused():
    with pytest.raises(UserError, match="no condition 'e'"):
        analyze(ratings(), Plan(reference="e"))


def test_equivalence_and_effect_size_are_those_of_two_one_sided_t_tests():
    a, b = np.array([3, 4, 3, 2, 4, 3, 3, 4]), np.array([3, 3, 4, 2, 3, 3, 4, 2])
    found = analyze(one_rater({"a": a, "b": b}), Plan(equivalence_margin=1)).criteria["wit"]
    (pair,) = found.pairs
    assert pair.equivalence.p == approx(stats.ttest_ind(a - 1, b, alternative="less").pvalue)
    assert pair.equivalence.equivalent
    assert pair.effect_size == approx(0.25 / np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2))


def test_the_permutation_test_is_near_the_share_of_all_arrangements():
    scores = np.array([1, 2, 2, 4, 3, 5, 4])
    gaps = [abs(np.mean(order[:3]) - np.mean(order[3:])) for order in permutations(scores)]
    exact = np.mean(np.array(gaps) >= gaps[0] - 1e-9)
    found = analyze(one_rater({"a": scores[:3], "b": scores[3:]})).criteria["wit"]
    assert found.permutations[0].p == approx(exact, abs=0.01)


def test_overall_is_the_mean_of_whole_trials_and_the_rest_are_corrected_across_criteria():
    table = ratings(("wit", "ease")).iloc[1:]
    found = analyze(table).criteria
    whole = table.pivot_table("score", ["condition", "participant", "poem"], "criterion").dropna()
    assert found["overall"].n == len(whole)
    assert found["overall"].means[0].mean == approx(whole.loc["a"].to_numpy().mean())
    secondary = sorted((found[name].tests[0] for name in ("wit", "ease")), key=lambda t: t.p)
    assert secondary[0].p_across_criteria == approx(2 * secondary[0].p)
    assert found["overall"].tests[0].p_across_criteria == found["overall"].tests[0].p


def test_excluded_ratings_count_only_in_the_check_with_everyone():
    table = ratings()
    table["excluded"] = table["participant"] < "p005"
    found = analyze(table)
    assert found.criteria == analyze(table[~table["excluded"]]).criteria
    assert found.n_excluded_participants == 4
    everyone = analyze(table.drop(columns="excluded")).criteria["wit"]
    assert found.sensitivity[0].criteria["wit"].tests == everyone.tests


def test_a_factorial_design_with_prompts_tests_each_factor_and_their_interaction():
    study = factorial_study()
    found = analyze(study.ratings, study.plan).criteria["content"]
    assert [test.factor for test in found.tests] == [
        "model",
        "sampling heat",
        "model:sampling heat",
    ]
    assert {"participant:model", "participant:sampling heat", "prompt"} <= set(found.random)
    assert found.permutations[0].within == ("sampling heat", "prompt")


def test_a_group_too_small_to_hide_its_members_is_left_out():
    table = ratings()
    table["reads"] = np.select(
        [table["participant"] < "p003", table["participant"] < "p013"], ["daily", "weekly"], "never"
    )
    (grouping,) = analyze(table, Plan(group_by=("reads",))).groups
    assert [(g.answer, g.n_participants) for g in grouping.groups] == [
        ("never", 12),
        ("weekly", 10),
    ]
    assert [test.factor for test in grouping.tests] == ["reads", "reads:condition"]


@given(st.sets(st.sampled_from(list(combinations("abcdef", 2)))))
def test_two_conditions_share_a_letter_exactly_when_they_do_not_differ(differing):
    marks = letters({name: ord(name) for name in "abcdef"}, differing)
    for a, b in combinations("abcdef", 2):
        assert set(marks[a]).isdisjoint(marks[b]) == ((a, b) in differing)
