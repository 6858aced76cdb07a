"""Decide which columns the checks read, and how they read the answer keys."""

from collections.abc import Sequence
from dataclasses import replace

from qa_audit.model.fields import as_text, lookup
from qa_audit.model.items import Fields
from qa_audit.model.notices import warn
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.views.check import view_spec_fault
from qa_audit.views.kinds import kind_of
from qa_audit.views.options import gold_positions, settle_keys
from qa_audit.views.parts import parts_of
from qa_audit.views.recognise import recognise

# Columns that name the word of a sentence that the question is about.
_TARGET_WORD_COLUMNS = (
    "word",
    "lemma",
    "target_word",
    "pronoun",
    "aspect",
    "entity",
    "span1_text",
    "span2_text",
)


def view_spec_for_checks(
    rows: Sequence[Fields],
    class_names: dict[str, list[str]],
    configured_layout: ViewSpec | None,
    keys: str | None,
) -> ViewSpec:
    """Return the configured view spec if it fits the rows, or else a recognised one.

    Its key style is filled in if possible. Other columns that are part of the item are added to
    its context, so that two items which differ only there are not taken for duplicates.
    """
    fault = view_spec_fault(configured_layout, rows) if configured_layout else None
    if fault:
        warn(
            f"The benchmark's view in qa-audit.toml does not fit its items. {fault} The checks "
            "ignore that view, and choose the columns themselves. Correct the view, or delete it."
        )
    layout = configured_layout if configured_layout and not fault else recognise(rows, class_names)
    if keys:
        layout = replace(layout, keys=KeyStyle(keys))
    if layout.keys_unsettled:
        layout = replace(layout, keys=settle_keys(rows, layout) or _only_likely_style(rows, layout))
    if layout.keys_unsettled:
        styles = ", ".join(_explain_style(style) for style in layout.possible_key_styles)
        warn(
            "The answer keys are not checked, because the data does not show how "
            f"`{layout.answer}` names the correct option. Give --keys with one of these styles: "
            f"{styles}."
        )
    return replace(layout, context=layout.context + _other_content_columns(rows, layout))


def _explain_style(style: KeyStyle) -> str:
    return style if style == style.description else f"{style} ({style.description})"


def _only_likely_style(rows: Sequence[Fields], layout: ViewSpec) -> KeyStyle | None:
    """Return the key style that can read over half of the keys, or else a tenth, without a rival.

    This asks less than `settle_keys` does, because bad keys are among the faults to be found.
    Styles that mark the same options in every row are not rivals.
    """
    style_by_positions = {
        tuple(tuple(gold_positions(row, replace(layout, keys=style))) for row in rows): style
        for style in layout.possible_key_styles
    }
    for needed_share in (0.5, 0.1):
        likely_styles = [
            style
            for positions, style in style_by_positions.items()
            if len(positions) - positions.count(()) > needed_share * len(rows)
        ]
        if likely_styles:
            return likely_styles[0] if len(likely_styles) == 1 else None
    return None


def _other_content_columns(rows: Sequence[Fields], layout: ViewSpec) -> tuple[str, ...]:
    """Return the columns in `show` that are content, such as a dialogue but not a subject."""
    if kind_of(layout).judges_every_column:
        return ()
    items = (parts_of(row, layout) for row in rows)
    contents = {as_text([item.texts, item.contexts, sorted(item.options)]) for item in items}
    items_look_alike = len(contents) < len(rows) / 2
    return tuple(
        path for path in layout.show if _is_content(rows, path, items_look_alike=items_look_alike)
    )


def _is_content(rows: Sequence[Fields], path: str, *, items_look_alike: bool) -> bool:
    if path.lower() in _TARGET_WORD_COLUMNS:
        return True
    values = {as_text(lookup(row, path)) for row in rows}
    if items_look_alike:
        # The known parts do not tell the items apart, so any column that varies must do it.
        return len(values) > 1
    texts = [value for value in values if not _looks_like_an_id(value)]
    return len(texts) > len(rows) / 4 and max(map(len, texts)) > 3


def _looks_like_an_id(value: str) -> bool:
    return " " not in value and any(character.isdigit() for character in value)
