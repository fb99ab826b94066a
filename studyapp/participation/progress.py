"""How far a study has come, in a number of queries that does not grow with it."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from django.db.models import Count, Q, Sum

from studyapp.models import Participant, Study, Trial
from studyapp.participation.places import INCLUDED, idle_before
from studyapp.participation.steps import ANALYSED

Status = Participant.Status


@dataclass(frozen=True)
class Coverage:
    """How often a condition's poems have been read by included participants."""

    condition: str
    poems: int
    fewest: int
    most: int
    mean: float


@dataclass(frozen=True)
class StudyProgress:
    target: int
    started: int  # the next five add up to it
    active: int
    dropped_out: int  # idle for too long, though they may still come back
    finished: int  # the next two add up to it
    included: int
    excluded: int
    screened_out: int
    withdrawn: int
    places_filled: int
    places_to_add: int  # at a panel, which counts the excluded among its finishers
    median_minutes: float | None
    readings: dict[int, int]  # by poem id: trials answered by included participants
    coverage: tuple[Coverage, ...]


def study_progress(study: Study) -> StudyProgress:
    protocol, real = study.protocol, study.participants.filter(role=Participant.Role.REAL)
    started, finished = Q(status=Status.STARTED), Q(status=Status.FINISHED)
    idle = Q(active_at__lt=idle_before(protocol))
    counts = real.aggregate(
        started=Count("id"),
        active=Count("id", filter=started & ~idle),
        dropped_out=Count("id", filter=started & idle),
        finished=Count("id", filter=finished),
        included=Count("id", filter=finished & INCLUDED),
        screened_out=Count("id", filter=Q(status=Status.SCREENED_OUT)),
        withdrawn=Count("id", filter=Q(status=Status.WITHDRAWN)),
    )
    times = real.filter(finished_at__isnull=False).values_list("joined_at", "finished_at")
    minutes = [(end - start).total_seconds() / 60 for start, end in times if end]
    filled = study.places.filter(finishers__gt=0).count()
    # Who finished and then withdrew has used up one of the panel's places too.
    to_add = max(0, min(len(minutes), study.target) - filled)
    readings, coverage = _readings(study)
    return StudyProgress(
        target=study.target,
        excluded=counts["finished"] - counts["included"],
        places_filled=filled,
        places_to_add=to_add if protocol.recruiting.is_panel else 0,
        median_minutes=median(minutes) if minutes else None,
        readings=readings,
        coverage=coverage,
        **counts,
    )


def records_state(study: Study) -> str:
    """Changes whenever the real participants' frames would."""
    totals = study.participants.filter(role=Participant.Role.REAL).aggregate(
        people=Count("id"), steps=Sum("steps_done", default=0), edits=Sum("revisions", default=0)
    )
    return "-".join(map(str, totals.values()))


def _readings(study: Study) -> tuple[dict[int, int], tuple[Coverage, ...]]:
    poems = study.poems.filter(struck=False).order_by("condition__position")
    conditions = dict(poems.values_list("id", "condition__name"))
    readings = dict.fromkeys(conditions, 0)
    included = study.participants.filter(INCLUDED)
    trials = Trial.objects.filter(participant__in=included, kind__in=ANALYSED)
    for first, second, count in trials.values_list("poem", "second_poem").annotate(Count("id")):
        for poem in filter(None, (first, second)):
            readings[poem] += count
    grouped = defaultdict[str, list[int]](list)
    for poem, count in readings.items():
        grouped[conditions[poem]].append(count)
    return readings, tuple(
        Coverage(name, len(counts), min(counts), max(counts), sum(counts) / len(counts))
        for name, counts in grouped.items()
    )
