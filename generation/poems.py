"""A poem, with where it came from and what can be measured without a participant."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Measures:
    log_p_per_token: float  # natural log, under the corpus's trigram model
    longest_copied_run: int  # consecutive words shared with the corpus
    copied_words: str  # that run
    copied_from: str  # the author and title, or the file, where it stands
    rare_word_share: float
    type_token_ratio: float

    def record(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class Poem(Measures):
    text: str  # as a participant sees it
    method: str
    seed: int
    draw: tuple[int, int]  # the poem's number in its batch, and the attempt that was kept
    signature: str
    tokens: tuple[str, ...]
    # Of a searched poem. The gap, in nats, is the most by which another poem could outscore it.
    log_p: float | None = None
    optimal: bool | None = None
    gap: float | None = None
    template: tuple[dict[str, str], ...] | None = None
    keywords: tuple[str, ...] = ()
    # Of a human passage.
    title: str = ""
    author: str = ""
    source: str = ""
    # Digests of the corpus lines that it shows or takes as its template.
    passage: tuple[str, ...] = ()

    def record(self) -> dict[str, Any]:
        """The poem as JSON holds it."""
        values = {"text": self.text, "method": self.method, **asdict(self)}
        return {key: list(v) if isinstance(v, tuple) else v for key, v in values.items()}


@dataclass(frozen=True)
class CopiedRun:
    """`text[start:end]` stands word for word in the corpus."""

    start: int
    end: int
    words: int
    source: str
