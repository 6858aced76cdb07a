"""Estimates each label's share, with an interval that allows for correlated ratings of an item."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.stats.intervals import TIE, t_quantile
from qa_audit.stats.patterns import Floats, Integers, Patterns

# Each stratum's size in the benchmark, with its rated items. A plain sample is one stratum.
Strata = Sequence[tuple[int, Patterns]]


def label_proportions(strata: Strata, *, favours_suspects: bool = False) -> list[Estimate]:
    """Return, for each label, the mean over items of the share of their raters who chose it."""
    _, first_stratum = strata[0]
    labels = range(first_stratum.vectors.shape[1])
    return [_label_proportion(strata, label, favours_suspects) for label in labels]


def item_share(
    strata: Strata, condition: Callable[[Patterns], Any], *, favours_suspects: bool = False
) -> Estimate:
    """Return the share of items that meet a condition. Each counts as one rating, yes or no."""

    def as_yes_or_no(patterns: Patterns) -> Patterns:
        is_met = condition(patterns)
        return Patterns(np.column_stack([is_met, ~is_met]).astype(float), patterns.weights)

    answers = [(size, as_yes_or_no(patterns)) for size, patterns in strata]
    return _label_proportion(answers, 0, favours_suspects)


def _label_proportion(strata: Strata, label: int, favours_suspects: bool) -> Estimate:
    """Return p = sum(W * stratum's mean share), where W is a stratum's share of the benchmark.

    Var(p) = sum(W^2 s^2 / n), for strata of n items with variance s^2. Under unequal weights, the
    number of items is Kish's 1 / sum(W^2 / n).
    """
    sizes = [size for size, patterns in strata if patterns.items]
    samples = [patterns for _, patterns in strata if patterns.items]
    if not samples:
        return Estimate()
    weights = np.array(sizes) / sum(sizes)
    items = np.array([sample.items for sample in samples])
    means = np.array([sample.weights @ _vote_shares(sample, label) for sample in samples]) / items
    share = min(1.0, float(weights @ means))
    total_items = int(items.sum())
    if total_items == 1:
        return Estimate(share)

    variance = float(weights**2 @ (_stratum_variances(samples, label, means, items) / items))
    kish_items = float(1 / (weights**2 @ (1 / items)))
    if favours_suspects:
        size = _smoothed_effective_size(samples, label, weights, items)
        return _guarded_wilson(share, size, kish_items, total_items)
    total_ratings = sum(float(sample.totals.sum()) for sample in samples)
    kish_ratings = total_ratings * kish_items / total_items
    return share_estimate(share, variance, kish_items, kish_ratings, total_items)


def _smoothed_effective_size(
    samples: Sequence[Patterns], label: int, weights: Floats, items: Integers
) -> float:
    """Return p (1 - p) / Var(p), after adding to each stratum an item of share 0 and one of 1.

    A large stratum with a small sample often shows no flaw at all. Without the added items it
    would seem to have no variance. This is Agresti and Caffo's (2000) device, used by stratum.
    """
    shares = [(sample.weights, _vote_shares(sample, label)) for sample in samples]
    means = np.array([times @ values + 1 for times, values in shares]) / (items + 2)
    squares = np.array([times @ values**2 + 1 for times, values in shares]) / (items + 2)
    share = float(weights @ means)
    return share * (1 - share) / float(weights**2 @ ((squares - means**2) / items))


def share_estimate(
    share: float, variance: float, kish_items: float, kish_ratings: float, total_items: int
) -> Estimate:
    """Return a share with Wilson's interval on the effective sample size p (1 - p) / Var(p).

    That size (Kish 1965) is kept between the number of items and the number of ratings.
    """
    effective_size = share * (1 - share) / variance if variance > TIE**2 else kish_items
    size = min(max(effective_size, kish_items), kish_ratings)
    return _guarded_wilson(share, size, kish_items, total_items)


def _guarded_wilson(share: float, size: float, kish_items: float, total_items: int) -> Estimate:
    """Return Wilson's interval, widened for a label that is rare or nearly universal.

    The upper bound is never below what it would be if nobody had used the label, and likewise
    for the lower bound. Otherwise one stray rating, which looks uncorrelated, would rule out the
    rare items on which every rater would agree.
    """
    estimate = wilson(share, size, total_items)
    high_if_unused = wilson(0.0, kish_items, total_items).high or 0.0
    return Estimate(
        share,
        low=min(estimate.low or 0.0, 1 - high_if_unused),
        high=max(estimate.high or 0.0, high_if_unused),
    )


def _vote_shares(patterns: Patterns, label: int) -> Floats:
    return np.asarray(patterns.vectors[:, label] / patterns.sizes)


def _stratum_variances(
    samples: Sequence[Patterns], label: int, means: Floats, items: Integers
) -> Floats:
    """Return s^2 of the items' shares in each stratum. A stratum of one item takes the sample's."""
    within_squares = np.array(
        [
            sample.weights @ (_vote_shares(sample, label) - mean) ** 2
            for sample, mean in zip(samples, means, strict=True)
        ]
    )
    total_items = int(items.sum())
    between_squares = items @ (means - items @ means / total_items) ** 2
    sample_variance = (within_squares.sum() + between_squares) / (total_items - 1)
    variances = within_squares / np.maximum(items - 1, 1)
    return np.asarray(np.where(items > 1, variances, sample_variance))


def wilson(share: float, size: float, items: int) -> Estimate:
    """Return a share p with Wilson's score interval (Wilson 1927).

    The bounds are (p + k/2 ± sqrt(k p (1 - p) + k^2/4)) / (1 + k), with k = t^2 / `size`. We use
    the t quantile on `items` - 1 degrees of freedom in place of the normal one.
    """
    if items < 2:
        return Estimate(share)
    k = t_quantile(items) ** 2 / size
    centre = (share + k / 2) / (1 + k)
    margin = math.sqrt(k * share * (1 - share) + k**2 / 4) / (1 + k)
    low = max(0.0, centre - margin) if share > 0 else 0.0
    high = min(1.0, centre + margin) if share < 1 else 1.0
    return Estimate(share, low, high)
