"""The protocol's sections that shape what a participant meets, from the link to the code."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from studyapp.protocol.problems import BadKey
from studyapp.protocol.section import Line, Name, Section, Text, refuse_repeats
from userfiles.errors import suggest

DEFAULT_POINTS = 5
RECRUITING_SECRETS = frozenset(
    [
        "completion_code",
        "screen_out_code",
        "no_consent_code",
        "return_url",
        "screen_out_url",
        "preview_ids",
    ]
)
ID_PARAMETERS = {"links": "invite", "prolific": "PROLIFIC_PID", "sona": "survey_code"}
RESEARCHER_PARAMETERS = ("preview", "pilot")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+\S*", re.IGNORECASE)


class CriterionSpec(Section):
    name: Name = Field(description="The name in tables.")
    question: Line = Field(default="", description="What participants are asked.")
    definition: Line = Field(default="", description="What it means, for the instructions.")
    labels: list[Line] = Field(
        default=[], max_length=11, description="A label for each point, from lowest to highest."
    )
    points: int | None = Field(
        default=None, ge=2, le=11, description="The scale's length: 5, or one for each label."
    )

    @property
    def scale(self) -> range:
        return range(1, (self.points or len(self.labels) or DEFAULT_POINTS) + 1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.labels) == 1:
            raise BadKey("labels", "a scale needs at least two points. Add a label.")
        if self.labels and len(self.labels) != len(self.scale):
            raise BadKey(
                "labels",
                f"there are {len(self.labels)} labels for {self.points} points. "
                'Give one for each point; "" leaves a point unlabelled.',
            )
        return self


class Consent(Section):
    ask: bool = Field(default=True, description="Off where consent was taken elsewhere.")
    text: Text = Field(default="", description="Your wording, in Markdown, in place of ours.")
    version: Line = Field(
        default="", description="Recorded with each consent. By default, a hash of the text."
    )


class Instructions(Section):
    show: bool = Field(default=True, description="Off to go straight to the poems.")
    text: Text = Field(default="", description="Your wording, in Markdown, in place of ours.")
    practice: list[Text] = Field(
        default=[], max_length=10, description="Poems to practise on. They are not analysed."
    )


class Question(Section):
    name: Name = Field(description="The column's name in exports.")
    text: Line = Field(min_length=1, description="What participants are asked.")
    options: list[Name] = Field(
        default=[], max_length=200, description="The answers to choose from. None: free text."
    )
    accept: list[Name] = Field(
        default=[], description="Makes it a screening question: other answers end the visit."
    )
    required: bool = Field(default=True, description="Off if it may be left blank.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        refuse_repeats("options", self.options)
        if self.accept and not (self.options and self.required):
            raise BadKey("accept", "a screening question needs `options`, and must be required.")
        for answer in self.accept:
            if answer not in self.options:
                raise BadKey("accept", f"{answer!r} is no option. {suggest(answer, self.options)}")
        return self


class Trials(Section):
    attention_checks: int = Field(
        default=0, ge=0, le=10, description="Trials that say which answer to choose."
    )
    comments: bool = Field(default=False, description="Offer a comment box under each poem.")
    read_before: bool = Field(default=False, description='Offer "I have read this before".')
    show_prompts: bool = Field(default=False, description="Show each poem's prompt above it.")
    choice_question: Line = Field(
        default="", description='Asked of two poems, in place of "Which poem do you prefer?".'
    )


class Debrief(Section):
    text: Text = Field(default="", description="Shown on the last page, in Markdown.")
    reveal_authors: bool = Field(
        default=False, description="Once the study has closed, say who or what wrote each poem."
    )
    withdrawal: bool = Field(default=True, description="Let participants erase their answers.")


class Recruiting(Section):
    route: Literal["open", "links", "prolific", "sona", "panel"] = Field(
        default="open", description="An open link, single-use links, or a recruiting service."
    )
    id_parameter: Line = Field(
        default="",
        pattern=r"^[\w.-]{0,60}$",
        description="The link's parameter for a person's id. Prolific and SONA have defaults.",
    )
    completion_code: Line = Field(
        default="", description="One code for all who finish. By default each gets their own."
    )
    screen_out_code: Line = Field(default="", description="The code for those screened out.")
    no_consent_code: Line = Field(default="", description="The code for those who decline.")
    return_url: Line = Field(
        default="",
        description="Where finishers go, such as SONA's credit link. Takes {id} and {code}.",
    )
    screen_out_url: Line = Field(default="", description="Where those screened out go.")
    preview_ids: list[Name] = Field(
        default=[],
        max_length=100,
        description="Your own ids and test accounts at the panel. Their visits are previews.",
    )
    pay_per_hour: float = Field(default=9.0, ge=0, le=1e6, description="For the cost estimate.")
    currency: Name = Field(default="GBP", description="For the cost estimate.")
    bonus: float = Field(
        default=0, ge=0, le=1e6, description="Each person's amount in the bonus file."
    )

    @property
    def is_panel(self) -> bool:
        """A panel names its arrivals, and keeps its own quota."""
        return self.route in {"prolific", "sona", "panel"}

    @property
    def parameter(self) -> str:
        """The part of the link that names the person. An open link has none."""
        if self.route == "open":
            return ""
        return self.id_parameter or ID_PARAMETERS[self.route]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.route == "open" and self.id_parameter:
            raise BadKey("id_parameter", 'an open link names nobody. Set `route = "panel"` too.')
        if self.id_parameter.casefold() in RESEARCHER_PARAMETERS:
            raise BadKey("id_parameter", "this name marks a researcher's own link. Choose another.")
        for key in ("return_url", "screen_out_url"):
            if getattr(self, key) and not _WEB_ADDRESS.fullmatch(getattr(self, key)):
                raise BadKey(key, "this is no web address. Paste it whole, from https:// on.")
        if self.route == "prolific" and not self.completion_code:
            raise BadKey(
                "completion_code", "Prolific needs one. Copy it from the study's page there."
            )
        if self.route == "sona" and not self.return_url:
            raise BadKey(
                "return_url", "SONA needs one. Paste the study's client-side completion URL."
            )
        if self.route == "panel" and not self.id_parameter:
            raise BadKey(
                "id_parameter", "name the parameter in which the panel sends a person's id."
            )
        return self
