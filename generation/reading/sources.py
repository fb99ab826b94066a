"""Paths, folders and book numbers as files in memory."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from userfiles.errors import UserError
from userfiles.files import UserFile, read_file
from userfiles.tables import TABLE_SUFFIXES

Source = Path | str | UserFile

TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown", ".utf-8", ".poem", ""}
MARKUP_SUFFIXES = {".xhtml", ".html", ".htm", ".xml", ".tei"}
SUFFIXES = TEXT_SUFFIXES | TABLE_SUFFIXES | MARKUP_SUFFIXES | {".zip"}
FORMATS = "plain text, CSV, TSV, xlsx, JSON, JSON Lines, XHTML or TEI"

MAX_CORPUS_BYTES = 200_000_000
MAX_FILES = 100_000

# Documents that may well hold poems: passing over one in silence would lose them.
UNREADABLE_SUFFIXES = {".doc", ".docx", ".odt", ".ods", ".rtf", ".xls", ".epub", ".gz"}
_HOUSEKEEPING = re.compile(
    r"\..*|~\$.*|__MACOSX|(readme|licen[cs]e|copying|changelog|makefile)(\.\w+)?", re.IGNORECASE
)


def gather_files(sources: Iterable[Source]) -> list[UserFile]:
    """Every file that the sources name, in their order; a folder's files by name, 2 before 10.

    Given back as sources, the result yields the same corpus.
    """
    files: list[UserFile] = []
    size = 0
    for source in [sources] if isinstance(sources, Source) else sources:
        for file in _expand(source):
            files.append(file)
            size += len(file.data)
            if size > MAX_CORPUS_BYTES or len(files) > MAX_FILES:
                raise UserError(
                    f"{file.name}: with this file the corpus passes the limit of "
                    f"{MAX_CORPUS_BYTES // 10**6} MB or {MAX_FILES:,} files. Give fewer `paths`."
                )
    return files


def base_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def is_wanted(name: str) -> bool:
    """Whether a file found in a folder or an archive, by its path there, may hold poems."""
    suffix = UserFile(name, b"").suffix
    return (suffix in SUFFIXES or suffix in UNREADABLE_SUFFIXES) and not any(
        _HOUSEKEEPING.fullmatch(part) for part in name.split("/") if part not in {".", ".."}
    )


def name_order(name: str) -> tuple[list[str], str]:
    """The same on every system, and with numbers in their order."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(12), name.casefold()).split("/"), name


def _expand(source: Source) -> Iterable[UserFile]:
    if isinstance(source, UserFile):
        return [source]
    if isinstance(source, str) and source.lower().startswith("gutenberg:"):
        from generation.reading.gutenberg import fetch_book

        return [fetch_book(source)]
    path = Path(source).expanduser()
    if not path.is_dir():
        return [read_file(path)]
    names = []
    for folder, subfolders, file_names in os.walk(path, onerror=_refuse_folder):
        subfolders[:] = [name for name in subfolders if not _HOUSEKEEPING.fullmatch(name)]
        found = (Path(folder, name) for name in file_names)
        names += [file.relative_to(path).as_posix() for file in found if file.is_file()]
    if not (wanted := sorted(filter(is_wanted, names), key=name_order)):
        raise UserError(f"{source}: the folder holds no file of {FORMATS}. Check the path.")
    return (read_file(path / name) for name in wanted)


def _refuse_folder(error: OSError) -> None:
    raise UserError(f"{error.filename}: {error.strerror}. Check the folder's permissions.")
