import csv
import io
import json
import os
import subprocess
import sys

import pytest

from studyapp.cli import main
from tests.generation.made_up import stanzas


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "verse.txt"
    path.write_text("\n\n".join(stanzas(300)))
    return str(path)


@pytest.fixture
def run(corpus, capsys):
    def run(command, *options, status=0):
        assert main([command, corpus, *options]) == status
        return capsys.readouterr()

    return run


def test_jsonl_has_each_poems_provenance(run):
    options = (
        "--method",
        "hybrid",
        "--keywords",
        "sea,night",
        "--keywords",
        "river",
        "--seed",
        "5",
    )
    out = run("generate", *options, "--count", "2", "--format", "jsonl").out
    first, second = map(json.loads, out.splitlines())
    assert (first["keywords"], second["keywords"]) == (["sea", "night"], ["river"])
    assert (first["method"], first["seed"], first["optimal"]) == ("hybrid", 5, True)
    assert len(first["template"]) == len(first["tokens"])
    assert first["log_p"] == pytest.approx(
        first["log_p_per_token"] * len(first["tokens"]), abs=1e-3
    )
    assert 'keywords:[["sea","night"],["river"]]' in first["signature"]
    assert run("generate", *options).out == first["text"] + "\n"


def test_csv_has_a_row_for_each_poem(run):
    out = run(
        "generate", "--method", "idf", "--template", "the X X.", "--count", "2", "--format", "csv"
    ).out
    rows = list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff"))))
    assert [row["template"] for row in rows] == ["the X X ."] * 2
    assert all(row["text"].startswith("The ") for row in rows)


def test_top_prints_each_poems_log_p(run):
    assert run("generate", "--method", "pos", "--top", "15").out.count("\nlog p = -") == 15


def test_another_process_gives_the_same_poems_without_django_or_nltk(run, corpus):
    here = run("generate", "--method", "pos", "--count", "3", "--format", "jsonl").out
    code = (
        "import sys; from studyapp.cli import main; main(sys.argv[1:]); "
        "sys.exit(bool({'django', 'nltk', 'pandas'} & set(sys.modules)))"
    )
    options = ["generate", corpus, "--method", "pos", "--count", "3", "--format", "jsonl"]
    there = subprocess.run(
        [sys.executable, "-c", code, *options],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        check=True,
    )
    assert there.stdout == here


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--method", "markof"], "Did you mean 'markov'?"),
        (["--method", "markov", "--count", "0"], "--count"),
        (["--method", "markov", "--top", "3"], "only a search"),
        (["--method", "markov", "--workers", "0"], "--workers"),
        (["--method", "markov", "--order", "5", "--max-copied-words", "3"], "--max-copied-words"),
        (["--method", "pos", "--language", "es"], "only English"),
        (["--method", "markov", "--size", "9999"], "size"),
    ],
)
def test_a_mistake_exits_2_with_one_message_and_no_poem(run, options, says):
    out, err = run("generate", *options, status=2)
    assert says in err
    assert (out, err.count("\n")) == ("", 1)


def test_a_stream_marks_its_quotations_and_a_poem_is_checked_against_it(run, tmp_path):
    stream = json.loads(run("stream", "--seed", "2", "--format", "json").out)
    out, err = run("stream", "--seed", "2")
    assert out.count("[") == len(stream["quotations"]) == err.count("verse.txt") > 0
    words = stream["text"].split()
    assert out.replace("[", "").replace("]", "").split() == words

    poem = tmp_path / "poem.txt"
    poem.write_text(f"{' '.join(words[:4])},\n{' '.join(words[20:24])}.")
    assert "keeps the rules" in run("stream", "--seed", "2", "--check", str(poem)).out
    poem.write_text(f"{' '.join(words[:4])},\nwalrus.")
    assert "Line 2" in run("stream", "--seed", "2", "--check", str(poem), status=2).err
