"""The files that a protocol names, in memory, so that disk and uploads are read alike."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from generation.corpus import CorpusSpec, OwnPoem, gather_files, read_poems
from studyapp.protocol import ConditionSpec, Problem, Protocol, ProtocolError
from studyapp.protocol.problems import Key
from userfiles.errors import UserError
from userfiles.files import UserFile

Files = Mapping[str, Sequence[UserFile]]  # by the path as the protocol spells it


@contextmanager
def blaming(source: str, key: Key = ()) -> Iterator[None]:
    """Names the protocol in a mistake's message, and the key that led to it unless it has one."""
    try:
        yield
    except ProtocolError as error:
        raise ProtocolError(source, error.problems) from error
    except UserError as error:
        raise ProtocolError(source, [Problem(key, str(error))]) from error


def is_download(path: str) -> bool:
    return path.lower().startswith("gutenberg:")


def gather_named_files(
    protocol: Protocol, folder: Path, source: str, only: Collection[str] | None = None
) -> Files:
    """From the disk, relative to `folder`. Only a protocol given to a command may come here."""
    files, problems = {}, []
    for path, key in protocol.paths().items():
        if only is not None and path not in only:
            continue
        try:
            files[path] = gather_files(
                [path if is_download(path) else folder / Path(path).expanduser()]
            )
        except UserError as error:
            problems.append(Problem(key, str(error)))
    if problems:
        raise ProtocolError(source, problems)
    return files


def corpus_spec(protocol: Protocol, condition: ConditionSpec | None, files: Files) -> CorpusSpec:
    """The condition's corpus; with None, the study's."""
    section = protocol.corpus_of(condition) if condition else protocol.corpus
    return CorpusSpec(
        sources=tuple(_named(section.paths, files)),
        language=section.language,
        encoding=section.encoding,
        size=section.size,
        size_unit=section.size_unit,
        seed=protocol.seed,
    )


def own_poems(protocol: Protocol, files: Files, source: str) -> dict[str, list[OwnPoem]]:
    """The poems made elsewhere, for each condition that names any."""
    poems = {}
    for at, condition in enumerate(protocol.conditions):
        if condition.poems:
            with blaming(source, ("conditions", at, "poems")):
                poems[condition.name] = read_poems(
                    _named(condition.poems, files), condition.encoding
                )
    return poems


def _named(paths: Iterable[str], files: Files) -> list[UserFile]:
    for path in paths:
        if path not in files:
            raise UserError(f"{path}: the study has no such file. Upload it.")
    return [file for path in paths for file in files[path]]
