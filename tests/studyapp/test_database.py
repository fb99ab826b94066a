import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from django.core.management import call_command
from django.db import connection

from tests.installations import POSTGRESQL
from tests.studyapp.hosting.interruptions import run_until_statement

SESSIONS = "SELECT name FROM django_migrations WHERE app = 'sessions'"


def make_older(installation):
    """Takes one migration back, as the release before it would have left the database."""
    command = [sys.executable, "-m", "django", "migrate", "sessions", "zero"]
    subprocess.run(command, env=installation.environment, check=True, capture_output=True)


def make_newer(installation):
    installation.sql(
        "INSERT INTO django_migrations (app, name, applied) "
        "VALUES ('studyapp', '9999_later', '2099-01-01 00:00:00')"
    )


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def test_commands_that_start_together_make_one_database(new_installation):
    fresh = new_installation()
    with ThreadPoolExecutor() as pool:
        list(pool.map(fresh.run, ["status", "migrate", "status"]))
    assert fresh.sql(SESSIONS) == [("0001_initial",)]
    if not POSTGRESQL:
        assert fresh.sql("PRAGMA journal_mode") == [("wal",)]
        assert stat.S_IMODE(fresh.database.stat().st_mode) == 0o600


def test_a_first_start_that_is_killed_leaves_no_half_of_a_database(new_installation):
    fresh = new_installation()
    run_until_statement(fresh, 'CREATE TABLE "studyapp_rating"', "status")
    fresh.run("status")
    assert fresh.sql("SELECT count(*) FROM studyapp_rating") == [(0,)]


def test_an_older_database_is_refused_until_it_is_backed_up_and_upgraded(installation):
    make_older(installation)
    assert "Run `versejury migrate`" in installation.run("status", status=2).stderr
    assert installation.sql(SESSIONS) == []

    said = installation.run("migrate").stderr
    (backup,) = (installation.home / "backups").iterdir()
    assert str(backup) in said
    assert installation.sql(SESSIONS) == [("0001_initial",)]

    installation.run("restore", backup, "--force")
    assert installation.sql(SESSIONS) == []


def test_a_newer_database_is_refused(installation):
    make_newer(installation)
    for command in (["status"], ["migrate"], ["serve", "--port", "0"]):
        assert "a newer versejury" in installation.run(*command, status=2).stderr


def test_a_database_that_cannot_be_opened_is_named_without_a_traceback(new_installation):
    broken = new_installation()
    if POSTGRESQL:
        broken.environment["DATABASE_URL"] += "_absent"
    else:
        broken.database.write_text("not a database\n" * 100)
    said = broken.run("status", status=2).stderr
    assert str(broken.database) in said
    assert said.count("\n") == 1


def test_every_commit_is_synced(db):
    query, full = ("SHOW synchronous_commit", "on") if POSTGRESQL else ("PRAGMA synchronous", 2)
    with connection.cursor() as cursor:
        cursor.execute(query)
        assert cursor.fetchall() == [(full,)]
