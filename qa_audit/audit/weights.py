"""Says how much each rated item counts, and which items of two benchmarks are the same."""

from collections.abc import Hashable

import numpy as np

from qa_audit.audit.load import Audit
from qa_audit.model.errors import InputError
from qa_audit.model.fields import stratum_of
from qa_audit.model.items import digest
from qa_audit.stats.item_shares import WeightedItems


def strata_of(audit: Audit) -> dict[str, tuple[int, set[str]]]:
    """Return each stratum's size in the benchmark and its sampled items, if there are strata."""
    if audit.sample is None or not (audit.sample.manifest.stratify or audit.signal):
        return {}
    manifest = audit.sample.manifest
    names = manifest.item_strata or [
        stratum_of(item.fields, str(manifest.stratify)) for item in audit.sample.items
    ]
    strata: dict[str, tuple[int, set[str]]] = {}
    for item, stratum in zip(audit.sample.items, names, strict=True):
        size = manifest.strata[stratum]["population"]
        strata.setdefault(stratum, (size, set()))[1].add(item.item_id)
    return strata


def weighted_items(audit: Audit) -> WeightedItems:
    """Return the rated items, in the order of `audit.ratings.items`, with their design weights."""
    ratings = audit.ratings
    if ratings.scale.continuous:
        raise InputError(
            "These ratings are continuous scores, which have no shares to break down or average.",
            place=ratings.benchmark,
            fix="Score each part by itself with `qa-audit score --where`.",
        )
    weights = np.ones(len(ratings.items))
    for size, items in strata_of(audit).values():
        is_in_stratum = ratings.items.isin(items)
        weights[is_in_stratum] = size / max(1, is_in_stratum.sum())
    return WeightedItems(ratings.counts(), weights, favours_suspects=bool(audit.signal))


def suspects_weights(audit: Audit) -> dict[str, float]:
    """Return how many items each rated one stands for, if the sample favours suspects.

    The weights of a proportional sample are nearly equal, so only its label shares use them.
    """
    if not audit.signal:
        return {}
    weights = weighted_items(audit).design_weights.tolist()
    return dict(zip(audit.ratings.items, weights, strict=True))


def parallel_group(audit: Audit) -> str | None:
    """Return a text that is the same for benchmarks whose keys mean the same items.

    Those are the benchmarks of a parallel set, and any that were matched with the same original.
    """
    manifest = audit.sample.manifest if audit.sample else None
    if manifest is None or not manifest.parallel_set:
        return None
    if manifest.original:
        return digest([manifest.parallel, manifest.original])
    return manifest.parallel_set


def shared_keys(audit: Audit) -> dict[str, Hashable]:
    """Return a key for each sampled or rated item, which other benchmarks give to the same item."""
    if audit.sample is None:
        # Two files may both number their items from 1, so such ids prove nothing.
        return {item: (None, audit.ratings.benchmark, item) for item in audit.ratings.items}
    item_ids = [item.item_id for item in audit.sample.items]
    if group := parallel_group(audit):
        keys = audit.sample.manifest.keys
        return {item: (group, key) for item, key in zip(item_ids, keys, strict=True)}
    return {item: item for item in item_ids}
