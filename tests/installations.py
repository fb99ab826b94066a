"""Fixtures that run versejury as its users do."""

import os
import secrets
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest

from tests.processes import PATIENCE, VERSEJURY, Server, wait_until

POSTGRESQL = os.environ.get("DATABASE_URL", "").startswith("postgres")


def database_url(name):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


def administer(statement):
    import psycopg

    with psycopg.connect(database_url("postgres"), autocommit=True) as connection:
        connection.execute(statement)


class Installation:
    """A data folder and a database that no other test uses, and the commands that run on them."""

    def __init__(self, folder, template=None):
        self.home = folder / "home"
        self.home.mkdir(parents=True)
        (self.home / "cache").symlink_to(os.environ["VERSEJURY_TEST_CACHE"], True)
        self.environment = os.environ | {"VERSEJURY_HOME": str(self.home)}
        del self.environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
        self.servers = []
        if POSTGRESQL:
            self.database = f"test_versejury_{secrets.token_hex(4)}"
            source = template.database if template else "template1"
            administer(f"CREATE DATABASE {self.database} TEMPLATE {source}")
            self.environment["DATABASE_URL"] = database_url(self.database)
        else:
            self.database = self.home / "db.sqlite3"
            self.environment.pop("DATABASE_URL", None)
            for path in template.home.glob("db.sqlite3*") if template else ():
                shutil.copy(path, self.home)

    def run(self, *arguments, status=0, cwd=None, **variables):
        """Runs a command to its end, and checks its exit status unless that is None."""
        result = subprocess.run(
            [*VERSEJURY, *map(str, arguments)],
            env=self.environment | variables,
            cwd=cwd or self.home.parent,
            capture_output=True,
            encoding="utf-8",
            timeout=2 * PATIENCE,
        )
        assert status in {None, result.returncode}, result.stderr
        return result

    def serve(self, *arguments, **variables):
        """Starts `serve`, or the command given, and returns once it answers."""
        self.servers.append(Server(self.environment | variables, *arguments))
        return self.servers[-1].start()

    def connect(self):
        if POSTGRESQL:
            import psycopg

            return psycopg.connect(self.environment["DATABASE_URL"], autocommit=True)
        return sqlite3.connect(self.database, timeout=PATIENCE, isolation_level=None)

    def sql(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def close(self):
        for server in self.servers:
            server.close()
        if POSTGRESQL:
            wait_until(self._drop, "the database is dropped")

    def _drop(self):
        from psycopg.errors import InsufficientPrivilege

        with suppress(InsufficientPrivilege):  # Autovacuum is there, and only it can end itself.
            administer(f"DROP DATABASE {self.database} WITH (FORCE)")
            return True
        return False


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """Copying an empty database is much quicker than migrating another."""
    with closing(Installation(tmp_path_factory.mktemp("migrated"))) as template:
        template.run("migrate")
        yield template


@pytest.fixture
def new_installation(tmp_path_factory):
    """Makes a copy of an installation or, given none, one that has no database yet."""
    made = []

    def make(template=None):
        made.append(Installation(tmp_path_factory.mktemp("installation"), template))
        return made[-1]

    yield make
    for installation in made:
        installation.close()


@pytest.fixture
def installation(new_installation, migrated):
    return new_installation(migrated)


@pytest.fixture(scope="module")
def _module_server(django_db_setup):
    from django.db import connection

    environment = dict(os.environ)
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    if POSTGRESQL:
        environment["DATABASE_URL"] = database_url(connection.settings_dict["NAME"])
    with closing(Server(environment)) as server:
        yield server


@pytest.fixture
def server(_module_server, transactional_db):
    """The real server, with its job worker, on the database that the test's own queries use."""
    if _module_server.process is None or _module_server.process.poll() is not None:
        _module_server.start()
    logged = len(_module_server.log)
    yield _module_server
    print(_module_server.log[logged:], end="")
