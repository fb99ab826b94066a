import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlencode

import psutil
import pytest

from tests.installations import POSTGRESQL
from tests.processes import PATIENCE, Server, free_port, is_running, wait_until
from tests.studyapp.hosting.crowd import (
    Participant,
    acknowledged_scores,
    request,
    stored_scores,
)


def job_workers(server):
    parent, *children = server.family()
    try:
        return [child for child in children if is_running(child) and child.nice() > parent.nice()]
    except psutil.NoSuchProcess:
        return []


def page_workers(server):
    return [
        child
        for child in server.family()[1:]
        if is_running(child) and any(s.status == "LISTEN" for s in child.net_connections("tcp"))
    ]


def test_serve_prints_a_first_sign_in_link_only_while_nobody_has_a_password(site):
    server = site.serve()
    assert f"{server.url}{site.link}" in server.output
    (link,) = re.findall(rf"{server.url}(/signin/\S+)", server.output)
    assert request(server, link).status == 200
    assert server.url in site.run("signin").stdout

    site.sql("UPDATE studyapp_researcher SET password = 'pbkdf2_sha256$1$salt$hash'")
    assert "/signin/" not in server.restart().output


def test_it_listens_on_loopback_alone_and_refuses_to_share_its_port(installation):
    server = installation.serve()
    (worker,) = page_workers(server)
    listening = {s.laddr for s in worker.net_connections("tcp") if s.status == "LISTEN"}
    assert listening == {("127.0.0.1", server.port)}
    said = installation.run("serve", "--port", server.port, status=2).stderr
    assert f"port {server.port} is in use" in said


def test_of_two_servers_that_start_together_on_a_port_one_is_refused(installation):
    def start(server):
        try:
            return server.start().process.poll()
        except AssertionError:
            return server.process.returncode

    port = free_port()
    installation.servers += [Server(installation.environment, port=port) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(start, installation.servers)) == {None, 2}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_its_children_end_with_it(installation, how):
    server = installation.serve()
    wait_until(lambda: job_workers(server), "the job worker runs")
    family = server.family()
    with closing(server.connect()) as idle:
        idle.connect()
        server.process.send_signal(how)
        assert server.process.wait(PATIENCE) == (-how if how == signal.SIGKILL else 0)
    wait_until(lambda: not any(map(is_running, family)), "its children have ended")
    assert server.log == ""


def test_workers_that_die_are_replaced(installation):
    server = installation.serve()
    (jobs,) = wait_until(lambda: job_workers(server), "the job worker runs")
    (pages,) = page_workers(server)
    jobs.kill()
    pages.kill()
    wait_until(lambda: set(job_workers(server)) - {jobs}, "another job worker runs")
    wait_until(lambda: set(page_workers(server)) - {pages}, "another worker listens")
    assert request(server, "/health").text == "ok\n"


def test_phones_that_stall_while_sending_hold_nobody_up_and_store_no_half(site):
    server = site.serve()
    slow = Participant(site.link).reach_a_poem(server)
    path, fields = slow.form()
    body = urlencode(fields)
    start = (
        f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body) + 9}\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}"
    )
    with ExitStack() as stack:
        for _ in range(8):
            phone = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            phone.sendall(start.encode())
        quick = Participant(site.link).finish(server)
    last = Participant(site.link).finish(server)
    assert stored_scores(site) == acknowledged_scores([quick, last])


def test_a_participant_passes_between_two_servers(site, new_installation):
    other = new_installation()  # With PostgreSQL, the two have only the database in common.
    other.environment["DATABASE_URL"] = (
        site.environment["DATABASE_URL"] if POSTGRESQL else f"sqlite:///{site.database}"
    )
    servers = [site.serve(), other.serve()]
    participant = Participant(site.link)
    for turn in range(10):
        participant.step(servers[turn % 2])

    path, fields = participant.form()
    participant.step(servers[0])
    assert request(servers[1], path, fields).status == 200  # The same form, sent again.
    servers[0].kill()
    participant.finish(servers[1])
    assert len(participant.acknowledged) == 12
    assert stored_scores(site) == acknowledged_scores([participant])


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--port", "70000"], "from 0 to 65535"),
        (["--workers", "0"], "from 1 to 64"),
        (["--host", "a..b"], "one of this machine's addresses"),
    ],
)
def test_a_bad_option_is_refused_with_its_remedy(installation, options, remedy):
    assert remedy in installation.run("serve", *options, status=2).stderr
