"""A user's file, whether it lies on disk or came through the browser."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from userfiles.errors import UserError

MAX_FILE_BYTES = 200_000_000


@dataclass(frozen=True)
class UserFile:
    name: str  # for messages and for its suffix; never opened
    data: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def read_file(path: Path | str) -> UserFile:
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise UserError(
                f"{path}: the file is over the limit of {MAX_FILE_BYTES // 10**6} MB. "
                "Split it into smaller files."
            )
        return UserFile(str(path), Path(path).read_bytes())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Check the path.") from error
