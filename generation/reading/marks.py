"""What editors and typists add to a line: margin numbers, note marks and emphasis."""

import re

# Only a line with one of these can hold a mark, and most lines have none.
SUSPECT = re.compile(r"[\d\[{*_=<>\\°†‡¹²³⁰-⁹\u00ad\u200b\u2060\ufeff]")
MARGIN = re.compile(r"(?<=\S) {2,}[\[(_°]?\d{1,5}[\]).]?$|^ *\d{1,5} {2,}(?=\S)")

_COUPLET_NUMBER = re.compile(r"[।॥|]{1,2} ?\d+ ?([।॥|]{1,2})$")
_NOTE_MARK = re.compile(r" ?(?:\[\d{1,4}\]|\{\d{1,4}\}|\[\^\w+\])|(?<=\S{3})[¹²³⁰-⁹]+")
_EDITORS_MARK = re.compile(
    r" ?(?:\[(?:[A-Z]|[a-z]{1,2}|\*+|\w{0,4}\d[\w.:]{0,5}|Footnote \w+|Pg \w+)\]|\{\w{1,5}\})"
    r"|(?<=\D) ?\(\d{1,3}\)|<\d+>|[°†‡]\d*"
    r"|(?:(?<=[^\W\d_]{2})|(?<=[^\W\d_][.,;:!?»”]))\d{1,3}(?!\w)"
    r"|(?<=[^\w\s]) _?\d{0,3}[05]$|^\d{1,3}[.)] +(?=\D)"
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])([^*_]{1,200})(?<=\S)\1(?![\w*])")
_TYPESETTING = re.compile(r"</?(?:i|b|em|strong|sc|u|p)>|\\$|^> |[\u00ad\u200b\u2060\ufeff]")
_EDITORS_EMPHASIS = str.maketrans("", "", "_*=")


def strip_numbers(line: str, edited: bool) -> str:
    """Without margin numbers and note marks. Only in an edition is a doubtful one taken for one."""
    line = _NOTE_MARK.sub("", _COUPLET_NUMBER.sub(r"\1", line))
    return _EDITORS_MARK.sub("", MARGIN.sub("", line).strip()) if edited else line


def strip_emphasis(line: str, edited: bool) -> str:
    line = _TYPESETTING.sub("", line)
    return line.translate(_EDITORS_EMPHASIS) if edited else _EMPHASIS.sub(r"\2", line)


def strip_marks(line: str) -> str:
    """A line of an edition, as its poet wrote it."""
    if SUSPECT.search(line):
        line = strip_emphasis(strip_numbers(line, edited=True), edited=True)
    return " ".join(line.split())
