"""Creating and upgrading the database, and refusing one that this version would misread."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from userfiles.errors import UserError
from userfiles.version import VERSION

Migration = tuple[str, str]  # an app and a name
_MIGRATION_LOCK = 0x7665727365  # any number that all servers agree on


def ensure_database(*, allow_older: bool = False) -> None:
    """Create the database if it is missing. Refuse one from another version."""
    with explaining_errors():
        applied = _applied()
        if not is_ours(applied):
            _migrate()
        elif _missing(applied, database_name()) and not allow_older:
            raise UserError(
                f"{database_name()}: an older versejury made this database. "
                "Run `versejury migrate`, which backs it up and then upgrades it."
            )


def upgrade_database() -> None:
    """Create the database, or bring an older one to this version after backing it up."""
    with explaining_errors():
        applied = _applied()
        if is_ours(applied):
            if not _missing(applied, database_name()):
                return
            from studyapp.hosting.backups import keep_backup

            backup = keep_backup("before-upgrade")
            print(f"Upgrading the database. It is backed up in {backup}", file=sys.stderr)
        _migrate()


def is_ours(applied: Collection[Migration]) -> bool:
    return any(app == "studyapp" for app, _ in applied)


def refuse_newer(applied: Collection[Migration], source: str) -> None:
    _missing(applied, source)


def database_name() -> str:
    """For messages, so with no password."""
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name!r}"


@contextmanager
def explaining_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        remedy = (
            "Check that its disk has room and that the file is yours to write. If it is damaged, "
            "move it away and run `versejury restore` on a backup."
            if connection.vendor == "sqlite"
            else "Check DATABASE_URL, and that PostgreSQL is running and has this database."
        )
        cause = str(error).partition("\n")[0]
        raise UserError(f"{database_name()}: {cause}. {remedy}") from error


def _applied() -> set[Migration]:
    create_private_file()
    return set(MigrationRecorder(connection).applied_migrations())


def create_private_file() -> None:
    """Left to itself, SQLite would make its file readable by every user."""
    path = Path(connection.settings_dict["NAME"])
    try:
        if connection.vendor == "sqlite" and not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise DatabaseError(error.strerror) from error


def _missing(applied: Collection[Migration], source: str) -> set[Migration]:
    """The migrations still to be applied. One that is applied but unknown here is refused."""
    loader = MigrationLoader(None)
    known = set(loader.disk_migrations)
    known.update(old for squashed in loader.replacements.values() for old in squashed.replaces)
    if any(app in loader.migrated_apps for app, _ in set(applied) - known):
        raise UserError(
            f"{source}: a newer versejury than this one ({VERSION}) made it, and this one could "
            "damage it. Upgrade versejury."
        )
    return set(loader.graph.nodes) - set(applied)


def _migrate() -> None:
    """In one transaction, so that a crash leaves no half, and a second command waits its turn."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA journal_mode=WAL").fetchall()  # The file remembers it.
        # SQLite must have its foreign keys off before the transaction begins.
        with connection.constraint_checks_disabled(), transaction.atomic():
            if connection.vendor == "postgresql":
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
            call_command("migrate", verbosity=0, interactive=False)
