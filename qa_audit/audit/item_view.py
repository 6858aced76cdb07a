"""Choosing and checking the view: how a sample's items are shown to annotators."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from qa_audit.model.conditions import Condition, meets_all
from qa_audit.model.errors import InputError, command_line, count, listing
from qa_audit.model.fields import is_empty, lookup
from qa_audit.model.items import Fields, Sample
from qa_audit.model.notices import warn
from qa_audit.model.view import ViewSpec
from qa_audit.readers.benchmarks.source import Source, as_json
from qa_audit.sampling.draw import SMALL_SAMPLE
from qa_audit.views.check import view_spec_fault
from qa_audit.views.options import gold_positions, settle_keys
from qa_audit.views.recognise import recognise, with_attached_label
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG

# How many rows of the source are read to find out how its answer keys point to options.
_ROWS_FOR_KEYS = 20_000


def choose_view_spec(sample: Sample, source: Source, configured: ViewSpec | None) -> ViewSpec:
    """Return the view for a new sample: the configured one, or else the recognised one.

    If the view does not say how answer keys point to options, the data decides where it can.
    """
    rows = sample.shown_rows
    view = with_attached_label(configured or recognise(rows, sample.manifest.class_names), rows)
    if not view.keys_unsettled:
        _warn_if_keys_look_wrong(sample.manifest.name, rows, view)
        return view
    # A handful of items can mislead, so for a small sample the whole benchmark decides.
    keys = settle_keys(rows, view) if len(rows) >= SMALL_SAMPLE else None
    if not keys:
        keys = settle_keys(islice(_eligible_rows(sample, source), _ROWS_FOR_KEYS), view)
    return replace(view, keys=keys)


def usable_view_spec(config: Config, sample: Sample) -> ViewSpec:
    """Return the view of a stored sample. Raise an InputError if it cannot be shown."""
    name = sample.manifest.name
    rows = sample.shown_rows
    configured = config.benchmarks[name].view
    view = configured or recognise(rows, sample.manifest.class_names)
    check_view_spec(view, sample)
    if view.keys_unsettled and configured is None:
        view = replace(view, keys=settle_keys(rows, view))
    if view.keys_unsettled:
        raise unclear_keys_error(name, view)
    return view


def check_view_spec(view: ViewSpec, sample: Sample) -> None:
    """Raise an InputError if the view does not fit the sample's items."""
    fault = view_spec_fault(view, sample.shown_rows)
    if fault:
        raise InputError(
            fault,
            place=_view_place(sample.manifest.name),
            fix="Correct that section. If you delete it, qa-audit chooses the view again.",
        )


def unclear_keys_error(benchmark: str, view: ViewSpec) -> InputError:
    """Return the error that asks how a benchmark's answer keys point to its options."""
    return InputError(
        f"The data does not show how the key in `{view.answer}` points to an option. "
        "It may count from 0 or from 1, or mean something else.",
        place=_view_place(benchmark),
        fix='Add keys = "from-0", "from-1", "letters" or "text" there, or run `qa-audit sample` '
        "again with --keys.",
    )


def warn_about_keys(sample: Sample, view: ViewSpec) -> None:
    """Warn if annotators would see options of which none is marked as right."""
    name = sample.manifest.name
    if view.keys_unsettled:
        warn(f"{unclear_keys_error(name, view)} The benchmark cannot be pushed until then.")
    elif not view.options:
        return
    elif all(is_empty(lookup(item.fields, view.answer or "")) for item in sample.items):
        warn(
            f"{name}: no option is marked, because no column with answer keys was found. If the "
            f"keys are in a file of their own, run `qa-audit sample {command_line([name])} "
            f"--answers FILE`. If a column holds them, name it as `answer` in {_view_place(name)}."
        )
    elif rows := [item.row for item in sample.items if not gold_positions(item.fields, view)]:
        warn(
            f"{name}: no option is marked in {count(len(rows), 'item')}: rows {listing(rows)}. "
            "Their answer keys match none of their options."
        )


def _view_place(benchmark: str) -> str:
    return f"{CONFIG}, [benchmarks.{benchmark}.view]"


def _eligible_rows(sample: Sample, source: Source) -> Iterator[Fields]:
    conditions = [Condition.parse(text) for text in sample.manifest.where]
    for row, fields in enumerate(source.rows()):
        if meets_all(conditions, fields, row):
            yield as_json(fields)


def _warn_if_keys_look_wrong(benchmark: str, rows: list[Fields], view: ViewSpec) -> None:
    if not (view.options and view.answer):
        return
    likely_keys = settle_keys(rows, view)
    if not likely_keys:
        return
    likely_view = replace(view, keys=likely_keys)
    if any(gold_positions(row, view) != gold_positions(row, likely_view) for row in rows):
        warn(
            f"{benchmark}: the keys are set to {view.keys}, but these items look like "
            f"{likely_keys}, so the wrong options may be marked as correct. To change the "
            f"setting, sample again with --keys {likely_keys}."
        )
