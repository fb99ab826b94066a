import pytest

from generation.curated import check_curated, make_stream
from generation.settings import SettingError, Settings
from tests.generation.made_up import quatrains, runs, stanzas

STREAM = "the ship's bell rang and the sea-birds rose over the cold water and the bell rang again"


def test_a_stream_is_500_bare_words_from_the_corpuss_trigrams():
    stream = make_stream(quatrains(), seed=3)
    assert len(stream.text.split(" ")) == 500
    assert stream.text.replace(" ", "").isalpha()
    assert stream.text.islower()
    assert runs(stream.text, 3) <= runs(" ".join(stanzas(400) * 2), 3)
    assert stream == make_stream(quatrains(), seed=3) != make_stream(quatrains(), seed=4)


def test_exactly_the_words_of_long_copied_runs_are_marked():
    stream = make_stream(quatrains(60), Settings("markov", max_copied_words=5))
    corpus, words = runs(" ".join(stanzas(60)), 6), stream.text.split()
    starts = [n for n in range(len(words)) if tuple(words[n : n + 6]) in corpus]
    quoted = sorted({n + step for n in starts for step in range(6)})
    marked = [
        word for run in stream.quotations for word in stream.text[run.start : run.end].split()
    ]
    assert marked == [words[n] for n in quoted] != []


def test_a_stream_can_start_with_seed_words_and_has_a_limit():
    settings = Settings("markov", seed_words="of the")
    assert make_stream(quatrains(), settings, words=9).text.startswith("of the ")
    with pytest.raises(SettingError, match="100,000"):
        make_stream(quatrains(), words=10**9)


@pytest.mark.parametrize(
    "poem",
    [
        "The ship’s bell rang;\n\n“Over the COLD water—”\nagain!",
        "the ships bell\nsea birds rose",
        "bell rang\nbell rang",  # The stream has it twice.
    ],
)
def test_skipping_between_lines_and_any_punctuation_are_allowed(poem):
    assert check_curated(poem, STREAM) == []


@pytest.mark.parametrize(
    ("poem", "line", "rule", "says"),
    [
        ("bell rang\n\nthe cold green water", 3, "excerpt", "it has no 'green'"),
        ("rose over the water", 1, "excerpt", "'water' never follows 'rose over the'"),
        ("hip's bell", 1, "excerpt", "it has no"),
        ("cold water\nsea-birds rose", 2, "order", "before the end of an earlier line"),
        ("rose over the\nthe cold water", 2, "order", "Keep its order"),
        ("…", 1, "excerpt", "no words"),
    ],
)
def test_a_breach_names_its_line_and_rule(poem, line, rule, says):
    (breach,) = check_curated(poem, STREAM)
    assert (breach.line, breach.rule, breach.is_warning) == (line, rule, False)
    assert breach.message.startswith(f"Line {line} ")
    assert says in breach.message


def test_a_real_quotation_draws_only_a_warning():
    stream = make_stream(quatrains(60))
    run = max(stream.quotations, key=lambda run: run.words)
    (breach,) = check_curated(stream.text[run.start : run.end], stream.text, corpus=quatrains(60))
    assert breach.is_warning
    assert f"quotes {run.words} words running from {run.source}" in breach.message
