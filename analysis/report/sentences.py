"""The findings, in plain sentences that claim no more than the tests allow."""

from collections.abc import Iterator, Sequence

from analysis.plan import OVERALL
from analysis.report.report import Report
from analysis.report.tables.models import best_estimate
from analysis.report.tables.table import effect_name
from analysis.results import (
    Analysis,
    ChoiceResult,
    Comparison,
    CriterionResult,
    FTest,
    JudgementResult,
    OddsComparison,
    Share,
)
from analysis.wording import counted, coverage, listed, number, p_equals, percent

MOST_NAMED = 8
_MOST_SPELLED_OUT = 4  # comparisons that get a sentence each


def findings(source: Report | Analysis) -> list[str]:
    """A short paragraph for each finding, the primary one first."""
    analysis = source.analysis if isinstance(source, Report) else source
    alpha = analysis.plan.alpha
    parts: list[Iterator[str] | Sequence[str]] = []
    if analysis.primary is not None:
        result = analysis.criteria[analysis.primary]
        # Where nothing could be tested, the reason is the finding.
        parts += [] if result.tests else [result.notes]
        parts += [_verdict(result, alpha), _comparisons(result, alpha)]
        parts += [_equivalence(result.comparisons), _secondary(analysis)]
        parts += [result.notes if result.tests else (), [*_sample(result), *_agreement(result)]]
    if analysis.judgements:
        parts.append(_judgements(analysis.judgements, alpha))
    if analysis.choices:
        parts.append(_choices(analysis.choices, alpha))
    parts += [_exclusions(analysis), _groups(analysis), analysis.notes]
    return [paragraph for part in parts if (paragraph := " ".join(part))]


def named(names: Sequence[str], last: str = "and") -> str:
    return listed([f"“{name}”" for name in names], most=MOST_NAMED, last=last)


def _f(test: FTest) -> str:
    return f"F({test.df1}, {number(test.df2, 1)}) = {number(test.F)}, {p_equals(test.p)}"


def _subject(result: CriterionResult) -> str:
    return "overall rating" if result.criterion == OVERALL else result.criterion


def _sample(result: CriterionResult) -> Iterator[str]:
    people = counted(result.n_participants, "participant")
    yield f"This rests on {people} and {counted(result.n_poems, 'poem')}."


def _verdict(result: CriterionResult, alpha: float) -> Iterator[str]:
    subject = _subject(result)
    for test in result.tests:
        first, *others = test.factor.split(":")
        found = test.p < alpha
        if others:
            verb = "depended" if found else "was not shown to depend"
            yield f"The effect of {first} on {subject} {verb} on {listed(others)}: {_f(test)}."
            continue
        levels = "The conditions" if first == "condition" else f"The levels of {first}"
        verb = "differed" if found else "were not shown to differ"
        yield f"{levels} {verb} in {subject}: {_f(test)}."
        yield from _extremes(result, first, shown=found)
    if not result.tests:
        for factor in dict.fromkeys(mean.factor for mean in result.means):
            yield from _extremes(result, factor, shown=False)
    elif all(test.p >= alpha for test in result.tests):
        yield "That does not show that they are equal."


def _extremes(result: CriterionResult, factor: str, *, shown: bool) -> Iterator[str]:
    means = {m.condition: round(best_estimate(m), 9) for m in result.means if m.factor == factor}
    if not means:
        return
    low, high = min(means.values()), max(means.values())
    best, worst = ([name for name in means if means[name] == end] for end in (high, low))
    top, bottom = f"{number(high)}, for {named(best)}", f"{number(low)}, for {named(worst)}"
    if low == high:
        yield f"The mean for {named(best)} was {number(high)}."
    elif shown:
        yield f"The highest mean was {top}, and the lowest {bottom}."
    else:
        yield f"The means ran from {bottom}, to {top}."


def _comparisons(result: CriterionResult, alpha: float) -> Iterator[str]:
    pairs, planned = result.comparisons, bool(result.contrasts)
    found = [pair for pair in pairs if pair.p_holm < alpha]
    if len(pairs) > 1:
        share = "all" if len(found) == len(pairs) else f"{len(found) or 'none'} of the"
        kind = "comparisons showed a difference" if planned else "pairs were shown to differ"
        yield f"After Holm's correction, {share} {len(pairs)} {kind}."
    spelled = pairs if len(pairs) == 1 or (planned and len(pairs) <= _MOST_SPELLED_OUT) else found
    if len(spelled) > (MOST_NAMED if planned else _MOST_SPELLED_OUT):
        yield from _ranking(found, "was rated above")
    else:
        yield from (_comparison(pair, alpha, corrected=len(pairs) > 1) for pair in spelled)


def _comparison(pair: Comparison, alpha: float, *, corrected: bool) -> str:
    ahead, behind = _ordered(pair)
    low, high = sorted(end if pair.estimate >= 0 else -end for end in (pair.ci_low, pair.ci_high))
    size = f"{number(abs(pair.estimate))} points"
    p = f"corrected {p_equals(pair.p_holm)}" if corrected else p_equals(pair.p_holm)
    evidence = f"{coverage(alpha)} CI {number(low)} to {number(high)}, {p}"
    if pair.p_holm < alpha:
        return f"“{ahead}” was rated {size} above “{behind}” ({evidence})."
    return f"The lead of “{ahead}” over “{behind}”, {size}, may be chance ({evidence})."


def _ordered(pair: Comparison | OddsComparison) -> tuple[str, str]:
    return (pair.a, pair.b) if pair.estimate >= 0 else (pair.b, pair.a)


def _ranking(pairs: Sequence[Comparison | OddsComparison], verb: str) -> Iterator[str]:
    beaten: dict[str, list[str]] = {}
    for ahead, behind in map(_ordered, pairs):
        beaten.setdefault(ahead, []).append(behind)
    # Those that beat the same conditions share a sentence.
    alike: dict[frozenset[str], list[str]] = {}
    for name in sorted(beaten, key=lambda name: -len(beaten[name])):
        alike.setdefault(frozenset(beaten[name]), []).append(name)
    for names in list(alike.values())[:MOST_NAMED]:
        agreeing = verb.replace("was", "were") if len(names) > 1 else verb
        yield f"{named(names)} {agreeing} {named(beaten[names[0]])}."
    if len(alike) > MOST_NAMED:
        yield "The tables have the rest."


def _equivalence(pairs: Sequence[Comparison]) -> Iterator[str]:
    tested = [(pair, pair.equivalence) for pair in pairs if pair.equivalence]
    if tested:
        margin = f"within {number(tested[0][1].margin)} points of each other"
        same = [named([pair.a, pair.b]) for pair, test in tested if test.equivalent]
        if same:
            shown = listed(
                [f"({names})" if len(same) > 1 else names for names in same], most=MOST_NAMED
            )
            yield f"Shown to be equivalent, that is, {margin}: {shown}."
        else:
            yield f"No two were shown to be equivalent, that is, {margin}."


def _secondary(analysis: Analysis) -> Iterator[str]:
    found: list[str] = []
    not_found: list[str] = []
    untested: list[str] = []
    for name, result in analysis.criteria.items():
        if result.primary:
            continue
        effects = [test for test in result.tests if test.p_across_criteria < analysis.plan.alpha]
        if effects and len(result.tests) > 1:
            found.append(f"{name} (by {listed([effect_name(e.factor) for e in effects])})")
        elif effects:
            found.append(f"{name} ({p_equals(effects[0].p_across_criteria)})")
        else:
            (not_found if result.tests else untested).append(name)
    clauses = [f"differed in {listed(found)}"] if found else []
    clauses += [f"were not shown to differ in {listed(not_found, last='or')}"] if not_found else []
    if clauses:
        verdicts = ", and ".join(clauses)
        yield f"On the secondary criteria, corrected across them, the conditions {verdicts}."
    if untested and analysis.criteria[str(analysis.primary)].tests:
        yield f"No test was possible for {listed(untested, last='or')}."


def _agreement(result: CriterionResult) -> Iterator[str]:
    if agreement := result.agreement:
        alpha = f"Krippendorff's α = {number(agreement.alpha_ordinal)} (ordinal)"
        yield f"Agreement between participants on {_subject(result)} was {alpha}."
        if agreement.reliability is not None:
            yield (
                f"A poem's mean, of about {agreement.ratings_per_poem:.0f} ratings, has a "
                f"reliability of {number(agreement.reliability)}."
            )


def _against_chance(share: Share, alpha: float) -> str:
    if share.p is None or share.estimate is None:
        return f"{percent(share.observed)} of the time"
    side = "above" if share.estimate > 0.5 else "below"
    verdict = f"which is {side} chance" if share.p < alpha else "which may be chance"
    return (
        f"{percent(share.estimate)} of the time ({coverage(alpha)} CI {percent(share.ci_low)} to "
        f"{percent(share.ci_high)}, {p_equals(share.p)}), {verdict}"
    )


def _judgements(result: JudgementResult, alpha: float) -> Iterator[str]:
    if result.accuracy:
        right = _against_chance(result.accuracy, alpha)
        yield f"Asked “human or machine?”, participants were right {right}."
    if result.test:
        verb = "differed" if result.test.p < alpha else "were not shown to differ"
        yield f"The conditions {verb} in how often they were judged human: {_f(result.test)}."
    for author, above in (("a person", True), ("a machine", False)):
        taken = [
            judged.condition
            for judged in result.conditions
            if (share := judged.judged_human).p_holm is not None and share.p_holm < alpha
            if ((share.estimate or share.observed) > 0.5) == above
        ]
        if taken:
            yield f"Taken for the work of {author} more often than not: {named(taken)}."
    yield from result.notes


def _choices(result: ChoiceResult, alpha: float) -> Iterator[str]:
    if result.test:
        verb = "differed" if result.test.p < alpha else "were not shown to differ"
        yield f"In choices between two poems, the conditions {verb}: {_f(result.test)}."
    yield from _ranking([pair for pair in result.pairs if pair.p_holm < alpha], "was preferred to")
    if result.first_chosen.p is not None and result.first_chosen.p < alpha:
        yield f"The poem shown first was chosen {_against_chance(result.first_chosen, alpha)}."
    yield from result.notes


def _exclusions(analysis: Analysis) -> Iterator[str]:
    if analysis.n_excluded_participants or analysis.n_excluded_ratings:
        people, ratings = analysis.n_excluded_participants, analysis.n_excluded_ratings
        counts = {"participant": people, "rating": ratings}
        excluded = [counted(count, what) for what, count in counts.items() if count]
        yield f"The analysis excludes {listed(excluded)}."
    yield from (check.sentence for check in analysis.sensitivity)


def _groups(analysis: Analysis) -> Iterator[str]:
    for grouping in analysis.groups:
        for test in grouping.tests:
            if ":" in test.factor:
                verb = "depended" if test.p < analysis.plan.alpha else "was not shown to depend"
                yield (
                    f"{'Exploratory: w' if grouping.exploratory else 'W'}hich "
                    f"{test.factor.rpartition(':')[2]} people preferred {verb} on their answer to "
                    f"“{grouping.question}”: {_f(test)}."
                )
        yield from grouping.notes
