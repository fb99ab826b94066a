"""The cache on disk: a folder for each corpus, and a file for each thing learnt from it."""

import hashlib
import os
import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from userfiles.home import cache_folder
from userfiles.output import replacing

KEPT_CORPORA = 50

T = TypeVar("T")


def corpus_folder(fingerprint: str) -> Path:
    """Makes room for a new one by dropping those that have gone unused the longest."""
    folder = _folder(fingerprint)
    with suppress(OSError):  # Another process may be making room too.
        if folder.is_dir():
            os.utime(folder)
        else:
            for stale in sorted(folder.parent.glob("*"), key=os.path.getmtime)[: 1 - KEPT_CORPORA]:
                shutil.rmtree(stale)
    return folder


def forget(fingerprint: str) -> None:
    """Removes the cache's copy of a corpus, as when its study is deleted."""
    for folder in _folder(fingerprint).parent.glob(f"{fingerprint[:24]}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def stored(path: Path, build: Callable[[], T]) -> T:
    """What the file holds, or else what `build` returns, which is then kept there."""
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        return pickle.load(file)  # Only this function writes there, in the user's own folder.
    value = build()
    with suppress(OSError):  # `replacing` will say what is wrong.
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial, partial.open("wb") as written:
        pickle.dump(value, written, pickle.HIGHEST_PROTOCOL)
    return value


def _folder(fingerprint: str) -> Path:
    return cache_folder() / "models" / f"{fingerprint[:24]}-{_code_version()[:8]}"


@cache
def _code_version() -> str:
    modules = sorted(Path(__file__).parents[1].glob("m*/*.py"))  # model/ and methods/
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()
