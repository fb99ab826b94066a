"""A table that supports little gets a sentence, and never a NaN, a traceback or a false zero."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from analysis import Plan, analyze
from analysis.results import Analysis
from tests.analysis.report.studies import rated
from userfiles.errors import UserError

MEANS = {"a": 2.5, "b": 3, "c": 3.6}


def ratings(**options):
    return rated(MEANS, ["wit"], **options)[1]


def result(table):
    return analyze(table).criteria["wit"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda t: t.assign(score=3), "Every score is 3"),
        (lambda t: t[t["condition"] == "a"], "only one condition"),
        (lambda t: t.assign(score=t["condition"].map({"a": 1, "b": 2, "c": 5})), "do not vary"),
        (lambda t: t[t["poem"].isin(["poem001", "poem007", "poem013"])], "one poem"),
        (
            lambda t: t.assign(participant=t["condition"]).drop_duplicates("poem"),
            "different people",
        ),
    ],
)
def test_no_p_is_given_where_none_would_be_honest(change, says):
    found = result(change(ratings()))
    assert not found.tests and not found.pairs and found.ordinal is None
    assert says in " ".join(found.notes)
    assert all(mean.n for mean in found.means)


def test_a_single_rater_gets_the_one_way_anova_over_poems():
    table = ratings().drop_duplicates("poem").assign(participant="me")
    found = result(table)
    expected = stats.f_oneway(*(scores for _, scores in table.groupby("condition")["score"]))
    assert (found.tests[0].F, found.tests[0].p) == approx(tuple(expected))
    assert found.agreement is None
    assert "only one participant" in " ".join(found.notes)


def test_a_condition_at_the_ceiling_has_no_finite_ordinal_coefficient():
    table = ratings()
    found = result(table.assign(score=table["score"].mask(table["condition"] == "c", 5)))
    assert [c.estimate is None for c in found.ordinal.coefficients] == [False, True]
    assert found.means[2].estimate == approx(5, abs=0.05)
    assert "end of the scale" in " ".join(found.notes)


def test_the_best_of_some_middling_scores_is_not_taken_for_a_ceiling():
    table = ratings()
    scores = table["condition"].map(MEANS) + np.random.default_rng(1).normal(0, 0.02, len(table))
    assert "end of the scale" not in " ".join(result(table.assign(score=scores)).notes)


def test_row_order_and_names_change_no_number():
    table = ratings()
    other = table.sample(frac=1, random_state=1)
    other = other.assign(participant=other["participant"].str[::-1], poem=other["poem"].str[::-1])
    assert analyze(other) == analyze(table)


def test_poem_ids_that_recur_across_conditions_are_different_poems():
    table = ratings()
    renumbered = table.assign(poem=table["poem"].str[-3:].astype(int) % 6)
    assert result(renumbered) == result(table)


def test_a_repeated_rating_is_refused_with_its_row():
    table = ratings()
    with pytest.raises(UserError, match=f"row labelled {len(table)}: .* already"):
        analyze(pd.concat([table, table[:1]], ignore_index=True))


def test_no_ratings_is_a_sentence():
    assert analyze(ratings()[:0]).notes == (
        "There are no ratings yet, so there is nothing to analyse.",
    )


@settings(max_examples=60)
@given(st.integers(1, 6), st.integers(1, 8), st.integers(1, 3), st.integers(1, 5), st.integers(0))
def test_any_little_table_gives_finite_numbers_or_a_note(people, poems, conditions, top, seed):
    rng = np.random.default_rng(seed)
    rows = [
        (person, poem, f"c{poem % conditions}", criterion, rng.integers(1, top + 1))
        for person in range(people)
        for poem in range(poems)
        for criterion in ("wit", "ease")
        if rng.random() < 0.8
    ]
    table = pd.DataFrame(rows, columns=["participant", "poem", "condition", "criterion", "score"])
    found = analyze(table, Plan(equivalence_margin=0.5))
    assert Analysis.from_json(found.to_json()) == found  # It refuses to write a NaN.
    for criterion in json.loads(found.to_json())["criteria"].values():
        assert criterion["tests"] or criterion["notes"]
        assert all(0 <= pair["p"] <= pair["p_holm"] <= 1 for pair in criterion["pairs"])
