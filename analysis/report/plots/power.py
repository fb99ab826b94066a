"""Power against the number of participants, with a curve for each number of poems."""

from itertools import cycle

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.power import PowerResult
from analysis.report.plots import style
from analysis.wording import number, percent


def power_plot(result: PowerResult, format: str = "svg") -> bytes:
    """`format` is svg, pdf or png."""
    title = f"Power to find a difference of {number(result.difference)} points"
    with style.drawing():
        figure = Figure(figsize=(4, 3.5), layout="constrained")
        axes = figure.subplots()
        axes.axhline(result.target, color=style.GREY, linewidth=0.7, linestyle=":")
        # Dashes tell the curves apart in print, where colour cannot.
        looks = zip(cycle(style.COLOURS), cycle(["-", "--", "-.", (0, (1, 1)), (0, (6, 1.5))]))
        curves = sorted(result.curves, key=lambda curve: -curve.poems_per_condition)
        for curve, (colour, dashes) in zip(curves, looks, strict=False):
            label = f"{curve.poems_per_condition:,} poems a condition"
            axes.plot(curve.participants, curve.power, color=colour, ls=dashes, lw=1.3, label=label)
        sizes = (
            (result.current, "o", style.INK, f"This design: {percent(result.current.power)}"),
            (result.cheapest, "D", "white", f"Cheapest for {percent(result.target)}"),
        )
        for size, marker, face, label in sizes:
            if size:
                point = (size.participants, size.power)
                axes.plot(
                    *point, marker, color=style.INK, mfc=face, ms=5, label=label, clip_on=False
                )
        axes.set(xlabel="Participants", ylabel="Power", xlim=(0, None), ylim=(0, 1.01))
        axes.set_title(title, loc="left", weight="bold", size=style.FONT_SIZE)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        figure.legend(loc="outside lower center", ncols=2, handlelength=2.4)
    return style.figure_bytes(figure, format, title)
