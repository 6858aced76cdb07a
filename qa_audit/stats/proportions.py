"""The share of each label, with an interval that allows for correlated ratings of one item."""

import math

from qa_audit.model.results import Estimate
from qa_audit.stats.intervals import TIE, t_quantile
from qa_audit.stats.patterns import Floats, Patterns


def label_proportions(patterns: Patterns) -> list[Estimate]:
    """For each label, the mean over items of the share of an item's raters who chose it."""
    shares = patterns.vectors / patterns.sizes[:, None]
    ratings = int(patterns.totals.sum())
    return [mean_share(column, patterns.weights, ratings) for column in shares.T]


def mean_share(shares: Floats, weights: Floats, ratings: int) -> Estimate:
    """The mean of items' shares, where `weights` says how many items have each.

    The interval is Wilson's, with a t quantile, on the effective sample size p(1 - p) / Var(p),
    kept between the number of items and the number of ratings.
    """
    items = int(weights.sum())
    if items == 0:
        return Estimate()
    share = float(weights @ shares / items)
    if items == 1:
        return Estimate(share)
    variance = float(weights @ (shares - share) ** 2) / (items - 1) / items
    effective = share * (1 - share) / variance if variance > TIE**2 else items
    return _wilson(share, min(max(effective, items), ratings), t_quantile(items))


def _wilson(share: float, size: float, quantile: float) -> Estimate:
    pull = quantile**2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Estimate(share, low if share > 0 else 0.0, high if share < 1 else 1.0)
