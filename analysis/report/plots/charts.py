"""What each plot shows, apart from how it is drawn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor

from anyascii import anyascii

from analysis.report.report import Report
from analysis.report.tables.models import best_estimate, letters_note
from analysis.report.tables.scores import answer_counts
from analysis.report.tables.table import difference_name
from analysis.results import Comparison, Mean
from analysis.wording import coverage

MOST_DIFFERENCES = 45
MOST_POEM_DOTS = 60  # in a row; more would be a smear


@dataclass(frozen=True)
class Row:
    label: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    filled: bool = True
    tag: str = ""  # written at the right
    dots: tuple[float, ...] = ()  # behind the estimate
    shares: tuple[float, ...] = ()  # makes it a stacked bar
    heading: bool = False  # of the rows below it


@dataclass(frozen=True)
class Chart:
    subject: str  # a criterion, a kind of trial, or "" for all the criteria
    kind: str
    caption: str
    panels: dict[str, Sequence[Row]]  # by title, side by side; their rows are the same
    axis: str
    limits: tuple[float, float] | None = None
    reference: float | None = None  # a line across the rows
    margin: float | None = None  # a band on each side of it
    percent: bool = False
    legend: tuple[str, ...] = ()  # of the stacked bars
    exploratory: bool = False


def report_charts(report: Report) -> dict[str, Chart]:
    """By file name, without its suffix."""
    criteria = [name for name, result in report.analysis.criteria.items() if result.means]
    suffixes = _suffixes(criteria)
    charts = {
        f"{chart.kind}{suffixes[name]}": chart
        for name in criteria
        for chart in _criterion_charts(report, name)
    }
    if len(criteria) > 1:
        charts["means"] = _overview(report, [charts[f"means{suffixes[name]}"] for name in criteria])
    charts |= {chart.kind: chart for chart in _trial_charts(report)}
    suffixes = _suffixes([grouping.question for grouping in report.analysis.groups])
    return charts | {f"groups{suffixes[chart.subject]}": chart for chart in _group_charts(report)}


def _suffixes(names: Sequence[str]) -> dict[str, str]:
    suffixes: dict[str, str] = {}
    for name in names:
        suffix = "-" + ("-".join(re.findall("[a-z0-9]+", anyascii(name).lower()))[:40] or "x")
        while suffix in suffixes.values():
            suffix += "x"
        suffixes[name] = suffix if len(names) > 1 else ""
    return suffixes


def _under_headings(rows: Sequence[tuple[str, Row]]) -> list[Row]:
    headings = dict.fromkeys(heading for heading, _ in rows)
    return [
        row
        for heading in headings
        for row in ([Row(heading, heading=True)] if len(headings) > 1 else [])
        + [row for own, row in rows if own == heading]
    ]


def _mean_row(mean: Mean) -> Row:
    return Row(mean.condition, best_estimate(mean), mean.ci_low, mean.ci_high, tag=mean.letters)


def _criterion_charts(report: Report, name: str) -> Iterator[Chart]:
    result = report.analysis.criteria[name]
    yield _means(report, name, "means", result.means)
    if result.cells:
        yield _means(report, name, "cells", result.cells)
    if result.comparisons:
        yield _differences(report, name, result.comparisons)
    if name in report.asked:
        counts = answer_counts(report, name)
        rows = [Row(str(c), shares=tuple(row / row.sum())) for c, row in counts.iterrows()]
        caption = f"The share of ratings ({name}) that gave each score."
        yield Chart(
            name, "answers", caption, {name: rows}, "Share of ratings", (0, 1),
            percent=True, legend=tuple(counts.columns),
        )  # fmt: skip


def _means(report: Report, name: str, kind: str, means: Sequence[Mean]) -> Chart:
    dots: dict[tuple[str, str], tuple[float, ...]] = {}
    if max(mean.n_poems for mean in means) <= MOST_POEM_DOTS:
        for factor in {mean.factor for mean in means}:
            poems = report.scores[name].groupby([factor, "poem"])["score"].mean()
            dots |= {(factor, str(level)): tuple(own) for level, own in poems.groupby(level=0)}
    rows = [
        (mean.factor, replace(_mean_row(mean), dots=dots.get((mean.factor, mean.condition), ())))
        for mean in means
    ]
    level = coverage(report.analysis.plan.alpha)
    fitted = any(mean.ci_low is not None for mean in means)
    caption, axis = f"Mean ratings ({name}).", "Mean rating"
    if fitted:
        caption = f"Mean ratings ({name}), with {level} confidence intervals."
        axis = f"Mean rating ({level} CI)"
    if dots:
        caption += " Each grey dot is a poem."
    caption += letters_note(report.analysis, means)
    return Chart(name, kind, caption, {name: _under_headings(rows)}, axis, report.scale(name))


def _overview(report: Report, charts: Sequence[Chart]) -> Chart:
    panels = {chart.subject: chart.panels[chart.subject] for chart in charts}
    # A condition may lack a criterion, so the panels are lined up by heading and label.
    keyed = {title: dict(_keyed(rows)) for title, rows in panels.items()}
    keys = {key: row for rows in keyed.values() for key, row in rows.items()}
    # Narrow panels across the whole scale would hide the intervals behind the dots.
    rows = [row for panel in panels.values() for row in panel]
    ends = [end for row in rows for end in (row.value, row.low, row.high) if end is not None]
    return replace(
        charts[0],
        subject="",
        caption="Mean rating on each criterion, with "
        f"{coverage(report.analysis.plan.alpha)} confidence intervals.",
        panels={
            title: [
                replace(own.get(key, Row(row.label, heading=row.heading)), dots=())
                for key, row in keys.items()
            ]
            for title, own in keyed.items()
        },
        limits=(floor(2 * min(ends)) / 2, ceil(2 * max(ends)) / 2),
    )


def _keyed(rows: Sequence[Row]) -> Iterator[tuple[tuple[str, str, bool], Row]]:
    heading = ""
    for row in rows:
        heading = row.label if row.heading else heading
        yield (heading, row.label, row.heading), row


def _differences(report: Report, name: str, comparisons: Sequence[Comparison]) -> Chart:
    plan = report.analysis.plan
    clearest = set(sorted(comparisons, key=lambda pair: pair.p)[:MOST_DIFFERENCES])
    rows = [
        (
            c.factor,
            Row(
                difference_name(c.a, c.b, c.name),
                c.estimate,
                c.ci_low,
                c.ci_high,
                c.p_holm < plan.alpha,
            ),
        )
        for c in comparisons
        if c in clearest
    ]
    title = name
    if len(rows) < len(comparisons):
        title = f"{name}: the {len(rows)} clearest of {len(comparisons):,}"
    caption = (
        f"Differences ({name}), with uncorrected {coverage(plan.alpha)} confidence intervals. "
        f"A filled dot has p < {plan.alpha:g} after Holm's correction."
    ) + (" The band is the equivalence margin." if plan.equivalence_margin else "")
    axis = f"Difference in points ({coverage(plan.alpha)} CI)\nFilled: Holm p < {plan.alpha:g}"
    return Chart(
        name, "differences", caption, {title: _under_headings(rows)}, axis,
        reference=0, margin=plan.equivalence_margin,
    )  # fmt: skip


def _trial_charts(report: Report) -> Iterator[Chart]:
    analysis = report.analysis
    level = coverage(analysis.plan.alpha)
    if analysis.judgements and analysis.judgements.conditions:
        rows = []
        for judged in analysis.judgements.conditions:
            share = judged.judged_human
            value = share.observed if share.estimate is None else share.estimate
            author = "By people" if judged.is_human else "By machine"
            rows.append((author, Row(judged.condition, value, share.ci_low, share.ci_high)))
        yield Chart(
            "", "judgements", f"The share judged human, with {level} confidence intervals.",
            {"Human or machine?": _under_headings(rows)}, f"Judged human ({level} CI)", (0, 1),
            reference=0.5, percent=True,
        )  # fmt: skip
    if analysis.choices and any(s.estimate is not None for s in analysis.choices.strengths):
        strengths = [
            Row(s.condition, s.estimate, s.ci_low, s.ci_high, tag=s.letters)
            for s in analysis.choices.strengths
        ]
        yield Chart(
            "", "strengths", f"Bradley-Terry strengths, with {level} confidence intervals.",
            {"Choices": strengths}, f"Strength in log odds ({level} CI)", reference=0,
        )  # fmt: skip


def _group_charts(report: Report) -> Iterator[Chart]:
    level = coverage(report.analysis.plan.alpha)
    for grouping in report.analysis.groups:
        rows = [
            (f"{group.answer} (n = {group.n_participants})", _mean_row(mean))
            for group in grouping.groups
            for mean in group.means
        ]
        title = f"{grouping.criterion} by {grouping.question}"
        if rows:
            yield Chart(
                grouping.question, "groups", f"Mean ratings ({title}), with {level} intervals.",
                {title: _under_headings(rows)}, f"Mean rating ({level} CI)",
                report.scale(grouping.criterion), exploratory=grouping.exploratory,
            )  # fmt: skip
