"""The look that all plots share, and their files. Sizes are in inches, as they will be printed."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

COLUMN_WIDTH, PAGE_WIDTH = 3.3, 6.5
FONT_SIZE = 8
INK, GREY, FAINT = "#222222", "#6b6b6b", "#e4e4e4"
# Okabe and Ito's colours, which stay apart in every common kind of colour blindness.
BLUE, VERMILLION, GREEN, PURPLE, ORANGE, SKY = COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
)  # fmt: skip

# DejaVu Sans comes with matplotlib. The rest are for scripts that it lacks, where installed.
_FONTS = (
    "DejaVu Sans", "Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari",
    "Noto Sans CJK SC", "Microsoft YaHei", "Arial Unicode MS",
)  # fmt: skip
_SETTINGS: dict[Any, Any] = {
    "font.family": [name for name in _FONTS if name in fontManager.get_font_names()],
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # or a condition named $x$ would be typeset as a formula
    "text.usetex": False,
    "text.hinting": "no_hinting",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "versejury",  # so that the same plot gives the same bytes
    "savefig.bbox": "standard",
}
_DRAWING = threading.RLock()  # matplotlib's settings belong to the whole process.


@contextmanager
def drawing() -> Iterator[None]:
    with _DRAWING, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # SVG keeps the letter itself.
        yield


def figure_bytes(figure: Figure, format: str, title: str, description: str = "") -> bytes:
    metadata = {
        "svg": {"Title": title, "Description": description, "Date": None},
        "pdf": {"Title": title, "Subject": description, "CreationDate": None},
        "png": {"Title": title, "Description": description},
    }[format]
    out = io.BytesIO()
    with drawing():
        figure.savefig(out, format=format, metadata=metadata, dpi=300)
    # A reader's machine may not have the font.
    fallback = (b"'DejaVu Sans'", b"'DejaVu Sans', 'Helvetica', 'Arial', sans-serif")
    return out.getvalue().replace(*fallback) if format == "svg" else out.getvalue()
