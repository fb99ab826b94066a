"""What editors add to a book goes, and the verse stays."""

import json
from textwrap import fill, indent

import pytest

from benchmarks.reading import score_file
from generation.corpus import read_corpus
from tests.generation.reading.samples import (
    FERRY,
    KITCHEN,
    LINES,
    ORCHARD,
    PARAGRAPH,
    WRAPPED,
    dropped,
    file,
    published,
    read_text,
    titled,
)
from tests.shared import SHARED, needs_shared

QUOTED = (
    '    "The gulls go inland when the glass is low,\n    And we go with them, having far to go."'
)
FRONT = {
    "credit": "Produced by A. Volunteer and the Online\nDistributed Proofreading Team",
    "title page": "HARBOUR VERSES\n\nBy\n\nA. Model\n\nPrinted at the Quay Press,\nLondon, 1890",
    "contents": "CONTENTS\n\nThe Ferry\nKitchen Things\nLast Apple",
    "numbered contents": "The ferry . . . . . 1\nKitchen things . . . 4\nLast apple . . . . . 9",
    "first lines": "INDEX OF FIRST LINES\n\n" + "\n".join(LINES[::8]),
    "preface": f"PREFACE\n\n{WRAPPED}\n\nHe wrote once:\n\n{QUOTED}\n\n{WRAPPED}\n\nJ. H.",
    "unwrapped preface": f"PREFACE\n\n{PARAGRAPH}",
    "spoilt preface": WRAPPED.replace("author", "author (who is otherwise quite unknown)"),
    "narrow argument": "ARGUMENT\n\n" + indent(fill(PARAGRAPH, 42), "      "),
    "picture": "[Illustration: The quay,\nseen from the water]",
    "cast": "DRAMATIS PERSONAE\n\nA boy, with a bicycle.\nHis aunt, a widow.\nWasps.",
}
BACK = {
    "notes": f"NOTES\n\n{WRAPPED}\n\n{QUOTED}\n\nl. 4. _cables_, ropes.",
    "footnotes": "FOOTNOTES:\n\n[1] A small boat.\n\n[2] Compare the lines\nOn the same subject.",
    "long footnote": f"[Footnote 1: An early draft has\n\n{QUOTED}\n\nWhich is worse.]",
    "glossary": "GLOSSARY\n\nBough, a branch\nFerry, a boat\nWeed, wrack",
    "transcriber": "Transcriber's Notes\n\nSpelling is left as it was.\nTwo commas were added.",
    "end": "THE END.\n\n*       *       *       *       *",
}


@pytest.mark.parametrize("part", FRONT)
def test_front_matter_goes(part):
    assert read_text(published(f"{FRONT[part]}\n\n\n\n\n{titled()}")).lines == LINES


@pytest.mark.parametrize("part", BACK)
def test_back_matter_goes(part):
    assert read_text(published(f"{titled()}\n\n\n\n\n{BACK[part]}")).lines == LINES


def test_a_whole_book_gives_its_poems_with_titles_and_author():
    parts = [*FRONT.values(), titled(), *BACK.values()]
    corpus = read_text(published("\n\n\n\n\n".join(parts)))
    assert corpus.lines == LINES
    assert [(entry.title, entry.author, len(entry.stanzas)) for entry in corpus.entries] == [
        ("THE FERRY", "A Model", 2),
        ("KITCHEN THINGS", "A Model", 2),
        ("LAST APPLE", "A Model", 2),
    ]


def test_a_book_without_its_licence_is_still_known_for_an_edition():
    assert (
        read_text(f"PREFACE\n\n{WRAPPED}\n\n\n\n{titled()}\n\n\n\n{BACK['notes']}").lines == LINES
    )


def test_the_oldest_small_print_goes():
    header = (
        "Project Gutenberg Etext\n\nWe need your\nDonations.\n\n*END*THE SMALL PRINT! Ver.1*END*"
    )
    footer = "End of Project Gutenberg's Harbour Verses\n\nPlease pass it on,\nAnd on."
    assert read_text(f"{header}\n\n{titled()}\n\n{footer}").lines == LINES


def test_books_joined_into_one_file_are_all_read():
    joined = published(titled({"A": FERRY})) + published(titled({"B": KITCHEN, "C": ORCHARD}))
    assert read_text(joined).lines == LINES


@pytest.mark.parametrize(
    "marked",
    [
        "{}          10",
        "{}     _15",
        "{} 20",
        "25    {}",
        "{}[3]",
        "{} [12]",
        "{}[A]",
        "{}{{4}}",
        "{}°",
        "{}²",
        "{}7",
        "{}*",
        "{} (2)",
        "_{}_",
        "<i>{}</i>",
    ],
)
def test_marks_and_margin_numbers_go(marked):
    assert read_text(published(titled().replace(LINES[1], marked.format(LINES[1])))).lines == LINES


@pytest.mark.parametrize("numeral", ["{}.\n\n", "{}\n", "({})\n"])
@pytest.mark.parametrize("numbers", [["I", "II"], ["1", "2"]])
def test_stanza_numbers_go_and_the_poem_stays_one(numeral, numbers):
    stanzas = [numeral.format(n) + s for n, s in zip(numbers, FERRY.split("\n\n"), strict=True)]
    (entry,) = read_text(published("THE FERRY\n\n" + "\n\n".join(stanzas))).entries
    assert entry.lines == LINES[:8]


@pytest.mark.parametrize(
    "label", ["{upper}.\n", "{upper}:\n", "{upper}\n\n", "_{name}._ ", "{upper}. ", "{name}\n"]
)
@pytest.mark.parametrize("direction", ["[_Exit_ BOY.", "Enter the AUNT.", "[They sit down.]"])
def test_a_play_keeps_only_what_is_spoken(label, direction):
    stanzas = "\n\n".join([FERRY, KITCHEN, ORCHARD]).split("\n\n")
    speeches = [*stanzas, *(stanza.replace("e", "ee") for stanza in stanzas)]
    parts = [
        label.format(name=name, upper=name.upper()) + speech
        for name, speech in zip(["Boy", "Aunt"] * 6, speeches, strict=True)
    ]
    parts[3] += f"\n{direction}"
    corpus = read_text(published("ACT I.\n\n" + "\n\n".join(parts)))
    assert corpus.lines == "\n".join(speeches).split("\n")
    assert dropped(corpus)["speaker label"] == 12


def test_a_line_too_long_for_the_page_is_joined():
    long = "The ferry leaves at seven in the morning, when the slow and heavy tide"
    text = titled().replace(LINES[0], f"{long}\n        is on the turn,")
    assert read_text(published(text)).lines == [f"{long} is on the turn,", *LINES[1:]]


@pytest.mark.parametrize("gap", ["*  *  *  *  *", ". . . . . .", "[Two lines are lost here.]"])
def test_no_passage_spans_a_gap(gap):
    text = titled().replace(LINES[1], f"{LINES[1]}\n{gap}")
    assert [passage.lines[0] for passage in read_text(published(text)).passages()] == LINES[4::4]


def test_a_passage_with_an_aside_is_not_shown():
    text = titled().replace(LINES[1], f"({LINES[1]})")
    assert [passage.lines[0] for passage in read_text(published(text)).passages()] == LINES[4::4]


def test_a_labelled_gloss_and_a_couplets_number_go():
    couplets = [
        f"नदी किनारे {'धीरे ' * n}नाव है, माँझी गया बजार।\nलहर लहर से पूछती, कौन लगाए पार"
        for n in range(6)
    ]
    gloss = "**अर्थ:** " + "कवि कहता है कि नाव किनारे पर खड़ी है और उसे चलाने वाला कोई नहीं है। " * 3
    text = "\n\n---\n\n".join(f"{couplet}।।१{n}।।\n\n{gloss}" for n, couplet in enumerate(couplets))
    corpus = read_text(text, "dohe.md", language="hi")
    assert [entry.lines for entry in corpus.entries] == [f"{c}।।".split("\n") for c in couplets]


def test_notes_and_dates_inside_a_record_go():
    texts = [f"{FERRY}\n_____\nNotes:\n[1] A boat.", f"{KITCHEN}\n[March 1890,\nLeeds]", ORCHARD]
    assert read_corpus(file("poems.json", json.dumps(texts))).lines == LINES


@pytest.mark.parametrize("width", [70, 10_000])
def test_prose_is_a_source_with_no_flag(width):
    paragraphs = [fill(PARAGRAPH.replace("little", "very " * n), width) for n in range(9)]
    body = "\n\n".join(["CHAPTER 1. The Drawer.", *paragraphs, '"Who is there?"', QUOTED])
    corpus = read_text(published(body))
    assert " ".join(corpus.lines).split() == body.split()[4:]
    assert corpus.report[0].prose
    assert max(map(len, corpus.lines)) < 70
    assert "Mr. Hale found them in a drawer." in corpus.lines
    assert corpus.passages()


@needs_shared
def test_real_files_keep_98_percent_of_their_verse_and_drop_95_percent_of_the_rest():
    folder = SHARED / "corpora"
    scores = [
        score_file(folder, each) for each in json.loads((folder / "cleaning.json").read_bytes())
    ]
    assert sum(len(score.lost) for score in scores) <= 0.02 * sum(score.keep for score in scores)
    assert sum(len(score.leaked) for score in scores) <= 0.05 * sum(score.drop for score in scores)


@needs_shared
@pytest.mark.parametrize(
    ("name", "poems"),  # as SOURCES.md counts them
    [
        ("formats/standard-ebooks-edward-thomas.xhtml", 138),
        ("formats/tei-disco031n.xml", 26),
        ("formats/poetrydb-john-clare.json", 143),
        ("formats/glibov.jsonl", 121),
    ],
)
def test_real_files_give_an_entry_for_each_poem(name, poems):
    assert len(read_corpus(SHARED / "corpora" / name).entries) == poems


@needs_shared
def test_a_real_novel_keeps_its_prose():
    corpus = read_corpus(SHARED / "corpora" / "prose")
    assert "Call me Ishmael." in corpus.lines
    assert corpus.report[0].words > 205_000  # The file has 215,829, its licence included.
    assert not any("Gutenberg" in line for line in corpus.lines)
