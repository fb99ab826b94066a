"""The sheets of an xlsx workbook, as rows of text."""

import io
from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import partial
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape


def open_sheets(data: bytes) -> dict[str, Callable[[], Iterator[list[str]]]]:
    """For each visible sheet, a function that reads it from the top."""
    workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    return {
        sheet.title: partial(_rows, sheet)
        for sheet in workbook.worksheets
        if sheet.sheet_state == "visible"
    }


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
    for row in sheet.iter_rows(values_only=True):
        yield [_text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return unescape(cell).replace("\r\n", "\n")
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)
