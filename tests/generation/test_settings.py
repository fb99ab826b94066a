import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import generation
from generation.descriptions import describe
from generation.settings import BUILT_IN, OPTIONS, SettingError, Settings


def test_settings_typed_in_different_ways_are_equal():
    assert Settings("topic", keywords="Love, tears") == Settings(
        "topic", keywords=[["love", "tears"]]
    )


@pytest.mark.parametrize(
    ("method", "options", "key", "says"),
    [
        ("hybird", {}, "method", "Did you mean 'hybrid'"),
        ("markov", {"order": 6}, "order", "from 2 to 5"),
        ("markov", {"length": True}, "length", "whole number"),
        ("markov", {"keywords": ["sea"]}, "keywords", "no use for it"),
        ("idf", {"template": "the X", "length": 5}, "length", "already settles"),
        ("markov", {"length": 6, "lines": 4}, "lines", "cannot fill"),
    ],
)
def test_a_wrong_setting_is_named_with_its_remedy(method, options, key, says):
    with pytest.raises(SettingError, match=says) as refusal:
        Settings(method, **options)
    assert refusal.value.key == key


def test_a_float_from_numpy_is_a_number():
    assert Settings("idf", rarity_bonus=np.float64(0.5)) == Settings("idf", rarity_bonus=0.5)


def test_a_description_gives_the_settings_in_force():
    text = describe(Settings("hybrid", keywords=[["sea"], ["war"]], order=4, idf_threshold=3))
    for phrase in ("sea; war", "4-gram", "Kneser-Ney", "IDF at most 3", "more than 6 words"):
        assert phrase in text
    assert "not limited" in describe(Settings("markov", max_copied_words=0))
    assert len({describe(Settings(m)) for m in BUILT_IN if m != "topic"}) == len(BUILT_IN) - 1


def test_every_setting_and_library_name_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "methods.md").read_text("utf-8")
    for name in [*OPTIONS, *BUILT_IN, *dir(generation)]:
        assert f"`{name}" in page
    assert all(callable(getattr(generation, name)) for name in dir(generation))


def test_importing_the_package_and_its_settings_loads_no_numpy():
    code = "import sys; from generation import Settings; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
