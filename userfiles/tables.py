"""A user's file as a table of text, and our own tables as CSV."""

import csv
import io
import json
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from userfiles.errors import UserError, suggest
from userfiles.files import UserFile
from userfiles.text import decode

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson"})
MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000
MAX_CELL_CHARACTERS = 5_000_000
MAX_UNPACKED_BYTES = 500_000_000
HEADER_WITHIN_ROWS = 30

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # A table of one column is split at a character that text never has.
_SAMPLE_CHARACTERS = 20_000
_FENCED = re.compile(r"\A```\w*\n(.*\n)```\s*\Z", re.DOTALL)  # as copied from a chat
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)

_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]  # stripped; a name may be empty, or occur twice
    rows: list[list[str]]  # each as long as the header, with its text exactly as in the file
    numbers: list[int]  # of each row, as a spreadsheet shows it; in JSON, its line or its place
    unit: str = "row"

    def place(self, index: int) -> str:
        """Where `rows[index]` is, to begin a message with."""
        return f"{self.name}, {self.unit} {self.numbers[index]}"

    def find(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has, however it is spelled."""
        keys = [name_key(name) for name in self.header]
        return next((keys.index(key) for key in map(name_key, names) if key in keys), None)


def name_key(name: str) -> str:
    """The same for `Poem ID`, `poem_id` and `PoemId`."""
    return re.sub(r"[\s_.\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def read_table(
    file: UserFile,
    *,
    encoding: str | None = None,
    wanted: Collection[str] = (),
    sheet: str | None = None,
) -> Table:
    """CSV, TSV, xlsx, JSON Lines or a JSON list of objects.

    `wanted` are column names that the caller hopes for. They tell the header from title rows
    above it, and a workbook's sheet of data from its other sheets.
    """
    keys = {name_key(name) for name in wanted}
    if file.suffix in {".xls", ".ods", ".numbers", ".sav"}:
        raise UserError(f"{file.name}: this format cannot be read. Save it as .xlsx or .csv.")
    if file.data.startswith(b"PK\x03\x04") or file.suffix in {".xlsx", ".xlsm"}:
        return _read_workbook(file, keys, sheet)
    text = _FENCED.sub(r"\n\1", decode(file, encoding))
    if file.suffix in {".json", ".jsonl", ".ndjson"} or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _read_json(file.name, text)
    return _read_separated(file.name, text, keys)


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a `'`, which `read_table` takes off."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [_guarded(cell) for cell in row] for row in chain([header], rows)
    )
    return out.getvalue()


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file. Without the byte-order mark, Excel would garble its accents."""
    return csv_text(header, rows).encode("utf-8-sig")


def _guarded(cell: object) -> object:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
    if isinstance(cell, bool):
        return str(cell).lower()
    return None if cell != cell else cell  # NaN is an empty cell.


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _read_separated(name: str, text: str, keys: set[str]) -> Table:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    if hint := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = _separator(text, keys)
    top = _top_rows(text, separator)
    header = top[_header_index(top, keys)] if top else []
    padded = len(header) > 1 and all(cell[:1] == " " for cell in header[1:] if cell)

    def rows(quoted: bool) -> Iterator[_Row]:
        number = 0
        reader = csv.reader(
            io.StringIO(text),
            delimiter=separator,
            skipinitialspace=padded,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            strict=True,
        )
        try:
            for number, row in enumerate(reader, 1):
                yield number, row
        except csv.Error as error:
            raise _BadQuotes(
                f"{name}, row {number + 1}: a quotation mark is not closed where its cell ends "
                f'({error}). Put the whole cell in quotes, and write each " inside it twice.'
            ) from error

    guarded = any(f"'{sign}" in text for sign in "=+-@\t")
    try:
        return _table(name, rows(quoted=True), keys, guarded=guarded)
    except _BadQuotes:
        if separator != "\t":
            raise
        # In tab-separated files a quotation mark is often plain text.
        return _table(name, rows(quoted=False), keys, guarded=guarded)


class _BadQuotes(UserError):
    pass


def _separator(text: str, keys: set[str]) -> str:
    """Verse and decimals are full of commas, so a header that we know counts for most."""
    found = {
        separator: max((_matches(row, keys) for row in _top_rows(text, separator)), default=0)
        for separator in _SEPARATORS
    }
    best = [separator for separator in _SEPARATORS if found[separator] == max(found.values())]
    if len(best) == 1:
        return best[0]
    import clevercsv

    sample = text[: text.find("\n", _SAMPLE_CHARACTERS) + 1 or 10 * _SAMPLE_CHARACTERS]
    dialect = clevercsv.Detector().detect(sample, delimiters=best)
    separator = dialect.delimiter if dialect and dialect.delimiter else best[0]
    top = _top_rows(text, separator)
    return separator if top and len(top[_header_index(top, keys)]) > 1 else _NO_SEPARATOR


def _top_rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[: MAX_CELL_CHARACTERS // 5]), delimiter=separator)
    return list(islice(filter(_extent, reader), HEADER_WITHIN_ROWS))


def _extent(row: Sequence[str]) -> int:
    """The number of cells up to the last that holds anything."""
    extent = len(row)
    while extent and not row[extent - 1].strip():
        extent -= 1
    return extent


def _matches(row: Sequence[str], keys: set[str]) -> int:
    return len(keys & {name_key(cell.strip(' "')) for cell in row if 0 < len(cell) < 500})


def _header_index(top: Sequence[Sequence[str]], keys: set[str]) -> int:
    """The row with most wanted names; among equals, the first that is as wide as the data."""
    usual = Counter(map(_extent, reversed(top))).most_common(1)[0][0]
    return max(range(len(top)), key=lambda i: (_matches(top[i], keys), _extent(top[i]) >= usual))


def _table(name: str, numbered: Iterable[_Row], keys: set[str], *, guarded: bool = False) -> Table:
    filled = (row for row in numbered if any(row[1]) and _extent(row[1]))
    if guarded:
        filled = ((number, [_unguarded(cell) for cell in row]) for number, row in filled)
    top = list(islice(filled, HEADER_WITHIN_ROWS))
    if not top:
        raise UserError(f"{name}: the file is empty. It needs a header row, and rows below it.")
    start = _header_index([row for _, row in top], keys)
    header = [cell.strip() for cell in top[start][1]]
    width = len(header)
    rows, numbers = [], []
    for number, row in chain(top[start + 1 :], filled):
        if len(row) != width:
            if _extent(row) > width:
                raise UserError(
                    f"{name}, row {number}: it has {_extent(row)} cells, and the header has "
                    f"{width}. Name every column, and quote any cell that holds the separator."
                )
            row = row[:width] + [""] * (width - len(row))
        rows.append(row)
        numbers.append(number)
        if len(rows) % 100 == 1:
            _check_size(name, len(rows), width)
    while not header[-1] and not any(row[-1].strip() for row in rows):
        for row in (header, *rows):
            row.pop()
    return Table(name, header, rows, numbers)


def _check_size(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise UserError(
            f"{name}: the table is over the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
            f"or {MAX_CELLS:,} cells. Leave out the rows or columns that are not needed."
        )


def _read_workbook(file: UserFile, keys: set[str], sheet: str | None) -> Table:
    from userfiles.workbooks import open_sheets

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(
                    f"{file.name}: unpacked, the workbook is over the limit of "
                    f"{MAX_UNPACKED_BYTES // 10**6} MB. Save the sheet as CSV."
                )
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            sheets = open_sheets(file.data)
            if sheet is not None and sheet not in sheets:
                raise UserError(f"{file.name}: it has no sheet {sheet!r}. {suggest(sheet, sheets)}")

            def promise(title: str) -> int:
                top = islice(filter(_extent, sheets[title]()), HEADER_WITHIN_ROWS)
                return max((_matches(row, keys) for row in top), default=-1)

            title = sheet or max(sheets, key=promise)
            name = f"{file.name}, sheet {title!r}" if len(sheets) > 1 else file.name
            return _table(name, enumerate(sheets[title](), 1), keys)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError, TypeError) as error:
        raise UserError(
            f"{file.name}: this is not a workbook that can be read. It may be damaged or have "
            "a password. Save it again as .xlsx or .csv."
        ) from error


def _read_json(name: str, text: str) -> Table:
    # Numbers stay as they were typed, and a line break typed inside a string is let through.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
    gap = re.compile(r"[\s,\ufeff]*")
    values, numbers, line, at = [], [], 1, 0
    try:
        while (start := gap.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            line += text.count("\n", at, start)
            value, at = decoder.raw_decode(text, start)
            values.append(value)
            numbers.append(line)
            line += text.count("\n", start, at)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{name}, line {error.lineno}, column {error.colno}: this is not valid JSON "
            f"({error.msg}). Mend it there."
        ) from error
    except RecursionError as error:
        raise UserError(f"{name}: the JSON is nested too deeply. Give flat objects.") from error
    unit = "line"
    if len(values) == 1 and (listed := _listed_records(values[0])) is not None:
        values, numbers, unit = listed, list(range(1, len(listed) + 1)), "record"
    if not values:
        raise UserError(f"{name}: the file is empty. It needs one JSON object for each row.")
    for value, number in zip(values, numbers, strict=True):
        if not isinstance(value, dict):
            raise UserError(
                f"{name}, {unit} {number}: this is not an object. "
                'Write each row as {"column": "value", ...}.'
            )
    header = list(dict.fromkeys(key for value in values for key in value))
    _check_size(name, len(values), len(header))
    rows = [[_json_cell(value.get(key)) for key in header] for value in values]
    return Table(name, [key.strip() for key in header], rows, numbers, unit)


def _listed_records(value: object) -> list[object] | None:
    """A list of records, by itself or as the only one in an object such as {"poems": [...]}."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return lists[0] if len(lists) == 1 else None


def _json_cell(value: object) -> str:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)  # a poem as a list of lines
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    # Half of an escaped emoji could never be written out again.
    return value.encode("utf-8", "replace").decode().replace("\r\n", "\n")
