"""The balanced schedule: which poems each place holds, and in what order. Needs no Django.

Conditions are laid out first, and poems are then dealt to them. A longer schedule begins with
the shorter one, so raising a study's target keeps its balance.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from math import ceil
from random import Random

from studyapp.participation.dealing import (
    Candidate,
    CannotDeal,
    Slot,
    deal_by_prompt,
    deal_in_turn,
    shared_prompts,
)
from studyapp.participation.orders import Pair, condition_orders, pair_cycle, pair_orders
from studyapp.protocol import Problem, Protocol, ProtocolError

__all__ = [
    "Candidate",
    "build_schedule",
    "check_schedule",
    "ratings_per_participant",
    "shared_prompts",
]

USUAL_RATINGS = 28
PlannedTrial = list[str | int]  # its kind, then the ids of its poems


def ratings_per_participant(protocol: Protocol, counts: Mapping[str, int], prompts: int = 0) -> int:
    """The protocol's number, or else about 28, equally from each condition, if the poems allow.

    `counts` has each condition's number of poems, and `prompts` comes from `shared_prompts`.
    """
    design, conditions = protocol.design, len(protocol.conditions)
    if design.poems_per_participant is not None:
        return design.poems_per_participant
    spare = min(
        counts.get(condition.name, 0) - needed
        for condition, needed in zip(
            protocol.conditions, _needed_beside_ratings(protocol), strict=True
        )
    )
    each = max(1, min(round(USUAL_RATINGS / conditions), spare))
    if not prompts:
        return each * conditions
    room = max(1, prompts - design.judgements_per_participant - design.choices_per_participant)
    return min(each, room // conditions) * conditions or room


def check_schedule(protocol: Protocol, candidates: Sequence[Candidate]) -> None:
    """Raise `ProtocolError`, at the key to change, if these poems cannot fill the design."""
    # Which conditions fall together varies from place to place, and with it what prompts allow.
    build_schedule(protocol, candidates, min(protocol.design.participants, 200))


def build_schedule(
    protocol: Protocol, candidates: Sequence[Candidate], places: int
) -> list[list[PlannedTrial]]:
    """The trials of each of the first `places` places."""
    names = [condition.name for condition in protocol.conditions]
    poems: dict[str, list[Candidate]] = {name: [] for name in names}
    for candidate in candidates:
        poems[candidate.condition].append(candidate)
    pools = list(poems.values())
    counts = {name: len(pool) for name, pool in poems.items()}
    prompts = shared_prompts(candidates)
    ratings = ratings_per_participant(protocol, counts, prompts)
    _check_counts(protocol, counts, ratings)

    pairs = _pairs(protocol, pools) if prompts else pair_cycle(len(names))
    slots = _slots(protocol, ratings, pairs)
    deal = deal_by_prompt if prompts else deal_in_turn
    try:
        return list(islice(deal(slots, pools, Random(f"{protocol.seed}/poems")), places))
    except CannotDeal:
        raise _refusal(
            _longest_part(protocol),
            f"nobody meets a prompt twice, and the {prompts} prompts do not stretch to this many "
            "trials from every condition. Lower it, or add poems written to further prompts.",
        ) from None


def _slots(protocol: Protocol, ratings: int, pairs: Sequence[Pair]) -> Iterator[list[Slot]]:
    design, conditions = protocol.design, len(protocol.conditions)
    for rated, judged, chosen in zip(
        condition_orders(conditions, ratings, Random(f"{protocol.seed}/ratings")),
        condition_orders(
            conditions, design.judgements_per_participant, Random(f"{protocol.seed}/judgements")
        ),
        pair_orders(pairs, design.choices_per_participant, Random(f"{protocol.seed}/choices")),
        strict=True,
    ):
        yield [
            *(Slot("rating", (condition,)) for condition in rated),
            *(Slot("judgement", (condition,)) for condition in judged),
            *(Slot("choice", pair) for pair in chosen),
        ]


def _pairs(protocol: Protocol, pools: Sequence[Sequence[Candidate]]) -> list[Pair]:
    """A choice is between two poems of one prompt, so only conditions that share one meet."""
    if not protocol.design.choices_per_participant:
        return []
    prompts = [{poem.prompt for poem in pool if poem.prompt} for pool in pools]
    meeting = {(a, b) for a, b in combinations(range(len(pools)), 2) if prompts[a] & prompts[b]}
    for at, condition in enumerate(protocol.conditions):
        if not any(at in pair for pair in meeting):
            raise _refusal(
                "choices_per_participant",
                f"a choice pairs two poems of one prompt, but {condition.name!r} shares no prompt "
                "with another condition. Give its poems a `prompt` column, spelled as the others'.",
            )
    return [(a, b) for a, b in pair_cycle(len(pools)) if (min(a, b), max(a, b)) in meeting]


def _needed_beside_ratings(protocol: Protocol) -> list[int]:
    """The most poems of each condition that one person's other trials can take."""
    design, conditions = protocol.design, len(protocol.conditions)
    needed = Counter[int]()
    if choices := design.choices_per_participant:
        cycle = pair_cycle(conditions)
        for order in islice(pair_orders(cycle, choices, Random(0)), len(cycle)):
            needed |= Counter(condition for pair in order for condition in pair)
    judged = ceil(design.judgements_per_participant / conditions)
    return [needed[condition] + judged for condition in range(conditions)]


def _check_counts(protocol: Protocol, counts: Mapping[str, int], ratings: int) -> None:
    rated = ceil(ratings / len(counts))
    for (name, count), others in zip(counts.items(), _needed_beside_ratings(protocol), strict=True):
        if count < rated + others:
            remedy = (
                f"Lower it to {min(counts.values()) * len(counts)} or less"
                if min(counts.values()) and not others
                else "Ask for fewer trials"
            )
            raise _refusal(
                _longest_part(protocol),
                f"each participant needs up to {rated + others} different poems from {name!r}, "
                f"which has {count}. {remedy}, or give that condition more poems.",
            )


def _longest_part(protocol: Protocol) -> str:
    design = protocol.design
    poems = {
        "poems_per_participant": design.poems_per_participant or 0,
        "judgements_per_participant": design.judgements_per_participant,
        "choices_per_participant": 2 * design.choices_per_participant,
    }
    return max(poems, key=poems.__getitem__)


def _refusal(key: str, message: str) -> ProtocolError:
    return ProtocolError("protocol", [Problem(("design", key), message)])
