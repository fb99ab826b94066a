"""All that a study gives out. Unless it is private, the folder can be published as it is."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from analysis.report import Report, data_csv, report_files, stamp
from generation.reading.sources import base_name
from studyapp.codebook import COLUMNS, POEM_DETAILS
from studyapp.facts import study_facts
from studyapp.models import Poem, Study
from studyapp.participation.records import Frames
from studyapp.poems import live_poems
from studyapp.preregistration import preregistration
from studyapp.protocol.flow import RECRUITING_SECRETS
from studyapp.protocol.schema import RESERVED_COLUMNS
from studyapp.results import analysed_frames
from userfiles.errors import UserError, suggest
from userfiles.output import replace_folder

# Our columns that may quote a poem. So may any of the researcher's own.
_QUOTING = ("text", "translation", "copied_words", "template", "stream")


def export_study(
    study: Study, folder: Path | str, *, private: bool = False, withhold: Collection[str] = ()
) -> list[str]:
    files = export_files(study, private=private, withhold=withhold)
    replace_folder(folder, files)
    return list(files)


def export_files(
    study: Study, *, private: bool = False, withhold: Collection[str] = ()
) -> dict[str, bytes]:
    report, frames = _report(study, private, withhold)
    files = report_files(report) | {
        "participants.csv": data_csv(report, frames.participants),
        "protocol.toml": f"# {stamp(report)}\n{_protocol_toml(study, private)}".encode(),
        "preregistration.md": preregistration(study).encode(),
    }
    if private:
        log = study.events.values_list("at", "researcher__username", "action", "detail")
        events = pd.DataFrame(list(log), columns=["at", "researcher", "action", "detail"])
        files["comments.csv"] = data_csv(report, frames.comments)
        files["log.csv"] = data_csv(report, events)
    return files


def study_report(study: Study, *, withhold: Collection[str] = ()) -> Report:
    return _report(study, False, withhold)[0]


def _report(study: Study, private: bool, withhold: Collection[str]) -> tuple[Report, Frames]:
    conditions = study.protocol.conditions
    names = [condition.name for condition in conditions]
    for name in withhold:
        if name not in names:
            raise UserError(f"{study.name} has no condition {name!r}. {suggest(name, names)}")
    withheld = {*withhold, *(c.name for c in conditions if not (c.publish or private))}
    analysis, frames = analysed_frames(study, private=private)
    report = Report(
        analysis,
        frames.ratings,
        poems=pd.DataFrame(
            [_poem_row(poem, poem.condition.name in withheld) for poem in live_poems(study)],
            dtype=object,  # or a whole number would turn into 7.0 beside an empty cell
        ),
        facts=replace(study_facts(study, private=private), columns=COLUMNS),
        judgements=frames.judgements if len(frames.judgements) else None,
        choices=frames.choices if len(frames.choices) else None,
        private=private,
    )
    return report, frames


def _poem_row(poem: Poem, withheld: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"poem": poem.label, "condition": poem.condition.name}
    row |= sorted(poem.condition.levels.items())
    own = {
        "text": poem.text,
        "translation": poem.translation,
        "prompt": poem.prompt,
        "title": poem.title,
        "author": poem.author,
        "language_code": poem.language,
    }
    for key in POEM_DETAILS:
        if (value := poem.provenance.get(key)) not in (None, []):
            own[key] = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
    row |= {key: value for key, value in own.items() if key not in row}
    if withheld:
        return row | {key: "" for key in _QUOTING if key in row}
    for name, value in sorted(poem.columns.items()):
        row[f"file_{name}" if name in row or name in RESERVED_COLUMNS else name] = value
    return row


def _protocol_toml(study: Study, private: bool) -> str:
    table = study.protocol.in_full()
    if not private:
        table["recruiting"] = {
            key: value
            for key, value in table["recruiting"].items()
            if key not in RECRUITING_SECRETS
        }
        corpora = [table["corpus"], *(c["corpus"] for c in table["conditions"] if "corpus" in c)]
        for section in [*corpora, *table["conditions"]]:
            for key in section.keys() & {"paths", "poems"}:
                section[key] = [_without_home(path) for path in section[key]]
    return tomli_w.dumps(table, multiline_strings=True)


def _without_home(path: str) -> str:
    """A full path tells its owner's name, which would unblind a paper under review."""
    full = path.startswith(("/", "\\", "~", "..")) or path[1:2] == ":"
    return base_name(path.rstrip("/\\")) if full else path
