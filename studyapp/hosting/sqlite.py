"""Backups of SQLite, through its backup API. A backup is itself a SQLite database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection

from studyapp.database import Migration
from userfiles.errors import UserError

NAME = "SQLite"
MAGIC = b"SQLite format 3\0"


def dump(path: Path) -> None:
    connection.ensure_connection()
    try:
        with closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA journal_mode=OFF")  # Unless it is finished, it is thrown away.
            connection.connection.backup(copy)  # In one step, so it is one moment's state.
        with closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA journal_mode=DELETE")  # A file that needs none beside it.
    except sqlite3.Error as error:
        raise OSError(0, str(error)) from error


def migrations_in(path: Path) -> set[Migration]:
    try:
        with closing(_read_only(path)) as backup:
            (verdict,) = backup.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
            if not backup.execute("PRAGMA table_info(django_migrations)").fetchall():
                return set()
            return set(backup.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.Error as error:
        raise UserError(f"{path}: this backup is damaged ({error}). Try another copy.") from error


def in_use() -> bool:
    connection.close()
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as probe:
        try:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def load(path: Path) -> None:
    connection.ensure_connection()
    with connection.wrap_database_errors, closing(_read_only(path)) as backup:
        connection.connection.execute("PRAGMA journal_mode=WAL").fetchall()
        backup.backup(connection.connection)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
