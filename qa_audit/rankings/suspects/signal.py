"""Reading a signal for a whole benchmark, from models' results or from a table of scores."""

from collections.abc import Sequence
from dataclasses import replace

from qa_audit.audit.item_view import unclear_keys_error
from qa_audit.model.conditions import Condition, meets_all
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Fields, Item
from qa_audit.model.notices import progress, warn
from qa_audit.model.scale import DEFAULT_SCALE
from qa_audit.model.suspects import Signal
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.rankings.align import join_to_audit
from qa_audit.rankings.choose_tasks import choose_tasks
from qa_audit.rankings.combine import combine_runs
from qa_audit.rankings.questions import Questions
from qa_audit.rankings.suspects.request import SignalRequest
from qa_audit.rankings.suspects.score_table import read_score_table
from qa_audit.rankings.suspects.votes import suspects_from_results
from qa_audit.rankings.verdicts import AuditVerdicts, item_key
from qa_audit.readers.benchmarks.source import Source, as_json
from qa_audit.readers.runs.read import read_runs
from qa_audit.readers.runs.run import Run
from qa_audit.views.check import view_spec_fault
from qa_audit.views.options import settle_keys
from qa_audit.views.recognise import recognise
from qa_audit.views.signals import columns_named_as_signals, other_paths

# About this many rows are read to recognise which field plays which part.
_ROWS_TO_INSPECT = 500


def read_signal(
    name: str, source: Source, where: Sequence[str], view: ViewSpec | None, request: SignalRequest
) -> tuple[list[int], Signal]:
    """Return the rows that meet `where`, and how suspect each of them is."""
    progress(f"Reading {source.place}")
    rows, source_rows = _eligible_rows(source, where)
    some_rows = list(rows.values())[:: max(1, len(rows) // _ROWS_TO_INSPECT)]
    if view is None or view_spec_fault(view, some_rows):
        view = recognise(some_rows, source.class_names)
    signal = read_score_table(request.results, request.options.opening, source_rows)
    if signal is None:
        layout = _with_keys(name, view, list(rows.values()), request.keys)
        signal = _models_signal(name, rows, layout, source, request)
    others = other_paths(view, some_rows)
    if any(column in others for column in signal.columns):
        # A benchmark that holds the signal may hold much that was computed from it.
        columns = others
    else:
        columns = columns_named_as_signals(view, some_rows)
    suspects = [suspect for suspect in signal.suspects if suspect.row in rows]
    suspects.sort(key=lambda suspect: (-suspect.score, suspect.row))
    if unranked := sorted(rows.keys() - {suspect.row for suspect in suspects}):
        warn(
            f"{name}: the signal says nothing about {count(len(unranked), 'item')}, in these rows: "
            f"{listing(unranked, 5)}. They count as the least suspect."
        )
    return list(rows), replace(signal, suspects=tuple(suspects), columns=tuple(columns))


def _eligible_rows(source: Source, where: Sequence[str]) -> tuple[dict[int, Fields], int]:
    conditions = [Condition.parse(text) for text in where]
    rows = {}
    total = 0
    for row, fields in enumerate(source.rows()):
        total += 1
        if meets_all(conditions, fields, row):
            rows[row] = as_json(fields)
    if not rows:
        raise InputError(
            "There are no rows to rank.",
            place=source.place,
            fix="Check that the source has rows and, if you gave --where, that some rows meet it.",
        )
    return rows, total


def _with_keys(name: str, view: ViewSpec, rows: Sequence[Fields], keys: str | None) -> ViewSpec:
    if keys and view.options:
        return replace(view, keys=KeyStyle(keys))
    if view.keys_unsettled:
        view = replace(view, keys=settle_keys(rows, view))
    if view.keys_unsettled:
        raise InputError(
            unclear_keys_error(name, view).cause,
            place=name,
            fix="Say which with --keys: from-0, from-1, letters or text.",
        )
    return view


def _models_signal(
    name: str, rows: dict[int, Fields], layout: ViewSpec, source: Source, request: SignalRequest
) -> Signal:
    keys = {str(row): item_key(Item.from_row(row, fields), layout) for row, fields in rows.items()}
    benchmark = AuditVerdicts(name, DEFAULT_SCALE, keys, {}, population=len(rows))
    first_parts = next(iter(keys.values())).parts
    text_fields = set(first_parts.texts) if first_parts else set()
    runs = _read_answers_if_possible(request, text_fields, has_options=bool(layout.options))
    runs, _ = choose_tasks(runs, [benchmark], request.tasks)
    run = combine_runs(runs, request.partial)
    if run.measure is None and layout.options and not layout.answer:
        raise InputError(
            "The models' answers cannot be compared with the key, since no column of the "
            "benchmark was recognised as the key.",
            place=source.place,
            fix="Rename that column to `answer`. If the keys are in a file, give --answers.",
        )
    positions = join_to_audit([benchmark], run, request.partial).positions
    matched_rows = [int(row) for row in positions]
    questions = Questions([rows[row] for row in matched_rows], layout, source.class_names)
    signal = suspects_from_results(
        run.take(list(positions.values())), questions, matched_rows, request.options.scoring
    )
    return replace(signal, columns=tuple(run.values))


def _read_answers_if_possible(
    request: SignalRequest, text_fields: set[str], *, has_options: bool
) -> list[Run]:
    """Read the results. A log has both scores and answers, and only answers can be counted."""
    options = request.options
    if has_options and not (options.scoring or options.score):
        options = replace(options, prefers_predictions=True)
    return read_runs(request.results, options, text_fields)
