"""The results of the tasks that build a benchmark."""

from dataclasses import dataclass

from qa_audit.model.building import QUESTIONS, SPANS
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.record import Record


@dataclass(frozen=True)
class TagAgreement:
    tag: str
    # How many spans have this tag in the items that several people marked, counting each person's.
    spans: int
    f1: Estimate


@dataclass(frozen=True)
class SpanAgreement:
    name: str
    # The items that somebody has finished, those that several have, and those where they differ.
    items: int
    shared_items: int
    disputed_items: int
    raters: int
    span_f1: Estimate
    untyped_f1: Estimate
    # Nominal alpha on the tokens' types.
    alpha: Estimate
    by_tag: tuple[TagAgreement, ...]
    # How many spans each person marked, in all their items.
    spans: dict[str, int]
    task: str = SPANS


@dataclass(frozen=True)
class Stages:
    """How many paragraphs and questions are at each stage."""

    paragraphs: int
    to_write: int
    # The paragraphs on which the writer found nothing to ask.
    no_question: int
    questions: int
    to_answer: int
    unanswerable: int
    answerable: int
    # Answerable questions that still need their wrong options.
    to_get_options: int
    finished: int


@dataclass(frozen=True)
class QuestionsProgress:
    name: str
    stages: Stages
    # Of the questions that somebody has tried to answer.
    answerable_share: Estimate
    task: str = QUESTIONS


@dataclass(frozen=True)
class TaskResults(Record):
    """What `score` gives for spans and for questions."""

    benchmarks: tuple[SpanAgreement | QuestionsProgress, ...]
    resamples: int
    seed: int
