"""The workbench in Chromium, against the real server and its job worker."""

import re

import pandas as pd
import pytest
from numpy.random import default_rng
from playwright.sync_api import expect

from studyapp.participation.simulated import add_simulated_participants
from studyapp.protocol import validate_protocol
from studyapp.studies import create_study, first_researcher, open_study
from studyapp.workbench.accounts import signin_link
from tests.processes import PATIENCE
from tests.studyapp.participation import browsing
from tests.studyapp.studies import make_study, poem_text
from tests.studyapp.workbench.desk import address, corpus_text, generated_study
from tests.studyapp.workbench.pages import draft_pages, running_pages
from userfiles.files import UserFile
from userfiles.tables import csv_bytes


def press(page, name):
    named = {"name": name, "exact": True}
    page.get_by_role("button", **named).or_(page.get_by_role("link", **named)).first.click()


def settle(page):
    """Until no job that the page shows is still at work."""
    page.wait_for_load_state()
    expect(page.locator(".job")).to_have_count(0, timeout=1000 * PATIENCE)


def sign_in(page, link):
    page.goto(link)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_from_two_files_to_a_latex_table_with_no_command_but_serve(
    installation, new_page, tmp_path
):
    server, page = installation.serve(), new_page()
    (tmp_path / "corpus.txt").write_text(corpus_text())
    pd.DataFrame({"text": [poem_text(0, n) for n in range(3)]}).to_excel(tmp_path / "mine.xlsx")
    sign_in(page, re.search(r"http\S+/signin/\S+", server.output)[0])
    press(page, "Account")
    page.wait_for_url("**/account/")
    for field in page.locator("[type=password]").all():
        field.fill("a long enough phrase")
    press(page, "Save")

    page.locator("[href='/new/own/']").click()
    page.get_by_label("Title").fill("Mine against the rest")
    press(page, "Start the study")
    press(page, "Upload a corpus or poems")
    for kind, name in (("corpus", "corpus.txt"), ("poems", "mine.xlsx")):
        page.locator(f"[name={kind}-uploads]").set_input_files(tmp_path / name)
        press(page, f"Upload the {kind}")
        expect(page.locator("#reading")).to_contain_text("Kept:" if kind == "corpus" else "3 poems")
    press(page, "Design")
    press(page, "Size and power")
    page.get_by_label("Participants", exact=True).fill("3")
    page.get_by_label("Poems in each condition").fill("3")
    page.get_by_label("Poems for each participant").fill("6")
    press(page, "Save")
    press(page, "Overview")
    press(page, "Make the poems")
    with page.expect_popup() as preview:
        press(page, "Preview as a participant")
    expect(preview.value.locator(".banner")).to_contain_text("Preview")
    browsing.finish(preview.value)
    press(page, "Open the study…")
    press(page, "Freeze the plan and open")

    link, rng = page.locator("#link").inner_text(), default_rng(1)
    for _ in range(3):
        phone = new_page(**browsing.PHONE)
        browsing.reach_a_poem(phone, link)
        while phone.locator("form").count():
            mine = "river counts" in phone.locator(".poem").inner_text()
            browsing.choose(phone, *([5] if mine else rng.integers(1, 4, 3)))
            browsing.go_on(phone)
    press(page, "Close the study…")
    press(page, "Close it for good")
    press(page, "Results")
    settle(page)
    expect(page.locator(".report")).to_contain_text("3 participants")
    with page.expect_download() as download:
        press(page, "LaTeX table")
    table = download.value.path().read_text()
    assert "\\toprule" in table
    assert re.search(r"mine & .*5\.00", table)


def test_an_example_is_live_within_five_clicks(server, page, new_page):
    page.goto(server.url + signin_link(first_researcher()))
    clicks = ["[autofocus]", "[value=own-poems]", "#open", "text=Freeze the plan and open"]
    for target in clicks:
        page.locator(target).click()
    phone = new_page()
    browsing.reach_a_poem(phone, page.locator("#link").inner_text())
    expect(phone.locator("h1")).to_contain_text("1 of")


@pytest.mark.parametrize(
    "look",
    [{}, {"viewport": {"width": 320, "height": 640}, "color_scheme": "dark"}],
    ids=["wide", "narrow and dark"],
)
def test_every_page_meets_axe_and_fits_its_screen(server, new_page, axe, look):
    page, draft, running = new_page(**look), generated_study(), make_study(**browsing.EVERYTHING)
    add_simulated_participants(running, {"zqalpha": 2, "zqbeta": 4, "zqgamma": 3}, default_rng(1))

    def check(*paths):
        for path in paths:
            assert page.goto(server.url + path).ok, path
            settle(page)
            axe(page)
            width = page.evaluate("document.documentElement.scrollWidth")
            assert width <= page.viewport_size["width"], path

    check("/signin/", link := signin_link(draft.owner))
    sign_in(page, server.url + link)
    check("/account/", "/researchers/", "/new/own/", "/new/upload/", *draft_pages(draft))
    check(*(path for path in running_pages(running) if "/design/" not in path))


def test_no_text_of_a_study_becomes_markup(server, new_page):
    text = "<img src=x id=planted>\"'><script>planted()</script> [a](javascript:planted())"
    poems = csv_bytes(
        ["text", "prompt", "title"], [(f"{text} {n}", f"{text} {n}", text) for n in range(9)]
    )
    table = {
        "title": text,
        "conditions": [
            {"name": f"{n} {text}", "poems": "p.csv", "description": text} for n in "ab"
        ],
        "design": {"participants": 2, "poems_per_participant": 4},
        "criteria": [{"name": text, "question": text, "labels": [text, "b", "c"]}],
        "questions": [{"name": "q", "text": text, "options": [text, "b"]}],
        **{part: {"text": text} for part in ("consent", "instructions", "debrief")},
        "trials": {"comments": True, "show_prompts": True},
    }
    study = create_study(validate_protocol(table), {"p.csv": [UserFile("p.csv", poems)]})
    open_study(study)
    page = new_page()

    def check():
        assert not page.locator("#planted, [href^=javascript], script:not([src])").count(), page.url

    def comment_and_check():
        if page.locator("textarea").count():
            page.locator("summary").click()
            page.locator("textarea").fill(text)
        check()

    page.goto(server.url + study.link)
    browsing.finish(page, comment_and_check)
    sign_in(page, server.url + signin_link(study.owner))
    for path in running_pages(study):
        page.goto(server.url + path)
        settle(page)
        check()
    page.goto(server.url + address("participant", study, 1))
    expect(page.locator("#content")).to_contain_text(text)


def test_a_selection_of_the_stream_becomes_a_line_of_a_poem(server, page):
    study = generated_study()
    sign_in(page, server.url + signin_link(study.owner))
    page.goto(server.url + address("curate", study))
    press(page, "Add a curated condition")
    words = page.locator(".stream").inner_text().split()
    page.locator(".stream").evaluate(
        """stream => {
            const texts = document.createTreeWalker(stream, NodeFilter.SHOW_TEXT);
            while (texts.nextNode() && !texts.currentNode.data.trim());
            const text = texts.currentNode, second = /^\\s*\\S+\\s+\\S/.exec(text.data)[0].length;
            getSelection().setBaseAndExtent(text, 0, text, second);
        }"""
    )
    press(page, "Add the selection as a line")
    press(page, "Add the poem to curated")
    line = re.compile(" ".join(words[:2]), re.IGNORECASE)
    expect(page.locator("#curated .verse")).to_have_text(line)
