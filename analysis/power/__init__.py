"""How large a difference a design can find, and the cheapest design that finds a given one.

`study_power` is loaded on first use, so that describing a design needs no scipy.
"""

from typing import TYPE_CHECKING, Any

from analysis.power.designs import PowerDesign, PowerResult, Variances

if TYPE_CHECKING:
    from analysis.power.sizing import study_power

__all__ = ["PowerDesign", "PowerResult", "Variances", "study_power"]


def __getattr__(name: str) -> Any:
    if name == "study_power":
        from analysis.power.sizing import study_power

        return study_power
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
