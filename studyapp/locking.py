"""Changing a study while others may be changing it too."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from studyapp.models import Study
from userfiles.errors import UserError


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """One transaction, in which `study` is up to date and nobody else changes it."""
    with transaction.atomic():
        try:
            # With `no_key`, participants can go on writing rows that refer to the study.
            study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
        except Study.DoesNotExist:
            raise UserError(f"{study.name}: this study has been deleted.") from None
        yield


@contextmanager
def editing(study: Study) -> Iterator[None]:
    """The same, for a change that only a draft allows."""
    with changing(study):
        require_draft(study)
        yield


def require_draft(study: Study) -> None:
    if study.state != Study.State.DRAFT:
        raise UserError(
            f"{study.name}: opening the study froze its poems and its plan. "
            "To change them, make a new study from its protocol."
        )
