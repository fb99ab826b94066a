"""What a method is asked for, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from generation.languages import is_word
from generation.model.arrays import ABSENT, Flags, Ints, Keys, find
from generation.model.learnt import Model
from generation.model.runs import run_keys, word_keys
from generation.search.problem import Forbidden
from generation.settings import BUILT_IN, SEARCHED, SHARED_RUN, TEMPLATED, SettingError, Settings

SHARED_OPENING = 3  # No two poems searched without a template begin with so many same words.
NEED_ENGLISH = ("pos", "hybrid", "verse")


@dataclass(frozen=True, eq=False)
class Taken:
    """What other poems have used. Lines are known by their digests."""

    runs: Keys = field(default_factory=lambda: np.zeros(0, np.uint64))  # sorted
    barred_lines: frozenset[str] = frozenset()
    worn_lines: frozenset[str] = frozenset()  # used again only when nothing else is left


@dataclass(frozen=True, eq=False)
class Request:
    model: Model
    settings: Settings
    number: int
    rng: np.random.Generator
    taken: Taken
    top: int = 1

    @property
    def keywords(self) -> tuple[str, ...]:
        sets = self.settings.keywords
        return sets[self.number % len(sets)] if sets else ()

    @property
    def copying(self) -> list[Forbidden]:
        """The corpus's runs that are over the limit."""
        limit = self.settings.max_copied_words
        return [Forbidden(limit + 1, self.model.runs(limit + 1))] if limit else []

    @property
    def repeating(self) -> list[Forbidden]:
        """The runs of the batch's earlier poems."""
        return [Forbidden(SHARED_RUN, self.taken.runs)] if len(self.taken.runs) else []


@dataclass(frozen=True)
class Draft:
    lines: Sequence[Sequence[str]]  # of tokens
    rejected: int = 0  # the draws before it that were refused
    details: Mapping[str, Any] = field(default_factory=dict)  # more of `Poem`'s fields


def shared_runs(tokens: Iterable[str], method: str) -> Keys:
    """What no later poem of the batch may hold."""
    keys = word_keys(filter(is_word, tokens))
    if method in SEARCHED and method not in TEMPLATED:
        # These all favour one opening. To the search, blanks stand before the first word.
        keys = np.append(np.zeros(SHARED_RUN - SHARED_OPENING, np.uint64), keys)
    return run_keys(keys, SHARED_RUN)


def holds(keys: Keys, sizes: Ints, rules: Iterable[Forbidden]) -> Flags:
    """Whether each row of word keys, as far as its size, has a forbidden run."""
    broken = np.zeros(len(keys), bool)
    for length, runs in rules:
        own = run_keys(keys, length)
        rows, starts = np.nonzero(np.arange(own.shape[1]) + length <= sizes[:, None])
        broken[rows[find(runs, own[rows, starts]) != ABSENT]] = True
    return broken


def require_english(model: Model, user: str, need: str) -> None:
    if not model.is_english:
        others = ", ".join(name for name in BUILT_IN if name not in NEED_ENGLISH)
        raise SettingError(
            "method",
            f"{user} needs {need}, which only English (en) has, and the corpus's language is "
            f"{model.spec.language!r}. These methods work in any language: {others}.",
        )


def refusal(request: Request, draws: int, for_repeating: bool) -> SettingError:
    """Why so many draws gave no poem: they all copied the corpus, or else an earlier poem."""
    settings = request.settings
    fixed = "template" if settings.template else "seed_words" if settings.seed_words else None
    if for_repeating:
        return SettingError(
            "count",
            f"in {draws:,} draws for poem {request.number + 1:,}, each shared {SHARED_RUN} words "
            "running with an earlier poem. Ask for fewer poems, "
            + (f"fix fewer words in `{fixed}`, " if fixed else "")
            + "or use a larger corpus.",
        )
    return SettingError(
        "max_copied_words",
        f"in {draws:,} draws, each copied more than {settings.max_copied_words} words running "
        "from the corpus. Raise the limit, or set it to 0 for none; or use a larger corpus or a "
        f"lower `{'idf_threshold' if settings.method in ('idf', 'hybrid') else 'order'}`.",
    )
