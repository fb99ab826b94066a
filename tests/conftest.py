"""Fixtures for every test. Nothing here touches the developer's own data folder."""

import os
import secrets
import shutil
import tempfile
from pathlib import Path

import django
import pytest
from django.conf import settings as django_settings
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.browsers", "tests.installations"]

DATABASE_FIXTURES = {"db", "transactional_db", "new_installation", "django_db_setup"}


def pytest_configure(config):
    scratch = Path(tempfile.mkdtemp(prefix="versejury-tests-"))
    config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))
    # Models are slow to fit, so every home of the run shares one cache, across processes too.
    cache = Path(os.environ.setdefault("VERSEJURY_TEST_CACHE", str(scratch / "cache")))
    cache.mkdir(parents=True, exist_ok=True)
    home = scratch / "home"
    home.mkdir()
    (home / "cache").symlink_to(cache, target_is_directory=True)
    os.environ.pop("VERSEJURY_PUBLIC_URL", None)
    os.environ.update(
        VERSEJURY_HOME=str(home),
        VERSEJURY_SECRET_KEY=secrets.token_urlsafe(48),
        DJANGO_SETTINGS_MODULE="studyapp.settings",
        DJANGO_ALLOW_ASYNC_UNSAFE="true",  # Playwright keeps an event loop in the tests' thread.
    )
    database = django_settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        # On disk, so that a real server and real commands can share it with the test.
        database.setdefault("TEST", {})["NAME"] = str(home / "db.sqlite3")
    else:
        database.setdefault("TEST", {})["NAME"] = f"test_versejury_{secrets.token_hex(4)}"
    django.setup()
    config.addinivalue_line("markers", "database: uses the database; given automatically")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _forbid_skip((yield))


def _forbid_skip(report):
    """With VERSEJURY_TEST_STRICT, a test may skip only for want of the reference data."""
    strict = os.environ.get("VERSEJURY_TEST_STRICT")
    if strict and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if "shared" not in reason:
            report.outcome, report.longrepr = "failed", f"No test may skip in this run. {reason}"
    return report


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each worker has its own database already, and a suffix would hide it from the server."""


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """The test database, in the journal mode that versejury gives its own."""
    from django.db import connection

    if connection.vendor == "sqlite":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
