"""Estimates how many of a whole benchmark's items are of one kind, from those that were rated."""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.parameters import LEVEL
from qa_audit.stats.patterns import Floats, Integers, Patterns
from qa_audit.stats.proportions import label_proportions

_TAIL = (1 - LEVEL) / 2


def count_in_benchmark(
    strata: Sequence[tuple[int, int, int]], population: int, *, favours_suspects: bool = False
) -> Estimate:
    """Return the number of such items, given each stratum's size, rated items and items found.

    The rated items are known, so the count is never below the number found, and it is exact if
    every item is rated. For a plain sample the interval is exact: it holds each count under which
    the number found is in neither 2.5% tail of the hypergeometric distribution (Konijn 1973).
    With strata it is the weighted share's interval times the population. That is too narrow when
    few are found, so a proportional sample's interval also takes in the exact one.
    """
    rated = sum(items for _, items, _ in strata)
    found = sum(hits for _, _, hits in strata)
    if not rated:
        return Estimate()
    possible = range(found, population - (rated - found) + 1)
    if len(strata) == 1:
        low, high = _exact_bounds(possible, population, rated, found)
        return Estimate(population * found / rated, low, high)
    yes_or_no = [
        (size, Patterns(np.eye(2), np.array([hits, items - hits], dtype=float)))
        for size, items, hits in strata
    ]
    share, _ = label_proportions(yes_or_no, favours_suspects=favours_suspects)
    value, low_count, high_count = np.clip(
        population * np.array([share.value or 0, share.low or 0, share.high or 1]),
        possible[0],
        possible[-1],
    )
    low, high = math.floor(low_count), math.ceil(high_count)
    if not favours_suspects:
        exact_low, exact_high = _exact_bounds(possible, population, rated, found)
        low, high = min(low, exact_low), max(high, exact_high)
    return Estimate(float(value), low, high)


def _exact_bounds(possible: range, population: int, rated: int, found: int) -> tuple[int, int]:
    def chance_of(total: int, least: int, most: int) -> float:
        """Return the chance of finding from `least` to `most`, if there are `total` in all."""
        hits = np.arange(max(least, rated - (population - total)), min(most, total) + 1)
        ways = _log_ways(total, hits) + _log_ways(population - total, rated - hits)
        return float(np.exp(ways - _log_ways(population, np.array(rated))).sum())

    low = bisect_left(possible, True, key=lambda total: chance_of(total, found, rated) > _TAIL)
    beyond = bisect_left(possible, True, key=lambda total: chance_of(total, 0, found) <= _TAIL)
    return possible[low], possible[beyond - 1]


def _log_ways(size: int, chosen: Integers) -> Floats:
    """Return the logarithm of the binomial coefficient."""
    return np.asarray(gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1))
