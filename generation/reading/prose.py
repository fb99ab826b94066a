"""A paragraph of prose as lines, so that it can stand where a stanza does."""

import re
from collections.abc import Iterator

from generation.languages import ABBREVIATIONS, ends_sentence
from generation.reading.entries import Stanza
from generation.reading.layout import starts_lower

_SHORTEST, _LONGEST = 24, 52  # characters in a line, about those of English verse
_INITIAL = re.compile(r"\W*(?:[^\W\d_]\.)+")


def break_paragraph(text: str) -> Stanza:
    """Each sentence begins a line, and a long one breaks after a clause where it can."""
    return tuple(line for sentence in _sentences(text.split()) for line in _lines(sentence))


def _sentences(words: list[str]) -> Iterator[list[str]]:
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or (_closes(word) and not starts_lower(words[end])):
            yield words[start:end]
            start = end


def _closes(word: str) -> bool:
    return not word[-1].isalnum() and ends_sentence(word) and not _is_abbreviation(word)


def _is_abbreviation(word: str) -> bool:
    return word.lstrip("\"'“‘(").lower() in ABBREVIATIONS or bool(_INITIAL.fullmatch(word))


def _lines(words: list[str]) -> Iterator[str]:
    line = ""
    left = sum(map(len, words)) + len(words)
    for word in words:
        clause = len(line) >= _SHORTEST and line[-1] in ",;:—"
        full = len(line) + len(word) >= _LONGEST and not ends_sentence(line)
        if line and (clause or full) and left > _SHORTEST / 2:
            yield line
            line = ""
        line = f"{line} {word}" if line else word
        left -= len(word) + 1
    yield line
