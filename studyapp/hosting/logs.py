"""Log lines that tell what failed and where, but never for whom."""

import logging
import re
import traceback
from collections.abc import Iterator

from django.http import HttpRequest

HIDDEN = "[hidden]"
_SECRET_PATHS = re.compile(r"(/(?:p|s|signin)/)[^\s'\"]+")
_SHORTEST_SECRET = 4  # Hiding every "1" that was sent would only garble the line.


class DiscreetFormatter(logging.Formatter):
    """Hides tokens in addresses, and anything that the failing request carried."""

    def format(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        secrets = set(_carried(request)) if isinstance(request, HttpRequest) else set()
        message = _scrub(record.getMessage(), secrets)
        lines = [f"{self.formatTime(record)} {record.levelname} {message}"]
        for error in reversed(list(_causes(record.exc_info[1] if record.exc_info else None))):
            frames = "".join(traceback.format_tb(error.__traceback__))
            lines.append(f"{frames}{type(error).__name__}: {_scrub(str(error), secrets)}")
        return "\n".join(lines)


def _scrub(text: str, secrets: set[str]) -> str:
    # PostgreSQL quotes the offending row on the lines after the first.
    text = _SECRET_PATHS.sub(rf"\1{HIDDEN}", text.partition("\n")[0])
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return text


def _carried(request: HttpRequest) -> Iterator[str]:
    if _SECRET_PATHS.match(request.path):
        yield from request.path.split("/")[2:]
    yield from request.COOKIES.values()
    # Only what the view has parsed: parsing here could raise the very error that is being logged.
    for fields in (vars(request).get("GET"), vars(request).get("_post")):
        for _, values in fields.lists() if fields else ():
            yield from values


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
