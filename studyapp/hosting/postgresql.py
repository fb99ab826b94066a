"""Backups of PostgreSQL, through its own programs. A backup is in pg_dump's custom format."""

import os
import re
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import connection

from studyapp.database import Migration
from userfiles.errors import UserError
from userfiles.home import home

NAME = "PostgreSQL"
MAGIC = b"PGDMP"
_DAMAGED = "The backup may be damaged, or from a newer PostgreSQL. Try another copy."


def dump(path: Path) -> None:
    _run(
        ["pg_dump", _target(), "--no-password", "--format=custom", f"--file={path}"],
        "Check that the disk has room, and that pg_dump is no older than the server.",
    )


def migrations_in(path: Path) -> set[Migration]:
    script = _run(
        ["pg_restore", "--data-only", "--table=django_migrations", "--file=-", str(path.resolve())],
        f"{path}: {_DAMAGED}",
    )
    return set(re.findall(r"^\d+\t(\w+)\t(\w+)\t", script, re.MULTILINE))


def in_use() -> bool:
    for _ in range(10):  # The sessions of a server that has just stopped take a moment to end.
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                "AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
            )
            if not cursor.fetchall():
                return False
        time.sleep(0.2)
    return True


def load(path: Path) -> None:
    # `pg_restore --clean` would leave the tables that a later version has added.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    drop = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    with TemporaryDirectory(dir=home(), prefix="restoring-") as folder:
        # Through a file: psql would take a broken pipe for the end, and commit half.
        script = f"--file={Path(folder, 'restore.sql')}"
        _run(
            ["pg_restore", "--no-owner", "--no-privileges", script, str(path.resolve())],
            f"{path}: {_DAMAGED}",
        )
        atomically = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
        _run(
            ["psql", _target(), "--no-password", *atomically, *drop, script],
            "Nothing was changed. Check that the database has room and belongs to this user.",
        )


def _target() -> str:
    """The connection, without its password, which `ps` would show to every user."""
    from psycopg.conninfo import make_conninfo

    # As configured. A live connection also lists defaults that an older pg_dump does not know.
    given = connection.get_connection_params()
    given.pop("password", None)
    kept = {key: str(value) for key, value in given.items() if isinstance(value, str | int)}
    return f"--dbname={make_conninfo(**kept)}"


def _run(command: list[str], remedy: str) -> str:
    password = connection.settings_dict["PASSWORD"]
    try:
        result = subprocess.run(
            command,
            env=os.environ | ({"PGPASSWORD": password} if password else {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except FileNotFoundError:
        raise UserError(
            f"{command[0]} is not on the PATH. Install PostgreSQL's client programs "
            "(on Debian, the package postgresql-client)."
        ) from None
    if result.returncode:
        cause = result.stderr.strip().partition("\n")[0] or f"{command[0]} was stopped"
        raise UserError(f"{cause}. {remedy}")
    return result.stdout
