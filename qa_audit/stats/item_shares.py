"""Estimates for a part of a benchmark, for the mean of several, and for the difference of two.

All start from each item's share of a label: the share of its raters who chose that label.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import numpy.typing as npt
from scipy.special import stdtr

from qa_audit.model.outcomes.across import Difference
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.stats.intervals import t_quantile
from qa_audit.stats.patterns import Floats, Integers
from qa_audit.stats.proportions import share_estimate


@dataclass(frozen=True, eq=False)
class WeightedItems:
    """Rated items, each with the number of the benchmark's items that it stands for."""

    # A row for each item, and a column for each label.
    counts: Integers
    design_weights: Floats
    favours_suspects: bool = False

    def take(self, positions: Sequence[int] | npt.NDArray[np.int64]) -> "WeightedItems":
        return replace(
            self, counts=self.counts[positions], design_weights=self.design_weights[positions]
        )

    @property
    def weights(self) -> Floats:
        """The design weights, scaled so that their sum is 1."""
        return np.asarray(self.design_weights / self.design_weights.sum())

    def mean(self, values: Floats) -> Floats:
        """Return the weighted mean of each column of a table that has a row for each item."""
        return np.asarray(np.average(values, axis=0, weights=self.design_weights))

    @property
    def shares(self) -> Floats:
        return np.asarray(self.counts / self.counts.sum(axis=1, keepdims=True))


def mean_shares(
    samples: Sequence[WeightedItems], item_keys: Sequence[Sequence[Hashable]] | None = None
) -> list[Estimate]:
    """Return, for each label, the plain mean of the samples' weighted shares.

    The samples are taken as fixed, and only their items as random. Items with the same key are
    one item in several languages, so their errors are added before they are squared:
    Var = sum over keys of (sum over samples of w (y - p) sqrt(n / (n - 1)) / k)^2, for k samples.
    That is the linearised variance of a ratio, with the item as the cluster (Kish 1965).

    A sample of suspects has few of its heaviest items, which may happen to be alike. So there the
    variance also counts a pseudo-item of the greatest weight at each extreme.
    """
    means = np.mean([sample.mean(sample.shares) for sample in samples], axis=0).clip(0, 1)
    if min(len(sample.counts) for sample in samples) < 2:
        return [Estimate(float(mean)) for mean in means]
    weights = np.concatenate([sample.weights for sample in samples]) / len(samples)
    errors = np.vstack([_errors(s.shares, s.weights) for s in samples]) / len(samples)
    ratings = np.concatenate([sample.counts.sum(axis=1) for sample in samples])
    clusters = np.arange(len(weights)) if item_keys is None else _cluster_numbers(item_keys)
    kish_items = float(1 / (np.bincount(clusters, weights) ** 2).sum())
    kish_ratings = float(ratings.mean() / (weights**2).sum())
    heaviest = max(s.weights.max() * s.favours_suspects for s in samples) / len(samples)
    return [
        share_estimate(
            float(mean),
            float((np.bincount(clusters, label_errors) ** 2).sum())
            + heaviest**2 * (mean**2 + (1 - mean) ** 2),
            kish_items,
            kish_ratings,
            max(2, round(kish_items)),
        )
        for mean, label_errors in zip(means, errors.T, strict=True)
    ]


def _cluster_numbers(item_keys: Sequence[Sequence[Hashable]]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for keys in item_keys for key in keys])


def _errors(values: Floats, weights: Floats) -> Floats:
    """Return what each item adds to the error of each column's weighted mean."""
    correction = math.sqrt(len(weights) / (len(weights) - 1))
    return np.asarray(correction * weights[:, None] * (values - weights @ values))


def paired_differences(first: WeightedItems, second: WeightedItems) -> list[Difference]:
    """Return the second's shares minus the first's, where both hold the same items in one order.

    This is the paired t interval and test on the items' differences.
    """
    differences = second.shares - first.shares
    means = first.mean(differences)
    if len(differences) < 2:
        return [Difference(float(mean)) for mean in means]
    variances, freedom = _variances(differences, first.weights, extremes=(-1, 1))
    return [
        _t_test(mean, variance, freedom) for mean, variance in zip(means, variances, strict=True)
    ]


def independent_differences(first: WeightedItems, second: WeightedItems) -> list[Difference]:
    """Return the second's shares minus the first's, with Welch's (1947) interval and test."""
    means = second.mean(second.shares) - first.mean(first.shares)
    if min(len(first.counts), len(second.counts)) < 2:
        return [Difference(float(mean)) for mean in means]
    first_variances, first_freedom = _variances(first.shares, first.weights, extremes=(0, 1))
    second_variances, second_freedom = _variances(second.shares, second.weights, extremes=(0, 1))
    variances = first_variances + second_variances
    freedoms = variances**2 / (
        first_variances**2 / first_freedom + second_variances**2 / second_freedom
    )
    return [_t_test(*numbers) for numbers in zip(means, variances, freedoms, strict=True)]


def _variances(values: Floats, weights: Floats, extremes: tuple[int, int]) -> tuple[Floats, float]:
    """Return the variance of each column's weighted mean, and its degrees of freedom.

    The variance counts a pseudo-item at each extreme, after Agresti and Caffo (2000). Without
    them, a label that is rare would get an interval that is too narrow, or has no width at all.
    """
    kish_items = float(1 / (weights**2).sum())
    means = weights @ values
    pseudo_squares = sum((extreme - means) ** 2 for extreme in extremes)
    variances = (_errors(values, weights) ** 2).sum(axis=0) + pseudo_squares / kish_items**2
    return variances, max(1.0, kish_items - 1)


def _t_test(difference: float, variance: float, freedom: float) -> Difference:
    standard_error = math.sqrt(variance)
    margin = t_quantile(freedom + 1) * standard_error
    return Difference(
        value=float(difference),
        low=max(-1.0, float(difference - margin)),
        high=min(1.0, float(difference + margin)),
        p_value=float(2 * stdtr(freedom, -abs(difference) / standard_error)),
    )
