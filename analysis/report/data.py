"""The data files: ratings, judgements, choices and poems."""

from dataclasses import fields, replace

import pandas as pd

from analysis.report.marks import Marks
from analysis.report.report import Report
from userfiles.tables import csv_bytes

TRIAL_COLUMNS = {
    "ratings": ("participant", "poem", "condition", "criterion", "score"),
    "judgements": ("participant", "poem", "condition", "is_human", "judged_human"),
    "choices": ("participant", "poem_a", "poem_b", "condition_a", "condition_b", "chosen"),
}
MARK_COLUMNS = tuple(mark.name for mark in fields(Marks))


def data_frames(report: Report) -> dict[str, pd.DataFrame]:
    """By file name, without `.csv`. Only listed columns go out, so that nothing leaks."""
    plan = report.analysis.plan
    optional = ["prompt", "read_before", *plan.factors, *(plan.group_by if report.private else ())]
    frames = {}
    for kind, required in TRIAL_COLUMNS.items():
        frame = getattr(report, kind)
        if frame is not None and (len(frame) or kind == "ratings"):
            names = [*required, "position", "seconds", "excluded"]
            names += [name for name in optional if name in frame and name not in names]
            frames[kind] = frame.assign(excluded=frame.get("excluded", False)).reindex(
                columns=names
            )
    return frames if report.poems is None else frames | {"poems": report.poems}


def data_csv(report: Report, frame: pd.DataFrame) -> bytes:
    """`frame` as a CSV file that carries the report's marks."""
    marks = replace(report.marks, exploratory=False).columns  # Only a test can be exploratory.
    marked = frame.assign(**marks)
    columns = [_cells(column) for _, column in marked.items()]
    return csv_bytes([str(name) for name in marked.columns], zip(*columns, strict=True))


def _cells(column: pd.Series) -> list[object]:
    if column.dtype.kind == "f" and (column.dropna() % 1 == 0).all() and column.abs().max() < 1e15:
        column = column.astype("Int64")
    return column.astype(object).where(column.notna(), None).tolist()
