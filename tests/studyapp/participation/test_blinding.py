"""Every byte that the real server sends a participant."""

import re
from collections import defaultdict

import lxml.html
import pytest

from studyapp.protocol import validate_protocol
from studyapp.studies import create_study
from tests.studyapp.participation.browsing import EVERYTHING, finish
from tests.studyapp.studies import NAMES, THINGS, poem_text
from userfiles.files import UserFile
from userfiles.tables import csv_bytes


def planted_study():
    """Whatever could tell a poem's source begins with "zq"."""
    files, conditions = {}, []
    for at, name in enumerate(NAMES[:3]):
        rows = [
            (poem_text(at, n), f"Title {n}", f"zqauthor{at}", f"zqtitle{at}", f"zqmodel{at}")
            for n in range(9)
        ]
        data = csv_bytes(["text", "prompt", "author", "title", "model"], rows)
        files[f"{name}.csv"] = [UserFile(f"{name}.csv", data)]
        about = {"description": f"zqabout{at}", "factors": {"zqkind": f"zq{at}"}, "human": not at}
        conditions.append({"name": name, "poems": f"{name}.csv", **about})
    table = {"title": "zqstudy", "conditions": conditions, **EVERYTHING}
    return create_study(validate_protocol(table), files, opening=True)


def without_its_poems(body):
    """And without what counts the trials, which is the same for every participant."""
    page = lxml.html.fromstring(body)
    things = [
        thing
        for poem in page.find_class("poem")
        for thing in THINGS
        if thing in poem.text_content()
    ]
    for part in page.xpath("//*[@class='poem' or @class='prompt']"):
        part[:], part.text = [], ""
    return lxml.html.tostring(page), things


@pytest.mark.parametrize("script", [True, False])
def test_nothing_but_a_poem_tells_its_condition(server, new_page, script):
    study, exchanges = planted_study(), []
    at_step = defaultdict(set)
    conditions_at_step = defaultdict(set)

    def record(route):
        response = route.fetch(max_redirects=0)
        exchanges.append((response.url, response.headers, response.text()))
        if response.status == 303:  # The browser follows it without coming past here.
            following = route.fetch(url=server.url + response.headers["location"], method="GET")
            exchanges.append((following.url, following.headers, following.text()))
        route.fulfill(response=response)

    for _ in range(4):
        page = new_page(java_script_enabled=script)
        page.route("**/*", record)
        page.goto(server.url + study.link)
        finish(page)
        for address in (page.url + "about/", page.url + "withdraw/"):
            page.goto(address)
        page.unroute_all(behavior="wait")

    assert "zq" not in repr(exchanges).lower()
    for _, headers, body in exchanges:
        rest, things = without_its_poems(body) if 'class="poem"' in body else (b"", [])
        if things:
            # The attention check falls at random, so a kind of page is known by its question.
            kind = re.search(rb"<legend>.*?</legend>", rest)[0], b"question is different" in rest
            rest = re.sub(rb'(Poem|Page) \d+|(name="step"|progress) value="\d+"', b"", rest)
            same = {k: v for k, v in headers.items() if k not in ("date", "content-length")}
            at_step[kind].add((rest, repr(sorted(same.items()))))
            conditions_at_step[kind].update(things)
    assert len({kind for kind, _ in at_step}) == 3
    assert all(len(things) > 1 for things in conditions_at_step.values())
    for pages in at_step.values():
        assert min(pages) == max(pages)
