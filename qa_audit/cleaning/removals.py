"""Choosing the rows that a copy leaves out, each with its reasons."""

from collections.abc import Mapping, Sequence

from qa_audit.model.consensus import RatedItem
from qa_audit.model.corrections import Proposal
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.scale import Scale
from qa_audit.report.tables.removed import Removal


def labels_to_remove(scale: Scale, drop: Sequence[str]) -> set[str]:
    """Return the worst label, and the labels that --drop names."""
    if not scale.ordered:
        raise InputError(
            "The labels have no order, so there is no worst label to remove.",
            fix="Use `clean` with a scale whose labels run from worst to best.",
        )
    labels = {scale.match(word) for value in drop for word in value.split(",")}
    if not labels <= set(scale.flawed):
        raise InputError(
            "--drop takes only labels that are below the best one.",
            fix=f"Choose from {listing(scale.flawed)}.",
        )
    return {scale.labels[0], *filter(None, labels)}


def choose_removals(
    rated_items: Mapping[int, RatedItem],
    labels: set[str],
    failed_checks: Mapping[int, list[str]],
    verified: Mapping[int, Proposal],
) -> tuple[Removal, ...]:
    """Return the rows to remove, in order. A corrected row stays, whatever was wrong with it."""
    reasons_by_row = {
        row: [_describe_consensus(item)]
        for row, item in rated_items.items()
        if item.consensus in labels
    }
    for row, reasons in failed_checks.items():
        reasons_by_row.setdefault(row, []).extend(reasons)
    item_ids = {row: item.item for row, item in rated_items.items()}
    for row, proposal in verified.items():
        if proposal.removes:
            reason = ": ".join(filter(None, ["cannot be saved", proposal.answer.comment]))
            reasons_by_row.setdefault(row, []).append(reason)
            item_ids[row] = proposal.item.item_id
        else:
            reasons_by_row.pop(row, None)
    return tuple(
        Removal(row, item_ids.get(row), "; ".join(reasons))
        for row, reasons in sorted(reasons_by_row.items())
    )


def _describe_consensus(item: RatedItem) -> str:
    if item.decision:
        return f"consensus {item.consensus} (adjudicated)"
    votes = sum(rating.label == item.consensus for rating in item.ratings)
    return f"consensus {item.consensus} ({votes} of {count(len(item.ratings), 'rater')})"
