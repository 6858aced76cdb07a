"""Compares each rater with the others who rated the same items."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from qa_audit.model.log import Entry
from qa_audit.model.outcomes.results import GoldScore, RaterResult
from qa_audit.model.ratings import Codes, Ratings
from qa_audit.model.scale import Scale
from qa_audit.stats.alpha import weighted_alpha
from qa_audit.stats.distances import Metric
from qa_audit.stats.patterns import Floats, ItemVectors, Patterns
from qa_audit.stats.proportions import wilson


@dataclass(frozen=True, eq=False)
class _RatingGroups:
    """One rater's ratings, grouped by the label and by the vector of the rated item.

    The ratings in a group are alike for every statistic here. Each array has one entry per group.
    """

    labels: Codes
    vector_indices: Codes
    sizes: Codes


def rater_results(
    ratings: Ratings, item_vectors: ItemVectors, metric: Metric
) -> tuple[RaterResult, ...]:
    """Return the statistics of each rater, in the order of their names."""
    if not ratings.raters_known or not len(ratings.table):
        return ()
    all_items = Patterns(item_vectors.vectors, item_vectors.items_per_vector())
    results = [
        _rater_result(rater, groups, all_items, ratings.scale, metric)
        for rater, groups in zip(ratings.raters, _group_ratings(ratings, item_vectors), strict=True)
    ]
    return tuple(sorted(results, key=lambda result: result.rater))


def _group_ratings(ratings: Ratings, item_vectors: ItemVectors) -> Iterator[_RatingGroups]:
    """Yield the groups of each rater, in the order of `ratings.raters`."""
    rater_count = len(ratings.raters)
    shape = (rater_count, len(item_vectors.vectors), len(ratings.scale.labels))
    vector_of_rating = item_vectors.vector_of_item[ratings.codes("item")]
    cells = (ratings.codes("rater"), vector_of_rating, ratings.codes("label"))
    group_keys, sizes = np.unique(np.ravel_multi_index(cells, shape), return_counts=True)
    raters, vector_indices, labels = np.unravel_index(group_keys, shape)
    starts = np.searchsorted(raters, np.arange(rater_count + 1))
    for rater in range(rater_count):
        rows = slice(starts[rater], starts[rater + 1])
        yield _RatingGroups(labels[rows], vector_indices[rows], sizes[rows])


def _rater_result(
    rater: str, groups: _RatingGroups, all_items: Patterns, scale: Scale, metric: Metric
) -> RaterResult:
    rater_votes = np.eye(len(scale.labels))[groups.labels]
    other_votes = all_items.vectors[groups.vector_indices] - rater_votes
    confusion = (rater_votes.T * groups.sizes) @ other_votes
    label_totals = groups.sizes @ rater_votes
    rating_count = int(groups.sizes.sum())
    return RaterResult(
        rater=rater,
        ratings=rating_count,
        proportions={
            label: wilson(float(total) / rating_count, rating_count, rating_count)
            for label, total in zip(scale.labels, label_totals, strict=True)
        },
        strictness=_strictness(groups, other_votes) if scale.ordered else None,
        confusion={
            label: dict(zip(scale.labels, map(int, row), strict=True))
            for label, row in zip(scale.labels, confusion, strict=True)
        },
        alpha_without=_alpha_without_rater(groups, other_votes, all_items, metric),
    )


def _strictness(groups: _RatingGroups, other_votes: Floats) -> float | None:
    """Return the mean, over shared items, of the other raters' mean rank minus this rater's."""
    other_raters = other_votes.sum(axis=1)
    is_shared = other_raters > 0
    if not is_shared.any():
        return None
    ranks = np.arange(other_votes.shape[1])
    mean_other_rank = other_votes[is_shared] @ ranks / other_raters[is_shared]
    differences = mean_other_rank - groups.labels[is_shared]
    return float(np.average(differences, weights=groups.sizes[is_shared]))


def _alpha_without_rater(
    groups: _RatingGroups, other_votes: Floats, all_items: Patterns, metric: Metric
) -> float | None:
    rated_items = np.bincount(groups.vector_indices, groups.sizes, len(all_items.vectors))
    # The items that this rater did not rate stay as they are. The rest lose this rater's vote.
    pairable = Patterns(
        np.vstack([all_items.vectors, other_votes]),
        np.append(all_items.weights - rated_items, groups.sizes),
    ).pairable()
    if np.count_nonzero(pairable.totals) < 2:
        return None
    return weighted_alpha(pairable, metric)


def add_gold_and_timing(
    raters: Sequence[RaterResult],
    entries: Iterable[Entry],
    gold: Iterable[tuple[Entry, str]],
    fast_seconds: float,
) -> tuple[RaterResult, ...]:
    """Add what only a workspace knows: accuracy on gold items, and how long the answers took.

    `gold` has each rating of a gold item, with that item's known label.
    """
    seconds_by_rater: dict[str, list[float]] = {}
    for entry in entries:
        if entry.seconds:
            seconds_by_rater.setdefault(entry.rater, []).append(entry.seconds)
    marks_by_rater: dict[str, list[bool]] = {}
    for entry, known_label in gold:
        marks_by_rater.setdefault(entry.rater, []).append(entry.label == known_label)

    def add_to(result: RaterResult) -> RaterResult:
        if marks := marks_by_rater.get(result.rater):
            accuracy = wilson(sum(marks) / len(marks), len(marks), len(marks))
            result = replace(result, gold=GoldScore(len(marks), sum(marks), accuracy))
        if durations := seconds_by_rater.get(result.rater):
            fast_answers = sum(seconds < fast_seconds for seconds in durations)
            result = replace(result, median_seconds=median(durations), fast_answers=fast_answers)
        return result

    return tuple(map(add_to, raters))
