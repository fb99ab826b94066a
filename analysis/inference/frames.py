"""Check the frames that `analyze` is given, and bring their columns to one type each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.plan import Plan
from userfiles.errors import UserError, suggest

_NOT_FACTORS = ("participant", "poem", "criterion", "score", "excluded", "read_before", "prompt")


def checked_ratings(ratings: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """Missing scores stay, as NaN."""
    for name in (*plan.factors, *plan.group_by):
        if name in _NOT_FACTORS or (name in plan.group_by and name in ("condition", *plan.factors)):
            raise UserError(f"the column {name!r} has another job, so it cannot split the results.")
    poem = list(dict.fromkeys(["poem", "condition", *plan.factors]))
    table = _Table("ratings", ratings)
    frame = table.checked(["participant", "criterion", *poem])
    given = table.column("score")
    scores = pd.to_numeric(given, errors="coerce").astype(float)
    table.refuse(given.notna() & ~np.isfinite(scores), "the score is not a number")
    frame["score"] = scores
    for question in plan.group_by:
        if question in ratings:
            frame[question] = table.text(question)
    frame["poem"] = frame.groupby([*poem, "prompt"], observed=True).ngroup()
    repeated = frame[scores.notna()].duplicated(["participant", "poem", "criterion"])
    table.refuse(repeated, "the participant has rated this poem on this criterion already")
    return frame


def checked_judgements(judgements: pd.DataFrame) -> pd.DataFrame:
    table = _Table("judgements", judgements)
    frame = table.checked(["participant", "poem", "condition"])
    frame["poem"] = frame.groupby(["poem", "condition", "prompt"], observed=True).ngroup()
    for name in ("is_human", "judged_human"):
        table.refuse(table.column(name).isna(), f"{name} is empty")
        frame[name] = table.flags(name)
    first = frame.groupby("condition", observed=True)["is_human"].transform("first")
    table.refuse(frame["is_human"] != first, "its condition has both human and machine poems")
    return frame


def checked_choices(choices: pd.DataFrame) -> pd.DataFrame:
    table = _Table("choices", choices)
    frame = table.checked(["participant", "poem_a", "poem_b", "condition_a", "condition_b"])
    table.refuse(~table.column("chosen").isin(["a", "b"]), "`chosen` is neither 'a' nor 'b'")
    frame["first_chosen"] = table.column("chosen").eq("a").astype(bool)
    return frame


class _Table:
    def __init__(self, name: str, frame: pd.DataFrame) -> None:
        self._name, self._labels = name, frame.index
        self._frame = frame.reset_index(drop=True)

    def checked(self, names: Sequence[str]) -> pd.DataFrame:
        """The columns that name things, and the optional ones that every kind of answer has."""
        columns = {name: self.text(name) for name in names}
        for name, column in columns.items():
            self.refuse(column == "", f"the {name} is empty")
        frame = pd.DataFrame(columns)
        frame["prompt"] = self.text("prompt") if "prompt" in self._frame else ""
        for name in ("excluded", "read_before"):
            frame[name] = self.flags(name) if name in self._frame else False
        return frame

    def column(self, name: str) -> pd.Series:
        if not len(self._frame):
            return pd.Series([], dtype=object)
        if name not in self._frame:
            hint = suggest(name, map(str, self._frame.columns))
            raise UserError(f"the {self._name} have no column {name!r}. {hint}")
        return self._frame[name]

    def text(self, name: str) -> pd.Series:
        codes, values = pd.factorize(self.column(name))
        names = np.array([*map(str, values), ""], dtype=object)  # A missing cell's code is -1.
        distinct, places = np.unique(names, return_inverse=True)
        return pd.Series(pd.Categorical.from_codes(places[codes], pd.Index(distinct)))

    def flags(self, name: str) -> pd.Series:
        column = self.column(name)
        self.refuse(column.notna() & ~column.isin([True, False]), f"{name} is not True or False")
        return column.isin([True])

    def refuse(self, wrong: pd.Series, problem: str) -> None:
        if wrong.any():
            row = self._labels[wrong[wrong].index[0]]
            raise UserError(f"{self._name}, the row labelled {row}: {problem}. Mend or remove it.")
