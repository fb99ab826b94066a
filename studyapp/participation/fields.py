"""What each kind of page asks, and what a participant sent back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from studyapp.models import Trial
from studyapp.participation.steps import QUESTIONS
from studyapp.participation.wording import criteria_wording
from studyapp.protocol import Protocol
from studyapp.protocol.flow import CriterionSpec

Kind = Trial.Kind
MAX_TEXT = 2000
MOST_RADIO_BUTTONS = 12
ANSWER, COMMENT, READ_BEFORE = "answer", "comment", "read_before"
# The browser sends an option's number, which is also its key on the keyboard.
STORED_ANSWERS = {
    Kind.JUDGEMENT.value: {"1": "human", "2": "machine"},
    Kind.CHOICE.value: {"1": "a", "2": "b"},
}


@dataclass(frozen=True)
class Field:
    name: str
    question: str
    widget: str  # "scale", "options", "menu", "text", "comment" or "tick"
    options: Mapping[str, str] = field(default_factory=dict)  # labels by value; none for text
    required: bool = True

    @property
    def layout(self) -> str:
        """How a scale's points are set out, so that no label is broken up on a phone."""
        labels = list(self.options.values())
        longest = max((len(word) for label in labels for word in label.split()), default=0)
        if labels[2:] and not any(labels[1:-1]) and max(map(len, labels)) <= 40:
            return "ends"
        if len(labels) == 2 and longest <= 14:
            return "halves"
        if len(labels) * longest <= 40:
            return "row"
        return "row-if-wide" if len(labels) * longest <= 75 else "column"


@dataclass(frozen=True)
class Reply:
    values: dict[str, str]  # by field, leaving out the blank ones
    faulty: list[str]  # the fields that are missing, too long, or none of the options


def page_fields(protocol: Protocol) -> dict[str, list[Field]]:
    """By kind of step, in the active language."""
    scales = [_scale(criterion) for criterion in criteria_wording(protocol)]
    trials, comment, seen = protocol.trials, [], []
    if trials.comments:
        comment = [Field(COMMENT, _("Add a comment"), "comment", required=False)]
    if trials.read_before:
        seen = [Field(READ_BEFORE, _("I have read this before"), "tick", {"1": ""}, False)]
    author = Field(
        ANSWER, _("Who wrote this poem?"), "scale", {"1": _("A person"), "2": _("A computer")}
    )
    preference = Field(
        ANSWER,
        trials.choice_question or _("Which poem do you prefer?"),
        "scale",
        {"1": _("The first poem"), "2": _("The second poem")},
    )
    seen_either = [
        Field(READ_BEFORE, _("I have read one of these before"), "tick", tick.options, False)
        for tick in seen
    ]
    rating = [*scales, *seen, *comment]
    return {
        QUESTIONS: _questions(protocol),
        Kind.RATING: rating,
        Kind.PRACTICE: rating,
        Kind.CHECK: rating,
        Kind.JUDGEMENT: [author, *seen, *comment],
        Kind.CHOICE: [preference, *seen_either, *comment],
    }


def read_reply(fields: list[Field], posted: Mapping[str, str]) -> Reply:
    values, faulty = {}, []
    for asked in fields:
        value = posted.get(asked.name, "")
        if not asked.options:
            value = value.replace("\r\n", "\n").replace("\0", "").strip()
        fits = value in asked.options if asked.options else len(value) <= MAX_TEXT
        if value:
            values[asked.name] = value
        if not fits if value else asked.required:
            faulty.append(asked.name)
    return Reply(values, faulty)


def score_field(criterion: str) -> str:
    return f"score-{criterion}"


def question_field(question: str) -> str:
    return f"question-{question}"


def _scale(criterion: CriterionSpec) -> Field:
    labels = dict(zip(map(str, criterion.scale), criterion.labels, strict=True))
    return Field(score_field(criterion.name), criterion.question, "scale", labels)


def _questions(protocol: Protocol) -> list[Field]:
    asked = []
    for question in protocol.questions:
        widget = "menu" if len(question.options) > MOST_RADIO_BUTTONS else "options"
        asked.append(
            Field(
                question_field(question.name),
                question.text,
                widget if question.options else "text",
                {option: option for option in question.options},
                question.required,
            )
        )
    return asked
