import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.languages import words
from generation.measures import copied_runs, measure, measure_tokens
from generation.model.learnt import Model
from tests.generation.made_up import quatrains, spec_of, stanzas

ODD_ONE = "A walrus hums beneath the pier,\nHis whiskers stiff with brine."
CORPUS = spec_of(*stanzas(30), ODD_ONE, authors=["Anon"] * 30 + ["Traditional"])
MODEL_WORDS = f" {' '.join(words(' '.join(stanzas(400))))} "


def test_a_run_crosses_marks_case_and_lines_and_names_its_source():
    measures = measure("Zebras, zebras: BENEATH the\npier! His whiskers—zebras.", CORPUS)
    assert measures.longest_copied_run == 5
    assert measures.copied_words == "beneath the pier his whiskers"
    assert measures.copied_from == "Traditional, Poem 30"
    assert measures.type_token_ratio == 6 / 8
    assert measures.rare_word_share == 7 / 8  # All but "the" stand there once or never.


@given(
    st.lists(
        st.sampled_from(["the", "of", "and", "she", "saw", "sea", "old", "in", "zebra"]),
        max_size=12,
    )
)
def test_the_longest_run_is_what_a_plain_search_finds(poem):
    spans = ((a, b) for a in range(len(poem)) for b in range(a + 1, len(poem) + 1))
    lengths = [b - a for a, b in spans if f" {' '.join(poem[a:b])} " in MODEL_WORDS]
    assert measure_tokens(poem, Model(quatrains())).longest_copied_run == max(lengths, default=0)


def test_log_p_per_token_includes_the_ends_of_sentences():
    model = Model(CORPUS)
    the, sea, stop = model.text.encode(["the", "sea", "."])
    total = model.ngrams(3).log_p(np.array([0, the, sea, stop, 0, the, stop, 0])).sum()
    assert measure("The sea. The.", CORPUS).log_p_per_token == pytest.approx(total / 5)


def test_copied_runs_are_marked_where_they_stand_in_the_text():
    text = "Zebra—a walrus hums, beneath zebra\nHis whiskers stiff with brine!"
    found = [(text[run.start : run.end], run.words) for run in copied_runs(text, CORPUS)]
    assert found == [("a walrus hums, beneath", 4), ("His whiskers stiff with brine", 5)]


@pytest.mark.parametrize("text", ["", "…!", "zebra"])
def test_a_text_with_nothing_of_the_corpus_is_measured_too(text):
    assert measure(text, CORPUS).longest_copied_run == 0
    assert copied_runs(text, CORPUS) == []
