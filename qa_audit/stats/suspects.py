"""The statistics that only a sample of suspects needs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from qa_audit.model.outcomes.results import RaterResult
from qa_audit.model.ratings import Ratings
from qa_audit.model.suspects import STRATA, SignalQuality, StratumResult
from qa_audit.stats.patterns import Integers, Patterns
from qa_audit.stats.proportions import label_proportions


def with_weighted_proportions(
    results: Sequence[RaterResult], ratings: Ratings, strata: Sequence[tuple[int, Collection[str]]]
) -> tuple[RaterResult, ...]:
    """Return each rater's result with the shares that they would give to the whole benchmark."""
    labels = ratings.scale.labels
    votes = np.eye(len(labels), dtype=np.int64)[ratings.codes("label")]
    in_strata = [(size, ratings.table["item"].isin(items).to_numpy()) for size, items in strata]
    weighted = []
    for result in results:
        is_own = (ratings.table["rater"] == result.rater).to_numpy()
        own_strata = [(size, Patterns.of(votes[is_own & is_in])) for size, is_in in in_strata]
        shares = label_proportions(own_strata, favours_suspects=True)
        weighted.append(replace(result, proportions=dict(zip(labels, shares, strict=True))))
    return tuple(weighted)


def as_flawed_or_not(counts: Integers) -> Patterns:
    """Return the items with two labels: any label but the best, and the best."""
    return Patterns.of(np.column_stack([counts[:, :-1].sum(axis=1), counts[:, -1]]))


def signal_quality(
    signal: str, ratings: Ratings, strata: Mapping[str, tuple[int, Collection[str]]]
) -> SignalQuality:
    """Return the flawed share of each stratum, and what a random sample would have found."""
    counts = ratings.counts()
    results = []
    for name in filter(strata.__contains__, STRATA):
        size, items = strata[name]
        patterns = as_flawed_or_not(counts[ratings.items.isin(items)])
        flawed, _ = label_proportions([(size, patterns)])
        results.append(StratumResult(name, size, patterns.items, flawed, None))
    found = sum(result.items * (result.flawed.value or 0) for result in results)
    if not all(result.items for result in results):
        return SignalQuality(signal, tuple(results), found, None)
    flaws = [result.population * (result.flawed.value or 0) for result in results]
    if sum(flaws):
        pairs = zip(results, flaws, strict=True)
        results = [replace(result, share_of_flaws=own / sum(flaws)) for result, own in pairs]
    flawed_share = sum(flaws) / sum(result.population for result in results)
    return SignalQuality(signal, tuple(results), found, flawed_share * len(ratings.items))
