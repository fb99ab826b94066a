"""Storing a page's answers, in one transaction, with all that follows from them."""

from collections.abc import Mapping

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from studyapp.models import Answer, Participant, Trial
from studyapp.participation import fields, visits
from studyapp.participation.exclusions import broken_rules
from studyapp.participation.places import lock_study, release_place
from studyapp.participation.steps import ANALYSED, INSTRUCTIONS, QUESTIONS
from studyapp.participation.visits import Answered, Visit
from studyapp.protocol import Protocol

Status = Participant.Status
CODE_LETTERS = "CDFHJKMNPRTVWXY34679"  # None can be misread as another, and they spell no word.


def answer_step(visit: Visit, values: Mapping[str, str], shown_at: float = 0) -> bool:
    """Store the answers to the current page and move `visit` on; false if they came second.

    `shown_at` is when a page was opened after a break. It can only shorten the time recorded.
    """
    protocol, now = visit.booklet.protocol, timezone.now()
    kind, *details = visit.steps[visit.steps_done]
    poems = details if kind in ANALYSED else []
    if visit.role != Participant.Role.REAL:
        for poem in poems:
            visits.reading(visit.booklet, poem)  # Refuses if a draft has lost the poem since.
    answered = _answered(protocol, kind, values)
    failed = kind == Trial.Kind.CHECK and set(answered.scores.values()) != set(details)
    status = Status.FINISHED if visit.steps_done + 1 == len(visit.steps) else Status.STARTED
    if kind == QUESTIONS and not _passes_screening(protocol, values):
        status = Status.SCREENED_OUT
    rules = protocol.exclusions
    # Where the unfinished are analysed, any page may be the last that they are judged on.
    judged_throughout = not rules.unfinished and (rules.min_seconds or rules.same_answer)
    eventful = failed or status != Status.STARTED or judged_throughout

    with transaction.atomic():
        if eventful:
            lock_study(visit.booklet.study_id)  # Before their own row, as joining does.
        if not visits.take_step(visit, now):
            return False
        if kind == QUESTIONS:
            _store_answers(visit, values)
        elif kind != INSTRUCTIONS:
            began = visit.active_at.timestamp()
            began = shown_at if began < shown_at < now.timestamp() else began
            seconds = round(max(0, now.timestamp() - began), 3)
            visits.store_trial(visit, poems, answered, seconds, now)
        if eventful:
            _take_stock(visit, status, failed)
    visit.steps_done, visit.status, visit.active_at = visit.steps_done + 1, status, now
    return True


def is_change_of_mind(visit: Visit, step: int, values: Mapping[str, str]) -> bool:
    """Whether a page that was sent again says something other than what is stored."""
    protocol, kind = visit.booklet.protocol, visit.steps[step][0]
    if kind == QUESTIONS:
        given = Answer.objects.filter(participant_id=visit.id).values_list("question", "text")
        return {fields.question_field(name): text for name, text in given} != values
    trial = Trial.objects.filter(participant_id=visit.id, step=step).first()
    if trial is None:
        return False
    scores = dict(trial.ratings.values_list("criterion", "score"))
    stored = Answered(trial.answer, scores, trial.comment, trial.read_before)
    return stored != _answered(protocol, kind, values)


def _answered(protocol: Protocol, kind: str, values: Mapping[str, str]) -> Answered:
    named = ((spec.name, fields.score_field(spec.name)) for spec in protocol.criteria)
    return Answered(
        answer=fields.STORED_ANSWERS.get(kind, {}).get(values.get(fields.ANSWER, ""), ""),
        scores={criterion: int(values[name]) for criterion, name in named if name in values},
        comment=values.get(fields.COMMENT, ""),
        read_before=fields.READ_BEFORE in values,
    )


def _passes_screening(protocol: Protocol, values: Mapping[str, str]) -> bool:
    screening = [question for question in protocol.questions if question.accept]
    return all(values.get(fields.question_field(q.name)) in q.accept for q in screening)


def _store_answers(visit: Visit, values: Mapping[str, str]) -> None:
    Answer.objects.bulk_create(
        Answer(participant_id=visit.id, question=question.name, text=text)
        for question in visit.booklet.protocol.questions
        if (text := values.get(fields.question_field(question.name)))
    )


def _take_stock(visit: Visit, status: str, failed_check: bool) -> None:
    protocol = visit.booklet.protocol
    participant = Participant.objects.get(id=visit.id)
    participant.status = status
    participant.failed_checks += failed_check
    participant.broken_rules = broken_rules(participant, protocol)
    if status == Status.FINISHED:
        shared = protocol.recruiting.completion_code if visit.role != Participant.Role.PILOT else ""
        participant.completion_code = shared or get_random_string(8, CODE_LETTERS)
        participant.finished_at = participant.active_at
    participant.save(
        update_fields=["status", "failed_checks", "broken_rules", "completion_code", "finished_at"]
    )
    if failed_check or status != Status.STARTED:
        release_place(participant, protocol)
