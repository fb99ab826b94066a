"""The passages of a corpus that may be shown as a person's poem."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generation.languages import ends_sentence
from generation.reading.entries import Entry, Stanza
from generation.reading.layout import starts_lower

# Cleaning gives a doubtful line the benefit of the doubt; a passage for participants does not.
_DOUBTFUL = re.compile(r"[\d\[\]{}<>*_#=+/\\^~@&§†]|\. ?\. ?\.|[A-ZА-Я]{3}|---| --\w* --|^\W*\.\.")
_UNPUNCTUATED = 0.02  # the share of lines that end a sentence, below which stanzas stand in
_ENOUGH_VERSE = 200  # lines


@dataclass(frozen=True)
class Passage:
    """Whole lines from one stanza, which start and end with a sentence."""

    lines: tuple[str, ...]
    title: str
    author: str
    source: str
    entry: int  # its place in Corpus.entries
    stanza: int  # its place in that entry
    start: int  # its first line's place in that stanza


def find_passages(entries: Sequence[Entry], shortest: int, longest: int) -> list[Passage]:
    endings = [ends_sentence(line) for entry in entries for line in entry.lines]
    punctuated = sum(endings) >= _UNPUNCTUATED * len(endings)
    passages = []
    # Beside verse, a piece of prose is no person's poem.
    verse = sum(len(entry.lines) for entry in entries if not entry.prose) >= _ENOUGH_VERSE
    for number, entry in enumerate(entries):
        shown = entry.whole and not (verse and entry.prose)
        for place, stanza in enumerate(entry.stanzas if shown else ()):
            bounds = (
                list(_sentence_bounds(stanza, place in entry.continued))
                if punctuated
                else [0, len(stanza)]
            )
            for index, start in enumerate(bounds):
                for end in bounds[index + 1 : index + 1 + longest]:
                    lines = stanza[start:end]
                    if shortest <= len(lines) <= longest and _is_clean(lines):
                        passages.append(
                            Passage(
                                lines, entry.title, entry.author, entry.source, number, place, start
                            )
                        )
    return passages


def _sentence_bounds(stanza: Stanza, continued: bool) -> Iterator[int]:
    # "Alas!" before a small letter is a cry inside a sentence, unless the poet uses no capitals.
    capitals = not all(map(starts_lower, stanza))
    if not continued and not (capitals and starts_lower(stanza[0])):
        yield 0
    for end, line in enumerate(stanza, 1):
        if ends_sentence(line) and not (
            capitals and end < len(stanza) and starts_lower(stanza[end])
        ):
            yield end


def _is_clean(lines: Stanza) -> bool:
    # The typesetter drops brackets, and an aside that lost them would read as the poet's blunder.
    text = " ".join(lines)
    return "(" not in text and ")" not in text and not _DOUBTFUL.search(text)
