"""Choosing the finished items, and dividing them into a validation split and a test split."""

from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.audit.building.draft_set import DraftSet
from qa_audit.model.building.questions import Question
from qa_audit.model.building.spans import MarkedText, Span
from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import as_text, is_empty, lookup
from qa_audit.model.items import Item, digest
from qa_audit.model.text.matching import normalise_text

VALIDATION = "validation"
TEST = "test"


@dataclass(frozen=True)
class Finished:
    """One item of the new benchmark: a text with its spans, or a question on it."""

    source: Item
    text: MarkedText
    spans: tuple[Span, ...] = ()
    question: Question | None = None

    @property
    def key(self) -> str:
        return self.question.key.replace("/", "-") if self.question else self.text.key


def finished_spans(draft: DraftSet) -> tuple[list[Finished], dict[str, int]]:
    """Return the items with settled spans, and how many are left out for each reason."""
    sources = {item.item_id: item for item in draft.sample.items}
    finished = []
    for item in draft.marked_texts:
        if decision := draft.decisions.get(item.key):
            spans = frozenset(decision.spans)
        elif item.is_disputed:
            continue
        else:
            spans = next(iter(item.spans.values()))
        if item.text.strip():
            finished.append(Finished(sources[item.key], item, tuple(sorted(spans))))
    left_out = {
        "not marked yet": len(sources) - len(draft.marked_texts),
        "disputed and not settled": len(draft.undecided),
        "without text": len(draft.marked_texts) - len(draft.undecided) - len(finished),
    }
    return finished, left_out


def finished_questions(
    draft: DraftSet, *, needs_options: bool, keeps_unanswerable: bool
) -> tuple[list[Finished], dict[str, int]]:
    sources = {item.item_id: item for item in draft.sample.items}
    stages = draft.stages
    answered = [q for q in draft.questions if q.answer or (keeps_unanswerable and q.answering)]
    ready = [question for question in answered if question.wrong_options or not needs_options]
    left_out = {
        "not written yet": stages.to_write,
        "with nothing to ask": stages.no_question,
        "not answered yet": stages.to_answer,
        "unanswerable": 0 if keeps_unanswerable else stages.unanswerable,
        "without wrong options": len(answered) - len(ready),
    }
    return [Finished(sources[q.item], draft.texts[q.item], question=q) for q in ready], left_out


def split_items(
    items: Sequence[Finished], validation_share: float, group: str | None, seed: int
) -> dict[str, list[Finished]]:
    """Divide the items. Those with the same text, or the same `group`, stay together."""
    groups = sorted(_groups(items, group), key=lambda each: digest([seed, _paragraph(each[0])]))
    wanted = round(validation_share * len(items))
    if 0 < validation_share < 1:
        wanted = max(1, wanted)
    splits: dict[str, list[Finished]] = {VALIDATION: [], TEST: []}
    for position, members in enumerate(groups, 1):
        is_last_chance_for_test = position == len(groups) and validation_share < 1
        has_room = len(splits[VALIDATION]) < wanted and not is_last_chance_for_test
        splits[VALIDATION if has_room else TEST] += members
    return {
        name: sorted(members, key=lambda item: (item.source.row, item.key))
        for name, members in splits.items()
        if members
    }


def _paragraph(item: Finished) -> str:
    return "".join(normalise_text(item.text.text).split())


def paragraph_count(items: Sequence[Finished]) -> int:
    return len(set(map(_paragraph, items)))


def _groups(items: Sequence[Finished], column: str | None) -> list[list[Finished]]:
    from scipy.cluster.hierarchy import DisjointSet

    if column and all(is_empty(lookup(item.source.fields, column)) for item in items):
        raise InputError(
            f"No item has a value in a field {column!r}.",
            fix=f"Give --group one of these: {listing(items[0].source.fields, 30)}.",
        )
    sets = DisjointSet(range(len(items)))
    first_with: dict[tuple[str, str], int] = {}
    for position, item in enumerate(items):
        value = as_text(lookup(item.source.fields, column)).strip() if column else ""
        for key in (("text", _paragraph(item)), ("group", value)):
            if key[1]:
                sets.merge(first_with.setdefault(key, position), position)
    return [sorted((items[p] for p in members), key=_paragraph) for members in sets.subsets()]
