"""From models' values to counts that add up to a score. Raw predictions are marked here."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import as_text, leaves, unpacked
from qa_audit.model.items import Fields
from qa_audit.model.notices import note, warn
from qa_audit.model.view import Layout
from qa_audit.readers.runs import Run
from qa_audit.stats.patterns import Floats
from qa_audit.stats.predictions import span_counts, text_counts
from qa_audit.views.choices import Choices
from qa_audit.views.options import settle_keys
from qa_audit.views.parts import parts_of
from qa_audit.views.recognise import recognise

_GOLD = "answer"
_TAG = re.compile(r"O|[BIESLU]-\S+")
_SENTENCE_WORDS, _SUMMARY_RATIO = 5, 3


@dataclass(frozen=True)
class Questions:
    """The items with their right answers, in the order of the results."""

    rows: Sequence[Fields]
    layout: Layout
    class_names: dict[str, list[str]]


def own_questions(run: Run, keys: str | None) -> Questions:
    """From results that carry their right answers."""
    rows = [{**item.content, _GOLD: item.gold} for item in run.items]
    layout = recognise(rows[:: max(1, len(rows) // 300)], {})
    layout = replace(
        layout, answer=_GOLD, tags=(), show=tuple(c for c in layout.show if c != _GOLD)
    )
    said = Counter(as_text(value).strip() for own in run.values.values() for value in own)
    lettered = sum(said[letter] for letter in ascii_uppercase) > said.total() / 2
    if not layout.options and lettered:
        most = max(
            ascii_uppercase.index(x)
            for x in ascii_uppercase
            if said[x] > said.total() / 100 or x == "B"
        )
        # Without the options, a key can still be a letter or a number.
        blanks = [""] * max(most + 1, _most_keys(rows))
        rows = [{**row, "(options)": blanks} for row in rows]
        layout = replace(layout, kind="multiple-choice", options=("(options)",))
    if layout.options:
        layout = replace(layout, keys=keys or settle_keys(rows, layout))
    if layout.keys_unsettled:
        raise InputError(
            "The data cannot tell how the right answers point to an option.",
            place=run.place,
            fix="Give --keys from-0, from-1, letters or text.",
        )
    return Questions(rows, layout, {})


def _most_keys(rows: Sequence[Fields]) -> int:
    keys = {as_text(row[_GOLD]).strip().upper() for row in rows}
    return max((at + 1 for at, letter in enumerate(ascii_uppercase) if letter in keys), default=0)


def marked(run: Run, questions: Questions, scoring: str | None) -> tuple[str, Floats]:
    """The way of scoring, and the counts by item and model."""
    layout = questions.layout
    if layout.kind == "pair" and layout.answer is None:
        note(
            f"Taking {layout.text[-1]} as the reference. For the other direction, add a "
            "`reference` column."
        )
        layout = replace(layout, answer=layout.text[-1], text=layout.text[:-1])
    if layout.answer is None and not layout.tags:
        raise InputError(
            "The items have no right answer to mark against.",
            place=run.place,
            fix="Add a column of them, and name it with --gold.",
        )
    names = questions.class_names.get((layout.tags or (layout.answer or "",))[-1], [])
    parts = [parts_of(row, layout) for row in questions.rows]
    references = [[_named(answer, names) for answer in own.answers] or [""] for own in parts]
    if scoring is None:
        sources = [" ".join([*own.texts.values(), *own.contexts.values()]) for own in parts]
        scoring = "accuracy" if layout.options else _usual_scoring(layout, references, sources)
        note(f"Scoring the predictions by {scoring}. --metric overrides that.")
    columns, choices = [], Choices(questions.rows, parts, layout)
    for model, said in run.values.items():
        if scoring == "accuracy" and layout.options:
            columns.append(choices.marked(model, said))
        elif scoring == "span-f1":
            columns.append(_spans(model, said, references, names, run.place))
        else:
            how = "exact-match" if scoring == "accuracy" else scoring
            texts = (_named(as_text(one), names) for one in said)
            columns.append(
                [text_counts(how, *pair) for pair in zip(texts, references, strict=True)]
            )
    return scoring, np.array(columns).transpose(1, 0, 2)


def _named(value: str, names: Sequence[str]) -> str:
    return names[int(value)] if value.isdecimal() and int(value) < len(names) else value


def _tags(values: Sequence[str]) -> list[str]:
    return [
        tag for value in values for leaf in leaves(unpacked(value)) for tag in as_text(leaf).split()
    ]


def _usual_scoring(
    layout: Layout, references: Sequence[Sequence[str]], sources: Sequence[str]
) -> str:
    tags = [tag for own in references[:200] for tag in _tags(own)]
    if layout.tokens or (len(set(tags)) > 1 and all(map(_TAG.fullmatch, tags))):
        return "span-f1"
    lengths = [len(own[0]) for own in references]
    prose = np.median([len(own[0].split()) for own in references]) >= _SENTENCE_WORDS or (
        layout.kind == "pair" and len(layout.text) == 1
    )
    if layout.kind in ("question-answering", "acceptability") or not prose:
        return "exact-match"
    return "rouge-l" if sum(map(len, sources)) > _SUMMARY_RATIO * sum(lengths) else "chrf"


def _spans(
    model: str,
    said: Sequence[Any],
    references: Sequence[Sequence[str]],
    names: Sequence[str],
    place: str,
) -> list[list[float]]:
    counts, misfits = [], 0
    for one, own in zip(said, references, strict=True):
        right, tags = _tags(own), [_named(tag, names) for tag in _tags([as_text(one)])]
        if not all(map(_TAG.fullmatch, right)):
            raise InputError(
                f"The right tags are not O, B-X and I-X: {listing(right, 5)}.",
                place=place,
                fix="Write their names.",
            )
        misfits += len(tags) != len(right)
        counts.append(span_counts(tags if len(tags) == len(right) else [], right))
    if misfits:
        warn(
            f"{model}: {misfits:,} of {len(counts):,} predictions lack a tag for each token, and "
            "count as finding nothing."
        )
    return counts
