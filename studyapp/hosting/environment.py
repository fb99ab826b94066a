"""The settings that come from the environment, each checked before Django sees it."""

import os
import re
import secrets
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import environ

from userfiles.errors import UserError
from userfiles.home import home

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"
MIN_KEY_LENGTH = 50  # what `check --deploy` asks for


def public_origin() -> str:
    """The scheme, host and port that people reach the site by, as a browser spells them."""
    text = os.environ.get("VERSEJURY_PUBLIC_URL", "").strip()
    if not text:
        return ""
    with suppress(ValueError):
        url = urlsplit(text)
        extras = url.path.strip("/") or url.query or url.fragment or url.username
        name = (url.hostname or "").encode("idna").decode()
        if url.scheme in {"http", "https"} and re.fullmatch(r"[a-z0-9.:-]+", name) and not extras:
            host = f"[{name}]" if ":" in name else name
            usual = url.port in {None, 443 if url.scheme == "https" else 80}
            return f"{url.scheme}://{host}" + ("" if usual else f":{url.port}")
    raise UserError(
        f"VERSEJURY_PUBLIC_URL is {text!r}. Give it a scheme and a host, and no path, "
        "as in https://poems.example.org. The site needs a host name of its own."
    )


def database() -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "").strip()
    config: dict[str, Any]
    config = _from_url(url) if url else {"ENGINE": SQLITE, "NAME": str(home() / "db.sqlite3")}
    if config["ENGINE"] == SQLITE:
        config["OPTIONS"] = {
            # A transaction that began as a reader could not wait for its turn to write.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # FULL syncs each commit, and secure_delete makes a withdrawal erase the bytes too.
            "init_command": "PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; "
            "PRAGMA journal_size_limit=16777216",
        }
    else:
        config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {})}
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": config["ENGINE"] == POSTGRESQL}


def _from_url(url: str) -> dict[str, Any]:
    config: dict[str, Any] = {}
    if url.startswith(("postgres://", "postgresql://", "sqlite://")):
        with suppress(ValueError):
            config = environ.Env.db_url_config(url)
    if config.get("NAME", "") in {"", ":memory:"}:
        raise UserError(  # The value is not repeated, since it may hold a password.
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME, with any "
            "punctuation in the password percent-encoded. Unset it to use SQLite."
        )
    if config["ENGINE"] == POSTGRESQL and not find_spec("psycopg"):
        raise UserError(
            "DATABASE_URL names PostgreSQL, whose driver is not installed. Install versejury "
            'with its postgres extra: pip install ".[postgres]" in its folder.'
        )
    return config


def secret_key(*, shared: bool) -> str:
    """Servers that share a database must share the key; a lone one can make its own."""
    key = os.environ.get("VERSEJURY_SECRET_KEY", "")
    if not key and not shared:
        return _stored_key()
    if len(key) < MIN_KEY_LENGTH:
        raise UserError(
            f"set VERSEJURY_SECRET_KEY to {MIN_KEY_LENGTH} or more random characters, the same "
            "on every server that shares the database. This prints one: "
            'python -c "import secrets; print(secrets.token_urlsafe(48))"'
        )
    return key


def _stored_key() -> str:
    path = home() / "secret-key"
    try:
        # Appends do not overwrite each other, so commands that race here all read the first key.
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            with path.open("a") as file:
                file.write(f"{secrets.token_urlsafe(48)}\n")
        return path.read_text().partition("\n")[0]
    except OSError as error:
        raise UserError(
            f"{path}: {error.strerror}. Run versejury as the user who owns that folder, "
            "or set VERSEJURY_HOME to another."
        ) from error
