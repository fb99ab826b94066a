"""Numbers and lists as a sentence or a table gives them."""

from collections.abc import Sequence

NO_NUMBER = "–"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], *, most: int | None = None, last: str = "and") -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def number(value: float | None, digits: int = 2) -> str:
    return NO_NUMBER if value is None else f"{value:z.{digits}f}".replace("-", "−")


def percent(share: float | None) -> str:
    return NO_NUMBER if share is None else f"{share:.0%}"


def p_value(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else number(p, 3)


def p_equals(p: float) -> str:
    return f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"


def coverage(alpha: float) -> str:
    """`95%` for 0.05."""
    return f"{100 * (1 - alpha):g}%"
