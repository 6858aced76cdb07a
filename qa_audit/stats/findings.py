"""What the labels say about the benchmark."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from qa_audit.model.estimate import Estimate
from qa_audit.model.ratings import Codes, Ratings
from qa_audit.model.results import Consensus, ErrorShare, Findings
from qa_audit.model.scale import ErrorType, Scale
from qa_audit.stats.patterns import Floats, Patterns
from qa_audit.stats.proportions import Strata, item_share


def findings(
    strata: Strata,
    scale: Scale,
    worst_share: Estimate,
    population: int | None,
    errors: Sequence[tuple[str, ...]],
) -> Findings:
    """`errors` holds the error types of each flawed rating that names any."""
    return Findings(
        flawed=_by_rule(strata, slice(-1)),
        worst=_by_rule(strata, slice(1)),
        estimated_worst_items=worst_share.times(population),
        flawed_ratings=int(sum(patterns.totals[:-1].sum() for _, patterns in strata)),
        described_ratings=len(errors),
        error_types=_error_shares(scale, errors),
    )


def _by_rule(strata: Strata, labels: slice) -> dict[str, Estimate]:
    """The share of items given one of some labels by any rater, a strict majority, or all."""

    def votes(patterns: Patterns) -> Floats:
        return np.asarray(patterns.vectors[:, labels].sum(axis=1))

    return {
        "any": item_share(strata, lambda p: votes(p) > 0),
        "majority": item_share(strata, lambda p: votes(p) > p.sizes / 2),
        "unanimous": item_share(strata, lambda p: votes(p) == p.sizes),
    }


def _error_shares(scale: Scale, errors: Sequence[tuple[str, ...]]) -> tuple[ErrorShare, ...]:
    if not errors:
        return ()
    named = Counter(code for codes in errors for code in set(codes))
    # A type that was taken off the scale during the audit is still reported.
    retired = sorted(named.keys() - {kind.code for kind in scale.error_types})
    kinds = [*scale.error_types, *(ErrorType(code, code, "Other") for code in retired)]
    shares = []
    for group in dict.fromkeys(kind.group for kind in kinds):
        members = [kind for kind in kinds if kind.group == group]
        in_group = sum(any(kind.code in codes for kind in members) for codes in errors)
        shares.append(ErrorShare(group, None, group, in_group, in_group / len(errors)))
        shares += [
            ErrorShare(
                group, kind.code, kind.name, named[kind.code], named[kind.code] / len(errors)
            )
            for kind in members
        ]
    return tuple(shares)


def majorities(counts: Codes) -> Codes:
    """Each item's label by a strict majority, or -1."""
    return np.where(counts.max(axis=1) * 2 > counts.sum(axis=1), counts.argmax(axis=1), -1)


def consensus(ratings: Ratings, counts: Codes, decisions: Mapping[str, str | None]) -> Consensus:
    """The adjudicated label, else that of a strict majority, else unresolved."""
    labels = ratings.scale.labels
    settled = majorities(counts)
    rated = [item for item in decisions if item in ratings.items]
    for item in rated:
        settled[ratings.items.get_loc(item)] = labels.index(decisions[item] or "")
    unresolved, *totals = map(int, np.bincount(settled + 1, minlength=len(labels) + 1))
    return Consensus(dict(zip(labels, totals, strict=True)), unresolved, len(rated))
