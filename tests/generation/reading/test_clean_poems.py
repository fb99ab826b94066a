"""A file that holds only a researcher's poems loses nothing, however they are written."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.corpus import read_corpus
from tests.generation.reading.samples import (
    FERRY,
    KITCHEN,
    LINES,
    ORCHARD,
    PARAGRAPH,
    POEMS,
    WRAPPED,
    dropped,
    file,
    read_text,
)

ODD_POEMS = {
    "small letters": "the kettle clicks\nand nobody\ngets up\n\nlater\n\nthe window fogs again",
    "figures": "In 1984 we lived at number 12\nRoom 101\nand took the bus, route 35\n1984\nwas all",
    "shouting": "STOP\nsaid the sign, and we did not\n\nNO EXIT\nNO RETURN\nsaid the next",
    "lone I": "What is left?\nI\nam left",
    "brackets": "[silence]\n(and then the door)\n[the sound of rain, again]\n(nothing)",
    "refrain": "Row on, row on,\nThe light is gone.\n\nThe oars are wet.\n\nRow on, row on,\n"
    "The light is gone.\n\nNot home, not yet.\n\nRow on, row on,\nThe light is gone.",
    "short refrain": "The door is shut.\nNevermore\nThe lamp is out.\nNevermore\nThe bed is cold.\n"
    "Nevermore\nThe rest is sleep.",
    "title case": "Every Word Here\nWears Its Best Hat\nLike Sunday\nLike Church",
    "apparatus words": "Notes on the fridge\nContents of a pocket\nExit Left, she said\n"
    "Produced by the wind\nPart of me\nPreface to rain",
    "one-line stanzas": "She left at noon.\n\nI waited.\n\nThe clock went on\nas clocks do.",
    "labels": "Question: who took the spoon\nAnswer: the river\nNote: it was silver",
    "indented": "The long road runs beside the railway all the way to the coast,\n    and back",
    "long lines": "I have been thinking all this morning about the gate that my grandfather hung. "
    "It is still there, and still it will not close,\nand the cows know it, and stand about it.",
    "web": "I typed www.nowhere and was told\nall rights reserved",
    "haiku": "first frost\nthe postman's breath\narrives before him",
}


def as_csv(poems):
    out = io.StringIO()
    csv.writer(out).writerows([["text"], *([poem] for poem in poems)])
    return [file("poems.csv", out.getvalue())]


LAYOUTS = {
    "blank lines": lambda poems: [file("poems.txt", "\n\n".join(poems))],
    "wider gaps": lambda poems: [file("poems.txt", "\n\n\n".join(poems))],
    "rules": lambda poems: [file("poems.txt", "\n\n---\n\n".join(poems))],
    "files": lambda poems: [file(f"{number}.txt", poem) for number, poem in enumerate(poems)],
    "csv": as_csv,
    "json": lambda poems: [file("poems.json", json.dumps(poems))],
}


def lines_of(poems, layout=""):
    if layout == "blank lines":  # Each stanza is then an entry, and a stanza counts once.
        poems = dict.fromkeys("\n\n".join(poems).split("\n\n"))
    return [line.strip() for poem in poems for line in poem.split("\n") if line.strip()]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("odd", ODD_POEMS)
def test_an_unusual_poem_keeps_every_line(odd, layout):
    poems = [FERRY, ODD_POEMS[odd], KITCHEN]
    assert read_corpus(*LAYOUTS[layout](poems)).lines == lines_of(poems, layout)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_unusual_poems_together_keep_every_line(layout):
    poems = list(ODD_POEMS.values())
    assert read_corpus(*LAYOUTS[layout](poems)).lines == lines_of(poems, layout)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("paragraph", [PARAGRAPH, WRAPPED], ids=["one line", "wrapped"])
def test_a_poem_in_prose_keeps_every_word(layout, paragraph):
    poems = [FERRY, paragraph, KITCHEN]
    kept = read_corpus(*LAYOUTS[layout](poems)).lines
    assert sorted(" ".join(kept).split()) == sorted(" ".join(poems).split())


WORDS = ["rain", "the", "Harbour", "I", "é", "1984", "o'er", "NO", "дощ", "बारिश", "(so)", "note"]
line = st.builds(
    lambda words, end: " ".join(words) + end,
    st.lists(st.sampled_from(WORDS), min_size=2, max_size=9),
    st.sampled_from(["", ",", ".", "?", ":", " —"]),
)
stanza = st.lists(line, min_size=2, max_size=6).map("\n".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(stanza, max_size=8), st.sampled_from(list(LAYOUTS)))
def test_no_line_of_any_stanza_is_lost(stanzas, layout):
    poems = [FERRY, *(f"{text}\nand {'on ' * number}on" for number, text in enumerate(stanzas))]
    assert read_corpus(*LAYOUTS[layout](poems)).lines == lines_of(poems, layout)


@pytest.mark.parametrize(
    "heading",
    ["{}\n\n", "# {}\n\n", "## {}\n", "**{}**\n\n", "Title: {}\n\n", "{}\n-----\n\n"],
)
@pytest.mark.parametrize("gap", ["\n\n", "\n\n\n"])
def test_titles_name_their_poems_and_are_not_verse(heading, gap):
    corpus = read_text(gap.join(heading.format(title) + text for title, text in POEMS.items()))
    assert corpus.lines == LINES
    assert [entry.title for entry in corpus.entries] == list(POEMS)
    assert [len(entry.stanzas) for entry in corpus.entries] == [2, 2, 2]


def test_titles_in_capitals_may_touch_their_poems():
    corpus = read_text("\n\n".join(f"{title.upper()}\n{text}" for title, text in POEMS.items()))
    assert corpus.lines == LINES
    assert len(corpus.entries) == 3


def test_a_file_that_marks_no_poems_gives_an_entry_for_each_stanza():
    assert len(read_text("\n\n".join(POEMS.values())).entries) == 6


def test_a_blank_line_after_every_line_does_not_make_stanzas():
    corpus = read_text(f"{FERRY}\n\n{ORCHARD}".replace("\n", "\n\n"))
    assert [len(entry.lines) for entry in corpus.entries] == [4, 4, 4, 4]


def test_a_markdown_header_gives_title_and_author():
    (entry,) = read_text(f'---\ntitle: "The Ferry"\nauthor: Ann\n---\n{FERRY}', "a.md").entries
    assert (entry.title, entry.author, len(entry.lines)) == ("The Ferry", "Ann", 8)


def test_a_stanza_that_another_file_reprints_counts_once():
    reprint = FERRY.replace(",", ";").replace("harbour", "Harbour") + "\n\n" + ORCHARD
    corpus = read_corpus(file("a.txt", FERRY), file("b.txt", reprint))
    assert corpus.lines == lines_of([FERRY, ORCHARD])
    assert dropped(corpus) == {"repeated stanza": 8}
