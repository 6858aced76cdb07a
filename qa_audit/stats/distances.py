"""The agreement metrics, which say how far apart two labels are.

All are from Krippendorff (Computing Krippendorff's Alpha-Reliability, 2011), except ordinal-gwet.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from qa_audit.model.parameters import AgreementMetric
from qa_audit.stats.patterns import Floats


@dataclass(frozen=True)
class Distance:
    """One way to measure the distance between labels, and what it needs from the scale."""

    # Takes the labels' values and how often each was used. Returns the squared distances.
    matrix: Callable[[Floats, Floats], Floats]
    needs_order: bool = True
    allows_negative_values: bool = True
    # Whether it uses the labels' numeric values, and not only their order.
    uses_values: bool = False
    # Whether it uses the labels' ranks in the data, so that it differs in each resample.
    uses_midranks: bool = False
    # Whether the krippendorff package knows it by its name.
    is_in_package: bool = True


def midranks(totals: Floats) -> Floats:
    """Return each label's middle rank in the data: the ratings below it, plus half of its own."""
    return np.asarray(np.cumsum(totals, axis=0) - totals / 2)


def _nominal(values: Floats, totals: Floats) -> Floats:
    """Return 0 for the same label, and 1 for different labels."""
    return 1 - np.eye(len(values))


def _ordinal(values: Floats, totals: Floats) -> Floats:
    """Return (a - b)^2, where a and b are the labels' midranks."""
    ranks = midranks(totals)
    return np.square(ranks[:, None] - ranks)


def _ordinal_gwet(values: Floats, totals: Floats) -> Floats:
    """Return s (s + 1) / 2 for labels that are s steps apart, as in Gwet's irrCAC package."""
    positions = np.arange(len(values), dtype=float)
    steps = np.abs(positions[:, None] - positions)
    return np.asarray(steps * (steps + 1) / 2)


def _interval(values: Floats, totals: Floats) -> Floats:
    """Return (a - b)^2, where a and b are the labels' values."""
    return np.square(values[:, None] - values)


def _ratio(values: Floats, totals: Floats) -> Floats:
    """Return ((a - b) / (a + b))^2, where a and b are the labels' values."""
    differences = values[:, None] - values
    sums = values[:, None] + values
    return np.square(np.divide(differences, sums, out=np.zeros_like(differences), where=sums != 0))


DISTANCES: dict[str, Distance] = {
    AgreementMetric.ORDINAL: Distance(_ordinal, uses_midranks=True),
    AgreementMetric.ORDINAL_GWET: Distance(_ordinal_gwet, is_in_package=False),
    AgreementMetric.NOMINAL: Distance(_nominal, needs_order=False),
    AgreementMetric.INTERVAL: Distance(_interval, uses_values=True),
    AgreementMetric.RATIO: Distance(_ratio, uses_values=True, allows_negative_values=False),
}


@dataclass(frozen=True)
class Metric:
    """An agreement metric, applied to the labels of one scale."""

    name: str
    # The labels' numeric values, worst first.
    values: tuple[float, ...]

    @property
    def distance(self) -> Distance:
        return DISTANCES[self.name]

    def distances(self, totals: Floats) -> Floats:
        """Return the squared distance between each two labels, given how often each was used."""
        return self.distance.matrix(np.array(self.values), totals)
