"""Sums the squared distances between all pairs of scores, without visiting the pairs.

For weights w and numbers u, the sum of w_a w_b (u_a - u_b)^2 over all ordered pairs is
2 (M0 M2 - M1^2), where Mk = sum(w u^k). The interval distance is one such term, with w = 1.
The ratio distance is a sum of them, because

    ((a - b) / (a + b))^2 = integral of exp(-t a) exp(-t b) (t a - t b)^2 over log t

and the trapezoid rule gives this integral to about 12 digits (Trefethen and Weideman 2014).
"""

from collections.abc import Iterator

import numpy as np

from qa_audit.model.parameters import AgreementMetric
from qa_audit.stats.patterns import Floats, Integers

_LOG_STEP = 0.25
# The integral is negligible where t * score is outside these bounds for every score.
_SMALLEST_PRODUCT = 1e-7
_LARGEST_PRODUCT = 40
# A score this far below the largest would make t overflow.
_SMALLEST_SHARE = 1e-100


def moment_terms(scores: Floats, metric: str) -> Iterator[Floats]:
    """Yield each term of the distance, as three rows with each score's w, w u and w u^2.

    Alpha does not depend on the unit, so the scores are divided by the largest. They are also
    centred, which keeps M0 M2 - M1^2 from losing digits.
    """
    scores = scores / np.abs(scores).max()
    if metric == AgreementMetric.INTERVAL:
        yield _moments(np.ones(len(scores)), scores)
        return
    smallest = max(scores[scores > 0].min(), _SMALLEST_SHARE)
    logs = np.arange(np.log(_SMALLEST_PRODUCT), np.log(_LARGEST_PRODUCT / smallest), _LOG_STEP)
    for t in np.exp(logs):
        # Very small floats are slow, and add nothing.
        weights = np.exp(-np.minimum(t * scores, 200)) * (t * scores < 200)
        yield _moments(np.sqrt(_LOG_STEP) * weights, t * scores)


def _moments(weights: Floats, numbers: Floats) -> Floats:
    centred = numbers - np.average(numbers, weights=weights)
    return np.stack([weights, weights * centred, weights * centred * centred])


def sum_by(groups: Integers, moments: Floats, group_count: int) -> Floats:
    """Return M0, M1 and M2 (rows) of each group of scores (columns)."""
    return np.stack([np.bincount(groups, row, group_count) for row in moments])


def pair_distances(sums: Floats) -> Floats:
    """Return 2 (M0 M2 - M1^2), the sum of squared distances. The first axis has the three sums."""
    return np.asarray(np.maximum(2 * (sums[0] * sums[2] - sums[1] ** 2), 0))


def alphas_from(observed: Floats, expected: Floats, ratings: Floats) -> Floats:
    """Return alpha = 1 - (n - 1) observed / expected for n ratings (Krippendorff 2011).

    `observed` adds up each item's pair distances / (its ratings - 1), and `expected` is the pair
    distances of all ratings. Alpha is NaN where the scores do not vary.
    """
    ratio = np.divide(observed, expected, out=np.full(len(expected), np.nan), where=expected > 0)
    return np.asarray(1 - (ratings - 1) * ratio)
