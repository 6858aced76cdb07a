"""The mean of the sentences' chrF, as in the MRL 2024 shared task."""

from collections.abc import Sequence

import numpy as np

from qa_audit.stats.models.metrics.base import ModelMetric, Statistics, as_counts
from qa_audit.stats.models.metrics.chrf import Chrf


class SentenceChrf(ModelMetric[str, Sequence[str]]):
    """Every item weighs the same. In the corpus score, a long one weighs more."""

    name = "sentence-chrf"
    title = "sentence chrF"
    maximum = 100.0

    def item_statistics(
        self, predictions: Sequence[str], references: Sequence[Sequence[str]]
    ) -> Statistics:
        chrf = Chrf()
        scores = chrf.score(as_counts(chrf.item_statistics(predictions, references)))
        return [[float(score)] for score in np.nan_to_num(scores)]
