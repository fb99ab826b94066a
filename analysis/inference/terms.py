"""The random terms: which of them a design can identify, and why it cannot the others."""

from collections.abc import Sequence

import numpy as np

from analysis.inference.effects import Effects, quoted
from analysis.inference.sample import Sample, combined, count
from analysis.models.crossed import Codes, FitError, Floats, Term


class Confounded(FitError):
    """No test of the conditions is honest. The message is a sentence that says why."""

    @property
    def note(self) -> str:
        return str(self)


ONE_POEM_EACH = (
    "Each condition has one poem, so a way of writing cannot be told from that poem, and no "
    "p value is given. Rate at least two poems of each condition, and many more if you can."
)
_OWN_RATERS = (
    "The conditions were rated by different people, too few to tell a condition from its "
    "participants, so no p value is given. Let each participant rate several conditions."
)


class RandomTerms:
    def __init__(self, fixed: Floats) -> None:
        self.kept: list[Term] = []
        self.dropped: dict[str, str] = {}
        self._fixed = fixed

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.kept)

    @property
    def formula(self) -> str:
        terms = (":".join(map(quoted, name.split(":", 1))) for name in self.names)
        return "".join(f" + (1|{term})" for term in terms)

    def offer(self, name: str, codes: Codes) -> None:
        if reason := self._objection(name, codes):
            self.dropped[name] = reason
        else:
            self.kept.append(Term(name, codes[:, None]))

    def absorbs(self, codes: Codes) -> bool:
        """Whether the fixed effects can mimic every value of such a term."""
        if count(codes) > self._fixed.shape[1]:
            return False
        marks = np.eye(count(codes))[codes]
        shared = self._fixed.T @ marks
        explained = np.vdot(shared, np.linalg.solve(self._fixed.T @ self._fixed, shared))
        return bool(explained > len(codes) - 1e-6)

    def _objection(self, name: str, codes: Codes) -> str:
        unit, _, factor = name.partition(":")
        if count(codes) == 1:
            return f"there is only one {unit}"
        if count(codes) == len(codes):
            each = f"{unit} and {factor}" if factor else unit
            return f"there is one answer for each {each}, so it is the same as the residual"
        if self.absorbs(codes):
            return self.dropped.get(unit, "it cannot be told from the conditions")
        for term in self.kept:
            if term.size == count(codes) == count(combined(codes, term.codes[:, 0])):
                return f"it groups the answers just as the {term.name} term does"
        return ""


def crossed_terms(sample: Sample, fixed: Floats) -> RandomTerms:
    terms = RandomTerms(fixed)
    terms.offer("participant", sample.participant)
    terms.offer("poem", sample.poem)
    return terms


def full_terms(sample: Sample, effects: Effects, tastes: Sequence[str] = ()) -> RandomTerms:
    """Participants may differ in their taste for the levels of `tastes`, or of each factor."""
    terms = crossed_terms(sample, effects.matrix)
    if effects.tested and terms.absorbs(sample.poem):
        raise Confounded(ONE_POEM_EACH)
    if count(sample.participant) > 1 and terms.absorbs(sample.participant):
        raise Confounded(_OWN_RATERS)
    for factor in tastes or [term[0] for term in effects.tested if len(term) == 1]:
        codes = combined(sample.participant, sample.labels[factor].codes)
        terms.offer(f"participant:{factor}", codes)
    if shares_prompts(sample):
        terms.offer("prompt", sample.prompt)
        terms.offer("prompt:condition", combined(sample.prompt, sample.labels["condition"].codes))
    return terms


def shares_prompts(sample: Sample) -> bool:
    return count(sample.prompt) < count(sample.poem)
