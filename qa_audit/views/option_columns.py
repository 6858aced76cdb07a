"""Find the columns that hold a multiple-choice item's options and its answer key."""

import re
from collections.abc import Iterable
from dataclasses import replace
from string import ascii_lowercase

from qa_audit.model.fields import as_text, leaves
from qa_audit.model.items import ATTACHED_LABEL
from qa_audit.model.view import ItemKind, KeyStyle, ViewSpec
from qa_audit.views.columns import (
    OPTION_COLUMN,
    OPTION_LIST_NAMES,
    Columns,
    find_column,
    find_columns,
    normal_name,
)
from qa_audit.views.options import MISSING_KEYS, gold_positions, option_texts

_KEY_NAMES = (
    ATTACHED_LABEL,
    "answer_key",
    "correct_answer_num",
    "answer_index",
    "answer_idx",
    "answer",
    "correct_answer",
    "correct_option",
    "gold",
    "gold_label",
    "groundtruth_answer",
    "label",
    "correct",
    "target",
    "correct_answers",
    "answer_right_ending",
    "multiple_choice_scores",
    "cop",
    "answer_text",
)
# A column with one of these names is the key only if its values point to options.
_POSSIBLE_KEY = re.compile(
    r"((correct|right|gold|true)_?)?(answer|option|choice|label|solution|ans)s?"
    r"(_?(id|idx|index|indices|key|label|letter|num|number))?|(correct|gold)_(idx|index)|key|ra"
)
# The members of an option that is an object.
_TEXT_MEMBERS = ("text", "atext", "content", "answer", "option")
_LABEL_MEMBERS = ("label", "aid", "key")
_FLAG_MEMBERS = ("is_correct", "isCorrect", "correct", "isAnswer", "label", "labels")
# These fields map each option's text to its score, in BIG-bench and TruthfulQA.
_SCORED_OPTION_NAMES = ("target_scores", "mc1_targets", "mc2_targets")


def find_options(columns: Columns) -> ViewSpec | None:
    """Return a view spec with only the options and the key, or None if there are no options."""
    if options := _separate_option_columns(columns):
        return _with_key(columns, ViewSpec(kind=ItemKind.MULTIPLE_CHOICE, options=options))
    if columns.has_values("question.choices"):
        return _listed_options(columns, "question.choices")
    for column in find_columns(columns.nested, OPTION_LIST_NAMES):
        if columns.has_values(column):
            return _listed_options(columns, column)
    if path := find_column(columns.nested, _SCORED_OPTION_NAMES):
        if columns.has_values(f"{path}.choices"):
            options, key = (f"{path}.choices",), f"{path}.labels"
            return ViewSpec(
                kind=ItemKind.MULTIPLE_CHOICE, options=options, answer=key, keys=KeyStyle.ONE_HOT
            )
        return ViewSpec(kind=ItemKind.MULTIPLE_CHOICE, options=(path,), answer=path)
    if path := find_column(columns.nested, ["answers"]):
        layout = _listed_options(columns, path)
        if _answers_are_options(columns, path, layout):
            return layout
    return None


def _separate_option_columns(columns: Columns) -> tuple[str, ...]:
    """Return columns such as option_a, option_b or choice1, choice2, in the order of their keys."""
    groups_by_stem: dict[str, dict[int, str]] = {}
    for column in columns.flat:
        match = OPTION_COLUMN.fullmatch(normal_name(column))
        # A letter alone names an option, but a number alone does not.
        if match and (match["stem"] or match["key"].isalpha()):
            key = match["key"]
            position = int(key) if key.isdigit() else ascii_lowercase.index(key)
            groups_by_stem.setdefault(match["stem"], {})[position] = column
    for group in sorted(groups_by_stem.values(), key=len, reverse=True):
        has_no_gaps = max(group) - min(group) == len(group) - 1
        if len(group) > 1 and min(group) <= 1 and has_no_gaps:
            return tuple(group[position] for position in sorted(group))
    return ()


def _listed_options(columns: Columns, path: str) -> ViewSpec:
    """Return the options and the key of items that have all their options in one field."""
    text_path = _member_path(columns, path, _TEXT_MEMBERS) or path
    labels = _member_path(columns, path, _LABEL_MEMBERS)
    # In {"A": "Oslo", "B": "Bergen"}, the dict's keys are the labels.
    if labels is None and text_path == path and isinstance(columns.values(path)[0], dict):
        labels = path
    layout = ViewSpec(kind=ItemKind.MULTIPLE_CHOICE, options=(text_path,), option_labels=labels)
    layout = _with_key(columns, layout)
    # With two options, the scores 0 and 1 could be taken for positions.
    if layout.answer == "multiple_choice_scores":
        return replace(layout, keys=KeyStyle.ONE_HOT)
    if _key_marks_options(columns, layout, layout.possible_key_styles):
        return layout
    # Each option may say itself whether it is right, as in MultiRC.
    for member in _FLAG_MEMBERS:
        flagged_layout = replace(layout, answer=f"{path}.{member}", option_labels=None)
        if _key_marks_options(columns, flagged_layout, [KeyStyle.ONE_HOT]):
            return replace(flagged_layout, keys=KeyStyle.ONE_HOT)
    return layout


def _member_path(columns: Columns, path: str, members: Iterable[str]) -> str | None:
    paths = (f"{path}.{member}" for member in members)
    return next(filter(columns.has_values, paths), None)


def _with_key(columns: Columns, layout: ViewSpec) -> ViewSpec:
    """Add the key: a column that points to options, or else a filled one, or else an empty one."""
    option_columns = {path.partition(".")[0] for path in layout.options} | set(layout.options)
    others = [column for column in columns.all if column not in option_columns]
    named_keys = find_columns(others, _KEY_NAMES)
    if ATTACHED_LABEL in named_keys:
        return replace(layout, answer=ATTACHED_LABEL)
    possible_keys = [column for column in others if _POSSIBLE_KEY.fullmatch(normal_name(column))]
    for key in named_keys + possible_keys:
        if _key_marks_options(columns, replace(layout, answer=key), layout.possible_key_styles):
            return replace(layout, answer=key)
    filled_keys = [key for key in named_keys if _is_filled(columns, key)]
    return replace(layout, answer=next(iter(filled_keys + named_keys), None))


def _is_filled(columns: Columns, key: str) -> bool:
    return any(as_text(value).strip() not in MISSING_KEYS for value in leaves(columns.values(key)))


def _key_marks_options(columns: Columns, layout: ViewSpec, styles: Iterable[KeyStyle]) -> bool:
    """Return whether the key, read in one of these styles, marks an option in most rows."""
    for style in styles:
        styled_layout = replace(layout, keys=style)
        marked_count = sum(bool(gold_positions(row, styled_layout)) for row in columns.rows)
        if marked_count > len(columns.rows) / 2:
            return True
    return False


def _answers_are_options(columns: Columns, path: str, layout: ViewSpec) -> bool:
    """Return whether a column called `answers` holds options. It often holds only right answers."""
    if columns.has_values(f"{path}.answer_start"):
        return False
    if columns.has_values(f"{path}.a") or columns.has_values(f"{path}.A"):
        return True
    # MultiRC's test set has no labels.
    if columns.has_values(f"{path}.idx") and columns.has_values("passage.text"):
        return True
    with_choice = sum(len(set(option_texts(row, layout))) > 1 for row in columns.rows)
    if layout.answer is None or with_choice <= len(columns.rows) / 2:
        return False
    styles = list(layout.possible_key_styles)
    # An `answer` that is one of the `answers` may be the usual one among several right ones.
    if not normal_name(layout.answer).startswith(("correct", "right")):
        styles.remove(KeyStyle.TEXT)
        if _key_marks_options(columns, layout, [KeyStyle.TEXT]):
            return False
    return _key_marks_options(columns, layout, styles)
