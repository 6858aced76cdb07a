"""Recognise a benchmark's kind of item from its columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

from qa_audit.model.fields import as_text, leaves, lookup, unused_paths
from qa_audit.model.items import ATTACHED_LABEL, Fields
from qa_audit.model.media.markers import holds_media
from qa_audit.model.view import ViewSpec
from qa_audit.views.columns import Columns, find_column, find_columns, normal_name
from qa_audit.views.kinds import REGISTRY, kind_of

# Ids, links, dates and columns without a name. Annotators do not need them.
_BOOKKEEPING_COLUMN = re.compile(
    r"(.*_)?(id|idx|ind|index|uid|qid|guid|uuid|url|link|split|split_type|number|date)"
    r"|ds|dialect|lang|language|changed|unnamed:_\d+|"
)
_CODE_COLUMNS: tuple[str, ...] = (
    "code",
    "canonical_solution",
    "starter_code",
    "source_code",
    "buggy_solution",
    "declaration",
    "test_list",
    "test_setup_code",
    "challenge_test_list",
    "sql",
)


def recognise(rows: Sequence[Fields], class_names: dict[str, list[str]]) -> ViewSpec:
    """Return the view spec that the rows' columns suggest.

    The key style is left unset, unless the layout fixes it. `settle_keys` finds it.
    """
    columns = Columns(rows, class_names)
    suggestions = (kind.recognise(columns) for kind in REGISTRY)
    layout = next(suggestion for suggestion in suggestions if suggestion is not None)
    layout = with_attached_label(layout, rows)
    layout = replace(
        layout, show=_columns_to_show(rows, layout), lists=tuple(columns.printed_lists)
    )
    return replace(layout, code=_code_columns(columns, layout))


def _code_columns(columns: Columns, layout: ViewSpec) -> tuple[str, ...]:
    """Return the shown columns whose names, as in HumanEval and MBPP, say that they hold code."""
    names = _CODE_COLUMNS
    if find_column(columns.all, ["entry_point", "canonical_solution"]):
        names += ("prompt", "test")
    elif not find_column(columns.all, ["test_list"]):
        # A column that is called `code` may as well hold the code of a language or a subject.
        is_code = any("\n" in as_text(cell) for cell in columns.values("code"))
        names = tuple(name for name in names if is_code or name != "code")
    return tuple(column for column in find_columns(columns.all, names) if column in layout.paths)


def with_attached_label(layout: ViewSpec, rows: Sequence[Fields]) -> ViewSpec:
    """Return the view spec with any answers from --answers in place of its own."""
    if ATTACHED_LABEL in layout.paths or not any(ATTACHED_LABEL in row for row in rows):
        return layout
    return replace(layout, answer=ATTACHED_LABEL, answer_start=None, keys=None)


def _columns_to_show(rows: Sequence[Fields], layout: ViewSpec) -> tuple[str, ...]:
    """Return the columns that have no part in the view spec yet, but are worth reading."""
    kind = kind_of(layout)
    unused_columns = dict.fromkeys(path for row in rows for path in unused_paths(row, layout.paths))
    useful_columns = tuple(
        column
        for column in unused_columns
        if any(holds_media(lookup(row, column)) for row in rows)
        or (
            not _BOOKKEEPING_COLUMN.fullmatch(normal_name(column))
            and column not in kind.folded_columns
            and not any(_is_part_of(rows, column, question) for question in layout.question)
        )
    )
    if not useful_columns and kind.judges_every_column:
        # Otherwise the annotator would see nothing at all.
        return tuple(unused_columns)
    return useful_columns


def _is_part_of(rows: Sequence[Fields], column: str, whole_column: str) -> bool:
    """Return whether a column only repeats a piece of another, as `ctx_a` does of `ctx`."""
    if not normal_name(column).startswith(normal_name(whole_column)):
        return False
    return all(
        as_text(piece).strip() in as_text(row.get(whole_column))
        for row in rows
        for piece in leaves(row.get(column))
    )
