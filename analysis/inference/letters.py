"""Letters that group the conditions which were not shown to differ (Piepho 2004)."""

from collections.abc import Iterable, Mapping
from string import ascii_letters


def letters(estimates: Mapping[str, float], differing: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Two conditions share a letter unless they differ. The highest has "a".

    Where the alphabet does not suffice, nobody could read the letters, and none are given.
    """
    ranked = sorted(estimates, key=lambda name: (-estimates[name], name))
    apart = {frozenset(pair) for pair in differing}
    groups: list[list[str]] = []
    covered: set[tuple[str, str]] = set()
    for at, first in enumerate(ranked):
        # A condition that differs from all the others is paired with itself, last.
        for second in [*ranked[at + 1 :], first]:
            if (first, second) in covered or {first, second} in apart:
                continue
            group = list(dict.fromkeys([first, second]))
            for name in ranked:
                if name not in group and not any({name, other} in apart for other in group):
                    group.append(name)
            groups.append(group)
            covered.update((a, b) for a in group for b in group)
    if len(groups) > len(ascii_letters):
        return dict.fromkeys(estimates, "")
    named = list(zip(ascii_letters, groups, strict=False))
    return {name: "".join(mark for mark, group in named if name in group) for name in estimates}
