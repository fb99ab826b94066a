"""What a method is asked for, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from generation.languages import is_word
from generation.model.arrays import Keys
from generation.model.learnt import Model
from generation.model.runs import run_keys, word_keys
from generation.search.problem import Forbidden
from generation.settings import BUILT_IN, SettingError, Settings

SHARED_RUN = 5  # No two poems of a batch share so many words running.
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
    def forbidden(self) -> list[Forbidden]:
        rules = [Forbidden(SHARED_RUN, self.taken.runs)] if len(self.taken.runs) else []
        if limit := self.settings.max_copied_words:
            rules.append(Forbidden(limit + 1, self.model.runs(limit + 1)))
        return rules


@dataclass(frozen=True)
class Draft:
    lines: Sequence[Sequence[str]]  # of tokens
    rejected: int = 0  # the draws before it that were refused
    details: Mapping[str, Any] = field(default_factory=dict)  # more of `Poem`'s fields


def shared_runs(tokens: Sequence[str]) -> Keys:
    return run_keys(word_keys(filter(is_word, tokens)), SHARED_RUN)


def require_english(model: Model, method: str, need: str) -> None:
    if not model.is_english:
        others = ", ".join(name for name in BUILT_IN if name not in NEED_ENGLISH)
        raise SettingError(
            "method",
            f"{method} needs {need}, which only English (en) has, and the corpus's language is "
            f"{model.spec.language!r}. These methods work in any language: {others}.",
        )


def too_much_copying(settings: Settings, draws: int) -> SettingError:
    return SettingError(
        "max_copied_words",
        f"in {draws:,} draws, no poem kept to {settings.max_copied_words} words running from the "
        "corpus, which is too small for that limit. Raise it, or set it to 0 for no limit; "
        "or use a larger corpus or a lower `order`.",
    )


def too_much_repeating(request: Request, draws: int) -> SettingError:
    return SettingError(
        "count",
        f"after {request.number:,} poems, {draws:,} draws gave none that does not share "
        f"{SHARED_RUN} words running with an earlier one. Ask for fewer poems, or use a larger "
        "corpus.",
    )
