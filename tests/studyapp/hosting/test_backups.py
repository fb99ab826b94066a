import os
import shlex
import stat
import subprocess

from tests.installations import POSTGRESQL
from tests.processes import wait_until
from tests.programs import program
from tests.studyapp.hosting.crowd import Crowd, Participant, acknowledged_scores, stored_scores
from tests.studyapp.hosting.interruptions import run_until_written
from tests.studyapp.test_database import make_newer

TITLES = "SELECT title FROM studyapp_study"
UPLOADS = "SELECT path, name, data FROM studyapp_upload ORDER BY id"


def exported(installation):
    folder = installation.home.parent / "export"
    installation.run("export", "crowd", "--out", folder, "--private")
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_a_backup_taken_under_load_is_one_moment_and_participants_go_on_from_it(
    site, new_installation, tmp_path
):
    server, crowd = site.serve(), Crowd(site.link, seats=2)
    with crowd.rating(server):
        wait_until(lambda: crowd.has_rated(40), "some poems are rated")
        waiting = Participant(site.link).reach_a_poem(server)
        before = acknowledged_scores(list(crowd.participants))
        site.run("backup", tmp_path / "backup")
    assert crowd.ratings > len(before)

    elsewhere = new_installation()
    elsewhere.run("restore", tmp_path / "backup")
    restored = stored_scores(elsewhere)
    assert before.items() <= restored.items() <= stored_scores(site).items()
    assert len(waiting.finish(elsewhere.serve()).acknowledged) == 12


def test_a_backup_restores_elsewhere_to_an_identical_export(site, new_installation, tmp_path):
    server = site.serve()
    for seed in range(6):
        Participant(site.link, seed).finish(server)
    site.run("backup", tmp_path / "backup")
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o600
    assert [path.name for path in tmp_path.iterdir()] == ["backup"]

    elsewhere = new_installation()
    elsewhere.environment["VERSEJURY_SECRET_KEY"] = "another machine has another key " * 2
    elsewhere.run("restore", tmp_path / "backup")
    assert elsewhere.sql(UPLOADS) == site.sql(UPLOADS) != []
    original, copy = exported(site), exported(elsewhere)
    assert original["ratings.csv"].count(b"\n") == 1 + 6 * 12 * 3
    assert [name for name in original | copy if original.get(name) != copy.get(name)] == []


def test_restore_replaces_nothing_unless_told_and_then_keeps_what_it_replaced(site, tmp_path):
    site.run("backup", tmp_path / "backup")
    site.sql("UPDATE studyapp_study SET title = 'Later'")
    assert "--force" in site.run("restore", tmp_path / "backup", status=2).stderr

    server = site.serve()
    refusal = site.run("restore", tmp_path / "backup", "--force", status=2)
    assert "Stop every server" in refusal.stderr
    assert site.sql(TITLES) == [("Later",)]
    server.stop()

    said = site.run("restore", tmp_path / "backup", "--force").stdout
    assert site.sql(TITLES) == [("Crowd",)]
    (kept,) = (site.home / "backups").iterdir()
    assert str(kept) in said
    site.run("restore", kept, "--force")
    assert site.sql(TITLES) == [("Later",)]


def test_an_interrupted_restore_leaves_the_earlier_state(site, installation, tmp_path):
    site.sql("CREATE TABLE ballast AS SELECT a.trials FROM studyapp_place a, studyapp_poem b")
    site.sql("CREATE TABLE more_ballast AS SELECT * FROM ballast, studyapp_condition")
    site.run("backup", tmp_path / "backup")
    installation.sql("CREATE TABLE earlier AS SELECT 7 AS number")
    arguments = ["restore", tmp_path / "backup", "--force"]
    if POSTGRESQL:
        # Its session is ended after all the work, and before the commit.
        cut = "--command='SELECT pg_terminate_backend(pg_backend_pid())'"
        (tmp_path / "psql").write_text(f'#!/bin/sh\nexec {shlex.quote(program("psql"))} "$@" {cut}')
        (tmp_path / "psql").chmod(0o700)
        installation.run(*arguments, status=2, PATH=f"{tmp_path}:{os.environ['PATH']}")
    else:
        run_until_written(installation, (tmp_path / "backup").stat().st_size // 2, *arguments)
        assert installation.sql("PRAGMA integrity_check") == [("ok",)]
    assert installation.sql("SELECT * FROM earlier") == [(7,)]
    assert installation.sql(TITLES) == []

    installation.run(*arguments)
    assert installation.sql(TITLES) == [("Crowd",)]


def test_a_file_that_is_no_usable_backup_is_refused_by_name(site, new_installation, tmp_path):
    site.run("backup", tmp_path / "whole")
    whole = (tmp_path / "whole").read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) * 2 // 3])
    (tmp_path / "text").write_text("title = 'A protocol'\n")
    (tmp_path / "other").write_bytes(b"SQLite format 3\0" if POSTGRESQL else b"PGDMP")
    causes = {
        "cut": "damaged",
        "text": "not a file that `versejury backup` wrote",
        "other": "DATABASE_URL",
        "absent": "No such file",
    }
    for name, cause in causes.items():
        said = site.run("restore", tmp_path / name, "--force", status=2).stderr
        assert str(tmp_path / name) in said
        assert cause in said
    assert site.sql(TITLES) == [("Crowd",)]


def test_a_backup_from_a_newer_version_is_refused(site, installation, tmp_path):
    make_newer(site)
    if POSTGRESQL:
        dump = ["--format=custom", f"--file={tmp_path / 'newer'}", site.environment["DATABASE_URL"]]
        subprocess.run([program("pg_dump"), *dump], check=True)
    else:
        site.sql(f"VACUUM INTO '{tmp_path / 'newer'}'")
    assert "a newer versejury" in installation.run("restore", tmp_path / "newer", status=2).stderr
    assert installation.sql(TITLES) == []


def test_backup_overwrites_only_an_earlier_backup_and_never_with_nothing(
    site, installation, tmp_path
):
    (tmp_path / "notes.txt").write_text("mine")
    site.run("backup", tmp_path / "notes.txt", status=2)
    assert (tmp_path / "notes.txt").read_text() == "mine"

    site.run("backup", tmp_path / "nightly")
    site.run("backup", tmp_path / "nightly")
    nightly = (tmp_path / "nightly").read_bytes()
    assert "is empty" in installation.run("backup", tmp_path / "nightly", status=2).stderr
    assert (tmp_path / "nightly").read_bytes() == nightly

    assert "cannot write there" in site.run("backup", tmp_path / "no" / "such", status=2).stderr
    if not POSTGRESQL:
        assert "the database itself" in site.run("backup", site.database, status=2).stderr
