"""How a study was run, for its methods paragraph and its datasheet."""

import re

from django.db.models import Count

from analysis.report.facts import (
    ConditionFacts,
    CriterionFacts,
    ExclusionRule,
    Overrule,
    ParticipantCounts,
    StudyFacts,
)
from studyapp.materials import describe_condition, materials
from studyapp.models import Study
from studyapp.participation.exclusions import counts_by_rule, describe_rules, overrules
from studyapp.participation.progress import study_progress
from studyapp.protocol import Protocol
from studyapp.protocol.conditions import CURATED
from studyapp.results import power_claim
from studyapp.studies import RAISED_TARGET

ROUTES = {
    "open": "an open link",
    "links": "single-use links",
    "prolific": "Prolific",
    "sona": "a SONA participant pool",
    "panel": "a panel",
}


def study_facts(study: Study, *, private: bool = False) -> StudyFacts:
    protocol, progress, excluded = study.protocol, study_progress(study), counts_by_rule(study)
    raises = study.events.filter(action=RAISED_TARGET).values_list("detail", flat=True)
    languages = study.poems.filter(struck=False).values_list("language", flat=True)
    return StudyFacts(
        title=study.title,
        plan_hash=study.plan_hash,
        simulated=study.simulated,
        interim=study.state != Study.State.CLOSED,
        criteria=tuple(
            CriterionFacts(spec.name, spec.question, spec.definition, tuple(spec.labels))
            for spec in protocol.criteria
        ),
        conditions=_conditions(study, protocol),
        materials=" ".join(materials(protocol)),
        power=power_claim(study),
        languages=tuple(sorted(languages.order_by().distinct())),
        participants=ParticipantCounts(
            target=study.target,
            started=progress.started,
            finished=progress.finished,
            excluded=progress.excluded,
            screened_out=progress.screened_out,
            withdrawn=progress.withdrawn,
        ),
        poems_per_participant=protocol.design.poems_per_participant,
        exclusions=tuple(
            ExclusionRule(rule, phrase, excluded[rule])
            for rule, phrase in describe_rules(protocol).items()
        ),
        overrules=tuple(
            # A reason is free text, and may name someone.
            Overrule(one.participant, one.included, one.reason if private else "")
            for one in overrules(study)
        ),
        raised_targets=tuple(
            (int(old), int(new)) for old, new in re.findall(r"(\d+) to (\d+)", " ".join(raises))
        ),
        blind=True,
        recruiting=ROUTES[protocol.recruiting.route],
        instructions=protocol.instructions.text if protocol.instructions.show else "",
        practice_poems=len(protocol.instructions.practice),
        attention_checks=protocol.trials.attention_checks,
        traits=tuple(question.name for question in protocol.questions),
        datasheet=protocol.datasheet,
    )


def _conditions(study: Study, protocol: Protocol) -> tuple[ConditionFacts, ...]:
    struck = dict(study.poems.filter(struck=True).values_list("condition").annotate(Count("id")))
    facts = []
    for condition in study.conditions.all():
        spec = protocol.condition(condition.name)
        selection = "drawn at random, by seed" if spec.is_generated else ""
        facts.append(
            ConditionFacts(
                name=spec.name,
                description=describe_condition(spec),
                selection="chosen by their curator" if spec.method == CURATED else selection,
                built_in=spec.is_generated,
                rejected_share=condition.rejected_share,
                struck_poems=struck.get(condition.pk, 0),
            )
        )
    return tuple(facts)
