"""Run the checks on a benchmark's source, for the commands `screen` and `clean`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from qa_audit.checks.batch import check_batch
from qa_audit.checks.benchmark import Screening, combine_batches
from qa_audit.checks.item import ItemChecks
from qa_audit.checks.media import MediaChecks
from qa_audit.checks.processes import map_on_every_core
from qa_audit.checks.scripts import script_code
from qa_audit.checks.view_spec import view_spec_for_checks
from qa_audit.model.conditions import Condition, meets_all
from qa_audit.model.errors import InputError
from qa_audit.model.items import Fields
from qa_audit.model.notices import note, progress
from qa_audit.model.parameters import DEFAULT_SEED
from qa_audit.model.parts import Parts
from qa_audit.model.view import ViewSpec
from qa_audit.readers.benchmarks.source import Source, as_json
from qa_audit.readers.media import BROKEN, MISSING, MediaReader
from qa_audit.sampling.draw import draw
from qa_audit.sampling.where import matching_rows
from qa_audit.views.kinds import kind_of

_KEY_CHECK = "key-not-an-option"
_USUAL_ROW_COUNT = 500
# About this much text goes to a core at a time.
_BATCH_CHARACTERS = 500_000
_MAX_BATCH_ROWS = 1000
_MAX_BATCH_ROWS_WITH_MEDIA = 50


def screen_source(
    source: Source,
    media_reader: MediaReader,
    where: Sequence[str],
    view: ViewSpec | None,
    keys: str | None = None,
    scripts: Sequence[str] = (),
) -> Screening:
    """Check every row of a source that meets the conditions in `where`.

    A random sample of the rows is read first, to learn what is usual in the benchmark.

    Args:
        source: The benchmark's rows.
        media_reader: Finds the pictures and sounds that the rows name.
        where: Conditions, written as for --where.
        view: The configured view spec. If there is none that fits, one is recognised from the rows.
        keys: The style of the answer keys, if the user gave one.
        scripts: The scripts to expect. By default, each column's usual scripts are expected.
    """
    script_codes = [_require_script_code(name) for name in scripts]
    progress(f"Reading {source.place}")
    conditions = [Condition.parse(text) for text in where]
    usual_rows = _draw_usual_rows(source, conditions)
    batch_size = min(
        _MAX_BATCH_ROWS, 1 + _BATCH_CHARACTERS * len(usual_rows) // len(str(usual_rows))
    )
    media = MediaChecks.for_rows(media_reader, usual_rows)
    if media.columns:
        usual_rows = [media.check(fields)[0] for fields in usual_rows]
        batch_size = min(batch_size, _MAX_BATCH_ROWS_WITH_MEDIA)
    layout = view_spec_for_checks(usual_rows, source.class_names, view, keys)
    layout = _with_media_as_content(layout, media.columns)
    kind = kind_of(layout)
    usual_items = [kind.parts(fields, layout) for fields in usual_rows]
    _note_checked_columns(layout, usual_items[0])
    checks = ItemChecks(usual_items, kind, script_codes, check_keys=layout.keys is not None)
    if kind.has_written_answer and layout.context and not checks.is_extractive:
        note("Many answers are not quoted from their context, so they are not looked for there.")
    progress(f"Screening {source.place}")
    work = partial(check_batch, checks, media, layout)
    screening = combine_batches(map_on_every_core(work, _batches(source, conditions, batch_size)))
    hidden_faults = _hidden_faults(layout, view, checks)
    not_run = _checks_that_do_not_apply(layout, checks) | hidden_faults
    if not media.columns:
        not_run |= dict.fromkeys((MISSING, BROKEN), "no pictures or sounds were found")
    return replace(screening, not_run=not_run, may_hide_faults=tuple(hidden_faults))


def _with_media_as_content(layout: ViewSpec, columns: Sequence[str]) -> ViewSpec:
    """Add the media to the context, since the same question about two pictures is two items."""
    checked = (*replace(layout, show=()).paths, *kind_of(layout).judged_paths(layout))
    return replace(layout, context=(*layout.context, *(c for c in columns if c not in checked)))


def _checks_that_do_not_apply(layout: ViewSpec, checks: ItemChecks) -> dict[str, str]:
    reasons = {}
    if not (layout.options and layout.answer):
        reasons[_KEY_CHECK] = "no options with an answer key were found"
    if not layout.options:
        reasons["repeated-option"] = "no options were found"
    if not checks.is_extractive:
        reason = "the answers are not quoted from a context"
        reasons |= {"answer-not-in-context": reason, "wrong-offset": reason}
    return reasons


def _hidden_faults(layout: ViewSpec, view: ViewSpec | None, checks: ItemChecks) -> dict[str, str]:
    """Return the checks that should apply but cannot, perhaps because the benchmark is broken."""
    if view and view.answer and not layout.answer:
        reason = "the answers that the benchmark's view names are gone"
    elif view and view.options and not layout.options:
        reason = "the options that the benchmark's view names are gone"
    elif layout.answer and checks.lacks_answers:
        reason = "half of the answers or more are empty"
    elif layout.keys_unsettled:
        return {_KEY_CHECK: "the answer keys could not be read"}
    else:
        return {}
    return dict.fromkeys(["empty", _KEY_CHECK] if layout.options else ["empty"], reason)


def _require_script_code(name: str) -> str:
    code = script_code(name)
    if code is None:
        raise InputError(
            f"There is no script called {name}.",
            fix="Give --script an ISO 15924 code, such as Latn, Cyrl or Arab.",
        )
    return code


def _draw_usual_rows(source: Source, conditions: Sequence[Condition]) -> list[Fields]:
    """Return random rows from the whole source. Its start may hold only one subject or language."""
    if conditions:
        row_numbers, _, _ = matching_rows(source, conditions)
    else:
        row_numbers = range(source.count())
    if not row_numbers:
        raise InputError(
            "There are no rows to screen.",
            place=source.place,
            fix="Check that the source has rows and, if you gave --where, that some rows meet it.",
        )
    positions = draw(len(row_numbers), _USUAL_ROW_COUNT, DEFAULT_SEED)
    return source.take([row_numbers[position] for position in positions])


def _note_checked_columns(layout: ViewSpec, item: Parts) -> None:
    columns = [*item.texts, *item.contexts, *layout.options, *layout.tags[-1:]]
    if layout.answer:
        columns.append(layout.answer)
    note(f"The items are read as {layout.kind} items, from the columns {', '.join(columns)}.")


def _batches(
    source: Source, conditions: Sequence[Condition], size: int
) -> Iterator[list[tuple[int, Fields]]]:
    """Yield the rows that meet the conditions, with their numbers."""
    rows = (
        (row, _without_nan(fields))
        for row, fields in enumerate(source.rows())
        if meets_all(conditions, fields, row)
    )
    return iter(lambda: list(islice(rows, size)), [])


def _without_nan(fields: Fields) -> Fields:
    """Return the fields with None for NaN, which is how pandas writes a missing text."""
    # Converting is slow, so rows without any float are left alone.
    return as_json(fields) if float in map(type, fields.values()) else fields
