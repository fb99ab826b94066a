"""Writing a file or a folder of results, so that a failure leaves the earlier state whole."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from userfiles.errors import UserError

MANIFEST = ".versejury-files"  # what we wrote in a folder, and so may replace or remove
_STAGE = ".versejury-partial"


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """A path to write to, which becomes `path` only if the block ends well."""
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.{uuid4().hex[:8]}.partial")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def replace_file(path: Path | str, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def replace_folder(path: Path | str, files: Mapping[str, bytes]) -> None:
    """Put `files`, named like `plots/means.svg`, in place of those that we last wrote there.

    Other files in the folder are left alone, and never overwritten.
    """
    folder = Path(path)
    try:
        earlier = _written_before(folder)
        for name, data in files.items():
            target = folder / name
            if name not in earlier and target.exists() and not _holds(target, data):
                raise UserError(
                    f"{target}: versejury did not write this file, and will not overwrite it. "
                    "Choose another folder, or move the file."
                )
        _swap(folder, earlier, files)
    except OSError as error:
        raise _unwritable(path, error) from error


def _swap(folder: Path, earlier: set[str], files: Mapping[str, bytes]) -> None:
    stage = folder / _STAGE
    shutil.rmtree(stage, ignore_errors=True)  # left by a run that was killed
    stage.mkdir(mode=0o700, parents=True)
    names = sorted(earlier | set(files))
    moved: list[tuple[Path, Path]] = []
    try:
        for index, name in enumerate(names):
            if name in files:
                with (stage / f"new{index}").open("wb") as staged:
                    staged.write(files[name])
                    staged.flush()
                    os.fsync(staged.fileno())
        # Were we killed among the moves, the next run must know both sets of files as ours.
        _record(folder, names)
        for index, name in enumerate(names):
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            for move in ((target, stage / f"old{index}"), (stage / f"new{index}", target)):
                if move[0].is_file():
                    moved.append(move)
                    move[0].replace(move[1])
        _record(folder, files)
    except BaseException:
        for source, destination in reversed(moved):
            if not source.exists():
                destination.replace(source)
        with suppress(UserError):
            _record(folder, earlier)
        shutil.rmtree(stage, ignore_errors=True)
        raise
    shutil.rmtree(stage)
    for parent in {(folder / name).parent for name in earlier} - {folder}:
        with suppress(OSError):  # It still holds something.
            parent.rmdir()


def _written_before(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    names = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
    # A folder may be someone else's download, so its list cannot be trusted to stay inside it.
    return {name for name in names if folder.resolve() in (folder / name).resolve().parents}


def _record(folder: Path, names: Iterable[str]) -> None:
    replace_file(folder / MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _unwritable(path: Path | str, error: OSError) -> UserError:
    return UserError(
        f"{path}: cannot write there ({error.strerror}). Check that the place exists, has room "
        "and is yours to write to, and that no other program has its files open."
    )
