"""Headers, limits, error pages and logs."""

import logging

import pytest
from django.db import IntegrityError
from django.urls import path

from studyapp import urls
from studyapp.hosting.logs import DiscreetFormatter
from tests.studyapp.hosting.crowd import request
from tests.studyapp.studies import make_study

FORM = "application/x-www-form-urlencoded"


def failing_view(request, token):
    try:
        raise IntegrityError("duplicate key\nDETAIL: Key (id)=(" + "stored" + "-id) exists")
    except IntegrityError as error:
        raise KeyError(token, request.GET["PROLIFIC_PID"], request.POST["comment"]) from error


urlpatterns = [path("p/<token>/failing/", failing_view), *urls.urlpatterns]
handler500 = urls.handler500


@pytest.mark.parametrize("address", ["{link}", "/p/unknown/", "/signin/", "/nowhere/", "/health"])
def test_every_page_forbids_inline_code_and_other_hosts(client, db, address):
    headers = client.get(address.format(link=make_study().link)).headers
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == "'self'"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] in {"same-origin", "no-referrer"}


def test_participants_get_no_session_and_no_cached_page(client, db):
    response = client.get(make_study().link)
    assert "no-store" in response.headers["Cache-Control"]
    assert not hasattr(response.wsgi_request, "session")
    assert not response.cookies


@pytest.mark.parametrize(
    ("address", "limit"), [("/p/unknown/", 1_000_000), ("/signin/", 2_500_000)]
)
def test_the_limits_on_size_are_the_stated_ones(client, db, address, limit):
    assert client.post(address, b"a" * limit, FORM).status_code != 413
    refusal = client.post(address, b"a" * (limit + 1), FORM)
    assert refusal.status_code == 413
    assert f"{limit / 1e6:g} MB" in refusal.text


def test_the_server_refuses_a_huge_request_without_waiting_for_it(server):
    for address in ("/p/unknown/", "/signin/"):
        reply = request(server, address, method="POST", headers={"Content-Length": str(10**10)})
        assert reply.status == 413


def test_an_unknown_host_is_told_about_the_public_url(server, page, axe):
    reply = request(server, "/signin/", headers={"Host": "poems.example.org"})
    assert reply.status == 400
    assert "VERSEJURY_PUBLIC_URL" in reply.text
    page.set_content(reply.text)
    axe(page)


@pytest.mark.urls(__name__)
def test_a_crash_shows_a_page_and_logs_its_cause_but_nothing_of_the_participant(client, caplog):
    client.raise_request_exception = False
    caplog.handler.setFormatter(DiscreetFormatter())
    with caplog.at_level(logging.ERROR):
        response = client.post(
            "/p/Tok3nTok3n/failing/?PROLIFIC_PID=5f3a9c", {"comment": "my own words"}
        )
    assert response.status_code == 500
    assert "reload this page" in response.text
    for clue in ("/p/[hidden]", "failing_view", "IntegrityError: duplicate key", "KeyError"):
        assert clue in caplog.text
    for secret in ("Tok3n", "5f3a9c", "my own words", "stored-id"):
        assert secret not in caplog.text
