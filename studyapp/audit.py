"""The blinding audit: what, other than quality, would let a participant tell conditions apart."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import regex

from generation.typesetting import normalise
from studyapp.models import Study

PHRASE_WORDS = 4
# A trait is reported when it ranks a condition's poem apart from another's this often, and
# chance is an unlikely cause. Some hundred such comparisons are made, hence the high z.
LEAST_SEPARATION = 0.65
LEAST_Z = 3.3
LEAST_POEMS = 3

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}'’ʼ]*")
_MARKDOWN = r"(?m)^\s*(#{1,6} |```|> |[-*_]{3,}\s*$)|\*\*.+?\*\*|(?<!\w)([*_])\w[^*_\n]*\2(?!\w)"
_CHAT = (
    r"(?i)\A\W*(title\s*:|as an ai\b|(sure|certainly|of course|absolutely|okay)\b.*(:\s*\n|poem)"
    r"|here(['’]s| is| are)\b.*\b(poems?|sonnet|haiku|verses?|stanzas?|quatrains?)\b)"
    r"|\n\W*(i hope (you (like|enjoy)|this (poem|captures|helps|meets))|would you like (me|a)"
    r"|let me know if|feel free to).*\s*\Z"
)


@dataclass(frozen=True)
class Giveaway:
    trait: str
    sentence: str
    values: dict[str, float]  # each condition's mean, or its share of poems
    mended_by_normalise: bool


class Trait(NamedTuple):
    unit: str  # a format for one condition's value
    of: Callable[[Sequence[str]], list[float]]  # a value for each of a condition's poems
    never_fine: bool = False  # one poem with it is one too many
    least_z: float = LEAST_Z


def _each(measure: Callable[[str], float]) -> Callable[[Sequence[str]], list[float]]:
    return lambda texts: [float(measure(text)) for text in texts]


def _has(pattern: str) -> Callable[[Sequence[str]], list[float]]:
    compiled = regex.compile(pattern)
    return _each(lambda text: compiled.search(text) is not None)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _small_starts(text: str) -> float:
    starts = [word[0][0] for line in _lines(text) if (word := _WORD.search(line))]
    return fmean([start.islower() for start in starts] or [0])


def _marks_per_ten_words(text: str) -> float:
    marks = sum(unicodedata.category(sign)[0] == "P" for sign in _WORD.sub("", text))
    return 10 * marks / max(1, len(_words(text)))


def _shares_a_phrase(texts: Sequence[str]) -> list[float]:
    phrases = [
        {tuple(words[at : at + PHRASE_WORDS]) for at in range(len(words) - PHRASE_WORDS + 1)}
        for words in map(_words, texts)
    ]
    uses = Counter(phrase for own in phrases for phrase in own)
    return [float(any(uses[phrase] > 1 for phrase in own)) for own in phrases]


TRAITS = {
    "length": Trait("{:.0f} words", _each(lambda text: len(_words(text)))),
    "line count": Trait("{:.1f} lines", _each(lambda text: len(_lines(text)))),
    "stanza breaks": Trait("{:.0%} of poems with it", _has(r"\S\s*\n[ \t]*\n\s*\S")),
    "indents": Trait("{:.0%} of poems with it", _has(r"(?m)^[ \t\u00a0]+\S")),
    "case": Trait("{:.0%} of lines begun with a small letter", _each(_small_starts)),
    "words in capitals": Trait("{:.0%} of poems with it", _has(r"\b\p{Lu}{3,}\b")),
    "punctuation": Trait("{:.1f} marks to ten words", _each(_marks_per_ten_words)),
    "spaces before punctuation": Trait("{:.0%} of poems with it", _has(r"\w [,.;:!?](\s|$)")),
    "dashes": Trait("{:.0%} of poems with it", _has(r"[—–]|--")),
    "straight quotation marks": Trait("{:.0%} of poems with it", _has(r"['\"]")),
    "curly quotation marks": Trait("{:.0%} of poems with it", _has(r"[‘’“”]")),
    "endings": Trait("{:.0%} of poems ending a sentence", _has(r"[\p{STerm}…]\W*\Z")),
    # One shared phrase marks two poems, which doubles the variance of their count.
    "repeated phrases": Trait(
        "{:.0%} of poems sharing a phrase with another", _shares_a_phrase, least_z=LEAST_Z * sqrt(2)
    ),
    "Markdown": Trait("{:.0%} of poems with it", _has(_MARKDOWN), never_fine=True),
    "a chat model's preamble or sign-off": Trait(
        "{:.0%} of poems with it", _has(_CHAT), never_fine=True
    ),
}


def audit_study(study: Study) -> list[Giveaway]:
    language = study.protocol.language
    shown: dict[str, list[tuple[str, str]]] = {}
    for poem in study.poems.filter(struck=False).select_related("condition").defer("provenance"):
        text = (poem.shown_text, language if poem.translation else poem.language)
        shown.setdefault(poem.condition.name, []).append(text)
    return audit(shown)


def audit(poems: Mapping[str, Sequence[tuple[str, str]]]) -> list[Giveaway]:
    """`poems` has each condition's texts, as shown, with their languages."""
    giveaways = []
    normalised: dict[str, list[str]] = {}
    for name, trait in TRAITS.items():
        values = {key: trait.of([text for text, _ in own]) for key, own in poems.items()}
        if not (apart := _apart(values, trait)):
            continue
        normalised = normalised or {key: [normalise(*p) for p in own] for key, own in poems.items()}
        mended = not _apart({key: trait.of(texts) for key, texts in normalised.items()}, trait)
        means = {key: fmean(own) for key, own in values.items()}
        giveaways.append(Giveaway(name, _sentence(name, trait, apart, values), means, mended))
    return giveaways


def _apart(values: Mapping[str, list[float]], trait: Trait) -> list[str]:
    if trait.never_fine:
        return [name for name, own in values.items() if any(own)]
    pooled = sorted(value for own in values.values() for value in own)
    apart = [name for name, own in values.items() if _stands_out(own, pooled, trait.least_z)]
    return apart[:1] if len(values) == 2 else apart  # Of two, each differs from the other.


def _stands_out(own: list[float], pooled: list[float], least_z: float) -> bool:
    """The Mann-Whitney test of one condition against the rest, corrected for ties."""
    n, total = len(own), len(pooled)
    pairs = n * (total - n)
    if min(n, total - n) < LEAST_POEMS or pooled[0] == pooled[-1]:
        return False
    ranks = sum(bisect_left(pooled, value) + bisect_right(pooled, value) + 1 for value in own) / 2
    lead = abs(ranks - n * (n + 1) / 2 - pairs / 2)
    ties = sum(count**3 - count for count in Counter(pooled).values()) / (total * (total - 1))
    z, separation = lead / sqrt(pairs * (total + 1 - ties) / 12), 0.5 + lead / pairs
    return separation == 1 or (separation >= LEAST_SEPARATION and z >= least_z)


def _sentence(name: str, trait: Trait, apart: list[str], values: Mapping[str, list[float]]) -> str:
    first, *more = apart
    number = trait.unit.split()[0]
    parts = [f"{first} has {trait.unit.format(fmean(values[first]))}"]
    parts += [f"{key} {number.format(fmean(values[key]))}" for key in more]
    if rest := [key for key in values if key not in apart]:
        mean = fmean(value for key in rest for value in values[key])
        parts.append(f"{rest[0] if len(rest) == 1 else 'the rest'} {number.format(mean)}")
    return f"{name[0].upper()}{name[1:]}: {', '.join(parts)}."
