"""BERTScore (Zhang et al. 2020). inference/bertscore.py computes each item's F1."""

from collections.abc import Sequence

from qa_audit.stats.models.metrics.base import ModelMetric, Statistics


class BertScore(ModelMetric[float, None]):
    """The mean of the items' F1, with the encoder and the layer that its authors chose."""

    name = "bertscore"
    title = "BERTScore"
    encoder = "FacebookAI/roberta-base"
    layer = 10

    def item_statistics(
        self, predictions: Sequence[float], references: Sequence[None]
    ) -> Statistics:
        return [[f1] for f1 in predictions]


class MultilingualBertScore(BertScore):
    name = "bertscore-multilingual"
    title = "multilingual BERTScore"
    encoder = "google-bert/bert-base-multilingual-cased"
    layer = 9
