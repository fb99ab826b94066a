"""Each shape of table, turned into a row for every cell that should hold a score."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.plan import OVERALL
from analysis.reading import columns, keys, surveys
from analysis.reading.cells import read_score
from analysis.reading.columns import Roles
from analysis.reading.layout import NOT_A_CRITERION, USUAL_NAMES, Layout
from analysis.reading.sheet import Sheet, each_distinct, quoted
from userfiles.tables import name_key


def unfold(sheet: Sheet, layout: Layout, key: Sheet | None) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The answers, with `cell` for `score` and `row` for their place, and their factors."""
    questions = surveys.strip_extra_headers(sheet)
    surveys.leave_out_tests(sheet)
    surveys.leave_out_totals(sheet)
    if sheet.cells.empty:
        raise sheet.error("it has a header, but no ratings below it.")
    if key is None:
        return _by_trial(sheet, layout)
    entries, factors = keys.read_key(key, layout)
    matched = keys.match_columns(sheet, questions, key, entries)
    if len(matched):
        answers = _by_response(sheet, layout, matched)
    elif layout.poem or sheet.find(USUAL_NAMES["poem"]) is not None:
        answers, _ = _by_trial(sheet, layout, (key, entries))
    else:
        raise key.error(
            f"{sheet.name} has none of the columns that the key names, such as "
            f"{quoted([*entries['column'][:3]])}. It has {quoted(sheet.header, 15)}."
        )
    sheet.notes += key.notes
    return answers, factors


def _by_trial(
    sheet: Sheet, layout: Layout, key: tuple[Sheet, pd.DataFrame] | None = None
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """A row holds one poem: one score, or one for each criterion, or one for each participant."""
    skipped = ("condition", *key[1].columns.intersection(["prompt"])) if key else ()
    roles = columns.find_roles(sheet, layout, tuple(r for r in USUAL_NAMES if r not in skipped))
    if "participant" not in roles and "poem" in roles and not layout.participants:
        roles |= columns.guess_participant(sheet, roles)
    by_participant = bool(layout.participants) or "participant" not in roles
    people = columns.participant_columns(sheet, roles, layout) if by_participant else []
    factors = columns.find_extras(sheet, () if key else layout.factors)
    roles |= factors | columns.find_extras(sheet, layout.group_by)
    if "poem" not in roles:
        roles["poem"] = columns.guess_poem(sheet, roles)
    if not key and not factors and "condition" not in roles:
        factors = columns.guess_factors(sheet, roles)
        roles |= factors
    if "criterion" in roles and not layout.criterion and columns.asks_of_poem(sheet, roles):
        del roles["criterion"]
    found = [roles["score"]] if {"score", "criterion"} <= roles.keys() else []
    if not found and not by_participant:
        found = columns.criterion_columns(sheet, roles, layout)
    rows = _described_rows(sheet, roles)
    if key:
        rows = rows.assign(**keys.look_up_poems(sheet, rows["poem"], *key))
    if by_participant:
        rows["criterion"] = rows.get("criterion", OVERALL)
        scored = pd.DataFrame({"at": people, "participant": [sheet.header[at] for at in people]})
    elif "criterion" in roles and len(found) == 1:
        scored = pd.DataFrame({"at": found})
    else:
        names = [sheet.header[at] for at in found]
        if len(names) == 1 and name_key(names[0]) in USUAL_NAMES["score"]:
            names = [OVERALL]
        scored = pd.DataFrame({"at": found, "criterion": names})
    answers = _cross(sheet, rows, scored, blanks=not by_participant)
    return answers, tuple(name for name in factors if name != "condition")


def _by_response(sheet: Sheet, layout: Layout, matched: pd.DataFrame) -> pd.DataFrame:
    """A row holds all that one person answered, as Qualtrics and Google Forms write it."""
    roles = columns.find_roles(sheet, layout, ("participant", "excluded"))
    roles |= columns.find_extras(sheet, layout.group_by)
    if "participant" not in roles and (at := sheet.find([surveys.RESPONSE_ID])) is not None:
        roles["participant"] = at
    rows = _described_rows(sheet, roles)
    width = len(str(len(rows)))
    anonymous = pd.Series([f"response {at + 1:0{width}}" for at in range(len(rows))], rows.index)
    named = rows.get("participant", anonymous)
    rows["participant"] = named.mask(named == "", anonymous)
    answers = _cross(sheet, rows, matched, blanks=False)
    _note_forgotten(sheet, [*roles.values(), *matched["at"]], set(answers["cell"]))
    return answers


def _note_forgotten(sheet: Sheet, used: Sequence[int], answers: set[str]) -> None:
    """A column that the key forgot would take its poem out of the study unnoticed."""
    forgotten = [
        sheet.header[at]
        for at in sorted(set(range(len(sheet.header))) - set(used))
        if not NOT_A_CRITERION.search(sheet.header[at])
        and (given := set(sheet.cells[at]) - {""})
        and given <= answers
    ]
    if forgotten:
        sheet.note(f"did not read {quoted(forgotten, 20)}, which the key does not name.")


def _described_rows(sheet: Sheet, roles: Roles) -> pd.DataFrame:
    rows = pd.DataFrame({"excluded": surveys.unfinished(sheet)})
    for role, at in roles.items():
        if role == "excluded":
            rows[role] |= sheet.flags(at)
        elif role == "read_before":
            rows[role] = sheet.flags(at)
        elif role in {"position", "seconds"}:
            rows[role] = each_distinct(sheet.cells[at], lambda c: read_score(c, {})).astype(float)
        elif role == "text":
            rows[role] = sheet.cells[at]
        elif role != "score":
            rows[role] = sheet.names(at)
    return rows


def _cross(sheet: Sheet, rows: pd.DataFrame, scored: pd.DataFrame, *, blanks: bool) -> pd.DataFrame:
    """`rows` and `scored` describe the table's rows and its columns of scores.

    Without `blanks`, an empty cell is a poem that was never shown, not a missing answer.
    """
    cells = sheet.cells[list(scored["at"])].to_numpy()
    down, across = np.nonzero(np.ones_like(cells, dtype=bool) if blanks else cells != "")
    answers = rows.iloc[down].reset_index(drop=True)
    for name in scored.columns.drop("at"):
        answers[name] = scored[name].to_numpy()[across]
    return answers.assign(row=rows.index[down], cell=cells[down, across])
