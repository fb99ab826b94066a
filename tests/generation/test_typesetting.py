import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.languages import tokenize, words
from generation.model.habits import Capitals
from generation.model.learnt import Model
from generation.typesetting import break_lines, normalise, typeset
from tests.generation.made_up import model_of, quatrains, stanzas


def set_in(language, text, capitals=None):
    lines = [line.split() for line in text.split(" / ")]
    return typeset(lines, language, capitals or Capitals({}))


@pytest.mark.parametrize(
    ("language", "tokens", "text"),
    [
        ("en", "'tis late — so late ! go / home , now .", "'Tis late—so late! Go\nHome, now."),
        ("es", "quién llama ? ¿ nadie , no .", "¿Quién llama? Nadie, no."),
        ("es", "y tú , ¿ qué miras / ahora !", "Y tú, ¡qué miras\nAhora!"),
        ("hi", "नदी बहती है , धीरे । / रात आई ॥", "नदी बहती है, धीरे।\nरात आई॥"),
        ("uk", "м'ята — трава . ніч", "М'ята — трава. Ніч"),
        ("tr", "ince ay . ışık", "İnce ay. Işık"),
    ],
)
def test_each_language_has_its_own_marks_and_capitals(language, tokens, text):
    assert set_in(language, tokens) == text


def test_capitals_follow_the_corpus():
    extra = "We met Marion Green by the green door,\nAlas! the door was shut.\nOh! it was cold."
    capitals = model_of(*stanzas(40), extra).capitals
    typed = "the green sea , marion green and i ! the end . the / sea"
    assert set_in("en", typed, capitals) == "The green sea, Marion Green and I! the end. The\nSea"


def test_lines_start_small_where_the_corpus_does_so():
    capitals = model_of(*(stanza.capitalize() for stanza in stanzas(40))).capitals
    assert (
        set_in("en", "the sea , / the sky . / the end", capitals) == "The sea,\nthe sky.\nThe end"
    )


def test_lines_break_after_marks_and_not_after_the():
    tokens = tokenize("the old sea by the wall, and she saw the cold moon; we kept the door.")
    lines = break_lines(tokens, (5, 6, 7), Model(quatrains()))
    assert [line[-1] for line in lines] == [",", ";", "."]


@given(
    st.lists(
        st.sampled_from(["the", "sea", "sea ,", "night .", "walrus"]), min_size=1, max_size=30
    ),
    st.lists(st.integers(1, 12), min_size=1, max_size=8),
)
def test_breaking_keeps_every_token_and_starts_no_line_with_a_mark(phrases, shape):
    tokens = " ".join(phrases).split()
    lines = break_lines(tokens, shape, Model(quatrains()))
    assert [token for line in lines for token in line] == tokens
    assert len(lines) == min(len(shape), len(phrases))
    assert all(line[0].isalpha() for line in lines)


@pytest.mark.parametrize(
    "given_text",
    [
        "The rain, I said—it falls on London.\nThe night is long!\n\nAnd then?",
        "  the **rain** , i said -- it falls on London.  \r\n"
        "\tthe  Night is LONG!!!\r\n\r\n\r\nand then?\r\n",
        "```\n> “The _rain_,” I said – it falls on London.\n"
        "> The night is (long)!\n\n> And then?\n```",
        "The rain, I said—it falls on London.<br>The night is <i>long</i>!<br><br>And then?",
    ],
)
def test_normalise_gives_one_typography_whatever_the_source(given_text):
    assert (
        normalise(given_text)
        == "The rain, I said—it falls on London.\nThe night is long!\n\nAnd then?"
    )


@given(st.text("abZ ,.!?—-'\"*\n¿", max_size=40), st.sampled_from(["en", "es", "uk"]))
def test_normalise_keeps_the_letters_and_changes_nothing_the_second_time(text, language):
    once = normalise(text, language)
    assert [c for c in once.lower() if c.isalpha()] == [c for c in text.lower() if c.isalpha()]
    assert words(normalise(once, language), language) == words(once, language)
