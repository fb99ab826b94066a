"""From files to entries: the verse, and an account of everything else."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from generation.reading.archives import Unpacker
from generation.reading.books import read_book
from generation.reading.documents import Document, read_document
from generation.reading.entries import (
    DropLog,
    Entry,
    FileReport,
    OwnPoem,
    Reason,
    file_report,
    make_entry,
)
from generation.reading.habits import Habits, find_habits
from generation.reading.layout import Block, letters, split_blocks
from generation.reading.lines import verse_runs
from generation.reading.own_poems import is_collection
from generation.reading.prose import break_paragraph
from generation.reading.sources import base_name
from userfiles.files import UserFile

_WRITTEN_BREAK = re.compile(r"(?:\\r)?\\n|<br ?/?>", re.IGNORECASE)
_PARAGRAPH = 150  # characters on one line


def clean_files(
    files: Sequence[UserFile], encoding: str | None
) -> tuple[list[Entry], list[FileReport]]:
    unpacker = Unpacker()
    members = [list(unpacker.files(file)) for file in files]
    alone = sum(map(len, members)) == 1
    entries: list[Entry] = []
    report = []
    seen: set[str] = set()
    for file, parts in zip(files, members, strict=True):
        log = DropLog()
        found: list[Entry] = []
        for part in parts:
            document = read_document(part, encoding, log)
            found += _entries(document, base_name(part.name), alone, log)
        found = list(_without_repeats(found, seen, log))
        entries += found
        report.append(file_report(file.name, found, log.summary()))
    return entries, report


def _entries(document: Document, source: str, alone: bool, log: DropLog) -> Iterator[Entry]:
    if document.text:
        one_poem = not alone and not is_collection(document.text)
        for entry in read_book(document.text, one_poem, log):
            yield replace(entry, author=entry.author or document.author, source=source)
        return
    texts = [split_blocks(_with_line_breaks(poem.text)) for _, poem in document.poems]
    habits = find_habits([block for blocks in texts for block in blocks])
    for (place, poem), blocks in zip(document.poems, texts, strict=True):
        if not blocks:
            log.add(Reason.EMPTY, place)
        elif cleaned := _clean_poem(poem, blocks, habits, log):
            yield cleaned


def _with_line_breaks(text: str) -> str:
    """A cell may spell out its line ends, as \\n, <br> or a slash."""
    if "\n" in text:
        return re.sub(r"<br ?/?>\n?", "\n", text) if "<br" in text else text
    if text.count(" / ") > 1:
        return text.replace(" // ", "\n\n").replace(" / ", "\n")
    return _WRITTEN_BREAK.sub("\n", text)


def _clean_poem(
    poem: OwnPoem, blocks: Sequence[Block], habits: Habits, log: DropLog
) -> Entry | None:
    """The file says that this is a poem, so it is kept even if it is in prose."""
    prose = all(len(block.lines) == 1 for block in blocks) and any(
        len(block.text) > _PARAGRAPH for block in blocks
    )
    runs: list[Sequence[str]]
    if prose:
        runs = [break_paragraph(block.text) for block in blocks]
    else:
        runs = [run for block in blocks for run in verse_runs(block.lines, habits, log)]
    if not runs:
        return None
    return replace(make_entry(runs, poem.title, poem.author), source=poem.source, prose=prose)


def _without_repeats(entries: Iterable[Entry], seen: set[str], log: DropLog) -> Iterator[Entry]:
    """Books reprint each other. A poem's own refrain stays, and so does a chance echo of a line."""
    for entry in entries:
        keys = [letters("".join(stanza)) for stanza in entry.stanzas]
        reprint = all(key in seen for key in keys)
        kept = []
        for place, (stanza, key) in enumerate(zip(entry.stanzas, keys, strict=True)):
            if key and key in seen and (reprint or len(stanza) > 1):
                log.add(Reason.REPEAT, stanza[0], len(stanza))
            else:
                kept.append(place)
        seen.update(keys)
        if len(kept) == len(keys):
            yield entry
        elif kept:
            continued = frozenset(new for new, old in enumerate(kept) if old in entry.continued)
            yield replace(entry, stanzas=tuple(entry.stanzas[i] for i in kept), continued=continued)
