"""One xlsx workbook with every table."""

import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook

from analysis.report.marks import Marks
from analysis.report.tables.table import Table

_WIDEST = 50


def workbook(title: str, tables: Sequence[Table], marks: Marks, signature: str) -> bytes:
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        # With no clock time, the same results give the same bytes.
        book.set_properties({"title": title, "created": datetime(2000, 1, 1)})
        about: list[list[Any]] = [[title], [marks.line()], [signature], []]
        about += [[table.name, table.title, table.note] for table in tables]
        _write(book, "about", about).set_column(0, 1, 36)
        for table in tables:
            header, rows = table.grid(marks)
            sheet = _write(book, table.name, [header, *rows])
            sheet.freeze_panes(1, 0)
            for at, name in enumerate(header):
                texts = [name, *(row[at] for row in rows[:200] if isinstance(row[at], str))]
                sheet.set_column(at, at, min(_WIDEST, max(9, *map(len, texts)) + 2))
    return out.getvalue()


def _write(book: Workbook, name: str, rows: Iterable[Sequence[Any]]) -> Any:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    usual, tiny = (book.add_format({"num_format": form}) for form in ("0.000", "0.0E+00"))
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            # `write` alone would make formulas and links of some names.
            if isinstance(value, str):
                sheet.write_string(down, across, value, None if down else bold)
            elif isinstance(value, float):
                sheet.write_number(down, across, value, tiny if 0 < value < 0.001 else usual)
            else:
                sheet.write(down, across, value)
    return sheet
