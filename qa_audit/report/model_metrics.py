"""How the metric that scores models is named, and how its numbers are written.

A new metric needs no entry here. Its title and its scale come with the results.
"""

from qa_audit.model.outcomes.impact import Impact
from qa_audit.report.numbers import PERCENT, NumberFormat

_AVERAGE_PHRASES = {
    "pooled": "",
    "size": ", averaged over languages by size",
    "equal": ", averaged over languages",
    "inverse-tokens": ", averaged over languages inversely by their tokens",
}


def score_format(impact: Impact) -> NumberFormat:
    """Choose how to write the models' scores: as percentages, or as they are."""
    scores = [model.whole for model in impact.models]
    scores += [model.valid.value or 0 for model in impact.models]
    if not all(0 <= score <= 1 for score in scores):
        return NumberFormat(digits=2)
    # Values from 0 to 1 are not enough to prove a share: they may be very low scores out of 100.
    if impact.maximum_score in (None, 1):
        return PERCENT
    return NumberFormat(digits=3)


def measure_name(impact: Impact) -> str:
    """Name the scores with their unit and their average, as in "exact match (%)"."""
    name = impact.measure_title
    if score_format(impact) == PERCENT:
        name += " (%)"
    return name + _AVERAGE_PHRASES[impact.average]
