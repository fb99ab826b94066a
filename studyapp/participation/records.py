"""A study's answers as tables, under the ids that exports use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import QuerySet

from studyapp.models import Answer, Participant, Rating, Study, Trial
from studyapp.models.participants import is_excluded, participant_label
from studyapp.models.studies import poem_label
from studyapp.participation.progress import records_state
from studyapp.participation.steps import ANALYSED
from studyapp.protocol import Protocol

__all__ = ["Frames", "records_state", "study_frames"]

_PUBLIC = ["status", "excluded", "exclusion", "overruled", "failed_checks", "consent_version"]
_PRIVATE = ["recruiting_id", "completion_code", "joined_at", "finished_at"]
# Until the end, the columns that a researcher names are kept apart from the working ones.
_ANSWER, _LEVEL = "\0answer ", "\0level "


@dataclass(frozen=True)
class Frames:
    ratings: pd.DataFrame
    judgements: pd.DataFrame
    choices: pd.DataFrame
    participants: pd.DataFrame
    comments: pd.DataFrame


def study_frames(
    study: Study, *, private: bool = False, answers: bool = False, pilots: bool = False
) -> Frames:
    """Fit to publish, unless `private` adds what could name someone.

    `answers` adds the questions that the plan groups by to each trial. `pilots` gives the pilot
    participants in place of the real ones.
    """
    protocol = study.protocol
    role = Participant.Role.PILOT if pilots else Participant.Role.REAL
    people = _people(study, role, protocol)
    trials = _trials(study, role, private)
    poems = _poems(study, protocol)
    groups = [_ANSWER + name for name in protocol.analysis.group_by] if answers else []
    trials = trials.join(
        people[["participant", "number", "excluded", *groups]], on="participant_id"
    )
    trials = trials.join(poems, on="poem_id").sort_values(["number", "step"])
    trials["position"] = trials.groupby(["participant_id", "kind"]).cumcount() + 1

    about = ["position", "seconds", "excluded"]
    about += ["prompt"] if poems["prompt"].ne("").any() else []
    about += ["read_before"] if protocol.trials.read_before else []
    about += groups + (["answered_at"] if private else [])
    single = ["participant", "poem", "condition", *(_LEVEL + f for f in protocol.factors)]

    ratings = trials[trials["kind"] == Trial.Kind.RATING].merge(_scores(study, role), on="id")
    order = {criterion.name: at for at, criterion in enumerate(protocol.criteria)}
    ratings["order"] = ratings["criterion"].map(order)
    ratings = ratings.sort_values(["number", "step", "order"])

    judgements = trials[trials["kind"] == Trial.Kind.JUDGEMENT]
    judgements = judgements.assign(judged_human=judgements["answer"] == "human")

    choices = trials[trials["kind"] == Trial.Kind.CHOICE].astype({"second_poem_id": int})
    choices = choices.join(poems[["poem", "condition"]].add_suffix("_b"), on="second_poem_id")
    choices = choices.rename(
        columns={"poem": "poem_a", "condition": "condition_a", "answer": "chosen"}
    )
    pair = ["participant", "poem_a", "poem_b", "condition_a", "condition_b", "chosen"]

    seconds = trials.groupby("participant_id")["seconds"]
    people["trials"] = seconds.size().reindex(people.index, fill_value=0)
    people["median_seconds"] = seconds.median().round(2)
    personal = [*_PRIVATE, *(_ANSWER + q.name for q in protocol.questions)] if private else []
    return Frames(
        ratings=_columns(ratings, [*single, "criterion", "score", *about]),
        judgements=_columns(judgements, [*single, "is_human", "judged_human", *about]),
        choices=_columns(choices, [*pair, *about]),
        participants=_columns(
            people, ["participant", *_PUBLIC, "trials", "median_seconds", "minutes", *personal]
        ),
        comments=_columns(
            trials[trials["comment"].ne("") & private],
            ["participant", "poem", "condition", "kind", "comment"],
        ),
    )


def _people(study: Study, role: str, protocol: Protocol) -> pd.DataFrame:
    fields = [
        "id",
        "number",
        "status",
        "broken_rules",
        "overruled",
        "failed_checks",
        "consent_version",
    ]
    fields += ["completion_code", "joined_at", "finished_at", "recruitment__external_id"]
    rows = study.participants.filter(role=role).order_by("number").values_list(*fields)
    people = pd.DataFrame(list(rows), columns=fields).astype({"id": int}).set_index("id")
    people = people.rename(columns={"recruitment__external_id": "recruiting_id"})
    decisions = people["overruled"].map({True: "included", False: "excluded"})
    kept = people["status"].isin([Participant.Status.STARTED, Participant.Status.FINISHED])
    judged = map(is_excluded, people["broken_rules"], people["overruled"])
    for clock in ("joined_at", "finished_at"):
        people[clock] = pd.to_datetime(people[clock], utc=True)
    people = people.assign(
        participant=people["number"].map(participant_label).astype(str),
        excluded=pd.Series(list(judged), people.index, bool) | ~kept,
        exclusion=people["broken_rules"].where(kept, ""),
        overruled=decisions.fillna(""),
        minutes=((people["finished_at"] - people["joined_at"]).dt.total_seconds() / 60).round(2),
    )
    for clock in ("joined_at", "finished_at"):
        people[clock] = _stamped(people[clock])
    given = Answer.objects.filter(participant__study=study, participant__role=role)
    answers = _frame(given, "participant_id", "question", "text").set_index("participant_id")
    for question in protocol.questions:
        texts = answers.loc[answers["question"] == question.name, "text"]
        people[_ANSWER + question.name] = texts.reindex(people.index)
    return people


def _trials(study: Study, role: str, private: bool) -> pd.DataFrame:
    stored = Trial.objects.filter(
        participant__study=study, participant__role=role, kind__in=ANALYSED
    )
    fields = "id participant_id step kind poem_id second_poem_id answer seconds comment read_before"
    trials = _frame(stored, *fields.split(), *(["answered_at"] if private else []))
    if private:
        trials["answered_at"] = _stamped(pd.to_datetime(trials["answered_at"], utc=True))
    numeric = dict.fromkeys(["id", "participant_id", "poem_id"], int)
    return trials.astype({**numeric, "seconds": float, "read_before": bool})


def _scores(study: Study, role: str) -> pd.DataFrame:
    stored = Rating.objects.filter(trial__participant__study=study, trial__participant__role=role)
    scores = _frame(stored, "trial_id", "criterion", "score")
    return scores.astype({"trial_id": int, "score": int}).rename(columns={"trial_id": "id"})


def _poems(study: Study, protocol: Protocol) -> pd.DataFrame:
    rows = study.poems.values_list("id", "number", "prompt", "condition__name")
    poems = pd.DataFrame(list(rows), columns=["id", "poem", "prompt", "condition"])
    poems["poem"] = poems["poem"].map(poem_label)
    poems["is_human"] = poems["condition"].map({c.name: c.is_human for c in protocol.conditions})
    for factor in protocol.factors:
        levels = {condition.name: condition.factors[factor] for condition in protocol.conditions}
        poems[_LEVEL + factor] = poems["condition"].map(levels)
    return poems.astype({"id": int}).set_index("id")


def _frame(rows: QuerySet[Any], *fields: str) -> pd.DataFrame:
    """Straight from the cursor: Django's conversion of each value would take twice as long."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*fields).query.sql_with_params())
        return pd.DataFrame(cursor.fetchall(), columns=list(fields))


def _stamped(times: pd.Series) -> pd.Series:
    return times.dt.strftime("%Y-%m-%dT%H:%M:%SZ")


def _columns(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    shown = [name.removeprefix(_ANSWER).removeprefix(_LEVEL) for name in names]
    return frame[list(names)].set_axis(shown, axis="columns").reset_index(drop=True)
