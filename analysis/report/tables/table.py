"""A table of results. Spreadsheets get its records whole, and readers get its columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from analysis.report.marks import Marks
from analysis.wording import NO_NUMBER, coverage, number, p_value

Record = Mapping[str, Any]


class Cell(NamedTuple):
    text: str
    bold: bool


@dataclass(frozen=True)
class Column:
    heading: str
    show: Callable[[Record], str]
    numeric: bool = True
    bold: Callable[[Record], bool] = lambda record: False


@dataclass(frozen=True)
class Table:
    name: str  # of its files and its sheet
    title: str
    records: Sequence[Record]
    columns: Sequence[Column]
    note: str = ""
    split_by: str = ""  # readers get a table for each value of this field
    part: str = ""  # that value
    exploratory: bool = False  # even where the analysis as a whole is not

    @property
    def fields(self) -> list[str]:
        return list(self.records[0])

    @property
    def caption(self) -> str:
        return f"{self.title}: {self.part}" if self.part else self.title

    def parts(self) -> Iterator["Table"]:
        for value, records in groupby(self.records, lambda record: record.get(self.split_by, "")):
            yield replace(self, records=list(records), part=value, split_by="")

    def cells(self) -> list[list[Cell]]:
        return [
            [Cell(column.show(record), column.bold(record)) for column in self.columns]
            for record in self.records
        ]

    def marked(self, marks: Marks) -> Marks:
        return replace(marks, exploratory=marks.exploratory or self.exploratory)

    def grid(self, marks: Marks) -> tuple[list[str], list[list[Any]]]:
        """The header and rows for a spreadsheet."""
        columns = self.marked(marks).columns
        rows = [[*record.values(), *columns.values()] for record in self.records]
        return [*self.fields, *columns], rows


def text(heading: str, field: str) -> Column:
    return Column(heading, lambda record: str(record[field] or ""), numeric=False)


def count(heading: str, field: str) -> Column:
    return Column(heading, lambda r: NO_NUMBER if r[field] is None else f"{r[field]:,}")


def decimal(heading: str, field: str, digits: int = 2) -> Column:
    return Column(heading, lambda record: number(record[field], digits))


def yes_or_no(heading: str, field: str) -> Column:
    return Column(heading, lambda record: "yes" if record[field] else "no", numeric=False)


def probability(heading: str, field: str, alpha: float = 0) -> Column:
    """In bold where it is below `alpha`."""
    return Column(
        heading,
        lambda record: p_value(record[field]),
        bold=lambda record: record[field] is not None and record[field] < alpha,
    )


def interval(
    alpha: float, prefix: str = "", show: Callable[[float | None], str] = number
) -> Column:
    def cell(record: Record) -> str:
        low, high = record[f"{prefix}ci_low"], record[f"{prefix}ci_high"]
        return NO_NUMBER if low is None else f"[{show(low)}, {show(high)}]"

    return Column(f"{coverage(alpha)} CI", cell)


def difference_name(a: str, b: str, name: str = "") -> str:
    return name or f"{a} − {b}"


def effect_name(factor: str) -> str:
    return factor.replace(":", " × ")


COMPARISON = Column(
    "Comparison", lambda r: difference_name(r["a"], r["b"], r.get("name", "")), numeric=False
)
EFFECT = Column("Effect", lambda record: effect_name(record["factor"]), numeric=False)
F_TEST = (
    decimal("F", "F"),
    Column("df", lambda record: f"{record['df1']}, {number(record['df2'], 1)}"),
)
LETTERS = "Conditions that share a letter were not shown to differ."
