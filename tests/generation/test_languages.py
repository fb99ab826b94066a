import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.languages import (
    OPENING_MARKS,
    check_language,
    ends_sentence,
    is_word,
    token_stream,
    tokenize,
)
from userfiles.errors import UserError


@pytest.mark.parametrize(
    ("language", "line", "tokens"),
    [
        ("en", "“’Tis o’er,” she said—“thro’ it all!”", "'tis o'er , she said — thro' it all !"),
        (
            "en",
            "The well-worn 'gate' (unlatch'd);--and then?!",
            "the well-worn gate unlatch'd ; and then ?",
        ),
        (
            "en",
            "There 's time, and I 'll wait for Mr. Hale.",
            "there's time , and i'll wait for mr hale .",
        ),
        ("en", "--Wait . . . no", "wait … no"),
        ("es", "—¿Qué pasó, niño? ¡Corazón, sueña!", "¿ qué pasó , niño ? ¡ corazón , sueña !"),
        ("es", "corazo\u0301n", "corazón"),
        ("hi", "नदी किनारे नाँव है, माँझी गया बज़ार ।", "नदी किनारे नाँव है , माँझी गया बज़ार ।"),
        ("hi", "धीरे-धीरे ध्\u200dयान।। पार |", "धीरे-धीरे ध्यान ॥ पार ।"),
        ("uk", "«П’ять м'ячів», — пам\"ять і сімʼя…", "п'ять м'ячів , пам'ять і сім'я …"),
        ("uk", "Вiтер i за\u0301мок", "вітер і замок"),
        ("fr", "L’été, déjà !", "l'été , déjà !"),
        ("tr", "IRMAK İçin", "ırmak için"),
        ("ar", "أين البحر؟", "أين البحر ؟"),
    ],
)
def test_a_line_splits_into_its_languages_words_and_marks(language, line, tokens):
    assert tokenize(line, language) == tokens.split()


@pytest.mark.parametrize("line", ["Gone.", "«Ні!»", "¿Y tú?", "पार॥", "पार |", "so.'--", "тиша…"])
def test_a_sentence_ends_behind_quotes_and_dashes(line):
    assert ends_sentence(line)


@pytest.mark.parametrize("line", ["", "gone,", "gone--", "¿Y", "gone;'"])
def test_other_lines_run_on(line):
    assert not ends_sentence(line)


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.text("ab'’ .,!-—¿\"(।é1", max_size=20), max_size=4))
def test_lines_split_the_same_together_as_apart_and_no_closing_marks_meet(lines):
    apart = [tokenize(line) for line in lines]
    assert token_stream(lines) == [token for tokens in apart for token in [*tokens, "\n"]]
    for tokens in apart:
        closing = "".join("w" if is_word(t) or t in OPENING_MARKS else "." for t in tokens)
        assert ".." not in f".{closing}"


@pytest.mark.parametrize(("given", "code"), [("English", "en"), ("pt_br", "pt-BR"), ("UA", "uk")])
def test_a_language_is_known_by_its_usual_spellings(given, code):
    assert check_language(given) == code


@pytest.mark.parametrize(
    ("given", "message"), [("zh", "no spaces"), ("Klingon!", "not a language")]
)
def test_a_language_that_cannot_work_is_refused(given, message):
    with pytest.raises(UserError, match=message):
        check_language(given)
