"""One reader for every format, which serves both corpora and poems brought as a condition."""

import re
from dataclasses import dataclass, field

from generation.reading.entries import DropLog, OwnPoem
from generation.reading.sources import FORMATS, MARKUP_SUFFIXES, UNREADABLE_SUFFIXES
from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.tables import TABLE_SUFFIXES
from userfiles.text import decode

_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|tei)\b", re.IGNORECASE)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x19\x1b-\x1f]")


@dataclass(frozen=True)
class Document:
    """Either poems that the file sets apart, each with its place there, or else running text."""

    poems: list[tuple[str, OwnPoem]] = field(default_factory=list)
    text: str = ""
    author: str = ""


def read_document(file: UserFile, encoding: str | None, log: DropLog) -> Document:
    if file.suffix in UNREADABLE_SUFFIXES or file.data.startswith(b"%PDF-"):
        raise UserError(
            f"{file.name}: this format cannot be read. Save it as {FORMATS}, or leave it out."
        )
    if not file.data.strip():
        return Document()
    if file.suffix in TABLE_SUFFIXES:
        from generation.reading.records import read_records

        return Document(list(read_records(file, encoding)))
    text = decode(file, encoding)
    if len(_CONTROL.findall(text[:10_000])) > min(len(text), 10_000) / 50:
        raise UserError(f"{file.name}: this is not a text file. Give {FORMATS} in `paths`.")
    text = _CONTROL.sub("", text.removesuffix("\x1a"))
    if file.suffix not in MARKUP_SUFFIXES and not _MARKUP.match(text):
        return Document(text=text)
    from generation.reading.markup import read_markup

    poems, marked = read_markup(file.name, text, log)
    if marked:
        return Document([(file.name, poem) for poem in poems])
    sections = (f"{f'# {poem.title}' if poem.title else '---'}\n\n{poem.text}" for poem in poems)
    return Document(text="\n\n".join(sections), author=poems[0].author if poems else "")
