"""Whom to pay. Being left out of the analysis is no reason to go unpaid."""

from dataclasses import dataclass
from math import isfinite
from statistics import fmean, stdev

from studyapp.models import Participant, Study
from studyapp.participation.wording import minutes_needed
from userfiles.errors import UserError

# Prolific's grounds for rejection: in a shorter study one failed check is enough, otherwise two;
# or a total time this many standard deviations below the mean.
SHORT_STUDY_MINUTES = 5
TOO_FAST_DEVIATIONS = 3


@dataclass(frozen=True)
class Submission:
    recruiting_id: str  # on an open link, their completion code
    grounds: str  # why it could be rejected, for the researcher to weigh; empty to approve


def submissions(study: Study) -> list[Submission]:
    """Everyone who reached the end, by id: the order of joining would tie ids to ratings."""
    protocol = study.protocol
    finishers = study.participants.filter(role=Participant.Role.REAL, finished_at__isnull=False)
    rows = list(finishers.select_related("recruitment").defer("steps"))
    minutes = [row.minutes for row in rows if row.minutes is not None]
    quickest = fmean(minutes) - TOO_FAST_DEVIATIONS * stdev(minutes) if rows[1:] else 0
    length = minutes_needed(protocol, protocol.design.poems_per_participant or 0)
    failures = 1 if length < SHORT_STUDY_MINUTES else 2
    found = []
    for row, taken in zip(rows, minutes, strict=True):
        grounds = []
        if row.failed_checks >= failures:
            checks = protocol.trials.attention_checks
            grounds.append(f"failed {row.failed_checks} of {checks} attention checks")
        if taken < quickest:
            grounds.append(
                f"took {taken:.1f} minutes, over {TOO_FAST_DEVIATIONS} standard deviations "
                "below the mean"
            )
        name = row.recruitment.external_id if hasattr(row, "recruitment") else row.completion_code
        found.append(Submission(name, "" if row.overruled else "; ".join(grounds)))
    return sorted(found, key=lambda submission: submission.recruiting_id)


def to_review(study: Study) -> list[Submission]:
    """Those left off the approval list. Nothing here rejects them."""
    return [submission for submission in submissions(study) if submission.grounds]


def approval_list(study: Study) -> str:
    """An id on each line, as Prolific's bulk approval takes them."""
    return "".join(f"{name}\n" for name in _approved(study))


def bonus_file(study: Study, amount: float | None = None) -> str:
    """`id,amount` for everyone on the approval list. By default, the protocol's amount."""
    amount = study.protocol.recruiting.bonus if amount is None else amount
    if not (isfinite(amount) and round(amount, 2) > 0):
        raise UserError(
            f"{study.name}: a bonus must be at least 0.01. Give an amount, or set `bonus` under "
            "[recruiting] before a study opens."
        )
    return "".join(f"{name},{amount:.2f}\n" for name in _approved(study))


def _approved(study: Study) -> list[str]:
    return [found.recruiting_id for found in submissions(study) if not found.grounds]
