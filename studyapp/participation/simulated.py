"""Made-up participants, for showing what a finished study looks like."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from analysis.simulation import simulate_ratings
from studyapp.models import Answer, Participant, Rating, Study, Trial
from studyapp.participation.places import lock_study
from studyapp.participation.steps import ANALYSED, plan_steps
from studyapp.participation.wording import consent_version
from studyapp.protocol import Protocol
from userfiles.errors import UserError

Kind = Trial.Kind


def add_simulated_participants(
    study: Study, means: Mapping[str, float], rng: np.random.Generator
) -> None:
    """Fill every place with a finisher, and mark the study as simulated.

    `means` has each condition's expected score. The higher it is, the likelier a poem is also to
    be chosen, or judged human.
    """
    protocol = study.protocol
    with transaction.atomic():
        lock_study(study.id)
        if not study.simulated and study.participants.filter(role=Participant.Role.REAL).exists():
            raise UserError(f"{study.name} has real participants. Simulate a copy of it.")
        people = _add_people(study, protocol, rng)
        if people:
            _add_trials(study, protocol, people, means, rng)
        Answer.objects.bulk_create(
            Answer(participant=person, question=question.name, text=rng.choice(options))
            for person in people
            for question in protocol.questions
            if (options := question.accept or question.options)
        )
        study.places.filter(free=True).update(free=False, finishers=1)
        study.simulated = True
        study.save(update_fields=["simulated"])


def _add_people(study: Study, protocol: Protocol, rng: np.random.Generator) -> list[Participant]:
    real = study.participants.filter(role=Participant.Role.REAL)
    last = real.aggregate(last=Max("number", default=0))["last"]
    now, version, people = timezone.now(), consent_version(protocol), []
    for number, place in enumerate(study.places.filter(free=True).order_by("number"), last + 1):
        steps = plan_steps(protocol, place.trials, number)
        seconds = len(steps) * protocol.design.seconds_per_poem * rng.lognormal(0, 0.2)
        people.append(
            Participant(
                study=study,
                number=number,
                token=secrets.token_hex(20),
                status=Participant.Status.FINISHED,
                place=place,
                steps=steps,
                steps_done=len(steps),
                consent_version=version,
                completion_code=f"SIMULATED{number}",
                joined_at=now - timedelta(seconds=seconds),
                active_at=now,
                finished_at=now,
            )
        )
    return Participant.objects.bulk_create(people)


def _add_trials(
    study: Study,
    protocol: Protocol,
    people: Sequence[Participant],
    means: Mapping[str, float],
    rng: np.random.Generator,
) -> None:
    conditions = dict(study.poems.values_list("id", "condition__name"))
    middle = float(np.mean(list(means.values())))
    appeal = {poem: means[name] - middle + rng.normal(0, 0.4) for poem, name in conditions.items()}
    now = connection.ops.adapt_datetimefield_value(timezone.now())

    def trials(person: Participant) -> Iterator[tuple[Any, ...]]:
        for at, (kind, *poems) in enumerate(person.steps):
            if kind in ANALYSED:
                first, second = poems[0], poems[1] if poems[1:] else None
                liked = appeal[first] - sum(appeal[poem] for poem in poems[1:]) + rng.logistic() > 0
                options = {Kind.JUDGEMENT: ("machine", "human"), Kind.CHOICE: ("b", "a")}
                answer = options.get(kind, ("", ""))[int(liked)]
                seconds = round(protocol.design.seconds_per_poem * rng.lognormal(-0.1, 0.45), 2)
                yield person.id, at, kind, first, second, answer, seconds, now, "", False

    columns = "participant_id step kind poem_id second_poem_id answer seconds answered_at comment"
    rows = [trial for person in people for trial in trials(person)]
    _insert(Trial, [*columns.split(), "read_before"], rows)

    stored = Trial.objects.filter(
        participant__study=study, participant_id__gte=people[0].id, kind=Kind.RATING
    )
    rated = pd.DataFrame(
        list(stored.order_by("id").values_list("id", "participant_id", "poem_id")),
        columns=["trial", "participant", "poem"],
    )
    rated["condition"] = rated["poem"].map(conditions)
    for scale in dict.fromkeys(criterion.scale for criterion in protocol.criteria if len(rated)):
        criteria = [criterion.name for criterion in protocol.criteria if criterion.scale == scale]
        ratings = simulate_ratings(rated, means, criteria=criteria, scale=(1, len(scale)), rng=rng)
        scores = ratings[["trial", "criterion", "score"]].astype({"score": int}).to_numpy().tolist()
        _insert(Rating, ["trial_id", "criterion", "score"], scores)


def _insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Several times quicker than `bulk_create`, which makes an object for each row."""
    marks = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({marks})", rows
        )
