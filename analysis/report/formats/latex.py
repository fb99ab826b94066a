"""LaTeX tables that need no package but booktabs, and compile with any engine."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from anyascii import anyascii

from analysis.report.marks import Marks
from analysis.report.tables.table import Cell, Table

ROWS_A_PAGE = 45
LINE_CHARACTERS = 96  # in \small, across a page with margins of 2.5 cm
WIDEST_CELL = 36
_FLOATS_A_FLUSH = 10  # LaTeX stops when too many tables wait for a page.

_COMMANDS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    '"': "''",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "–": "--",
    "—": "---",
    "…": r"\ldots{}",
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "²": "$^2$",
    "α": r"$\alpha$",
    "χ": r"$\chi$",
}
_PDFLATEX_KNOWS = frozenset(
    "ßæÆœŒøØłŁ¿¡£€°áéíóúýàèìòùâêîôûäëïöüÿãñõåçčďěňřšťžćńśźżőűğş"
    "ÁÉÍÓÚÝÀÈÌÒÙÂÊÎÔÛÄËÏÖÜÃÑÕÅÇČĎĚŇŘŠŤŽĆŃŚŹŻŐŰĞŞ"
)
_OWN_SCRIPT = (
    "% Words outside the Latin alphabet: as written under XeLaTeX or LuaLaTeX, else romanised.\n"
    r"\providecommand{\ownscript}[2]{\ifdefined\Umathcode#1\else#2\fi}"
)


def escape(text: str) -> str:
    words = unicodedata.normalize("NFC", text).split()
    return " ".join(_word("".join(filter(str.isprintable, word))) for word in words)


def _word(word: str) -> str:
    if all(c.isascii() or c in _COMMANDS or c in _PDFLATEX_KNOWS for c in word):
        return _commands(word)
    return rf"\ownscript{{{_commands(word)}}}{{{_commands(anyascii(word))}}}"


def _commands(word: str) -> str:
    return "".join(_COMMANDS.get(c, c) for c in re.sub(r"-(?=-)", "-\0", word)).replace("\0", "{}")


def fragment(body: str, marks: Marks) -> str:
    """A file to `\\input`."""
    head = ([f"% {marks.line()}"] if marks.line() else []) + (
        [_OWN_SCRIPT] if r"\ownscript" in body else []
    )
    return "\n".join([*head, body]) + "\n"


def table_latex(table: Table, marks: Marks) -> str:
    floats = _all_floats(table, marks)
    for at in range(_FLOATS_A_FLUSH, len(floats), _FLOATS_A_FLUSH):
        floats[at] = f"\\clearpage\n{floats[at]}"
    needs = "% Needs \\usepackage{booktabs}. In a paper of two columns, change table to table*.\n"
    return fragment(needs + "\n\n".join(floats), table.marked(marks))


def document(title: str, tables: Iterable[Table], marks: Marks) -> str:
    lines = [
        r"\documentclass[a4paper]{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{booktabs}",
        "% Here each table stays where it is put.",
        r"\makeatletter\renewenvironment{table}[1][]",
        r"  {\par\bigskip\noindent\begin{minipage}{\linewidth}\def\@captype{table}}",
        r"  {\end{minipage}\par\bigskip}\makeatother",
        r"\begin{document}",
        rf"\section*{{{escape(title)}}}",
        escape(marks.line()),
    ]
    lines += [text for table in tables for text in _all_floats(table, marks)]
    return fragment("\n".join([*lines, r"\end{document}"]), marks)


def _all_floats(table: Table, marks: Marks) -> list[str]:
    return [text for at, part in enumerate(table.parts()) for text in _floats(part, marks, at)]


def _floats(table: Table, marks: Marks, number: int) -> Iterator[str]:
    """A table too long or too wide for a page goes on in further ones."""
    rows = [[Cell(column.heading, False) for column in table.columns], *table.cells()]
    widths = [max(len(row[at].text) for row in rows) for at in range(len(table.columns))]
    length = ROWS_A_PAGE // -(-max(1, *widths) // WIDEST_CELL)
    label = "-".join(
        ["tab:" + table.name.replace("_", "-"), *([str(number + 1)] if number > 0 else [])]
    )
    caption = f"{table.caption}{'' if table.caption.endswith('?') else '.'} {table.note}"
    for shown in _column_groups(widths):
        for start in range(1, len(rows), max(1, length)):
            page = [rows[0], *rows[start : start + max(1, length)]]
            lines = [_row([row[at] for at in shown]) for row in page]
            alignment = "".join(_alignment(table.columns[at].numeric, widths[at]) for at in shown)
            yield "\n".join(
                [
                    r"\begin{table}[htbp]",
                    r"\centering\small",
                    rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
                    *[r"\toprule", lines[0], r"\midrule", *lines[1:], r"\bottomrule"],
                    r"\end{tabular}",
                    rf"\caption{{{escape(f'{caption} {table.marked(marks).line(short=True)}')}}}",
                    *([rf"\label{{{label}}}"] if label else []),
                    r"\end{table}",
                ]
            )
            label, caption = "", f"{table.caption} (continued)."


def _column_groups(widths: Sequence[int]) -> list[list[int]]:
    """Each group begins with the first column, which names the rows."""
    groups = [[0]]
    for at in range(1, len(widths)):
        needed = sum(min(widths[column], WIDEST_CELL) + 2.5 for column in [*groups[-1], at])
        if needed > LINE_CHARACTERS and len(groups[-1]) > 1:
            groups.append([0])
        groups[-1].append(at)
    return groups


def _alignment(numeric: bool, width: int) -> str:
    return f"p{{{WIDEST_CELL // 2}em}}" if width > WIDEST_CELL else "r" if numeric else "l"


def _row(cells: Sequence[Cell]) -> str:
    texts = [
        rf"\textbf{{{escape(cell.text)}}}" if cell.bold else escape(cell.text) for cell in cells
    ]
    # After a rule or the end of a row, LaTeX would take a leading [ or * as an option.
    return ("{}" if texts[0].startswith(("[", "*")) else "") + " & ".join(texts) + r" \\"
