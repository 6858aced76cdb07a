"""Writes numbers for people to read."""

from dataclasses import dataclass

from qa_audit.model.outcomes.estimate import Estimate

MISSING = "–"


@dataclass(frozen=True)
class NumberFormat:
    """A number is multiplied by `factor`, and written with `digits` decimals."""

    digits: int
    factor: int = 1

    def number(self, value: float | None) -> str:
        if value is None:
            return MISSING
        text = f"{value * self.factor:,.{self.digits}f}"
        rounds_to_zero = not text.strip("-0.")
        return text.lstrip("-") if rounds_to_zero else text

    def interval(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return MISSING
        return f"[{self.number(estimate.low)}, {self.number(estimate.high)}]"

    def estimate(self, estimate: Estimate) -> str:
        """Write the value, followed by its interval unless it has none or is known exactly."""
        if estimate.low is None or (estimate.low == estimate.high and not self.digits):
            return self.number(estimate.value)
        return f"{self.number(estimate.value)} {self.interval(estimate)}"


COEFFICIENT = NumberFormat(digits=3)
PERCENT = NumberFormat(digits=1, factor=100)
WHOLE = NumberFormat(digits=0)


def p_value(value: float | None, smallest: float = 0.0) -> str:
    """Write a p-value with three decimals.

    `smallest` is the least that a resampling method can give. The true value may be lower than
    that, so it is rounded up and written as a bound, as in "<0.020".
    """
    if value is None:
        return MISSING
    if value < 0.001:
        return "<0.001"
    if value <= smallest:
        return f"<{value + 0.0005:.3f}"
    return f"{value:.3f}"
