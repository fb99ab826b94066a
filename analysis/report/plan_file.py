"""plan.json: what an exported folder needs to be analysed again as its study was."""

import hashlib
from dataclasses import dataclass, replace

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from analysis.plan import Plan
from analysis.report.data import TRIAL_COLUMNS, data_frames
from analysis.report.facts import StudyFacts
from analysis.report.report import Report
from userfiles.errors import UserError
from userfiles.files import UserFile
from userfiles.text import decode

PLAN_FILE = "plan.json"


@dataclass(frozen=True)
class PlanFile:
    plan: Plan
    facts: StudyFacts
    digests: dict[str, str]  # of each kind of trial


def plan_file(report: Report) -> bytes:
    frames, marks = data_frames(report), report.marks
    saved = PlanFile(
        replace(report.analysis.plan, simulated=marks.simulated, interim=marks.interim),
        report.facts,
        {kind: digest(kind, frames[kind]) for kind in TRIAL_COLUMNS if kind in frames},
    )
    return TypeAdapter(PlanFile).dump_json(saved, indent=2) + b"\n"


def read_plan_file(file: UserFile) -> PlanFile:
    remedy = f"Export the folder again, or delete {PLAN_FILE} to analyse the ratings without it."
    try:
        saved = TypeAdapter(PlanFile).validate_json(decode(file, "utf-8"))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"])) or "its text"
        raise UserError(f"{file.name}, {key}: {first['msg']}. {remedy}") from error
    if not {"ratings"} <= saved.digests.keys() <= TRIAL_COLUMNS.keys():
        raise UserError(f"{file.name}, digests: these are not an export's. {remedy}")
    return saved


def digest(kind: str, frame: pd.DataFrame) -> str:
    """Of what the trials say, so that it outlasts sorting them or saving them in a spreadsheet."""
    cells = frame.reindex(columns=[*TRIAL_COLUMNS[kind], "excluded"])
    if "score" in cells:
        cells["score"] = cells["score"].astype(float).round(9)
    rows = sorted(cells.to_csv(header=False, index=False, lineterminator="\n").split("\n"))
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()
