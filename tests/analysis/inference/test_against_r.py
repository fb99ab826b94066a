"""R's numbers: stored ones for the reference tables, and fresh ones from lme4."""

import json
import subprocess
from functools import cache
from math import log

import pandas as pd
import pytest
from numpy.random import default_rng
from pytest import approx

from analysis import Plan, analyze
from analysis.simulation import balanced_trials, simulate_choices, simulate_judgements
from tests.programs import program
from tests.shared import SHARED, needs_shared

TABLES = ["psych_depth", "reprohum", "rankme", "sim_small", "sim_typical", "ngram_table1"]


@cache
def both(name):
    table = pd.read_csv(SHARED / "ratings" / f"{name}.csv", dtype={"size": str})
    table = table.rename(columns={"rater": "participant", "method": "condition"})
    factors = () if "condition" in table else ("language", "size")
    if factors:
        table["condition"] = table["language"] + table["size"]
    expected = json.loads((SHARED / "ratings" / f"{name}.expected.json").read_bytes())["criteria"]
    found = analyze(table, Plan(factors=factors)).criteria
    return [(found[criterion], expected[criterion]) for criterion in expected]


@needs_shared
@pytest.mark.parametrize("name", [*TABLES, "sim_large"])
def test_the_linear_model_gives_lmertests_numbers(name):
    for ours, expected in both(name):
        model = expected["lmer_slopes"]
        assert ours.reml_criterion == approx(model["reml_criterion"], abs=1e-3)
        for factor, theirs in model.get("factors", {"condition": model}).items():
            (test,) = (test for test in ours.tests if test.factor == factor)
            omnibus = theirs["omnibus"]
            assert (test.F, test.df2) == approx((omnibus["F"], omnibus["df2"]), rel=0.01)
            means = {m.condition: m for m in ours.means if m.factor == factor}
            for level, mean in theirs["emmeans"].items():
                found = means[level]
                assert (found.estimate, found.se) == approx(
                    (mean["estimate"], mean["se"]), abs=1e-3
                )
                assert found.df == approx(mean["df"], rel=0.01)
            pairs = {(p.a, p.b): p for p in ours.pairs if p.factor == factor}
            for pair in theirs["pairwise"]:
                found = pairs[pair["a"], pair["b"]]
                assert (found.estimate, found.se) == approx(
                    (pair["estimate"], pair["se"]), abs=1e-3
                )
                assert found.df == approx(pair["df"], rel=0.01)
                assert log(found.p_holm) == approx(log(pair["p_holm"]), rel=0.01, abs=0.01)


@needs_shared
@pytest.mark.parametrize("name", TABLES[:-1])
def test_the_ordinal_model_gives_clmms_numbers(name):
    for ours, expected in both(name):
        theirs = expected["clmm"]
        assert ours.ordinal.log_likelihood == approx(theirs["logLik"], abs=0.01)
        assert ours.ordinal.chi2 == approx(theirs["lr"]["chisq"], abs=0.02)
        for found in ours.ordinal.coefficients:
            wanted = theirs["coefficients"][found.name]
            assert (found.estimate, found.se) == approx(
                (wanted["estimate"], wanted["se"]), abs=0.01
            )


@needs_shared
@pytest.mark.parametrize("name", [*TABLES, "sim_large"])
def test_agreement_matches(name):
    for ours, expected in both(name):
        found, alpha = ours.agreement, expected["alpha"]
        assert found.alpha_ordinal == approx(alpha["ordinal"], abs=1e-6)
        assert found.alpha_interval == approx(alpha["interval"], abs=1e-6)
        assert found.icc_agreement == approx(expected["icc"]["agreement"], abs=1e-3)


def in_r(folder, table, code):
    table.to_csv(folder / "table.csv", index=False)
    script = f'library(lme4); d <- read.csv("table.csv"); {code}'
    done = subprocess.run(
        [program("Rscript"), "-e", script], cwd=folder, capture_output=True, text=True
    )
    if "no package called" in done.stderr:
        pytest.skip("R's lme4 is not installed")
    assert done.returncode == 0, done.stderr
    return [float(number) for number in done.stdout.split()]


def trials(rng):
    return balanced_trials(dict.fromkeys("abc", 15), 40, 18, rng)


def no_ratings():
    return pd.DataFrame(columns=["participant", "poem", "condition", "criterion", "score"])


def test_human_or_machine_gives_glmers_numbers(tmp_path):
    rng = default_rng(3)
    answers = simulate_judgements(trials(rng), {"a": -0.6, "b": 0, "c": 0.9}, ["c"], rng)
    ours = analyze(no_ratings(), judgements=answers).judgements
    likelihood, *fitted = in_r(
        tmp_path,
        answers,
        'fit <- glmer(judged_human == "True" ~ 0 + condition + (1|participant) + (1|poem) + '
        "(1|participant:condition) + (1|participant:is_human), d, binomial, "
        'glmerControl("bobyqa", tolPwrss = 1e-12)); '
        "cat(logLik(fit), fixef(fit), sqrt(diag(vcov(fit))))",
    )
    assert ours.log_likelihood == approx(likelihood, abs=0.01)
    assert [c.log_odds for c in ours.conditions] == approx(fitted[:3], abs=0.005)
    assert [c.se for c in ours.conditions] == approx(fitted[3:], abs=0.005)


def test_choices_give_glmers_numbers(tmp_path):
    """lme4 has no formula for a difference of effects, so its matrix is written over."""
    rng = default_rng(4)
    answers = simulate_choices(trials(rng), {"a": -0.6, "b": 0, "c": 0.9}, rng, side=0.3)
    ours = analyze(no_ratings(), choices=answers).choices
    likelihood, _, b, c = in_r(
        tmp_path,
        answers,
        """
        signed <- function(a, b) {
          all <- unique(c(a, b)); marks <- function(x) outer(all, x, "==") * 1
          as(marks(a) - marks(b), "CsparseMatrix")
        }
        for (k in c("b", "c")) d[[k]] <- (d$condition_a == k) - (d$condition_b == k)
        Z <- list(
          signed(d$poem_a, d$poem_b),
          signed(paste(d$participant, d$condition_a), paste(d$participant, d$condition_b)),
          as(factor(d$participant), "sparseMatrix"))
        for (k in 1:3) d[[paste0("g", k)]] <- rep_len(seq_len(nrow(Z[[k]])), nrow(d))
        model <- glFormula(chosen == "a" ~ b + c + (1|g1) + (1|g2) + (1|g3), d, binomial)
        order <- as.integer(sub("g", "", names(model$reTrms$cnms)))
        model$reTrms$Zt <- do.call(rbind, Z[order])
        model$control <- glmerControl(tolPwrss = 1e-12)
        deviance <- do.call(mkGlmerDevfun, model); invisible(optimizeGlmer(deviance))
        best <- optimizeGlmer(updateGlmerDevfun(deviance, model$reTrms), "bobyqa", stage = 2)
        cat(-best$fval / 2, tail(best$par, 3))
        """,
    )
    strengths = [strength.estimate for strength in ours.strengths]
    assert ours.log_likelihood == approx(likelihood, abs=0.01)
    assert [strengths[1] - strengths[0], strengths[2] - strengths[0]] == approx([b, c], abs=0.005)
