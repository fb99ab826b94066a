"""Which blocks of a plain text are verse: by how each looks, then by what stands around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from generation.languages import ends_sentence
from generation.reading import vocabulary
from generation.reading.entries import Reason
from generation.reading.habits import LABEL, PROSE_WIDTH, Habits, hangs, is_wrapped_prose
from generation.reading.layout import (
    HEADING,
    NUMERAL,
    Block,
    has_letters,
    has_title_case,
    indent,
    is_capitals,
    is_filled,
    is_full,
    is_titled,
    letters,
    share,
    starts_lower,
)
from generation.reading.marks import MARGIN, strip_marks

WIDE_GAP = 3  # blank lines, which no book leaves between the stanzas of one poem
_PARAGRAPH = 150  # characters on one line
_LONGEST_QUOTATION = 30  # lines
_LONGEST_NOTE = 60  # blocks
_PAGE_NUMBER = re.compile(r"[ .,]{2}[ .]?(?:\d{1,4}|[ivxl]{1,6})\.?$")
_FIGURE = re.compile(r"\d")
_ATTRIBUTION = re.compile(
    r"(?:^ {4,}(?:--|—)_?[A-Z]|[.!?]['\"]?(?:--|—)[A-Z]{3})[\w.]*(?: [\w.,]+){0,4}$"
)
_IMPRINT = re.compile(r"\b(?:1[5-9]|20)\d\d\W*$")
_COMMENTARY = (Reason.PROSE, Reason.NOTE)
_IN_A_POEM = (None, Reason.SPEAKER, Reason.DIRECTION)


def judge_blocks(blocks: Sequence[Block], habits: Habits) -> None:
    """Give every block that is not verse its reason."""
    if habits.edited:
        _judge_brackets(blocks)
    for block in blocks:
        block.reason = block.reason or _by_looks(block, habits)
    if not habits.edited:
        _judge_titles(blocks, habits)
        return
    _judge_lists(blocks)
    _judge_loose_lines(blocks, habits)
    _judge_quotations(blocks)
    _judge_title_pages(blocks)


def _by_looks(block: Block, habits: Habits) -> Reason | None:
    lines = block.lines
    first = lines[0].strip()
    if len(lines) == 1:
        numeral = NUMERAL.fullmatch(first) and (habits.edited or habits.numbered)
        if numeral or HEADING.fullmatch(first):
            return Reason.HEADING
        if first in habits.speakers and block.gap == 1:
            return Reason.SPEAKER
    if not any(map(has_letters, lines)) and not _FIGURE.search(first):
        return Reason.ORNAMENT
    if habits.edited:
        return _in_edition(block, habits)
    if is_wrapped_prose(lines) or all(len(line) > _PARAGRAPH for line in lines):
        return Reason.PROSE
    return None


def _in_edition(block: Block, habits: Habits) -> Reason | None:
    first = block.lines[0].strip()
    if (label := LABEL.match(first)) and (label[1] or label[2]) in habits.glosses:
        return Reason.NOTE
    if vocabulary.NOTE_OPENING.match(first):
        titled = len(block.lines) == 1 and vocabulary.NOTES.match(first)
        return Reason.HEADING if titled else Reason.NOTE
    if len(block.lines) < 8 and vocabulary.CREDIT.search(block.text):
        return Reason.LICENCE
    if len(block.lines) > 2 and share(map(_PAGE_NUMBER.search, block.lines)) > 0.6:
        return Reason.CONTENTS
    lines = [MARGIN.sub("", line) if line[-1].isdigit() else line for line in block.lines]
    if vocabulary.DIRECTION.match(first) and len(lines) < 5:
        return Reason.DIRECTION
    if _is_prose(lines, habits):
        return Reason.PROSE
    if vocabulary.NOTES.match(first) and len(lines) > 1 and is_titled(first):
        return Reason.NOTE
    spoken = len(lines) > 1 and (first in habits.speakers or first[-1] == ":")
    if not habits.shouts and not spoken and _is_heading(lines):
        return Reason.HEADING if len(lines) < 5 else Reason.CONTENTS
    return None


def _is_heading(lines: Sequence[str]) -> bool:
    if len(lines) == 1 and vocabulary.DIVISION.match(lines[0]):
        return True
    if not is_titled(lines[0]) and not is_titled(lines[-1]):
        return False
    return share(is_titled(line) or not has_letters(line) for line in lines) >= 0.7


def _is_prose(lines: Sequence[str], habits: Habits) -> bool:
    if len(lines[0]) > _PARAGRAPH and len(lines) < 3:
        return habits.length < _PARAGRAPH / 3 or ends_sentence(lines[0])
    if len(lines) > 2 and is_titled(lines[0]) and len(lines[0]) < PROSE_WIDTH - 15:
        lines = lines[1:]  # a speaker's name, or a heading
    if len(lines) == 1 or any(hangs(line, lines, habits.turnover) for line in lines):
        return False
    if is_wrapped_prose(lines):
        return True
    if len(set(map(indent, lines[1:]))) > 1 and len(lines) > 3:
        return False
    lower = share(map(starts_lower, lines[1:]))
    widest = max(map(len, lines))
    narrow = len(lines) > 5 and lower >= 0.6 and indent(lines[0]) > 3 and is_filled(lines)
    if narrow and sum(line[-1].isalnum() for line in lines) > 0.6 * len(lines):
        return True  # an argument or a note, set in from both margins
    if habits.capitals and lower >= 0.4:
        return widest >= PROSE_WIDTH or (widest >= 35 and len(lines) > 2 and is_filled(lines, 6))
    if habits.width is None or widest < PROSE_WIDTH:
        return False
    full = all(is_full(line, after, habits.width - 4) for line, after in pairwise(lines))
    unstopped = share(line[-1].isalnum() for line in lines[:-1]) > 0.5
    return (
        full
        and habits.length < 0.8 * habits.width
        and (lower > 0 or (unstopped and len(lines) < 4))
    )


def _judge_brackets(blocks: Sequence[Block]) -> None:
    """A note in brackets may run over many paragraphs, and quote verse."""
    for start, block in enumerate(blocks):
        first = block.lines[0].lstrip()
        if block.reason or first[0] not in "[{":
            continue
        labelled = vocabulary.BRACKETED_NOTE.match(first)
        depth = 0
        for end in range(start, min(start + (_LONGEST_NOTE if labelled else 1), len(blocks))):
            text = blocks[end].text
            if end > start and vocabulary.BRACKETED_NOTE.match(text):
                break
            depth += text.count("[") + text.count("{") - text.count("]") - text.count("}")
            if depth <= 0:
                if labelled or (text.rstrip("._")[-1:] in "]}" and not _is_stanza(block)):
                    for each in blocks[start : end + 1]:
                        each.reason = Reason.NOTE
                break
        if labelled:
            block.reason = Reason.NOTE


def _is_stanza(block: Block) -> bool:
    return len(block.lines) > 3 and share(line[-1] in ",;" for line in block.lines) > 0.2


def _judge_titles(blocks: Sequence[Block], habits: Habits) -> None:
    """In a file of poems alone, a line by itself is verse unless everything says that it is not."""
    usual = min((block.gap for block in blocks), default=1)
    for previous, block, following in zip([None, *blocks], blocks, blocks[1:], strict=False):
        line = block.lines[0].strip()
        if block.reason or len(block.lines) > 1 or len(line.split()) > 10 or starts_lower(line):
            continue
        fresh = previous is None or block.gap > usual or previous.reason is Reason.ORNAMENT
        closed = previous is not None and ends_sentence(previous.lines[-1])
        unstopped = line[-1].isalnum() or line[-1] in "*_"
        leads_on = habits.capitals and starts_lower(following.lines[0])
        if fresh:
            title = is_capitals(line) or (unstopped and not leads_on)
        else:
            title = unstopped and closed and is_titled(line) and len(following.lines) > 1
            title = title and not starts_lower(following.lines[0])
        if (title and not habits.shouts) or vocabulary.DIVISION.match(line):
            block.reason = Reason.HEADING


def _judge_lists(blocks: Sequence[Block]) -> None:
    """Contents, glossaries and casts, which have short lines as verse has."""
    counts: Counter[str] = Counter()
    listing = glossary = False
    for previous, block in pairwise([Block([""], 0), *blocks]):
        first = block.lines[0].strip()
        labelled = len(first) < 80 and (len(block.lines) == 1 or is_titled(first))
        if labelled and vocabulary.CONTENTS.match(first):
            listing, glossary, block.reason = True, False, Reason.CONTENTS
            counts = counts or Counter(letters(line) for each in blocks for line in each.lines)
        elif labelled and vocabulary.LISTS.match(first) and is_titled(first):
            listing, glossary, block.reason = False, True, Reason.METADATA
            opened = block
        elif glossary:
            titled = block.reason is Reason.HEADING and len(letters(first)) > 1 and block.gap > 1
            ended = titled or block.gap >= WIDE_GAP or (block.reason is None and _is_stanza(block))
            glossary = not ended or (previous is opened and len(opened.lines) == 1)
            block.reason = Reason.METADATA if glossary else block.reason
        elif listing and block.reason is None:
            listed = (
                is_titled(line) or _PAGE_NUMBER.search(line) or counts[letters(line)] > 1
                for line in block.lines
            )
            listing = share(listed) >= 0.5 or (
                previous.reason is Reason.CONTENTS and block.gap < WIDE_GAP
            )
            block.reason = Reason.CONTENTS if listing else None
        elif block.reason is Reason.PROSE and len(block.lines) > 3:
            listing = False


def _judge_loose_lines(blocks: Sequence[Block], habits: Habits) -> None:
    """A line or two by themselves are verse only in the company of verse."""
    edge = Block([""], 0, Reason.HEADING)
    for place, block in enumerate(blocks):
        if block.reason is None and len(block.lines) < 3:
            previous = blocks[place - 1] if place else edge
            following = blocks[place + 1] if place + 1 < len(blocks) else edge
            near = [each.reason for each in blocks[max(0, place - 6) : place + 7]]
            if len(block.lines) == 1 and near.count(Reason.PROSE) > 2 and block.gap < WIDE_GAP:
                block.reason = Reason.PROSE if not block.text[-1].isalnum() else Reason.HEADING
            else:
                block.reason = _among(previous, block, following, habits)


def _among(previous: Block, block: Block, following: Block, habits: Habits) -> Reason | None:
    text = " ".join(map(strip_marks, block.lines))
    single = len(block.lines) == 1
    after_verse = previous.reason in _IN_A_POEM and block.gap < WIDE_GAP
    leads_on = following.reason is None and starts_lower(following.lines[0])
    if after_verse:
        if not single or leads_on or previous.reason or previous.lines[-1][-1] in ",;:":
            return None  # Its lines are still judged one by one.
        title = text[-1:].isalnum() or (block.gap > 1 and has_title_case(text))
        return Reason.HEADING if title and len(text.split()) < 8 else None
    commentary = previous.reason in _COMMENTARY and block.gap < WIDE_GAP
    figures = _FIGURE.search(text) and not habits.digits
    if figures or _is_italic(block.text) or (habits.capitals and starts_lower(text)):
        return previous.reason if commentary else Reason.HEADING
    if not single:
        if commentary and previous.reason is Reason.PROSE and following.reason:
            return Reason.PROSE
        return Reason.HEADING if block.gap >= WIDE_GAP and is_titled(block.lines[0]) else None
    if commentary and not text[-1:].isalnum():
        return previous.reason
    opens = following.reason is None and text.endswith((",", ";", ":"))
    sentence = len(text.split()) > 7 and not text[-1].isalnum() and text[0].isalpha()
    sentence = sentence and following.reason not in _COMMENTARY
    return None if (leads_on or opens or sentence) and not has_title_case(text) else Reason.HEADING


def _is_italic(text: str) -> bool:
    return text.lstrip("(")[0:1] == "_" and text.rstrip(".)")[-1:] == "_"


def _judge_quotations(blocks: Sequence[Block]) -> None:
    """Verse that a preface or a note quotes, and epigraphs."""
    for start, end, in_notes in _runs_of_verse(blocks):
        run = blocks[start:end]
        length = sum(len(block.lines) for block in run)
        if not start or length > _LONGEST_QUOTATION or blocks[start].gap >= WIDE_GAP:
            continue
        if any(MARGIN.search(line) for block in run for line in block.lines):
            continue  # An editor numbers only the poet's own lines.
        before = blocks[start - 1]
        after = blocks[end].reason if end < len(blocks) else None
        quoted = run[0].text[0] in "\"'“‘«"
        introduced = before.reason in _COMMENTARY and (
            before.lines[-1].endswith((":", "--", "—")) or (quoted and after in _COMMENTARY)
        )
        recent = [block.reason for block in blocks[max(0, start - 4) : start]]
        amid_prose = recent.count(Reason.PROSE) >= 3 and before.reason in _COMMENTARY
        if in_notes or introduced or (amid_prose and after in _COMMENTARY):
            for block in run:
                block.reason = Reason.PROSE if before.reason is Reason.PROSE else Reason.NOTE
    for previous, block in pairwise(blocks):
        opening = previous.reason is Reason.HEADING and block.reason is None
        if opening and len(block.lines) < 10 and _ATTRIBUTION.search(block.lines[-1]):
            block.reason = Reason.NOTE


def _judge_title_pages(blocks: Sequence[Block]) -> None:
    """Scraps that stand before the contents or the preface, when no poem has yet begun."""
    scraps: list[Block] = []
    for block in blocks:
        if block.reason is None:
            scraps.append(block)
            poem = len(block.lines) > 8 or (_is_stanza(block) and not _FIGURE.search(block.text))
            if poem or len(scraps) > 10:
                return
        elif block.reason is Reason.CONTENTS or (block.reason is Reason.PROSE and block.lines[3:]):
            while scraps:
                scraps.pop().reason = Reason.METADATA
        elif block.gap >= WIDE_GAP and scraps and _IMPRINT.search(scraps[-1].text):
            scraps.pop().reason = Reason.METADATA


def _runs_of_verse(blocks: Sequence[Block]) -> Iterator[tuple[int, int, bool]]:
    """Where each begins and ends, and whether it stands under the heading of notes or a preface."""
    start, in_notes = None, False
    for place, block in enumerate([*blocks, Block([""], 0, Reason.HEADING)]):
        if start is not None and (block.reason or block.gap >= WIDE_GAP):
            yield start, place, in_notes
            start = None
        if block.reason is None:
            in_notes = in_notes and block.gap < WIDE_GAP
            start = place if start is None else start
        elif block.reason is Reason.HEADING:
            title = block.lines[0].strip()
            named = vocabulary.NOTES.match(title) or vocabulary.PREFACES.match(title)
            following = blocks[place + 1].reason if place + 1 < len(blocks) else None
            in_notes = bool(named and following in _COMMENTARY) or bool(
                vocabulary.NOTES.match(title) and (not title.istitle() or " " in title)
            )
