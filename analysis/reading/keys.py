"""A key: the table that says which poem a survey's column is about, and each poem's condition."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from analysis.plan import OVERALL
from analysis.reading.cells import tidy
from analysis.reading.columns import find_extras, find_roles, guess_factors
from analysis.reading.layout import KEY_COLUMN_NAMES, Layout
from analysis.reading.sheet import Sheet, quoted
from userfiles.tables import name_key

KEY_ROLES = ("poem", "condition", "criterion", "prompt", "text")
_GRID_ROW = re.compile(r"(?P<question>.+?) ?\[(?P<row>[^\[\]]+)\]|(?P<stem>.+)_(?P<number>\d+)")


def read_key(key: Sheet, layout: Layout) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Its rows, with `column` and the frame's own column names, and the factors among them."""
    if key.cells.empty:
        raise key.error("the key has a header, but no rows below it.")
    column = key.find(KEY_COLUMN_NAMES)
    # An option may name a column of the key or of the ratings.
    named = {role: getattr(layout, role) for role in KEY_ROLES if role != "text"}
    own = Layout(**{role: name for role, name in named.items() if name and key.positions(name)})
    roles = {role: at for role, at in find_roles(key, own, KEY_ROLES).items() if at != column}
    if column is None and "poem" not in roles:
        raise key.error("a key needs a column named 'column' or 'poem', beside 'condition'.")
    roles["column"] = roles["poem"] if column is None else column
    roles.setdefault("poem", roles["column"])
    extras = find_extras(key, layout.factors)
    if not extras and "condition" not in roles:
        extras = guess_factors(key, roles)
    frame = pd.DataFrame({name: key.names(at) for name, at in (roles | extras).items()})
    if "text" in roles:
        frame["text"] = key.cells[roles["text"]]
    for name in frame.columns.difference(["prompt", "text"]):
        if (empty := frame[name] == "").any():
            raise key.error(f"the {name} is empty. Fill it in.", frame.index[empty])
    return frame, tuple(name for name in extras if name != "condition")


def match_columns(
    sheet: Sheet, questions: Sequence[str], key: Sheet, entries: pd.DataFrame
) -> pd.DataFrame:
    """The key's rows with their column's position, `at`; a grid gives one for each of its rows."""
    exact, alike, grids = defaultdict(list), defaultdict(list), defaultdict(list)
    for at, name in enumerate(sheet.header):
        exact[name].append(at)
        alike[name_key(name)].append(at)
        if grid := _GRID_ROW.fullmatch(name):
            _, dash, statement = questions[at].rpartition(" - ")
            row = grid["row"] or (tidy(statement) if dash else grid["number"])
            grids[name_key(grid["question"] or grid["stem"])].append((at, row))
    matched, unknown = [], []
    for column, rows in entries.groupby("column", sort=False).groups.items():
        name = str(column)
        plain = exact.get(name) or alike.get(name_key(name)) or []
        found = [(at, OVERALL) for at in plain] or grids.get(name_key(name), [])
        if not found:
            unknown += list(rows)
        # A form may ask the same question under every poem: its columns go with the key in order.
        for criterion, positions in _by_criterion(found).items():
            if len(positions) != len(rows):
                raise key.error(
                    f"the key has {len(rows)} of {name!r}, and {sheet.name} has {len(positions)}. "
                    "Give it one row for each such column, in their order.",
                    rows,
                )
            matched += [(row, at, criterion) for row, at in zip(rows, positions, strict=True)]
    if unknown and matched:
        raise key.error(
            f"{sheet.name} has no column {quoted([*entries['column'][unknown]])}. "
            "Mend the name, or delete the row.",
            unknown,
        )
    frame = pd.DataFrame(matched, columns=["row", "at", "criterion"]).set_index("row")
    if "criterion" in entries:
        frame = frame.drop(columns="criterion")
    return frame.join(entries.drop(columns="column"))


def _by_criterion(columns: Iterable[tuple[int, str]]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for at, criterion in columns:
        positions[criterion].append(at)
    return positions


def look_up_poems(
    sheet: Sheet, poems: pd.Series, key: Sheet, entries: pd.DataFrame
) -> pd.DataFrame:
    """What the key says of each row's poem."""
    known = entries.drop(columns=["column", "criterion"], errors="ignore").drop_duplicates()
    if (twice := known["poem"].duplicated(keep=False)).any():
        raise key.error("these give one poem two conditions. Keep one.", known.index[twice])
    if (absent := ~poems.isin(known["poem"]) & (poems != "")).any():
        raise sheet.error(
            f"the key {key.name} has no poem {quoted([*poems[absent].unique()])}. Add it there.",
            poems.index[absent],
        )
    return known.set_index("poem").reindex(poems).set_axis(poems.index).fillna("")
