"""The search against trying every poem, scored by the whole model."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from generation.methods.astar import draw_plan
from generation.methods.request import Request, Taken
from generation.methods.searching import pose
from generation.methods.words import pool
from generation.model.learnt import Model
from generation.model.runs import run_keys
from generation.model.text import BOUNDARY
from generation.search.astar import beam, best_first, search
from generation.search.heuristic import solved
from generation.search.problem import Forbidden, Slot
from generation.search.transitions import Transitions
from generation.settings import Settings
from tests.generation.made_up import quatrains

TEMPLATES = {
    "idf": ["the X X , X .", "X the X . X X", "X X of the X !"],
    "pos": ["DT JJ NN IN DT NN .", "PRP VBD . PRP VBD NN"],
    "hybrid": ["the JJ NN of the NN .", "NN . and NN , NN ?"],
}


@cache
def model():
    return Model(quatrains())


@st.composite
def problems(draw, method):
    options = {
        "order": draw(st.integers(2, 5)),
        "sample_ratio": draw(st.integers(1, 2)),
        "rarity_bonus": draw(st.sampled_from([0, 0.5])),
        "max_copied_words": draw(st.sampled_from([0, 2, 3])),
    }
    if method in TEMPLATES:
        options["template"] = draw(st.sampled_from(TEMPLATES[method]))
    else:
        options |= {"length": 4, "ending": draw(st.sampled_from(["sentence", "cut"]))}
    if method in ("topic", "hybrid"):
        options["keywords"] = ["river"]
    if method in ("idf", "hybrid"):
        options["idf_threshold"] = 2.5
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    request = Request(model(), Settings(method, **options), 0, rng, Taken())
    plan = draw_plan(request, pool(model(), request.keywords))
    assume(plan)
    return pose(plan, request)


def fillings(problem, stage=0):
    if stage == len(problem.stages):
        return [()]
    return [
        ((token, slot.free), *rest)
        for slot in problem.stages[stage]
        for rest in fillings(problem, slot.target)
        for token in slot.tokens.tolist()
    ]


@cache
def seen_pairs():
    tokens = model().text.tokens.tolist()
    return set(pairwise(tokens))


def exhaustive(problem):
    """Each allowed poem's score, by its tokens."""
    text, scores = model().text, {}
    for filling in fillings(problem):
        used = Counter(token for token, free in filling if free)
        if any(count > problem.stock[token] for token, count in used.items()):
            continue
        tokens = np.array([token for token, _ in filling])
        read = text.with_boundaries(text.decode(tokens), problem.finished)
        pairs = set(zip(read.tolist(), read[1:].tolist(), strict=False)) - seen_pairs()
        if any(x[a] and y[b] for a, b in pairs if b != BOUNDARY for x, y in problem.clashes):
            continue
        keys = problem.word_keys[tokens[text.is_word[tokens]]]
        if any(np.isin(run_keys(keys, n), barred).any() for n, barred in problem.forbidden):
            continue
        own = run_keys(keys, problem.no_repeat or 99).tolist()
        if len(set(own)) == len(own):
            bonus = sum(problem.bonus[token] * count for token, count in used.items())
            scores[tuple(tokens)] = problem.ngrams.log_p(read).sum() + bonus
    return scores


def assert_best(found, scores, top):
    assert [poem.score for poem in found] == pytest.approx(sorted(scores.values())[::-1][:top])
    assert [scores[tuple(poem.tokens)] for poem in found] == pytest.approx([p.score for p in found])
    assert len({tuple(poem.tokens) for poem in found}) == len(found)
    assert not any(poem.gap for poem in found)


@pytest.mark.parametrize("method", ["unconstrained", "idf", "pos", "topic", "hybrid"])
@settings(max_examples=20)
@given(data=st.data())
def test_the_search_returns_what_exhaustive_search_returns(method, data):
    problem = data.draw(problems(method))
    scores = exhaustive(problem)
    assert_best(search(problem, 20_000, top=5), scores, 5)
    assert_best(best_first(solved(Transitions(problem)), 5, 10**6), scores, 5)


@settings(max_examples=40)
@given(st.one_of(problems("unconstrained"), problems("pos")), st.integers(1, 3), st.integers(0, 99))
def test_at_any_prices_a_narrow_beam_never_understates_its_gap(problem, width, seed):
    scores = exhaustive(problem)
    transitions = Transitions(problem)
    heuristic = solved(transitions, np.random.default_rng(seed).exponential(size=transitions.size))
    best = max(scores.values(), default=-np.inf)
    assert heuristic.bound >= best - 1e-9
    for poem in beam(heuristic, 1, width):
        assert poem.score == pytest.approx(scores[tuple(poem.tokens)])
        assert poem.score + poem.gap >= best - 1e-9


@settings(max_examples=20)
@given(problems("unconstrained"))
def test_the_heuristic_is_exact_once_tokens_may_be_used_again(problem):
    assume(problem.ngrams.order <= 3)
    relaxed = replace(problem, stock=problem.stock * 99, forbidden=(), no_repeat=None)
    best = max(exhaustive(relaxed).values(), default=-np.inf)
    assert solved(Transitions(relaxed)).bound == pytest.approx(best)


@settings(max_examples=15)
@given(problems("unconstrained"))
def test_slots_that_skip_stages_as_long_words_do(problem):
    choices = problem.stages[0][0].tokens
    short, long = choices[::2], choices[1::2]
    assume(len(long))
    stages = [[Slot(short, n + 1), *[Slot(long, n + 2)][: n < 4]] for n in range(5)]
    skipping = replace(problem, stages=stages)
    assert_best(search(skipping, 20_000, top=3), exhaustive(skipping), 3)


def test_a_forbidden_run_is_kept_out_even_across_a_mark():
    request = Request(
        model(), Settings("idf", template="the X , the X ."), 0, np.random.default_rng(0), Taken()
    )
    problem = pose(draw_plan(request, pool(model(), ())), request)
    best, second = search(problem, 100, top=2)
    keys = problem.word_keys[best.tokens[problem.is_word[best.tokens]]]
    (found,) = search(replace(problem, forbidden=[Forbidden(4, run_keys(keys, 4))]), 100)
    assert found.score == pytest.approx(second.score)
