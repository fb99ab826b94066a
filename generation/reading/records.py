"""Poems from tables and JSON: a row for each poem, or for each line."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from generation.reading.entries import OwnPoem, trim
from generation.reading.sources import base_name
from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.tables import Table, name_key, read_table
from userfiles.text import decode

# In order of preference: beside `text`, a column called `poem` is its id.
TEXT = (
    *("text", "poem_text", "poem_body", "full_text", "content", "body", "lines", "stanzas"),
    *("poem", "poems", "verse", "verses", "lyrics", "completion", "response", "output"),
    *("texto", "poema", "текст", "вірш", "कविता"),
)
LINE = ("line_text", "line", "s")
LINE_NUMBER = ("line_number", "line_no", "line_num", "line_index", "line")
POEM_ID = ("poem_id", "poem", "gid")
STANZA = ("stanza", "stanza_id", "stanza_number", "stanza_no")
FIELDS = {
    "title": ("title", "poem_title", "poem_name", "título", "titulo", "назва", "शीर्षक"),
    "author": ("author", "poet", "author_name", "poet_name", "autor", "автор", "कवि"),
    "prompt": ("prompt",),
    "translation": ("translation",),
    "language": ("language", "lang"),
}
_WANTED = [*TEXT, *LINE, *(name for names in FIELDS.values() for name in names)]
_WORDS_IN_A_POEM = 6  # and so more than in a column's name
_BARE_POEMS = re.compile(r'\s*(\{\s*"[^"]*"\s*:\s*)?(\[\s*)*"')


def read_records(file: UserFile, encoding: str | None) -> Iterator[tuple[str, OwnPoem]]:
    """Each poem with its place in the file. A row may have no text."""
    source = base_name(file.name)
    if file.suffix == ".json" and (bare := _bare_poems(decode(file, encoding))):
        for number, (title, text) in enumerate(bare, 1):
            yield f"{file.name}, record {number}", OwnPoem(trim(text), title, source=source)
        return
    table, column = _text_column(read_table(file, encoding=encoding, wanted=_WANTED))
    fields = {key: at for key, names in FIELDS.items() if (at := table.find(*names)) is not None}
    others = [at for at in range(len(table.header)) if at not in {column, *fields.values()}]
    for index, text in _texts(table, column):
        row = table.rows[index]
        known = {
            key: trim(row[at]) if key in {"prompt", "translation"} else row[at].strip()
            for key, at in fields.items()
        }
        columns = {table.header[at]: row[at] for at in others if table.header[at]}
        yield table.place(index), OwnPoem(trim(text), **known, source=source, columns=columns)


def _text_column(table: Table) -> tuple[Table, int]:
    """By its name or, failing that, as the only one with several lines or words in its cells."""
    named = [at for name in (*TEXT, *LINE) if (at := table.find(name)) is not None]
    wordy = [at for at in range(len(table.header)) if _most(table, at, r"\w\W*\s\W*\w")]
    for at in named:
        if at in wordy or name_key(table.header[at]) == "text":
            return table, at
    reserved = {table.find(*names) for names in FIELDS.values()}
    wordy = [at for at in wordy if at not in reserved]
    found = [at for at in wordy if _most(table, at, r"\S\s*\n\s*\S")] or named[:1] or wordy
    if len(found) != 1:
        names = ", ".join(repr(name[:30]) for name in table.header[:12])
        raise UserError(
            f"{table.name}: no column is plainly the poems' text. Its columns are {names}. "
            "Name that column `text` in the first row, or leave the file out."
        )
    top = table.header[found[0]]
    if "\n" in top or len(top.split()) >= _WORDS_IN_A_POEM:  # There is no header.
        rows, numbers = [table.header, *table.rows], [table.numbers[0] - 1, *table.numbers]
        table = replace(table, header=[""] * len(table.header), rows=rows, numbers=numbers)
    return table, found[0]


def _most(table: Table, column: int, pattern: str) -> bool:
    cells = [row[column][:500] for row in table.rows[:200] if row[column].strip()]
    return 2 * sum(bool(re.search(pattern, cell)) for cell in cells) > len(cells)


def _texts(table: Table, column: int) -> Iterator[tuple[int, str]]:
    """The index of each poem's first row, and its text."""
    rows = table.rows
    numbered = table.find(*LINE_NUMBER) not in (None, column)
    by_line = numbered or column == table.find(*LINE)
    if not by_line or any("\n" in row[column].strip() for row in rows):
        yield from ((index, _cell_text(row[column])) for index, row in enumerate(rows))
        return
    found = (table.find(*POEM_ID), table.find(*FIELDS["title"]), table.find(*FIELDS["author"]))
    keys = [at for at in found if at not in (None, column)]
    stanza = table.find(*STANZA)
    for _, group in groupby(range(len(rows)), key=lambda i: [rows[i][at or 0] for at in keys]):
        indices = list(group)
        stanzas = groupby(indices, key=lambda i: stanza is not None and rows[i][stanza])
        yield indices[0], "\n\n".join("\n".join(rows[i][column] for i in s) for _, s in stanzas)


def _cell_text(cell: str) -> str:
    """A table keeps a list of stanzas, each a list of lines, as JSON."""
    return (cell.startswith('[["') and _joined(_parsed(cell))) or cell


def _bare_poems(text: str) -> Sequence[tuple[str, str]]:
    """Titles and texts from JSON that has no records: a list of poems, or poems by their titles."""
    value = _parsed(text) if _BARE_POEMS.match(text) else None
    if isinstance(value, dict) and list(map(name_key, value)) == ["poems"]:
        (value,) = value.values()
    if isinstance(value, list):
        pairs = [("", _joined(poem)) for poem in value]
    elif isinstance(value, dict) and not {*map(name_key, value)} & {*map(name_key, _WANTED)}:
        pairs = [(title, _joined(poem)) for title, poem in value.items()]
    else:
        return []
    return pairs if all(text for _, text in pairs) else []


def _parsed(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None  # The table reader says what is wrong, and where.


def _joined(poem: object) -> str:
    """A poem given as text, as lines or as stanzas of lines. Anything else gives no text."""
    if isinstance(poem, list) and all(isinstance(stanza, list) for stanza in poem):
        poem = [line for stanza in poem for line in (*stanza, "")]
    if isinstance(poem, list) and all(isinstance(line, str) for line in poem):
        poem = "\n".join(poem)
    if not isinstance(poem, str):
        return ""
    return poem.encode("utf-8", "replace").decode().replace("\r\n", "\n")
