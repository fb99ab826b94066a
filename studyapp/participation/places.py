"""Who gets which place, so that the schedule stays balanced among those who finish.

A place is free, held by someone at work on it, or filled by an included finisher. Whatever
changes that runs in a transaction which has called `lock_study` first.
"""

from datetime import datetime, timedelta

from django.db.models import F, Max, Q, QuerySet, Sum
from django.utils import timezone

from studyapp.models import Participant, Place, Poem, Study
from studyapp.participation.schedule import Candidate, build_schedule
from studyapp.protocol import Protocol

# Real participants whose answers are kept; and, of those, the ones that the analysis uses.
RECORDED = Q(
    role=Participant.Role.REAL,
    status__in=[Participant.Status.STARTED, Participant.Status.FINISHED],
)
INCLUDED = RECORDED & (Q(overruled=True) | Q(overruled__isnull=True, broken_rules=""))
# Who may yet be included: the other rules can still come right before the end.
_HOPEFUL = Q(overruled=True) | Q(
    ~Q(broken_rules__contains=Participant.Rule.FAILED_CHECKS), overruled__isnull=True
)


def candidates(study_id: int) -> list[Candidate]:
    poems = Poem.objects.filter(study_id=study_id, struck=False)
    return [Candidate(*row) for row in poems.values_list("id", "condition__name", "prompt")]


def add_places(study: Study) -> None:
    """Write the places that are missing, up to the study's target."""
    written = study.places.count()
    schedule = build_schedule(study.protocol, candidates(study.id), study.target)
    Place.objects.bulk_create(
        Place(study=study, number=number, trials=trials)
        for number, trials in enumerate(schedule[written:], written + 1)
    )


def lock_study(study_id: int) -> str:
    """Wait for this study's turn, and return its state. SQLite's transactions take turns anyway."""
    studies = Study.objects.select_for_update(no_key=True)
    return state_for_arrivals(*studies.values_list("state", "simulated").get(id=study_id))


def state_for_arrivals(state: str, simulated: bool) -> str:
    """Real answers must never join simulated ones."""
    return Study.State.CLOSED if simulated else state


def idle_before(protocol: Protocol) -> datetime:
    return timezone.now() - timedelta(minutes=protocol.design.idle_minutes)


def has_room(study_id: int, protocol: Protocol) -> bool:
    """Whether `claim_place` is likely to find one. Changes nothing."""
    return (
        _free(study_id).exists()
        or _idle_holders(study_id, protocol).exists()
        or (protocol.recruiting.is_panel and _short_of_target(study_id))
    )


def claim_place(study_id: int, protocol: Protocol) -> tuple[Place, bool] | None:
    """The place whose poems the next participant gets, and whether they are to hold it."""
    # An abandoned place goes before a new one, so a study that is stopped early has no gaps.
    while idle := _idle_holders(study_id, protocol).first():
        if release_place(idle, protocol):
            break
    if place := _free(study_id).first():
        Place.objects.filter(id=place.id).update(free=False)
        return place, True
    if protocol.recruiting.is_panel and _short_of_target(study_id):
        # The panel is replacing someone, and does not say whom: most likely the longest silent.
        unfilled = Place.objects.filter(study_id=study_id, finishers=0)
        return unfilled.alias(heard=Max("participants__active_at")).earliest("heard"), False
    return None


def release_place(participant: Participant, protocol: Protocol) -> bool:
    """Take stock of the place of someone who has finished, left, idled or been (re)judged.

    Returns whether the place is now free.
    """
    if participant.place_id is None:
        return False
    takers = Participant.objects.filter(place_id=participant.place_id)
    finishers = takers.filter(INCLUDED, status=Participant.Status.FINISHED).count()
    holder = None
    if not finishers:
        at_work = takers.filter(
            _HOPEFUL, status=Participant.Status.STARTED, active_at__gte=idle_before(protocol)
        )
        holder = (
            at_work.order_by("-holds_place", "-steps_done").values_list("id", flat=True).first()
        )
    takers.filter(holds_place=True).update(holds_place=False)
    if holder is not None:
        takers.filter(id=holder).update(holds_place=True)
    free = not finishers and holder is None
    Place.objects.filter(id=participant.place_id).update(finishers=finishers, free=free)
    return free


def _free(study_id: int) -> QuerySet[Place]:
    return Place.objects.filter(study_id=study_id, free=True).order_by("number")


def _idle_holders(study_id: int, protocol: Protocol) -> QuerySet[Participant]:
    holders = Participant.objects.filter(study_id=study_id, holds_place=True)
    return holders.filter(active_at__lt=idle_before(protocol)).order_by("active_at")


def _short_of_target(study_id: int) -> bool:
    """Counts only the places that are not filled exactly once, which are few by now."""
    places = Place.objects.filter(study_id=study_id)
    surplus = places.filter(finishers__gt=1).aggregate(n=Sum(F("finishers") - 1, default=0))["n"]
    return places.filter(finishers=0)[surplus : surplus + 1].exists()
