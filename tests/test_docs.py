"""The docs are run, and checked against the code."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from analysis.report import DATASHEET_KEYS
from studyapp.cli import COMMANDS
from studyapp.examples import EXAMPLES
from studyapp.protocol import Protocol, parse_protocol
from tests.studyapp.hosting.crowd import Participant
from userfiles.files import UserFile

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def take_part(server, link, seed):
    visitor = Participant(link, seed)
    visitor.reload(server)
    while 'id="code"' not in visitor.reply.text:
        path, fields = visitor.form()
        if asked := re.search(r"are reading, choose (\d)", visitor.reply.text):
            fields |= dict.fromkeys(fields.keys() - {"step", "shown_at", "language"}, asked[1])
        visitor.send(server, path, fields)


def test_the_tutorial_leads_to_a_table_and_the_python_examples_run(installation):
    folder, printed = installation.home.parent, {}
    (protocol,) = blocks("tutorial", "toml")
    (folder / "first.toml").write_text(protocol)
    for line in "".join(blocks("tutorial", "sh")).splitlines():
        program, *arguments = shlex.split(line)
        assert program == "versejury"
        if arguments == ["serve"]:
            server = installation.serve()
            for seed in range(5):
                take_part(server, re.search(r"/s/\w+/", server.output)[0], seed)
        else:
            printed[" ".join(arguments)] = installation.run(*arguments).stdout

    assert "5 participants" in printed["analyze first-study"]
    assert printed["analyze results"] == printed["analyze first-study"]
    for name in re.findall(r"`([\w/]+\.(?:html|tex|md|csv|R))`", page("tutorial")):
        assert (folder / "results" / name).is_file()
    assert "<svg" in (folder / "power.svg").read_text("utf-8")
    for name, lines in (("methods", 8), ("statistics", 2)):
        code = [sys.executable, "-c", blocks(name, "python")[0]]
        output = subprocess.check_output(code, cwd=folder, env=installation.environment)
        assert len(output.splitlines()) == lines


def test_every_key_of_the_protocol_is_documented_under_its_table():
    schema = Protocol.model_json_schema()
    sections = page("protocol").split("\n## ")[1:]
    for table, about in schema["properties"].items():
        model = re.search(r"\$defs/(\w+)", str(about))
        keys = schema["$defs"][model[1]]["properties"] if model else [table]
        if table == "datasheet":
            keys = DATASHEET_KEYS
        section = next((s for s in sections if re.search(rf"`\[+{table}\]+`", s[:30])), None)
        section = section or sections[0 if not model else 5]
        assert [key for key in keys if f"`{key}`" not in section] == [], table


def test_every_command_and_example_is_documented():
    assert [name for name in COMMANDS if not re.search(rf"`{name}[ `]", page("commands"))] == []
    assert [name for name in EXAMPLES if f"`{name}`" not in page("protocol")] == []


@pytest.mark.parametrize("table", blocks("recruiting", "toml"))
def test_the_recruiting_examples_are_valid(table):
    text = f'title = "t"\nconditions = [{{name = "a", method = "markov"}}]\n{table}'
    assert parse_protocol(UserFile("study.toml", text.encode())).recruiting.is_panel


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", path.read_text("utf-8")):
        target = path.parent / name if name else path
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
