"""Span F1, for named entities and other tagged spans."""

from collections.abc import Sequence

import numpy as np

from qa_audit.model.building.spans import spans_in_tags
from qa_audit.stats.models.metrics.base import AnswerForm, ModelMetric, Statistics
from qa_audit.stats.patterns import Floats


class SpanF1(ModelMetric[Sequence[str], Sequence[str]]):
    """F1 = 2 * right spans / (predicted spans + reference spans), over the whole corpus.

    A span is right if its type, start and end are all right, as in CoNLL's conlleval script.
    """

    name = "span-f1"
    title = "span F1"
    answer_form = AnswerForm.TAGS

    def item_statistics(
        self, predictions: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
    ) -> Statistics:
        pairs = zip(map(spans_in_tags, predictions), map(spans_in_tags, references), strict=True)
        return [
            [len(predicted & expected), len(predicted), len(expected)]
            for predicted, expected in pairs
        ]

    def score_from_sums(self, sums: Floats, items: Floats) -> Floats:
        right, predicted, expected = sums[..., 0], sums[..., 1], sums[..., 2]
        return np.asarray(np.nan_to_num(2 * right / (predicted + expected)))
