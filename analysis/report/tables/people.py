"""The tables of who took part, who was left out, and whether that matters."""

from collections.abc import Iterator
from dataclasses import asdict

from analysis.report.report import Report
from analysis.report.tables.table import (
    EFFECT,
    F_TEST,
    Column,
    Record,
    Table,
    count,
    decimal,
    interval,
    probability,
    text,
)
from analysis.results import Analysis

SAMPLES = {
    "main": "main analysis",
    "everyone": "everyone included",
    "unread": "without poems read before",
}


def people_tables(report: Report) -> Iterator[Table]:
    facts, analysis = report.facts, report.analysis
    counts = asdict(facts.participants)
    if any(value is not None for value in counts.values()):
        counts["analysed"] = analysis.n_participants
    stages: list[Record] = [
        {"stage": stage.replace("_", " "), "participants": value}
        for stage, value in counts.items()
        if value is not None
    ]
    people = count("Participants", "participants")
    yield Table("participation", "Participants", stages, [text("Stage", "stage"), people])
    yield Table(
        "exclusions",
        "Exclusions by rule",
        [asdict(rule) for rule in facts.exclusions],
        [Column("Rule", lambda r: r["description"] or r["name"], numeric=False), people],
        "One person may count under several rules.",
    )
    yield Table(
        "overrules",
        "Rules that the researcher overruled",
        [asdict(overrule) for overrule in facts.overrules],
        [
            text("Participant", "participant"),
            Column(
                "Decision", lambda r: "included" if r["included"] else "excluded", numeric=False
            ),
            *(
                [text("Reason", "reason")]
                if any(overrule.reason for overrule in facts.overrules)
                else []
            ),
        ],
    )
    yield _sensitivity(analysis)
    yield from _groups(analysis)


def _sensitivity(analysis: Analysis) -> Table:
    alpha = analysis.plan.alpha
    samples = {"main": analysis.criteria} if analysis.sensitivity else {}
    samples |= {check.name: check.criteria for check in analysis.sensitivity}
    records: list[Record] = [
        {"criterion": name, "sample": SAMPLES[sample], "n": results[name].n}
        | asdict(test)
        | {"differences": sum(pair.p_holm < alpha for pair in results[name].comparisons)}
        for name in analysis.criteria
        for sample, results in samples.items()
        if name in results
        for test in results[name].tests
    ]
    columns = [
        text("Criterion", "criterion"),
        text("Sample", "sample"),
        *([EFFECT] if len({record["factor"] for record in records}) > 1 else []),
        count("Ratings", "n"),
        *F_TEST,
        probability("p", "p_across_criteria", alpha),
        count("Differences", "differences"),
    ]
    note = (
        "The same models on other ratings; p is corrected across the secondary criteria. The last "
        "column counts the comparisons that differ after Holm's correction."
    )
    return Table("sensitivity", "Sensitivity checks", records, columns, note)


def _groups(analysis: Analysis) -> Iterator[Table]:
    alpha = analysis.plan.alpha
    exploratory = any(grouping.exploratory for grouping in analysis.groups)
    means: list[Record] = [
        {"question": grouping.question, "answer": group.answer, "criterion": grouping.criterion}
        | {"n_participants": group.n_participants}
        | asdict(mean)
        for grouping in analysis.groups
        for group in grouping.groups
        for mean in group.means
    ]
    columns = [
        text("Answer", "answer"),
        count("Participants", "n_participants"),
        text("Condition", "condition"),
        decimal("Mean", "mean"),
        decimal("Estimate", "estimate"),
        interval(alpha),
    ]
    note = f"Ratings of {analysis.primary}, by the participants' answer to a background question."
    yield Table(
        "groups", "Means by group", means, columns, note, "question", exploratory=exploratory
    )
    tests: list[Record] = [
        {"question": grouping.question}
        | {key: value for key, value in asdict(test).items() if key != "p_across_criteria"}
        for grouping in analysis.groups
        for test in grouping.tests
    ]
    columns = [EFFECT, *F_TEST, probability("p", "p", alpha)]
    note = "An interaction means that the groups differ in which conditions they prefer."
    yield Table("group_tests", "Tests across groups", tests, columns, note, exploratory=exploratory)
