from random import Random

import pytest

from studyapp.audit import audit

WORDS = "stone river light heavy morning under falls green bird winter slowly house".split()  # noqa: SIM905


def poems(seed, count=20, change=str):
    rng = Random(seed)
    texts = [
        ",\n".join(" ".join(rng.choices(WORDS, k=rng.randint(5, 8))).capitalize() for _ in range(4))
        for _ in range(count)
    ]
    return [(change(f"{text}."), "en") for text in texts]


def audited(change):
    found = audit({"a": poems(1), "b": poems(2), "odd": poems(3, change=change)})
    return {giveaway.trait: giveaway for giveaway in found}


def test_conditions_from_one_source_are_seldom_told_apart():
    alarms = [
        audit({name: poems(f"{study}{name}") for name in "abcdefg"}) != [] for study in range(60)
    ]
    assert sum(alarms) <= 3


@pytest.mark.parametrize(
    ("trait", "change"),
    [
        ("length", lambda text: text.replace(",", " and on and on,")),
        ("line count", lambda text: text.replace(",\n", ", ", 1)),
        ("case", str.lower),
        ("punctuation", lambda text: text.replace(",", "")),
        ("endings", lambda text: text.rstrip(".")),
        ("repeated phrases", lambda text: text.replace("\n", "\nA testament to the ", 1)),
        ("Markdown", lambda text: f"**Dawn**\n{text}"),
        ("a chat model's preamble or sign-off", lambda text: f"Sure! Here is a poem:\n{text}"),
        ("a chat model's preamble or sign-off", lambda text: f"{text}\n\nI hope you like it!"),
    ],
)
def test_a_planted_giveaway_is_found_and_its_condition_named(trait, change):
    assert "odd " in audited(change)[trait].sentence


def test_one_poem_with_a_preamble_is_enough():
    mixed = [("Here's a short poem about rain:\nRain falls.", "en"), *poems(2, 19)]
    (giveaway,) = audit({"a": poems(1), "chat": mixed})
    assert giveaway.values == {"a": 0, "chat": 1 / 20}


def test_verse_that_begins_like_a_preamble_is_left_alone():
    verse = [("Here is the place; right over the hill\nRuns the path I took.", "en")]
    assert audit({"a": verse, "b": [("Sure as the tide,\nI come.", "en")]}) == []


def test_normalise_is_offered_only_for_what_it_mends():
    found = audited(lambda text: text.lower().replace(",", " and on and on,"))
    assert found["case"].mended_by_normalise
    assert not found["length"].mended_by_normalise
