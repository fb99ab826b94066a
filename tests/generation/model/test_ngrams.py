import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.model.ngrams import fit_ngrams

SIZE = 7
corpora = st.lists(
    st.lists(st.integers(2, SIZE - 1), min_size=1, max_size=8), min_size=1, max_size=30
)


def fitted(sentences, order, size=SIZE):
    return fit_ngrams(
        np.array([0, *(t for sentence in sentences for t in [*sentence, 0])]), size, order
    )


def textbook(sentences, order, size):
    """Chen and Goodman's formulas, one n-gram at a time."""
    raw = Counter(
        tuple(padded[start : start + length])
        for padded in ([0, *sentence, 0] for sentence in sentences)
        for length in range(2, order + 1)
        for start in range(len(padded) - length + 1)
    )
    counts = Counter(gram[1:] for gram in raw)
    counts.update({gram: n for gram, n in raw.items() if len(gram) == order or gram[0] == 0})

    def discount(length, count):
        n = Counter(c for gram, c in counts.items() if len(gram) == length)
        discounts = [0.5, 1, 1.5]
        if all(n[k] for k in (1, 2, 3, 4)):
            y = n[1] / (n[1] + 2 * n[2])
            estimates = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
            discounts = estimates if min(estimates) > 0 else discounts
        return [0, *discounts][min(count, 3)]

    def probability(context, token):
        lower = probability(context[1:], token) if context else 1 / size
        seen = {gram[-1]: n for gram, n in counts.items() if gram[:-1] == context}
        if not seen:
            return lower
        length, own = len(context) + 1, seen.get(token, 0)
        spare = sum(discount(length, n) for n in seen.values())
        return (own - discount(length, own) + spare * lower) / sum(seen.values())

    return probability


@given(corpora, st.integers(2, 5), st.lists(st.integers(0, SIZE - 1), min_size=1, max_size=5))
def test_every_contexts_probabilities_sum_to_one(sentences, order, context):
    model = fitted(sentences, order)
    for history in (context, [0, *sentences[0]]):
        rows = np.array([[*history, token] for token in range(SIZE)])
        assert np.exp(model.log_p(rows)[:, -1]).sum() == pytest.approx(1)


@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_scores_are_those_of_the_textbook_formulas(order):
    rng = np.random.default_rng(order)
    sentences = [(rng.zipf(1.4, rng.integers(1, 9)) % 38 + 2).tolist() for _ in range(150)]
    model, probability = fitted(sentences, order, 40), textbook(sentences, order, 40)
    for sentence in [*sentences[:4], [2, 39, 1, 3, 3, 4]]:
        padded = [0, *sentence, 0]
        expected = [
            math.log(probability(tuple(padded[max(n - order + 1, 0) : n]), padded[n]))
            for n in range(1, len(padded))
        ]
        assert model.log_p(np.array(padded)) == pytest.approx(expected)


def test_a_worked_example():
    # "a b" and "a c". a, b and c each follow one token and the end follows two, so 5 counts are
    # discounted by 3 x 0.5 + 1, and P(b) = 0.5 / 5 + 2.5 / 5 x 1/5 = 0.2.
    # After a, b has 1 of 2: (1 - 0.5) / 2 + 0.5 x 0.2.
    model = fitted([[2, 3], [2, 4]], 2, size=5)
    assert np.exp(model.log_p(np.array([2, 3]))) == pytest.approx([0.35])


def test_a_sentence_is_scored_alike_whatever_stands_before_it():
    model = fitted([[2, 3, 4], [3, 4, 5], [2, 3, 4], [4, 2]], 4)
    alone = model.log_p(np.array([0, 3, 4, 5, 0]))
    assert model.log_p(np.array([0, 2, 3, 4, 0, 3, 4, 5, 0]))[-4:] == pytest.approx(alone)
