"""The files of a report, by name."""

from collections.abc import Callable
from functools import partial

from analysis.report.codebook import codebook
from analysis.report.data import data_csv, data_frames
from analysis.report.datasheet import datasheet
from analysis.report.formats import latex, markdown
from analysis.report.formats.workbook import workbook
from analysis.report.methods import methods_paragraphs
from analysis.report.page import report_page
from analysis.report.plan_file import PLAN_FILE, plan_file
from analysis.report.plots.gallery import FORMATS, Gallery
from analysis.report.refit import r_script
from analysis.report.report import Report
from analysis.report.results_json import results_json
from analysis.report.sentences import findings
from analysis.report.tables import all_tables
from analysis.report.tables.table import Table
from userfiles.tables import csv_bytes


def report_files(report: Report) -> dict[str, bytes]:
    return {name: _as_bytes(make()) for name, make in _makers(report).items()}


def file_names(report: Report) -> list[str]:
    return list(_makers(report))


def report_file(report: Report, name: str) -> bytes:
    """One of `file_names`, without making the rest."""
    return _as_bytes(_makers(report)[name]())


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _makers(report: Report) -> dict[str, Callable[[], str | bytes]]:
    tables, gallery, marks, title = all_tables(report), Gallery(report), report.marks, report.title

    def prose(heading: str, paragraphs: list[str]) -> str:
        return markdown.document(f"{heading}: {title}", marks, map(markdown.escape, paragraphs))

    def csv(table: Table) -> bytes:
        return csv_bytes(*table.grid(marks))

    makers: dict[str, Callable[[], str | bytes]] = {
        "report.html": partial(report_page, report, tables, gallery),
        "findings.md": lambda: prose("Findings", findings(report)),
        "methods.md": lambda: prose("Methods", methods_paragraphs(report)),
        "methods.tex": lambda: latex.fragment(
            "\n\n".join(map(latex.escape, methods_paragraphs(report))), marks
        ),
        "datasheet.md": partial(datasheet, report),
        "codebook.md": partial(codebook, report, tables),
        "refit.R": partial(r_script, report),
        "analysis.json": partial(results_json, report),
        PLAN_FILE: partial(plan_file, report),
        "tables.xlsx": partial(
            workbook, title, [*tables.values()], marks, report.analysis.signature
        ),
        "tables.tex": partial(latex.document, title, tables.values(), marks),
        "tables.md": lambda: markdown.document(
            title, marks, (markdown.table_markdown(t, marks).strip() for t in tables.values())
        ),
    }
    for name, frame in data_frames(report).items():
        makers[f"{name}.csv"] = partial(data_csv, report, frame)
    for name, table in tables.items():
        makers[f"tables/{name}.csv"] = partial(csv, table)
        makers[f"tables/{name}.md"] = partial(markdown.table_markdown, table, marks)
        makers[f"tables/{name}.tex"] = partial(latex.table_latex, table, marks)
    for name in gallery.charts:
        for format in FORMATS:
            makers[f"plots/{name}.{format}"] = partial(gallery.file, name, format)
    return makers
