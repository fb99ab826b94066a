"""A study's analysis, made once for each state of its data."""

from dataclasses import replace
from typing import TYPE_CHECKING

import analysis
from analysis import power
from analysis.power import PowerDesign
from analysis.power.sentences import claim
from analysis.report.facts import StudyFacts
from analysis.results import Analysis
from studyapp.files import own_poems
from studyapp.models import StoredAnalysis, Study
from studyapp.participation.progress import records_state
from studyapp.plans import analysis_plan, planned_candidates, power_design
from studyapp.poems import digest_of, poems_are_current, stored_candidates
from studyapp.uploads import stored_files
from userfiles.errors import UserError
from userfiles.version import VERSION

if TYPE_CHECKING:
    from analysis.reading import Dataset
    from studyapp.participation.records import Frames


def study_power_design(study: Study) -> PowerDesign:
    """From its stored poems; for a draft that lacks some, from those that it plans."""
    protocol, candidates = study.protocol, stored_candidates(study)
    filled = {candidate.condition for candidate in candidates}
    if not poems_are_current(study) or len(filled) < len(protocol.conditions):
        own = own_poems(protocol, stored_files(study, protocol.poem_paths()), study.name)
        candidates = planned_candidates(protocol, own, curating=True)
    return power_design(protocol, candidates, study.target)


def power_claim(study: Study) -> str:
    """Of the design as planned. It is empty where no ratings of conditions are compared."""
    try:
        design = replace(study_power_design(study), participants=study.protocol.design.participants)
        return claim(power.study_power(design)) if design.poems_per_participant else ""
    except UserError:
        return ""


def data_state(study: Study) -> str:
    """Changes whenever the results or the report would."""
    facts = [study.plan_hash, study.state == Study.State.CLOSED, study.target, study.simulated]
    return digest_of([VERSION, facts, records_state(study)])


def stored_analysis(study: Study) -> Analysis | None:
    """None if the data have changed since."""
    return _stored(study, data_state(study))


def study_analysis(study: Study) -> Analysis:
    return stored_analysis(study) or analysed_frames(study)[0]


def analysed_frames(study: Study, *, private: bool = False) -> "tuple[Analysis, Frames]":
    """The answers with the analysis of just those, however many arrive meanwhile."""
    from studyapp.participation.records import study_frames  # Pages need not wait for pandas.

    if study.state == Study.State.DRAFT:
        raise UserError(f"{study.name} is a draft, so it has no ratings. Open it first.")
    state = data_state(study)
    frames = study_frames(study, private=private, answers=True)
    unchanged = data_state(study) == state
    if unchanged and (stored := _stored(study, state)):
        return stored, frames
    interim = study.state != Study.State.CLOSED
    result = analysis.analyze(
        frames.ratings,
        analysis_plan(study.protocol, frozen=True, interim=interim, simulated=study.simulated),
        judgements=frames.judgements if len(frames.judgements) else None,
        choices=frames.choices if len(frames.choices) else None,
    )
    if unchanged:
        StoredAnalysis.objects.update_or_create(
            study=study, defaults={"data_state": state, "json": result.to_json()}
        )
    return result, frames


def pilot_dataset(study: Study) -> "Dataset":
    """The ratings of its participants or, until it has some, of those on its pilot link."""
    from analysis.reading import Dataset
    from studyapp.participation.records import study_frames

    ratings = study_frames(study).ratings
    if ratings.empty:
        ratings = study_frames(study, pilots=True).ratings
    return Dataset(ratings, analysis_plan(study.protocol, simulated=study.simulated), StudyFacts())


def _stored(study: Study, state: str) -> Analysis | None:
    stored = StoredAnalysis.objects.filter(study=study, data_state=state).first()
    return Analysis.from_json(stored.json) if stored else None
