"""The tables that describe the raw scores: by answer, by poem and by participant."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analysis.report.report import MOST_POINTS, Report
from analysis.report.tables.table import Column, Record, Table, count, decimal, text
from analysis.wording import NO_NUMBER, percent

_BANDS = 5


def score_tables(report: Report) -> Iterator[Table]:
    if report.analysis.primary in report.scores:
        yield _answers(report)
        yield _poems(report)
        yield _participants(report)


def answer_counts(report: Report, criterion: str) -> pd.DataFrame:
    """A row for each condition, and a column for each point or, on a long scale, each band."""
    ratings, (low, high) = report.scores[criterion], report.scale(criterion)
    scores = ratings["score"].to_numpy(float)
    if high - low < MOST_POINTS and (scores % 1 == 0).all():
        names = [f"{point:g}" for point in np.arange(low, high + 1)]
        points = scores - low
    else:
        edges = np.linspace(low, high, _BANDS + 1)
        names = [f"{edges[at]:.4g} to {edges[at + 1]:.4g}" for at in range(_BANDS)]
        points = np.digitize(scores, edges[1:-1])
    counts = ratings.groupby(["condition", points.astype(int)]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=range(len(names)), fill_value=0).set_axis(names, axis=1)
    return counts.loc[_in_order(report, counts.index)]


def poem_scores(report: Report) -> pd.DataFrame:
    """Each poem's ratings on the primary criterion, from each condition's best to its worst."""
    ratings = report.scores[str(report.analysis.primary)]
    poems = ratings.groupby(["condition", "poem"])["score"].agg(n="size", mean="mean", sd="std")
    order = {name: at for at, name in enumerate(report.analysis.conditions)}
    return poems.reset_index().sort_values(
        ["condition", "mean"],
        ascending=[True, False],
        key=lambda column: column.map(order) if column.name == "condition" else column.round(9),
    )


def _in_order(report: Report, conditions: pd.Index) -> list[str]:
    return [name for name in report.analysis.conditions if name in conditions]


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [dict(zip(map(str, frame.columns), row, strict=True)) for row in rows]


def _answers(report: Report) -> Table:
    counts = {name: answer_counts(report, name) for name in report.asked}
    widest_first = sorted(counts.values(), key=lambda frame: -frame.shape[1])
    points = list(dict.fromkeys(point for frame in widest_first for point in frame.columns))
    records: list[Record] = [
        {"criterion": name, "condition": condition, "n": sum(row.values())}
        | {f"score_{point}": row.get(point) for point in points}
        for name, frame in counts.items()
        for condition, row in zip(frame.index, _records(frame), strict=True)
    ]

    def share(point: str) -> Column:
        field = f"score_{point}"
        return Column(
            point, lambda r: NO_NUMBER if r[field] is None else percent(r[field] / r["n"])
        )

    columns = [text("Condition", "condition"), count("Ratings", "n"), *map(share, points)]
    note = "The share of ratings that gave each score."
    return Table("answers", "Spread of answers", records, columns, note, split_by="criterion")


def _poems(report: Report) -> Table:
    poems = poem_scores(report)
    poems.insert(0, "criterion", report.analysis.primary)
    columns = [text("Condition", "condition"), text("Poem", "poem"), count("Ratings", "n")]
    columns += [decimal("Mean", "mean"), decimal("SD", "sd")]
    return Table("poem_scores", "Scores by poem", _records(poems), columns, split_by="criterion")


def _participants(report: Report) -> Table:
    """A row for each participant. With two factors, one goes down the side and one across."""
    analysis = report.analysis
    ratings, factors = report.scores[str(analysis.primary)], analysis.plan.factors
    *down, across = factors if len(factors) == 2 else ("condition",)
    means = ratings.groupby(["participant", *down, across])["score"].mean().unstack()
    shown = [
        m.condition for m in analysis.criteria[str(analysis.primary)].means if m.factor == across
    ]
    levels = [name for name in shown or analysis.conditions if name in means]
    means = means[levels].add_prefix("mean_").reset_index()
    means.insert(0, "criterion", analysis.primary)
    columns = [text("Participant", "participant"), *(text(name, name) for name in down)]
    columns += [decimal(level, f"mean_{level}") for level in levels]
    title = f"Scores by participant and {' and '.join([*down, across])}"
    note = "Each cell is the mean of that participant's scores."
    return Table("participant_scores", title, _records(means), columns, note, split_by="criterion")
