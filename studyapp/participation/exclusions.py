"""The plan's rules for leaving a participant out. They never see a poem's condition."""

from collections import Counter
from statistics import median
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F

from studyapp import log
from studyapp.models import Participant, Rating, Researcher, Study
from studyapp.models.participants import participant_label
from studyapp.participation.places import INCLUDED, RECORDED, lock_study, release_place
from studyapp.participation.steps import ANALYSED
from studyapp.protocol import Protocol
from userfiles.errors import UserError

Rule = Participant.Rule
MAX_REASON = 1000


class Overruled(NamedTuple):
    participant: str  # their exported id
    included: bool
    reason: str


def describe_rules(protocol: Protocol) -> dict[str, str]:
    """The rules that are in force, each with a phrase that follows "who"."""
    rules, described = protocol.exclusions, {}
    if 0 < rules.failed_checks <= protocol.trials.attention_checks:
        described[Rule.FAILED_CHECKS.value] = (
            "failed an attention check"
            if rules.failed_checks == 1
            else f"failed {rules.failed_checks} or more attention checks"
        )
    if rules.min_seconds:
        described[Rule.TOO_FAST.value] = (
            f"took a median of under {rules.min_seconds:g} seconds a trial"
        )
    if rules.same_answer:
        described[Rule.SAME_ANSWER.value] = "gave the same answer throughout"
    if rules.unfinished:
        described[Rule.UNFINISHED.value] = "did not finish"
    return described


def broken_rules(participant: Participant, protocol: Protocol) -> str:
    """By their answers so far, in the form that `Participant.broken_rules` stores."""
    rules, broken = protocol.exclusions, []
    if 0 < rules.failed_checks <= participant.failed_checks:
        broken.append(Rule.FAILED_CHECKS.value)
    if participant.steps_done and (rules.min_seconds or rules.same_answer):
        trials = participant.trials.filter(kind__in=ANALYSED)
        answered = list(trials.values_list("seconds", "answer"))
        if answered and median(seconds for seconds, _ in answered) < rules.min_seconds:
            broken.append(Rule.TOO_FAST.value)
        if rules.same_answer:
            scores = list(Rating.objects.filter(trial__in=trials).values_list("trial", "score"))
            # Two options can come out the same by chance, so scores decide where there are any.
            given: list[tuple[int, object]]
            given = [*scores] or [(at, answer) for at, (_, answer) in enumerate(answered)]
            if len(dict(given)) > 1 and len({answer for _, answer in given}) == 1:
                broken.append(Rule.SAME_ANSWER.value)
    if rules.unfinished and participant.status != Participant.Status.FINISHED:
        broken.append(Rule.UNFINISHED.value)
    return " ".join(broken)


def counts_by_rule(study: Study) -> dict[str, int]:
    """How many each rule in force leaves out. One person may count under several."""
    counts = Counter[str]()
    excluded = study.participants.filter(RECORDED).exclude(INCLUDED)
    for rules, people in excluded.values_list("broken_rules").annotate(Count("id")):
        counts.update(dict.fromkeys(rules.split(), people))
    return {rule: counts[rule] for rule in describe_rules(study.protocol)}


def find_participant(study: Study, name: str) -> Participant:
    """By the id in exports, or the one from the recruiting service."""
    real, name = study.participants.filter(role=Participant.Role.REAL), name.strip()
    found = real.filter(recruitment__external_id=name).first()
    digits = name.lower().removeprefix("p")
    if not found and name[:1] in "pP" and digits.isdecimal() and len(digits) < 10:
        found = real.filter(number=int(digits)).first()
    if not found:
        raise UserError(
            f"{study.name} has no participant {name!r}. Give an id from participants.csv, "
            f"such as {participant_label(1)}, or the recruiting service's id."
        )
    return found


def overrule(
    participant: Participant, include: bool | None, reason: str, by: Researcher | None
) -> None:
    """Include or exclude someone whatever the rules say; with None, let the rules decide again."""
    reason = " ".join(reason.replace("\0", " ").split())
    if not reason or len(reason) > MAX_REASON:
        raise UserError(
            f"Give a reason, in at most {MAX_REASON:,} characters. The report states it."
        )
    study = participant.study
    with transaction.atomic():
        lock_study(study.id)
        changed = Participant.objects.filter(RECORDED, id=participant.id).update(
            overruled=include,
            overrule_reason="" if include is None else reason,
            revisions=F("revisions") + 1,
        )
        if not changed:
            raise UserError(
                f"{participant.label} has no answers to include or exclude: they withdrew, were "
                "screened out, or only previewed the study."
            )
        release_place(participant, study.protocol)
        decision = {True: "included", False: "excluded", None: "left to the rules"}[include]
        log.record(study, "overruled", f"{participant.label} {decision}: {reason}", by)
    participant.refresh_from_db()


def overrules(study: Study) -> list[Overruled]:
    decided = study.participants.filter(RECORDED, overruled__isnull=False).order_by("number")
    return [
        Overruled(participant_label(number), bool(included), reason)
        for number, included, reason in decided.values_list(
            "number", "overruled", "overrule_reason"
        )
    ]
