"""A study's stored poems: making them, keeping them in step with a draft, striking one."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from hashlib import sha256

from django.db.models import F, Max, QuerySet

from generation.batches import replace_poem
from generation.typesetting import normalise
from studyapp.locking import editing, require_draft
from studyapp.log import record
from studyapp.models import Condition, Participant, Poem, Researcher, Study
from studyapp.participation.schedule import Candidate
from studyapp.protocol import Protocol
from studyapp.protocol.conditions import CURATED
from studyapp.uploads import named_files
from studyapp.writing import NewPoem, NewPoems, Progress, batch_of, generated, write_conditions
from userfiles.errors import UserError

CUT_IN_WORKBENCH = "cut_in_workbench"  # in a poem's provenance: no file or seed could remake it


def live_poems(study: Study) -> QuerySet[Poem]:
    return study.poems.filter(struck=False).select_related("condition")


def stored_candidates(study: Study) -> list[Candidate]:
    rows = live_poems(study).values_list("id", "condition__name", "prompt")
    return [Candidate(*row) for row in rows]


def poems_are_current(study: Study) -> bool:
    return study.state != Study.State.DRAFT or study.recipe == _recipe(study)


def make_poems(
    study: Study, by: Researcher | None = None, progress: Progress | None = None
) -> None:
    """Safe to run again: a condition whose poems come out the same keeps its strikes."""
    require_draft(study)
    named_files(study)  # A book that is fetched now is part of the recipe.
    recipe = _recipe(study)
    made = write_conditions(study.protocol, named_files(study), study.name, progress)
    with editing(study):
        if _recipe(study) != recipe:
            raise UserError("The design changed while its poems were written. Make them again.")
        store_poems(study, made)
        record(study, "made the poems", f"{live_poems(study).count()} poems", by)


def store_poems(study: Study, made: Mapping[str, NewPoems]) -> None:
    protocol = study.protocol
    poems: list[Poem] = []
    outdated: list[Poem] = []
    stored = list(study.poems.all())
    for condition in study.conditions.all():
        new, had = made[condition.name], [p for p in stored if p.condition_id == condition.pk]
        digest = digest_of([asdict(poem) for poem in new.poems])
        curated = protocol.condition(condition.name).method == CURATED
        for poem in had:
            kept = curated if CUT_IN_WORKBENCH in poem.provenance else digest == condition.digest
            (poems if kept else outdated).append(poem)
        if digest != condition.digest:
            poems += _with_translations([_row(condition, poem) for poem in new.poems], had)
        condition.digest, condition.rejected_share = digest, new.rejected_share
        condition.save()
    remove_poems(study, study.poems.filter(pk__in=[poem.pk for poem in outdated]))
    study.poems.update(number=F("number") + len(poems) + _last_number(study))  # out of the way
    for number, poem in enumerate(poems, 1):
        poem.number = number
        typeset(poem, protocol)
    kept_poems = [poem for poem in poems if poem.pk]
    Poem.objects.bulk_update(kept_poems, ["number", "text", "translation"], batch_size=200)
    Poem.objects.bulk_create([poem for poem in poems if not poem.pk], batch_size=500)
    study.recipe = _recipe(study)
    study.save(update_fields=["recipe"])


def remove_poems(study: Study, poems: QuerySet[Poem]) -> None:
    if poems.delete()[0]:  # A draft's unfinished previews may have been about to show them.
        study.participants.filter(status=Participant.Status.STARTED).delete()


def add_poem(study: Study, condition: Condition, new: NewPoem) -> Poem:
    poem = _row(condition, new)
    poem.number = _last_number(study) + 1
    typeset(poem, study.protocol)
    poem.save()
    return poem


def typeset(poem: Poem, protocol: Protocol) -> None:
    """Set what participants read from the texts as they came."""
    poem.text, poem.translation = poem.provenance["text"], poem.provenance.get("translation", "")
    if protocol.normalise:
        poem.text = normalise(poem.text, poem.language)
        poem.translation = poem.translation and normalise(poem.translation, protocol.language)


def strike_poem(poem: Poem, by: Researcher | None) -> Poem | None:
    """Leave it out of the study. A method draws another in its place."""
    study = poem.study
    require_draft(study)
    if not poems_are_current(study):
        raise UserError("The design has changed since these poems were made. Make them again.")
    protocol, recipe, last = study.protocol, study.recipe, _last_number(study)
    spec, new = protocol.condition(poem.condition.name), None
    if spec.is_generated and not poem.struck:
        records = study.poems.exclude(pk=poem.pk).values_list("provenance", flat=True)
        others = [other for other in records if "draw" in other]
        batch = batch_of(protocol, spec, named_files(study))
        drawn = replace_poem(batch, poem.provenance, others, seed=protocol.seed)
        new = generated(drawn.record(), poem.language)
    with editing(study):
        if not study.poems.filter(pk=poem.pk, struck=False).update(struck=True):
            return None  # The request was sent twice.
        if new and (study.recipe, _last_number(study)) != (recipe, last):
            raise UserError("The poems changed while another was drawn. Strike it again.")
        poem.struck = True
        record(study, "struck a poem", f"{poem.label} of {poem.condition.name}", by)
        return add_poem(study, poem.condition, new) if new else None


def digest_of(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _recipe(study: Study) -> str:
    protocol = study.protocol
    unused = {"factors", "human", "description", "publish"}
    uploads = study.uploads.filter(path__in=list(protocol.paths()))
    return digest_of(
        [
            [protocol.seed, protocol.normalise and protocol.language],
            [protocol.design.poems_per_condition, protocol.corpus.model_dump()],
            [condition.model_dump(exclude=unused) for condition in protocol.conditions],
            list(uploads.order_by("path", "id").values_list("path", "name", "sha256")),
        ]
    )


def _row(condition: Condition, poem: NewPoem) -> Poem:
    return Poem(study_id=condition.study_id, condition=condition, **asdict(poem))


def _with_translations(poems: list[Poem], earlier: Iterable[Poem]) -> list[Poem]:
    """Translating is slow work, so a poem that comes out again keeps its translation."""
    translations = {poem.provenance["text"]: poem.provenance.get("translation") for poem in earlier}
    for poem in poems:
        if not poem.provenance.get("translation"):
            poem.provenance["translation"] = translations.get(poem.provenance["text"]) or ""
    return poems


def _last_number(study: Study) -> int:
    return study.poems.aggregate(last=Max("number"))["last"] or 0
