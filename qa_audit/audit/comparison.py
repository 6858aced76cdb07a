"""Compares the label shares of two benchmarks, item by item where they have the same items."""

from collections.abc import Hashable, Iterator

from qa_audit.audit.load import Audit
from qa_audit.audit.weights import shared_keys, weighted_items
from qa_audit.model.errors import count
from qa_audit.model.outcomes.across import Comparison
from qa_audit.stats.item_shares import independent_differences, paired_differences


def compare_audits(first: Audit, second: Audit) -> Comparison:
    """Return the second's shares minus the first's. Both must have ratings on one scale."""
    first_items, second_items = weighted_items(first), weighted_items(second)
    pairs = _pairs(first, second)
    if pairs:
        first_items = first_items.take([position for position, _ in pairs])
        second_items = second_items.take([position for _, position in pairs])
        differences = paired_differences(first_items, second_items)
    else:
        differences = independent_differences(first_items, second_items)
    same_raters = set(first.people().values()) == set(second.people().values())
    return Comparison(
        first=first.ratings.benchmark,
        second=second.ratings.benchmark,
        paired=bool(pairs),
        items=(len(first_items.counts), len(second_items.counts)),
        same_raters=same_raters,
        differences=dict(zip(first.ratings.scale.labels, differences, strict=True)),
        note=" ".join(_cautions(first, second, len(pairs), same_raters)) or None,
    )


def _pairs(first: Audit, second: Audit) -> list[tuple[int, int]]:
    """Return the positions of the items that are rated in both, if one sample holds the other.

    Two independent samples may share a few items by chance. They get no pairs.
    """
    first_keys: dict[str, Hashable] = shared_keys(first)
    second_keys: dict[str, Hashable] = shared_keys(second)
    if not _one_holds_the_other(first_keys, second_keys):
        # The same rows of one file may be in a parallel set and in a plain sample.
        first_keys = {item: item for item in first_keys}
        second_keys = {item: item for item in second_keys}
        if not (first.sample and second.sample and _one_holds_the_other(first_keys, second_keys)):
            return []
    positions = {second_keys[item]: at for at, item in enumerate(second.ratings.items)}
    pairs = [
        (at, positions[first_keys[item]])
        for at, item in enumerate(first.ratings.items)
        if first_keys[item] in positions
    ]
    return pairs if len(pairs) > 1 else []


def _one_holds_the_other(first: dict[str, Hashable], second: dict[str, Hashable]) -> bool:
    first_keys, second_keys = set(first.values()), set(second.values())
    return first_keys <= second_keys or second_keys <= first_keys


def _cautions(first: Audit, second: Audit, pair_count: int, same_raters: bool) -> Iterator[str]:
    if not same_raters:
        yield "The raters differ, so any difference in their strictness is mixed into the result."
    unpaired = len(first.ratings.items) + len(second.ratings.items) - 2 * pair_count
    if pair_count and unpaired:
        yield (
            f"This leaves out {count(unpaired, 'item')} with ratings in only one of the two, so it "
            "can differ from the difference of their published shares."
        )
    for audit in (first, second):
        if any(audit.owed.values()):
            yield f"The audit of {audit.ratings.benchmark} is unfinished."
    versions = [{v.sha256 for v in audit.guidelines} - {None} for audit in (first, second)]
    is_one_language = first.language_key == second.language_key
    if is_one_language and all(versions) and versions[0] != versions[1]:
        yield "The raters of the two were shown different guidelines."
