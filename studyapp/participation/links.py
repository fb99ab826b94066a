"""The links that lead into a study, and back out to the service that recruited someone."""

import re
import secrets
from urllib.parse import quote

from django.db import transaction
from django.utils.crypto import salted_hmac

from studyapp import log
from studyapp.models import Participant, Recruitment, Researcher, Study
from studyapp.protocol.flow import Recruiting
from studyapp.protocol.schema import MAX_PARTICIPANTS
from userfiles.errors import UserError

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
# Kept with the person's id, for matching a submission later: Prolific's, then Connect's.
OTHER_IDS = ("STUDY_ID", "SESSION_ID", "assignmentId", "projectId")
MAX_SINGLE_USE_LINKS = 2 * MAX_PARTICIPANTS


def panel_link(study: Study, base_url: str = "") -> str:
    """The link to publish, with the placeholders that the study's panel fills in."""
    query = _placeholders(study.protocol.recruiting)
    return f"{base_url.rstrip('/')}{study.link}{'?' if query else ''}{query}"


def preview_link(study: Study) -> str:
    """From its first slash. It works on a draft, and ends at the real code and return address."""
    return _signed_link(study, Participant.Role.PREVIEW)


def pilot_link(study: Study) -> str:
    """Like a preview, but for others: it gives away no code, and the answers can size the study."""
    return _signed_link(study, Participant.Role.PILOT)


def role_signature(link_key: str, role: str) -> str:
    return salted_hmac(f"versejury.{role}", link_key, algorithm="sha256").hexdigest()[:24]


def add_single_use_links(study: Study, count: int, by: Researcher | None = None) -> list[str]:
    """The new links, each from its first slash."""
    recruiting = study.protocol.recruiting
    if recruiting.route != "links":
        raise UserError(
            f'{study.name} recruits by the route "{recruiting.route}". Single-use links need '
            '`route = "links"` under [recruiting] in its protocol.'
        )
    with transaction.atomic():
        if not 1 <= count <= MAX_SINGLE_USE_LINKS - study.recruitments.count():
            raise UserError(
                f"Ask for at least 1 link, and for no more than {MAX_SINGLE_USE_LINKS:,} in all."
            )
        keys = [secrets.token_hex(10) for _ in range(count)]
        Recruitment.objects.bulk_create(Recruitment(study=study, external_id=key) for key in keys)
        log.record(study, "made single-use links", str(count), by)
    return [f"{study.link}?{recruiting.parameter}={key}" for key in keys]


def single_use_links(study: Study) -> dict[str, bool]:
    """Each link, from its first slash, and whether someone has joined by it."""
    recruiting = study.protocol.recruiting
    if recruiting.route != "links":
        return {}
    made = study.recruitments.order_by("id").values_list("external_id", "participant")
    return {f"{study.link}?{recruiting.parameter}={key}": bool(used) for key, used in made}


def completion_address(recruiting: Recruiting, person: str, code: str) -> str:
    """Where a finisher goes next, if anywhere. Loading it may grant credit."""
    return _filled(recruiting, recruiting.return_url, person, code)


def screen_out_address(recruiting: Recruiting, person: str) -> str:
    return _filled(recruiting, recruiting.screen_out_url, person, recruiting.screen_out_code)


def no_consent_address(recruiting: Recruiting) -> str:
    return _filled(recruiting, "", "", recruiting.no_consent_code)


def _filled(recruiting: Recruiting, address: str, person: str, code: str) -> str:
    if not address and code and recruiting.route == "prolific":
        address = PROLIFIC_RETURN
    if address and recruiting.route == "sona" and "{id}" not in address:
        # SONA shows its link with a placeholder such as XXXX, and it gets pasted like that.
        address, found = re.subn(r"(?i)(?<=[?&]survey_code=)[^&]*", "{id}", address)
        address += "" if found else f"{'&' if '?' in address else '?'}survey_code={{id}}"
    return address.replace("{id}", quote(person, safe="")).replace("{code}", quote(code, safe=""))


def _signed_link(study: Study, role: str) -> str:
    return f"{study.link}?{role}={role_signature(study.link_key, role)}"


def _placeholders(recruiting: Recruiting) -> str:
    if recruiting.route == "prolific":
        others = "STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
        return recruiting.parameter + "={{%PROLIFIC_PID%}}&" + others
    if recruiting.route == "sona":
        return f"{recruiting.parameter}=%SURVEY_CODE%"
    return ""  # Other panels add their parameter themselves, or have a placeholder of their own.
