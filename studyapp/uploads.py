"""A study's own copy of its files. A stored study reads these, and never the server's disk."""

from collections.abc import Iterable
from hashlib import sha256

from generation.corpus import gather_files
from generation.reading.sources import base_name
from studyapp.files import Files, blaming, is_download
from studyapp.locking import editing
from studyapp.log import record
from studyapp.models import Researcher, Study, Upload
from userfiles.errors import UserError
from userfiles.files import UserFile

MAX_NAME = 255


def store_upload(
    study: Study, file: UserFile, by: Researcher | None, path: str | None = None
) -> str:
    """Keep it under `path`, by default its own name, in place of what was there."""
    path = (path or base_name(file.name)).strip()
    if not path or not path.isprintable() or len(base_name(file.name)) > MAX_NAME:
        raise UserError(f"{file.name!r:.80}: this name cannot be used. Rename the file.")
    with editing(study):
        save_files(study, {path: [file]})
        record(study, "uploaded a file", path, by)
    return path


def remove_upload(study: Study, path: str, by: Researcher | None) -> None:
    with editing(study):
        if study.uploads.filter(path=path).delete()[0]:
            record(study, "removed a file", path, by)


def save_files(study: Study, files: Files) -> None:
    study.uploads.filter(path__in=list(files)).delete()
    uploads = [
        Upload(
            study=study,
            path=path,
            name=base_name(file.name),
            data=file.data,
            size=len(file.data),
            sha256=sha256(file.data).hexdigest(),
        )
        for path, named in files.items()
        for file in named
    ]
    Upload.objects.bulk_create(uploads, batch_size=100)


def stored_files(study: Study, paths: Iterable[str] | None = None) -> Files:
    uploads = study.uploads.all() if paths is None else study.uploads.filter(path__in=list(paths))
    files: dict[str, list[UserFile]] = {}
    for path, name, data in uploads.values_list("path", "name", "data"):
        files.setdefault(path, []).append(UserFile(name, bytes(data)))
    return files


def missing_paths(study: Study) -> list[str]:
    """What the protocol names, and the researcher has yet to upload."""
    return [path for path in _absent(study) if not is_download(path)]


def named_files(study: Study) -> Files:
    """All that the protocol names. A book named by its number is fetched and kept on first use."""
    keys = study.protocol.paths()
    for path in filter(is_download, _absent(study)):
        with blaming(study.name, keys[path]):
            book = gather_files([path])
        with editing(study):
            save_files(study, {path: book})
    return stored_files(study, keys)


def _absent(study: Study) -> list[str]:
    stored = set(study.uploads.values_list("path", flat=True))
    return [path for path in study.protocol.paths() if path not in stored]
