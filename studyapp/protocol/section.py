"""What every table of a protocol has in common."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from studyapp.protocol.problems import BadKey, UnknownKey
from userfiles.errors import suggest

_NUMBERS = (int, float, int | None, float | None)


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


# PostgreSQL cannot store a NUL, and no other control character belongs in a name.
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$"
    ),
]
Line = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=1000, pattern=r"^[^\x00]*$")
]
Text = Annotated[str, StringConstraints(max_length=50_000, pattern=r"^[^\x00]*$")]
Paths = Annotated[list[Annotated[Line, StringConstraints(min_length=1)]], BeforeValidator(_as_list)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @classmethod
    def known_keys(cls) -> list[str]:
        return list(cls.model_fields)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        for key, value in table.items() if isinstance(table, dict) else ():
            if key not in cls.known_keys():
                raise UnknownKey(key, f"unknown key. {suggest(key, cls.known_keys())}")
            field = cls.model_fields.get(key)
            # Left to pydantic, `failed_checks = true` would quietly mean 1.
            if isinstance(value, bool) and field and field.annotation in _NUMBERS:
                raise BadKey(key, f"give a number, not {str(value).lower()}.")
        return table


def refuse_repeats(key: str, names: Iterable[str], *within: str) -> None:
    """`within` is the key that holds the name, where the list is of tables."""
    seen = set()
    for at, name in enumerate(names):
        if name.casefold() in seen:
            raise BadKey((key, at, *within), f"{name!r} is there twice. Give each its own name.")
        seen.add(name.casefold())
