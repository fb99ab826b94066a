"""A folder that versejury wrote, read back with the plan that its study had."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.reading.cells import read_score
from analysis.reading.dataset import Dataset
from analysis.reading.sheet import Sheet, each_distinct
from analysis.report.data import MARK_COLUMNS, TRIAL_COLUMNS
from analysis.report.plan_file import PLAN_FILE, digest, read_plan_file
from userfiles.files import read_file
from userfiles.tables import read_table

_FLAGS = {"excluded", "read_before", "is_human", "judged_human"}


def exported_folder(path: Path) -> Path | None:
    """The export that `path` is, or is a data file of."""
    folder = path.parent if path.suffix == ".csv" and path.stem in TRIAL_COLUMNS else path
    plan = folder / PLAN_FILE  # A user's own file may have that name.
    return folder if plan.is_file() and b'"digests"' in read_file(plan).data else None


def read_export(folder: Path) -> Dataset:
    saved = read_plan_file(read_file(folder / PLAN_FILE))
    plan, notes = saved.plan, []
    frames = {kind: _frame(folder / f"{kind}.csv", TRIAL_COLUMNS[kind]) for kind in saved.digests}
    for kind, frame in frames.items():
        if digest(kind, frame) != saved.digests[kind]:
            plan = replace(plan, frozen=False)
            notes.append(f"{kind}.csv has changed since it was exported.")
    poems = folder / "poems.csv"
    return Dataset(
        frames["ratings"],
        plan,
        replace(saved.facts, reading_notes=(*saved.facts.reading_notes, *notes)),
        _frame(poems, ("poem", "condition"), typed=False) if poems.is_file() else None,
        frames.get("judgements"),
        frames.get("choices"),
    )


def _frame(path: Path, required: tuple[str, ...], *, typed: bool = True) -> pd.DataFrame:
    sheet = Sheet.of(read_table(read_file(path), wanted=required))
    names = dict(enumerate(sheet.header)) | {sheet.require(name): name for name in required}
    columns = {
        name: _column(sheet, at, name, name in required) if typed else sheet.cells[at]
        for at, name in names.items()
        if name not in MARK_COLUMNS
    }
    return pd.DataFrame(columns).reset_index(drop=True).infer_objects()


def _column(sheet: Sheet, at: int, name: str, required: bool) -> pd.Series:
    cells = sheet.cells[at]
    if name in _FLAGS:
        return sheet.flags(at)
    if name == "score":
        return sheet.read(at, lambda cell: read_score(cell, {}), "a number").astype(float)
    if name in {"position", "seconds"}:
        return each_distinct(cells, lambda cell: read_score(cell, {})).astype(float)
    return (
        sheet.read(at, lambda cell: cell or None, "its name")
        if required
        else cells.mask(cells == "")
    )
