"""What a reader must know before trusting a number, shown wherever the number goes."""

from dataclasses import dataclass

SHORT_HASH = 12
WARNINGS = {
    "simulated": "These ratings are simulated. No person gave them, and they show nothing about "
    "the poems.",
    "interim": "The study was still open. The numbers will change, and stopping because of them "
    "would make the p values too small.",
    "exploratory": "These tests are not those of a plan that was frozen before the ratings came.",
}


@dataclass(frozen=True)
class Marks:
    plan: str = ""  # the hash
    simulated: bool = False
    interim: bool = False
    exploratory: bool = False

    @property
    def warnings(self) -> dict[str, str]:
        return {mark: warning for mark, warning in WARNINGS.items() if getattr(self, mark)}

    @property
    def columns(self) -> dict[str, str | bool]:
        """CSV has no place for a remark, and its rows get copied apart: each row is marked."""
        return {name: value for name, value in vars(self).items() if value}

    def line(self, *, short: bool = False) -> str:
        words = {
            "simulated": "Simulated ratings.",
            "interim": "Interim.",
            "exploratory": "Exploratory.",
        }
        plan = [f"Plan {self.plan[: SHORT_HASH if short else None]}."] if self.plan else []
        return " ".join([words[mark] for mark in self.warnings] + plan)
