"""A user's table while it is being read, with the notes on what was guessed or left out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import pandas as pd

from analysis.reading.cells import read_flag, tidy
from analysis.wording import counted, listed
from userfiles.errors import UserError, suggest
from userfiles.tables import Table, name_key

ROWS_NAMED = 50


@dataclass
class Sheet:
    name: str
    header: list[str]
    cells: pd.DataFrame  # text; its columns are positions, and its index is the rows' numbers
    unit: str = "row"
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        cells = pd.DataFrame(
            table.rows, index=table.numbers, columns=range(len(table.header)), dtype=object
        )
        return cls(table.name, [tidy(name) for name in table.header], cells, table.unit)

    def positions(self, name: str) -> list[int]:
        """Of the columns with exactly this name or, if there are none, with a like spelling."""
        exact = [at for at, own in enumerate(self.header) if own == tidy(name)]
        key = name_key(name)
        return exact or [at for at, own in enumerate(self.header) if name_key(own) == key]

    def find(self, names: Iterable[str], taken: Iterable[int] = ()) -> int | None:
        """The first of these columns that the table has."""
        present, used = set(map(name_key, self.header)), set(taken)
        for name in (name for name in names if name_key(name) in present):
            if found := [at for at in self.positions(name) if at not in used]:
                if not all(self.cells[at].equals(self.cells[found[0]]) for at in found[1:]):
                    raise self.error(
                        f"{len(found)} columns are named {name!r}. Rename all but one."
                    )
                return found[0]
        return None

    def require(self, name: str) -> int:
        at = self.find([name])
        if at is None:
            known = [own for own in self.header if own][:30]
            raise self.error(f"it has no column {name!r}. {suggest(name, known)}")
        return at

    def names(self, at: int) -> pd.Series:
        return each_distinct(self.cells[at], tidy)

    def flags(self, at: int) -> pd.Series:
        return self.read(at, read_flag, "true or false").astype(bool)

    def read(self, at: int, reader: Callable[[str], Any], expected: str) -> pd.Series:
        """A column in which every cell must be understood; `reader` gives None for the others."""
        cells = self.cells[at]
        if unread := [cell for cell in cells.unique() if reader(cell) is None]:
            raise self.error(
                f"{self.header[at]!r} is {quoted(unread)}. Write {expected} there.",
                cells.index[cells.isin(unread)],
            )
        return each_distinct(cells, reader)

    def leave_out(self, rows: pd.Series, what: str) -> None:
        if rows.any():
            self.note(f"left out {counted(rows.sum(), what)}.", self.cells.index[rows])
            self.cells = self.cells[~rows]

    def note(self, text: str, rows: Iterable[int] = ()) -> None:
        # Notes are published with the report, and a path would name the researcher's folders.
        self.notes.append(f"{PurePath(self.name).name}{self._place(rows)}: {text}")

    def error(self, text: str, rows: Iterable[int] = ()) -> UserError:
        return UserError(f"{self.name}{self._place(rows)}: {text}")

    def _place(self, rows: Iterable[int]) -> str:
        numbers = [str(number) for number in sorted(set(rows))]
        if not numbers:
            return ""
        unit = self.unit if len(numbers) == 1 else f"{self.unit}s"
        return f", {unit} {listed(numbers, most=ROWS_NAMED)}"


def each_distinct(cells: pd.Series, function: Callable[[str], Any]) -> pd.Series:
    """A million cells hold a handful of answers, so each is read once."""
    return cells.map({cell: function(cell) for cell in cells.unique()})


def quoted(texts: Sequence[str], most: int = 6) -> str:
    return listed([repr(text if len(text) <= 40 else f"{text[:39]}…") for text in texts], most=most)
