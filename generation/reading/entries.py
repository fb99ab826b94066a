"""What reading yields: texts as their files hold them, and entries once they are cleaned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from generation.languages import ends_sentence

Stanza = tuple[str, ...]


class Reason(StrEnum):
    """Why a line, or a part of one, was dropped."""

    LICENCE = "licence and credits"
    METADATA = "front or back matter"
    CONTENTS = "contents or index"
    PROSE = "preface or other prose"
    HEADING = "heading"
    NOTE = "note"
    MARK = "note mark or margin number"
    SPEAKER = "speaker label"
    DIRECTION = "stage direction"
    ORNAMENT = "ornament"
    REPEAT = "repeated stanza"
    EMPTY = "no text"


@dataclass(frozen=True)
class OwnPoem:
    """A poem exactly as its file gives it."""

    text: str
    title: str = ""
    author: str = ""
    prompt: str = ""
    translation: str = ""
    language: str = ""
    source: str = ""  # the file's name, without its folders
    columns: Mapping[str, str] = field(default_factory=dict)  # the file's other columns


@dataclass(frozen=True)
class Entry:
    """A poem; a stanza where the file does not mark poems; or a paragraph of prose.

    A stanza is an unbroken run of lines: where cleaning leaves a gap, a new one begins.
    """

    stanzas: tuple[Stanza, ...]
    title: str = ""
    author: str = ""
    source: str = ""  # the file's name, without its folders
    prose: bool = False  # its lines are pieces of a paragraph
    continued: frozenset[int] = frozenset()  # the stanzas that begin in mid-sentence
    whole: bool = True  # false where lines may be missing unseen, so that none is shown

    @property
    def lines(self) -> list[str]:
        return [line for stanza in self.stanzas for line in stanza]

    @property
    def word_count(self) -> int:
        """Words as a word processor counts them: by the spaces between."""
        return len(" ".join(self.lines).split())


@dataclass(frozen=True)
class Dropped:
    reason: str
    count: int  # of lines
    examples: tuple[str, ...]


@dataclass(frozen=True)
class FileReport:
    """What one file or archive gave, before any sample of the corpus is drawn."""

    name: str
    entries: int
    lines: int
    words: int
    prose: bool
    dropped: tuple[Dropped, ...]


class DropLog:
    """Counts the lines dropped for each reason, and keeps the first few to show."""

    EXAMPLES = 3

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._examples: dict[str, list[str]] = {}

    def add(self, reason: Reason, example: str, count: int = 1) -> None:
        self._counts[reason] = self._counts.get(reason, 0) + count
        examples = self._examples.setdefault(reason, [])
        if len(examples) < self.EXAMPLES:
            example = " ".join(example[:200].split())
            if example and example not in examples:
                examples.append(example)

    def summary(self) -> tuple[Dropped, ...]:
        return tuple(
            Dropped(str(reason), count, tuple(self._examples[reason]))
            for reason, count in sorted(self._counts.items(), key=lambda item: -item[1])
        )


def make_entry(runs: Sequence[Sequence[str]], title: str, author: str = "") -> Entry:
    continued = (place for place, run in enumerate(runs[:-1], 1) if not ends_sentence(run[-1]))
    return Entry(tuple(map(tuple, runs)), title, author, continued=frozenset(continued))


def file_report(
    name: str, entries: Sequence[Entry], dropped: tuple[Dropped, ...] = ()
) -> FileReport:
    return FileReport(
        name,
        entries=len(entries),
        lines=sum(len(stanza) for entry in entries for stanza in entry.stanzas),
        words=sum(entry.word_count for entry in entries),
        prose=any(entry.prose for entry in entries),
        dropped=dropped,
    )


def trim(text: str) -> str:
    """Without blank lines around it. Its first line keeps its indentation."""
    start = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, start) + 1 :].rstrip()


def merge_reports(files: Sequence[FileReport]) -> FileReport:
    log = DropLog()
    for drop in (drop for file in files for drop in file.dropped):
        log.add(Reason(drop.reason), "".join(drop.examples[:1]), drop.count)
    return FileReport(
        f"{files[0].name} and {len(files) - 1:,} other files",
        entries=sum(file.entries for file in files),
        lines=sum(file.lines for file in files),
        words=sum(file.words for file in files),
        prose=any(file.prose for file in files),
        dropped=log.summary(),
    )
