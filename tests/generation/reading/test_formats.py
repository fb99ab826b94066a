"""Every format gives the same poems, as a corpus and as a condition."""

import csv
import io
import json
import zipfile

import pytest
from openpyxl import Workbook

from generation.corpus import read_corpus, read_poems
from generation.reading import archives
from tests.generation.reading.samples import FERRY, KITCHEN, LINES, POEMS, WRAPPED, dropped, file
from userfiles.errors import UserError
from userfiles.files import UserFile

ROWS = [["Title", "Poet", "Poem Text"], *([title, "Ann", text] for title, text in POEMS.items())]
RECORDS = [{"title": title, "author": "Ann", "text": text} for title, text in POEMS.items()]


def table(rows, name="poems.csv", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return file(name, out.getvalue())


def workbook(rows):
    book, out = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return UserFile("poems.xlsx", out.getvalue())


def zipped(files, name="poems.zip", method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for each in files:
            archive.writestr(each.name, each.data)
    return UserFile(name, out.getvalue())


def marked_up(poem, stanza, line):
    def stanzas(text):
        for lines in text.split("\n\n"):
            yield stanza.format("\n".join(map(line.format, lines.split("\n"))))

    return "\n".join(poem.format(title, "\n".join(stanzas(text))) for title, text in POEMS.items())


def page(body):
    head = '<head><title>Verses</title><meta name="author" content="Ann"/></head>'
    return file("poems.xhtml", f'<?xml version="1.0"?>\n<html>{head}<body>{body}</body></html>')


def tei(body):
    header = "<teiHeader><titleStmt><author>Ann</author></titleStmt></teiHeader>"
    text = f"<text><front><p>A preface.</p></front><body>{body}</body></text>"
    return file("poems.xml", f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{text}</TEI>')


def with_text(shape):
    return [record | {"text": shape(record["text"])} for record in RECORDS]


BY_LINE = [
    [title, "Ann", stanza, line]
    for title, text in POEMS.items()
    for stanza, lines in enumerate(text.split("\n\n"))
    for line in lines.split("\n")
]
FORMATS = {
    "csv": table(ROWS),
    "semicolons": table([["My poems"], [], *ROWS], delimiter=";"),
    "tsv": table(ROWS, "poems.tsv", delimiter="\t"),
    "xlsx": workbook(ROWS),
    "unknown column": table([["title", "author", "Gedicht"], *ROWS[1:]]),
    "row for each line": table([["title", "author", "stanza", "line"], *BY_LINE]),
    "json": file("poems.json", json.dumps({"poems": RECORDS})),
    "json lines": file("poems.jsonl", "\n".join(map(json.dumps, RECORDS))),
    "lists of lines": file("poems.json", json.dumps(with_text(str.splitlines))),
    "lists of stanzas": file(
        "poems.json", json.dumps(with_text(lambda t: [s.split("\n") for s in t.split("\n\n")]))
    ),
    "zip": zipped([table(ROWS, "a/poems.csv"), file("__MACOSX/a/._poems.csv", "\0")]),
    "zip in a zip": zipped([zipped([table(ROWS)])]),
    "ebook": page(
        marked_up(
            '<article epub:type="z3998:poem"><h2>{}</h2>{}</article>',
            "<p>{}</p>",
            '<span>{}</span><a epub:type="noteref">1</a>\n<br/>',
        )
    ),
    "gutenberg html": page(
        "<p>A preface.</p>"
        + marked_up(
            '<h3><a id="x"/>{}</h3><div class="poem">{}</div>',
            '<div class="stanza">{}</div>',
            '<span class="i0">{}<span class="pagenum">[7]</span></span>',
        )
    ),
    "verse divs": page(
        marked_up(
            '<h2>{}</h2><div class="poetry">{}</div>',
            '<div class="stanza">{}</div>',
            '<div class="verse">{}</div>',
        )
    ),
    "plain html": page(marked_up("<h2>{}</h2>{}", "<p>{}</p>", "{}<br>")),
    "tei": tei(
        marked_up("<div><head>{}</head>{}</div>", "<lg>{}</lg>", "<l>{}<note>A.</note></l>")
    ),
    "tei groups": tei(
        marked_up('<lg type="poem"><head>{}</head>{}</lg>', "<lg>{}</lg>", "<l>{}</l>")
    ),
}
EXPECTED = [(title, "Ann", text) for title, text in POEMS.items()]


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_gives_the_poems_as_a_corpus(name):
    entries = read_corpus(FORMATS[name]).entries
    texts = ["\n\n".join(map("\n".join, entry.stanzas)) for entry in entries]
    assert [(e.title, e.author, text) for e, text in zip(entries, texts, strict=True)] == EXPECTED


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_gives_the_poems_as_a_condition(name):
    assert [(p.title, p.author, p.text) for p in read_poems([FORMATS[name]])] == EXPECTED


@pytest.mark.parametrize(
    "source",
    [
        file("poems.json", json.dumps(list(POEMS.values()))),
        file("poems.json", json.dumps(POEMS)),
        table([[text] for text in POEMS.values()]),
        table([["poem", "text"], *enumerate(POEMS.values())]),
        file("poems.txt", "\n\n\n".join(POEMS.values())),
        file("poems.txt", "\n***\n".join(POEMS.values())),
        zipped(
            [file(f"{n}.txt", text) for n, text in zip((2, 9, 10), POEMS.values(), strict=True)]
        ),
    ],
)
def test_poems_need_no_column_names(source):
    assert [poem.text for poem in read_poems([source])] == list(POEMS.values())
    assert read_corpus(source).lines == LINES


def test_one_file_with_single_blank_lines_is_a_poem_to_each_block():
    assert [poem.text for poem in read_poems([file("a.txt", FERRY)])] == FERRY.split("\n\n")


def test_a_condition_is_never_cleaned():
    text = "  CANTO I.\n\n\nHAMLET: the _sea_ [1]     10\n\t[Exit]  \n* * *\nProject Gutenberg"
    rows = [["text", "prompt", "model", "translation"], [text, "Be brief", "m-1", "Hola"], [text]]
    first, second = read_poems([table(rows)])
    assert first.text == second.text == text
    assert (first.prompt, first.translation, first.columns) == (
        "Be brief",
        "Hola",
        {"model": "m-1"},
    )


def test_a_row_without_text_stops_a_condition_and_is_counted_in_a_corpus():
    source = table([*ROWS, ["Untitled", "Ann", " "]])
    with pytest.raises(UserError, match=r"poems\.csv, row 5: the poem has no text"):
        read_poems([source])
    assert dropped(read_corpus(source)) == {"no text": 1}


@pytest.mark.parametrize("written", ["\\n", "<br>", " / "])
def test_a_corpus_reads_line_ends_that_are_spelt_out(written):
    cells = [[written.join(filter(None, text.split("\n")))] for text in POEMS.values()]
    assert read_corpus(table([["text"], *cells])).lines == LINES


def test_tei_keeps_one_reading_and_no_speakers():
    speech = (
        "<sp><speaker>Boy</speaker><l>The <choice><sic>fery</sic><corr>ferry</corr></choice> "
        "<stage>(aside)</stage> <hi>leaves</hi><lb/> at <num>seven</num></l></sp>"
    )
    assert read_poems([tei(f"<div>{speech}</div>")])[0].text == "The ferry leaves at seven"


def test_a_page_of_prose_is_read_as_prose():
    corpus = read_corpus(page(f"<h1>Preface</h1><p>{WRAPPED}</p><script>var x;</script>"))
    assert " ".join(corpus.lines).split() == WRAPPED.split()


def test_an_entity_never_opens_a_file(tmp_path):
    secret = tmp_path / "private.txt"
    secret.write_text("private")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    source = file("a.xml", f"{doctype}<TEI><lg><l>One &x; two</l></lg></TEI>")
    assert read_poems([source])[0].text == "One &x; two"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_windows_line_ends_change_nothing(encoding):
    source = UserFile("a.txt", KITCHEN.replace("\n", "\r\n").encode(encoding))
    assert read_corpus(source).lines == LINES[8:16]


@pytest.mark.parametrize("read", [read_corpus, lambda source: read_poems([source])])
@pytest.mark.parametrize(
    ("source", "message"),
    [
        (UserFile("a.txt", bytes(range(256)) * 20), "a.txt: this is not a text file"),
        (UserFile("a.txt", b""), "a.txt: the (corpus is empty|file holds no poem)"),
        (UserFile("a.docx", b"PK"), "a.docx: this format cannot be read"),
        (UserFile("a.pdf", b"%PDF-1.4 x"), "a.pdf: this format cannot be read"),
        (UserFile("a.zip", b"PK\3\4 cut short"), "a.zip: this zip file cannot be read"),
        (zipped([file("cover.png", "x")]), "poems.zip: it holds no file of plain text"),
        (zipped([zipped([zipped([zipped([])])])]), "nested past the limit of 3"),
        (zipped([file("a.txt", FERRY)], method=zipfile.ZIP_BZIP2), "standard one, Deflate"),
        (file("a.xml", "<TEI>\n<l>open</TEI>"), "a.xml, line 2: this is not valid XML"),
        (file("a.html", "<div>" * 5000 + FERRY), "a.html, line 1: the page cannot be read"),
        (file("a.json", '[{"text": "a'), "a.json, line 1.*not valid JSON"),
        (table([["id", "score"], [1, 2]]), "no column is plainly the poems' text.*'id', 'score'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, source, message):
    with pytest.raises(UserError, match=message):
        read(source)


def test_the_limit_on_unpacking_holds_across_archives(monkeypatch):
    monkeypatch.setattr(archives, "MAX_CORPUS_BYTES", len(FERRY) + 100)
    first, second = zipped([file("a.txt", FERRY)]), zipped([file("b.txt", KITCHEN)], "more.zip")
    assert read_corpus(first).lines == LINES[:8]
    with pytest.raises(
        UserError, match=r"more\.zip: unpacked, the corpus passes the limit.*`paths`"
    ):
        read_corpus(first, second)
