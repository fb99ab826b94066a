"""What survey and crowd platforms put in an export besides the answers."""

import numpy as np
import pandas as pd

from analysis.reading.cells import folded, read_flag
from analysis.reading.sheet import Sheet, each_distinct
from analysis.wording import counted
from userfiles.tables import name_key

RESPONSE_ID = "ResponseId"
_TOTALS = frozenset({"total", "totals", "sum", "mean", "average", "avg", "median", "sd", "stdev"})
_NOT_LIVE = frozenset(
    {"1", "2", "8", "9", "17"}  # Qualtrics writes a response's status as a code or as words.
    | {"survey preview", "survey test", "spam", "survey preview spam", "offline survey preview"}
)


def strip_extra_headers(sheet: Sheet) -> list[str]:
    """Returns each column's question, which Qualtrics gives in a second row of headings."""
    top = sheet.cells.head(2).to_numpy().tolist()
    questions = sheet.header
    for count, row in enumerate(top, 1):
        # The second row may be translated, but the third is always the same.
        if any(cell.lstrip().startswith('{"ImportId"') for cell in row):
            questions = top[0] if count == 2 else questions
            sheet.cells = sheet.cells.iloc[count:]
            return questions
    if top and name_key(RESPONSE_ID) in map(name_key, top[0][:20]):
        questions, sheet.cells = top[0], sheet.cells.iloc[1:]
    # Files that were pasted together repeat their header.
    named = [at for at, name in enumerate(sheet.header) if name][:5]
    header = np.array([sheet.header[at] for at in named], dtype=object)
    sheet.cells = sheet.cells[(sheet.cells[named].to_numpy() != header).any(axis=1)]
    return questions


def leave_out_tests(sheet: Sheet) -> None:
    """Qualtrics's previews and CrowdFlower's test questions."""
    if (status := _qualtrics_column(sheet, "Status")) is not None:
        tests = each_distinct(sheet.cells[status], lambda cell: folded(cell) in _NOT_LIVE)
        sheet.leave_out(tests.astype(bool), "preview, test or spam response")
    if "_golden" in sheet.header:
        sheet.leave_out(sheet.flags(sheet.header.index("_golden")), "test question")


def leave_out_totals(sheet: Sheet) -> None:
    """A spreadsheet's closing row of means would pass for one more participant."""
    totals = pd.Series(False, index=sheet.cells.index)
    for number, row in sheet.cells.tail(len(_TOTALS)).iterrows():
        at = int((row != "").argmax())
        label, column = row.iloc[at], sheet.cells.iloc[:, at]
        if folded(label).rstrip(":") in _TOTALS and column.eq(label).sum() == 1:
            totals[totals.index == number] = True
    sheet.leave_out(totals, "summary row")


def unfinished(sheet: Sheet) -> pd.Series:
    """These are excluded, not dropped, so that the report can show what they would change."""
    finished = _qualtrics_column(sheet, "Finished")
    if finished is None:
        return pd.Series(False, index=sheet.cells.index)
    rows = each_distinct(sheet.cells[finished], lambda cell: read_flag(cell) is False).astype(bool)
    if rows.any():
        sheet.note(f"excluded {counted(rows.sum(), 'unfinished response')}.", rows.index[rows])
    return rows


def _qualtrics_column(sheet: Sheet, name: str) -> int | None:
    return sheet.find([name]) if sheet.find([RESPONSE_ID, "StartDate"]) is not None else None
