"""The queries behind every trial page.

They are plain SQL, the same for SQLite and PostgreSQL, because a crowd sends thousands a second
and the ORM takes ten times longer to build each than the database takes to run it.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from django.db import connection

from studyapp.participation.arrivals import Refusal, Refused
from studyapp.participation.booklets import Booklet, booklet_of
from studyapp.participation.steps import Step


@dataclass
class Visit:
    """A participant, as far as their next page needs."""

    token: str
    id: int
    role: str
    status: str
    steps: list[Step]
    steps_done: int
    active_at: datetime
    booklet: Booklet


class Reading(NamedTuple):
    """All that a page is told about a poem. Its condition is never fetched."""

    text: str
    language: str
    prompt: str


class Answered(NamedTuple):
    answer: str
    scores: Mapping[str, int]
    comment: str
    read_before: bool


def find_visit(token: str) -> Visit | None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT p.id, p.role, p.status, p.steps, p.steps_done, p.active_at,"
            " s.link_key, s.plan_hash"
            " FROM studyapp_participant p JOIN studyapp_study s ON s.id = p.study_id"
            " WHERE p.token = %s",
            [token],
        )
        row = cursor.fetchone()
    if row is None:
        return None
    participant, role, status, steps, done, active_at, link_key, plan_hash = row
    active_at = active_at if active_at.tzinfo else active_at.replace(tzinfo=UTC)
    booklet = booklet_of(link_key, plan_hash)
    return Visit(token, participant, role, status, json.loads(steps), done, active_at, booklet)


def reading(booklet: Booklet, poem_id: int) -> Reading:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT text, translation, language, prompt FROM studyapp_poem WHERE id = %s", [poem_id]
        )
        row = cursor.fetchone()
    if row is None:
        raise Refused(Refusal.OUTDATED_PREVIEW)  # Only a draft can lose a poem.
    text, translation, language, prompt = row
    protocol = booklet.protocol
    prompt = prompt if protocol.trials.show_prompts else ""
    return Reading(translation or text, protocol.language if translation else language, prompt)


def take_step(visit: Visit, now: datetime) -> bool:
    """Of two requests that answer one page, this is true for exactly one."""
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE studyapp_participant SET steps_done = steps_done + 1, active_at = %s"
            " WHERE id = %s AND steps_done = %s AND status = 'started'",
            [connection.ops.adapt_datetimefield_value(now), visit.id, visit.steps_done],
        )
        return bool(cursor.rowcount)


def store_trial(
    visit: Visit, poems: list[int], answered: Answered, seconds: float, now: datetime
) -> None:
    first, second = (*poems, None, None)[:2]
    trial = [visit.id, visit.steps_done, visit.steps[visit.steps_done][0], first, second]
    trial += [answered.answer, answered.comment, answered.read_before, seconds]
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO studyapp_trial (participant_id, step, kind, poem_id, second_poem_id,"
            " answer, comment, read_before, seconds, answered_at)"
            " VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s) RETURNING id",
            [*trial, connection.ops.adapt_datetimefield_value(now)],
        )
        [(trial_id,)] = cursor.fetchall()
        if scores := answered.scores:
            cursor.execute(
                "INSERT INTO studyapp_rating (trial_id, criterion, score) VALUES "
                + ", ".join(["(%s, %s, %s)"] * len(scores)),
                [value for score in scores.items() for value in (trial_id, *score)],
            )
