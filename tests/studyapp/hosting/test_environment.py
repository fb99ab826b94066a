import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from studyapp.hosting import environment
from studyapp.hosting.addresses import public_url, remember_address
from userfiles.errors import UserError


@pytest.fixture
def empty_home(monkeypatch, tmp_path):
    monkeypatch.setenv("VERSEJURY_HOME", str(tmp_path))
    monkeypatch.delenv("VERSEJURY_SECRET_KEY")
    return tmp_path


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://poems.example.org", "https://poems.example.org"),
        (" HTTPS://Poems.Example.org:443/ ", "https://poems.example.org"),
        ("http://[::1]:8080/", "http://[::1]:8080"),
        ("https://poesía.example", "https://xn--poesa-2sa.example"),
        ("", ""),
    ],
)
def test_the_public_url_is_spelt_as_a_browser_sends_it(monkeypatch, typed, origin):
    monkeypatch.setenv("VERSEJURY_PUBLIC_URL", typed)
    assert environment.public_origin() == origin


@pytest.mark.parametrize(
    "typed",
    [
        "poems.example.org",
        "https://example.org/poems",
        "https://example.org:x",
        "ftp://example.org",
        "https://",
        "https://my poems.example.org",
    ],
)
def test_a_public_url_that_cannot_work_is_refused(monkeypatch, typed):
    monkeypatch.setenv("VERSEJURY_PUBLIC_URL", typed)
    with pytest.raises(UserError, match="a scheme and a host, and no path"):
        environment.public_origin()


@pytest.mark.parametrize(
    "url", ["mysql://me:hunter2@localhost/db", "postgres://me:hunter2@localhost", "sqlite://", "db"]
)
def test_a_bad_database_url_is_refused_without_showing_its_password(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(UserError, match="DATABASE_URL must look like") as refusal:
        environment.database()
    assert "hunter2" not in str(refusal.value)


def test_one_private_key_is_made_however_many_ask_at_once(empty_home):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(lambda _: environment.secret_key(shared=False), range(32)))
    assert len(key) == 64
    assert stat.S_IMODE((empty_home / "secret-key").stat().st_mode) == 0o600


def test_servers_that_share_a_database_must_be_given_a_long_key(empty_home, monkeypatch):
    with pytest.raises(UserError, match="VERSEJURY_SECRET_KEY"):
        environment.secret_key(shared=True)
    monkeypatch.setenv("VERSEJURY_SECRET_KEY", "secret")
    with pytest.raises(UserError, match="50 or more"):
        environment.secret_key(shared=False)


def test_links_follow_the_public_url_then_the_request_then_the_last_server(
    empty_home, rf, settings
):
    assert public_url("/s/a/") == "http://127.0.0.1:8000/s/a/"
    remember_address("::1", 8123)
    assert public_url("/s/a/") == "http://[::1]:8123/s/a/"
    request = rf.get("/", headers={"Host": "localhost:9000"})
    assert public_url("/s/a/", request) == "http://localhost:9000/s/a/"
    settings.PUBLIC_URL = "https://poems.example.org"
    assert public_url("/s/a/", request) == "https://poems.example.org/s/a/"
