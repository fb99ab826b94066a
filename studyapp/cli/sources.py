"""An argument that names either a table of ratings or a study."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from studyapp.cli import set_up_django
from userfiles.errors import UserError

if TYPE_CHECKING:
    from analysis.reading import Dataset
    from studyapp.models import Study


def names_a_table(source: str) -> bool:
    """A file, an exported folder, or something that no study could be called."""
    found = Path(source).is_file() or Path(source, "ratings.csv").is_file()
    return found or not re.fullmatch(r"[\w -]+", source)


def read_table_of_ratings(source: str, **options: Any) -> "Dataset":
    """What was guessed or left out goes to standard error."""
    from analysis.reading import read_dataset

    dataset = read_dataset(source, **options)
    for note in dataset.facts.reading_notes:
        print(f"versejury: {note}", file=sys.stderr)
    return dataset


def study_in_place_of_table(name: str) -> "Study":
    """Sets Django up, which a table does not need."""
    set_up_django()
    from studyapp.database import ensure_database
    from studyapp.studies import find_study

    ensure_database()
    try:
        return find_study(name)
    except UserError as error:
        raise UserError(f"{name} is not a table or an exported folder, and {error}") from error
