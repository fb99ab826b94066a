"""A real browser: the system's Chromium, driven by Playwright, and axe inside it."""

import os

import pytest

from tests.programs import program

CHROMIUM = (
    os.environ.get("VERSEJURY_TEST_CHROMIUM", "chromium"),
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
PATIENCE_MS = 60_000  # Generous, since only a failing test waits that long.


@pytest.fixture(scope="session")
def browser():
    executable = program(*CHROMIUM)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS // 2)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium
        chromium.close()
        from django.db import connections

        connections.close_all()  # Under Playwright's event loop, Django opens others of its own.


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own; takes the options of Playwright's `new_context`.

    A script error, or anything that the content security policy blocks, fails the test.
    """
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note_violation)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` fails if the page, as it stands, breaks any of axe's rules up to WCAG 2.2 AA."""
    from axe_playwright_python.sync_playwright import Axe

    checker = Axe()
    options = {
        "resultTypes": ["violations"],
        "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"],
        "preload": 0,  # It would fetch the stylesheets again. The options must be valid as JS.
    }

    def check(page):
        results = checker.run(page, options=options)
        assert not results.violations_count, f"{page.url}\n{results.generate_report()}"

    return check
