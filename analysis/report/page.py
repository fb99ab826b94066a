"""The report as HTML: a file that stands alone, or a fragment for another page."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.report import STATIC_FOLDER
from analysis.report.methods import methods_paragraphs
from analysis.report.plots.gallery import Gallery
from analysis.report.plots.svg import inline_svg
from analysis.report.report import Report
from analysis.report.sentences import findings
from analysis.report.tables import all_tables
from analysis.report.tables.scores import poem_scores
from analysis.report.tables.table import Table
from analysis.wording import counted, number

MOST_ROWS = 250  # of one table; the CSV file has the rest

_TEMPLATES = Environment(
    loader=PackageLoader("analysis.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class ShownPoem:
    rank: str
    id: str
    mean: float
    n: int
    text: str
    language: str


def report_fragment(report: Report) -> str:
    """One `div.vj-report`, with no inline style or script. Its stylesheet is static/report.css."""
    return _render("fragment.html", report, all_tables(report), Gallery(report))


def report_page(report: Report, tables: Mapping[str, Table], gallery: Gallery) -> str:
    stylesheet = (STATIC_FOLDER / "report.css").read_text("utf-8")
    return _render("report.html", report, tables, gallery, stylesheet=stylesheet)


def _render(
    template: str, report: Report, tables: Mapping[str, Table], gallery: Gallery, **more: Any
) -> str:
    parts = {name: list(table.parts()) for name, table in tables.items()}

    def tables_of(name: str, part: str | None = None) -> list[Table]:
        return [table for table in parts.get(name, []) if part in (None, table.part)]

    def plots_of(kind: str, subject: str = "") -> Iterator[tuple[str, str]]:
        for name, chart in gallery.charts.items():
            if (chart.kind, chart.subject) == (kind, subject):
                yield inline_svg(gallery.file(name, "svg"), chart.caption), chart.caption

    return _TEMPLATES.get_template(template).render(
        report=report,
        analysis=report.analysis,
        findings=findings(report),
        methods=methods_paragraphs(report),
        extremes=_extremes(report) if "poem_scores" in tables else {},
        tables_of=tables_of,
        plots_of=plots_of,
        most_rows=MOST_ROWS,
        counted=counted,
        number=number,
        **more,
    )


def _extremes(report: Report) -> dict[str, list[ShownPoem]]:
    """Each condition's best poem and its worst."""
    known = {}
    if report.poems is not None:
        records = report.poems.astype(object).fillna("").to_dict("records")
        known = {(str(poem["condition"]), str(poem["poem"])): poem for poem in records}
    extremes: dict[str, list[ShownPoem]] = {}
    for condition, poems in poem_scores(report).groupby("condition", sort=False):
        ends = {"Only poem": 0} if len(poems) == 1 else {"Highest": 0, "Lowest": -1}
        for rank, at in ends.items():
            row = poems.iloc[at]
            poem = known.get((str(condition), row["poem"]), {})
            # Participants read the translation, where there is one.
            language = "" if poem.get("translation") else poem.get("language_code", "")
            text = poem.get("translation") or poem.get("text", "")
            shown = ShownPoem(rank, row["poem"], row["mean"], row["n"], text, language)
            extremes.setdefault(str(condition), []).append(shown)
    return extremes
