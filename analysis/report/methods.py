"""A methods section to paste into a paper. It states only what the study or the table shows."""

import pandas as pd

from analysis.plan import OVERALL
from analysis.report.report import Report
from analysis.report.sentences import named
from analysis.results import CriterionResult
from analysis.wording import counted, listed, number, percent
from userfiles.version import VERSION

EFFECT_SIZE = "The effect size d is a difference over the square root of all the model's variances."
_MOST_DESCRIBED = 15


def methods_paragraphs(report: Report) -> list[str]:
    paragraphs = [
        [conditions(report), selection(report), procedure(report)],
        [participants(report), _recruiting(report), quality(report), report.facts.power],
        [
            _model(report),
            comparisons(report),
            _checks(report),
            _other_trials(report),
            _plan(report),
        ],
    ]
    return [text for sentences in paragraphs if (text := " ".join(filter(None, sentences)))]


def poem_counts(report: Report) -> dict[str, int]:
    """Of the poems that anybody was asked about."""
    shown = [f[["condition", "poem"]] for f in (report.ratings, report.judgements) if f is not None]
    if report.choices is not None:
        sides = [report.choices[[f"condition_{side}", f"poem_{side}"]] for side in "ab"]
        shown += [side.set_axis(["condition", "poem"], axis=1) for side in sides]
    counts = pd.concat(shown).drop_duplicates().astype(str)["condition"].value_counts()
    return {name: int(counts[name]) for name in report.analysis.conditions if name in counts}


def _span(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def conditions(report: Report) -> str:
    counts, factors = poem_counts(report), report.analysis.plan.factors
    if not counts:
        return ""
    described = {facts.name: facts.description for facts in report.facts.conditions}
    names = [f"“{n}”{f' ({described.get(n)})' * bool(described.get(n))}" for n in counts]
    crossed = f", which vary {listed(factors)}" * bool(factors)
    each = f", {_span(min(counts.values()), max(counts.values()))} from each" * (len(counts) > 1)
    return (
        f"We evaluated {counted(sum(counts.values()), 'poem')} from "
        f"{counted(len(counts), 'condition')}{each}{crossed}: {listed(names, most=_MOST_DESCRIBED)}."
    )


def selection(report: Report) -> str:
    known = report.facts.conditions
    ways: dict[str, list[str]] = {}
    for facts in known:
        ways.setdefault(facts.selection, []).append(facts.name)
    sentences = [
        f"The poems{f' of {named(names)}' * (len(ways) > 1)} were {way}."
        for way, names in ways.items()
        if way
    ]
    if rejected := [
        f"{percent(c.rejected_share)} for “{c.name}”" for c in known if c.rejected_share
    ]:
        sentences.append(
            "Draws that failed the generators' automatic checks were replaced: "
            f"{listed(rejected, most=_MOST_DESCRIBED)}."
        )
    if struck := [
        f"{counted(c.struck_poems, 'poem')} of “{c.name}”" for c in known if c.struck_poems
    ]:
        sentences.append(f"Before the study opened, we struck out {listed(struck)} by hand.")
    return " ".join(sentences)


def procedure(report: Report) -> str:
    sentences, analysis, facts = [], report.analysis, report.facts
    if report.asked:
        rated = report.scores[report.asked[0]].groupby("participant").size()
        scales: dict[str, list[str]] = {}
        for name in report.asked:
            low, high = report.scale(name)
            stated = "on a scale" if report.criterion(name).labels else "with scores"
            subject = "overall quality" if name == OVERALL else name
            scales.setdefault(f"{stated} from {low:g} to {high:g}", []).append(subject)
        criteria = "; and for ".join(f"{listed(names)}, {scale}" for scale, names in scales.items())
        poems = f"{_span(rated.min(), rated.max())} poem{'s' * bool(rated.max() > 1)}"
        sentences.append(f"Each participant rated {poems} for {criteria}.")
    if analysis.judgements:
        total = counted(analysis.judgements.n, "trial")
        sentences.append(
            f"In {total}, participants said whether a person or a machine wrote a poem."
        )
    if analysis.choices:
        sentences.append(
            f"In {counted(analysis.choices.n, 'trial')}, they chose between two poems."
        )
    if facts.blind:
        sentences.append(
            "Trials came one at a time, in an order balanced across participants, with nothing to "
            "show a poem's condition."
        )
    if facts.practice_poems:
        sentences.append(f"We did not analyse {counted(facts.practice_poems, 'practice poem')}.")
    return " ".join(sentences)


def participants(report: Report) -> str:
    counts, analysis = report.facts.participants, report.analysis
    analysed = counted(analysis.n_participants, "participant")
    if report.marks.simulated:
        return f"The answers of all {analysed} are simulated: no person took part."
    stages = {
        "started": counts.started,
        "finished": counts.finished,
        "screened out": counts.screened_out,
        "withdrew": counts.withdrawn,
        "excluded": analysis.n_excluded_participants
        if counts.excluded is None
        else counts.excluded,
    }
    told = [f"{count:,} {stage}" for stage, count in stages.items() if count]
    flow = f" ({', '.join(told)})" * bool(told)
    raised = "".join(
        f" While the study ran, we raised its target from {before:,} to {after:,}."
        for before, after in report.facts.raised_targets
    )
    return f"We analysed the answers of {analysed}{flow}.{raised}"


def _recruiting(report: Report) -> str:
    facts = report.facts
    told = [f"recruited through {facts.recruiting}"] * bool(facts.recruiting)
    told += [f"paid {facts.pay}"] * bool(facts.pay)
    return f"Participants were {listed(told)}." if told and not report.marks.simulated else ""


def quality(report: Report) -> str:
    facts, sentences = report.facts, []
    if facts.attention_checks:
        sentences.append(f"Each met {counted(facts.attention_checks, 'attention check')}.")
    if rules := [f"{r.description or r.name} ({r.participants:,})" for r in facts.exclusions]:
        sentences.append(f"The rules excluded those who {listed(rules, last='or')}.")
    if facts.overrules:
        added = sum(overrule.included for overrule in facts.overrules)
        sentences.append(
            f"We overruled the rules for {counted(len(facts.overrules), 'participant')}, "
            f"including {added} and excluding {len(facts.overrules) - added}."
        )
    return " ".join(sentences)


def _primary(report: Report) -> CriterionResult | None:
    return report.analysis.criteria.get(report.analysis.primary or "")


def _model(report: Report) -> str:
    result, analysis = _primary(report), report.analysis
    if result is None or not result.tests:
        return "No test across conditions was possible on these ratings." * (result is not None)
    fixed = listed([test.factor.replace(":", " × ") for test in result.tests])
    if result.random:
        random = listed([term.replace(":", " × ") for term in result.random])
        text = (
            f"We fitted a linear mixed model by REML, with fixed effects of {fixed} and random "
            f"intercepts for {random}, and tested the fixed effects by {'type III ' * (len(result.tests) > 1)}"
            "F tests with Satterthwaite's degrees of freedom."
        )
    else:
        text = f"We fitted a linear model of {fixed}, since the design identifies no random effect."
    if len(analysis.criteria) > 1:
        derived = ", a participant's mean score for a poem" * (result.criterion not in report.asked)
        text += (
            f" The primary criterion was {result.criterion}{derived}; tests of the others were "
            "corrected across criteria by Holm's method."
        )
    return text


def comparisons(report: Report) -> str:
    result, plan = _primary(report), report.analysis.plan
    if result is None or not result.comparisons:
        return ""
    text = f"We compared all pairs{' within each factor' * bool(plan.factors)}"
    if result.contrasts:
        text = f"We made {counted(len(result.contrasts), 'planned comparison')}"
    text += f", with Holm's correction, at a level of {plan.alpha:g}."
    if plan.equivalence_margin:
        margin = number(plan.equivalence_margin)
        text += f" Equivalence was tested by two one-sided tests, with a margin of {margin} points."
    return text


def _checks(report: Report) -> str:
    results, analysis = report.analysis.criteria.values(), report.analysis
    checks = ["a permutation test over poems"] * any(result.permutations for result in results)
    checks += ["a cumulative-logit mixed model"] * any(result.ordinal for result in results)
    sentences = [f"We checked the result against {listed(checks)}."] * bool(checks)
    again = {"everyone": "with excluded ratings put back", "unread": "without poems read before"}
    if repeats := [again[check.name] for check in analysis.sensitivity]:
        sentences.append(f"We repeated the analysis {listed(repeats)}.")
    if any(result.agreement for result in results):
        sentences.append("Agreement is Krippendorff's α.")
    return " ".join(sentences)


def _other_trials(report: Report) -> str:
    judgements, choices = report.analysis.judgements, report.analysis.choices
    fitted = ["judgements with a logistic mixed model"] * bool(judgements and judgements.test)
    fitted += ["choices with a Bradley-Terry mixed model"] * bool(choices and choices.test)
    text = f"We analysed {listed(fitted)}, with participants and poems as random effects."
    return text * bool(fitted)


def _plan(report: Report) -> str:
    marks = report.marks
    plan = "The plan was frozen before the first answer" + f", under the hash {marks.plan}" * bool(
        marks.plan
    )
    if marks.exploratory:
        plan = "These analyses are exploratory: they do not follow a plan frozen beforehand"
    interim = " The study was still open, so the results are interim." * marks.interim
    return f"{plan}.{interim} The software was versejury {VERSION}."
