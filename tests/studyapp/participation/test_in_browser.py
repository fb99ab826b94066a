"""Participants' pages in Chromium, against the real server."""

import csv
import io
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from studyapp.exports import export_files
from studyapp.models import Participant, Rating, Trial
from studyapp.participation.links import panel_link
from studyapp.participation.payments import approval_list
from studyapp.studies import close_study, pause_study
from tests.studyapp.participation.browsing import (
    EVERYTHING,
    PHONE,
    choose,
    finish,
    go_on,
    reach_a_poem,
)
from tests.studyapp.studies import make_study

SHORT = {"poems_per_participant": 3}
CRITERIA = ("readability", "content", "emotion")


def scores_by_trial():
    trials = Trial.objects.order_by("step").prefetch_related("ratings")
    return [sorted(rating.score for rating in trial.ratings.all()) for trial in trials]


def heading(page):
    return page.locator("h1")


def test_the_export_holds_exactly_what_was_chosen(server, page):
    study = make_study(design={"poems_per_participant": 6})
    reach_a_poem(page, server.url + study.link)
    given = set()
    for trial in range(6):
        expect(page.locator(":checked")).to_have_count(0)
        scores = [1 + (trial + 2 * at) % 5 for at in range(3)]
        text = page.locator(".poem").inner_text()
        given |= {(text, str(trial + 1), *pair) for pair in zip(CRITERIA, scores, strict=True)}
        choose(page, *scores)
        go_on(page)
    assert page.locator("#code").inner_text() == Participant.objects.get().completion_code

    files = export_files(study)
    ratings, poems = (
        list(csv.DictReader(io.StringIO(files[name].decode("utf-8-sig"))))
        for name in ("ratings.csv", "poems.csv")
    )
    texts = {poem["poem"]: poem["text"] for poem in poems}
    exported = [(texts[r["poem"]], r["position"], r["criterion"], int(r["score"])) for r in ratings]
    assert sorted(exported) == sorted(given)


@contextmanager
def stand_in():
    """Plays the recruiting service, and keeps the addresses that it is sent to."""
    visited = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            visited.append((self.path, self.headers["Referer"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<link rel=icon href=data:,><h1>Credited</h1>")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as service:
        Thread(target=service.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{service.server_port}", visited
        finally:
            service.shutdown()


@pytest.mark.parametrize(
    ("recruiting", "path", "placeholder", "sent"),
    [
        (
            {"route": "prolific", "completion_code": "C0DE"},
            "/submissions/complete?cc={code}",
            "{{%PROLIFIC_PID%}}",
            {"cc": ["C0DE"]},
        ),
        (
            {"route": "sona"},
            "/webstudy_credit.aspx?experiment_id=7&credit_token=t0k&survey_code=XXXX",
            "%SURVEY_CODE%",
            {"experiment_id": ["7"], "credit_token": ["t0k"], "survey_code": ["4711"]},
        ),
    ],
    ids=["Prolific", "SONA"],
)
def test_from_a_services_link_and_back_on_two_phones(
    server, new_page, recruiting, path, placeholder, sent
):
    with stand_in() as (service, visited):
        study = make_study(design=SHORT, recruiting=recruiting | {"return_url": service + path})
        link = panel_link(study, server.url).replace(placeholder, "4711")
        link = link.replace("{{%STUDY_ID%}}", "s1").replace("{{%SESSION_ID%}}", "s2")
        first, second = new_page(**PHONE), new_page(**PHONE)
        reach_a_poem(first, link)
        choose(first)
        go_on(first)
        second.goto(link)
        expect(heading(second)).to_have_text("Poem 2 of 3")
        finish(second)
        assert not visited
        second.locator("#return").tap()
        expect(heading(second)).to_have_text("Credited")
    ((address, referer),) = visited
    assert (parse_qs(urlsplit(address).query), referer) == (sent, None)
    assert approval_list(study).split() == ["4711"]
    assert Rating.objects.count() == 9


@pytest.fixture(params=[True, False], ids=["script", "no script"])
def at_a_poem(request, server, new_page):
    page = new_page(java_script_enabled=request.param)
    reach_a_poem(page, server.url + make_study(design=SHORT).link)
    return page


def test_a_double_click_stores_one_rating_and_skips_no_poem(at_a_poem):
    choose(at_a_poem, 4)
    at_a_poem.locator("form button").dblclick()
    expect(heading(at_a_poem)).to_have_text("Poem 2 of 3")
    finish(at_a_poem)
    assert scores_by_trial() == [[4] * 3, [3] * 3, [3] * 3]


def test_reloading_and_going_back_store_nothing_more(at_a_poem):
    page, address = at_a_poem, at_a_poem.url
    choose(page, 5)
    go_on(page)
    page.reload()
    expect(heading(page)).to_have_text("Poem 2 of 3")
    page.get_by_role("link", name="About this study").click()
    page.wait_for_url("**/about/")
    page.goto(address)
    page.go_back()
    page.go_forward()
    expect(heading(page)).to_have_text("Poem 2 of 3")
    finish(page)
    assert scores_by_trial() == [[5] * 3, [3] * 3, [3] * 3]


def test_back_to_the_consent_page_offers_to_go_on_and_admits_nobody_twice(server, page):
    reach_a_poem(page, server.url + make_study(design=SHORT).link)
    choose(page, 5)
    go_on(page)
    page.go_back()
    page.get_by_role("link", name="Continue where you left off").click()
    expect(heading(page)).to_have_text("Poem 2 of 3")
    assert (Participant.objects.count(), scores_by_trial()) == (1, [[5] * 3])


def test_of_two_tabs_the_first_answer_stands(at_a_poem):
    other = at_a_poem.context.new_page()
    other.goto(at_a_poem.url)
    for tab, score in ((at_a_poem, 1), (other, 5)):
        choose(tab, score)
        go_on(tab)
    expect(other.get_by_role("status")).to_contain_text("your first answer stands")
    finish(other)
    assert scores_by_trial() == [[1] * 3, [3] * 3, [3] * 3]


def test_a_dropped_connection_keeps_the_answers_for_another_try(server, page):
    reach_a_poem(page, server.url + make_study(design=SHORT).link)
    choose(page, 1, 2, 5)
    page.context.set_offline(True)
    page.locator("form button").click()
    expect(page.get_by_role("alert")).to_contain_text("Your answers are still here")
    expect(page.locator(":checked")).to_have_count(3)
    page.context.set_offline(False)
    go_on(page)
    assert scores_by_trial() == [[1, 2, 5]]


def test_the_keyboard_is_enough(server, page):
    page.goto(server.url + make_study(design=SHORT).link)
    for following in ("What to do", "Poem 1 of 3"):
        page.wait_for_load_state()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(heading(page)).to_have_text(following)
    for following in ("Poem 2 of 3", "Poem 3 of 3", "Thank you"):
        page.keyboard.type("154\n")
        expect(heading(page)).to_have_text(following)
    assert scores_by_trial() == [[1, 4, 5]] * 3


@pytest.mark.parametrize(
    ("language", "look"),
    [
        ("en", PHONE),
        ("uk", PHONE | {"color_scheme": "dark"}),
        ("es", {"viewport": {"width": 640, "height": 400}, "device_scale_factor": 2}),  # 200% zoom
        ("hi", {"color_scheme": "dark"}),
    ],
)
def test_every_page_meets_axe_and_fits_its_screen(server, new_page, axe, language, look):
    study = make_study(poems=9, prompts=True, language=language, **EVERYTHING)
    page = new_page(**look)

    def check():
        axe(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    page.goto(server.url + study.link)
    finish(page, check)
    last = page.url
    pause_study(study)
    for address in (last + "about/", last + "withdraw/", server.url + study.link, last + "x/"):
        page.goto(address)
        check()
    close_study(study)
    page.goto(last)
    expect(page.locator("figcaption")).to_have_count(12)
    check()


def test_a_long_line_wraps_with_a_hanging_indent(server, new_page):
    study = make_study(instructions={"practice": ["On and " * 20 + "on,\nand stop."]})
    page = new_page(**PHONE)
    reach_a_poem(page, server.url + study.link)
    lefts = page.locator(".poem").evaluate(
        """poem => {
            const texts = document.createTreeWalker(poem, NodeFilter.SHOW_TEXT), lefts = [];
            while (texts.nextNode()) {
                if (!texts.currentNode.data.trim()) continue;
                const range = new Range();
                range.selectNode(texts.currentNode);
                for (const row of range.getClientRects()) if (row.width > 20) lefts.push(row.left);
            }
            return lefts;
        }"""
    )
    assert lefts[0] == lefts[-1] < min(lefts[1:-1])


def test_a_trial_page_is_light(server, new_page):
    first = new_page()
    reach_a_poem(first, server.url + make_study().link)
    page, loaded = new_page(), []
    page.on("requestfinished", lambda request: loaded.append(request))

    def weight():
        page.wait_for_load_state("networkidle")
        sizes = [loaded.pop().sizes() for _ in list(loaded)]
        return sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)

    page.goto(first.url)
    cold = weight()
    choose(page)
    go_on(page)
    warm = weight()
    print(f"{cold} bytes at first, {warm} after")
    assert 1_000 < warm < 5_000 < cold < 20_000
