"""What the searched methods share: draw a problem, search it, and draw again if it has no poem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from generation.languages import OPENING_MARKS
from generation.methods.request import Draft, Request, refusal
from generation.model.arrays import Flags, Ints
from generation.model.learnt import Model
from generation.model.text import Text
from generation.search.astar import search
from generation.search.problem import Found, Problem, Slot
from generation.settings import ECHO, TEMPLATED, SettingError, Settings

MAX_SEARCHES = 30  # for one poem
_MAX_DRAWS = 300  # Most that fail have an empty slot, and cost no search.


@dataclass(frozen=True, eq=False)
class Plan:
    stages: Sequence[Sequence[Slot]]
    stock: Ints
    lineate: Callable[[list[str], Ints], list[list[str]]]  # of the tokens, and their stages
    details: Mapping[str, Any]
    finished: bool = True


def prepare_search(model: Model, settings: Settings) -> None:
    model.ngrams(settings.order)


def best_poems(
    request: Request, draw_plan: Callable[[], Plan | None], hopeless: SettingError
) -> list[Draft]:
    """`hopeless` is raised if the slots could not be filled even without the guards."""
    settings = request.settings
    failures: list[Problem] = []
    for draw in range(_MAX_DRAWS):
        if len(failures) == MAX_SEARCHES:
            break
        if (plan := draw_plan()) is not None:
            problem = pose(plan, request)
            if found := search(problem, settings.search_width, request.top):
                return [_draft(poem, plan, problem, request.model.text, draw) for poem in found]
            failures.append(problem)

    for problem in failures[:3]:
        if search(replace(problem, forbidden=()), settings.search_width):
            original = search(replace(problem, forbidden=request.copying), settings.search_width)
            raise refusal(request, len(failures), bool(original))
    raise hopeless


def pose(plan: Plan, request: Request) -> Problem:
    model, settings = request.model, request.settings
    text = model.text
    surprise = -np.log(np.maximum(text.counts, 1) / text.counts.sum())
    return Problem(
        ngrams=model.ngrams(settings.order),
        stages=plan.stages,
        stock=plan.stock,
        bonus=settings.rarity_bonus * surprise * text.is_word,
        is_word=text.is_word,
        is_end=text.is_end,
        clashes=model.part("clashes", lambda: _clashes(model)),
        word_keys=model.word_keys,
        forbidden=[*request.copying, *request.repeating],
        no_repeat=None if settings.method in TEMPLATED else ECHO,
        finished=plan.finished,
    )


def _clashes(model: Model) -> list[tuple[Flags, Flags]]:
    """A closing mark must follow a word, and English says "a sea" but "an ocean"."""
    text = model.text
    clashes = [(~text.is_word, ~text.is_word & ~text.among(OPENING_MARKS))]
    if model.is_english:
        vowel = text.among(word for word in text.vocabulary if word[0] in "aeiou")
        clashes += [(text.among(["a"]), vowel), (text.among(["an"]), ~vowel)]
    return clashes


def _draft(found: Found, plan: Plan, problem: Problem, text: Text, rejected: int) -> Draft:
    tokens = text.decode(found.tokens)
    log_p = problem.ngrams.log_p(text.with_boundaries(tokens, plan.finished)).sum()
    proof = {"log_p": round(float(log_p), 6), "optimal": not found.gap, "gap": round(found.gap, 6)}
    return Draft(plan.lineate(tokens, found.stages), rejected, {**plan.details, **proof})
