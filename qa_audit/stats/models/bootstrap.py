"""Puts intervals on models' scores by resampling the items."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.stats.intervals import TAILS
from qa_audit.stats.models.leaderboard import Leaderboard, Mask
from qa_audit.stats.patterns import Floats, Integers

# With fewer items, a bootstrap says more about those items than about the benchmark.
_FEWEST_ITEMS_FOR_INTERVAL = 5
# The most numbers in one batch of resamples. It shapes the random stream, and so the intervals.
_BATCH_CELLS = 2_000_000
# Two pseudo-items at each extreme, as in Agresti and Coull (1998), at the level of the intervals.
_PSEUDO_FACTOR = math.sqrt(2) * NormalDist().inv_cdf(TAILS[1])


@dataclass(frozen=True)
class ScoreEstimates:
    """One model's score on each subset of the items. `change` is `valid` minus `all`."""

    all: Estimate
    valid: Estimate
    flawed: Estimate
    change: Estimate


def estimate_scores(
    board: Leaderboard, valid: Mask, flawed: Mask, resamples: int, random: np.random.RandomState
) -> list[ScoreEstimates]:
    """Return each model's scores with percentile bootstrap intervals (Efron 1979).

    The bounds are the 2.5% and 97.5% points of the score over resamples of the items. The
    bootstrap is paired: each resample is used for every model and for every subset.
    """
    subsets = np.array([np.ones_like(valid), valid, flawed])
    batches = []
    batch_size = max(1, _BATCH_CELLS // max(len(board.counts), board.counts[0].size))
    for start in range(0, resamples, batch_size):
        times_drawn = _resample_items(board, min(batch_size, resamples - start), random)
        batches.append([board.scores(times_drawn * subset) for subset in subsets])
    all_resampled, valid_resampled, flawed_resampled = np.concatenate(batches, axis=1)
    all_scores, valid_scores, flawed_scores = board.scores(subsets)
    all_items, valid_items, flawed_items = subsets.sum(axis=1)
    changes = valid_scores - all_scores
    changes_resampled = valid_resampled - all_resampled
    estimates = [
        ScoreEstimates(
            all=_estimate(all_scores[model], all_resampled[:, model], all_items),
            valid=_estimate(valid_scores[model], valid_resampled[:, model], valid_items),
            flawed=_estimate(flawed_scores[model], flawed_resampled[:, model], flawed_items),
            change=_estimate(changes[model], changes_resampled[:, model], valid_items),
        )
        for model in range(len(all_scores))
    ]
    if board.design_weights is None:
        return estimates
    weights = board.design_weights
    shares = weights.max() / (subsets @ weights + weights.max())
    best = board.metric.maximum or max(1.0, float(np.nanmax(board.metric.score(board.counts))))
    return [_with_pseudo_items(each, shares.tolist(), best) for each in estimates]


def _with_pseudo_items(scores: ScoreEstimates, shares: list[float], best: float) -> ScoreEstimates:
    """Widen the intervals by what more items of the greatest weight could do to each score.

    A sample of suspects has few of its heaviest items. If a model gets them all right, no resample
    shows that it could have failed one. `shares` has such an item's part of the weight of all
    items, of the valid ones and of the flawed ones.
    """

    def widened(
        estimate: Estimate, down: float, up: float, limits: tuple[float, float]
    ) -> Estimate:
        if estimate.value is None or estimate.low is None or estimate.high is None:
            return estimate
        low = estimate.value - math.hypot(estimate.value - estimate.low, _PSEUDO_FACTOR * down)
        high = estimate.value + math.hypot(estimate.high - estimate.value, _PSEUDO_FACTOR * up)
        return Estimate(estimate.value, max(low, limits[0]), min(high, limits[1]))

    def score(estimate: Estimate, share: float) -> Estimate:
        value = estimate.value or 0
        limits = (min(0, estimate.low or 0), best)
        return widened(estimate, share * value, share * (best - value), limits)

    # A flawed item that a model fails raises the change, and one that it gets right lowers it.
    valid = scores.valid.value or 0
    change = widened(
        scores.change, shares[0] * (best - valid), shares[0] * valid, (-math.inf, math.inf)
    )
    return ScoreEstimates(
        score(scores.all, shares[0]),
        score(scores.valid, shares[1]),
        score(scores.flawed, shares[2]),
        change,
    )


def _resample_items(board: Leaderboard, resamples: int, random: np.random.RandomState) -> Integers:
    """Return how often each resample draws each item. Each stratum keeps its number of items."""
    item_count = len(board.counts)
    draws = np.hstack(
        [items[random.randint(len(items), size=(resamples, len(items)))] for items in board.strata]
    )
    cells = (draws + item_count * np.arange(resamples)[:, None]).ravel()
    return np.bincount(cells, minlength=resamples * item_count).reshape(resamples, item_count)


def _estimate(value: float, resampled: Floats, items: int) -> Estimate:
    if np.isnan(value):
        return Estimate()
    if items < _FEWEST_ITEMS_FOR_INTERVAL:
        return Estimate(float(value))
    low, high = np.nanquantile(resampled, TAILS)
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
