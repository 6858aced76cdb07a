"""Summarises what the labels say about a benchmark: its flaws, error types and consensus."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import Consensus, ErrorShare, Findings
from qa_audit.model.ratings import Codes, Ratings
from qa_audit.model.scale import ErrorType, Scale
from qa_audit.stats.patterns import Floats, Patterns
from qa_audit.stats.proportions import Strata, item_share

NO_MAJORITY = -1
# Labels are in order, worst first.
_WORST_LABEL = slice(1)
_FLAWED_LABELS = slice(-1)


def summarise_flaws(
    strata: Strata,
    scale: Scale,
    worst_share: Estimate,
    population: int | None,
    errors: Sequence[tuple[str, ...]],
    *,
    favours_suspects: bool = False,
    error_weights: Sequence[float] = (),
) -> Findings:
    """Return how many items are flawed, and in what ways.

    `worst_share` is the proportion of the worst label. `errors` has the error types of each
    flawed rating that names any, and `error_weights` their design weights if those differ.
    """
    return Findings(
        flawed=_item_shares_by_rule(strata, _FLAWED_LABELS, favours_suspects),
        worst=_item_shares_by_rule(strata, _WORST_LABEL, favours_suspects),
        estimated_worst_items=worst_share.times(population),
        flawed_ratings=int(sum(patterns.totals[_FLAWED_LABELS].sum() for _, patterns in strata)),
        described_ratings=len(errors),
        error_types=_error_shares(scale, errors, error_weights or [1] * len(errors)),
    )


def _item_shares_by_rule(
    strata: Strata, labels: slice, favours_suspects: bool
) -> dict[str, Estimate]:
    """Return the share of items that got one of these labels from any, most or all raters."""

    def votes(patterns: Patterns) -> Floats:
        return np.asarray(patterns.vectors[:, labels].sum(axis=1))

    share = partial(item_share, strata, favours_suspects=favours_suspects)
    return {
        "any": share(lambda patterns: votes(patterns) > 0),
        "majority": share(lambda patterns: votes(patterns) > patterns.sizes / 2),
        "unanimous": share(lambda patterns: votes(patterns) == patterns.sizes),
    }


def _error_shares(
    scale: Scale, errors: Sequence[tuple[str, ...]], weights: Sequence[float]
) -> tuple[ErrorShare, ...]:
    """Return the share of ratings that name each group of error types, and each type in it."""
    if not errors:
        return ()
    named_codes = {code for codes in errors for code in codes}

    def count_and_share(wanted: set[str]) -> tuple[int, float]:
        pairs = zip(errors, weights, strict=True)
        found = [weight for codes, weight in pairs if not wanted.isdisjoint(codes)]
        return len(found), sum(found) / sum(weights)

    # A type that was taken off the scale during the audit is still reported.
    removed_codes = sorted(named_codes - {error.code for error in scale.error_types})
    error_types = [*scale.error_types, *(ErrorType(code, code, "Other") for code in removed_codes)]
    shares = []
    for group in dict.fromkeys(error.group for error in error_types):
        members = [error for error in error_types if error.group == group]
        group_codes = {error.code for error in members}
        shares.append(ErrorShare(group, None, group, *count_and_share(group_codes)))
        for error in members:
            shares.append(ErrorShare(group, error.code, error.name, *count_and_share({error.code})))
    return tuple(shares)


def majority_labels(counts: Codes) -> Codes:
    """Return the index of the label that over half of each item's raters chose, or NO_MAJORITY."""
    has_majority = counts.max(axis=1) * 2 > counts.sum(axis=1)
    return np.where(has_majority, counts.argmax(axis=1), NO_MAJORITY)


def consensus_labels(ratings: Ratings, counts: Codes, decisions: Mapping[str, str | None]) -> Codes:
    """Return the index of each item's adjudicated label, or else that of `majority_labels`."""
    consensus = majority_labels(counts)
    for item, label in decisions.items():
        if item in ratings.items:
            consensus[ratings.items.get_loc(item)] = ratings.scale.labels.index(label or "")
    return consensus


def count_consensus(
    ratings: Ratings, counts: Codes, decisions: Mapping[str, str | None]
) -> Consensus:
    """Count the items by their consensus."""
    labels = ratings.scale.labels
    consensus = consensus_labels(ratings, counts, decisions)
    is_resolved = consensus != NO_MAJORITY
    totals = np.bincount(consensus[is_resolved], minlength=len(labels))
    return Consensus(
        counts=dict(zip(labels, map(int, totals), strict=True)),
        unresolved=int((~is_resolved).sum()),
        adjudicated=sum(item in ratings.items for item in decisions),
    )
