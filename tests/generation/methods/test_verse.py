import pytest

from generation.batches import write_poems
from generation.corpus import CorpusSpec
from generation.languages import words
from generation.methods.pronunciations import pronounce
from generation.settings import SettingError, Settings
from generation.verse_forms import verse_form
from tests.generation.made_up import quatrains


def sounds_of(*given):
    found = pronounce(given)
    return [found.get(number) for number in range(len(given))]


def test_stresses_and_rhymes_are_the_dictionarys():
    river, alone, memory, the, looked, stone, wind, unknown = sounds_of(
        "river", "alone", "beautiful", "the", "look'd", "stone", "wind", "xqzt"
    )
    assert [s.beats for s in (river, alone, memory, the, looked)] == ["10", "01", "10x", "0", "1"]
    assert (alone.rhyme, alone.onset, stone.rhyme, stone.onset) == ("OW1 N", "L", "OW1 N", "T")
    assert not wind.rhyme  # It is said in two ways.
    assert unknown is None


@pytest.mark.parametrize(
    ("options", "syllables", "rhyming"),
    [
        ({}, [8, 6, 8, 6], [(0, 2), (1, 3)]),
        ({"form": "Ballad", "keywords": ["sea"], "rarity_bonus": 0.5}, [8, 6, 8, 6], [(1, 3)]),
        ({"form": "heroic-couplets"}, [10] * 4, [(0, 1), (2, 3)]),
        ({"form": "haiku"}, [5, 7, 5], []),
        ({"metre": "1010101", "rhyme": "AAA"}, [7] * 3, [(0, 1), (1, 2), (0, 2)]),
        (
            {"form": "sonnet", "sample_ratio": 8},
            [10] * 14,
            [(0, 2), (1, 3), (4, 6), (5, 7), (8, 10), (9, 11), (12, 13)],
        ),
    ],
)
def test_a_poem_keeps_its_metre_and_rhyme(options, syllables, rhyming):
    settings = Settings("verse", **options)
    (poem,) = write_poems(CorpusSpec(), settings)
    lines = [words(line) for line in poem.text.splitlines()]
    every = sorted({word for line in lines for word in line})
    sounds = dict(zip(every, sounds_of(*every), strict=True))
    beats = ["".join(sounds[word].beats for word in line) for line in lines]
    assert list(map(len, beats)) == syllables
    for found, wanted in zip(beats, settings.verse_form().beats, strict=True):
        assert not any({a, b} == {"0", "1"} for a, b in zip(found, wanted, strict=True))
    for first, second in ((sounds[lines[a][-1]], sounds[lines[b][-1]]) for a, b in rhyming):
        assert first.rhyme == second.rhyme != ""
        assert first.onset != second.onset
    assert poem.longest_copied_run <= 6


def test_a_pattern_overrides_the_named_form_and_a_short_metre_repeats():
    assert verse_form("ballad", "4 2", None) == (("0101", "01") * 2, "XBXB")


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ({"metre": "8 banana"}, "metre"),
        ({"metre": "8 6 8", "rhyme": "ABAB"}, "rhyme"),
        ({"form": "sonet"}, "form"),
    ],
)
def test_a_bad_form_names_its_setting(options, key):
    with pytest.raises(SettingError) as refusal:
        Settings("verse", **options)
    assert refusal.value.key == key


def test_a_corpus_without_enough_rhymes_is_refused():
    with pytest.raises(SettingError, match="too few words that fit"):
        write_poems(quatrains(), Settings("verse", metre="4", rhyme="A" * 12))
