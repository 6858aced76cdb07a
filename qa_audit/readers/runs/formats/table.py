"""Tables of model results: long (a row for each item and model) or wide (a column per model)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from qa_audit.model.errors import InputError, count, listing, shorten
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields, digest
from qa_audit.model.notices import note
from qa_audit.model.text.matching import normalise_cell
from qa_audit.model.text.missing import MISSING_SCORES, is_missing
from qa_audit.readers.runs.column_names import is_result_name
from qa_audit.readers.runs.column_values import as_score
from qa_audit.readers.runs.columns import RunColumns, find_columns
from qa_audit.readers.runs.formats.format import ResultsFile, ResultsFormat
from qa_audit.readers.runs.run import POSITION, Run, RunItem


def recognises(file: ResultsFile) -> bool:
    """Return True. Any file may be a table, and `read` says what is wrong with one that is not."""
    return True


def read(file: ResultsFile) -> Run:
    return read_rows(file, file.rows)


def read_rows(file: ResultsFile, rows: Mapping[str, Fields]) -> Run:
    """Read rows, each under its place in the file, as a long or a wide table."""
    place, options = str(file.path), file.options
    columns = find_columns(list(rows.values()), options, file.item_fields, place)
    if columns.model:
        items, values = _read_long(rows, columns, columns.model, place)
        if options.models:
            values = {model: values[model] for model in values if options.names_model(model)}
    else:
        items, values = _read_wide(rows, columns)
        if len(values) == 1 and is_result_name(columns.values[0]):
            values = {file.default_model: values[columns.values[0]]}
    if not values:
        raise InputError(
            "No model in this table matches --model.",
            place=place,
            fix="Check the spelling of the model's name.",
        )
    measure = columns.values[0] if columns.model else "score"
    run = Run(
        place=place,
        items=_without_false_tasks(items),
        values=values,
        measure=measure if columns.are_scores else None,
        verdict_column=columns.verdict,
        inferred=columns.inferred,
    )
    _note_reading(run, columns, next(iter(rows.values())))
    return _rename_model(run, file.model) if file.model else run


def _without_false_tasks(items: list[RunItem]) -> list[RunItem]:
    """A column `task` that is different for every item describes the items, and groups nothing."""
    if len({item.task for item in items}) < len(items):
        return items
    return [replace(item, task="") for item in items]


def _rename_model(run: Run, model: str) -> Run:
    if len(run.values) > 1:
        raise InputError(
            "This table holds several models, so it cannot have one model's name.",
            place=run.place,
            fix=f"Remove `{model}=` before the name of the file.",
        )
    (values,) = run.values.values()
    return replace(run, values={model: values})


def _note_reading(run: Run, columns: RunColumns, first_row: Fields) -> None:
    kind = "scores" if columns.are_scores else "predictions"
    notice = (
        f"{run.place}: Read the {kind} of {count(len(run.values), 'model')} on "
        f"{count(len(run.items), 'item')}: {listing(run.values, 40)}."
    )
    if columns.gold and not columns.are_scores:
        notice += f" The right answers are in {columns.gold}."
    used_columns = {*columns.ids, *columns.content, *columns.values}
    other_columns = {columns.model, columns.gold, columns.language, columns.verdict, columns.task}
    unused_columns = [name for name in first_row if name not in used_columns | other_columns]
    if unused_columns:
        notice += f" These columns were left out: {listing(unused_columns, 8)}."
    note(notice)


def _read_item(row: Fields, columns: RunColumns, position: int) -> RunItem:
    ids = {column: as_text(row.get(column)).strip() for column in columns.ids}
    return RunItem(
        ids=ids or {POSITION: str(position)},
        content={column: row.get(column) for column in columns.content},
        language=as_text(row.get(columns.language or "")).strip(),
        gold=row.get(columns.gold) if columns.gold else None,
        verdict=as_text(row.get(columns.verdict)).strip() if columns.verdict else None,
        task=as_text(row.get(columns.task or "")).strip(),
    )


def _read_value(row: Fields, column: str, columns: RunColumns, place: str) -> Any:
    """Return a score or a prediction. An empty score is None, but an empty prediction is wrong."""
    value = row.get(column)
    if not columns.are_scores:
        return "" if value is None else value
    score = as_score(value)
    if score is None and not is_missing(as_text(value), MISSING_SCORES):
        raise InputError(
            f"{shorten(as_text(value))!r} is not a score.",
            place=f"{place}, column {column}",
            fix="Write a number, true or false, or leave the cell empty.",
        )
    return score


def _read_wide(
    rows: Mapping[str, Fields], columns: RunColumns
) -> tuple[list[RunItem], dict[str, list[Any]]]:
    items = [_read_item(row, columns, position) for position, row in enumerate(rows.values())]
    values = {
        model: [_read_value(row, model, columns, place) for place, row in rows.items()]
        for model in columns.values
    }
    return items, values


def _read_long(
    rows: Mapping[str, Fields], columns: RunColumns, model_column: str, file_place: str
) -> tuple[list[RunItem], dict[str, list[Any]]]:
    if not columns.ids and not columns.content:
        raise InputError(
            "No column shows which item a row is about.",
            place=file_place,
            fix="Name the column that identifies the item with --item.",
        )
    items: list[RunItem] = []
    positions: dict[str, int] = {}
    values_by_model: dict[str, dict[int, Any]] = {}
    for place, row in rows.items():
        item = _read_item(row, columns, len(items))
        identity = list(map(normalise_cell, item.ids.values())) if columns.ids else item.content
        position = positions.setdefault(digest([identity, item.language, item.task]), len(items))
        if position == len(items):
            items.append(item)
        model = as_text(row.get(model_column)).strip()
        value = _read_value(row, columns.values[0], columns, place)
        if not model or not any(item.ids.values()):
            raise InputError(
                f"This row names no {'item' if model else 'model'}.",
                place=place,
                fix="Fill in the empty cell, or remove the row.",
            )
        first_value = values_by_model.setdefault(model, {}).setdefault(position, value)
        if first_value != value or item.content != items[position].content:
            raise InputError(
                "An earlier row has the same item with another text, or with another result for "
                f"{model}.",
                place=place,
                fix="Give each item a different id, and name that column with --item. If the "
                "model was run several times, keep one row with the mean.",
            )
    return items, {
        model: [values.get(position) for position in range(len(items))]
        for model, values in values_by_model.items()
    }


FORMAT = ResultsFormat(recognises, read)
