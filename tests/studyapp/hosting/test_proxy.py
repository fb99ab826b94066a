"""The site behind Caddy with TLS, set up by the public URL alone."""

import os
import re
import ssl
import subprocess
from http.client import HTTPSConnection
from types import SimpleNamespace

import pytest

from tests.processes import PATIENCE, free_port, wait_until
from tests.programs import program
from tests.studyapp.hosting.crowd import Participant, acknowledged_scores, request, stored_scores

CADDYFILE = """
{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    storage file_system {folder}
}}
https://localhost:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:{upstream}
}}
"""


@pytest.fixture
def proxied(site, tmp_path):
    caddy, port = program("caddy"), free_port()
    url = f"https://localhost:{port}"
    server = site.serve(VERSEJURY_PUBLIC_URL=url)
    config = tmp_path / "Caddyfile"
    config.write_text(CADDYFILE.format(folder=tmp_path, port=port, upstream=server.port))
    folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))

    def connect():
        trust = ssl.create_default_context(cafile=tmp_path / "pki/authorities/local/root.crt")
        return HTTPSConnection("localhost", port, context=trust, timeout=PATIENCE)

    def answers():
        assert process.poll() is None
        try:
            return request(proxy, "/health").status == 200
        except OSError:
            return False

    proxy = SimpleNamespace(url=url, connect=connect, server=server)
    with subprocess.Popen([caddy, "run", "--config", config], env=os.environ | folders) as process:
        try:
            wait_until(answers, "Caddy has its certificate")
            yield proxy
        finally:
            process.kill()


def test_a_study_runs_over_tls_and_a_researcher_signs_in(site, proxied, new_page):
    participant = Participant(site.link).finish(proxied)
    assert stored_scores(site) == acknowledged_scores([participant])
    assert "max-age=" in participant.reply.headers["Strict-Transport-Security"]

    plain = request(proxied.server, site.link)
    assert (plain.status, plain.headers["Location"]) == (301, proxied.url + site.link)
    assert request(proxied.server, "/health", headers={"Host": "balancer.invalid"}).status == 200

    page = new_page(ignore_https_errors=True)  # The certificate was verified above.
    (link,) = re.findall(rf"{proxied.url}/signin/\S+", proxied.server.output)
    page.goto(link)
    with page.expect_response(lambda response: response.request.method == "POST") as sent:
        page.locator("main form button").first.click()
    assert sent.value.status == 302
    page.wait_for_url(lambda url: url != link)
    cookies = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies()}
    assert cookies["versejury_session"]
    assert all(cookies.values())
    page.goto(f"{proxied.url}/studies/crowd/")
    assert proxied.url + site.link in page.content()
    assert proxied.server.log == ""


def test_the_deployment_check_is_clean(installation):
    result = installation.run(
        *("check", "--deploy", "--fail-level", "WARNING"),
        VERSEJURY_PUBLIC_URL="https://poems.example.org",
        VERSEJURY_SECRET_KEY=os.environ["VERSEJURY_SECRET_KEY"]
        if "DATABASE_URL" in os.environ
        else "",
    )
    assert "no issues" in result.stdout
