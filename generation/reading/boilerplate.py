"""Project Gutenberg's header and licence, in all the forms that they have had since 1991."""

import re
from typing import NamedTuple

from generation.reading.entries import DropLog, Reason

_START = re.compile(
    r"^[ *]*(?:START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"[^*]{0,300}?(?:\*+\s*$|\n\n)"
    r"|END\W*THE SMALL PRINT.*)",
    re.MULTILINE | re.IGNORECASE,
)
_END = re.compile(
    r"^[ *]*(?:END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG|START\W*THE SMALL PRINT"
    r"|START: FULL LICENSE)",
    re.MULTILINE | re.IGNORECASE,
)
_FIELD = r"^{}: +(\S.*)"
_HEADER_CHARACTERS = 30_000


class Book(NamedTuple):
    text: str
    title: str = ""
    author: str = ""
    published: bool = False  # it came with Project Gutenberg's header or licence


def split_books(text: str, log: DropLog) -> list[Book]:
    """One book as a rule, and more where several were joined into one file."""
    if "gutenberg" not in text[:_HEADER_CHARACTERS].lower() + text[-_HEADER_CHARACTERS:].lower():
        return [Book(text)]
    starts = list(_START.finditer(text))
    books, done = [], 0
    if not starts or starts[0].start() > max(_HEADER_CHARACTERS, len(text) // 2):
        end = _END.search(text)
        done = end.start() if end else len(text)
        books.append(Book(text[:done], published=end is not None))
    for number, start in enumerate(starts, 1):
        limit = starts[number].start() if number < len(starts) else len(text)
        end = _END.search(text, start.end(), limit)
        header = text[done : start.end()]
        _log(header, log)
        done = end.start() if end else limit
        fields = (
            re.search(_FIELD.format(key), header, re.MULTILINE) for key in ("Title", "Author")
        )
        title, author = (field[1].strip() if field else "" for field in fields)
        books.append(Book(text[start.end() : done], title, author, published=True))
    _log(text[done:], log)
    return books


def _log(text: str, log: DropLog) -> None:
    if lines := [line for line in text.split("\n") if line.strip()]:
        log.add(Reason.LICENCE, lines[0], len(lines))
