"""Benchmarks compared by how they were made. The benchmark is the unit, not the item."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, variance

from qa_audit.model.estimate import Estimate
from qa_audit.model.results import CONSTRUCTIONS, BenchmarkResult, Group, GroupDifference
from qa_audit.stats.intervals import t_quantile

_Z = 1.959964


@dataclass(frozen=True)
class Mean:
    """The unweighted mean of some benchmarks' proportions, and its variance."""

    value: float
    variance: float
    benchmarks: int

    @classmethod
    def of(cls, shares: Sequence[Estimate]) -> "Mean":
        """Benchmarks that happen to be alike still vary as much as their samples do."""
        values = [share.value or 0.0 for share in shares]
        widths = [1.0 if s.low is None or s.high is None else s.high - s.low for s in shares]
        sampling = fmean((width / (2 * _Z)) ** 2 for width in widths)
        between = variance(values) if len(values) > 1 else math.nan
        return cls(fmean(values), max(between, sampling) / len(values), len(values))

    def estimate(self) -> Estimate:
        """A t interval on one degree of freedom fewer than there are benchmarks."""
        if self.benchmarks < 2:
            return Estimate(self.value)
        return _around(self.value, t_quantile(self.benchmarks) * math.sqrt(self.variance), 0)

    def minus(self, other: "Mean") -> Estimate:
        """Hsu's interval: Welch's standard error, on the smaller group's degrees of freedom.

        Welch's own degrees of freedom are estimated, and too generous for groups of two or three.
        """
        fewest = min(self.benchmarks, other.benchmarks)
        if fewest < 2:
            return Estimate(self.value - other.value)
        margin = t_quantile(fewest) * math.sqrt(self.variance + other.variance)
        return _around(self.value - other.value, margin, -1)


def compare_groups(
    benchmarks: Sequence[BenchmarkResult],
) -> tuple[tuple[Group, ...], tuple[GroupDifference, ...]]:
    groups, means = [], {}
    for construction in CONSTRUCTIONS:
        members = [b for b in benchmarks if b.construction == construction and b.items]
        if members:
            own = {x: Mean.of([b.proportions[x] for b in members]) for x in members[0].labels}
            means[construction] = own
            estimates = {label: mean.estimate() for label, mean in own.items()}
            groups.append(Group(construction, tuple(b.name for b in members), estimates))
    differences = tuple(
        GroupDifference(
            a, b, {label: mean.minus(means[b][label]) for label, mean in means[a].items()}
        )
        for a, b in combinations(means, 2)
    )
    return tuple(groups), differences


def _around(value: float, margin: float, least: float) -> Estimate:
    return Estimate(value, max(float(least), value - margin), min(1.0, value + margin))
