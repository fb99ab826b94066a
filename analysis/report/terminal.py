"""The report as a terminal shows it."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from analysis.report.report import Report
from analysis.report.sentences import findings
from analysis.report.tables import result_tables
from analysis.report.tables.table import Table

WIDTH = 100
_FOR_PRIMARY = ("means", "cells", "contrasts", "pairs", "equivalence")
_FOR_ALL = (
    "tests", "cross_checks", "agreement", "trial_tests", "judgements", "judgement_pairs",
    "strengths", "choice_pairs", "group_tests", "groups", "exclusions", "sensitivity",
)  # fmt: skip


def print_report(report: Report, console: Console) -> None:
    def say(text: str, style: str = "") -> None:
        console.print(_text(text, style), width=min(WIDTH, console.width))

    say(report.title, "bold")
    for mark, warning in report.marks.warnings.items():
        say(f"{mark.capitalize()}. {warning}", "yellow")
    for finding in findings(report):
        console.line()
        say(finding)
    for table in _tables(report):
        console.line()
        say(
            table.caption
            + (" (exploratory)" if table.exploratory > report.marks.exploratory else ""),
            "bold",
        )
        console.print(_grid(table))
        say(table.note, "dim")
    for name, result in report.analysis.criteria.items():
        notes = [f"Left out {term}: {reason}." for term, reason in result.dropped.items()]
        notes += result.notes * (not result.primary)
        if result.formula or notes:
            console.line()
            say(" ".join([f"{name}:", *([f"{result.formula}."] if result.formula else []), *notes]))
    console.line()
    console.print(
        _text(f"{report.marks.line()} {report.analysis.signature}".strip(), "dim"), soft_wrap=True
    )


def _tables(report: Report) -> Iterator[Table]:
    tables, primary = result_tables(report), report.analysis.primary
    if "summary" in tables and len(report.analysis.criteria) > 1:
        yield tables["summary"]
    for name in (*_FOR_PRIMARY, *_FOR_ALL):
        parts = tables[name].parts() if name in tables else ()
        yield from (part for part in parts if name in _FOR_ALL or part.part == primary)


def _grid(table: Table) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in table.columns:
        grid.add_column(
            _text(column.heading), justify="right" if column.numeric else "left", overflow="fold"
        )
    for row in table.cells():
        grid.add_row(*(_text(cell.text, "bold" if cell.bold else "") for cell in row))
    return grid


def _text(text: str, style: str = "") -> Text:
    """Neither rich's markup nor the terminal's escapes, whatever a table's names hold."""
    return Text("".join(c if c >= " " and not "\x7f" <= c <= "\x9f" else " " for c in text), style)
