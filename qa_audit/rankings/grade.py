"""Marks models' raw predictions, which gives the counts that add up to a score."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.fields import as_text
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ItemKind, ViewSpec
from qa_audit.rankings.choices import ChoiceMarker
from qa_audit.rankings.choose_metric import usual_metric
from qa_audit.rankings.encoded_scores import best_f1_scores
from qa_audit.rankings.questions import Questions, split_tags
from qa_audit.readers.benchmarks.conll import SPAN_TAG
from qa_audit.readers.runs.run import Run
from qa_audit.stats.models.metrics.base import AnswerForm, Statistics, as_counts
from qa_audit.stats.models.metrics.bertscore import BertScore
from qa_audit.stats.models.metrics.registry import AnyMetric
from qa_audit.stats.patterns import Floats
from qa_audit.views.parts import parts_of


def grade_predictions(
    run: Run, questions: Questions, metric: AnyMetric | None, audit_layout: ViewSpec | None
) -> tuple[AnyMetric, Floats]:
    """Return the metric, and its counts with the axes items, models and counts.

    `questions` are in the order of the results. If `metric` is None, the usual one is chosen.
    """
    layout = _layout_with_answer(questions.layout, run.place)
    answer_field = layout.tags[-1] if layout.tags else layout.answer
    class_names = questions.class_names.get(answer_field or "", [])
    parts = [parts_of(row, layout) for row in questions.rows]
    references = [_class_names_of(item.answers, class_names) or [""] for item in parts]
    if metric is None:
        metric = usual_metric(
            audit_layout or questions.layout, parts, references, has_options=bool(layout.options)
        )
        note(f"The predictions are scored by {metric.name}. To use another metric, give --metric.")

    choices = ChoiceMarker(questions.rows, parts, layout)
    counts_by_model = []
    statistics: Statistics
    for model, predictions in run.values.items():
        if metric.answer_form is AnswerForm.OPTION_OR_TEXT and layout.options:
            statistics = [[float(is_right)] for is_right in choices.mark(model, predictions)]
        elif metric.answer_form is AnswerForm.TAGS:
            right_tags = _reference_tags(references, run.place)
            predicted_tags = _predicted_tags(model, predictions, right_tags, class_names)
            statistics = metric.item_statistics(predicted_tags, right_tags)
        else:
            texts = _class_names_of([as_text(value) for value in predictions], class_names)
            if isinstance(metric, BertScore):
                statistics = metric.item_statistics(best_f1_scores(metric, texts, references), ())
            else:
                statistics = metric.item_statistics(texts, references)
        if metric.is_right_or_wrong and not any(row[0] for row in statistics):
            warn(
                f"Every answer of {model} is wrong, so check that they are in the right form. Its "
                f"first answer is {shorten(as_text(predictions[0]))!r}, and the right answer is "
                f"{shorten(references[0][0])!r}."
            )
        counts_by_model.append(as_counts(statistics))
    return metric, np.array(counts_by_model).transpose(1, 0, 2)


def _layout_with_answer(layout: ViewSpec, place: str) -> ViewSpec:
    """Return the layout with a right answer. In a pair of texts, that is the last text."""
    if layout.kind == ItemKind.PAIR and layout.answer is None:
        note(
            f"The predictions are compared with the field {layout.text[-1]}. If the models "
            "translated in the other direction, add a `reference` column to the results."
        )
        return replace(layout, answer=layout.text[-1], text=layout.text[:-1])
    if layout.answer is None and not layout.tags:
        raise InputError(
            "The predictions cannot be marked, because the items have no right answers.",
            place=place,
            fix="Add a column of right answers to the results, and name it with --gold.",
        )
    return layout


def _class_names_of(values: Sequence[str], class_names: Sequence[str]) -> list[str]:
    """Replace each class number by the name of its class, and leave other values as they are."""
    return [
        class_names[int(value)] if value.isdecimal() and int(value) < len(class_names) else value
        for value in values
    ]


def _reference_tags(references: Sequence[Sequence[str]], place: str) -> list[list[str]]:
    tags_by_item = [split_tags(item_references) for item_references in references]
    for tags in tags_by_item:
        if not all(map(SPAN_TAG.fullmatch, tags)):
            raise InputError(
                f"The right tags must look like O, B-PER and I-PER, but are {listing(tags, 5)}.",
                place=place,
                fix="Write each tag as its name, not as a number.",
            )
    return tags_by_item


def _predicted_tags(
    model: str,
    predictions: Sequence[Any],
    right_tags: Sequence[Sequence[str]],
    class_names: Sequence[str],
) -> list[list[str]]:
    """Return the tags of each prediction. One of the wrong length gets O for every token."""
    tags_by_item = []
    wrong_lengths = 0
    for prediction, expected in zip(predictions, right_tags, strict=True):
        tags = _class_names_of(split_tags([as_text(prediction)]), class_names)
        if len(tags) != len(expected):
            wrong_lengths += 1
            tags = ["O"] * len(expected)
        tags_by_item.append(tags)
    if wrong_lengths:
        warn(
            f"{wrong_lengths:,} of the {len(predictions):,} predictions of {model} do not have one "
            "tag for each token, so they count as finding no spans."
        )
    return tags_by_item
