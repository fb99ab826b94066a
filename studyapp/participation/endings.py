"""How a visit ends: the code and the way back, the authors, or withdrawal."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from studyapp.models import Answer, Job, Participant, Poem, StoredAnalysis, Study, Trial
from studyapp.participation import links
from studyapp.participation.places import lock_study, release_place
from studyapp.participation.steps import ANALYSED
from studyapp.participation.visits import Reading, Visit, reading
from studyapp.protocol import Protocol

Status = Participant.Status
SERVICES = {"prolific": "Prolific", "sona": "SONA"}


@dataclass(frozen=True)
class WayBack:
    code: str = ""
    address: str = ""


def way_back(visit: Visit) -> WayBack:
    """Who finished keeps their code even if they then withdraw."""
    recruiting = visit.booklet.protocol.recruiting
    row = Participant.objects.values_list("completion_code", "recruitment__external_id")
    code, person = row.get(id=visit.id)
    if visit.role == Participant.Role.PILOT:
        return WayBack(code)
    if code:
        return WayBack(code, links.completion_address(recruiting, person or "", code))
    if visit.status == Status.SCREENED_OUT:
        address = links.screen_out_address(recruiting, person or "")
        return WayBack(recruiting.screen_out_code, address)
    return WayBack()


def revealed_authors(visit: Visit) -> list[tuple[Reading, str]]:
    """The poems that a finisher read, and who wrote them; nothing until the study has closed."""
    booklet = visit.booklet
    if not (booklet.protocol.debrief.reveal_authors and visit.status == Status.FINISHED):
        return []
    if not Study.objects.filter(id=booklet.study_id, state=Study.State.CLOSED).exists():
        return []
    read = [poem for kind, *poems in visit.steps if kind in ANALYSED for poem in poems]
    stored = Poem.objects.select_related("condition").in_bulk(read)
    return [(reading(booklet, poem), _credit(booklet.protocol, stored[poem])) for poem in read]


def withdraw(visit: Visit) -> None:
    """Erase their answers. That they came is kept, so that they cannot take part again."""
    study_id = visit.booklet.study_id
    with transaction.atomic():
        lock_study(study_id)
        staying = Participant.objects.filter(id=visit.id).exclude(status=Status.WITHDRAWN)
        if not staying.update(
            status=Status.WITHDRAWN,
            failed_checks=0,
            broken_rules="",
            overruled=None,
            overrule_reason="",
            revisions=F("revisions") + 1,
        ):
            return
        Trial.objects.filter(participant_id=visit.id).delete()
        Answer.objects.filter(participant_id=visit.id).delete()
        release_place(Participant.objects.get(id=visit.id), visit.booklet.protocol)
        if visit.role == Participant.Role.REAL:  # Results that were kept hold their answers too.
            StoredAnalysis.objects.filter(study_id=study_id).delete()
            Job.objects.filter(study_id=study_id, kind__in=Job.HOLD_ANSWERS).delete()


def _credit(protocol: Protocol, poem: Poem) -> str:
    spec = protocol.condition(poem.condition.name)
    if poem.author:
        return ", ".join(filter(None, [poem.author, poem.title]))
    if spec.is_human:
        return _("A person")
    # Of a file's poems we know only what the researcher said.
    known = spec.is_generated or spec.human is False
    return _("A computer") if known else spec.description or spec.name
