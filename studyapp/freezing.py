"""What opening fixes for good, and the hash that stands for it."""

from collections import Counter
from typing import Any

from studyapp.models import Study
from studyapp.participation.schedule import ratings_per_participant, shared_prompts
from studyapp.participation.wording import consent_text, criteria_wording, instructions_text
from studyapp.poems import digest_of, live_poems, stored_candidates
from studyapp.protocol import Protocol, validate_protocol

PLANNED_SECTIONS = ("design", "criteria", "questions", "trials", "exclusions", "analysis")


def settled_protocol(study: Study) -> Protocol:
    """With our defaults and our wording written in, so that no upgrade changes a live study."""
    protocol, candidates = study.protocol, stored_candidates(study)
    counts = Counter(candidate.condition for candidate in candidates)
    prompts = shared_prompts(candidates)
    table = protocol.in_full()
    table["design"]["poems_per_participant"] = ratings_per_participant(protocol, counts, prompts)
    table["criteria"] = [spec.model_dump(exclude_none=True) for spec in criteria_wording(protocol)]
    table["consent"]["text"] = consent_text(protocol)
    table["instructions"]["text"] = instructions_text(protocol)
    return validate_protocol(table, study.name)


def plan_to_freeze(study: Study, protocol: Protocol) -> dict[str, Any]:
    table = protocol.in_full()
    poems = live_poems(study).values_list("condition__name", "prompt", "text", "translation")
    return {
        **{section: table[section] for section in PLANNED_SECTIONS},
        "conditions": [
            {"name": condition.name, "factors": condition.factors, "human": condition.is_human}
            for condition in protocol.conditions
        ],
        "seed": protocol.seed,
        "poems_sha256": digest_of(list(poems)),
    }


def freeze(study: Study) -> None:
    protocol = settled_protocol(study)
    study.protocol_table = protocol.in_full()
    study.frozen_plan = plan_to_freeze(study, protocol)
    study.plan_hash = digest_of(study.frozen_plan)
