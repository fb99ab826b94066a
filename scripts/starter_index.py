"""Rebuild generation/starter_index.json: `python -m scripts.starter_index FOLDER`.

FOLDER holds Project Gutenberg's plain-text books 610, 1934, 3011, 4797, 5131, 8208, 8905, 8912,
12242, 21700, 23684, 24280 and 19 (Hiawatha), under any names. Each row of the starter corpus is
looked up in them, which tells verse from notes, and shows where stanzas end and lines are missing.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from generation.corpus import Entry, read_corpus
from generation.languages import ends_sentence
from generation.reading.layout import letters, starts_lower
from generation.reading.marks import strip_marks
from generation.starter import INDEX, IndexedBook, IndexedEntry, read_rows


class Book(NamedTuple):
    title: str
    author: str
    rows: range
    unchecked: bool = False  # keep verse that the full books lack, though never to be shown


BOOKS = [
    Book("Lyrical Ballads I", "Wordsworth and Coleridge", range(1304926, 1307856)),
    Book("Lyrical Ballads II", "William Wordsworth", range(1307875, 1311003)),
    Book("Poems", "Samuel Taylor Coleridge", range(1359812, 1361594)),
    Book("Poems of 1820", "John Keats", range(1682747, 1685986)),
    Book("Endymion", "John Keats", range(1736621, 1740680)),
    Book("Don Juan", "Lord Byron", range(1610149, 1626064)),
    Book("Childe Harold's Pilgrimage", "Lord Byron", range(1844581, 1847764)),
    Book("Songs of Innocence and of Experience", "William Blake", range(675564, 676458)),
    Book("The Witch of Atlas, Peter Bell", "Percy Bysshe Shelley", range(1002297, 1003228)),
    Book("The Lady of the Lake", "Walter Scott", range(2020220, 2025192)),
    Book("Idylls of the King", "Alfred Tennyson", range(194086, 204375)),
    Book("Poetical Works", "Henry Wadsworth Longfellow", range(538272, 581585), unchecked=True),
    Book("Poems, Three Series", "Emily Dickinson", range(1370284, 1377475)),
]
SAME_LINE = 0.8  # the likeness of a line in two editions
UNCHECKED_ENTRY_LINES = 24
_NOT_VERSE = re.compile(r"[\d\[\]{}()]|[A-Z]{3}|  |^\W*[a-z]|.{66}|^\S+$")


class Place(NamedTuple):
    """A line of the full books."""

    entry: int
    stanza: int
    letters: str
    continued: bool  # it begins in mid-sentence


def places_of(entries: Sequence[Entry]) -> list[Place]:
    places = []
    for number, entry in enumerate(entries):
        for index, stanza in enumerate(entry.stanzas):
            continued = index in entry.continued
            for line in stanza:
                places.append(Place(number, index, letters(line), continued or starts_lower(line)))
                continued = not ends_sentence(line)
    return places


def align(lines: Sequence[str], places: Sequence[Place]) -> list[int | None]:
    """For each line, its position in `places`. A match needs a neighbour, or it may be chance."""
    positions = defaultdict(list)
    for position, place in enumerate(places):
        positions[place.letters].append(position)
    keys = [letters(line) for line in lines]

    def alike(row: int, position: int) -> bool:
        if row >= len(keys) or position >= len(places):
            return False
        ours, theirs = keys[row], places[position].letters
        return ours == theirs or SequenceMatcher(None, ours, theirs).ratio() >= SAME_LINE

    found: list[int | None] = []
    last = -1
    for row, key in enumerate(keys):
        near = (last + step for step in (1, 2, 3) if alike(row, last + step))
        far = (position for position in positions.get(key, ()) if alike(row + 1, position + 1))
        position = next(near, None) or next(far, None)
        found.append(position)
        last = position or last
    return found


def checked_entries(found: dict[int, int], places: Sequence[Place]) -> Iterator[IndexedEntry]:
    """A run ends with its stanza, and wherever a row or a line of the full book is skipped."""
    for _, rows in groupby(found, key=lambda row: places[found[row]].entry):
        runs = [
            [row for _, row in run]
            for _, run in groupby(
                enumerate(rows),
                key=lambda pair: (
                    pair[1] - pair[0],
                    found[pair[1]] - pair[0],
                    places[found[pair[1]]].stanza,
                ),
            )
        ]
        yield IndexedEntry(
            stanzas=[(run[0], len(run)) for run in runs],
            continued=[index for index, run in enumerate(runs) if places[found[run[0]]].continued],
            whole=True,
        )


def unchecked_entries(lines: dict[int, str], taken: set[int]) -> Iterator[IndexedEntry]:
    """Long runs of plain verse. Notes, contents and the plays' directions leave only short ones."""

    def is_verse(row: int) -> bool:
        return row not in taken and not _NOT_VERSE.search(lines[row])

    for verse, group in groupby(lines, key=is_verse):
        rows = list(group)
        if not verse or len(rows) < 8:
            continue
        start = rows[0]
        for row in rows:
            count = row + 1 - start
            if ends_sentence(lines[row]) and (count >= UNCHECKED_ENTRY_LINES or row == rows[-1]):
                ends = sum(ends_sentence(lines[each]) for each in range(start, row + 1))
                if ends < 0.7 * count:  # A glossary has a full stop on every line.
                    continued = [] if ends_sentence(lines.get(start - 1, "")) else [0]
                    yield IndexedEntry(stanzas=[(start, count)], continued=continued, whole=False)
                start = row + 1


def index_book(
    book: Book, rows: Sequence[str], places: Sequence[Place], used: set[int]
) -> IndexedBook:
    """`used` holds the places of earlier books, so that a reprinted line counts once."""
    positions = align([strip_marks(rows[row]) for row in book.rows], places)
    matched = {row: at for row, at in zip(book.rows, positions, strict=True) if at is not None}
    found = {}
    for row, position in matched.items():
        if position not in used:
            used.add(position)
            found[row] = position
    entries = list(checked_entries(found, places))
    if book.unchecked:
        entries += unchecked_entries({row: rows[row] for row in book.rows}, set(matched))
    entries.sort(key=lambda entry: entry["stanzas"][0])
    kept = sum(count for entry in entries for _, count in entry["stanzas"])
    print(f"{book.title}: {kept:,} of {len(book.rows):,} rows kept, {len(found):,} checked")
    return IndexedBook(title=book.title, author=book.author, entries=entries)


def main(folder: str) -> None:
    places = places_of(read_corpus(Path(folder)).entries)
    rows = read_rows()
    used: set[int] = set()
    books = [index_book(book, rows, places, used) for book in BOOKS]
    text = json.dumps(books, separators=(",", ":"))
    INDEX.write_text(text.replace('{"', '\n{"') + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
