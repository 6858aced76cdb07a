"""Computes the results that are about several benchmarks: their mean, and their common flaws."""

import math
from collections.abc import Sequence
from statistics import fmean

from qa_audit.audit.load import Audit
from qa_audit.audit.weights import parallel_group, shared_keys, weighted_items
from qa_audit.model.consensus import RatedItem
from qa_audit.model.errors import InputError, listing
from qa_audit.model.outcomes.across import AlphaRange, CommonFlaw, Overall, ParallelResult
from qa_audit.model.outcomes.results import BenchmarkResult
from qa_audit.stats.item_shares import mean_shares


def overall_of(audits: Sequence[Audit], benchmarks: Sequence[BenchmarkResult]) -> Overall | None:
    """Return the mean over the benchmarks that have ratings, or None if none has."""
    audits = [audit for audit in audits if len(audit.ratings.table)]
    if not audits:
        return None
    samples = [weighted_items(audit) for audit in audits]
    scales = list(dict.fromkeys(audit.ratings.scale.labels for audit in audits))
    if len(scales) > 1:
        raise InputError(
            f"There is no mean over different scales: {' and '.join(map(listing, scales))}.",
            fix="Give one scale for all the benchmarks with `qa-audit score --labels`.",
        )
    keys = [list(map(shared_keys(audit).get, audit.ratings.items)) for audit in audits]
    alphas = [result.alpha.value for result in benchmarks if result.alpha.value is not None]
    return Overall(
        benchmarks=tuple(audit.ratings.benchmark for audit in audits),
        items=sum(map(len, keys)),
        proportions=dict(zip(scales[0], mean_shares(samples, keys), strict=True)),
        alpha=AlphaRange(fmean(alphas), min(alphas), max(alphas)) if alphas else AlphaRange(),
    )


def parallel_results(audits: Sequence[Audit]) -> tuple[ParallelResult, ...]:
    """Return the common flaws of each parallel set that has ratings in two languages or more."""
    groups: dict[str, list[Audit]] = {}
    for audit in audits:
        group = parallel_group(audit)
        if group and audit.entries and audit.ratings.scale.ordered:
            groups.setdefault(group, []).append(audit)
    return tuple(_common_flaws(group) for group in groups.values() if len(group) > 1)


def _common_flaws(audits: Sequence[Audit]) -> ParallelResult:
    languages = [_rated_items_by_key(audit) for audit in audits]
    keys = [key for key in languages[0] if all(key in items for items in languages)]
    best_label = audits[0].ratings.scale.labels[-1]
    flawed = [{key for key in keys if items[key].is_flawed(best_label)} for items in languages]
    flaws = [
        CommonFlaw(
            key,
            item_ids={items[key].benchmark: items[key].item for items in languages},
            labels={items[key].benchmark: items[key].consensus for items in languages},
        )
        for key in keys
        if all(key in flawed_keys for flawed_keys in flawed)
    ]
    chance = math.prod(len(flawed_keys) / max(1, len(keys)) for flawed_keys in flawed)
    sets = (a.title or a.sample.manifest.parallel_set or "" for a in audits if a.sample)
    return ParallelResult(
        name=" + ".join(dict.fromkeys(sets)),
        benchmarks=tuple(audit.ratings.benchmark for audit in audits),
        items=len(keys),
        flawed_everywhere=tuple(flaws),
        expected_by_chance=chance * len(keys),
    )


def _rated_items_by_key(audit: Audit) -> dict[str, RatedItem]:
    assert audit.sample is not None
    item_ids = (item.item_id for item in audit.sample.items)
    keys = dict(zip(item_ids, audit.sample.manifest.keys, strict=True))
    return {keys[item.item]: item for item in audit.rated_items()}
