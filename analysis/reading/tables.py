"""Any table of ratings, as the frame that the analysis takes."""

from dataclasses import astuple
from pathlib import Path

import pandas as pd

from analysis.plan import Plan
from analysis.reading import identities
from analysis.reading.dataset import Dataset
from analysis.reading.layout import KEY_COLUMN_NAMES, USUAL_NAMES, Layout
from analysis.reading.scores import read_scores
from analysis.reading.shapes import unfold
from analysis.reading.sheet import Sheet
from analysis.reading.surveys import RESPONSE_ID
from analysis.report.facts import CriterionFacts, StudyFacts
from userfiles.files import UserFile, read_file
from userfiles.tables import Table, read_table

Source = Path | str | UserFile | pd.DataFrame

_FIRST_COLUMNS = ["participant", "poem", "condition", "criterion", "score"]
_WANTED = [
    *(name for role in _FIRST_COLUMNS for name in USUAL_NAMES[role]),
    *(RESPONSE_ID, "Timestamp"),
]


def read_rating_table(source: Source, layout: Layout) -> Dataset:
    named = [name for name in astuple(layout)[:6] if name]
    named += [*layout.criteria, *layout.participants, *layout.factors, *layout.group_by]
    key = None
    if layout.key is not None:
        key = Sheet.of(read_table(_file(layout.key), wanted=[*_WANTED, *KEY_COLUMN_NAMES, *named]))
        # A survey's header is the row that has the key's names.
        named += list(key.cells.iloc[:20, :10].to_numpy().ravel())
    sheet = Sheet.of(_table(source, layout, named))
    answers, factors = unfold(sheet, layout, key)
    answers = identities.settle_names(sheet, answers, factors)
    answers = identities.keep_criteria(sheet, answers, layout.criteria)
    ratings = identities.settle_repeats(sheet, read_scores(sheet, answers, layout), layout)
    poems = _poems(ratings)
    rest = ratings.columns.drop([*_FIRST_COLUMNS, "row", "text"], errors="ignore")
    ratings = ratings[[*_FIRST_COLUMNS, *rest]].reset_index(drop=True).infer_objects()
    for name in rest.intersection(["prompt", *layout.group_by]):
        ratings[name] = ratings[name].mask(ratings[name] == "")
    plan = Plan(
        factors=factors,
        group_by=layout.group_by,
        simulated=_marked(sheet, "simulated"),
        interim=_marked(sheet, "interim"),
    )
    if {"plan", "position", "excluded"} <= {*sheet.header}:
        sheet.note("this export was read without its plan.json, so the default plan was used.")
    facts = StudyFacts(
        title=Path(sheet.name).name,
        criteria=_criteria(ratings, layout),
        reading_notes=tuple(sheet.notes),
    )
    return Dataset(ratings, plan, facts, poems)


def _file(source: Path | str | UserFile) -> UserFile:
    return source if isinstance(source, UserFile) else read_file(source)


def _table(source: Source, layout: Layout, named: list[str]) -> Table:
    if isinstance(source, pd.DataFrame):
        rows = source.astype(object).fillna("").map(str).to_numpy().tolist()
        header = [str(name) for name in source.columns]
        return Table("the frame", header, rows, list(range(len(rows))))
    wanted = [*_WANTED, *named]
    return read_table(_file(source), encoding=layout.encoding, wanted=wanted, sheet=layout.sheet)


def _poems(ratings: pd.DataFrame) -> pd.DataFrame | None:
    if "text" not in ratings:
        return None
    poems = ratings.loc[ratings["text"] != "", ["poem", "condition", "text"]].drop_duplicates()
    # A `text` that changes from one participant to the next is their comment, and not to publish.
    return None if poems["poem"].duplicated().any() else poems.reset_index(drop=True)


def _marked(sheet: Sheet, mark: str) -> bool:
    """An exported table keeps its marks wherever it is taken."""
    return mark in sheet.header and bool(sheet.flags(sheet.header.index(mark)).any())


def _criteria(ratings: pd.DataFrame, layout: Layout) -> tuple[CriterionFacts, ...]:
    low, high = layout.scale or (1, len(layout.labels))
    if not high > low or low % 1 or high % 1 or high - low > 100:
        return ()
    labels = layout.labels or ("",) * int(high - low + 1)
    names = ratings["criterion"].unique()
    return tuple(CriterionFacts(name, labels=labels, lowest=int(low)) for name in names)
