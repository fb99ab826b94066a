"""A corpus: the text that generators learn from, read and cleaned from a researcher's files.

The readers are imported only when a file is read, so that a cached model need not wait for them.
"""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from generation.languages import check_language
from generation.reading.entries import Dropped, Entry, FileReport, OwnPoem
from generation.reading.passages import Passage, find_passages
from generation.reading.sources import Source, base_name, gather_files
from userfiles.errors import UserError
from userfiles.version import VERSION

__all__ = [
    "Corpus",
    "CorpusSpec",
    "Dropped",
    "Entry",
    "FileReport",
    "OwnPoem",
    "Passage",
    "Source",
    "gather_files",
    "load_corpus",
    "read_corpus",
    "read_poems",
]

MIN_WORDS = 50  # the length of one poem in the n-gram paper


@dataclass(frozen=True)
class Corpus:
    entries: tuple[Entry, ...]
    language: str
    digest: str  # of the language and the text kept, so the same whatever the files are called
    report: tuple[FileReport, ...] = ()

    @property
    def lines(self) -> list[str]:
        return [line for entry in self.entries for line in entry.lines]

    def passages(self, shortest: int = 4, longest: int | None = None) -> list[Passage]:
        """Every passage of so many lines that may be shown as a person's poem. They overlap."""
        return find_passages(self.entries, shortest, longest or shortest)

    def __repr__(self) -> str:
        return f"<Corpus {self.digest[:12]}: {len(self.entries):,} entries in {self.language}>"


@dataclass(frozen=True)
class CorpusSpec:
    """Which corpus to read. With no sources it is the starter corpus."""

    sources: tuple[Source, ...] = ()
    language: str = "en"
    encoding: str | None = None
    size: int | None = None  # take a seeded sample of this many entries or words
    size_unit: Literal["entries", "words"] = "entries"
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "sources", tuple(self.sources))
        object.__setattr__(self, "language", check_language(self.language))
        if self.size is not None and self.size < 1:
            raise UserError(f"size: {self.size} is too small. Give a number above 0.")
        if self.size_unit not in ("entries", "words"):
            raise UserError(f"size_unit: {self.size_unit!r} is unknown. Choose entries or words.")
        if not self.sources and not self.language.startswith("en"):
            raise UserError(
                f"language: the starter corpus is English, not {self.language!r}. "
                "Give the paths of a corpus in that language."
            )

    def fingerprint(self) -> str:
        """A key for caches: it changes whenever the corpus could, and costs no cleaning."""
        files = [
            (base_name(file.name), hashlib.sha256(file.data).hexdigest())
            for file in gather_files(self.sources)
        ]
        sample = (self.size, self.size_unit, self.seed) if self.size else None
        return _digest([VERSION, rules_version(), files, self.language, self.encoding, sample])


def rules_version() -> str:
    """A hash of the code and data that decide what is kept, so that no cache outlives them."""
    package = Path(__file__).parent
    paths = [Path(__file__), package / "languages.py", *package.glob("starter*.*")]
    paths += (package / "reading").glob("*.py")
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()


def load_corpus(spec: CorpusSpec) -> Corpus:
    if spec.sources:
        from generation.reading.cleaning import clean_files

        entries, report = clean_files(gather_files(spec.sources), spec.encoding)
    else:
        from generation.starter import read_starter

        entries, report = read_starter()
    _require_enough(entries, report)
    if spec.size is not None:
        entries = _sample(entries, spec.size, spec.size_unit, spec.seed)
    digest = _digest([spec.language, [entry.stanzas for entry in entries]])
    return Corpus(tuple(entries), spec.language, digest, tuple(report))


def read_corpus(
    *sources: Source,
    language: str = "en",
    encoding: str | None = None,
    size: int | None = None,
    size_unit: Literal["entries", "words"] = "entries",
    seed: int = 0,
) -> Corpus:
    """Read and clean files, folders, zip files or "gutenberg:ID"; with none, the starter corpus."""
    return load_corpus(CorpusSpec(sources, language, encoding, size, size_unit, seed))


def read_poems(sources: Iterable[Source], encoding: str | None = None) -> list[OwnPoem]:
    """Poems that a researcher brings as a condition, exactly as given."""
    from generation.reading.own_poems import poems_as_given

    return poems_as_given(gather_files(sources), encoding)


def _require_enough(entries: Sequence[Entry], report: Sequence[FileReport]) -> None:
    kept = sum(file.words for file in report)
    if kept >= MIN_WORDS:
        return
    names = ", ".join(file.name for file in report[:3]) + (" and others" if report[3:] else "")
    dropped = [drop for file in report for drop in file.dropped]
    cause = f"the corpus is too small, with {kept} words" if entries else "the corpus is empty"
    if dropped:
        most = max(dropped, key=lambda drop: drop.count)
        cause += f" after cleaning (most was dropped as: {most.reason})"
    raise UserError(f"{names}: {cause}. Give `paths` that hold at least {MIN_WORDS} words.")


def _sample(entries: Sequence[Entry], size: int, unit: str, seed: int) -> list[Entry]:
    """Entries in their own order. With one seed, a smaller sample lies inside a larger one."""
    weights = [entry.word_count if unit == "words" else 1 for entry in entries]
    if size > sum(weights):
        raise UserError(
            f"size: {size:,} {unit} were asked for, and the corpus has {sum(weights):,}. "
            "Lower `size`, or add to `paths`."
        )
    rng = random.Random(seed)
    keys = [rng.random() for _ in entries]  # Of its methods, only this is fixed across versions.
    chosen, wanted = {}, size
    for index in sorted(range(len(entries)), key=keys.__getitem__):
        if wanted <= 0:
            break
        entry = entries[index]
        chosen[index] = entry if weights[index] <= wanted else _opening(entry, wanted)
        wanted -= weights[index]
    sample = [chosen[index] for index in sorted(chosen)]
    if (kept := sum(entry.word_count for entry in sample)) < MIN_WORDS:
        raise UserError(
            f"size: a sample of {size:,} {unit} is too small, with {kept} words. "
            f"Raise `size` until it holds at least {MIN_WORDS}."
        )
    return sample


def _opening(entry: Entry, wanted: int) -> Entry:
    """Its first lines, up to the one that reaches so many words."""
    stanzas = []
    for stanza in entry.stanzas:
        lines = []
        for line in stanza:
            if wanted > 0:
                lines.append(line)
                wanted -= len(line.split())
        if lines:
            stanzas.append(tuple(lines))
    return replace(entry, stanzas=tuple(stanzas))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
