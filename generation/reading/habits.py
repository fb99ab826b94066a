"""How one file is laid out. A rule that may cost a line of verse applies only where needed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from generation.languages import ends_sentence
from generation.reading import vocabulary
from generation.reading.layout import (
    NUMERAL,
    Block,
    indent,
    is_capitals,
    is_filled,
    letters,
    share,
    starts_lower,
)
from generation.reading.marks import MARGIN

PROSE_WIDTH = 55  # Hard-wrapped prose is at least this wide.
LABEL = re.compile(
    r"\s*(?:[_*]{1,2}([^_*\d]{2,25}?)(?:[.:][_*]{1,2}|[_*]{1,2}[.:])"
    r"|([^\W\d_][^\s.:,]{1,15}(?: [^\s.:,]{1,15}){0,2})[.:])(?:-- ?|— ?| +)(?=\S)"
)
_SPACED_OUT = re.compile(r"(?:\w ){3,}\w\b[\w ]*[.:]?")
_NAME = re.compile(r"_?[^\W\d_][^,;!?()\[\]…\"“«—]{0,30}")
_SECOND = {"2", "२", "II", "ІІ", "ii"}


@dataclass(frozen=True)
class Habits:
    edited: bool  # an editor has been at work, so notes and prefaces are to be expected
    capitals: bool  # lines of verse begin with one
    shouts: bool  # capitals throughout are usual, and so no sign of a heading
    numbered: bool  # poems or stanzas are
    digits: bool  # the verse itself has figures in it
    length: float  # of a usual line of verse
    width: int | None  # at which prose is wrapped
    turnover: int | None  # the extra indentation of the end of a line that was too long
    speakers: frozenset[str]  # lines that only name who speaks
    labels: frozenset[str]  # openings of lines that do
    glosses: frozenset[str]  # openings of paragraphs that explain the verse


def find_habits(blocks: Sequence[Block], published: bool = False) -> Habits:
    wrapped = [block for block in blocks if is_wrapped_prose(block.lines)]
    prose = set(map(id, wrapped))
    stanzas = [block.lines for block in blocks if len(block.lines) > 1 and id(block) not in prose]
    verse = [line for lines in stanzas for line in lines]
    short = [line.strip() for block in blocks for line in block.lines if len(line) < 80]
    turnover = _turnover(stanzas)
    speakers = _speakers(blocks)
    labels, glosses = _labels(blocks)
    evidence = (
        published
        or turnover is not None
        or bool(glosses)
        or len(wrapped) >= max(20, len(stanzas) / 10)
        or sum(line in speakers for line in short) >= 20
        or sum(line[-1].isdigit() and bool(MARGIN.search(line)) for line in verse) >= 5
        or _has_apparatus(blocks, prose)
    )
    sample = [lines for lines in stanzas[:: 1 + len(stanzas) // 2000] if len(lines) > 2]
    # Wide blocks may be prose that is not plainly so, and would hide the habit of the verse.
    narrow = [lines for lines in sample if max(map(len, lines)) < PROSE_WIDTH + 5]
    sample = narrow if 3 * len(narrow) > len(sample) else sample
    openings = [line for lines in sample for line in lines if not hangs(line, lines, turnover)]
    numerals = {found[1] for line in short if len(line) < 12 and (found := NUMERAL.fullmatch(line))}
    return Habits(
        edited=evidence,
        capitals=share(map(starts_lower, openings)) < 0.08,
        shouts=share(map(str.isupper, verse)) > 0.3,
        numbered=len(numerals) > 1 and bool(numerals & _SECOND),
        digits=not published and share(map(_has_figure, openings)) > 0.01,
        length=median(len(line.strip()) for line in verse) if verse else 40,
        width=int(median(max(map(len, block.lines)) for block in wrapped)) if wrapped else None,
        turnover=turnover,
        speakers=speakers,
        labels=labels,
        glosses=glosses,
    )


def is_wrapped_prose(lines: Sequence[str]) -> bool:
    """Beyond doubt: it fills a margin, and its lines neither open nor close as verse's do."""
    return (
        len(lines) >= 4
        and len(lines[1]) >= PROSE_WIDTH - 12
        and PROSE_WIDTH <= max(map(len, lines)) <= 130
        and share(line.lstrip()[0].isupper() for line in lines[1:]) < 0.7
        and share(line[-1] in ",.;:!?।॥|\\" for line in lines[:-1]) < 0.6
        and len(set(map(indent, lines[1:]))) == 1
        and is_filled(lines)
    )


def _has_figure(line: str) -> bool:
    return re.search(r"\w \d+ \w", line) is not None


def hangs(line: str, lines: Sequence[str], turnover: int | None) -> bool:
    return turnover is not None and indent(line) == indent(lines[0]) + turnover


def _turnover(stanzas: Sequence[Sequence[str]]) -> int | None:
    steps: Counter[int] = Counter()
    lower: Counter[int] = Counter()
    for lines in stanzas:
        for line, following, after in zip(lines, lines[1:], lines[2:], strict=False):
            if len(line) >= PROSE_WIDTH and (step := indent(following) - indent(line)) > 0:
                steps[step] += 1
                lower[step] += (
                    starts_lower(following)
                    and indent(after) <= indent(line)
                    and not starts_lower(after)
                )
    for step, count in lower.most_common(1):
        if count >= 10 and count >= steps[step] / 2:
            return step
    return None


def _has_apparatus(blocks: Sequence[Block], prose: set[int]) -> bool:
    """A poem may be called Notes or Preface, so the heading alone proves nothing."""
    for block, following in pairwise([*blocks, Block([""], 0)]):
        first = block.lines[0].strip()
        if vocabulary.BRACKETED_NOTE.match(first) and ":" in first:
            return True
        for line in block.lines[-6:-1]:
            if line[-1] == ":" and len(line) < 20 and vocabulary.NOTES.match(line):
                return True
        if len(block.lines) > 1 or len(first) > 60:
            continue
        if vocabulary.CONTENTS.match(first) and len(first.split()) < 4 and len(blocks) > 20:
            return True
        if vocabulary.PREFACES.match(first) or vocabulary.NOTES.match(first):
            opening = following.lines[0]
            if (
                id(following) in prose
                or len(opening) > 200
                or vocabulary.NOTE_OPENING.match(opening)
            ):
                return True
    return False


def _speakers(blocks: Sequence[Block]) -> frozenset[str]:
    """Names that keep coming between the end of a sentence and the start of one. A refrain may
    too, but has its own punctuation, and seldom takes turns with another."""
    seen: Counter[str] = Counter()
    between: Counter[str] = Counter()
    places: list[tuple[int, str]] = []
    lines = [line for block in blocks for line in block.lines]
    for place, line in enumerate(lines[:-1]):
        name = line.strip()
        if len(name) > 32 or not _NAME.fullmatch(name) or NUMERAL.fullmatch(name):
            continue
        plain = name[-1] not in ".।॥" or name[0] == "_" or name.isupper()
        if _SPACED_OUT.fullmatch(name) or (plain and name.count(" ") < 3 and not name[0].islower()):
            seen[name] += 1
            if not starts_lower(lines[place + 1]) and (
                name[-1] == ":" or is_capitals(name) or ends_sentence(lines[place - 1])
            ):
                between[name] += 1
                places.append((place, name))
    regular = [(at, name) for at, name in places if between[name] >= max(3, 0.7 * seen[name])]
    turns = Counter(
        name
        for (at, name), (next_at, other) in pairwise(regular)
        if next_at - at < 30 and letters(name) != letters(other)
    )
    names = {name for name, count in turns.items() if count >= 2}
    spaced = {name for name in seen if _SPACED_OUT.fullmatch(name)}
    return frozenset(names | spaced if len(names) > 1 or len(spaced) > 2 else ())


def _labels(blocks: Sequence[Block]) -> tuple[frozenset[str], frozenset[str]]:
    """Openings that recur: of speeches, and of paragraphs far longer than the verse above them."""
    speeches: Counter[str] = Counter()
    glosses: Counter[str] = Counter()
    for previous, block in pairwise([Block([""], 0), *blocks]):
        for place, line in enumerate(block.lines):
            if ("." in line[:40] or ":" in line[:40]) and (label := LABEL.match(line)):
                name = label[1] or label[2]
                if NUMERAL.fullmatch(name):
                    continue
                if place == 0 and len(block.text) > 1.5 * len(previous.text) and _is_prose(block):
                    glosses[name] += len(previous.lines) > 1 and not _is_prose(previous)
                elif label[1] or name.isupper() or (place == 0 and name.istitle()):
                    speeches[name] += 1
    names = {name for name, count in speeches.items() if count >= 4}
    most = max(5, len(blocks) / 10)
    return (
        frozenset(names if len(names) > 1 else ()),
        frozenset(name for name, count in glosses.items() if count >= most),
    )


def _is_prose(block: Block) -> bool:
    return len(block.lines[0]) > 120 or is_wrapped_prose(block.lines)
