"""Who has come, going by the link that they opened."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from django.utils.crypto import constant_time_compare

from studyapp.models import Participant
from studyapp.participation.booklets import Booklet
from studyapp.participation.links import OTHER_IDS, role_signature
from studyapp.protocol.flow import RESEARCHER_PARAMETERS

Role = Participant.Role
# Panels promise no shape for their ids. This lets through none of the marks of a placeholder,
# and nothing that could break a line of a bonus file or run in a spreadsheet.
_ID = re.compile(r"[\w-][\w.@+=:/~-]{0,199}")
_BARE_PLACEHOLDER = re.compile(r"(?i)x{3,}|prolific_pid|survey_code|participant_?id|null|undefined")


class Refusal(StrEnum):
    UNKNOWN_LINK = "unknown_link"
    UNFILLED_LINK = "unfilled_link"
    NO_POEMS = "no_poems"
    OUTDATED_PREVIEW = "outdated_preview"
    DRAFT = "draft"
    PAUSED = "paused"
    CLOSED = "closed"
    FULL = "full"
    BUSY = "busy"


class Refused(Exception):
    def __init__(self, reason: Refusal) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Arrival:
    role: str = Role.REAL
    person: str = ""  # their id at the panel, or the key of their single-use link
    other_ids: dict[str, str] = field(default_factory=dict)


def read_arrival(booklet: Booklet, query: Iterable[tuple[str, list[str]]]) -> Arrival:
    """`query` has the values of each of the link's parameters."""
    given: dict[str, str] = {}
    for name, values in query:
        # A panel may add its parameters to a link that has their placeholders already.
        ids = [value.strip() for value in values if _is_id(value.strip())]
        given[name.casefold()] = given.get(name.casefold()) or next(iter(ids), "")
    for role in RESEARCHER_PARAMETERS:
        if role in given:
            if constant_time_compare(given[role], role_signature(booklet.link_key, role)):
                return Arrival(role)
            raise Refused(Refusal.UNKNOWN_LINK)  # Cut short, it must not pass for a real visit.
    recruiting = booklet.protocol.recruiting
    if not recruiting.parameter:
        return Arrival()
    if not (person := given.get(recruiting.parameter.casefold())):
        raise Refused(Refusal.UNFILLED_LINK)
    others = {name: given[name.casefold()] for name in OTHER_IDS if given.get(name.casefold())}
    return Arrival(Role.PREVIEW if person in recruiting.preview_ids else Role.REAL, person, others)


def _is_id(value: str) -> bool:
    return bool(_ID.fullmatch(value)) and not _BARE_PLACEHOLDER.fullmatch(value)
