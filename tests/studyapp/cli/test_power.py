import json

import pytest
from numpy.random import default_rng

from analysis import analyze
from studyapp.cli import main
from studyapp.participation.links import pilot_link
from tests.analysis.report.studies import rated
from tests.studyapp.participation.visitor import Visitor
from tests.studyapp.studies import make_study

PROTOCOL = """
title = "Sized"
design = {participants = 30, poems_per_participant = 12, seconds_per_poem = 30}
recruiting = {pay_per_hour = 12, currency = "EUR"}
conditions = [{name = "a", method = "markov"}, {name = "b", method = "human"}]
"""


@pytest.fixture
def power(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.toml").write_text(PROTOCOL)

    def run(*options, status=0):
        assert main(["power", "study.toml", *options]) == status
        return "".join(capsys.readouterr())

    return run


def test_it_gives_the_cost_and_draws_the_curves(power, tmp_path):
    # 12 poems at 30 s, after 90 s of consent and instructions, for 30 people at 12 an hour.
    assert "225 minutes in all (8 each) and 45 EUR" in power("--plot", "curves.pdf")
    assert (tmp_path / "curves.pdf").read_bytes().startswith(b"%PDF")


def test_a_table_gives_its_variances(power):
    ratings = rated({"a": 2, "b": 3}, ["wit"])[1]
    ratings.to_csv("pilot.csv", index=False)
    found = json.loads(power("--pilot", "pilot.csv", "--format", "json"))["variances"]
    expected = analyze(ratings).criteria["wit"].variances[-1].variance
    assert found["residual"] == pytest.approx(expected)

    ratings.assign(score=2 * ratings["score"]).to_csv("longer.csv", index=False)
    assert "its scale is longer" in power("--pilot", "longer.csv", status=2)


@pytest.mark.django_db(transaction=True)
def test_a_draft_gives_the_ratings_of_its_pilots(power):
    study, rng = make_study(opening=False), default_rng(1)
    assert "cannot tell how much poems differ" in power("--pilot", study.name, status=2)
    for _ in range(4):
        Visitor(study, link=pilot_link(study)).join().finish(lambda _: int(rng.integers(1, 6)))
    assert "by 4 participants" in power("--pilot", study.name)
