"""Compares groups of benchmarks by how they were made. The unit is the benchmark, not the item."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, variance

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import CONSTRUCTIONS, BenchmarkResult, Group, GroupDifference
from qa_audit.stats.intervals import t_quantile

# A 95% normal interval reaches this many standard errors to each side.
_NORMAL_QUANTILE = 1.959964


@dataclass(frozen=True)
class GroupMean:
    """The unweighted mean of some benchmarks' proportions, and the variance of that mean."""

    value: float
    variance: float
    benchmarks: int

    @classmethod
    def of(cls, shares: Sequence[Estimate]) -> "GroupMean":
        """Return the mean of k shares. Its variance is max(s^2, mean sampling variance) / k.

        s^2 is the variance between the benchmarks. The maximum is taken because benchmarks that
        happen to be alike are still as uncertain as their samples are.
        """
        values = [share.value or 0.0 for share in shares]
        sampling_variance = fmean(map(_sampling_variance, shares))
        between_variance = variance(values) if len(values) > 1 else math.nan
        return cls(
            value=fmean(values),
            variance=max(between_variance, sampling_variance) / len(values),
            benchmarks=len(values),
        )

    def estimate(self) -> Estimate:
        """Return mean ± t * SE, with t on k - 1 degrees of freedom for k benchmarks."""
        if self.benchmarks < 2:
            return Estimate(self.value)
        margin = t_quantile(self.benchmarks) * math.sqrt(self.variance)
        return _clipped_interval(self.value, margin, lowest=0.0)

    def minus(self, other: "GroupMean") -> Estimate:
        """Return difference ± t * sqrt(sum of the two variances), which is Hsu's interval.

        t has the smaller group's degrees of freedom. Welch's degrees of freedom are estimated,
        and are too generous for groups of two or three benchmarks.
        """
        difference = self.value - other.value
        smaller_group = min(self.benchmarks, other.benchmarks)
        if smaller_group < 2:
            return Estimate(difference)
        margin = t_quantile(smaller_group) * math.sqrt(self.variance + other.variance)
        return _clipped_interval(difference, margin, lowest=-1.0)


def compare_groups(
    benchmarks: Sequence[BenchmarkResult],
) -> tuple[tuple[Group, ...], tuple[GroupDifference, ...]]:
    """Return the mean proportions of each construction, and the differences between each two."""
    groups = []
    means: dict[str, dict[str, GroupMean]] = {}
    for construction in CONSTRUCTIONS:
        members = [
            benchmark
            for benchmark in benchmarks
            if benchmark.construction == construction and benchmark.items
        ]
        if not members:
            continue
        means[construction] = {
            label: GroupMean.of([member.proportions[label] for member in members])
            for label in members[0].labels
        }
        estimates = {label: mean.estimate() for label, mean in means[construction].items()}
        groups.append(Group(construction, tuple(member.name for member in members), estimates))
    differences = []
    for first, second in combinations(means, 2):
        by_label = {label: mean.minus(means[second][label]) for label, mean in means[first].items()}
        differences.append(GroupDifference(first, second, by_label))
    return tuple(groups), tuple(differences)


def _sampling_variance(share: Estimate) -> float:
    """Work back from a share's interval to its variance. No interval counts as one from 0 to 1."""
    width = 1.0 if share.low is None or share.high is None else share.high - share.low
    return (width / (2 * _NORMAL_QUANTILE)) ** 2


def _clipped_interval(value: float, margin: float, lowest: float) -> Estimate:
    return Estimate(value, max(lowest, value - margin), min(1.0, value + margin))
