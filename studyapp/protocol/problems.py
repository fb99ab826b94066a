"""What is wrong with a protocol, and at which key."""

from collections.abc import Iterable
from dataclasses import dataclass

from userfiles.errors import UserError

Key = tuple[str | int, ...]
MOST_SHOWN = 10


@dataclass(frozen=True)
class Problem:
    key: Key  # such as ("conditions", 0, "method"), so that a form can put it beside the field
    message: str

    def __str__(self) -> str:
        place = "".join(f"[{at + 1}]" if isinstance(at, int) else f".{at}" for at in self.key)
        return f"{place.removeprefix('.')}: {self.message}" if place else self.message


class ProtocolError(UserError):
    def __init__(self, source: str, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        lines = [f"{source}: {problem}" for problem in self.problems[:MOST_SHOWN]]
        if len(self.problems) > MOST_SHOWN:
            lines.append(f"There are {len(self.problems) - MOST_SHOWN} more problems.")
        super().__init__("\n".join(lines))


class BadKey(ValueError):
    """Raised while a section is validated, to blame one key inside it."""

    def __init__(self, key: Key | str, message: str) -> None:
        super().__init__(message)
        self.key: Key = (key,) if isinstance(key, str) else key


class UnknownKey(BadKey):
    """It may be known in another section, which only the whole protocol can tell."""
