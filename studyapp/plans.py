"""What a protocol asks of the analysis, and what its design can find. No database is needed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from analysis.plan import Contrast, Plan
from analysis.power import PowerDesign
from generation.corpus import OwnPoem
from studyapp.files import blaming, gather_named_files, own_poems
from studyapp.participation.schedule import (
    Candidate,
    check_schedule,
    ratings_per_participant,
    shared_prompts,
)
from studyapp.participation.wording import minutes_needed
from studyapp.protocol import ConditionSpec, Problem, Protocol, ProtocolError, load_protocol


def analysis_plan(
    protocol: Protocol, *, frozen: bool = False, interim: bool = False, simulated: bool = False
) -> Plan:
    asked = protocol.analysis
    return Plan(
        primary=asked.primary,
        factors=protocol.factors,
        alpha=asked.alpha,
        reference=asked.reference,
        contrasts=tuple(Contrast(tuple(c.a), tuple(c.b), c.name) for c in asked.contrasts),
        equivalence_margin=asked.equivalence_margin,
        group_by=tuple(asked.group_by),
        conditions=tuple(condition.name for condition in protocol.conditions),
        criteria=tuple(criterion.name for criterion in protocol.criteria),
        frozen=frozen,
        interim=interim,
        simulated=simulated,
        seed=protocol.seed,
    )


def poem_count(protocol: Protocol, condition: ConditionSpec) -> int:
    return condition.count or protocol.design.poems_per_condition


def planned_candidates(
    protocol: Protocol, own: Mapping[str, Sequence[OwnPoem]], *, curating: bool = False
) -> list[Candidate]:
    """The poems that the study will have. `curating` counts on those still to be curated."""
    planned: list[tuple[str, str]] = []
    for condition in protocol.conditions:
        if condition.name in own:
            planned += [(condition.name, poem.prompt) for poem in own[condition.name]]
        elif condition.is_generated or curating:
            planned += [(condition.name, "")] * poem_count(protocol, condition)
    return [Candidate(number, *poem) for number, poem in enumerate(planned)]


def power_design(protocol: Protocol, candidates: Sequence[Candidate], target: int) -> PowerDesign:
    check_schedule(protocol, candidates)
    counts = Counter(candidate.condition for candidate in candidates)
    prompts = shared_prompts(candidates)
    primary = [c for c in protocol.criteria if c.name == protocol.analysis.primary]
    return PowerDesign(
        poems={condition.name: counts[condition.name] for condition in protocol.conditions},
        participants=target,
        poems_per_participant=ratings_per_participant(protocol, counts, prompts),
        plan=analysis_plan(protocol),
        scale_range=len((primary or protocol.criteria)[0].scale) - 1,
        levels={c.name: c.factors for c in protocol.conditions if c.factors},
        prompts=prompts,
        seconds_per_poem=protocol.design.seconds_per_poem,
        other_minutes=minutes_needed(protocol, 0),
        pay_per_hour=protocol.recruiting.pay_per_hour,
        currency=protocol.recruiting.currency,
    )


def design_from_file(path: Path | str) -> PowerDesign:
    """Reads the poems that the protocol brings, to count them, but no corpus."""
    protocol, source = load_protocol(path), str(path)
    paths = protocol.poem_paths()
    own = own_poems(
        protocol, gather_named_files(protocol, Path(path).parent, source, paths), source
    )
    candidates = planned_candidates(protocol, own, curating=True)
    if protocol.design.poems_per_participant == 0:
        problem = "power is worked out for ratings, and this study takes none."
        raise ProtocolError(source, [Problem(("design", "poems_per_participant"), problem)])
    with blaming(source):
        return power_design(protocol, candidates, protocol.design.participants)
