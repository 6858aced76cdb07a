"""Alpha over resamples of whole items, as array operations on the distinct vectors."""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from qa_audit.stats.alpha import weighted_alphas
from qa_audit.stats.metrics import Metric
from qa_audit.stats.patterns import Floats, Patterns

# These three shape the random stream: changing one changes published intervals.
_CHUNK_CELLS = 1_000_000
_MOST_LISTED = 300
_DRAWN = 64


def plain_resamples(pairable: Patterns, metric: Metric, resamples: int, seed: int) -> Floats:
    """Efron's bootstrap: n items with replacement, which is a multinomial over the vectors."""
    random = np.random.RandomState(seed)
    shares = pairable.weights / pairable.items
    return np.concatenate(
        [
            weighted_alphas(
                pairable.vectors,
                random.multinomial(pairable.items, shares, size).T.astype(float),
                metric,
            )
            for size in _chunks(resamples, len(shares))
        ]
    )


def smoothed_resamples(pairable: Patterns, metric: Metric, resamples: int, seed: int) -> Floats:
    """A Bayesian bootstrap (Rubin 1981) with one pseudo-item.

    Each vector weighs Gamma(its count + its share of the pseudo-item), rescaled to sum to n.
    The pseudo-item is spread over the vectors that could have been seen, so a small or skewed
    audit that happens to lack some kind of disagreement does not rule it out.
    """
    random = np.random.RandomState(seed)
    used = np.flatnonzero(pairable.totals)
    sizes = [int(size) for size in np.unique(pairable.sizes)]
    possible = [math.comb(size + len(used) - 1, size) for size in sizes]
    listed = sum(possible) <= _MOST_LISTED
    # Drawn pseudo-vectors are renewed often, so that no one draw shapes the interval.
    most = resamples if listed else 100
    alphas = []
    for size in _chunks(resamples, len(pairable.weights) + _MOST_LISTED * listed, most):
        pseudo = _listed(sizes, len(used)) if listed else _drawn(sizes, possible, len(used), random)
        vectors = np.zeros((len(pseudo), pairable.vectors.shape[1]))
        vectors[:, used] = pseudo
        vectors = np.vstack([pairable.vectors, vectors])
        shapes = np.append(pairable.weights, np.full(len(pseudo), 1 / len(pseudo)))
        if listed:
            vectors, merged = np.unique(vectors, axis=0, return_inverse=True)
            shapes = np.bincount(merged.ravel(), shapes)
        weights = random.standard_gamma(shapes[:, None], (len(shapes), size))
        weights *= pairable.items / weights.sum(axis=0)
        alphas.append(weighted_alphas(vectors, weights, metric))
    return np.concatenate(alphas)


def jackknife(pairable: Patterns, metric: Metric) -> Floats:
    """Alpha without one item of each vector."""
    alphas, start = [], 0
    for size in _chunks(len(pairable.weights), len(pairable.weights)):
        weights = np.tile(pairable.weights[:, None], size)
        weights[start + np.arange(size), np.arange(size)] -= 1
        alphas.append(weighted_alphas(pairable.vectors, weights, metric))
        start += size
    return np.concatenate(alphas)


def _chunks(total: int, vectors: int, most: int | None = None) -> Iterator[int]:
    step = max(1, min(_CHUNK_CELLS // vectors, most or total))
    for start in range(0, total, step):
        yield min(step, total - start)


def _listed(sizes: list[int], labels: int) -> Floats:
    choices = (c for size in sizes for c in combinations_with_replacement(range(labels), size))
    return np.array([np.bincount(choice, minlength=labels) for choice in choices], dtype=float)


def _drawn(
    sizes: list[int], possible: list[int], labels: int, random: np.random.RandomState
) -> Floats:
    """Vectors drawn evenly from all possible ones, which is a flat Dirichlet-multinomial."""
    chosen = random.choice(sizes, _DRAWN, p=[number / sum(possible) for number in possible])
    shares = random.dirichlet(np.ones(labels), _DRAWN)
    drawn = [random.multinomial(size, share) for size, share in zip(chosen, shares, strict=True)]
    return np.array(drawn, dtype=float)
