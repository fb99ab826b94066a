"""One file that holds everything: studies, uploads, ratings and accounts."""

from datetime import UTC, datetime
from pathlib import Path
from types import ModuleType

from django.db import connection

from studyapp.database import create_private_file, database_name, is_ours, refuse_newer
from studyapp.hosting import postgresql, sqlite
from userfiles.errors import UserError
from userfiles.home import home
from userfiles.output import replacing

# Each has NAME, MAGIC (how its backups begin), dump, migrations_in, in_use and load.
ENGINES: dict[str, ModuleType] = {"sqlite": sqlite, "postgresql": postgresql}


def write_backup(path: Path) -> None:
    """Safe while participants are rating. An earlier backup stays until the new one is whole."""
    if path.is_dir():
        raise UserError(f"{path}: this is a folder. Name a file, such as {path / 'today.backup'}.")
    if path.exists() and path.stat().st_size:
        _refuse_live_file(path)
        if _engine_of(path) is None:
            raise UserError(f"{path}: this exists, and is no earlier backup. Choose another name.")
        if not holds_work():
            raise UserError(
                f"{path}: this earlier backup was kept, because {database_name()} is empty. "
                "Check VERSEJURY_HOME and DATABASE_URL, or choose another name."
            )
    with replacing(path) as partial:
        partial.touch(mode=0o600)  # It holds recruiting ids and password hashes.
        ENGINES[connection.vendor].dump(partial)


def keep_backup(occasion: str) -> Path:
    """A backup in the data folder, taken before a step that cannot be undone."""
    folder = home() / "backups"
    folder.mkdir(exist_ok=True)
    path = folder / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}-{occasion}.backup"
    write_backup(path)
    return path


def restore_backup(path: Path, *, force: bool) -> Path | None:
    """Replace the database in one transaction. Returns a backup of what it held, if anything."""
    engine, source = ENGINES[connection.vendor], _engine_of(path)
    if source is not None and source is not engine:
        raise UserError(
            f"{path}: this is a backup of {source.NAME}, but versejury is using {engine.NAME}. "
            f"{'Unset' if source is sqlite else 'Set'} DATABASE_URL to restore it."
        )
    _refuse_live_file(path)
    if source is None or not is_ours(applied := engine.migrations_in(path)):
        raise UserError(
            f"{path}: this is not a file that `versejury backup` wrote. Give one that is."
        )
    refuse_newer(applied, str(path))
    create_private_file()
    occupied = holds_work()
    if occupied and not force:
        raise UserError(
            f"{database_name()} holds studies or accounts, and restoring would replace them all. "
            "Add --force to do so, or set another VERSEJURY_HOME or DATABASE_URL."
        )
    if engine.in_use():
        raise UserError(f"{database_name()} is in use. Stop every server, then restore again.")
    kept = keep_backup("before-restore") if occupied else None
    engine.load(path)
    return kept


def holds_work() -> bool:
    """In plain SQL, because the database may be another version's, or another program's."""
    tables = connection.introspection.table_names()
    if "studyapp_study" not in tables:
        return bool(tables)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT EXISTS (SELECT 1 FROM studyapp_study) "
            "OR EXISTS (SELECT 1 FROM studyapp_researcher WHERE last_login IS NOT NULL)"
        )
        return bool(cursor.fetchall()[0][0])


def _engine_of(path: Path) -> ModuleType | None:
    try:
        with path.open("rb") as file:
            start = file.read(32)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Give the path of a backup file.") from error
    return next((engine for engine in ENGINES.values() if start.startswith(engine.MAGIC)), None)


def _refuse_live_file(path: Path) -> None:
    live = Path(connection.settings_dict["NAME"]).resolve()
    if connection.vendor == "sqlite" and str(path.resolve()) in {
        f"{live}{suffix}" for suffix in ("", "-wal", "-shm")
    }:
        raise UserError(f"{path}: this is the database itself. Name a backup file.")
