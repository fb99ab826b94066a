import pytest

from generation.batches import Batch, write_batches, write_poems
from generation.corpus import CorpusSpec
from generation.languages import PUNCTUATION, SENTENCE_ENDS, tokenize
from generation.settings import SettingError, Settings
from tests.generation.made_up import quatrains, runs, spec_of, stanzas
from tests.shared import SHARED, needs_shared


def written(count=1, corpus=None, **options):
    return write_poems(corpus or quatrains(), Settings("markov", **options), count)


@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_within_a_sentence_every_ngram_is_the_corpuss(order):
    corpus = " ".join(tokenize(" ".join(stanzas(400))))
    for poem in written(5, order=order, max_copied_words=0):
        grams = (poem.tokens[n : n + order] for n in range(len(poem.tokens) - order + 1))
        assert all(" ".join(g) in corpus for g in grams if SENTENCE_ENDS.isdisjoint(g[:-1]))


def test_a_poem_ends_with_a_sentence_near_its_length():
    for poem in written(20, length=30):
        assert poem.tokens[-1] in SENTENCE_ENDS
        assert 27 <= len(poem.tokens) <= 33


def test_a_cut_poem_has_exactly_its_length_and_no_line_starts_with_a_mark():
    for poem in written(20, length=50, ending="cut"):
        assert len(poem.tokens) == 50
        assert not any(line[0] in PUNCTUATION for line in poem.text.splitlines())


@pytest.mark.parametrize("seed_words", ["river", "of the", "And she"])
def test_seed_words_open_the_poem(seed_words):
    for poem in written(3, seed_words=seed_words):
        assert poem.text.lower().startswith(seed_words.lower())


def test_seed_words_that_never_meet_are_offered_pairs_that_do():
    with pytest.raises(SettingError, match=r"'of river' never stand together.*'of the'"):
        written(seed_words="of river")


def test_the_copy_limit_is_kept_and_the_run_recorded():
    corpus = " ".join(stanzas(400))
    for poem in written(10, max_copied_words=5):
        assert poem.longest_copied_run <= 5
        assert runs(poem.text, poem.longest_copied_run) & runs(corpus, poem.longest_copied_run)
        assert not runs(poem.text, poem.longest_copied_run + 1) & runs(
            corpus, poem.longest_copied_run + 1
        )


def test_a_small_corpus_that_cannot_meet_the_limit_names_it():
    with pytest.raises(SettingError, match="set it to 0") as refusal:
        written(corpus=spec_of(*stanzas(3)), order=5, max_copied_words=3)
    assert refusal.value.key == "max_copied_words"


def test_a_small_corpus_runs_out_of_different_poems():
    with pytest.raises(SettingError, match="Ask for fewer poems") as refusal:
        written(50, spec_of(*stanzas(3)), order=4, max_copied_words=0)
    assert refusal.value.key == "count"


@pytest.mark.parametrize("method", ["markov", "unconstrained", "idf", "human"])
def test_a_corpus_with_no_punctuation_gives_poems_with_none(method):
    bare = [
        "\n".join(" ".join(t for t in tokenize(line) if t.isalpha()) for line in stanza.split("\n"))
        for stanza in stanzas(200)
    ]
    (poem,) = write_poems(spec_of(*bare), Settings(method))
    assert PUNCTUATION.isdisjoint(poem.text)
    assert len(poem.text.splitlines()) == 4


@needs_shared
@pytest.mark.parametrize(
    ("language", "path", "letters"),
    [("es", "es/disco.zip", "aeo"), ("hi", "hi", "कर"), ("uk", "uk/ivan-franko.json", "оа")],
)
def test_the_ngram_papers_poems_in_other_languages(language, path, letters):
    corpus = CorpusSpec([SHARED / "corpora" / path], language, size=200)
    settings = Settings("markov", length=50, ending="cut", max_copied_words=0)
    (batch,) = write_batches([Batch("cell", corpus, settings, 8)], seed=7)
    for poem in batch.poems:
        assert len(poem.tokens) == 50
        assert set(letters) <= set(poem.text)
        assert poem.text.count("¿") == (poem.text.count("?") if language == "es" else 0)
