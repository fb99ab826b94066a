"""Files for the browser to save."""

import io
from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse

from generation.reading.sources import base_name
from studyapp.files import is_download
from studyapp.models import Study
from studyapp.protocol import validate_protocol
from studyapp.uploads import stored_files
from userfiles.files import UserFile

PROTOCOL_FILE = "protocol.toml"


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def attachment(name: str, data: bytes | str) -> FileResponse:
    content = data.encode() if isinstance(data, str) else bytes(data)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def protocol_with_files(study: Study) -> dict[str, bytes]:
    """A folder from which `versejury create` makes the study again."""
    table, files = study.protocol.as_written(), {}
    moved: dict[str, str] = {}
    for path, stored in stored_files(study, study.protocol.paths()).items():
        if is_download(path):
            continue
        if _can_stay(path, stored):
            files[path] = stored[0].data
        else:
            # A folder for each keeps their order, and their names, which two of them may share.
            folder = f"files/{len(moved) + 1}"
            files |= {f"{folder}/{at}/{file.name}": file.data for at, file in enumerate(stored, 1)}
            moved[path] = folder if stored[1:] else f"{folder}/1/{stored[0].name}"
    for holder in (table, *table["conditions"]):
        for section, key in ((holder, "poems"), (holder.get("corpus", {}), "paths")):
            if key in section:
                section[key] = [moved.get(path, path) for path in section[key]]
    return {PROTOCOL_FILE: validate_protocol(table).to_toml().encode(), **files}


def _can_stay(path: str, stored: Sequence[UserFile]) -> bool:
    """A path that leads out of the folder must not become a name in a zip."""
    plain = path == base_name(path) and not PureWindowsPath(path).drive and path[0] not in ".~"
    return plain and path != PROTOCOL_FILE and [file.name for file in stored] == [path]
