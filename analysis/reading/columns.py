"""Which column of a table plays which role."""

import re

import pandas as pd

from analysis.reading.cells import is_missing, numbered_labels, read_score, usual_labels
from analysis.reading.layout import NOT_A_CRITERION, PARTICIPANT_COLUMN, USUAL_NAMES, Layout
from analysis.reading.sheet import Sheet, each_distinct, quoted

Roles = dict[str, int]  # a column of our frame -> the position of the table's column

MAX_GUESSED_FACTORS = 3
_SAMPLE_ROWS = 5000
_SHORT_SCALE, _LONG_SCALE = 11, 100
_POEM_ID = re.compile(r"(^|[\W_])(id|Id|ID)$|[a-z](Id|ID)$|^(?i:title|file(name)?)$")


def find_roles(sheet: Sheet, layout: Layout, roles: tuple[str, ...] = (*USUAL_NAMES,)) -> Roles:
    """The columns that the user names, and then those with a usual name."""
    given = {role: getattr(layout, role, None) for role in roles}
    found = {role: sheet.require(name) for role, name in given.items() if name}
    scores = [at for name in layout.criteria + layout.participants for at in sheet.positions(name)]
    for role in roles:
        if role not in found:
            at = sheet.find(USUAL_NAMES[role], taken=[*found.values(), *scores])
            # A `response` may as well be a model's output.
            if at is not None and not (role == "score" and _holds_prose(sheet, at, layout)):
                found[role] = at
    return found


def find_extras(sheet: Sheet, names: tuple[str, ...]) -> Roles:
    """Factors and background answers keep the names that the user gave them."""
    for name in names:
        if name in USUAL_NAMES:
            raise sheet.error(f"{name!r} cannot be a factor or a group. Rename that column.")
    return {name: sheet.require(name) for name in names}


def unused(sheet: Sheet, roles: Roles) -> list[int]:
    taken = set(roles.values())
    return [at for at, name in enumerate(sheet.header) if name and at not in taken]


def guess_poem(sheet: Sheet, roles: Roles) -> int:
    """The only id that recurs, since one that never does merely numbers the rows."""
    ids = [
        at
        for at in unused(sheet, roles)
        if _POEM_ID.search(sheet.header[at]) and sheet.cells[at].duplicated().mean() > 0.25
        if "participant" not in roles or not fixed_by(sheet, at, [roles["participant"]])
    ]
    if len(ids) != 1 and "text" in roles:
        return roles["text"]
    if not ids and "prompt" in roles:
        return roles["prompt"]  # Each condition wrote one poem for it.
    if len(ids) != 1:
        raise sheet.error(
            f"no column is known to name the poem. Name one with --poem (there are "
            f"{quoted(sheet.header, 15)}). If each poem has a column of its own, give a table of "
            "those columns and their conditions with --key."
        )
    sheet.note(f"took {sheet.header[ids[0]]!r} as the poem's id. To choose, use --poem.")
    return ids[0]


def guess_participant(sheet: Sheet, roles: Roles) -> Roles:
    """A bare `id` or `name` that recurs, and not along with the poem."""
    at = sheet.find(["id", "name", "response_id", "email"], taken=roles.values())
    if at is None or sheet.cells[at].is_unique or fixed_by(sheet, at, [roles["poem"]]):
        return {}
    sheet.note(f"took {sheet.header[at]!r} as the participant. To choose, use --participant.")
    return {"participant": at}


def asks_of_poem(sheet: Sheet, roles: Roles) -> bool:
    """Whether a `question` is what each text answers, and not what it is rated for."""
    at = roles["criterion"]
    poem = [roles[role] for role in ("poem", "condition") if role in roles]
    varies = sheet.cells[at].nunique() > 1
    return "question" in sheet.header[at].casefold() and varies and fixed_by(sheet, at, poem)


def guess_factors(sheet: Sheet, roles: Roles) -> Roles:
    """With no column for the condition: those that sort the poems into a few kinds."""
    poems = sheet.cells[roles["poem"]].nunique()
    kinds = {
        sheet.header[at]: at
        for at in unused(sheet, roles)
        if 1 < sheet.cells[at].nunique() <= poems / 2 and fixed_by(sheet, at, [roles["poem"]])
        if sheet.header[at] not in USUAL_NAMES
    }
    # Where each poem has one row, any column of scores would seem to sort them too.
    if not 0 < len(kinds) <= MAX_GUESSED_FACTORS or poems == len(sheet.cells):
        raise sheet.error(
            "no column is known to name the condition. Name one with --condition, or several with "
            f"--factors (there are {quoted(sheet.header, 15)}), or give a table of poems and "
            "their conditions with --key."
        )
    sheet.note(
        f"compared the poems by {quoted([*kinds])}. To choose, use --condition or --factors."
    )
    return kinds if len(kinds) > 1 else {"condition": next(iter(kinds.values()))}


def participant_columns(sheet: Sheet, roles: Roles, layout: Layout) -> list[int]:
    """Those of a table that has a row for each poem and a column for each participant."""
    if layout.participants:
        return [sheet.require(name) for name in layout.participants]
    named = [at for at in unused(sheet, roles) if PARTICIPANT_COLUMN.fullmatch(sheet.header[at])]
    if len(named) < 2:
        raise sheet.error(
            "no column is known to name the participant. Name one with --participant (there are "
            f"{quoted(sheet.header, 15)}), or add one. If each participant has a column, name "
            "those with --participants. If each poem has one, give a table of those columns and "
            "their conditions with --key."
        )
    return named


def criterion_columns(sheet: Sheet, roles: Roles, layout: Layout) -> list[int]:
    """Those of a table that has a row for each trial and a column for each criterion."""
    if layout.criteria:
        return [sheet.require(name) for name in layout.criteria]
    sizes = {at: _usual_size(sheet, at, layout) for at in unused(sheet, roles)}
    numeric = {at: size for at, size in sizes.items() if size is not None}
    poem = [roles[role] for role in ("poem", "condition") if role in roles]
    likely = [
        at
        for at, size in numeric.items()
        if not NOT_A_CRITERION.search(sheet.header[at]) and size <= _LONG_SCALE
    ]
    # A poem's length or a person's age is the same each time that they come up.
    traits = [at for at in likely for of in (poem, [roles["participant"]]) if _trait(sheet, at, of)]
    likely = [at for at in likely if at not in traits] or likely
    chosen = [at for at in likely if numeric[at] <= _SHORT_SCALE] or likely
    if "score" in roles:
        chosen = [roles["score"]]
    if not chosen:
        raise sheet.error(
            "no column is known to hold scores. Name one with --score, or several with --criteria "
            f"(there are {quoted(sheet.header, 15)}). If the answers are words, list them from "
            "the lowest with --labels."
        )
    if passed := [sheet.header[at] for at in numeric if at not in chosen and at not in poem]:
        sheet.note(
            f"read scores from {quoted([sheet.header[at] for at in chosen], 20)}, and not from "
            f"{quoted(passed, 20)}. To choose, use --criteria."
        )
    return [sheet.require(sheet.header[at]) for at in chosen]


def fixed_by(sheet: Sheet, at: int, others: list[int]) -> bool:
    cells = sheet.cells
    return bool(cells.duplicated([*others, at]).sum() == cells.duplicated(others).sum())


def _trait(sheet: Sheet, at: int, of: list[int]) -> bool:
    # In a handful of rows, people may agree by chance.
    recurs = sheet.cells.duplicated(of).sum() >= 12
    return bool(recurs and sheet.cells[at].nunique() > 1 and fixed_by(sheet, at, of))


def _answers(sheet: Sheet, at: int) -> pd.Series:
    cells = sheet.cells[at]
    cells = cells[cells != ""].head(_SAMPLE_ROWS)
    return cells[~each_distinct(cells, is_missing).astype(bool)]


def _holds_prose(sheet: Sheet, at: int, layout: Layout) -> bool:
    return _usual_size(sheet, at, layout) is None and _answers(sheet, at).nunique() > _SHORT_SCALE


def _usual_size(sheet: Sheet, at: int, layout: Layout) -> float | None:
    """The median size of a column's scores, or None if most of its cells are not scores."""
    cells = _answers(sheet, at)
    labels = numbered_labels(layout.labels) or usual_labels(cells.unique())
    scores = each_distinct(cells, lambda cell: read_score(cell, labels)).astype(float)
    return float(scores.abs().median()) if scores.notna().mean() > 0.5 else None
