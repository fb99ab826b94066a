"""What participants read where the protocol gives no words of its own. Needs no Django."""

import gettext
import hashlib
from collections.abc import Callable
from pathlib import Path

from studyapp.protocol import Protocol
from studyapp.protocol.flow import CriterionSpec

LOCALE = Path(__file__).parent.parent / "locale"
Translate = Callable[[str], str]


def criteria_wording(protocol: Protocol) -> list[CriterionSpec]:
    """The criteria, each with a question and a label (perhaps empty) for every point."""
    _ = _translator(protocol)
    standard = _standard_criteria(_)
    worded = []
    for criterion in protocol.criteria:
        question = _("How would you rate this poem for %(name)s?") % {"name": criterion.name}
        definition, labels = "", _plain_labels(_, len(criterion.scale))
        if not criterion.question and criterion.name.casefold() in standard:
            question, definition, five = standard[criterion.name.casefold()]
            labels = _stretched(five, len(criterion.scale))
        filled = {
            "question": criterion.question or question,
            "definition": criterion.definition or definition,
            "labels": criterion.labels or labels,
        }
        worded.append(criterion.model_copy(update=filled))
    return worded


def consent_text(protocol: Protocol) -> str:
    if protocol.consent.text.strip():
        return protocol.consent.text
    _ = _translator(protocol)
    stored = [_("We record your answers and how long each takes, but not your IP address.")]
    if protocol.recruiting.is_panel:
        stored.append(
            _("The id that came with your link is stored apart, so that you can be credited.")
        )
    stored.append(_("The answers may be published, without anything that names you."))
    choice = [_("Taking part is your own choice, and you can stop at any time.")]
    if protocol.debrief.withdrawal:
        choice.append(_("You can also withdraw, which erases your answers."))
    task = _(
        "You are invited to read some short poems for a research study, and to say what you "
        "think of them. You need no special knowledge of poetry."
    )
    return "\n\n".join([task, " ".join(stored), " ".join(choice)])


def consent_version(protocol: Protocol) -> str:
    """Empty where no consent is asked for."""
    if not protocol.consent.ask:
        return ""
    digest = hashlib.sha256(consent_text(protocol).encode()).hexdigest()
    return protocol.consent.version or digest[:12]


def instructions_text(protocol: Protocol) -> str:
    if protocol.instructions.text.strip():
        return protocol.instructions.text
    _ = _translator(protocol)
    return _(
        "Read each poem through before you answer, and judge it on its own. We want your own "
        "impression. Once you go on to the next page, you cannot change an answer."
    )


def minutes_needed(protocol: Protocol, poems_rated: int) -> float:
    """From the link to the last page. Pay, cost and what participants are told all use it."""
    design, instructions = protocol.design, protocol.instructions
    poems = (
        poems_rated
        + len(instructions.practice)
        + 0.8 * design.judgements_per_participant  # the same reading, and a single question
        + 1.5 * design.choices_per_participant
    )
    seconds = poems * design.seconds_per_poem
    seconds += 10 * (len(protocol.questions) + protocol.trials.attention_checks)
    seconds += 45 * (protocol.consent.ask + instructions.show)
    return seconds / 60


def _translator(protocol: Protocol) -> Translate:
    if protocol.language == "en":
        return str
    return gettext.translation("django", LOCALE, [protocol.language]).gettext


def _standard_criteria(_: Translate) -> dict[str, tuple[str, str, list[str]]]:
    degrees = [_("Not at all"), _("Slightly"), _("Fairly"), _("Strongly"), _("Very strongly")]
    return {
        "readability": (
            _("How well does it read?"),
            _("Whether the grammar holds, and each word follows naturally from the last."),
            [_("Very badly"), _("Badly"), _("Passably"), _("Well"), _("Very well")],
        ),
        "content": (
            _("How clear is its meaning as a whole?"),
            _("Whether the poem holds to a subject, and its words add up to something."),
            [_("Very unclear"), _("Unclear"), _("Partly clear"), _("Clear"), _("Very clear")],
        ),
        "emotion": (
            _("How strongly does it move you?"),
            _("Whether the poem stirs a feeling in you, glad or sad, and how intense it is."),
            degrees,
        ),
    }


def _plain_labels(_: Translate, points: int) -> list[str]:
    five = [_("Very low"), _("Low"), _("Moderate"), _("High"), _("Very high")]
    if points == 7:
        return [*five[:2], _("Rather low"), five[2], _("Rather high"), *five[3:]]
    return _stretched(five, points)


def _stretched(five: list[str], points: int) -> list[str]:
    """On a scale of another length, only the ends keep their meaning."""
    return five if points == 5 else [five[0], *[""] * (points - 2), five[-1]]
