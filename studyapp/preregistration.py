"""A study's plan as a document to deposit in a registry before any rating comes in."""

import json
import re
from collections import Counter

from analysis.plan import OVERALL
from studyapp.freezing import plan_to_freeze, settled_protocol
from studyapp.materials import describe_condition, materials
from studyapp.models import Study
from studyapp.participation.exclusions import describe_rules
from studyapp.plans import analysis_plan
from studyapp.poems import stored_candidates
from studyapp.protocol import Protocol
from studyapp.results import power_claim


def preregistration(study: Study) -> str:
    """Markdown. For a draft, it shows what opening would freeze."""
    protocol = study.protocol if study.plan_hash else settled_protocol(study)
    plan = study.frozen_plan or plan_to_freeze(study, protocol)
    frozen = "This is a draft: nothing is frozen until the study opens."
    if study.opened_at:
        frozen = (
            f"Frozen on {study.opened_at:%Y-%m-%d}, before the first participant was admitted. "
            f"Every export carries the plan's SHA-256 hash, `{study.plan_hash}`."
        )
    if study.simulated:
        frozen += " This study's ratings are simulated."
    sections = {
        "Conditions": _conditions(study, protocol),
        "Design and stopping rule": [*_design(protocol), _plain(power_claim(study))],
        "Criteria": _criteria(protocol),
        "Exclusions": [
            "Ratings are left out, whatever their scores favour, for a participant who:",
            "",
            *(f"- {rule}" for rule in describe_rules(protocol).values() or ["(no rule is set)"]),
        ],
        "Analysis": _analysis(protocol),
        "The plan as hashed": [
            "The hash is that of the next line in UTF-8, without its indent or line end.",
            "",
            f"    {json.dumps(plan, sort_keys=True)}",
        ],
    }
    parts = [f"# Preregistration: {_plain(protocol.title)}", frozen]
    parts += [f"## {heading}\n\n" + "\n".join(lines) for heading, lines in sections.items()]
    return "\n\n".join(parts) + "\n"


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#|&$~])", r"\\\1", " ".join(text.split()))


def _conditions(study: Study, protocol: Protocol) -> list[str]:
    counts, lines = Counter(poem.condition for poem in stored_candidates(study)), []
    for spec in protocol.conditions:
        levels = "".join(f"; {factor}: {level}" for factor, level in sorted(spec.factors.items()))
        line = f"{spec.name} ({counts[spec.name]} poems{levels}): {describe_condition(spec)}"
        lines.append(f"- {_plain(line).removesuffix(':')}")
    return [*lines, "", _plain(" ".join(materials(protocol)))]


def _design(protocol: Protocol) -> list[str]:
    design = protocol.design
    tasks = {
        "rates {} poems": design.poems_per_participant,
        "judges {} poems as human or machine": design.judgements_per_participant,
        "chooses between {} pairs of poems": design.choices_per_participant,
    }
    done = " and ".join(task.format(count) for task, count in tasks.items() if count)
    return [
        f"Recruiting ends when {design.participants} participants have finished and are included. "
        f"Each {done}, without being told their source, in a balanced order. "
        "If the target is raised, the report says so."
    ]


def _criteria(protocol: Protocol) -> list[str]:
    lines = []
    for spec in protocol.criteria:
        points = ", ".join(f"{at} {label}".strip() for at, label in enumerate(spec.labels, 1))
        lines.append("- " + _plain(f"{spec.name}: “{spec.question}” {spec.definition} ({points})"))
    return lines


def _analysis(protocol: Protocol) -> list[str]:
    plan = analysis_plan(protocol)
    primary = "the mean of the criteria" if plan.primary == OVERALL else _plain(plan.primary)
    fixed = " by ".join(plan.factors) or "condition"
    lines = [
        f"- The primary outcome is {primary}. The other criteria are secondary, and their tests "
        "are corrected across criteria by Holm's method.",
        f"- The model is a linear mixed model of the scores on {_plain(fixed)}, with participants "
        "and poems as crossed random effects, and random differences between conditions for each "
        f"participant where the design allows. Tests are two-sided, at the level {plan.alpha:g}.",
    ]
    if planned := plan.planned(plan.conditions):
        lines.append("- These comparisons are planned, with Holm's correction:")
        lines += ["  - " + _plain(f"{', '.join(c.a)} against {', '.join(c.b)}") for c in planned]
    else:
        lines.append("- Every pair is compared, with Holm's correction.")
    if margin := plan.equivalence_margin:
        lines.append(f"- Equivalence is tested with a margin of {margin:g} scale points.")
    if plan.group_by:
        lines.append(f"- Results are also split by: {_plain(', '.join(plan.group_by))}.")
    return [*lines, "- Anything else is reported as exploratory."]
