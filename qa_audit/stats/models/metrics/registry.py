"""The list of model metrics. To add one, write its file in this folder and add it here."""

from typing import Any

from qa_audit.model.errors import InputError, listing
from qa_audit.stats.models.metrics.accuracy import Accuracy
from qa_audit.stats.models.metrics.base import ModelMetric
from qa_audit.stats.models.metrics.bertscore import BertScore, MultilingualBertScore
from qa_audit.stats.models.metrics.chrf import Chrf
from qa_audit.stats.models.metrics.chrf_plus import ChrfPlus
from qa_audit.stats.models.metrics.chrf_plus_plus import ChrfPlusPlus
from qa_audit.stats.models.metrics.exact_match import ExactMatch
from qa_audit.stats.models.metrics.rouge_l import RougeL
from qa_audit.stats.models.metrics.score import Score
from qa_audit.stats.models.metrics.sentence_chrf import SentenceChrf
from qa_audit.stats.models.metrics.span_f1 import SpanF1

AnyMetric = ModelMetric[Any, Any]

MODEL_METRICS: list[AnyMetric] = [
    Score(),
    Accuracy(),
    ExactMatch(),
    Chrf(),
    ChrfPlus(),
    ChrfPlusPlus(),
    SentenceChrf(),
    BertScore(),
    MultilingualBertScore(),
    RougeL(),
    SpanF1(),
]


def metric_named(name: str) -> AnyMetric:
    for metric in MODEL_METRICS:
        if metric.name == name:
            return metric
    raise InputError(
        f"There is no model metric called {name}.",
        fix=f"Give --metric one of these: {listing(metric.name for metric in MODEL_METRICS)}.",
    )


def measure_title(measure: str) -> str:
    """Return the name of a measure for tables. One that is not ours, such as acc_norm, is kept."""
    titles = {metric.name: metric.title for metric in MODEL_METRICS}
    return titles.get(measure, measure)
