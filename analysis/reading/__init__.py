"""Read ratings from any table, or from a folder that versejury exported."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.reading.dataset import Dataset
from analysis.reading.exported import exported_folder, read_export
from analysis.reading.layout import Layout
from analysis.reading.tables import Source, read_rating_table

__all__ = ["Dataset", "Layout", "ReadingWarning", "read_dataset", "read_ratings"]


class ReadingWarning(UserWarning):
    """Something in a table was left out or guessed."""


def read_ratings(source: Source, **options: Any) -> pd.DataFrame:
    """A row for each participant, poem and criterion, ready for `analysis.analyze`.

    `source` is a CSV, TSV, xlsx or JSON Lines file, long or wide; an exported folder; or a
    DataFrame. The options are `Layout`'s fields, and those of `versejury analyze`:

        ratings = read_ratings("qualtrics.csv", key="key.csv", scale=(1, 4))
        analysis = analyze(ratings)

    What was left out or guessed is told, with its rows, in a `ReadingWarning`. A table that
    cannot be read safely raises `UserError`.
    """
    dataset = read_dataset(source, **options)
    for note in dataset.facts.reading_notes:
        warnings.warn(note, ReadingWarning, stacklevel=2)
    return dataset.ratings


def read_dataset(source: Source, **options: Any) -> Dataset:
    """Like `read_ratings`, with the plan, poems and other trials too, and the notes in `facts`."""
    for name in options.keys() & {"criteria", "participants", "factors", "group_by", "labels"}:
        value = options[name]
        options[name] = (value,) if isinstance(value, str) else tuple(value)
    layout = Layout(**options)
    if isinstance(source, Path | str) and (folder := exported_folder(Path(source))):
        if replace(layout, factors=(), group_by=()) == Layout():
            return read_export(folder).replanned(factors=layout.factors, group_by=layout.group_by)
        source = folder / "ratings.csv"
    elif isinstance(source, Path | str) and Path(source).is_dir():
        source = Path(source) / "ratings.csv"
    return read_rating_table(source, layout)
