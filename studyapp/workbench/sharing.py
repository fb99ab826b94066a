"""Letting other researchers view or edit a study."""

from django.db import transaction

from studyapp.log import record
from studyapp.models import Researcher, Study
from userfiles.errors import UserError


@transaction.atomic
def share_study(study: Study, researcher: Researcher, can_edit: bool, by: Researcher) -> None:
    if researcher.pk == study.owner_id:
        raise UserError("The study is yours already. Give another researcher's name.")
    study.shares.update_or_create(researcher=researcher, defaults={"can_edit": can_edit})
    record(study, "shared the study", f"with {researcher}, to {'edit' if can_edit else 'view'}", by)


@transaction.atomic
def stop_sharing(study: Study, researcher: Researcher, by: Researcher) -> None:
    if study.shares.filter(researcher=researcher).delete()[0]:
        record(study, "stopped sharing the study", f"with {researcher}", by)
