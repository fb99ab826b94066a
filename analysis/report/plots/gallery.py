"""A report's plots, each drawn once and only when it is asked for."""

from typing import TYPE_CHECKING

from analysis.report.plots.charts import report_charts
from analysis.report.report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "pdf")


class Gallery:
    def __init__(self, report: Report) -> None:
        self.charts = report_charts(report)
        self._marks = report.marks
        self._figures: dict[str, Figure] = {}
        self._files: dict[tuple[str, str], bytes] = {}

    def file(self, name: str, format: str) -> bytes:
        from analysis.report.plots.rows import draw
        from analysis.report.plots.style import figure_bytes

        chart = self.charts[name]
        if name not in self._figures:
            self._figures[name] = draw(chart, self._marks)
        if (name, format) not in self._files:
            title = "".join(filter(str.isprintable, chart.caption))
            self._files[name, format] = figure_bytes(
                self._figures[name], format, title, self._marks.line()
            )
        return self._files[name, format]
