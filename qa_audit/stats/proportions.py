"""The share of each label, with an interval that allows for correlated ratings of one item."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from qa_audit.model.estimate import Estimate
from qa_audit.stats.intervals import TIE, t_quantile
from qa_audit.stats.patterns import Floats, Patterns

# Each stratum's size in the benchmark, with its rated items. A plain sample is one stratum.
Strata = Sequence[tuple[int, Patterns]]


def label_proportions(strata: Strata) -> list[Estimate]:
    """For each label, the mean over items of the share of an item's raters who chose it."""

    def proportion(label: int) -> Estimate:
        return mean_share(strata, lambda patterns: patterns.vectors[:, label] / patterns.sizes)

    return [proportion(label) for label in range(strata[0][1].vectors.shape[1])]


def mean_share(strata: Strata, share_of: Callable[[Patterns], Floats]) -> Estimate:
    """The mean of a share that each item has, with strata weighted by their sizes.

    The interval is Wilson's, with a t quantile, on the effective sample size p(1 - p) / Var(p),
    kept between the number of items and the number of ratings. Var(p) sums W^2 s^2 / n over the
    strata; a stratum of one item borrows the whole sample's s^2. Under unequal weights the
    number of items is Kish's, 1 / sum(W^2 / n).

    The upper bound is never below what it would be had nobody used the label, and the lower
    bound likewise. One stray rating looks uncorrelated, and would otherwise rule out the rare
    items on which every rater would agree.
    """
    rated = [(size, patterns, share_of(patterns)) for size, patterns in strata if patterns.items]
    if not rated:
        return Estimate()
    weights = np.array([size for size, _, _ in rated]) / sum(size for size, _, _ in rated)
    items = np.array([patterns.items for _, patterns, _ in rated])
    means = np.array([patterns.weights @ shares for _, patterns, shares in rated]) / items
    share, total = min(1.0, float(weights @ means)), int(items.sum())
    if total == 1:
        return Estimate(share)
    squares = np.array(
        [p.weights @ (x - m) ** 2 for (_, p, x), m in zip(rated, means, strict=True)]
    )
    overall = (squares.sum() + items @ (means - items @ means / total) ** 2) / (total - 1)
    variances = np.where(items > 1, squares / np.maximum(items - 1, 1), overall)
    variance, least = float(weights**2 @ (variances / items)), float(1 / (weights**2 @ (1 / items)))
    effective = share * (1 - share) / variance if variance > TIE**2 else least
    ratings = sum(float(patterns.totals.sum()) for _, patterns, _ in rated)
    estimate = wilson(share, min(max(effective, least), ratings * least / total), total)
    unseen = wilson(0.0, least, total).high or 0.0
    return Estimate(share, min(estimate.low or 0.0, 1 - unseen), max(estimate.high or 0.0, unseen))


def item_share(strata: Strata, holds: Callable[[Patterns], Any]) -> Estimate:
    """The share of items of which something holds. Each counts as one rating, yes or no."""

    def yes_or_no(patterns: Patterns) -> Patterns:
        return Patterns(
            np.column_stack([holds(patterns), ~holds(patterns)]) * 1.0, patterns.weights
        )

    return label_proportions([(size, yes_or_no(patterns)) for size, patterns in strata])[0]


def wilson(share: float, size: float, items: int) -> Estimate:
    if items < 2:
        return Estimate(share)
    pull = t_quantile(items) ** 2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Estimate(share, low if share > 0 else 0.0, high if share < 1 else 1.0)
