"""Hide the columns that would tell an annotator what to expect of an item."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from qa_audit.model.fields import unused_paths
from qa_audit.model.items import Fields
from qa_audit.model.view import ViewSpec
from qa_audit.views.columns import normal_name
from qa_audit.views.kinds import kind_of

_SUSPICION_COLUMN = re.compile(
    r"(^|_)(risk|suspicion|suspicious|suspect|stratum|strata|entropy|error_type)(_|$)"
)
_MODEL_ANSWER_COLUMN = re.compile(
    r"(^|[_/])(pred|prediction|predictions|predicted|model_(answer|output|response)s?|llm|"
    r"(chat)?gpt|claude|gemini|gemma|llama|qwen|mistral|mixtral|deepseek|palmyra|openai|anthropic)(\d|[_.-]|$)"
)
_COLUMNS_OF_A_RESULTS_TABLE = 3


def with_hidden_columns(
    layout: ViewSpec, rows: Sequence[Fields], columns: Collection[str]
) -> ViewSpec:
    """Return the view spec with `columns` hidden. The parts of the item itself are always shown."""
    hidden = [path for path in other_paths(layout, rows) if path in columns]
    shown = tuple(path for path in layout.show if path not in hidden)
    if kind_of(layout).judges_every_column and not shown:
        return layout
    return replace(layout, show=shown, hide=tuple(dict.fromkeys([*layout.hide, *hidden])))


def columns_named_as_signals(layout: ViewSpec, rows: Sequence[Fields]) -> list[str]:
    """Return the columns whose names say that they hold a suspicion or a model's answer."""
    patterns = [_SUSPICION_COLUMN]
    # In an item of no known kind, a model's output may be the very text to judge.
    if not kind_of(layout).judges_every_column:
        patterns.append(_MODEL_ANSWER_COLUMN)
    others = other_paths(layout, rows)
    named = [path for path in others if any(p.search(normal_name(path)) for p in patterns)]
    # In a table of results, the names that are not recognised belong to the results too.
    return others if len(named) >= _COLUMNS_OF_A_RESULTS_TABLE else named


def other_paths(layout: ViewSpec, rows: Sequence[Fields]) -> list[str]:
    """Return the fields that are no question, option, answer or other part of the item itself."""
    parts = replace(layout, show=()).paths
    return list(dict.fromkeys(path for row in rows for path in unused_paths(row, parts)))
