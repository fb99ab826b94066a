"""A user's file as text."""

import chardet

from userfiles.errors import UserError
from userfiles.files import UserFile

# Left to choose among every encoding, the detector misreads real books.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251"]


def decode(file: UserFile, encoding: str | None = None) -> str:
    """The text, with LF line ends and no byte-order mark."""
    if not file.data:
        return ""
    encoding = (
        encoding
        or chardet.detect(file.data, max_bytes=len(file.data), include_encodings=ENCODINGS)[
            "encoding"
        ]
    )
    if encoding is None:
        raise UserError(f"{file.name}: this is not a text file. Save it as UTF-8 text.")
    try:
        text = file.data.decode(encoding)
    except LookupError as error:
        raise UserError(f"{file.name}: unknown encoding {encoding!r}. Try utf-8.") from error
    except UnicodeDecodeError as error:
        line = file.data.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{file.name}, line {line}: the text is not valid {encoding}. "
            "Save it as UTF-8, or give its `encoding`."
        ) from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
