"""Zip files, unpacked in memory and within limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator

from generation.reading.sources import FORMATS, MAX_CORPUS_BYTES, MAX_FILES, is_wanted, name_order
from userfiles.errors import UserError
from userfiles.files import UserFile

MAX_NESTING = 3
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)
_UTF8_NAME = 0x800
_ENCRYPTED = 0x1


class Unpacker:
    """One allowance of bytes and files for all the archives of a corpus, nested ones included."""

    def __init__(self) -> None:
        self._bytes = MAX_CORPUS_BYTES
        self._files = MAX_FILES

    def files(self, file: UserFile, depth: int = 0) -> Iterator[UserFile]:
        """The file itself or, if it is an archive, those in it that may hold poems."""
        if file.suffix != ".zip":
            yield file
            return
        if depth == MAX_NESTING:
            raise UserError(
                f"{file.name}: zip files are nested past the limit of {MAX_NESTING}. "
                "Unpack them, and give the folder in `paths`."
            )
        try:
            members = self._members(file)
        except (*_DAMAGED, NotImplementedError) as error:
            raise UserError(
                f"{file.name}: this zip file cannot be read ({error}). "
                "Make it again, or give the folder itself in `paths`."
            ) from error
        for member in members:
            yield from self.files(member, depth + 1)

    def _members(self, file: UserFile) -> list[UserFile]:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            named = [(_name(info), info) for info in archive.infolist() if not info.is_dir()]
            wanted = [(name, info) for name, info in named if is_wanted(name)]
            if not wanted:
                raise UserError(f"{file.name}: it holds no file of {FORMATS}. Check `paths`.")
            self._bytes -= sum(info.file_size for _, info in wanted)
            self._files -= len(wanted)
            if self._bytes < 0 or self._files < 0:
                raise UserError(
                    f"{file.name}: unpacked, the corpus passes the limit of "
                    f"{MAX_CORPUS_BYTES // 10**6} MB or {MAX_FILES:,} files. "
                    "Give a smaller zip file in `paths`."
                )
            wanted.sort(key=lambda pair: name_order(pair[0]))
            return [_read(archive, info, f"{file.name}/{name}") for name, info in wanted]


def _name(info: zipfile.ZipInfo) -> str:
    """Many archivers write names in UTF-8 without saying so."""
    name = info.filename.replace("\\", "/")
    if info.flag_bits & _UTF8_NAME:
        return name
    meant = name.encode("cp437", "replace").decode("utf-8", "replace")
    return name if "\ufffd" in meant else meant


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> UserFile:
    if info.flag_bits & _ENCRYPTED:
        raise UserError(f"{name}: the zip file has a password. Make it again without one.")
    # For these two methods alone, zipfile stops unpacking at the size that is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError(
            f"{name}: it is packed by an unusual method. "
            "Make the zip file again with the standard one, Deflate."
        )
    with archive.open(info) as member:
        return UserFile(name, member.read(info.file_size + 1))
