"""A corpus's habits on the page: what it writes with a capital, and where it breaks its lines."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from generation.languages import SENTENCE_ENDS, base_language
from generation.model.arrays import Floats, Ints
from generation.model.text import BOUNDARY, Text

_CAPITALISED = r"\p{Lu}[\p{L}\p{M}]*(?:['\-][\p{L}\p{M}]+)*"
_MID_SENTENCE_CAPITALS = regex.compile(rf"(?<=[\p{{L}},;] ){_CAPITALISED}(?: {_CAPITALISED})*")
_AFTER_END = regex.compile(rf"([{''.join(sorted(SENTENCE_ENDS))}]) [¿¡]?([\p{{Lu}}\p{{Ll}}])")
_NAME_SHARE = 0.6  # of a word's uses in mid-sentence
_LINE_CAPITAL_SHARE = 0.7
ENGLISH_CAPITALS = {word.lower(): word for word in ("I", "I'm", "I'll", "I'd", "I've", "O")}


@dataclass(frozen=True)
class Capitals:
    names: Mapping[str, str]  # as they are written, by their tokens
    name_pairs: frozenset[tuple[str, str]] = frozenset()  # Lucy Gray, though gray is no name
    line_starts: bool = True
    after: frozenset[str] = SENTENCE_ENDS  # In some books, a small letter follows "Alas!"


def learn_capitals(lines: Sequence[str], text: Text) -> Capitals:
    page = "\n".join(lines).replace("’", "'")
    runs = [run.split() for run in _MID_SENTENCE_CAPITALS.findall(page)]
    follows = (text.is_word | text.among(",;"))[np.roll(text.tokens, 1)]
    follows[text.line_starts[text.line_starts < len(follows)]] = False
    uses = np.bincount(text.tokens[follows], minlength=len(text.vocabulary))
    names = {}
    for form, count in Counter(word for run in runs for word in run).items():
        number = text.numbers.get(form.lower())
        if number and count > _NAME_SHARE * uses[number]:
            names[form.lower()] = form.capitalize() if form.isupper() else form
    pairs = {(first.lower(), second.lower()) for run in runs for first, second in pairwise(run)}
    fixed = ENGLISH_CAPITALS if base_language(text.language) == "en" else {}

    balance: Counter[str] = Counter()
    for mark, letter in _AFTER_END.findall(page):
        balance[mark] += 1 if letter.isupper() else -1
    capital_lines = sum(line[:1].isupper() for line in lines)
    small_lines = sum(line[:1].islower() for line in lines)
    return Capitals(
        names=names | fixed,
        name_pairs=frozenset(p for p in pairs if names.keys() & p and not fixed.keys() & p),
        line_starts=capital_lines >= _LINE_CAPITAL_SHARE * (capital_lines + small_lines),
        after=frozenset(mark for mark in SENTENCE_ENDS if balance[mark] >= 0),
    )


def learn_breaks(text: Text) -> Floats:
    """Two rows: how far each token raises the log odds of a line break after it, and before it."""
    starts = text.line_starts[:-1][np.diff(text.line_starts) > 0]
    lasts = np.append(starts[1:], len(text.tokens)) - 1
    lasts -= text.tokens[lasts] == BOUNDARY
    usual = min(1 / text.tokens_per_line, 0.5)

    def lift(places: Ints) -> Floats:
        breaks = np.bincount(text.tokens[places], minlength=len(text.vocabulary))
        return np.log((breaks / usual + 5) / (text.counts - breaks + 5))

    return np.array([lift(lasts), lift(starts)])
