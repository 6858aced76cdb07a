"""Estimating the flaws that a cleaned copy still has."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from qa_audit.audit.load import Audit, basis_of_copy
from qa_audit.audit.weights import strata_of
from qa_audit.model.items import Sample
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.release import Release
from qa_audit.model.suspects import STRATA, Ranking
from qa_audit.readers.benchmarks.source import RowChanges
from qa_audit.stats.patterns import Patterns
from qa_audit.stats.proportions import label_proportions
from qa_audit.stats.suspects import as_flawed_or_not


@dataclass(frozen=True)
class _LikelyFlaws:
    """How many of the unaudited items are expected to deserve each flawed label, and any."""

    by_label: dict[str, Estimate]
    total: Estimate


def describe_copy(
    audit: Audit,
    sample: Sample,
    ranking: Ranking | None,
    changes: RowChanges,
    failed_items: Collection[str],
) -> Release:
    """Return what a copy holds. `failed_items` are the audited items that failed a check."""
    changed_rows = {*changes.removed, *changes.edited}
    rated = {item.row: item.consensus for item in audit.rated_items() if item.row is not None}
    kept_labels = [label for row, label in rated.items() if row not in changed_rows]
    known_rows = changed_rows | rated.keys()
    source_rows = sample.manifest.source_rows
    # The sample says nothing about rows outside --where.
    described_rows = min(source_rows, sample.manifest.population)
    unaudited = max(0, described_rows - len(known_rows))
    likely = _likely_flaws(audit, ranking, failed_items, known_rows, unaudited)
    known_flaws = {label: kept_labels.count(label) for label in audit.ratings.scale.flawed}
    return Release(
        source_items=source_rows,
        items=source_rows - len(changes.removed),
        corrected=len(changes.edited),
        removed=len(changes.removed),
        unaudited=source_rows - len(known_rows),
        unresolved=kept_labels.count(None),
        known_flaws=known_flaws,
        likely_flaws=likely.by_label,
        flaws_left=_with_known_flaws(likely.total, sum(known_flaws.values())),
        basis=basis_of_copy(audit),
    )


def _likely_flaws(
    audit: Audit,
    ranking: Ranking | None,
    failed_items: Collection[str],
    known_rows: Collection[int],
    unaudited: int,
) -> _LikelyFlaws:
    """Return `unaudited` times the flawed shares among the audited items that passed the checks.

    The unaudited items that remain have passed the same checks. A sample of suspects has taken
    much of its first strata, so there each stratum is weighted by what is left of it.
    """
    ratings = audit.ratings
    strata = strata_of(audit) or {"": (1, set(ratings.items))}
    sizes = {name: size for name, (size, _) in strata.items()}
    if ranking:
        stratum_by_row = ranking.stratum_by_row()
        known = Counter(stratum_by_row.get(row, STRATA[-1]) for row in known_rows)
        sizes = {name: max(0, size - known[name]) for name, size in sizes.items()}
    labels = ratings.scale.flawed
    has_passed = ~np.asarray(ratings.items.isin(failed_items))
    counts = [
        (sizes[name], ratings.counts()[has_passed & ratings.items.isin(items)])
        for name, (_, items) in strata.items()
        if sizes[name]
    ]
    if not counts:
        return _LikelyFlaws(dict.fromkeys(labels, Estimate(0, 0, 0)), Estimate(0, 0, 0))
    is_weighted = ranking is not None
    shares = label_proportions(
        [(size, Patterns.of(table)) for size, table in counts], favours_suspects=is_weighted
    )
    flawed, _ = label_proportions(
        [(size, as_flawed_or_not(table)) for size, table in counts], favours_suspects=is_weighted
    )
    by_label = {label: share.times(unaudited) for label, share in zip(labels, shares, strict=False)}
    return _LikelyFlaws(by_label, flawed.times(unaudited))


def _with_known_flaws(likely: Estimate, known: int) -> Estimate:
    numbers = (likely.value, likely.low, likely.high)
    return Estimate(*(None if number is None else number + known for number in numbers))
