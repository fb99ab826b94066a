"""A plain text as entries: its poems or, if it is a work of prose, its paragraphs."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from generation.languages import ends_sentence
from generation.reading.blocks import WIDE_GAP, judge_blocks
from generation.reading.boilerplate import split_books
from generation.reading.entries import DropLog, Entry, Reason, make_entry
from generation.reading.habits import Habits, find_habits
from generation.reading.layout import (
    NUMERAL,
    RULE,
    Block,
    is_capitals,
    parts_poems,
    split_blocks,
    with_titles_apart,
)
from generation.reading.lines import verse_runs
from generation.reading.marks import SUSPECT, strip_emphasis, strip_marks, strip_numbers
from generation.reading.prose import break_paragraph

_BYLINE = re.compile(r"(?:[Bb]y|BY) ((?:[A-Z][\w.'’-]*,? ?){1,5})")
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n(?:[ -].*\n)*?)+)---\n")
_UNFINISHED = re.compile(r"fragment|cancelled", re.IGNORECASE)
_POETRY_SHARE = 0.2  # of a book's text, above which its prose is taken to be about its verse
_SECTION_LINES = 150  # A novel seldom quotes so many lines running.


@dataclass
class _Poem:
    title: str
    runs: list[list[str]] = field(default_factory=list)


def read_book(text: str, one_poem: bool, log: DropLog) -> Iterator[Entry]:
    """`one_poem` says how to take a text that marks no poems: as one, or as one to a stanza."""
    fields = {}
    if front := _FRONT_MATTER.match(text):
        log.add(Reason.METADATA, front[1], front[0].count("\n"))
        fields = dict(re.findall(r"""^(title|author): *["']?(.*?)["']?$""", front[1], re.MULTILINE))
        text = text[front.end() :]
    for book in split_books(text, log):
        blocks = split_blocks(book.text)
        habits = find_habits(blocks, book.published)
        if not habits.edited:
            blocks = with_titles_apart(blocks)
        judge_blocks(blocks, habits)
        author = book.author or fields.get("author") or _byline(blocks)
        title = book.title or fields.get("title", "")
        if _is_prose_work(blocks, habits):
            entries = _paragraphs(blocks, habits, log)
        else:
            entries = _poems(blocks, habits, one_poem or "title" in fields, log)
        for entry in entries:
            whole = not (habits.edited and _UNFINISHED.search(entry.title))
            yield replace(entry, title=entry.title or title, author=author, whole=whole)


def _byline(blocks: Sequence[Block]) -> str:
    for block in blocks[:8]:
        if len(block.lines) == 1 and (found := _BYLINE.fullmatch(block.text)):
            block.reason = block.reason or Reason.METADATA
            name = found[1].strip(" ,.")
            return name.title() if name.isupper() else name
    return ""


def _is_prose_work(blocks: Sequence[Block], habits: Habits) -> bool:
    def size(group: Sequence[Block]) -> int:
        return sum(len(line) for block in group for line in block.lines)

    body = [block for block in blocks if block.reason in (None, Reason.PROSE)]
    body = [block for block in body if block.reason or len(block.lines) > 1]
    runs = [list(run) for reason, run in groupby(body, lambda block: block.reason) if not reason]
    sections = [run for run in runs if sum(len(block.lines) for block in run) >= _SECTION_LINES]
    total = size(body)
    return (
        sum(map(size, runs)) < _POETRY_SHARE * total
        and sum(map(size, sections)) < 0.02 * total
        and not habits.glosses
    )


def _paragraphs(blocks: Sequence[Block], habits: Habits, log: DropLog) -> Iterator[Entry]:
    title = ""
    for block in blocks:
        # In a novel, a short line that a book of verse would take for a heading is speech.
        spoken = block.reason in (Reason.HEADING, Reason.SPEAKER) and _is_sentence(block.text)
        if block.reason in (None, Reason.PROSE) or spoken:
            yield _paragraph(block, title, habits)
        else:
            title = _title(block) if block.reason is Reason.HEADING else title
            log.add(block.reason, block.lines[0], len(block.lines))


def _is_sentence(text: str) -> bool:
    quoted = text[0] in "\"'“‘«—–-"
    numbered = re.match(r"#|\W*(?:\w+ )?(?:\d+|[IVXLC]+)\.", text)
    return not is_capitals(text) and not numbered and (quoted or ends_sentence(text))


def _paragraph(block: Block, title: str, habits: Habits) -> Entry:
    text = block.text
    if SUSPECT.search(text):
        text = strip_emphasis(strip_numbers(text, edited=False), habits.edited)
    return Entry((break_paragraph(text),), title, prose=True)


def _poems(
    blocks: Sequence[Block], habits: Habits, one_poem: bool, log: DropLog
) -> Iterator[Entry]:
    wide = _poem_gap(blocks, habits, one_poem)
    poems = [_Poem("")]
    paragraphs: dict[int, list[Entry]] = {}
    for block in blocks:
        title = _title(block) if block.reason is Reason.HEADING else None
        ornament = not habits.edited and block.reason is Reason.ORNAMENT
        rule = ornament and bool(RULE.fullmatch(block.text))
        rule = rule or (bool(habits.glosses) and block.reason is Reason.NOTE)
        numeral = title is not None and NUMERAL.fullmatch(title)
        if poems[-1].runs and (block.gap >= wide or rule or (title is not None and not numeral)):
            poems.append(_Poem(poems[-1].title if numeral else ""))
        if title and not numeral and (block.gap >= wide or not poems[-1].title or poems[-2:-1]):
            poems[-1].title = title
        if block.reason is None:
            poems[-1].runs += verse_runs(block.lines, habits, log)
        elif block.reason is Reason.PROSE and not habits.edited:  # a poem in prose
            paragraphs.setdefault(len(poems) - 1, []).append(
                _paragraph(block, poems[-1].title, habits)
            )
        else:
            log.add(block.reason, block.lines[0], len(block.lines))
    marked = one_poem or len(poems) > 1 or poems[0].title
    for number, poem in enumerate(poems):
        if marked and poem.runs:
            yield make_entry(poem.runs, poem.title)
        else:
            yield from _stanzas_apart(poem.runs)
        yield from paragraphs.get(number, ())


def _poem_gap(blocks: Sequence[Block], habits: Habits, one_poem: bool) -> float:
    """So many blank lines part two poems."""
    if habits.edited:
        return WIDE_GAP
    gaps = [block.gap for block in blocks[1:]]
    usual = min(gaps, default=1)
    parted = not one_poem and parts_poems(sum(gap > usual for gap in gaps), len(gaps))
    return usual + 1 if parted else math.inf


def _stanzas_apart(runs: Sequence[Sequence[str]]) -> Iterator[Entry]:
    for previous, run in zip([[""], *runs], runs, strict=False):
        continued = previous[-1].endswith((",", ";", ":"))
        yield Entry((tuple(run),), continued=frozenset([0] if continued else []))


def _title(block: Block) -> str:
    return strip_marks(block.text.lstrip("# ")).rstrip(".")
