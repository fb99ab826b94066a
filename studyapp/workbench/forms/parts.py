"""The parts of the design, in the order in which a researcher meets them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from analysis.plan import OVERALL
from analysis.report import DATASHEET_KEYS
from studyapp.participation.wording import consent_text, criteria_wording, instructions_text
from studyapp.protocol import Protocol
from studyapp.protocol.flow import CriterionSpec
from studyapp.workbench.forms.conditions import corpus_asks
from studyapp.workbench.forms.keys import Ask, Choices, LabelsField, PoemsField
from studyapp.workbench.forms.protocol import Group

Paths = Sequence[str]  # the study's uploads
LANGUAGES = [("en", "English"), ("es", "Spanish"), ("hi", "Hindi"), ("uk", "Ukrainian")]
ROUTES = [
    ("open", "An open link, for anyone who has it"),
    ("links", "A list of single-use links"),
    ("prolific", "Prolific"),
    ("sona", "SONA"),
    ("panel", "Another panel"),
]
MARKDOWN = "Markdown works here."


class Part(NamedTuple):
    title: str
    intro: str
    groups: Callable[[Protocol, Paths], list[Group]] | None  # None: it has pages of its own


def _basics(protocol: Protocol, paths: Paths) -> list[Group]:
    asks = [
        Ask("title", "Title"),
        Ask("language", "Language of the participants' pages", "", choices=LANGUAGES),
        Ask(
            "normalise",
            "Give every poem the same typography",
            "So that capitals, spacing and quotation marks cannot give a source away.",
        ),
        Ask("seed", "Seed", "The same seed gives the same poems and the same schedule."),
    ]
    return [Group("", (), asks)]


def _corpus(protocol: Protocol, paths: Paths) -> list[Group]:
    return [Group("", (), corpus_asks(protocol.corpus.paths, paths))]


def _size(protocol: Protocol, paths: Paths) -> list[Group]:
    ratings = [
        Ask("participants", "Participants"),
        Ask("poems_per_condition", "Poems in each condition"),
        Ask("poems_per_participant", "Poems for each participant"),
    ]
    others = [
        Ask("judgements_per_participant", "“Human or machine?” trials"),
        Ask("choices_per_participant", "Choices between two poems"),
    ]
    timing = [
        Ask("seconds_per_poem", "Seconds on a poem"),
        Ask("idle_minutes", "Minutes before a place is given up"),
    ]
    return [
        Group("Ratings", ("design",), ratings),
        Group("Other kinds of trial", ("design",), others),
        Group("Timing", ("design",), timing),
    ]


def _criteria(protocol: Protocol, paths: Paths) -> list[Group]:
    def asks(ours: CriterionSpec | None) -> list[Ask]:
        return [
            Ask("name", "Name"),
            Ask("question", "Question", ours=ours and ours.question),
            Ask("definition", "Definition", ours=ours and ours.definition),
            Ask("points", "Points on the scale", "Left empty, one for each label, or five."),
            Ask(
                "labels",
                "Labels",
                "One to a line, from lowest to highest. A dash leaves a point unlabelled.",
                ours=ours and ours.labels,
                field=LabelsField,
            ),
        ]

    items = [(f"{one.name}: {one.question}", asks(one)) for one in criteria_wording(protocol)]
    return _items(("criteria",), items, "Add a criterion", asks(None))


def _consent(protocol: Protocol, paths: Paths) -> list[Group]:
    consent = [
        Ask("ask", "Ask for consent"),
        Ask(
            "text",
            "Consent text",
            f"Put in what your ethics board approved, and whom to contact. {MARKDOWN}",
            ours=consent_text(protocol),
        ),
        Ask("version", "Version"),
    ]
    instructions = [
        Ask("show", "Show instructions"),
        Ask(
            "text",
            "Instructions",
            "The criteria are listed below.",
            ours=instructions_text(protocol),
        ),
        Ask(
            "practice",
            "Practice poems",
            "They are not analysed. Between two poems, put a line of three dashes: ---",
            field=PoemsField,
        ),
    ]
    debrief = [
        Ask("text", "Debriefing"),
        Ask("reveal_authors", "Reveal the authors"),
        Ask("withdrawal", "Allow withdrawal"),
    ]
    return [
        Group("Before they start", ("consent",), consent),
        Group("Before the first poem", ("instructions",), instructions),
        Group("At the end", ("debrief",), debrief),
    ]


def _questions(protocol: Protocol, paths: Paths) -> list[Group]:
    asks = [
        Ask("text", "Question"),
        Ask("name", "Short name"),
        Ask("options", "Answers to choose from", "One to a line. With none, they type an answer."),
        Ask(
            "accept",
            "Answers that let someone take part",
            "Fill this in to screen people: any other answer ends the visit. One to a line.",
        ),
        Ask("required", "An answer is required", ""),
    ]
    items = [(question.text, asks) for question in protocol.questions]
    return _items(("questions",), items, "Add a question", asks)


def _checks(protocol: Protocol, paths: Paths) -> list[Group]:
    trials = [
        Ask("attention_checks", "Attention checks"),
        Ask("comments", "Invite comments"),
        Ask("read_before", "Ask whether a poem is familiar"),
        Ask("show_prompts", "Show prompts"),
        Ask("choice_question", "Question for a choice between two poems"),
    ]
    exclusions = [
        Ask("failed_checks", "Failed checks"),
        Ask("min_seconds", "Least seconds on a poem"),
        Ask("same_answer", "Exclude those who give one score throughout", ""),
        Ask("unfinished", "Exclude those who do not finish", ""),
    ]
    intro = (
        "Opening freezes these rules. An exclusion deletes nothing, and is counted in the report."
    )
    return [
        Group("Among the poems", ("trials",), trials),
        Group("Who is left out of the analysis", ("exclusions",), exclusions, intro),
    ]


def _recruiting(protocol: Protocol, paths: Paths) -> list[Group]:
    groups = {
        "": [Ask("route", "Where participants come from", "", choices=ROUTES)],
        "Codes and return addresses": [
            Ask("completion_code", "Completion code"),
            Ask("return_url", "Return address"),
            Ask("id_parameter", "Id parameter"),
            Ask("screen_out_code", "Screen-out code"),
            Ask("screen_out_url", "Screen-out address"),
            Ask("no_consent_code", "No-consent code"),
            Ask("preview_ids", "Ids that only preview"),
        ],
        "Pay": [
            Ask("pay_per_hour", "Pay for an hour"),
            Ask("currency", "Currency", ""),
            Ask("bonus", "Bonus"),
        ],
    }
    return [Group(legend, ("recruiting",), asks) for legend, asks in groups.items()]


def _analysis(protocol: Protocol, paths: Paths) -> list[Group]:
    conditions = _choices([condition.name for condition in protocol.conditions])
    criteria = _choices([c.name for c in protocol.criteria if c.name != OVERALL])
    plan = [
        Ask("primary", "Primary criterion", choices=[(OVERALL, "The mean of them all"), *criteria]),
        Ask("reference", "Reference condition", choices=[("", "None"), *conditions]),
        Ask("alpha", "Significance level"),
        Ask(
            "equivalence_margin",
            "Equivalence margin",
            "To claim that two conditions are as good as each other, give the difference, "
            "in scale points, that is too small to matter.",
        ),
    ]
    if grouping := [question.name for question in protocol.questions if question.options]:
        plan.append(Ask("group_by", "Split the results by", choices=_choices(grouping)))
    asks = [
        Ask("a", "Compare", choices=conditions),
        Ask("b", "With", choices=conditions),
        Ask("name", "Name", "Optional. It names the comparison in tables."),
    ]
    items = [
        (contrast.name or f"{', '.join(contrast.a)} against {', '.join(contrast.b)}", asks)
        for contrast in protocol.analysis.contrasts
    ]
    contrasts = _items(("analysis", "contrasts"), items, "Add a planned comparison", asks)
    return [Group("", ("analysis",), plan), *contrasts]


def _datasheet(protocol: Protocol, paths: Paths) -> list[Group]:
    asks = [Ask("datasheet", question, "", entry=key) for key, question in DATASHEET_KEYS.items()]
    return [Group("", (), asks)]


def _items(
    key: tuple[str, ...], items: list[tuple[str, list[Ask]]], adding: str, blank: list[Ask]
) -> list[Group]:
    groups = [
        Group(name, (*key, at), asks, folded=True, removable=True)
        for at, (name, asks) in enumerate(items)
    ]
    return [*groups, Group(adding, (*key, len(items)), blank, folded=True, optional=True)]


def _choices(names: Sequence[str]) -> Choices:
    return [(name, name) for name in names]


PARTS = {
    "basics": Part("Basics", "", _basics),
    "conditions": Part("Conditions", "", None),
    "corpus": Part(
        "Corpus",
        "The text that the methods learn from, and that human passages are drawn from.",
        _corpus,
    ),
    "criteria": Part("Criteria", "What participants are asked about each poem.", _criteria),
    "size": Part("Size and power", "", _size),
    "consent": Part("Consent and instructions", "", _consent),
    "questions": Part(
        "Questions",
        "Asked before the poems, to screen people or to describe them: their first language, "
        "or how often they read poetry.",
        _questions,
    ),
    "checks": Part("Checks and exclusions", "", _checks),
    "recruiting": Part(
        "Recruiting",
        "An open link needs nothing more. Prolific needs its completion code, and SONA its "
        "client-side completion URL as the return address.",
        _recruiting,
    ),
    "analysis": Part(
        "Analysis plan",
        "Opening freezes the plan, and the report marks anything outside it as exploratory. "
        "With no reference and no planned comparison, every pair of conditions is compared.",
        _analysis,
    ),
    "datasheet": Part(
        "Datasheet",
        "The report fills in a Human Evaluation Datasheet. These are the answers that only you "
        "know, and all are optional.",
        _datasheet,
    ),
}
