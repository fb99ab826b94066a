"""A Human Evaluation Datasheet, by the sections of HEDS 3.0, filled in as far as is known."""

from collections.abc import Iterator

from analysis.report import methods
from analysis.report.datasheet_keys import DATASHEET_KEYS
from analysis.report.formats.markdown import document, escape
from analysis.report.report import Report
from analysis.wording import counted, listed, number

UNANSWERED = "To be completed"

# A question, or a key of DATASHEET_KEYS; and what the study knows, or "".
Answers = Iterator[tuple[str, str]]


def datasheet(report: Report) -> str:
    sections = {
        "1 Paper and resources": iter([("paper", ""), ("resources", ""), ("contact", "")]),
        "2 Systems": _systems(report),
        "3.1 Sample of poems": _sample(report),
        "3.2 Participants": _participants(report),
        "3.3 Design": _design(report),
        "4.1 and 4.2 Kinds of criterion": _kinds(report),
        **{f"4.3 Criterion: {name}": _criterion(report, name) for name in report.asked},
        "5 Ethics": ((key, "") for key in ("ethics", "personal_data", "special_data", "impact")),
    }
    blocks = [
        "The sections are those of HEDS 3.0 (Belz and Thomson, <https://nlp-heds.github.io>); the "
        f"questions are reworded. Where it says “{UNANSWERED}”, only the researcher knows. A key "
        "in brackets can be answered under `[datasheet]` in the protocol."
    ]
    for heading, answers in sections.items():
        blocks.append(f"## {escape(heading)}")
        for question, known in answers:
            answer = escape(report.facts.datasheet.get(question) or known)
            key = f" (`{question}`)" if question in DATASHEET_KEYS else ""
            asked = DATASHEET_KEYS.get(question, question)
            blocks.append(f"**{asked}**\n{answer or f'*{UNANSWERED}*{key}'}")
    return document(f"Human Evaluation Datasheet: {report.title}", report.marks, blocks)


def _systems(report: Report) -> Answers:
    facts = report.facts
    ours = bool(facts.conditions) and all(condition.built_in for condition in facts.conditions)
    yield "Which systems were compared?", " ".join(methods.conditions(report))
    yield (
        "input",
        "A corpus of text and, for some methods, keywords or a verse form." if ours else "",
    )
    yield "What did they produce?", "Text: poems." if facts.conditions else ""
    yield "task", "Writing poems." if facts.conditions else ""
    yield "input_language", listed(facts.languages) if ours else ""
    yield "In which languages was the output?", listed(facts.languages)


def _sample(report: Report) -> Answers:
    counts = [f"{name}: {count:,}" for name, count in methods.poem_counts(report).items()]
    yield "How many poems of each system were evaluated?", "; ".join(counts)
    told = all(condition.selection for condition in report.facts.conditions)
    yield "selection", " ".join(methods.selection(report)) if told else ""
    yield "power", report.facts.power


def _participants(report: Report) -> Answers:
    facts = report.facts
    yield "How many took part?", " ".join(methods.participants(report))
    yield "expertise", ""
    yield "pay", facts.pay
    yield "known", ""
    yield "recruiting", f"Through {facts.recruiting}." if facts.recruiting else ""
    practice = ""
    if facts.practice_poems is not None:
        practice = f"{counted(facts.practice_poems, 'practice poem')}."
        practice += f" The instructions: {facts.instructions}" if facts.instructions else ""
    yield "What training or practice did they have?", practice
    yield (
        "What was recorded about them?",
        "; ".join(facts.traits) or ("Nothing." if facts.blind else ""),
    )


def _design(report: Report) -> Answers:
    ours = report.facts.blind
    yield "preregistration", ""
    yield "medium", "Web pages served by versejury." if ours else ""
    yield "How was the quality of the answers checked?", " ".join(methods.quality(report))
    yield "What did participants see?", " ".join(methods.procedure(report)) if ours else ""
    yield "Was there a time limit?", "No. Participants could leave and come back." if ours else ""
    yield "questions", ""
    yield "setting", ""


def _kinds(report: Report) -> Answers:
    yield from ((key, "") for key in ("quality", "aspect", "frame", "standard_names"))
    modes = ["Ratings are subjective, absolute and intrinsic."] if report.asked else []
    if report.analysis.judgements:
        modes.append("“Human or machine?” is a classification of one poem.")
    if report.analysis.choices:
        modes.append("Choices between two poems are subjective, relative and intrinsic.")
    yield "Subjective or objective, absolute or relative, intrinsic or extrinsic?", " ".join(modes)


def _criterion(report: Report, name: str) -> Answers:
    facts, result = report.criterion(name), report.analysis.criteria[name]
    low, high = report.scale(name)
    points = [f"{at} {label}".strip() for at, label in enumerate(facts.labels, facts.lowest)]
    yield "How was it defined to participants?", facts.definition
    yield "What exactly were they asked?", facts.question
    yield (
        "What is the scale?",
        f"{len(points)} points: {'; '.join(points)}."
        if points
        else f"Not stated. The scores given lie between {low:g} and {high:g}.",
    )
    yield (
        "How was it shown?",
        "As radio buttons, none chosen beforehand." if report.facts.blind else "",
    )
    yield "In what form were answers given?", "As a direct rating of one poem."
    yield (
        "How were the scores aggregated?",
        f"As means estimated by the linear mixed model {result.formula}."
        if result.formula
        else "As raw means, since no model could be fitted.",
    )
    yield (
        "How were effects tested and sized?",
        " ".join(methods.comparisons(report)) if result.tests else "They were not.",
    )
    agreement = result.agreement
    yield (
        "How well did participants agree?",
        f"Krippendorff's α is {number(agreement.alpha_ordinal)} (ordinal) and "
        f"{number(agreement.alpha_interval)} (interval)."
        if agreement
        else "It cannot be measured on these ratings.",
    )
    yield "How well did each agree with themselves?", "Not measured: one rating of a poem counts."
