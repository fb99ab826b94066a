from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from analysis import Plan, analyze
from analysis.power import PowerDesign, Variances, study_power
from analysis.power.precision import Comparisons
from analysis.power.variances import pilot_variances, usual_variances
from benchmarks.designs import DESIGNS
from tests.shared import SHARED, needs_shared
from userfiles.errors import UserError

SEVEN = PowerDesign({f"m{n}": 20 for n in range(7)}, 60, 28)


def test_with_countless_readers_it_is_a_t_test_over_poems():
    # Cohen's table: 64 in each group find half a standard deviation 80% of the time.
    design = PowerDesign({"a": 64, "b": 64}, 50_000, 100)
    assert study_power(design, 0.5, Variances(1, 0, 1e-9)).power == approx(0.8015, abs=1e-3)


def test_with_poems_all_alike_it_is_a_paired_t_test_over_readers():
    design = PowerDesign({"a": 50, "b": 50}, 20, 100)
    expected = stats.nct.sf(stats.t.isf(0.025, 19), 19, 0.5 / np.sqrt(2 * 0.3 / 20))
    assert study_power(design, 0.5, Variances(0, 0.3, 1e-9)).power == approx(expected)


@pytest.mark.parametrize("name", ["typical", "strong tastes", "factorial", "shared prompts"])
def test_the_expected_error_and_df_are_those_that_the_analysis_finds(name):
    design = DESIGNS[name]
    found = analyze(design.ratings(np.random.default_rng(1)), design.plan)
    planned = PowerDesign(
        design.poems, design.participants, design.each, design.plan, levels=design.levels
    )
    expected = Comparisons(planned).precision(
        pilot_variances(found), design.participants, list(design.poems.values()), design.prompts
    )
    pair = found.criteria["overall"].pairs[0]
    assert pair.se == approx(expected.se[0], rel=0.12)
    assert pair.df == approx(expected.df[0], rel=0.4)


def test_fewer_planned_comparisons_give_more_power():
    every_pair = study_power(SEVEN)
    planned = study_power(replace(SEVEN, plan=Plan(reference="m0")))
    assert (every_pair.comparisons, planned.comparisons) == (21, 6)
    assert planned.power > every_pair.power + 0.1


def test_the_smallest_difference_has_just_the_target_power():
    assert study_power(SEVEN, study_power(SEVEN).smallest_difference).power == approx(0.8)


def test_the_cheapest_design_is_the_cheapest_of_all():
    design = PowerDesign({"a": 5, "b": 5, "c": 5}, 10, 9, seconds_per_poem=40, other_minutes=4)
    cheapest = study_power(design, 0.8).cheapest
    enough = (
        (people, poems)
        for people in range(5, 60)
        for poems in range(5, people + 1)  # Each poem is rated three times or more.
        if Comparisons(design).precision(usual_variances(4), people, [poems] * 3, 0).power(0.8)
        >= 0.8
    )
    assert (cheapest.participants, cheapest.poems_per_condition) == next(enough)
    assert (cheapest.minutes_each, cheapest.pay) == approx((10, cheapest.participants * 1.5))


def test_too_few_poems_cap_the_power():
    assert study_power(SEVEN, 0.3).same_poems is None


@pytest.mark.parametrize(
    ("design", "difference", "says"),
    [
        (PowerDesign({"a": 5}, 10, 5), None, "only one"),
        (PowerDesign({"a": 1, "b": 1}, 10, 2), None, "two poems"),
        (SEVEN, 0, "above 0"),
        (SEVEN, float("nan"), "above 0"),
    ],
)
def test_what_has_no_power_is_refused(design, difference, says):
    with pytest.raises(UserError, match=says):
        study_power(design, difference)


@needs_shared
def test_the_usual_variances_are_the_means_of_the_published_tables():
    rows = []
    for name, span in {"psych_depth": 4, "reprohum": 3, "rankme": 5}.items():
        fits = pd.read_json(SHARED / "ratings" / f"{name}.expected.json", typ="series")["criteria"]
        rows += [
            pd.Series(fit["lmer_slopes"]["variance"]) * (4 / span) ** 2 for fit in fits.values()
        ]
    means, usual = pd.DataFrame(rows).mean(), usual_variances(4)
    assert (usual.poem, usual.participant_condition, usual.residual) == approx(
        tuple(means[["poem", "rater:method", "residual"]]), abs=0.005
    )
