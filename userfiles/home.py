"""The folder that holds the database, the secret key and the caches."""

import os
from pathlib import Path

from platformdirs import user_data_path

from userfiles.errors import UserError


def home() -> Path:
    folder = Path(os.environ.get("VERSEJURY_HOME") or user_data_path("versejury", appauthor=False))
    try:
        folder.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"{folder}: {error.strerror}. Set VERSEJURY_HOME to a folder that you can write to."
        ) from error
    return folder.expanduser().resolve()


def cache_folder() -> Path:
    """Everything in it can be rebuilt, so it is safe to delete."""
    folder = home() / "cache"
    folder.mkdir(exist_ok=True)
    return folder
