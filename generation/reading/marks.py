"""What editors and typists add to a line: margin numbers, note marks and emphasis."""

import re

_MARK = re.compile(r"\[[\w.]{1,6}\]|[_*]|\s{2,}\d+$")


def strip_marks(line: str) -> str:
    return " ".join(_MARK.sub("", line).split())
