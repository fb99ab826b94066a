"""Plain text as blocks of lines, and what a line or a block looks like."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from generation.reading.entries import Reason

_FIRST_LETTER = re.compile(r"[^\W\d_]")
_LONG_WORD = re.compile(r"(?<![\w'’-])[^\W\d_]{4}")
_ROMAN = r"(?=[MDCLXVI])M{0,3}(?:C[MD]|D?C{0,4})(?:X[CL]|L?X{0,4})(?:I[XV]|V?I{0,4})"
NUMERAL = re.compile(rf"\W{{0,3}}(\d{{1,4}}|{_ROMAN}|[ІХ][ІХVIX]*|V[ІI]+|[ivx]{{2,5}})\W{{0,3}}")
RULE = re.compile(r"(?:[-*=_~#] ?){3,}|<\|endoftext\|>")
HEADING = re.compile(r"#{1,6} +(\S.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TITLE_LABEL = re.compile(r"^title: +(?=\S)", re.IGNORECASE)
_LINKING = {"from", "with", "upon", "into", "over", "that", "after", "para", "sobre"}
_SHORT_LINE = 100
_MOST_STANZAS = 7  # to a poem, on average


@dataclass(slots=True)
class Block:
    """Lines between blank ones."""

    lines: list[str]  # with their indentation
    gap: int  # the number of blank lines above it
    reason: Reason | None = None  # why it is not verse

    @property
    def text(self) -> str:
        return " ".join(map(str.strip, self.lines))


def split_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    gap = 9
    for line in text.replace("\f", "\n\n\n").replace("\u00a0", " ").splitlines():
        line = line.rstrip()
        if not line:
            gap += 1
        elif gap:
            blocks.append(Block([line.expandtabs()], gap))
            gap = 0
        else:
            blocks[-1].lines.append(line.expandtabs())
    return _single_spaced(blocks)


def _single_spaced(blocks: list[Block]) -> list[Block]:
    """Text pasted from a web page or a word processor often has a blank line after every line."""
    if len(blocks) < 4 or any(len(block.lines) > 1 for block in blocks):
        return blocks
    lengths = sorted(len(block.lines[0]) for block in blocks)
    if lengths[len(lengths) * 9 // 10] > _SHORT_LINE:
        return blocks
    spacing = min(block.gap for block in blocks)
    joined = blocks[:1]
    for block in blocks[1:]:
        if block.gap == spacing:
            joined[-1].lines += block.lines
        else:
            joined.append(Block(block.lines, max(1, block.gap // 2)))
    return joined


def with_titles_apart(blocks: list[Block]) -> list[Block]:
    """A title that touches its poem becomes a block of its own, known for a heading."""
    shouted = [block.lines[0] for block in blocks if _opens_with_capitals(block.lines)]
    habitual = len(set(shouted)) == len(shouted) > 1  # A name that recurs is a speaker's.
    parted = []
    for block in blocks:
        first, *rest = block.lines
        underlined = bool(rest) and has_letters(first) and _UNDERLINE.fullmatch(rest[0].strip())
        marked = HEADING.fullmatch(first) or _TITLE_LABEL.match(first)
        if underlined or marked or (habitual and _opens_with_capitals(block.lines)):
            parted.append(Block([_TITLE_LABEL.sub("", first)], block.gap, Reason.HEADING))
            if rest := rest[bool(underlined) :]:
                parted.append(Block(rest, 1))
        else:
            parted.append(block)
    return parted


def _opens_with_capitals(lines: Sequence[str]) -> bool:
    unstopped = len(lines) > 2 and is_capitals(lines[0]) and lines[0][-1].isalnum()
    return unstopped and not lines[1].isupper() and not starts_lower(lines[1])


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def starts_lower(line: str) -> bool:
    letter = _FIRST_LETTER.search(line)
    return letter is not None and letter[0].islower()


def has_letters(line: str) -> bool:
    return _FIRST_LETTER.search(line) is not None


def letters(line: str) -> str:
    """What two printings of a line have in common."""
    return "".join(filter(str.isalpha, line.lower()))


def is_capitals(line: str) -> bool:
    return line.isupper() and len(letters(line)) > 1


def is_titled(line: str) -> bool:
    """Whether it is capitalised, and ends, as a title does."""
    if line.isupper():
        return True
    if line.rstrip("\"'’”_")[-1:] in ",;!?—-":
        return 2 * sum(map(str.isupper, line)) > sum(map(str.isalpha, line)) > 5
    return has_title_case(line)


def has_title_case(line: str) -> bool:
    words = [word for word in _LONG_WORD.findall(line) if word not in _LINKING]
    return bool(words) and all(word[0].isupper() for word in words) and not starts_lower(line)


def is_full(line: str, following: str, width: int) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    return len(line) + 1 + len(following.split(None, 1)[0]) > width


def is_filled(lines: Sequence[str], slack: int = 3) -> bool:
    """Whether the lines break where a margin, and no poet, would break them."""
    width = max(map(len, lines)) - slack
    return share(is_full(line, following, width) for line, following in pairwise(lines)) >= 0.8


def share(flags: Iterable[object]) -> float:
    values = [bool(flag) for flag in flags]
    return sum(values) / len(values) if values else 0.0


def parts_poems(wide_gaps: int, gaps: int) -> bool:
    """Whether the wider gaps part poems. A stray few among many do not make stanzas of the rest."""
    return wide_gaps > 0 and (gaps + 1) / (wide_gaps + 1) <= _MOST_STANZAS
