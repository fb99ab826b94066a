"""Read rating tables, fit mixed models and report the results.

`analyze` is loaded on first use, so that reading a plan needs neither pandas nor scipy.
"""

from typing import TYPE_CHECKING, Any

from analysis.plan import Contrast, Plan

if TYPE_CHECKING:
    from analysis.inference.study import analyze

__all__ = ["Contrast", "Plan", "analyze"]


def __getattr__(name: str) -> Any:
    if name == "analyze":
        from analysis.inference.study import analyze

        return analyze
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
