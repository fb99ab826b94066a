"""What one cell says: a score, a name, or yes or no."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "-", "--", "—", ".", "?"}
)
_LONGEST_ANSWER = 300
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_SCORE = re.compile(
    rf"(?P<bare>{_NUMBER}(?:e[-+]?\d\d?)?)(?: ?(?:/|out of|of) ?(?:[4-7]|10|100))?"  # 4, 4/5
    rf"|(?P<before>{_NUMBER})[ \-—:=.)(]+[^\W\d]\D*"  # 4 - Agree
    rf"|(?P<dashed>{_NUMBER})(?: [-—=]|:) .*[^\W\d].*"  # 5 - 100% human
    rf"|[^\W\d]\D*?(?:\(| [-—] |[:=] ?)(?P<after>{_NUMBER})\)?"  # Agree (4)
    rf"|[(\[](?P<bracketed>{_NUMBER})[)\]]\D*"  # (4) Agree
)
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_YES = frozenset({"true", "t", "yes", "y", "1", "1.0", "x", "wahr", "vrai", "verdadero", "sí"})
_NO = _MISSING | {"false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"}
_NEITHER = "neither agree nor disagree|neither disagree nor agree|neutral|undecided"
# The first that holds every answer is taken, so the longer scale must come after the shorter.
_USUAL_LABELS = (
    f"strongly disagree, disagree, {_NEITHER}, agree, strongly agree",
    f"strongly disagree, somewhat disagree, {_NEITHER}, somewhat agree, strongly agree",
    f"strongly disagree, disagree, somewhat disagree|slightly disagree, {_NEITHER}, "
    "somewhat agree|slightly agree, agree, strongly agree",
    "poor, fair, good, very good, excellent",
    "very poor|very bad, poor|bad, fair|average|acceptable|neutral, good, very good|excellent",
)


def tidy(cell: str) -> str:
    """A name without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())


def folded(cell: str) -> str:
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", tidy(cell))).casefold()


def spelling_key(name: str) -> str:
    """The same for `Human` and `human.`, and for `7` and `7.0`."""
    return re.sub(r"^(\d+)\.0$|(?<=[^\W\d])\.$", r"\1", folded(name))


def is_missing(cell: str) -> bool:
    return folded(cell) in _MISSING


def read_score(cell: str, labels: Mapping[str, float]) -> float | None:
    text = folded(cell)
    if text in labels:
        return labels[text]
    found = _SCORE.fullmatch(text.lstrip("'")) if len(text) <= _LONGEST_ANSWER else None
    return float(found[found.lastgroup or 0].replace(",", ".")) if found else None


def read_flag(cell: str) -> bool | None:
    text = folded(cell)
    return True if text in _YES else False if text in _NO else None


def numbered_labels(labels: Sequence[str], lowest: float = 1) -> dict[str, float]:
    return {folded(label): lowest + at for at, label in enumerate(labels)}


def usual_labels(cells: Iterable[str]) -> dict[str, float]:
    """The numbers of a well-known worded scale, if these cells are answers on one."""
    words = set(map(folded, cells))
    scales = [
        {
            label: float(score)
            for score, point in enumerate(scale.split(", "), 1)
            for label in point.split("|")
            if label in words
        }
        for scale in _USUAL_LABELS
    ]
    best = max(scales, key=len)
    # A word of another known scale would be left unread, and the rest perhaps misnumbered.
    return best if all(scale.keys() <= best.keys() for scale in scales) else {}
