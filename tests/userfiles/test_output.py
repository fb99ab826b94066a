from pathlib import Path

import pytest

from userfiles.errors import UserError
from userfiles.output import MANIFEST, replace_file, replace_folder, replacing

PRIVATE = {"ratings.csv": b"old", "private/ids.csv": b"secret"}
PUBLIC = {"ratings.csv": b"new", "plots/means.svg": b"plot"}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != MANIFEST
    }


def test_a_later_export_removes_our_stale_files_and_keeps_the_users(tmp_path):
    replace_folder(tmp_path, PRIVATE)
    (tmp_path / "paper.tex").write_bytes(b"mine")
    replace_folder(tmp_path, PUBLIC)
    assert contents(tmp_path) == PUBLIC | {"paper.tex": b"mine"}
    assert not (tmp_path / "private").exists()


def test_a_users_file_of_the_same_name_is_not_overwritten(tmp_path):
    (tmp_path / "ratings.csv").write_bytes(b"mine")
    with pytest.raises(UserError, match="will not overwrite"):
        replace_folder(tmp_path, PUBLIC)
    assert contents(tmp_path) == {"ratings.csv": b"mine"}


@pytest.mark.parametrize("failing", range(1, 7))
def test_an_interruption_at_any_move_leaves_the_earlier_files(tmp_path, monkeypatch, failing):
    replace_folder(tmp_path, PRIVATE)
    move, calls = Path.replace, iter(range(1, 100))

    def interrupted(self, target):
        if next(calls) == failing:
            raise KeyboardInterrupt
        return move(self, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        replace_folder(tmp_path, PUBLIC)
    assert contents(tmp_path) == PRIVATE
    replace_folder(tmp_path, PUBLIC)
    assert contents(tmp_path) == PUBLIC


def test_a_folders_list_cannot_reach_outside_it(tmp_path):
    (tmp_path / "thesis.tex").write_bytes(b"mine")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / MANIFEST).write_text("../thesis.tex\n", encoding="utf-8")
    replace_folder(tmp_path / "out", PUBLIC)
    assert (tmp_path / "thesis.tex").read_bytes() == b"mine"


def test_a_file_is_replaced_only_when_it_is_whole(tmp_path):
    replace_file(tmp_path / "a", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a") as partial:
        partial.write_bytes(b"ha")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"a": b"old"}


def test_a_file_in_the_folders_place_is_the_users_mistake(tmp_path):
    (tmp_path / "out").write_bytes(b"")
    with pytest.raises(UserError, match="cannot write there"):
        replace_folder(tmp_path / "out", PUBLIC)
