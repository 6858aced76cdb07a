"""Noticing results whose right answers are those of another version of the benchmark."""

from qa_audit.model.errors import count, listing
from qa_audit.model.notices import warn
from qa_audit.model.parts import Parts
from qa_audit.model.text.matching import normalise_cell
from qa_audit.rankings.align import JoinedAudit
from qa_audit.rankings.questions import Questions
from qa_audit.views.parts import parts_of


def warn_of_other_keys(in_results: Questions, joined: JoinedAudit) -> None:
    if joined.audit.questions is None:
        return
    differing = []
    for item, position in joined.positions.items():
        audited = joined.audit.item_keys[item].parts
        if audited and _differ(audited, parts_of(in_results.rows[position], in_results.layout)):
            differing.append(item)
    # If all of them differ, the two only write their answers in different ways.
    if 0 < len(differing) < len(joined.positions):
        warn(
            f"On {count(len(differing), 'audited item')}, the results have another right answer "
            f"than the benchmark: {listing(differing, 5)}. The models are marked by the results' "
            "answers. To mark them by the benchmark's, update or remove that column."
        )


def _differ(audited: Parts, result: Parts) -> bool:
    if not audited.options:
        own, others = (set(map(normalise_cell, parts.answers)) for parts in (audited, result))
        return bool(own and others) and own.isdisjoint(others)
    if any(result.options):
        # The models may have seen the options in another order.
        return _right_options(audited) != _right_options(result)
    return audited.gold != result.gold


def _right_options(parts: Parts) -> set[str]:
    return {normalise_cell(text) for at, text in enumerate(parts.options) if at in parts.gold}
