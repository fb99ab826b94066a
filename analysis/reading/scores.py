"""From cells to scores. Whatever is left out is noted with its row."""

import numpy as np
import pandas as pd

from analysis.reading.cells import is_missing, numbered_labels, read_score, usual_labels
from analysis.reading.layout import Layout
from analysis.reading.sheet import Sheet, each_distinct, quoted
from analysis.wording import counted, listed

MOST_LOST = 0.25  # Past this share it is the reading that is wrong, not a few cells.
_STRAY = 0.1  # At most this share of scores can be slips, or codes for "no answer".
_SCALES = ((-5, 11), (-5, 100), (-100, 100))  # what a short scale, and a slider, stays within
_USUAL_TOPS = (4, 5, 6, 7)


def read_scores(sheet: Sheet, answers: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    distinct = answers["cell"].unique()
    labels = numbered_labels(layout.labels, layout.scale[0] if layout.scale else 1)
    if not labels and (labels := usual_labels(distinct)):
        points = [f"{label} = {score:g}" for label, score in labels.items()]
        sheet.note(f"read {listed(points)}. For other numbers, use --labels.")
    scores = each_distinct(answers["cell"], lambda cell: read_score(cell, labels)).astype(float)
    missing = scores.isna() & each_distinct(answers["cell"], is_missing).astype(bool)
    unread = answers[scores.isna() & ~missing]
    if len(unread):
        cells = quoted([*unread["cell"].value_counts().index])
        # The same word again and again is a point of the scale, and its loss would bias the rest.
        if too_many(len(unread), (~missing).sum()):
            raise sheet.error(
                f"{cells} cannot be read as scores. If the answers are words, list them from the "
                "lowest with --labels; otherwise name the right column with --score or --criteria.",
                unread["row"][:5],
            )
        sheet.note(f"left out {counted(len(unread), 'unreadable score')}: {cells}.", unread["row"])
    if missing.any():
        sheet.note(f"{counted(missing.sum(), 'rating')} missing.", answers["row"][missing])
    answers = answers.assign(score=scores).drop(columns="cell")[scores.notna()]
    if answers.empty:
        raise sheet.error("it holds no scores. Name their column with --score or --criteria.")
    return _on_scale(sheet, answers, layout.scale)


def too_many(lost: int, of: int) -> bool:
    return lost > max(3, MOST_LOST * of) or lost == of


def _on_scale(
    sheet: Sheet, answers: pd.DataFrame, scale: tuple[float, float] | None
) -> pd.DataFrame:
    scores = answers["score"]
    off = (
        ~scores.between(*scale) if scale else scores.groupby(answers["criterion"]).transform(_wild)
    )
    if off.any():
        which = f"the scale of {scale[0]:g} to {scale[1]:g}" if scale else "the scale of the rest"
        found = f"{counted(off.sum(), 'score')} off {which}: {_numbers(scores[off])}"
        if too_many(off.sum(), len(off)):
            raise sheet.error(f"there are {found}. Check --scale.", answers["row"][off][:5])
        hint = "" if scale else " If these are real, give --scale."
        sheet.note(f"left out {found}.{hint}", answers["row"][off])
    answers = answers[~off]
    if scale is None:
        _question_strays(sheet, answers)
    return answers


def _wild(scores: pd.Series) -> pd.Series:
    """Such as 44 or -99 among scores from 1 to 5."""
    for low, high in _SCALES:
        off = ~scores.between(low, high)
        codes = scores[off].isin([99, -99, 999, -999, -9]).all() and off.mean() < 0.5
        if off.sum() <= max(1, _STRAY * len(scores)) < len(scores) or codes:
            # The thin end of a longer scale begins right beside the rest.
            return off & (not scores[off].between(high, 1.4 * high).any() or off.sum() <= 2)
    return pd.Series(False, index=scores.index)


def _question_strays(sheet: Sheet, answers: pd.DataFrame) -> None:
    """A rare 9 among scores from 1 to 5 may be a slip, a code, or the top of a longer scale."""
    scores = answers["score"]
    if (scores != np.round(scores)).any() or not scores.between(*_SCALES[0]).all():
        return
    counts = scores.value_counts()
    lowest = 0 if counts.get(0, 0) > 0.01 * len(scores) else 1
    for top in _USUAL_TOPS:
        stray = ~scores.between(lowest, top)
        if not stray.any():
            return
        if top not in counts or stray.sum() > max(1, _STRAY / 2 * len(scores)):
            continue
        high, low = scores[scores > top], scores[scores < lowest]
        apart = (high.empty or high.min() > top + 1) and (low.empty or low.max() < lowest - 1)
        edge = min(counts.get(end, 0) for end, past in ((top, high), (lowest, low)) if len(past))
        found = f"scores run from {lowest} to {top}, but for {_numbers(scores[stray])} here"
        if apart and stray.sum() < edge:
            raise sheet.error(
                f"{found}. To leave these out, give --scale {lowest}-{top}; to keep them, give "
                "the true scale.",
                answers["row"][stray],
            )
        if stray.sum() * 20 <= edge:
            sheet.note(
                f"{found}. These were kept; to leave them out, give --scale {lowest}-{top}.",
                answers["row"][stray],
            )
            return


def _numbers(scores: pd.Series) -> str:
    return listed([f"{score:g}" for score in sorted(scores.unique())], most=6)
