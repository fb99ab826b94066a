"""The tables of "human or machine?" and of choices between two poems."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from analysis.report.tables.table import (
    COMPARISON,
    F_TEST,
    LETTERS,
    Column,
    Record,
    Table,
    count,
    decimal,
    interval,
    probability,
    text,
)
from analysis.results import Analysis, ChoiceResult, JudgementResult, OddsComparison, Share
from analysis.wording import percent


def trial_tables(analysis: Analysis) -> Iterator[Table]:
    alpha, tests = analysis.plan.alpha, []
    if judgements := analysis.judgements:
        yield _judgements(judgements, alpha)
        yield _odds("judgement_pairs", "Differences in being judged human", judgements.pairs, alpha)
    if choices := analysis.choices:
        yield _strengths(choices, alpha)
        yield _odds("choice_pairs", "Differences in being chosen", choices.pairs, alpha)
    for trial, result in (("human or machine", judgements), ("choice", choices)):
        if result and result.test:
            test = {key: getattr(result.test, key) for key in ("F", "df1", "df2", "p")}
            tests.append({"trial": trial, "n": result.n} | test)
    columns = [text("Trial", "trial"), count("Answers", "n"), *F_TEST, probability("p", "p", alpha)]
    note = "From logistic mixed models, with participants and poems as random effects."
    yield Table("trial_tests", "Tests of judgements and choices", tests, columns, note)


def _share(prefix: str, share: Share) -> dict[str, float | None]:
    return {f"{prefix}_{field}": value for field, value in asdict(share).items()}


def _percent(heading: str, field: str) -> Column:
    return Column(heading, lambda record: percent(record[field]))


def _judgements(result: JudgementResult, alpha: float) -> Table:
    records: list[Record] = [
        {key: getattr(judged, key) for key in ("condition", "is_human", "n", "log_odds", "se")}
        | _share("judged_human", judged.judged_human)
        | _share("accuracy", judged.accuracy)
        for judged in result.conditions
    ]
    columns = [
        text("Condition", "condition"),
        Column("Author", lambda r: "human" if r["is_human"] else "machine", numeric=False),
        count("Answers", "n"),
        _percent("Right", "accuracy_observed"),
        _percent("“Human”", "judged_human_observed"),
        _percent("Estimate", "judged_human_estimate"),
        interval(alpha, "judged_human_", percent),
        probability("Holm p", "judged_human_p_holm", alpha),
    ]
    note = (
        "The shares of answers that were right, and that said “human”. The estimate, interval and "
        "p are the model's, for the share judged human against one half, in both directions."
    )
    return Table("judgements", "Human or machine?", records, columns, note)


def _strengths(result: ChoiceResult, alpha: float) -> Table:
    columns = [
        text("Condition", "condition"),
        count("Choices", "n"),
        Column(
            "Won", lambda record: percent(record["wins"] / record["n"] if record["n"] else None)
        ),
        decimal("Strength", "estimate"),
        interval(alpha),
        text("Group", "letters"),
    ]
    records = [asdict(strength) for strength in result.strengths]
    note = f"Bradley-Terry strengths in log odds, which sum to zero. {LETTERS}"
    return Table("strengths", "Choices between two poems", records, columns, note)


def _odds(name: str, title: str, pairs: Sequence[OddsComparison], alpha: float) -> Table:
    chances = any(pair.chance is not None for pair in pairs)
    columns = [
        COMPARISON,
        decimal("Log odds", "estimate"),
        interval(alpha),
        *([_percent("Chance", "chance")] if chances else []),
        probability("p", "p"),
        probability("Holm p", "p_holm", alpha),
    ]
    records = [
        {key: value for key, value in asdict(pair).items() if chances or key != "chance"}
        for pair in pairs
    ]
    note = "The chance is that of the first condition's poem being chosen. " if chances else ""
    note += f"The intervals are not corrected. Bold: below {alpha:g} after Holm's correction."
    return Table(name, title, records, columns, note)
