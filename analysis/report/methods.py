"""A methods section to paste into a paper. It states only what the study or the table shows."""

from collections.abc import Iterable, Iterator
from itertools import chain

import pandas as pd

from analysis.plan import OVERALL
from analysis.report.report import Report
from analysis.report.sentences import named
from analysis.report.tables.table import effect_name
from analysis.wording import counted, listed, number, percent
from userfiles.version import VERSION

Sentences = Iterator[str]

_MOST_DESCRIBED = 15
_REPEATS = {"everyone": "with excluded ratings put back", "unread": "without poems read before"}


def methods_paragraphs(report: Report) -> list[str]:
    paragraphs = (
        (conditions, selection, procedure),
        (participants, _recruiting, quality, _power),
        (_model, comparisons, _checks, _other_trials, _plan),
    )
    texts = (" ".join(chain(*(part(report) for part in parts))) for parts in paragraphs)
    return list(filter(None, texts))


def poem_counts(report: Report) -> dict[str, int]:
    """Of the poems that anybody was asked about."""
    shown = [f[["condition", "poem"]] for f in (report.ratings, report.judgements) if f is not None]
    if report.choices is not None:
        sides = [report.choices[[f"condition_{side}", f"poem_{side}"]] for side in "ab"]
        shown += [side.set_axis(["condition", "poem"], axis=1) for side in sides]
    counts = pd.concat(shown).drop_duplicates().astype(str)["condition"].value_counts()
    return {name: int(counts[name]) for name in report.analysis.conditions if name in counts}


def _poems(counts: Iterable[int]) -> str:
    ordered = sorted(counts)
    most = counted(ordered[-1], "poem")
    return most if ordered[0] == ordered[-1] else f"{ordered[0]:,} to {most}"


def conditions(report: Report) -> Sentences:
    counts, factors = poem_counts(report), report.analysis.plan.factors
    described = {c.name: f" ({c.description})" for c in report.facts.conditions if c.description}
    names = listed([f"“{name}”{described.get(name, '')}" for name in counts], most=_MOST_DESCRIBED)
    if len(counts) > 1:
        sources = f"each of {len(counts)} conditions"
        yield f"We evaluated {_poems(counts.values())} from {sources}: {names}."
    elif counts:
        yield f"We evaluated {_poems(counts.values())} from one condition, {names}."
    if factors:
        yield f"The conditions vary in {listed(factors)}."
    if report.facts.materials:
        yield report.facts.materials


def selection(report: Report) -> Sentences:
    known = report.facts.conditions
    for way in dict.fromkeys(c.selection for c in known if c.selection):
        names = [c.name for c in known if c.selection == way]
        whose = f" of {named(names)}" if len(names) < len(known) else ""
        yield f"The poems{whose} were {way}."
    rejected = [f"{percent(c.rejected_share)} for “{c.name}”" for c in known if c.rejected_share]
    if rejected:
        shares = listed(rejected, most=_MOST_DESCRIBED)
        yield f"Draws that failed the generators' automatic checks were replaced: {shares}."
    struck = [f"{counted(c.struck_poems, 'poem')} of “{c.name}”" for c in known if c.struck_poems]
    if struck:
        yield f"Before the study opened, we struck out {listed(struck)} by hand."


def procedure(report: Report) -> Sentences:
    analysis, facts = report.analysis, report.facts
    scales: dict[str, list[str]] = {}
    for name in report.asked:
        low, high = report.scale(name)
        stated = "on a scale" if report.criterion(name).labels else "with scores"
        subject = "overall quality" if name == OVERALL else name
        scales.setdefault(f"{stated} from {low:g} to {high:g}", []).append(subject)
    if scales:
        trials = pd.concat(report.scores.values())[["participant", "condition", "poem"]]
        rated = trials.drop_duplicates()["participant"].value_counts()
        criteria = "; and for ".join(f"{listed(names)}, {scale}" for scale, names in scales.items())
        yield f"Each participant rated {_poems(rated)} for {criteria}."
    if analysis.judgements:
        total = counted(analysis.judgements.n, "trial")
        yield f"In {total}, participants said whether a person or a machine wrote a poem."
    if analysis.choices:
        yield f"In {counted(analysis.choices.n, 'trial')}, participants chose between two poems."
    if facts.blind:
        yield (
            "Trials came one at a time, in an order balanced across participants, with nothing to "
            "show a poem's condition."
        )
    if facts.practice_poems:
        yield f"They followed {counted(facts.practice_poems, 'practice poem')}, not analysed."


def participants(report: Report) -> Sentences:
    counts, analysis = report.facts.participants, report.analysis
    analysed = counted(analysis.n_participants, "participant")
    if report.marks.simulated:
        yield f"The answers of all {analysed} are simulated: no person took part."
        return
    stages = {
        "started": counts.started,
        "finished": counts.finished,
        "screened out": counts.screened_out,
        "withdrew": counts.withdrawn,
        "excluded": counts.excluded or analysis.n_excluded_participants,
    }
    flow = ", ".join(f"{count:,} {stage}" for stage, count in stages.items() if count)
    yield f"We analysed the answers of {analysed}{flow and f' ({flow})'}."
    for before, after in report.facts.raised_targets:
        yield f"While the study ran, we raised its target from {before:,} to {after:,}."


def _recruiting(report: Report) -> Sentences:
    if report.facts.recruiting and not report.marks.simulated:
        yield f"Participants were recruited through {report.facts.recruiting}."
    if report.facts.pay and not report.marks.simulated:
        yield f"Each was paid {report.facts.pay}."


def quality(report: Report) -> Sentences:
    facts = report.facts
    if facts.attention_checks:
        yield f"Each met {counted(facts.attention_checks, 'attention check')}."
    if any(rule.participants for rule in facts.exclusions):
        rules = [f"{r.description or r.name} ({r.participants:,})" for r in facts.exclusions]
        yield f"The rules excluded those who {listed(rules, last='or')}."
    elif rules := [rule.description or rule.name for rule in facts.exclusions]:
        yield f"The plan was to exclude anyone who {listed(rules, last='or')}; nobody did."
    for verb, included in (("included", True), ("excluded", False)):
        if count := sum(overrule.included == included for overrule in facts.overrules):
            yield f"Overruling the rules, we {verb} {counted(count, 'participant')}."


def _power(report: Report) -> Sentences:
    if report.facts.power:
        yield report.facts.power


def _model(report: Report) -> Sentences:
    result = report.primary
    if result is None:
        return
    if not result.tests:
        yield "No test across conditions was possible on these ratings."
        return
    fixed = listed([effect_name(test.factor) for test in result.tests])
    tests = "type III F tests" if len(result.tests) > 1 else "an F test"
    if result.random:
        yield (
            f"We fitted a linear mixed model by REML, with random intercepts for "
            f"{listed([*map(effect_name, result.random)])}, and tested {fixed} by {tests} with "
            "Satterthwaite's degrees of freedom."
        )
    else:
        yield f"The design identifies no random effect, so we tested {fixed} by {tests}."
    if len(report.analysis.criteria) > 1:
        mean = "" if result.criterion in report.asked else ", a participant's mean score for a poem"
        yield (
            f"The primary criterion was {result.criterion}{mean}; tests of the others were "
            "corrected across criteria by Holm's method."
        )


def comparisons(report: Report) -> Sentences:
    result, plan = report.primary, report.analysis.plan
    if result is None or not result.comparisons:
        return
    made = "compared all pairs within each factor" if plan.factors else "compared all pairs"
    if result.contrasts:
        kind = "chosen" if report.marks.exploratory else "planned"
        made = f"made {counted(len(result.contrasts), f'{kind} comparison')}"
    yield f"We {made}, with Holm's correction, at a level of {plan.alpha:g}."
    yield "The effect size d is a difference over the square root of all the model's variances."
    if plan.equivalence_margin:
        margin = number(plan.equivalence_margin)
        yield f"Equivalence was tested by two one-sided tests, with a margin of {margin} points."


def _checks(report: Report) -> Sentences:
    results = report.analysis.criteria.values()
    made = {
        "a permutation test over poems": any(result.permutations for result in results),
        "a cumulative-logit mixed model": any(result.ordinal for result in results),
    }
    if checks := [check for check in made if made[check]]:
        yield f"We checked the results against {listed(checks)}."
    if repeats := [_REPEATS[check.name] for check in report.analysis.sensitivity]:
        yield f"We repeated the analysis {listed(repeats)}."
    if any(result.agreement for result in results):
        yield "Agreement is Krippendorff's α."


def _other_trials(report: Report) -> Sentences:
    for kind, model in (("judgements", "logistic"), ("choices", "Bradley-Terry")):
        result = getattr(report.analysis, kind)
        if result and result.sd:
            terms = listed([*map(effect_name, result.sd)])
            yield f"We fitted the {kind} by a {model} mixed model, with random effects of {terms}."


def _plan(report: Report) -> Sentences:
    marks = report.marks
    if marks.exploratory:
        yield "These analyses are exploratory: they do not follow a plan frozen beforehand."
    else:
        under = f", under the hash {marks.plan}" if marks.plan else ""
        yield f"The plan was frozen before the first answer{under}."
    if marks.interim:
        yield "The study was still open, so the results are interim."
    yield f"The software was versejury {VERSION}."
