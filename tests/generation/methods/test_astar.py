import pytest

from generation.batches import top_poems, write_poems
from generation.corpus import CorpusSpec
from generation.languages import is_word, tokenize, words
from generation.methods.templates import notation, own_template, passage_template
from generation.model.learnt import Model
from generation.settings import SettingError, Settings
from tests.generation.made_up import quatrains, runs, spec_of, stanzas


def written(method, count=1, corpus=None, **options):
    return write_poems(corpus or quatrains(), Settings(method, **options), count, workers=1)


def test_the_papers_idf_example_comes_out_on_the_starter_corpus():
    line = tokenize("The budding twigs spread out their fan, to catch the breezy air;")
    (template,) = passage_template([line], Model(CorpusSpec()), Settings("idf"))
    assert notation([p.record() for p in template]) == "the X X X X their X , to X the X X ;"


@pytest.mark.parametrize("method", ["idf", "pos", "hybrid"])
def test_a_poem_fills_its_template(method):
    model = Model(quatrains())
    keywords = {"keywords": ["sea", "night"]} if method == "hybrid" else {}
    for poem in written(method, 4, **keywords):
        assert len(poem.text.splitlines()) == 4
        for token, entry in zip(poem.tokens, poem.template, strict=True):
            number = model.text.numbers[token]
            assert entry in ({"word": token}, {"pos": model.tags[number]}, {})
            if method != "pos" and is_word(token):
                assert ("word" in entry) == (model.idf[number] <= 4)
            elif method == "pos":
                assert ("pos" in entry) == is_word(token)


def test_topic_uses_only_the_words_of_its_keywords_sentences_and_the_sets_take_turns():
    home, away = (
        stanzas(60),
        [s.replace("the", "yon").replace("The", "Yon") for s in stanzas(60, 1)],
    )
    corpus = spec_of(
        *(stanza.replace(" of ", " night ") for stanza in home),
        *(stanza.replace("night", "noon").replace(" of ", " walrus ") for stanza in away),
    )
    poems = written("topic", 4, corpus, keywords=[["walrus"], ["night"]], length=16)
    assert [poem.keywords for poem in poems] == [("walrus",), ("night",)] * 2
    assert [{"the", "yon"} & set(poem.tokens) for poem in poems] == [{"yon"}, {"the"}] * 2


def test_length_and_lines_are_kept_and_no_phrase_is_echoed():
    poems = written("unconstrained", 6, length=30, lines=5)
    for poem in poems:
        assert (len(poem.tokens), len(poem.text.splitlines())) == (30, 5)
        assert len(runs(poem.text, 3)) == len(words(poem.text)) - 2
        assert poem.optimal == (poem.gap == 0)
    assert len({tuple(words(poem.text)[:3]) for poem in poems}) == 6


def test_top_lists_different_poems_from_the_best_down():
    poems = top_poems(quatrains(), Settings("pos"), 15)
    scores = [poem.log_p for poem in poems]
    assert len({poem.tokens for poem in poems}) == 15
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == written("pos")[0].log_p


def test_the_rarity_bonus_brings_in_less_common_words_and_is_signed():
    text = Model(quatrains()).text
    plain, rare = (written("unconstrained", rarity_bonus=bonus)[0] for bonus in (0, 1))
    assert (
        text.counts[text.encode(rare.tokens)].mean() < text.counts[text.encode(plain.tokens)].mean()
    )
    assert "rarity_bonus:1.0" in rare.signature


@pytest.mark.parametrize(
    "typed", ["The X of NN, / PRP$ X.", "<S> the X of NN , </S>\n<S> PRP$ X . </S>"]
)
def test_a_template_is_read_as_people_type_it(typed):
    lines = own_template(typed, Model(quatrains()))
    assert [notation([p.record() for p in line]) for line in lines] == ["the X of NN ,", "PRP$ X ."]


def test_i_in_a_template_is_the_word():
    assert written("idf", template="I X the X.")[0].tokens[0] == "i"


@pytest.mark.parametrize(
    ("method", "options", "key", "says"),
    [
        ("topic", {}, "keywords", "needs some"),
        ("topic", {"keywords": ["rivver"]}, "keywords", "nearest are: river"),
        ("pos", {"template": "the NNX"}, "template", "Did you mean 'NN'"),
        ("pos", {"template": "the WP$ NN"}, "template", "too few words"),
        ("idf", {"template": "the night"}, "template", "no slot"),
        ("idf", {"template": "the walrus X"}, "template", "'walrus' is not in the corpus"),
        ("idf", {"idf_threshold": 20}, "idf_threshold", "Lower it"),
        ("idf", {"lines": 9}, "lines", "has none"),
        ("idf", {"max_copied_words": 1}, "max_copied_words", "set it to 0"),
        ("unconstrained", {"length": 200, "sample_ratio": 200}, "sample_ratio", "limit"),
    ],
)
def test_what_cannot_be_written_is_refused_by_its_setting(method, options, key, says):
    with pytest.raises(SettingError, match=says) as refusal:
        written(method, **options)
    assert refusal.value.key == key


@pytest.mark.parametrize("method", ["pos", "hybrid", "verse"])
def test_a_language_without_a_tagger_or_pronunciations_is_told_what_works(method):
    with pytest.raises(
        SettingError, match=r"only English.*unconstrained, idf, topic, markov, human"
    ):
        written(method, corpus=spec_of(*stanzas(20), language="es"))
