"""The jobs whose results pages show, each done once for each state of what it depends on."""

from studyapp.models import Job, Researcher, Study
from studyapp.poems import poems_are_current
from studyapp.results import data_state
from studyapp.workbench.jobs import cancel_job, job_for, job_key, start_job


def request_report(study: Study) -> Job:
    return job_for(study, Job.Kind.REPORT, data_state(study))


def request_export(study: Study, private: bool, withhold: list[str]) -> Job:
    key = job_key(data_state(study), private, withhold)
    return job_for(study, Job.Kind.EXPORT, key, private=private, withhold=withhold)


def request_power(study: Study) -> Job:
    return job_for(study, Job.Kind.POWER, _revision(study))


def request_audit(study: Study) -> Job:
    return job_for(study, Job.Kind.AUDIT, _revision(study))


def request_reading(study: Study) -> Job:
    protocol = study.protocol
    read = {"name", "method", "poems", "corpus", "encoding"}
    key = job_key(
        protocol.corpus.model_dump(),
        [condition.model_dump(include=read) for condition in protocol.conditions],
        list(study.uploads.values_list("path", "name", "sha256")),
    )
    return job_for(study, Job.Kind.READING, key)


def request_poems(study: Study, by: Researcher) -> None:
    key = _revision(study)
    for outdated in study.jobs.filter(kind=Job.Kind.POEMS).exclude(key=key):
        cancel_job(outdated)
    start_job(study, Job.Kind.POEMS, by, key)


def poems_job(study: Study) -> Job | None:
    """The one under way, or one that ended badly on the design as it still stands."""
    job = study.jobs.filter(kind=Job.Kind.POEMS).last()
    if job is None or job.is_unfinished:
        return job
    return job if job.key == _revision(study) and not poems_are_current(study) else None


def _revision(study: Study) -> str:
    """Every change to a study is logged, so the log's last line stands for all of them."""
    return job_key(study.events.values_list("pk", flat=True).last())
