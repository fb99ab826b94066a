"""A study's log: who changed what."""

from studyapp.models import Event, Researcher, Study


def record(study: Study, action: str, detail: str = "", by: Researcher | None = None) -> None:
    """`by` is None for a command, which has no account."""
    Event.objects.create(study=study, action=action, detail=detail, researcher=by)
