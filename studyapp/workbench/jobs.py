"""Slow work, done by the worker that `serve` starts, so that no page waits for it.

The task queue only carries a job's id. Progress, cancelling and recovery live on the job's row.
"""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.module_loading import import_string
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from studyapp.models import Download, Job, Researcher, Study
from userfiles.errors import UserError
from userfiles.version import VERSION

logger = logging.getLogger(__name__)

Progress = Callable[[int, int], None]
MAX_ATTEMPTS = 3
SECONDS_BETWEEN_REPORTS = 0.5  # Each is a write, which participants would have to wait behind.
# Several people may be reading several of these at once; of other kinds only the latest matters.
KEPT = {Job.Kind.SAMPLE: 20, Job.Kind.STREAM: 20, Job.Kind.CURATE: 20, Job.Kind.STRIKE: 20}

# By name, so that a job waits only for the libraries that it uses, and a page for none of them.
WORK = {
    Job.Kind.POEMS: "poems.make",
    Job.Kind.STRIKE: "poems.strike",
    Job.Kind.CURATE: "poems.curate",
    Job.Kind.SAMPLE: "poems.sample",
    Job.Kind.STREAM: "poems.stream",
    Job.Kind.AUDIT: "poems.audit",
    Job.Kind.READING: "files.read",
    Job.Kind.POWER: "power.estimate",
    Job.Kind.REPORT: "results.report",
    Job.Kind.EXPORT: "results.export",
}


@dataclass(frozen=True)
class Outcome:
    result: Mapping[str, Any] = field(default_factory=dict)  # as JSON holds it
    files: Mapping[str, bytes] = field(default_factory=dict)


class Stopped(Exception):
    """The job was cancelled or deleted, or a later attempt has taken it over."""


def job_key(*inputs: object) -> str:
    return hashlib.sha256(json.dumps([VERSION, inputs], sort_keys=True).encode()).hexdigest()


def start_job(
    study: Study, kind: Job.Kind, by: Researcher | None, key: str = "", **arguments: Any
) -> Job:
    """Queue it, unless the same work is under way, as it is after a double click."""
    key = key or job_key(arguments)
    with transaction.atomic():
        job = study.jobs.filter(kind=kind, key=key, state__in=Job.UNFINISHED).first()
        if job is None:
            job = study.jobs.create(kind=kind, key=key, arguments=arguments, researcher=by)
            run_job.enqueue(job.pk)
    return job


def job_for(study: Study, kind: Job.Kind, key: str, **arguments: Any) -> Job:
    """The job that has worked, or is working, on these inputs. It is started if there is none."""
    job = study.jobs.filter(kind=kind, key=key).last()
    if job is None:
        study.jobs.filter(kind=kind, state=Job.State.WAITING).delete()  # Its inputs are outdated.
        job = start_job(study, kind, None, key, **arguments)
    return job


def named_job(study: Study, kind: Job.Kind, number: str) -> Job | None:
    """The job that a page's address names, if it is still kept."""
    if number.isdecimal() and len(number) < 18:
        return study.jobs.filter(kind=kind, pk=int(number)).first()
    return None


def cancel_job(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED)


def retry_job(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    with transaction.atomic():
        if stopped.update(state=Job.State.WAITING, error="", done=0, total=0):
            run_job.enqueue(job.pk)


def recover_jobs() -> None:
    """Queue again whatever a stopped worker left unfinished. Every job is safe to run twice."""
    with transaction.atomic():
        Job.objects.filter(state=Job.State.RUNNING, attempt__gte=MAX_ATTEMPTS).update(
            state=Job.State.FAILED,
            error="The server stopped each time that it tried this, perhaps for lack of memory. "
            "Try it with a smaller corpus or fewer poems.",
        )
        unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
        unfinished.update(state=Job.State.WAITING, done=0, total=0)
        for pk in unfinished.values_list("pk", flat=True):
            run_job.enqueue(pk)


@task()
def run_job(job_id: int) -> None:
    DBTaskResult.objects.finished().delete()
    with transaction.atomic():
        waiting = Job.objects.filter(pk=job_id, state=Job.State.WAITING)
        if not waiting.update(state=Job.State.RUNNING, attempt=F("attempt") + 1):
            return
        job = Job.objects.select_related("study", "researcher").get(pk=job_id)
    ours = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, attempt=job.attempt)
    try:
        work = import_string(f"studyapp.workbench.work.{WORK[Job.Kind(job.kind)]}")
        _finish(job, ours, work(job, _reporter(ours)))
    except Stopped:
        pass
    except UserError as error:
        ours.update(state=Job.State.FAILED, error=str(error))
    except Exception:
        if ours.update(
            state=Job.State.FAILED,
            error="Something went wrong inside versejury. The server's log has the details.",
        ):
            logger.exception("The job %s of the study %s failed", job.kind, job.study)


def _reporter(ours: QuerySet[Job]) -> Progress:
    due = 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        # The last step is always checked, since the work is stored right after it.
        if done >= total or time.monotonic() >= due:
            due = time.monotonic() + SECONDS_BETWEEN_REPORTS
            if not ours.update(done=done, total=total):
                raise Stopped

    return report


def _finish(job: Job, ours: QuerySet[Job], outcome: Outcome) -> None:
    with transaction.atomic():
        if not ours.update(state=Job.State.DONE, result=dict(outcome.result)):
            raise Stopped
        for name, data in outcome.files.items():
            Download.objects.create(job=job, name=name, data=data)
        earlier = job.study.jobs.filter(kind=job.kind, pk__lt=job.pk)
        ended = earlier.exclude(state__in=Job.UNFINISHED).order_by("-pk")
        old = list(ended.values_list("pk", flat=True)[KEPT.get(Job.Kind(job.kind), 0) :])
        Job.objects.filter(pk__in=old).only("pk").delete()
