import re
import sys
from pathlib import Path

import pytest

from generation.batches import write_poems
from generation.settings import SettingError, Settings, plug_ins
from tests.generation.made_up import quatrains

DOCS = Path(__file__).parents[3] / "docs" / "methods.md"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a package with a method `echo`, as pip would lay it out."""

    def install(source):
        (tmp_path / "echo_poems.py").write_text(source)
        about = tmp_path / "echo_poems-1.2.dist-info"
        about.mkdir()
        (about / "METADATA").write_text("Name: echo-poems\nVersion: 1.2\n")
        (about / "entry_points.txt").write_text("[versejury.methods]\necho = echo_poems:write\n")
        monkeypatch.syspath_prepend(tmp_path)
        plug_ins.cache_clear()

    yield install
    sys.modules.pop("echo_poems", None)
    plug_ins.cache_clear()


def test_the_docs_plug_in_works_and_is_short(install):
    source = re.search(r"```python\n(# echo_poems.py\n.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[
        1
    ]
    assert len(source.splitlines()) < 20
    install(source)
    settings = Settings("echo", options={"refrain": "no more"})
    poems = write_poems(quatrains(), settings, 3, seed=1)
    assert poems == write_poems(quatrains(), settings, 3, seed=1)
    for poem in poems:
        assert re.fullmatch(r"([A-Z][^\n]*,\n){3}No more\.", poem.text)
        assert "plug-in:echo-poems 1.2" in poem.signature


@pytest.mark.parametrize(
    ("body", "key", "says"),
    [
        ("return None", "method", "returned None"),
        ("return ' '.join(commission.model.corpus.lines[:4])", "max_copied_words", "copied"),
        ("return 'the very same six words again'", "count", "earlier poem"),
    ],
)
def test_a_plug_in_meets_the_same_guards(install, body, key, says):
    install(f"def write(commission):\n    {body}\n")
    with pytest.raises(SettingError, match=says) as refusal:
        write_poems(quatrains(), Settings("echo"), 2)
    assert refusal.value.key == key


def test_a_plug_in_that_cannot_be_loaded_says_so(install):
    install("import a_package_that_is_not_there\n")
    with pytest.raises(SettingError, match="cannot be loaded"):
        write_poems(quatrains(), Settings("echo"))
