"""The record of whether a benchmark meets a condition of `score --require`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CheckedRequirement:
    # The condition as the user wrote it.
    requirement: str
    benchmark: str
    # The end of the 95% interval that was compared, or None if there is no interval.
    bound: float | None
    met: bool
    # What was found, as a sentence.
    explanation: str
