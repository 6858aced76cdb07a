"""Marks models' answers to multiple-choice items."""

from collections.abc import Sequence
from typing import Any

from qa_audit.model.errors import InputError, listing
from qa_audit.model.fields import as_text, lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.notices import note, warn
from qa_audit.model.parts import Parts
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.views.options import gold_positions

# About this many of a model's answers are read to find its style.
_ANSWERS_TO_INSPECT = 500
# If more than one answer in this many names no option, the note about it becomes a warning.
_WARN_ABOVE_ONE_IN = 20


class ChoiceMarker:
    """Finds the option that an answer names, whether by letter, number, label or text."""

    def __init__(self, rows: Sequence[Fields], parts: Sequence[Parts], layout: ViewSpec) -> None:
        self._parts = parts
        self._benchmark_style = layout.keys
        self._option_labels = [
            parse_if_printed(lookup(row, layout.option_labels or "")) for row in rows
        ]
        styles: list[KeyStyle] = [style for style in KeyStyle if style != KeyStyle.ONE_HOT]
        if not layout.option_labels:
            styles.remove(KeyStyle.LABELS)
        self._layouts = {
            style: ViewSpec(
                options=("options",), option_labels="labels", answer="answer", keys=style
            )
            for style in styles
        }
        # Most models give an item one of the same few answers, so each is read only once.
        self._cache: dict[tuple[KeyStyle, int, str], list[int]] = {}

    def mark(self, model: str, predictions: Sequence[Any]) -> list[bool]:
        """Return whether each of a model's answers is right."""
        return [
            bool(options) and set(options) <= set(parts.gold)
            for options, parts in zip(self.choices(model, predictions), self._parts, strict=True)
        ]

    def choices(self, model: str, predictions: Sequence[Any]) -> list[list[int]]:
        """Return the positions of the options that each of a model's answers names.

        All of them are read in one style, so a stray `2` among letters names nothing.
        """
        answers = list(map(as_text, predictions))
        style = self._answer_style(model, answers)
        chosen = [self._named_options(style, item, answer) for item, answer in enumerate(answers)]
        _report_unreadable_answers(model, answers, chosen)
        return chosen

    def _answer_style(self, model: str, answers: Sequence[str]) -> KeyStyle:
        """Return the style in which most answers name an option. The benchmark's wins a tie."""
        items = range(0, len(answers), max(1, len(answers) // _ANSWERS_TO_INSPECT))
        readable = {
            style: sum(bool(self._named_options(style, item, answers[item])) for item in items)
            for style in self._layouts
        }
        best_styles = [style for style in readable if readable[style] == max(readable.values())]
        if self._benchmark_style and self._benchmark_style in best_styles:
            return self._benchmark_style
        if KeyStyle.FROM_0 in best_styles and KeyStyle.FROM_1 in best_styles:
            raise InputError(
                f"The answers of {model} are numbers, and they could count the options from 0 or "
                "from 1.",
                fix="Write them as letters: A for the first option, B for the second, and so on.",
            )
        return best_styles[0]

    def _named_options(self, style: KeyStyle, item: int, answer: str) -> list[int]:
        key = (style, item, answer)
        if key not in self._cache:
            fields = {
                "options": self._parts[item].options,
                "labels": self._option_labels[item],
                "answer": answer,
            }
            self._cache[key] = gold_positions(fields, self._layouts[style])
        return self._cache[key]


def _report_unreadable_answers(
    model: str, answers: Sequence[str], chosen: Sequence[list[int]]
) -> None:
    unreadable = [
        repr(answer) for answer, options in zip(answers, chosen, strict=True) if not options
    ]
    if not unreadable:
        return
    message = (
        f"{len(unreadable):,} of the {len(answers):,} answers of {model} name no option, so they "
        f"count as wrong: {listing(dict.fromkeys(unreadable), 3)}."
    )
    if len(unreadable) > len(answers) / _WARN_ABOVE_ONE_IN:
        warn(message)
    else:
        note(message)
