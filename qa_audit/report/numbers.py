"""How numbers are written for people."""

from dataclasses import dataclass

from qa_audit.model.estimate import Estimate

MISSING = "–"


@dataclass(frozen=True)
class Style:
    digits: int
    factor: int = 1

    def number(self, value: float | None) -> str:
        if value is None:
            return MISSING
        written = f"{value * self.factor:,.{self.digits}f}"
        return written.lstrip("-") if not written.strip("-0.") else written

    def interval(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return MISSING
        return f"[{self.number(estimate.low)}, {self.number(estimate.high)}]"

    def estimate(self, estimate: Estimate) -> str:
        if estimate.low is None:
            return self.number(estimate.value)
        return f"{self.number(estimate.value)} {self.interval(estimate)}"


COEFFICIENT = Style(3)
PERCENT = Style(1, 100)
WHOLE = Style(0)


def p_value(value: float | None, smallest: float = 0.0) -> str:
    """`smallest` is the least that the method can give, where resampling sets a floor."""
    if value is None:
        return MISSING
    if value < 0.001:
        return "<0.001"
    return f"<{value + 0.0005:.3f}" if value <= smallest else f"{value:.3f}"
