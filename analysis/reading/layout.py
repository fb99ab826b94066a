"""How a table of ratings is laid out: what the user says, and the names that people use."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from userfiles.files import UserFile


@dataclass(frozen=True)
class Layout:
    """Whatever is left out is worked out from the table."""

    participant: str | None = None  # this and the next five name a column
    poem: str | None = None
    condition: str | None = None
    criterion: str | None = None
    score: str | None = None
    prompt: str | None = None
    criteria: tuple[str, ...] = ()  # a wide table's columns of scores; in any other, those to keep
    participants: tuple[str, ...] = ()  # the columns of a table that has one for each participant
    factors: tuple[str, ...] = ()
    group_by: tuple[str, ...] = ()
    key: Path | str | UserFile | None = None  # a table that gives each column's or poem's condition
    scale: tuple[float, float] | None = None  # the lowest score and the highest
    labels: tuple[str, ...] = ()  # answers given as words, from the lowest
    repeats: Literal["first", "last", "mean"] | None = None
    sheet: str | None = None
    encoding: str | None = None


def _with_ids(names: str) -> tuple[str, ...]:
    return tuple(f"{name}{ending}" for name in names.split() for ending in ("", "_id", "_name"))


# Where a table has several names of one role, the earliest here is taken.
USUAL_NAMES = {
    "participant": _with_ids(
        "participant rater worker annotator judge evaluator respondent subject reader reviewer "
        "assessor coder user prolific prolific_pid pid subj"
    ),
    "poem": _with_ids("poem item stimulus story sample unit passage sentence document doc"),
    "condition": _with_ids(
        "condition method system model generator approach algorithm treatment team cond sys"
    ),
    "criterion": _with_ids("criterion criteria dimension aspect metric measure question variable"),
    "score": ("score", "rating", "value", "grade", "judgement", "judgment", "response", "answer"),
    "prompt": ("prompt", "prompt_id"),
    "text": ("text", "poem_text", "output"),
    "excluded": ("excluded", "exclude", "_tainted"),
    "read_before": ("read_before",),
    "position": ("position",),
    "seconds": ("seconds",),
}
KEY_COLUMN_NAMES = ("column", "column_name", "question", "qid", "field", "header")

# Columns of small numbers that say how a rating came about, or who gave it, and are no criterion.
NOT_A_CRITERION = re.compile(
    r"^_|^(unnamed.*|x|n|no|nr|num|number|row|index|order|trial|list|block|batch|wave|round|run"
    r"|session|version|group|page|seed|age|gender|sex|year|date|status|finished|progress|consent"
    r"|rank|temperature|time|rt|secs?|ms|minutes|length|lines|words|tokens|trust|weight|confidence"
    r"|total|sum|mean|avg|average|sd)$"
    r"|(^|[\W_])(id|index|order|number|count|duration|seconds|timestamp|attention|check)([\W_]|$)"
    r"|^(time|trial|list|total|mean|avg|average)[\W_]|(response|reaction|reading|work)[\W_]?time",
    re.IGNORECASE,
)
PARTICIPANT_COLUMN = re.compile(
    r"(participant|rater|worker|annotator|judge|evaluator|reader|reviewer|coder|subject)"
    r"[\W_]*(\d+|[a-z])|[rpa]_?\d+",
    re.IGNORECASE,
)
