"""A number with its uncertainty."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. Any part that is undefined is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def times(self, factor: float | None) -> "Estimate":
        """Return the value and its bounds multiplied by a factor, if the factor is known."""
        if factor is None:
            return Estimate()
        numbers = (self.value, self.low, self.high)
        return Estimate(*(None if number is None else number * factor for number in numbers))
