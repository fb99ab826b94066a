"""Poems that a researcher brings as a condition. Nothing in them is cleaned."""

import re
from collections.abc import Sequence

from generation.reading.archives import Unpacker
from generation.reading.documents import read_document
from generation.reading.entries import DropLog, OwnPoem, trim
from generation.reading.layout import HEADING, RULE, parts_poems
from generation.reading.sources import base_name
from userfiles.errors import UserError
from userfiles.files import UserFile

_HEADING = re.compile(f"^{HEADING.pattern}$", re.MULTILINE)
_RULE = re.compile(rf"^[ \t]*(?:{RULE.pattern})[ \t]*$|\f", re.MULTILINE)
_WIDE_GAP = re.compile(r"\n(?:[^\S\n]*\n){2,}")
_GAP = re.compile(r"\n(?:[^\S\n]*\n)+")
_STANZAS_IN_A_COLLECTION = 12


def poems_as_given(files: Sequence[UserFile], encoding: str | None) -> list[OwnPoem]:
    unpacker = Unpacker()
    members = [member for file in files for member in unpacker.files(file)]
    documents = [read_document(member, encoding, DropLog()) for member in members]
    texts = [trim(document.text) for document in documents if document.text.strip()]
    collections = len(texts) == 1 or all(map(is_collection, texts))
    poems = []
    for member, document in zip(members, documents, strict=True):
        if not document.poems and not document.text.strip():
            raise UserError(f"{member.name}: the file holds no poem. Fill it, or leave it out.")
        for place, poem in document.poems:
            if not poem.text:
                raise UserError(f"{place}: the poem has no text. Fill it in, or remove the row.")
            poems.append(poem)
        poems += [
            OwnPoem(text, title, document.author, source=base_name(member.name))
            for title, text in _split(trim(document.text), collections)
        ]
    return poems


def is_collection(text: str) -> bool:
    """Whether a file among others holds many poems, where a file to a poem is the rule."""
    gaps, wide = len(_GAP.findall(text)), len(_WIDE_GAP.findall(text))
    marks = max(
        len(_HEADING.findall(text)), len(_RULE.findall(text)), wide if 2 * wide <= gaps else 0
    )
    return marks > 1 or gaps + 1 >= _STANZAS_IN_A_COLLECTION


def _split(text: str, collection: bool) -> list[tuple[str, str]]:
    """Titles and texts. A collection is cut at the strongest kind of break that it uses."""
    text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
    if not collection:
        heading = _HEADING.match(text)
        parts = [(heading[1], text[heading.end() :]) if heading else ("", text)]
    elif _HEADING.search(text):
        pieces = ["", *_HEADING.split(text)]
        parts = [
            (title, part)
            for title, body in zip(pieces[::2], pieces[1::2], strict=True)
            for part in _RULE.split(body)
        ]
    else:
        parts = [("", part) for part in _separator(text).split(text)]
    return [(title.strip(), trim(body)) for title, body in parts if body.strip()]


def _separator(text: str) -> re.Pattern[str]:
    if _RULE.search(text):
        return _RULE
    wide, gaps = len(_WIDE_GAP.findall(text)), len(_GAP.findall(text))
    return _WIDE_GAP if parts_poems(wide, gaps) else _GAP
