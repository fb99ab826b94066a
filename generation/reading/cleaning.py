"""From files to entries: the verse, and an account of everything else."""

import re
from collections.abc import Sequence

from generation.reading.archives import Unpacker
from generation.reading.documents import read_document
from generation.reading.entries import DropLog, Entry, FileReport, file_report
from generation.reading.marks import strip_marks
from generation.reading.sources import base_name
from userfiles.files import UserFile


def clean_files(
    files: Sequence[UserFile], encoding: str | None
) -> tuple[list[Entry], list[FileReport]]:
    entries, report, unpacker = [], [], Unpacker()
    for file in files:
        log, found = DropLog(), []
        for member in unpacker.files(file):
            document = read_document(member, encoding, log)
            texts = [poem.text for _, poem in document.poems] or re.split(r"\n\s*\n", document.text)
            for text in filter(str.strip, texts):
                blocks = re.split(r"\n\s*\n", text.strip())
                stanzas = tuple(tuple(map(strip_marks, block.split("\n"))) for block in blocks)
                found.append(Entry(stanzas, source=base_name(member.name)))
        entries += found
        report.append(file_report(file.name, found, log.summary()))
    return entries, report
