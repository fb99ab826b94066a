"""A participant's path: the pages between consent and the completion code."""

from collections.abc import Sequence
from random import Random
from typing import Any

from studyapp.models import Trial
from studyapp.protocol import Protocol

QUESTIONS, INSTRUCTIONS = "questions", "instructions"
ANALYSED = (Trial.Kind.RATING, Trial.Kind.JUDGEMENT, Trial.Kind.CHOICE)
# A kind, then the ids of its poems, a practice poem's index or the score that a check asks for.
Step = list[Any]


def plan_steps(protocol: Protocol, trials: Sequence[Step], number: int) -> list[Step]:
    steps: list[Step] = [[QUESTIONS]] if protocol.questions else []
    if protocol.instructions.show:
        steps.append([INSTRUCTIONS])
    steps += [[Trial.Kind.PRACTICE.value, at] for at in range(len(protocol.instructions.practice))]
    return steps + _with_checks(protocol, trials, number)


def _with_checks(protocol: Protocol, trials: Sequence[Step], number: int) -> list[Step]:
    """Each check falls in its own stretch of the trials, at a spot that cannot be passed on."""
    mixed, checks = list(trials), protocol.trials.attention_checks
    if not checks:
        return mixed
    rng = Random(f"{protocol.seed}/checks/{number}")
    points = min(len(criterion.scale) for criterion in protocol.criteria)
    # Someone who does not read often picks the middle.
    scores = [score for score in range(1, points + 1) if 2 * score != points + 1]
    # A check looks like a rating, so it would stand out among the other kinds.
    span = sum(trial[0] == Trial.Kind.RATING for trial in trials) or len(trials)
    for check in reversed(range(checks)):
        after = 1 + int((check + rng.random()) * (span - 1) / checks)
        mixed.insert(after, [Trial.Kind.CHECK.value, rng.choice(scores)])
    return mixed
