"""Crashes, full disks and lost connections, against the real server and the real database."""

import random
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from tests.installations import POSTGRESQL, administer
from tests.processes import wait_until
from tests.studyapp.hosting.crowd import (
    Crowd,
    Participant,
    acknowledged_scores,
    open_study,
    request,
    scores,
    stored_scores,
    write_protocol,
)
from tests.studyapp.hosting.interruptions import run_until_file_event, run_until_statement

KILLS = 20


def test_killing_the_server_under_load_loses_no_acknowledged_rating(site):
    server, crowd, rng = site.serve(), Crowd(site.link, seats=8), random.Random(1)
    for _ in range(KILLS):
        with crowd.rating(server):
            enough = crowd.ratings + rng.randint(10, 40)
            wait_until(lambda enough=enough: crowd.has_rated(enough), "more poems are rated")
            server.kill()
        assert crowd.ratings >= enough
        server.start()
    for participant in crowd.seated:
        participant.reload(server)
        participant.finish(server)

    stored, acknowledged = stored_scores(site), acknowledged_scores(crowd.participants)
    assert acknowledged.items() <= stored.items()
    # A rating may be committed in the instant before its answer is sent: one a seat, at most.
    assert len(stored) - len(acknowledged) <= KILLS * len(crowd.seated)
    assert len(stored) == 12 * len(crowd.participants)
    assert {len(given) for given in stored.values()} == {3}
    assert server.log == ""


def test_workers_that_race_give_each_place_once(installation):
    link = open_study(installation, participants=48, poems=2)
    server = installation.serve("serve", "--workers", "3")
    participants = [Participant(link, seed) for seed in range(64)]
    for participant in participants:
        participant.reload(server)

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda one: one.send(server, *one.form()), participants))
        admitted = [participant for participant in participants if participant.token]
        assert len(admitted) == 48
        assert all(participant.reply.status < 500 for participant in participants)
        places = installation.sql("SELECT place_id FROM studyapp_participant")
        assert len(set(places)) == len(places) == 48
        list(pool.map(lambda one: one.finish(server), admitted))
    assert stored_scores(installation) == acknowledged_scores(admitted)
    assert server.log == ""


def test_a_lecture_hall_behind_one_address_gets_in_at_once(site):
    server = site.serve()
    first = Participant(site.link)
    first.reload(server)
    path, fields = first.form()
    forms = [fields | {"ticket": f"{number:032x}"} for number in range(1000)]
    with ThreadPoolExecutor(100) as pool:
        replies = list(pool.map(lambda form: request(server, path, form), forms))
    assert {reply.status for reply in replies} <= {302, 303}
    assert site.sql("SELECT count(DISTINCT place_id) FROM studyapp_participant") == [(1000,)]


@contextmanager
def full_disk(site, server):
    if POSTGRESQL:
        # PostgreSQL's own error for a full disk, raised where a full disk would: at the commit.
        site.sql(
            "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS "
            "'BEGIN RAISE disk_full; END'; CREATE CONSTRAINT TRIGGER full_disk AFTER INSERT ON "
            "studyapp_rating INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION full_disk()"
        )
        yield
        site.sql("DROP FUNCTION full_disk CASCADE")
        return
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("this system cannot limit the writes of a running process")
    family = server.family()
    for process in family:
        process.rlimit(psutil.RLIMIT_FSIZE, (20_000, psutil.RLIM_INFINITY))  # Room for the log.
    yield
    for process in family:
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))


@contextmanager
def lost_connection(site, server):
    administer(f"ALTER DATABASE {site.database} ALLOW_CONNECTIONS false")
    administer(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
        f"WHERE datname = '{site.database}' AND backend_type = 'client backend'"
    )
    assert request(server, "/health").status == 503
    yield
    administer(f"ALTER DATABASE {site.database} ALLOW_CONNECTIONS true")


@pytest.mark.parametrize("fault", [full_disk, lost_connection] if POSTGRESQL else [full_disk])
def test_a_failed_commit_keeps_the_answers_and_gives_no_code(site, fault):
    server = site.serve()
    participant = Participant(site.link).reach_a_poem(server)
    while len(participant.acknowledged) < 11:
        participant.step(server)
    last_poem, (path, fields) = participant.poem, participant.form()

    with fault(site, server):
        for _ in range(2):
            assert participant.send(server, path, fields).status == 503
            assert not participant.finished
            path, kept = participant.form()
            assert scores(kept) == scores(fields)
            fields = kept
    assert len(stored_scores(site)) == 11

    assert participant.send(server, path, fields).status == 200
    assert participant.finished
    assert stored_scores(site)[participant.token, last_poem] == scores(fields)
    assert request(server, "/health").status == 200
    assert "ERROR" in server.log
    assert participant.token not in server.log


def test_a_killed_create_leaves_no_study(installation, tmp_path):
    protocol = write_protocol(tmp_path, participants=6)
    # Places are the last of a study's rows: its uploads, conditions and poems are written by now.
    run_until_statement(installation, 'INSERT INTO "studyapp_place"', "create", protocol, "--open")
    for table in ("study", "upload", "condition", "poem"):
        assert installation.sql(f"SELECT count(*) FROM studyapp_{table}") == [(0,)]
    installation.run("create", protocol, "--open")
    assert installation.sql("SELECT name, state FROM studyapp_study") == [("crowd", "open")]


def test_an_interrupted_export_leaves_the_earlier_one(site, tmp_path):
    def contents():
        shown = (
            path
            for path in tmp_path.rglob("*")
            if "/." not in str(path.relative_to(tmp_path.parent))
        )
        return {path: path.read_bytes() for path in shown if path.is_file()}

    export = ["export", "crowd", "--out", tmp_path]
    site.run(*export)
    earlier = contents()
    for event, how in (("open", signal.SIGKILL), ("os.rename", signal.SIGINT)):
        run_until_file_event(site, event, tmp_path, 8, how, *export, "--private")
        assert contents() == earlier
    site.run(*export, "--private")
    assert contents() != earlier
