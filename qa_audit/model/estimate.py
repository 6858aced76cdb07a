"""A number with its uncertainty."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. What is undefined is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def times(self, factor: float | None) -> "Estimate":
        bounds = (self.value, self.low, self.high)
        return Estimate(*(None if x is None or factor is None else x * factor for x in bounds))
