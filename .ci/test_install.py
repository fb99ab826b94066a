"""Installs versejury as its users do, outside the checkout, and runs the demo from there."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import lxml.html
import pytest

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.processes import Server  # noqa: E402
from tests.studyapp.hosting.crowd import Participant, request  # noqa: E402

UV = shutil.which("uv", path=Path(sys.executable).parent)
PACKAGES = ("studyapp", "generation", "analysis", "userfiles")


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def from_wheel(folder):
    run(UV, "build", "--out-dir", folder, ROOT)  # By way of the source archive, so both are tried.
    return next(folder.glob("*.whl"))


def from_git(folder):
    """From a copy, since the checkout may be shallow or on no branch."""
    for name in run("git", "ls-files", cwd=ROOT).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "A copy"]):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_the_demo_runs_from_a_clean_installation(source, tmp_path):
    venv, work = tmp_path / "venv", tmp_path / "work"
    work.mkdir()
    run(UV, "venv", "--python", sys.executable, venv)
    pins = ("--constraint", ROOT / "constraints.txt")
    run(UV, "pip", "install", "--python", venv, *pins, source(tmp_path / "source"), cwd=work)

    (installed,) = venv.glob("lib/*/site-packages")
    for name in run("git", "ls-files", *PACKAGES, "fixtures", cwd=ROOT).splitlines():
        assert (installed / re.sub("^fixtures", "studyapp/fixtures", name)).is_file()

    versejury = venv / "bin" / "versejury"
    environment = {"PATH": os.defpath, "HOME": str(work), "VERSEJURY_HOME": str(work / "home")}
    with closing(Server(environment, "demo", command=[versejury])) as server:
        server.start()
        link = re.search(r"/s/\w+/", server.output)[0]
        trial = Participant(link).reach_a_poem(server)
        trial.step(server)
        pages = [trial.reply, request(server, "/signin/")]
        for page in pages:
            files = lxml.html.fromstring(page.text).xpath("//link/@href | //script/@src")
            statuses = {request(server, name).status for name in files if name.startswith("/")}
            assert statuses == {200}

        (work / "poems.csv").write_text("text\nUna rosa en el agua\nUn ala sobre el mar\n")
        (work / "otros.csv").write_text("text\nLa luna se despide\nEl viento vuelve solo\n")
        conditions = '[{name = "a", poems = "poems.csv"}, {name = "b", poems = "otros.csv"}]'
        (work / "es.toml").write_text(f'title = "es"\nlanguage = "es"\nconditions = {conditions}')
        made = run(versejury, "create", "es.toml", "--open", "--json", cwd=work, env=environment)
        spanish = request(server, re.search(r"/s/\w+/", made)[0]).text
        assert re.search(r"<button[^>]*>[^<]*[Aa]cepto", spanish)
        assert "ERROR" not in server.log

    run(versejury, "init", "example.toml", "--example", "own-poems", cwd=work, env=environment)
    run(versejury, "create", "example.toml", cwd=work, env=environment)
