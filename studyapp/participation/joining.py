"""Admitting someone. The work does not grow with the number who came before."""

import re
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from studyapp.models import Participant, Recruitment, Study
from studyapp.participation.arrivals import Arrival, Refusal, Refused
from studyapp.participation.booklets import Booklet
from studyapp.participation.exclusions import broken_rules
from studyapp.participation.places import candidates, claim_place, has_room, lock_study
from studyapp.participation.schedule import build_schedule
from studyapp.participation.steps import Step, plan_steps
from studyapp.protocol import ProtocolError

Role = Participant.Role
# For a whole study, so that no address need be looked at, and a lecture hall is no different
# from any other crowd.
JOINS_PER_MINUTE = 5_000
PREVIEW_PLACES = 60


def new_ticket() -> str:
    """Goes in the first page's form, so that sending that form twice admits one person."""
    return secrets.token_hex(16)


def returning_token(booklet: Booklet, arrival: Arrival) -> str | None:
    """The token of someone whom the link names, and who has been here before."""
    if arrival.role != Role.REAL or not arrival.person:
        return None
    known = Recruitment.objects.filter(study_id=booklet.study_id, external_id=arrival.person)
    tokens = list(known.values_list("participant__token", flat=True))
    if not tokens and booklet.protocol.recruiting.route == "links":
        raise Refused(Refusal.UNKNOWN_LINK)
    return tokens[0] if tokens else None


def check_welcome(booklet: Booklet, arrival: Arrival, state: str) -> None:
    """Refuse now, rather than after the consent form, whoever could not join. Changes nothing."""
    _check_state(arrival, state)
    if arrival.role == Role.REAL and not has_room(booklet.study_id, booklet.protocol):
        raise Refused(Refusal.FULL)


def join(booklet: Booklet, arrival: Arrival, ticket: str) -> str:
    """The token of the new participant, or of the one that this person already is."""
    protocol = booklet.protocol
    if not re.fullmatch(r"[0-9a-f]{32}", ticket):
        ticket = new_ticket()
    visit = f"{booklet.link_key} {arrival.role} {arrival.person} {ticket}"
    token = salted_hmac("versejury.token", visit, algorithm="sha256").hexdigest()[:40]
    with transaction.atomic():
        state = lock_study(booklet.study_id)
        if earlier := returning_token(booklet, arrival):
            return earlier
        if Participant.objects.filter(token=token).exists():
            return token
        _check_state(arrival, state)
        participant = Participant(
            study_id=booklet.study_id,
            role=arrival.role,
            number=_next_number(booklet, arrival),
            token=token,
            consent_version=booklet.consent_version,
        )
        if arrival.role != Role.REAL:
            trials = _sample_trials(booklet, participant.number)
        elif claimed := claim_place(booklet.study_id, protocol):
            place, participant.holds_place = claimed
            participant.place, trials = place, place.trials
        else:
            raise Refused(Refusal.FULL)
        participant.steps = plan_steps(protocol, trials, participant.number)
        participant.broken_rules = broken_rules(participant, protocol)
        participant.save()
        if arrival.person:
            # The row is there already for a single-use link, and for a repeated preview.
            recruitment = Recruitment(
                study_id=booklet.study_id,
                participant=participant,
                external_id=arrival.person,
                parameters=arrival.other_ids,
            )
            Recruitment.objects.bulk_create(
                [recruitment],
                update_conflicts=True,
                unique_fields=["study", "external_id"],
                update_fields=["participant"],
            )
    return token


def _check_state(arrival: Arrival, state: str) -> None:
    if arrival.role == Role.PREVIEW or state == Study.State.OPEN:
        return
    if arrival.role == Role.REAL or state == Study.State.CLOSED:
        raise Refused(Refusal(state))


def _next_number(booklet: Booklet, arrival: Arrival) -> int:
    earlier = Participant.objects.filter(study_id=booklet.study_id, role=arrival.role)
    number = (earlier.order_by("-number").values_list("number", flat=True).first() or 0) + 1
    if number > JOINS_PER_MINUTE:
        minute_ago = timezone.now() - timedelta(minutes=1)
        if earlier.filter(number=number - JOINS_PER_MINUTE, joined_at__gt=minute_ago).exists():
            raise Refused(Refusal.BUSY)
    return number


def _sample_trials(booklet: Booklet, number: int) -> list[Step]:
    """A preview or a pilot gets a place's trials without taking it. A draft has no places yet."""
    places = 1 + (number - 1) % PREVIEW_PLACES
    try:
        return build_schedule(booklet.protocol, candidates(booklet.study_id), places)[-1]
    except ProtocolError:
        raise Refused(Refusal.NO_POEMS) from None
