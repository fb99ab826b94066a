import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from studyapp.cli import COMMANDS, main
from studyapp.models import Study
from studyapp.poems import live_poems
from tests.shared import SHARED, needs_shared
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study, poems_file

pytestmark = pytest.mark.django_db
OWN = 'title = "Mine"\n[[conditions]]\nname = "a"\npoems = "zqalpha.csv"\n'


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        code = main(arguments)
        output = capsys.readouterr()
        assert code == status, output.err
        return output

    return run


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        (OWN + "colour = 1", "conditions[1].colour: unknown key"),
        (OWN + '[[conditions]]\nname = "b"\nmethod = "hybird"', "Did you mean 'hybrid'?"),
        (OWN.replace("zqalpha", "lost"), "conditions[1].poems: lost.csv: No such file"),
        (OWN + "[design]\npoems_per_participant = 4", "Lower it to 3 or less"),
        (OWN + '[[conditions]]\nname = "b"\nmethod = "curated"', "'b' has no poems"),
    ],
)
def test_a_bad_protocol_exits_2_and_leaves_no_study(run, protocol, message):
    Path("zqalpha.csv").write_bytes(poems_file(0, 3).data)
    Path("study.toml").write_text(protocol)
    output = run("create", "study.toml", "--open", status=2)
    assert output.err.startswith("versejury: study.toml: ")
    assert message in output.err
    assert not output.out
    assert not Study.objects.exists()


def test_init_overwrites_nothing(run):
    Path("sample-rhymed.csv").write_text("mine")
    assert "exists already" in run("init", "--example", "own-poems", status=2).err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [
        ("sample-rhymed.csv", "mine")
    ]


def test_paths_are_relative_to_the_protocol_and_json_is_all_that_is_printed(run):
    run("init", "deep/down/mine.toml", "--example", "own-poems")
    output = run("create", "deep/down/mine.toml", "--open", "--json")
    study = Study.objects.get(state="open")
    assert json.loads(output.out) == {"study": study.name, "link": study.link}
    assert "Blinding audit" in output.err


@pytest.mark.parametrize(("example", "conditions"), [("astar-paper", 6), ("curated", 2)])
def test_an_example_on_the_starter_corpus_makes_its_poems(run, example, conditions):
    run("init", "--example", example)
    protocol = Path("study.toml")
    smaller = protocol.read_text().replace("per_condition = 20", "per_condition = 2")
    protocol.write_text(smaller.replace("per_participant = 30", "per_participant = 6"))
    run("create", "study.toml")
    assert live_poems(Study.objects.get()).count() == 2 * conditions


@needs_shared
def test_the_languages_example_fills_twelve_cells_with_poems_of_fifty_tokens(run):
    run("init", "--example", "languages")
    Path("corpora").symlink_to(SHARED / "corpora", target_is_directory=True)
    run("create", "study.toml", "--open")
    poems = list(live_poems(Study.objects.get()))
    cells = {(poem.language, poem.condition.levels["size"]) for poem in poems}
    assert cells == set(product(["en", "es", "hi", "uk"], ["6000", "15000", "30000"]))
    assert {len(poem.provenance["tokens"]) for poem in poems} == {50}
    assert len({poem.text for poem in poems}) == 96


def test_status_counts_people_and_says_how_many_places_a_panel_needs(run):
    study = make_study(
        title="[red]Odd[/red]",
        exclusions={"same_answer": True},
        recruiting={"route": "prolific", "completion_code": "DONE"},
    )
    Visitor(study, "PROLIFIC_PID=varied").join().finish(lambda poem: 1 + len(poem) % 5)
    Visitor(study, "PROLIFIC_PID=same").join().finish(3)
    Visitor(study, "PROLIFIC_PID=slow").join()
    text = run("status", study.name).out
    assert "1 of 6 finished and included; 1 under way; 1 finished but excluded" in text
    assert "for those left out: 1" in text
    assert "[red]Odd[/red]" in run("status").out
    assert f"Did you mean {study.name!r}?" in run("close", study.name[:-1], status=2).err


def test_commands_that_need_no_database_never_load_django():
    names = [name for name, command in COMMANDS.items() if command.database == "none"]
    imports = "".join(f"import studyapp.cli.{name}; " for name in names)
    code = f"import sys; {imports}sys.exit('django' in sys.modules)"
    assert {"init", "corpus", "generate", "stream", "power", "analyze"} <= set(names)
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
