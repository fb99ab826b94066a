"""`gutenberg:ID`, against a stand-in mirror on this machine."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from generation.corpus import read_corpus
from generation.reading import gutenberg
from tests.generation.reading.samples import LINES, published, titled
from userfiles.errors import UserError

BOOK = published(titled()).encode()
PATH = "/cache/epub/1234/pg1234.txt"


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.pages, server.pauses = [], {PATH: (200, {}, BOOK)}, []
        clock = SimpleNamespace(
            time=time.time, monotonic=time.monotonic, sleep=server.pauses.append
        )
        monkeypatch.setattr(gutenberg, "time", clock)
        monkeypatch.setenv("VERSEJURY_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv(gutenberg.MIRROR_VARIABLE, f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_book_is_downloaded_once(mirror):
    assert read_corpus("gutenberg:1234").lines == read_corpus("Gutenberg: 1234").lines == LINES
    assert mirror.asked == [PATH]


@pytest.mark.parametrize(("number", "path"), [(1234, "/1/2/3/1234/1234-8.txt"), (7, "/0/7/7.txt")])
def test_a_mirror_may_hold_only_the_posted_files(mirror, number, path):
    mirror.pages = {path: (200, {}, BOOK)}
    assert read_corpus(f"gutenberg:{number}").lines == LINES


def test_there_is_a_pause_between_books(mirror):
    mirror.pages["/cache/epub/5/pg5.txt"] = (200, {}, BOOK)
    read_corpus("gutenberg:1234", "gutenberg:5")
    assert mirror.pauses[0] == 0
    assert 0 < mirror.pauses[1] <= 2


def test_a_redirect_within_the_mirror_is_followed(mirror):
    mirror.pages = {PATH: (302, {"Location": "/moved.txt"}, b""), "/moved.txt": (200, {}, BOOK)}
    assert read_corpus("gutenberg:1234").lines == LINES


def test_a_redirect_to_another_host_is_not(mirror):
    # The same stand-in under another name, so that a failure of the guard would go nowhere else.
    elsewhere = f"http://localhost:{mirror.server_port}/moved.txt"
    mirror.pages = {PATH: (302, {"Location": elsewhere}, b""), "/moved.txt": (200, {}, BOOK)}
    with pytest.raises(UserError, match="answered 302"):
        read_corpus("gutenberg:1234")
    assert mirror.asked == [PATH]


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ((404, {}, b""), "has no such book"),
        ((429, {}, b""), "answered 429.*VERSEJURY_GUTENBERG_MIRROR"),
        ((200, {"Content-Type": "text/html"}, b"<p>Sign in</p>"), "did not send the whole book"),
        ((200, {"Content-Length": 99_999}, BOOK), "did not send the whole book"),
        ((200, {}, BOOK * 20), "passed the limit"),
    ],
)
def test_a_failed_download_is_explained_and_not_cached(mirror, monkeypatch, page, message):
    monkeypatch.setattr(gutenberg, "MAX_BOOK_BYTES", 10 * len(BOOK))
    mirror.pages[PATH] = page
    with pytest.raises(UserError, match=message):
        read_corpus("gutenberg:1234")
    mirror.pages[PATH] = (200, {}, BOOK)
    assert read_corpus("gutenberg:1234").lines == LINES


@pytest.mark.parametrize("source", ["gutenberg:", "gutenberg:0", "gutenberg:12/../3"])
def test_only_a_number_names_a_book(mirror, source):
    with pytest.raises(UserError, match="no book number"):
        read_corpus(source)
    assert mirror.asked == []


@pytest.mark.parametrize("address", ["https://www.gutenberg.org/", "mirror.example"])
def test_only_a_mirror_is_asked(mirror, monkeypatch, address):
    monkeypatch.setattr(gutenberg, "_download", lambda *args: pytest.fail("it tried to download"))
    monkeypatch.setenv(gutenberg.MIRROR_VARIABLE, address)
    with pytest.raises(UserError, match="is not a mirror"):
        read_corpus("gutenberg:1234")
