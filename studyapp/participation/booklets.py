"""What all of a study's participants share, worked out once in each process."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from django.utils import translation
from django.utils.safestring import SafeString

from studyapp.models import Study
from studyapp.participation import wording
from studyapp.participation.fields import Field, page_fields
from studyapp.participation.markup import markdown_html
from studyapp.participation.places import candidates
from studyapp.participation.schedule import ratings_per_participant, shared_prompts
from studyapp.protocol import Protocol


@dataclass(frozen=True)
class Booklet:
    """Only a cache: all of it can be made again from the study's row."""

    study_id: int
    link_key: str
    protocol: Protocol
    blanks: dict[tuple[object, ...], list[str]] = field(default_factory=dict)  # see `pages`

    @cached_property
    def fields(self) -> dict[str, list[Field]]:
        with translation.override(self.protocol.language):
            return page_fields(self.protocol)

    @cached_property
    def consent(self) -> SafeString:
        return markdown_html(wording.consent_text(self.protocol))

    @cached_property
    def consent_version(self) -> str:
        return wording.consent_version(self.protocol)

    @cached_property
    def instructions(self) -> SafeString:
        return markdown_html(wording.instructions_text(self.protocol))

    @cached_property
    def definitions(self) -> list[tuple[str, str]]:
        criteria = wording.criteria_wording(self.protocol) if self.poems_rated else []
        return [(spec.question, spec.definition) for spec in criteria if spec.definition]

    @cached_property
    def debrief(self) -> SafeString:
        return markdown_html(self.protocol.debrief.text)

    @cached_property
    def poems_rated(self) -> int:
        if (settled := self.protocol.design.poems_per_participant) is not None:
            return settled
        poems = candidates(self.study_id)
        counts = Counter(poem.condition for poem in poems)
        return ratings_per_participant(self.protocol, counts, shared_prompts(poems))

    @cached_property
    def minutes(self) -> int:
        return max(1, round(wording.minutes_needed(self.protocol, self.poems_rated)))


def booklet_of(link_key: str, plan_hash: str) -> Booklet:
    """A draft has no plan's hash, and may change between any two requests."""
    return _frozen(link_key, plan_hash) if plan_hash else _read(link_key)


@lru_cache(maxsize=64)
def _frozen(link_key: str, plan_hash: str) -> Booklet:
    return _read(link_key)


def _read(link_key: str) -> Booklet:
    study = Study.objects.get(link_key=link_key)
    return Booklet(study.id, link_key, study.protocol)
