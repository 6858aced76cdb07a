"""The items that annotators marked differently, as an adjudicator gets them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from qa_audit.audit.building.draft_set import DraftSet
from qa_audit.campaign.batch import Batch
from qa_audit.campaign.disputes import ReviewedBenchmark, safe_to_show
from qa_audit.labelstudio.tasks import TaskData
from qa_audit.model.building.spans import MarkedText
from qa_audit.model.log import Entry, current_ratings, items_by_rater
from qa_audit.tasks.spans import MARKING, SPAN_REVIEW
from qa_audit.views.building import dispute_view
from qa_audit.views.html import item_html


@dataclass(frozen=True)
class SpanDisputes:
    batch: Batch
    draft: DraftSet
    limit: int | None
    task = SPAN_REVIEW

    @property
    def has_answers(self) -> bool:
        return bool(self.draft.marked_texts)

    def work(
        self, decisions: Mapping[str, Entry], adjudicator: str
    ) -> tuple[dict[str, TaskData], ReviewedBenchmark]:
        """Return what to send, with the most differences first, and a summary."""
        disputes = {item.key: item for item in self.draft.marked_texts if item.is_disputed}
        undecided = [key for key in disputes if key not in decisions]
        undecided.sort(key=lambda key: -_difference_count(disputes[key]))
        answers = current_ratings(self.draft.logs[MARKING])
        marked = items_by_rater(answers)
        owed = {
            rater: set(queue) - marked.get(rater, set())
            for rater, queue in self.batch.state.assigned.items()
        }
        to_send = safe_to_show(self.batch.name, undecided, owed, adjudicator)[: self.limit]
        comments: dict[str, list[str]] = {}
        for entry in answers:
            if entry.comment:
                comments.setdefault(entry.item, []).append(entry.comment)
        work = {key: self._task_data(disputes[key], comments.get(key, [])) for key in to_send}
        decided = len(disputes) - len(undecided)
        return work, ReviewedBenchmark.unsent(
            self.batch.name, len(disputes), decided, len(work), adjudicator
        )

    def _task_data(self, item: MarkedText, comments: list[str]) -> TaskData:
        words = self.batch.words
        view = dispute_view(self.batch.views[item.key], item, comments, words)
        agreed = sorted(frozenset.intersection(*item.spans.values()))
        return self.batch.task_data[item.key] | {
            "html": item_html(view, words),
            "agreed": json.dumps([vars(span) for span in agreed]),
        }


def _difference_count(item: MarkedText) -> int:
    all_spans = item.spans.values()
    return len(frozenset().union(*all_spans) - frozenset.intersection(*all_spans))
