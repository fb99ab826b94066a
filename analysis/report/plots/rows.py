"""Draws a chart: labelled rows against one axis, in one panel or several.

Everything is placed by hand, in inches, because matplotlib's own layout draws a figure twice.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.report.marks import Marks
from analysis.report.plots import style
from analysis.report.plots.charts import Chart, Row

PANELS_ACROSS = 4
_LABEL_CHARACTERS = 30
_LINE, _PAD = 0.135, 0.07
_NARROWEST_PANEL = 0.95


def draw(chart: Chart, marks: Marks) -> Figure:
    marks = replace(marks, exploratory=marks.exploratory or chart.exploratory)
    with style.drawing():
        rows = next(iter(chart.panels.values()))
        labels = [_wrapped(row.label, _LABEL_CHARACTERS) for row in rows]
        left = 2 * _PAD + max(
            _width(label, row.heading) + _PAD * row.heading
            for label, row in zip(labels, rows, strict=True)
        )
        tags = max(_width(row.tag) for panel in chart.panels.values() for row in panel)
        right = max(0.2 if chart.percent else 0.14, tags + 2 * _PAD)
        across = min(len(chart.panels), PANELS_ACROSS)
        right += _PAD if across > 1 else 0  # so that letters lie nearer their own panel
        width = style.COLUMN_WIDTH if across == 1 else style.PAGE_WIDTH * min(1, 0.4 + across / 5)
        width = max(width, left + across * (right + (_NARROWEST_PANEL if across > 1 else 1.6)))
        panel_width = (width - left) / across - right
        titles = [_wrapped(title, int(panel_width * 14)) for title in chart.panels]
        top = 0.12 + _LINE * _lines(titles) + 0.2 * bool(chart.legend)
        tall = len(rows) * (_LINE * _lines(labels) + (0.08 if len(rows) < 16 else 0.03))
        band = top + tall + 0.25
        footer = textwrap.fill(marks.line(short=True), int(width * 19))
        below = (
            _LINE * _lines([chart.axis]) + _PAD + (0.12 * _lines([footer]) + 0.03) * bool(footer)
        )
        height = band * -(-len(titles) // across) + below
        figure = Figure(figsize=(width, height))
        for at, (title, panel) in enumerate(zip(titles, chart.panels.values(), strict=True)):
            x = left + at % across * (panel_width + right)
            y = height - at // across * band - top - tall
            axes = figure.add_axes((x / width, y / height, panel_width / width, tall / height))
            _panel(axes, chart, panel, ticks=4 if panel_width < 1.5 else 6)
            _text(figure, x, y + tall + top - _PAD, title, va="top", weight="bold")
            for place, (label, row) in enumerate(zip(labels, panel, strict=True)):
                middle = y + tall * (1 - (place + 0.5) / len(rows))
                _text(figure, x + panel_width + _PAD / 2, middle, row.tag, color=style.GREY)
                if at % across == 0 and row.heading:
                    _text(figure, _PAD, middle, label, weight="bold")
                elif at % across == 0:
                    _text(figure, left - _PAD, middle, label, ha="right")
            _legend(figure, chart.legend, x + panel_width, y + tall + 0.11)
        _text(figure, (left + width - right) / 2, below, chart.axis, ha="center", va="top")
        colour = style.INK if marks.simulated or marks.interim else style.GREY
        _text(figure, _PAD, 0.03, footer, va="bottom", size=6.5, color=colour)
        return figure


def _panel(axes: Axes, chart: Chart, rows: Sequence[Row], ticks: int) -> None:
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.yaxis.set_visible(False)
    axes.spines["left"].set_visible(False)
    if chart.legend:
        _bars(axes, rows, len(chart.legend))
    else:
        _estimates(axes, chart, rows)
    if chart.percent:
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    else:
        whole = chart.limits is not None and chart.limits[1] - chart.limits[0] > 1.5
        axes.xaxis.set_major_locator(MaxNLocator(ticks + whole, steps=[1, 2, 5, 10], integer=whole))


def _estimates(axes: Axes, chart: Chart, rows: Sequence[Row]) -> None:
    values, lows, highs = np.array([(r.value, r.low, r.high) for r in rows], dtype=float).T
    places, filled = np.arange(len(rows)), np.array([row.filled for row in rows])
    axes.grid(axis="x")
    if chart.margin:
        axes.axvspan(-chart.margin, chart.margin, color=style.SKY, alpha=0.2, linewidth=0)
    if chart.reference is not None:
        axes.axvline(chart.reference, color=style.GREY, linewidth=0.7, zorder=1)
    # Steps of the golden ratio spread the dots evenly over the row, with no randomness.
    dots = [
        (dot, at + 0.56 * (n * 0.618 % 1 - 0.5))
        for at, row in enumerate(rows)
        for n, dot in enumerate(row.dots, 1)
    ]
    if dots:
        axes.plot(*np.array(dots).T, "o", color="#bdbdbd", markersize=2, markeredgewidth=0)
    for chosen, colour, face in ((filled, style.BLUE, style.BLUE), (~filled, style.GREY, "white")):
        axes.hlines(places[chosen], lows[chosen], highs[chosen], color=colour, lw=1.4, zorder=3)
        axes.plot(values[chosen], places[chosen], "o", color=colour, mfc=face, ms=4.2, zorder=4)
    if chart.limits:
        # An interval that runs past the scale is shown to, and not cut off.
        ends = np.array([*chart.limits, *lows, *highs, *values])
        low, high = np.nanmin(ends), np.nanmax(ends)
        room = 0.03 * (high - low) or 0.5
        axes.set_xlim(low - room, high + room)


def _colours(count: int) -> np.ndarray:
    """From orange to purple through grey, which readers with colour blindness tell apart."""
    colours = colormaps["PuOr"](np.linspace(0.14, 0.88, count))
    if count % 2:
        colours[count // 2] = (0.87, 0.87, 0.87, 1)
    return colours


def _bars(axes: Axes, rows: Sequence[Row], points: int) -> None:
    axes.set_xlim(0, 1)
    colours = _colours(points)
    for at, row in enumerate(rows):
        starts = np.cumsum([0, *row.shares[:-1]])
        spans = list(zip(starts, row.shares, strict=True))
        axes.broken_barh(spans, (at - 0.38, 0.76), facecolors=colours, edgecolor="white", lw=0.5)


def _legend(figure: Figure, names: Sequence[str], right: float, middle: float) -> None:
    """A strip in the order of the bars, with each score written on its colour."""
    width = max((_width(name) * 0.85 + 0.09 for name in names), default=0)
    for at, (name, colour) in enumerate(zip(names, _colours(len(names)), strict=True)):
        x = max(_PAD, right - len(names) * width) + at * width
        figure.add_artist(
            Rectangle(
                (x, middle - 0.07), width, 0.14, transform=figure.dpi_scale_trans,
                facecolor=colour, edgecolor="white", linewidth=0.5,
            )
        )  # fmt: skip
        ink = "white" if colour[:3].mean() < 0.5 else style.INK
        _text(figure, x + width / 2, middle - 0.008, name, ha="center", size=6.8, color=ink)


def _text(figure: Figure, x: float, y: float, text: str, **options: object) -> None:
    if text:
        options = {"va": "center"} | options
        figure.text(x, y, text, options, transform=figure.dpi_scale_trans)


def _wrapped(text: str, characters: int) -> str:
    text = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.fill(text, characters, max_lines=4, placeholder="…")


def _lines(texts: Sequence[str]) -> int:
    return 1 + max(text.count("\n") for text in texts)


def _width(text: str, bold: bool = False) -> float:
    font = FontProperties(weight="bold" if bold else "normal")
    lines = filter(None, text.split("\n"))
    sizes = [text_to_path.get_text_width_height_descent(line, font, False) for line in lines]
    return max((size[0] for size in sizes), default=0) / 72
