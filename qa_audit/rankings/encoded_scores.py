"""Marking predictions by a metric that needs an encoder."""

from collections.abc import Sequence
from functools import lru_cache

from qa_audit.inference.bertscore import Encoder
from qa_audit.stats.models.metrics.bertscore import BertScore
from qa_audit.stats.models.metrics.registry import AnyMetric


@lru_cache(maxsize=1)
def _encoder(name: str, layer: int) -> Encoder:
    return Encoder(name, layer)


def best_f1_scores(
    metric: BertScore, predictions: Sequence[str], references: Sequence[Sequence[str]]
) -> list[float]:
    """Return each prediction's F1 against the reference that suits it best."""
    pairs = [
        (text, each)
        for text, accepted in zip(predictions, references, strict=True)
        for each in accepted
    ]
    scores = iter(_encoder(metric.encoder, metric.layer).f1_scores(pairs))
    return [max(next(scores) for _ in accepted) for accepted in references]


def encoder_of(metric: AnyMetric) -> str | None:
    """Return the metric's encoder with its revision, if it has one."""
    if not isinstance(metric, BertScore):
        return None
    return f"{metric.encoder}@{_encoder(metric.encoder, metric.layer).revision}"
