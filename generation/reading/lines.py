"""The verse within a block: labels, directions and notes go, and leave a break where they stood."""

import re
from collections.abc import Sequence
from itertools import pairwise

from generation.languages import ends_sentence
from generation.reading import vocabulary
from generation.reading.entries import DropLog, Reason
from generation.reading.habits import LABEL, PROSE_WIDTH, Habits
from generation.reading.layout import (
    HEADING,
    NUMERAL,
    has_letters,
    indent,
    is_capitals,
    is_full,
    starts_lower,
)
from generation.reading.marks import MARGIN, SUSPECT, strip_emphasis, strip_numbers

_FIGURE = re.compile(r"\d")
_PARENTHESIS = re.compile(r"_?\([^()]*\)[_.:]{0,2}")
_INNER_DIRECTION = re.compile(r" ?[\[(]_[^\])]*_\.?[\])]\.?| {2,}\[_?[A-Z].*$")
_SENTENCE_WITHIN = re.compile(r"\w\w[.!?।] +\S")
_LONGEST_BRACKET = 8  # lines
_PAGE_WIDTH = 68  # the least at which an e-text is wrapped
_CUE = re.compile(r"[A-Z]{3,12}\.(?:--|—) ?")


def verse_runs(lines: Sequence[str], habits: Habits, log: DropLog) -> list[list[str]]:
    """The unbroken runs of verse in a block."""
    if habits.edited:
        lines = _join_turnovers(lines, habits)
    lines = [line.strip() for line in lines]
    runs: list[list[str]] = [[]]
    place, spoken = 0, -99
    while place < len(lines):
        line = lines[place]
        if label := _speaker_label(line, habits):
            log.add(Reason.SPEAKER, label)
            runs.append([])
            line = line.removeprefix(label)
        clean = _unmarked(line, habits, log) if SUSPECT.search(line) else line
        reason, count = _judge(lines, place, clean, habits, place - spoken)
        if reason:
            log.add(reason, line, count)
            runs.append([])
            spoken = place if reason is Reason.SPEAKER else spoken
        else:
            runs[-1].append(" ".join(clean.split()))
        place += count
    return [run for run in runs if run]


def _speaker_label(line: str, habits: Habits) -> str:
    if habits.labels and (label := LABEL.match(line)) and (label[1] or label[2]) in habits.labels:
        return label[0]
    return cue[0] if habits.edited and (cue := _CUE.match(line)) else ""


def _join_turnovers(lines: Sequence[str], habits: Habits) -> list[str]:
    """A line that was too long for the page is one line still."""
    joined = [lines[0]]
    for previous, line in pairwise(lines):
        if len(previous) >= PROSE_WIDTH - 10 and _turns_over(joined[-1], previous, line, habits):
            head = MARGIN.sub("", joined[-1])
            space = "" if re.fullmatch(r"\w-", head[-2:]) else " "
            joined[-1] = head + space + line.strip()
        else:
            joined.append(line)
    return joined


def _turns_over(start: str, previous: str, line: str, habits: Habits) -> bool:
    step = indent(line) - indent(start)
    if step == habits.turnover:
        return starts_lower(line) or is_full(previous, line, _PAGE_WIDTH)
    if not habits.capitals or len(previous) < PROSE_WIDTH or not starts_lower(line):
        return False
    return step > 0 or len(line.split()) < 4


def _unmarked(line: str, habits: Habits, log: DropLog) -> str:
    if habits.edited and (direction := _INNER_DIRECTION.search(line, 1)):
        log.add(Reason.DIRECTION, direction[0])
        line = _INNER_DIRECTION.sub("", line)
    bare = strip_numbers(line, habits.edited)
    if bare != line and has_letters(bare):
        log.add(Reason.MARK, line)
    return strip_emphasis(bare, habits.edited).strip()


def _judge(
    lines: Sequence[str], place: int, clean: str, habits: Habits, since_speaker: int
) -> tuple[Reason | None, int]:
    """Why the line is not verse, and how many lines go with it."""
    line = lines[place]
    if line in habits.speakers:
        return Reason.SPEAKER, 1
    if len(line) < 12 and NUMERAL.fullmatch(line) and (habits.numbered or habits.edited):
        opens = place == 0 or ends_sentence(lines[place - 1])
        if habits.edited or opens:
            return Reason.HEADING, 1
    if not has_letters(clean) and not _FIGURE.search(clean):
        return Reason.ORNAMENT, 1
    if line[0] == "#" and HEADING.fullmatch(line):
        return Reason.HEADING, 1
    if not habits.edited:
        return None, 1
    if line[0] in "[{(" and (count := _bracketed(lines, place, since_speaker)):
        dated = _FIGURE.search(line) or vocabulary.BRACKETED_NOTE.match(line)
        return (Reason.DIRECTION if habits.speakers and not dated else Reason.NOTE), count
    return _judge_in_edition(lines, place, clean, habits)


def _judge_in_edition(
    lines: Sequence[str], place: int, clean: str, habits: Habits
) -> tuple[Reason | None, int]:
    line, left = lines[place], len(lines) - place
    if line[-1] == ":" and len(line) < 25 and vocabulary.NOTES.match(line):
        return Reason.NOTE, left
    if line[0] in "[*" and vocabulary.NOTE_OPENING.match(line):
        return Reason.NOTE, left if left < 4 else 1
    if line[0] in "ER_[(" and vocabulary.DIRECTION.match(line):
        return Reason.DIRECTION, 1
    if not habits.digits and _FIGURE.search(clean):
        # A date is often followed by its place.
        return Reason.NOTE, 2 if left == 2 and line[-1] == "," else 1
    if len(clean) > max(2.5 * habits.length, 60) and _SENTENCE_WITHIN.search(clean):
        return (None if habits.turnover else Reason.PROSE), 1
    if len(clean) > max(5 * habits.length, 110) and not habits.turnover:
        return Reason.PROSE, 1
    if not habits.shouts and is_capitals(clean) and (place == 0 or clean[-1] in ":."):
        return (Reason.SPEAKER if clean[-1] == ":" else Reason.HEADING), 1
    if place == 0 and vocabulary.DIVISION.match(clean):
        return Reason.HEADING, 1
    return None, 1


def _bracketed(lines: Sequence[str], place: int, since_speaker: int) -> int:
    """The number of lines in an editor's brackets. Round ones are the poet's, outside plays."""
    line = lines[place]
    if line[0] == "(":
        aside = since_speaker == 1 or (since_speaker < 12 and line.count(" ") < 3)
        return int(bool(_PARENTHESIS.fullmatch(line)) and (aside or line[1] == "_"))
    for count, each in enumerate(lines[place : place + _LONGEST_BRACKET], 1):
        if "]" in each or "}" in each:
            return count if each.rstrip("._:")[-1:] in "]}" else 0
    return int(place == len(lines) - 1 or line[1:2] == "_")  # Plays leave the bracket open.
