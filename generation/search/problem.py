"""What a search is asked: the words at hand, the slots to fill, and the runs to keep clear of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from generation.model.arrays import Flags, Floats, Ints, Keys
from generation.model.ngrams import NgramModel


class Slot(NamedTuple):
    tokens: Ints  # those that may fill it, sorted
    target: int  # the stage that filling it leads to
    free: bool = True  # A fixed slot uses nothing from the sample.


class Forbidden(NamedTuple):
    length: int  # in words
    runs: Keys  # sorted


@dataclass(frozen=True, eq=False)
class Problem:
    """A poem goes from stage 0 to the stage after the last, filling one slot at each it meets.

    Without metre a stage is a position and has one slot; with metre it is a syllable, and has a
    slot for each length of word. The arrays that describe tokens are indexed by token number.
    """

    ngrams: NgramModel
    stages: Sequence[Sequence[Slot]]
    stock: Ints  # how often each token was sampled, and so may be used
    bonus: Floats  # added to log p whenever the token fills a free slot
    is_word: Flags
    is_end: Flags
    clashes: Sequence[tuple[Flags, Flags]]  # pairs that cannot meet, unless the corpus has them
    word_keys: Keys
    forbidden: Sequence[Forbidden] = ()
    no_repeat: int | None = None  # No run of so many words may come twice in the poem.
    finished: bool = True  # whether the poem's end must close a sentence

    @property
    def is_uniform(self) -> bool:
        """Whether every stage but the last offers the same tokens: there is no template."""
        first = self.stages[0][0].tokens if len(self.stages) > 2 and self.stages[0] else None
        return first is not None and all(
            len(stage) == 1 and stage[0].tokens is first for stage in self.stages[:-1]
        )


class Found(NamedTuple):
    tokens: Ints
    stages: Ints  # where each token was placed
    score: float  # log p and bonuses
    gap: float  # the most by which a poem not listed before it could outscore it
