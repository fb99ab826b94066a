"""The tables of the models fitted to the ratings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any

from analysis.report.tables.table import (
    COMPARISON,
    EFFECT,
    F_TEST,
    LETTERS,
    Column,
    Record,
    Table,
    count,
    decimal,
    effect_name,
    interval,
    probability,
    text,
    yes_or_no,
)
from analysis.results import Analysis, CriterionResult, Mean
from analysis.wording import NO_NUMBER, number, percent


def model_tables(analysis: Analysis) -> Iterator[Table]:
    yield _summary(analysis)
    yield _means(analysis, "means", "Mean ratings", lambda result: result.means)
    yield _means(analysis, "cells", "Mean ratings of each combination", lambda result: result.cells)
    yield _tests(analysis)
    chosen = "Chosen" if analysis.exploratory else "Planned"
    yield _comparisons(analysis, "contrasts", f"{chosen} comparisons")
    yield _comparisons(analysis, "pairs", "Pairwise differences")
    yield _equivalence(analysis)
    yield _cross_checks(analysis)
    yield _ordinal(analysis)
    yield _agreement(analysis)
    yield _variances(analysis)


def _records(analysis: Analysis, part: Callable[[CriterionResult], Iterable[Any]]) -> list[Record]:
    return [
        {"criterion": name} | asdict(item)
        for name, result in analysis.criteria.items()
        for item in part(result)
        if item is not None
    ]


def _levels(records: Iterable[Record]) -> list[Column]:
    factors = {record["factor"] for record in records}
    if len(factors) > 1:
        return [text("Factor", "factor"), text("Level", "condition")]
    return [text("Condition", "condition")]


def _summary(analysis: Analysis) -> Table:
    """The table for a paper: a row for each condition, and a column for each criterion."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    parts = ("estimate", "se", "letters")
    blank = {f"{name}_{part}": None for name in analysis.criteria for part in parts}
    for name, result in analysis.criteria.items():
        for mean in result.means:
            level = {"factor": mean.factor, "condition": mean.condition}
            row = rows.setdefault((mean.factor, mean.condition), level | blank)
            values = (best_estimate(mean), mean.se, mean.letters)
            row.update({f"{name}_{part}": value for part, value in zip(parts, values, strict=True)})

    def column(name: str) -> Column:
        def show(record: Record) -> str:
            estimate, se, letters = (record[f"{name}_{part}"] for part in parts)
            shown = (number(estimate), None if se is None else f"({number(se)})", letters)
            return " ".join(filter(None, shown))

        return Column(name, show, numeric=False)

    means = [mean for result in analysis.criteria.values() for mean in result.means]
    note = "Means estimated by the mixed model, with standard errors in brackets."
    if any(mean.se is None for mean in means):
        note += " One without is a raw mean, where no model could be fitted."
    columns = [*_levels(rows.values()), *map(column, analysis.criteria)]
    note += letters_note(analysis, means)
    return Table("summary", "Ratings by condition", list(rows.values()), columns, note)


def letters_note(analysis: Analysis, means: Iterable[Mean]) -> str:
    """A sentence to add to a caption, if there are letters to explain."""
    if not any(mean.letters for mean in means):
        return ""
    planned = any(result.contrasts for result in analysis.criteria.values())
    return (
        f" {LETTERS} The letters compare all pairs, and are exploratory."
        if planned
        else f" {LETTERS}"
    )


def best_estimate(mean: Mean) -> float:
    return mean.mean if mean.estimate is None else mean.estimate


def _means(
    analysis: Analysis, name: str, title: str, part: Callable[[CriterionResult], Iterable[Mean]]
) -> Table:
    records = _records(analysis, part)
    lettered = any(record["letters"] for record in records)
    columns = [
        *_levels(records),
        count("Poems", "n_poems"),
        count("Ratings", "n"),
        decimal("Mean", "mean"),
        decimal("SD", "sd"),
        decimal("Estimate", "estimate"),
        interval(analysis.plan.alpha),
        *([text("Group", "letters")] if lettered else []),
    ]
    note = "Mean and SD are of the raw scores; the estimate is the model's."
    note += letters_note(
        analysis, (m for result in analysis.criteria.values() for m in part(result))
    )
    return Table(name, title, records, columns, note, split_by="criterion")


def _tests(analysis: Analysis) -> Table:
    alpha, several = analysis.plan.alpha, len(analysis.criteria) > 1
    columns = [text("Criterion", "criterion"), EFFECT, *F_TEST]
    columns.append(probability("p", "p", 0 if several else alpha))
    note = f"Degrees of freedom by Satterthwaite's method. Bold: below {alpha:g}."
    if several:
        columns.append(probability("Corrected p", "p_across_criteria", alpha))
        note += (
            f" The primary criterion is {analysis.primary}; the others are corrected across "
            "criteria by Holm's method."
        )
    records = _records(analysis, lambda result: result.tests)
    return Table("tests", "Tests across conditions", records, columns, note)


def _comparisons(analysis: Analysis, name: str, title: str) -> Table:
    alpha = analysis.plan.alpha
    found = _records(analysis, lambda result: getattr(result, name))
    left_out = {"equivalence", "exploratory"} | ({"name"} if name == "pairs" else set())
    columns = [
        *([text("Factor", "factor")] if len({record["factor"] for record in found}) > 1 else []),
        COMPARISON,
        decimal("Difference", "estimate"),
        interval(alpha),
        decimal("d", "effect_size"),
        probability("p", "p"),
        probability("Holm p", "p_holm", alpha),
    ]
    return Table(
        name,
        title,
        [{key: value for key, value in record.items() if key not in left_out} for record in found],
        columns,
        "In scale points; d is the difference over the total standard deviation. The intervals "
        f"are not corrected. Bold: below {alpha:g} after Holm's correction.",
        split_by="criterion",
        exploratory=any(record["exploratory"] for record in found),
    )


def _equivalence(analysis: Analysis) -> Table:
    names = ("criterion", "factor", "a", "b", "name", "estimate")
    records = [
        {name: record[name] for name in names} | record["equivalence"]
        for record in _records(analysis, lambda result: result.comparisons)
        if record["equivalence"]
    ]
    columns = [
        COMPARISON,
        decimal("Difference", "estimate"),
        interval(2 * analysis.plan.alpha),
        probability("p", "p"),
        probability("Holm p", "p_holm", analysis.plan.alpha),
        yes_or_no("Equivalent", "equivalent"),
    ]
    margin = number(analysis.plan.equivalence_margin)
    note = f"Two one-sided tests that the difference lies within ±{margin} points."
    return Table("equivalence", "Equivalence", records, columns, note, split_by="criterion")


def _cross_checks(analysis: Analysis) -> Table:
    records: list[Record] = []
    for name, result in analysis.criteria.items():
        permuted = {test.factor: test for test in result.permutations}
        # The ordinal test is of all conditions at once, so it goes beside no single factor.
        lines = [(test.factor, test.p) for test in result.tests]
        whole = [] if len(lines) == 1 else [("all conditions", None)]
        for factor, p in lines + whole:
            ordinal = result.ordinal if p is None or not whole else None
            if factor in permuted or ordinal:
                records.append(
                    {"criterion": name, "factor": factor, "p": p}
                    | _fields(permuted.get(factor), p_permutation="p", permutations="permutations")
                    | _fields(ordinal, log_likelihood="log_likelihood", chi2="chi2", df="df")
                    | _fields(ordinal, p_ordinal="p")
                )
    columns = [
        text("Criterion", "criterion"),
        EFFECT,
        probability("Linear p", "p"),
        probability("Permutation p", "p_permutation"),
        Column("χ² (df)", lambda r: f"{number(r['chi2'])} ({r['df']})" if r["df"] else NO_NUMBER),
        probability("Ordinal p", "p_ordinal"),
    ]
    note = (
        "The permutation test exchanges poems between conditions. The ordinal test is the "
        "likelihood ratio of a cumulative-logit mixed model. No p here is corrected."
    )
    return Table("cross_checks", "Cross-checks", records, columns, note)


def _fields(item: object, **names: str) -> dict[str, Any]:
    return {field: getattr(item, name, None) for field, name in names.items()}


def _ordinal(analysis: Analysis) -> Table:
    records: list[Record] = [
        {"criterion": name, "kind": kind} | asdict(term)
        for name, result in analysis.criteria.items()
        if (fit := result.ordinal)
        for kind, terms in (
            (f"against {fit.reference}", fit.coefficients),
            ("threshold", fit.thresholds),
        )
        for term in terms
    ]
    columns = [text("Term", "name"), text("Kind", "kind")]
    columns += [decimal("Log odds", "estimate"), decimal("SE", "se")]
    note = "A positive coefficient means higher scores. A dash: no finite estimate exists."
    return Table("ordinal", "Ordinal model", records, columns, note, split_by="criterion")


def _agreement(analysis: Analysis) -> Table:
    columns = [
        text("Criterion", "criterion"),
        decimal("α ordinal", "alpha_ordinal"),
        decimal("α interval", "alpha_interval"),
        decimal("ICC", "icc_agreement"),
        decimal("Ratings a poem", "ratings_per_poem", 1),
        decimal("Reliability", "reliability"),
    ]
    note = (
        "Krippendorff's α and the intraclass correlation (ICC) are of single ratings; the "
        "reliability is of a poem's mean rating."
    )
    records = _records(analysis, lambda result: [result.agreement])
    return Table("agreement", "Agreement between participants", records, columns, note)


def _variances(analysis: Analysis) -> Table:
    columns = [
        Column("Source", lambda record: effect_name(record["source"]), numeric=False),
        decimal("Variance", "variance", 3),
        Column("Share", lambda record: percent(record["share"])),
    ]
    records = _records(analysis, lambda result: result.variances)
    note = "Of what the conditions leave unexplained."
    return Table("variances", "Sources of variance", records, columns, note, split_by="criterion")
