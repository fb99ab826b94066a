"""Sources, samples, passages and the starter corpus."""

import json
from collections import Counter

import pytest

from generation import starter
from generation.corpus import CorpusSpec, gather_files, read_corpus
from generation.languages import ends_sentence
from generation.reading.layout import letters
from studyapp.cli import main
from tests.generation.reading.samples import (
    FERRY,
    KITCHEN,
    LINES,
    ORCHARD,
    POEMS,
    file,
    published,
    read_text,
    titled,
)
from tests.shared import SHARED, needs_shared
from userfiles.errors import UserError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "2.txt").write_bytes(FERRY.encode())
    (tmp_path / "10.json").write_text(json.dumps([KITCHEN]))
    (tmp_path / "more" / "book.txt").write_text(published(titled({"Last Apple": ORCHARD})))
    for stray in (".DS_Store", "README.md", "cover.jpg", "paper.pdf"):
        (tmp_path / stray).write_bytes(b"\0\1 not verse")
    return tmp_path


def test_a_folder_is_read_in_order_without_its_stray_files(folder):
    assert read_corpus(folder).lines == LINES


def test_uploaded_files_give_the_same_corpus_as_the_disk(folder):
    uploads = gather_files([folder])
    assert read_corpus(*uploads).digest == read_corpus(folder).digest
    assert CorpusSpec(uploads).fingerprint() == CorpusSpec((folder,)).fingerprint()


def test_the_fingerprint_follows_the_text_and_the_settings():
    one, other = (file("a.txt", FERRY),), (file("a.txt", KITCHEN),)
    specs = [CorpusSpec(one), CorpusSpec(other), CorpusSpec(one, "es"), CorpusSpec(one, size=1)]
    assert len({spec.fingerprint() for spec in specs}) == 4


def test_a_smaller_sample_lies_inside_a_larger_one(folder):
    samples = [set(read_corpus(folder, size=size, seed=3).entries) for size in (1, 2, 3)]
    assert [len(sample) for sample in samples] == [1, 2, 3]
    assert samples[0] < samples[1] < samples[2]


def test_a_sample_in_words_stops_at_the_line_that_reaches_them(folder):
    assert (
        100 <= len(" ".join(read_corpus(folder, size=100, size_unit="words").lines).split()) < 110
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LINES[0], {}, "too small, with 8 words.*`paths`"),
        (published("CONTENTS"), {}, "empty after cleaning.*licence"),
        (FERRY, {"size": 3}, "3 entries were asked for, and the corpus has 2"),
        (FERRY, {"size": 1}, "too small.*Raise `size`"),
    ],
)
def test_too_little_text_is_refused_with_the_setting_to_change(text, options, message):
    with pytest.raises(UserError, match=message):
        read_text(text, **options)


def test_a_passage_starts_and_ends_with_a_sentence_within_one_stanza():
    text = titled({"A": FERRY.replace("fall.", "fall,"), "B": KITCHEN.replace("stone;", "stone.")})
    found = [(p.title, p.stanza, p.start, len(p.lines)) for p in read_text(text).passages(2, 8)]
    assert found == [("B", 0, 0, 2), ("B", 0, 0, 4), ("B", 0, 2, 2), ("B", 1, 0, 4)]


def test_in_verse_without_punctuation_a_passage_is_a_stanza():
    text = "\n\n".join(POEMS.values()).lower().replace(".", "")
    assert [len(passage.lines) for passage in read_text(text).passages(1, 8)] == [4] * 6


@pytest.mark.parametrize("doubt", ["[harbour]", "...", "harbour 12"])
def test_a_doubtful_line_is_learnt_but_never_shown(doubt):
    corpus = read_text(FERRY.replace("harbour", doubt))
    assert len(corpus.lines) == 8
    assert [passage.lines[0] for passage in corpus.passages()] == [LINES[4]]


def test_the_command_says_what_was_dropped_and_why(folder, capsys):
    assert main(["corpus", str(folder)]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert "book.txt kept 8 lines" in out
    assert "dropped 1 heading LAST APPLE" in out
    assert "In all: 3 entries, 24 lines" in out


def test_the_command_prints_only_verse_with_text(folder, capsys):
    assert main(["corpus", str(folder), "--text"]) == 0
    assert capsys.readouterr().out.splitlines() == LINES


def test_the_command_sums_up_many_files_and_lists_them_as_json(tmp_path, capsys):
    for number in range(50):
        (tmp_path / f"{number}.txt").write_text(FERRY)
    main(["corpus", str(tmp_path)])
    out = " ".join(capsys.readouterr().out.split())
    assert "and 49 other files kept 8 lines" in out
    assert "dropped 392 repeated stanza" in out
    main(["corpus", str(tmp_path), "--json"])
    assert [each["lines"] for each in json.loads(capsys.readouterr().out)["files"]] == [8] + [
        0
    ] * 49


@pytest.fixture(scope="module")
def starter_corpus():
    return read_corpus()


def test_the_starter_corpus_is_verse_by_many_hands(starter_corpus):
    passages = starter_corpus.passages()
    assert sum(report.words for report in starter_corpus.report) > 550_000
    assert sum(count > 100 for count in Counter(p.author for p in passages).values()) >= 9
    assert all(ends_sentence(passage.lines[-1]) for passage in passages)
    assert not [line for line in starter_corpus.lines if not line or set(line) & set("0123456789_")]


def test_the_starter_corpus_is_extracted_once(starter_corpus, monkeypatch):
    monkeypatch.setattr(starter, "read_rows", lambda: pytest.fail("it was extracted again"))
    assert read_corpus().digest == starter_corpus.digest


def test_an_unknown_pickle_is_never_opened(monkeypatch):
    monkeypatch.setattr(starter, "ROWS_SHA256", "0" * 64)
    with pytest.raises(UserError, match="not the starter corpus that was expected"):
        starter.read_rows()


@needs_shared
def test_starter_passages_stand_unbroken_in_the_raw_books(starter_corpus):
    # Neither the cleaner nor the index's script has a part in this check. Only these books are the
    # same edition in both places.
    authors = {
        "William Blake": "blake*",
        "Alfred Tennyson": "tennyson*",
        "Emily Dickinson": "dick*",
    }
    for author, pattern in authors.items():
        (path,) = (SHARED / "corpora" / "en").glob(pattern)
        book = letters(path.read_text("ascii", "ignore"))
        passages = [p for p in starter_corpus.passages() if p.author == author]
        texts = [letters("".join(p.lines).encode("ascii", "ignore").decode()) for p in passages]
        assert texts
        assert [text for text in texts if text not in book] == []
