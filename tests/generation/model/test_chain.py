import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.model.chain import fit_chain


def test_a_token_follows_as_often_as_it_did_in_the_corpus():
    # After 1 2 come 3, 3, 3 and 4. After 5 2 comes only 6.
    tokens = np.array([1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 4, 5, 2, 6])
    walks = fit_chain(tokens, 3).walk(np.full(20_000, 1), 1, np.random.default_rng(0))
    assert np.bincount(walks[:, 0]) / 20_000 == pytest.approx([0, 0, 0, 0.75, 0.25], abs=0.01)


@given(st.lists(st.integers(1, 4), min_size=6, max_size=40), st.integers(2, 5))
def test_a_walk_holds_only_ngrams_of_the_corpus(tokens, order):
    ring = tokens * 2
    seen = {tuple(ring[start : start + order]) for start in range(len(tokens))}
    walk = fit_chain(np.array(tokens), order).walk(np.array([0]), 30, np.random.default_rng(0))[0]
    assert {tuple(walk[start : start + order]) for start in range(31 - order)} <= seen


def test_any_sentence_may_follow_a_boundary():
    chain = fit_chain(np.array([0, 1, 2, 0, 3, 4, 0, 5, 6]), 4, boundary=0)
    assert set(chain.walk(np.full(100, 3), 1, np.random.default_rng(0))[:, 0]) == {1, 3, 5}
