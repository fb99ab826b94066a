"""From a TOML file, or the table that a form gives, to a valid protocol or its problems."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from studyapp.protocol.problems import BadKey, Problem, ProtocolError, UnknownKey
from studyapp.protocol.schema import Protocol
from studyapp.protocol.section import Section
from userfiles.errors import UserError
from userfiles.files import UserFile, read_file
from userfiles.text import decode

MAX_PROTOCOL_BYTES = 1_000_000
REMEDIES = {
    "missing": "this key is required. Add it.",
    "string_pattern_mismatch": "this holds a character that is not allowed here. Remove it.",
    "string_too_short": "this cannot be empty. Fill it in.",
    "model_type": "this must be a table, with keys of its own.",
    "list_type": "this must be a list: values in [brackets], or tables under [[double brackets]].",
}


def load_protocol(path: Path | str) -> Protocol:
    return parse_protocol(read_file(path))


def parse_protocol(file: UserFile) -> Protocol:
    if len(file.data) > MAX_PROTOCOL_BYTES:
        raise UserError(f"{file.name}: a protocol is at most 1 MB. Keep poems in their own files.")
    try:
        table = tomllib.loads(decode(file))
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f"{file.name}: this is not valid TOML: {error}. Text needs straight quotation marks, "
            "and a path needs / in place of \\."
        ) from error
    except RecursionError as error:
        raise UserError(f"{file.name}: its lists are nested too deeply. Flatten them.") from error
    return validate_protocol(table, file.name)


def validate_protocol(table: Mapping[str, Any], source: str = "protocol") -> Protocol:
    try:
        return Protocol.model_validate(dict(table))
    except ValidationError as error:
        raise ProtocolError(source, map(_problem, error.errors())) from None


def _problem(error: ErrorDetails) -> Problem:
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKey) and (place := _place_of(str(cause.key[0]))):
        return Problem((*error["loc"], *cause.key), f"unknown key here. Move it {place}.")
    if isinstance(cause, BadKey):
        return Problem((*error["loc"], *cause.key), str(cause))
    if error["loc"] == ("name",) and error["type"] == "string_pattern_mismatch":
        return Problem(error["loc"], "use up to 60 small letters, digits and dashes.")
    message = error["msg"].replace("Input should", "this should")
    return Problem(
        error["loc"], REMEDIES.get(error["type"], f"{message}, not {error['input']!r:.60}.")
    )


def _place_of(key: str) -> str | None:
    """In TOML a key falls into the table above it, so a good key is easily misplaced."""
    if key in Protocol.model_fields:
        return "above the first [table]"
    for name, field in Protocol.model_fields.items():
        if isinstance(field.default, Section) and key in field.default.known_keys():
            return f"under [{name}]"
    return None
