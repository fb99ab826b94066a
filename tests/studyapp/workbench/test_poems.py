import csv
import io

import pytest

from generation.languages import words
from studyapp.models import Job
from studyapp.studies import obstacles
from tests.studyapp.workbench.desk import address, corpus_text, upload


def test_a_struck_poem_is_replaced_and_counted(desk, generated):
    desk.visit("poems", generated).press("Strike poem002").wait()
    assert "every strike: 1 so far" in desk.text
    markov = generated.poems.filter(condition__name="markov")
    assert [(poem.number, poem.struck) for poem in markov] == [
        *[(1, False), (2, True), (3, False), (7, False)]
    ]


def test_trying_a_method_marks_what_is_copied_and_can_become_a_condition(desk, generated):
    fields = {"conditions-0-method": "pos", "conditions-0-count": "3", "conditions-0-lines": "4"}
    desk.visit("sample", generated).press("Write poems", fields).wait()
    poems = desk.page.find_class("poem-card")
    assert len(poems) == 3
    assert all("log p" in p.text_content() and p.find_class("slot") for p in poems)
    marked = [mark.text for poem in poems for mark in poem.iter("mark")]
    corpus = " ".join(words(corpus_text(), "en"))
    assert marked
    assert all(" ".join(words(run, "en")) in corpus for run in marked)
    assert generated.poems.count() == 6
    desk.press("Add as a condition")
    generated.refresh_from_db()
    assert generated.protocol_table["conditions"][2] == {"name": "pos", "method": "pos", "lines": 4}


def test_a_method_that_the_corpus_cannot_serve_says_why(desk, generated):
    fields = {"conditions-0-method": "topic", "conditions-0-keywords": "zeppelin"}
    assert (
        "zeppelin"
        in desk.visit("sample", generated)
        .press("Write poems", fields)
        .wait()
        .page.find_class("error")[0]
        .text_content()
    )


@pytest.fixture
def stream(desk, generated):
    desk.visit("curate", generated).press("Add a curated condition").wait()
    return desk.page.find_class("stream")[0].text_content().split()


def test_a_curated_poem_must_keep_the_rules(desk, generated, stream):
    early, late = " ".join(stream[:6]), " ".join(stream[-6:])
    desk.press("Add the poem to curated", {"text": f"{late}\n{early}\n{stream[0]} zeppelin"})
    assert "Line 2 stands in the stream before" in desk.errors["text"]
    assert "Line 3 is not an unbroken excerpt" in desk.errors["text"]
    desk.press("Add the poem to curated", {"text": f"{early.title()},\r\n{late}!"}).wait()
    poem = generated.poems.get(condition__name="curated")
    assert poem.text == f"{early.title()},\n{late}!"
    assert (poem.provenance["seed"], poem.provenance["stream"]) == (1, " ".join(stream))
    desk.visit("overview", generated).press("Make the poems").wait()
    assert generated.poems.filter(pk=poem.pk).exists()


def test_a_quotation_is_kept_only_on_purpose(desk, generated, stream):
    desk.visit("condition", generated, 2).press("Save", {"conditions-2-max_copied_words": "3"})
    corpus = f" {' '.join(words(corpus_text(), 'en'))} "
    marked = desk.visit("curate", generated).wait().page.find_class("stream")[0].iter("mark")
    quotation = next(mark.text for mark in marked if len(mark.text.split()) > 3)
    assert f" {quotation} " in corpus
    desk.press("Add the poem to curated", {"text": quotation})
    assert "Line 1 is a quotation" in desk.errors["text"]
    desk.press("Add the poem to curated", {"quoting": "on"}).wait()
    assert generated.poems.get(condition__name="curated").text == quotation


def test_the_audit_offers_to_normalise(desk, draft):
    loud = "text\n" + "".join(f'"**THE bell counts to {n},**\nand then stops."\n' for n in "1234")
    desk.visit("files", draft).press(
        "Upload the poems", {"poems-uploads": upload("chat.csv", loud)}
    )
    desk.visit("audit", draft).press("Make the poems").wait()
    assert "Markdown: chat has 100%" in desk.text
    desk.press("Normalise the poems").wait()
    assert "Markdown:" not in desk.text
    draft.refresh_from_db()
    assert not obstacles(draft)
    assert not draft.poems.filter(text__contains="*").exists()


def test_translations_go_out_and_come_back(desk, draft):
    sheet = desk.download(address("poems_csv", draft)).decode("utf-8-sig")
    rows = "".join(
        f"{row['poem']},Verso {row['poem']}\n" for row in csv.DictReader(io.StringIO(sheet))
    )
    desk.visit("translations", draft).press(
        "Add the translations", {"file": upload("t.csv", sheet)}
    )
    assert "is empty" in desk.errors["file"]
    desk.press("Add the translations", {"file": upload("t.csv", f"poem,translation\n{rows}")})
    assert "Participants read: Verso poem001" in desk.text.replace(":V", ": V")


def test_a_failure_is_shown_until_the_design_changes(desk, draft):
    desk.visit("design", draft, "size").press("Save", {"design-poems_per_participant": "99"})
    desk.visit("files", draft).press("Remove zqbeta.csv")
    desk.press("Upload zqbeta.csv", {"file": upload("b.csv", "text\nA poem\n")})
    assert "poems_per_participant" in desk.visit("poems", draft).press("Make the poems").wait().text
    assert draft.jobs.get(kind=Job.Kind.POEMS).state == Job.State.FAILED
    desk.visit("design", draft, "size").press("Save", {"design-poems_per_participant": "3"})
    assert "poems_per_participant" not in desk.visit("poems", draft).text
