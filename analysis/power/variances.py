"""Where a power calculation's variances come from: a pilot, or published ratings."""

from analysis.power.designs import Variances
from analysis.results import Analysis, CriterionResult
from analysis.wording import counted
from userfiles.errors import UserError

# The means over the ten criteria of three published tables, each stretched to a range of four
# points. docs/statistics.md names the tables.
_POEM, _TASTE, _RESIDUAL, _RANGE = 0.21, 0.10, 0.86, 4


def usual_variances(scale_range: float) -> Variances:
    stretch = (scale_range / _RANGE) ** 2
    return Variances(
        _POEM * stretch,
        _TASTE * stretch,
        _RESIDUAL * stretch,
        source="the average of three published rating studies",
    )


def pilot_variances(pilot: Analysis) -> Variances:
    """Those of the pilot's primary criterion."""
    return variances_of(pilot.criteria.get(pilot.primary or ""), simulated=pilot.simulated)


def variances_of(result: CriterionResult | None, *, simulated: bool = False) -> Variances:
    found = {part.source: part.variance for part in result.variances} if result else {}
    if result is None or "poem" not in found:
        raise UserError(
            "the pilot's ratings cannot tell how much poems differ. It needs several poems of "
            "each condition, each rated by two people or more."
        )
    tastes = [variance for source, variance in found.items() if source.startswith("participant:")]
    return Variances(
        found["poem"],
        max(tastes, default=0),
        found["residual"],
        found.get("prompt:condition", 0),
        f"a {'simulated ' if simulated else ''}pilot's ratings of {result.criterion} by "
        f"{counted(result.n_participants, 'participant')}",
    )
