"""Markdown, with GitHub's tables."""

import re
from collections.abc import Iterable, Sequence

from analysis.report.marks import Marks
from analysis.report.tables.table import Table

_SPECIAL = re.compile(
    r"[\\`*|~$]|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)|\](?=[(:\[])|^[#>+=-]"
)


def escape(text: str) -> str:
    text = _SPECIAL.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)  # or it would begin a numbered list


def document(title: str, marks: Marks, blocks: Iterable[str]) -> str:
    """`blocks` are Markdown already."""
    stamp = [f"**{escape(marks.line())}**"] if marks.line() else []
    return "\n\n".join([f"# {escape(title)}", *stamp, *blocks]) + "\n"


def grid(header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool] = ()) -> str:
    """A table of cells that are Markdown already."""
    rule = ["---:" if to_right else "---" for to_right in right or [False] * len(header)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def table_markdown(table: Table, marks: Marks) -> str:
    blocks = []
    for part in table.parts():
        rows = (
            [f"**{escape(cell.text)}**" if cell.bold else escape(cell.text) for cell in row]
            for row in part.cells()
        )
        header = [escape(column.heading) for column in part.columns]
        blocks += [
            f"## {escape(part.caption)}",
            grid(header, rows, [column.numeric for column in part.columns]),
            escape(f"{part.note} {part.marked(marks).line()}"),
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"
