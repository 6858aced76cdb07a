"""Reads the conditions of `score --require`, and judges each by its interval's cautious end."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qa_audit.model.errors import InputError, listing
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.requirement import CheckedRequirement
from qa_audit.model.outcomes.results import BenchmarkResult
from qa_audit.model.scale import normalise_label

_ALPHA = ("alpha", "α")
_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_CONDITION = re.compile(r"\s*([^<>=]+?)\s*(>=|<=|>|<)\s*(-?(?:\d+\.?\d*|\.\d+))\s*(%?)\s*")
_HOW_TO_WRITE = "Write it in quotes, as in 'OK>=90%', 'IC<=5%' or 'alpha>=0.667'."


@dataclass(frozen=True)
class Requirement:
    text: str
    # A label, or alpha.
    subject: str
    test: str
    limit: float

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        match = _CONDITION.fullmatch(text.replace("≥", ">=").replace("≤", "<="))
        if match is None:
            raise InputError(
                f"Cannot read the condition {text!r}.", place="--require", fix=_HOW_TO_WRITE
            )
        subject, test, number, percent_sign = match.groups()
        limit = float(number) / 100 if percent_sign else float(number)
        requirement = cls(text.strip(), subject, test, limit)
        # Without its sign, 1 could be 1% or 100%.
        if not requirement.is_on_alpha and not percent_sign and limit >= 1:
            raise InputError(
                f"The share in {text!r} has no percent sign.",
                place="--require",
                fix=f"Write '{subject}{test}{number}%'.",
            )
        if not (-1 if requirement.is_on_alpha else 0) <= limit <= 1:
            raise InputError(
                f"The limit in {text!r} is out of range.", place="--require", fix=_HOW_TO_WRITE
            )
        return requirement

    @property
    def is_on_alpha(self) -> bool:
        return self.subject.casefold() in _ALPHA

    def check(self, benchmark: BenchmarkResult) -> CheckedRequirement:
        estimate = self._estimate(benchmark)
        needs_at_least = self.test.startswith(">")
        bound = estimate.low if needs_at_least else estimate.high
        is_met = bound is not None and _TESTS[self.test](bound, self.limit)
        if bound is None or estimate.value is None:
            finding = "there are too few ratings to tell"
        else:
            what = "alpha" if self.is_on_alpha else f"the share of {self.subject}"
            end = "as low as" if needs_at_least else "as high as"
            finding = (
                f"{what} is {self._show(estimate.value)}, and may be {end} {self._show(bound)}"
            )
        verb = "meets" if is_met else "does not meet"
        limit = f"{self.limit:g}" if self.is_on_alpha else f"{100 * self.limit:g}%"
        explanation = f"{benchmark.title} {verb} {self.subject}{self.test}{limit}: {finding}."
        return CheckedRequirement(self.text, benchmark.name, bound, is_met, explanation)

    def _estimate(self, benchmark: BenchmarkResult) -> Estimate:
        if self.is_on_alpha:
            return benchmark.alpha
        for label, share in benchmark.proportions.items():
            if normalise_label(label) == normalise_label(self.subject):
                return share
        known = f"alpha or one of {listing(benchmark.proportions)}" if benchmark.labels else "alpha"
        raise InputError(
            f"{benchmark.name} has no share of {self.subject}.",
            place="--require",
            fix=f"Name {known}.",
        )

    def _show(self, number: float) -> str:
        """Write a number with enough decimals to tell it from the limit."""
        digits = 3
        while digits < 9 and round(number, digits) == round(self.limit, digits) != number:
            digits += 1
        return f"{number:.{digits}f}" if self.is_on_alpha else f"{number:.{digits - 2}%}"


def check_requirements(
    requirements: Sequence[Requirement], benchmarks: Sequence[BenchmarkResult]
) -> Iterator[CheckedRequirement]:
    """Judge every benchmark by every condition."""
    if requirements and not benchmarks:
        raise InputError(
            "There is no benchmark for --require to judge, because pilots do not count.",
            fix="Draw the main sample, and have it rated.",
        )
    return (each.check(benchmark) for each in requirements for benchmark in benchmarks)
