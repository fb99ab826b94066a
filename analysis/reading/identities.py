"""Who rated which poem: one spelling for each name, one id for each poem, one score for each."""

from collections.abc import Sequence
from functools import reduce

import pandas as pd

from analysis.reading.cells import spelling_key
from analysis.reading.layout import Layout
from analysis.reading.scores import too_many
from analysis.reading.sheet import Sheet, each_distinct, quoted
from analysis.wording import counted
from userfiles.errors import suggest

MOST_LEVELS = {"condition": 200, "criterion": 100}
_RATING = ["participant", "poem", "criterion"]


def settle_names(sheet: Sheet, answers: pd.DataFrame, factors: Sequence[str]) -> pd.DataFrame:
    named = [name for name in (*_RATING, "condition", *factors) if name in answers]
    for name in named:
        if (empty := answers[name] == "").any():
            # A row with neither a name nor a score, such as a closing remark, loses nothing.
            rows = answers["row"][empty & (answers["cell"] != "")]
            if too_many(len(rows), len(answers)):
                raise sheet.error(
                    f"the {name} is empty. Fill it in on every row; merged cells fill only "
                    "their first.",
                    rows[:5],
                )
            if len(rows):
                sheet.note(f"left out {counted(len(rows), 'score')} with no {name}.", rows)
            answers = answers[~empty]
        answers = answers.assign(**{name: _one_spelling(sheet, answers, name)})
    if "condition" not in answers:
        answers["condition"] = reduce(lambda a, b: a + ", " + b, (answers[f] for f in factors))
    for name, most in MOST_LEVELS.items():
        if (count := answers[name].nunique()) > most:
            raise sheet.error(
                f"the {name} has {count:,} values ({quoted([*answers[name].unique()], 3)}), "
                f"and the limit is {most}. Name the right column with --{name}."
            )
    return _one_id_each(sheet, answers)


def _one_id_each(sheet: Sheet, answers: pd.DataFrame) -> pd.DataFrame:
    """Where each condition numbers its own poems, the condition becomes part of the id."""
    conditions = answers.groupby("poem")["condition"].nunique()
    shared = conditions.index[conditions > 1]
    if shared.empty:
        return answers
    if len(shared) <= len(conditions) / 4:  # So few are more likely slips than a way of numbering.
        rows = answers[answers["poem"].isin(shared)]
        own = rows.groupby(["poem", "condition"])["row"].transform("size")
        rarer = (own < own.groupby(rows["poem"]).transform("max")) | (own == 1)
        sheet.note(
            f"{quoted([*shared])}: one id under more than one condition was taken as different "
            "poems. If the condition is mistyped, mend it.",
            rows["row"][rarer],
        )
    elif "prompt" not in answers:
        sheet.note(
            "poem ids recur across conditions, and were taken as different poems. If an id names "
            "a prompt that they share, give its column with --prompt too."
        )
    return answers.assign(poem=answers["condition"] + "/" + answers["poem"])


def _one_spelling(sheet: Sheet, answers: pd.DataFrame, name: str) -> pd.Series:
    """`Human` and `human` are one, unless one person rated a poem under both."""
    names = answers[name]
    usual: dict[str, str] = {}
    counts = names.value_counts().sort_index(ascending=False).sort_values(kind="stable")
    for spelling in counts.index[::-1]:
        usual.setdefault(spelling_key(spelling), spelling)
    if len(usual) == len(counts):
        return names
    merged = each_distinct(names, lambda spelling: usual[spelling_key(spelling)])
    rating = answers[answers.columns.intersection([*_RATING, "condition"])]
    if name == "poem" and rating.assign(poem=merged).duplicated().sum() > rating.duplicated().sum():
        return names
    changed = merged != names
    example = "" if name == "participant" else f", such as {names[changed].iloc[0]!r},"
    sheet.note(
        f"a {name} that differs from another only in case or form{example} counts as the same.",
        answers["row"][changed],
    )
    return merged


def keep_criteria(sheet: Sheet, answers: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    """Where criteria are columns, only the wanted ones were read in the first place."""
    if not wanted:
        # `overall` needs every criterion, so one mistyped name would leave it next to nothing.
        counts = answers["criterion"].value_counts()
        if len(rare := counts.index[counts <= min(3, counts.max() / 20)]):
            raise sheet.error(
                f"hardly any other row has the criterion {quoted([*rare])}. Mend it if it is "
                "mistyped, or list the criteria to read with --criteria.",
                answers["row"][answers["criterion"].isin(rare)],
            )
    if all(sheet.positions(name) for name in wanted):
        return answers
    known = {name.casefold(): name for name in answers["criterion"].unique()}
    for name in wanted:
        if name.casefold() not in known:
            raise sheet.error(f"it has no criterion {name!r}. {suggest(name, known.values())}")
    return answers[answers["criterion"].isin([known[name.casefold()] for name in wanted])]


def settle_repeats(sheet: Sheet, ratings: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """A rating that counts is never given up for one that is excluded."""
    if not ratings.duplicated(_RATING).any():
        return ratings
    rule = layout.repeats or "first"
    ordered = ratings.iloc[::-1] if rule == "last" else ratings
    ordered = ordered.sort_values("excluded", kind="stable")
    again = ordered.duplicated(_RATING)
    differing = again & ~ordered.duplicated([*_RATING, "score"])
    if layout.repeats is None and too_many(2 * differing.sum(), len(ordered) + 1):
        raise sheet.error(
            f"{counted(again.sum(), 'score')} of {len(ordered):,} repeat an earlier row's "
            "participant, poem and criterion. If a column tells them apart, name it with "
            "--criterion, --poem or --participant. If they are true repeats, choose with "
            "--repeats first, last or mean.",
            ordered["row"][differing][:5],
        )
    if rule == "mean":
        ordered["score"] = ordered.groupby([*_RATING, "excluded"])["score"].transform("mean")
    sheet.note(
        f"{counted(again.sum(), 'repeated rating')}: the participant rated that poem more than "
        f"once. Kept the {rule} score; to choose, use --repeats.",
        ordered["row"][again],
    )
    return ordered[~again].sort_index()
