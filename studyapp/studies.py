"""A study's life: drafted, opened, perhaps paused, closed."""

from contextlib import suppress
from itertools import count

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from generation.model.cache import forget
from studyapp.files import Files, blaming, corpus_spec
from studyapp.freezing import freeze
from studyapp.locking import changing, editing
from studyapp.log import record
from studyapp.models import Condition, Researcher, Study
from studyapp.participation.places import add_places
from studyapp.participation.schedule import check_schedule
from studyapp.poems import (
    live_poems,
    poems_are_current,
    remove_poems,
    store_poems,
    stored_candidates,
)
from studyapp.protocol import Problem, Protocol, ProtocolError
from studyapp.protocol.schema import MAX_PARTICIPANTS
from studyapp.uploads import missing_paths, save_files, stored_files
from studyapp.writing import Progress, write_conditions
from userfiles.errors import UserError, suggest

RAISED_TARGET = "raised the target"
DEMO_NAMES = ("demo", "demo-simulated")
State = Study.State


def find_study(name: str) -> Study:
    if study := Study.objects.filter(name__iexact=name.strip()).first():
        return study
    names = list(Study.objects.order_by("id").values_list("name", flat=True))
    remedy = suggest(name, names) if names else "Make one with `versejury create PROTOCOL`."
    raise UserError(f"there is no study {name!r}. {remedy}")


def first_researcher() -> Researcher:
    """The owner of what commands make. With no password, only a one-time link signs them in."""
    return (
        Researcher.objects.order_by("id").first()
        or Researcher.objects.get_or_create(
            username="researcher", defaults={"password": make_password(None)}
        )[0]
    )


def create_study(
    protocol: Protocol,
    files: Files,
    *,
    source: str = "protocol",
    opening: bool = False,
    progress: Progress | None = None,
) -> Study:
    """The study with its poems, or nothing at all."""
    if protocol.name and Study.objects.filter(name=protocol.name).exists():
        problem = f"there is a study {protocol.name!r} already. Give this one another name."
        raise ProtocolError(source, [Problem(("name",), problem)])
    made = write_conditions(protocol, files, source, progress)
    with transaction.atomic(), blaming(source):
        study = create_draft(protocol, files)
        store_poems(study, made)
        if opening:
            open_study(study)
    return study


@transaction.atomic
def create_draft(protocol: Protocol, files: Files, *, owner: Researcher | None = None) -> Study:
    """Its poems are still to be made."""
    study = Study(name=_free_name(protocol), owner=owner or first_researcher())
    _adopt(study, protocol)
    save_files(study, files)
    record(study, "created the study", by=owner)
    return study


def update_draft(study: Study, protocol: Protocol, by: Researcher | None) -> None:
    with editing(study):
        before, after = study.protocol.in_full(), protocol.in_full()
        _adopt(study, protocol)
        if changed := [key for key in after if before.get(key) != after[key]]:
            record(study, "changed the design", ", ".join(changed), by)


def copy_study(study: Study, owner: Researcher) -> Study:
    """A draft with the same design and files, and none of the poems or answers."""
    protocol = study.protocol.model_copy(update={"name": ""})
    return create_draft(protocol, stored_files(study), owner=owner)


def delete_study(study: Study) -> None:
    with changing(study):
        protocol, files = study.protocol, stored_files(study)
        study.delete()
    for condition in [None, *protocol.conditions]:  # A cached model holds its corpus's text.
        with suppress(UserError):
            if (corpus := corpus_spec(protocol, condition, files)).sources:
                forget(corpus.fingerprint())


def obstacles(study: Study) -> list[str]:
    """Why it cannot open yet."""
    if study.state != State.DRAFT:
        return ["A closed study cannot open again."] if study.state == State.CLOSED else []
    if missing := missing_paths(study):
        return [f"The design names {path}, which has not been uploaded." for path in missing]
    if not poems_are_current(study):
        return ["Its poems have not been made for the design as it stands."]
    candidates = stored_candidates(study)
    filled = {candidate.condition for candidate in candidates}
    if empty := [c.name for c in study.conditions.all() if c.name not in filled]:
        return [f"The condition {name!r} has no poems. Curate or add some." for name in empty]
    try:
        check_schedule(study.protocol, candidates)
    except ProtocolError as error:
        return [str(problem) for problem in error.problems]
    return _untranslated(study)


def open_study(study: Study, by: Researcher | None = None) -> None:
    with changing(study):
        if reasons := obstacles(study):
            raise UserError(f"{study.name} cannot open. {' '.join(reasons)}")
        if study.state == State.DRAFT:
            freeze(study)
            study.state, study.opened_at = State.OPEN, timezone.now()
            study.save()
            add_places(study)
            record(study, "opened the study", f"plan {study.plan_hash[:12]}", by)
        elif study.state == State.PAUSED:
            study.state = State.OPEN
            study.save()
            record(study, "resumed the study", by=by)


def pause_study(study: Study, by: Researcher | None = None) -> None:
    with changing(study):
        _require_running(study, "pause")
        if study.state != State.PAUSED:
            study.state = State.PAUSED
            study.save()
            record(study, "paused the study", by=by)


def close_study(study: Study, by: Researcher | None = None) -> None:
    with changing(study):
        if study.state != State.CLOSED:
            _require_running(study, "close")
            study.state, study.closed_at = State.CLOSED, timezone.now()
            study.save()
            record(study, "closed the study", by=by)


def raise_target(study: Study, target: int, by: Researcher | None = None) -> None:
    with changing(study):
        _require_running(study, "take more participants")
        if not study.target < target <= MAX_PARTICIPANTS:
            raise UserError(f"Give a target above {study.target:,}, up to {MAX_PARTICIPANTS:,}.")
        record(study, RAISED_TARGET, f"from {study.target} to {target}", by)
        study.target = target
        study.save()
        add_places(study)


def _require_running(study: Study, verb: str) -> None:
    if study.state == State.DRAFT:
        raise UserError(f"{study.name} is a draft, so it cannot {verb}. Open it first.")
    if study.state == State.CLOSED:
        raise UserError(f"{study.name} is closed, so it cannot {verb}.")


def _untranslated(study: Study) -> list[str]:
    """Were some of a language's poems translated and some not, the rest would be unreadable."""
    poems = live_poems(study)
    languages = poems.exclude(translation="").values("language")
    labels = [poem.label for poem in poems.filter(translation="", language__in=languages)]
    if not labels:
        return []
    listed = ", ".join(labels[:5]) + (f" and {len(labels) - 5} more" if labels[5:] else "")
    return [f"Other poems in their language are translated, but not {listed}. Translate those too."]


def _free_name(protocol: Protocol) -> str:
    stem = protocol.name or slugify(protocol.title)[:60].strip("-_") or "study"
    taken = set(Study.objects.filter(name__startswith=stem).values_list("name", flat=True))
    if not protocol.name:
        taken.update(DEMO_NAMES)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _adopt(study: Study, protocol: Protocol) -> None:
    study.protocol_table = protocol.as_written()
    study.title, study.target = protocol.title, protocol.design.participants
    study.save()
    stored = {condition.name: condition for condition in study.conditions.all()}
    names = {spec.name for spec in protocol.conditions}
    # A new name in the place of one that has gone is that condition renamed, and keeps its poems.
    gone = {
        condition.position: condition for name, condition in stored.items() if name not in names
    }
    for position, spec in enumerate(protocol.conditions):
        condition = stored.get(spec.name) or gone.pop(position, None) or Condition(study=study)
        condition.name, condition.position = spec.name, position
        condition.levels, condition.is_human = spec.factors, spec.is_human
        condition.save()
    for condition in gone.values():
        remove_poems(study, condition.poems.all())
        condition.delete()
