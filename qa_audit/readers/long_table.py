"""Ratings with a row for each: item, rater, label."""

from dataclasses import dataclass

import pandas as pd

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale
from qa_audit.readers.grid import Grid
from qa_audit.readers.labels import ReadOptions, labels_of, share_in_scale
from qa_audit.readers.repeats import latest_answers

ITEM = ("item", "item_id", "unit", "unit_id", "task_id", "id", "row", "subject", "task")
RATER = ("rater", "rater_id", "annotator", "annotator_id", "coder", "worker", "worker_id", "judge")
VALUE = ("label", "verdict", "rating", "value", "score", "judgement", "judgment")


@dataclass(frozen=True)
class LongColumns:
    item: tuple[int, ...]
    rater: int
    value: int
    benchmark: int | None


def long_columns(grid: Grid, options: ReadOptions) -> LongColumns | None:
    """The columns of a long table, or None if nothing says that this is one."""
    rater = grid.require(options.rater, "--rater") if options.rater else grid.find(*RATER)
    value = grid.require(options.value, "--value") if options.value else None
    if value is None and (rater is not None or options.layout == "long"):
        value = _value_column(grid, options)
    asked = options.layout == "long" or options.rater or options.value
    if not asked and (rater is None or value is None):
        return None
    item = item_columns(grid, options, ITEM)
    if not item or rater is None or value is None:
        missing = "--rater" if rater is None else "--value" if value is None else "--item"
        raise InputError(
            f"Cannot tell which column is the {missing[2:]}.",
            place=grid.place,
            fix=f"Give {missing} one of {listing(grid.header, 30)}.",
        )
    benchmark = grid.find("benchmark")
    return LongColumns(item, rater, value, None if benchmark in item else benchmark)


def _value_column(grid: Grid, options: ReadOptions) -> int | None:
    """A benchmark's own `label` often stands beside the raters' `verdict`."""
    found = [at for at in map(grid.find, VALUE) if at is not None]
    for scale in (options.scale,) if options.scale else options.known_scales:
        fitting = [at for at in found if share_in_scale(grid.column(at), scale) >= 0.5]
        found = fitting or found
    if len(found) > 1:
        raise InputError(
            f"The labels could be in any of {listing(grid.header[at] for at in found)}.",
            place=grid.place,
            fix="Say which with --value.",
        )
    return found[0] if found else None


def _rater_names(grid: Grid, at: int) -> "pd.Categorical[str]":
    """Names that differ only in letter case are one person's, in the first spelling."""
    codes, names = pd.factorize(grid.column(at))
    spelling: dict[str, str] = {}
    kept = [spelling.setdefault(name.casefold(), name) for name in names]
    merged = [
        f"{name} is {first}" for name, first in zip(names, kept, strict=True) if name != first
    ]
    if merged:
        warn(f"{grid.place}: letter case aside, the rater {listing(merged, 5)}.")
    places, distinct = pd.factorize(pd.Index(kept, dtype=str))
    return pd.Categorical.from_codes(places[codes], distinct)


def item_columns(grid: Grid, options: ReadOptions, usual: tuple[str, ...]) -> tuple[int, ...]:
    if options.item:
        return tuple(grid.require(name, "--item") for name in options.item)
    found = grid.find(*usual)
    return () if found is None else (found,)


def item_keys(grid: Grid, columns: tuple[int, ...]) -> "pd.Series[str]":
    """One text key per row. The unit separator joins the parts of a compound key."""
    keys = grid.column(columns[0])
    for at in columns[1:]:
        keys = keys + "\x1f" + grid.column(at)
    return keys


def require_filled(grid: Grid, at: int, rated: "pd.Series[bool]") -> None:
    blank = rated & (grid.column(at) == "")
    if blank.any():
        raise InputError(
            "This cell is empty, so the rating in its row belongs nowhere.",
            place=grid.at(blank.idxmax(), at),
            fix="Fill it in, or remove the row.",
        )


def read_long(grid: Grid, columns: LongColumns, scale: Scale) -> list[Ratings]:
    table = pd.DataFrame(
        {
            "item": item_keys(grid, columns.item),
            "rater": _rater_names(grid, columns.rater),
            "label": labels_of(grid, columns.value, scale),
        }
    )
    rated = table["label"].notna()
    used = [*columns.item, columns.rater, columns.value]
    used += [] if columns.benchmark is None else [columns.benchmark]
    for at in (columns.item[0], columns.benchmark):
        if at is not None:
            require_filled(grid, at, rated)
    names = tuple(grid.header[at] for at in columns.item)
    unused = [name for at, name in enumerate(grid.header) if at not in used]
    note(
        f"{grid.place}: long table, with items in {' + '.join(names)}, raters in "
        f"{grid.header[columns.rater]} and labels in {grid.header[columns.value]}."
        + (f" Columns left out: {listing(unused, 30)}." if unused else "")
        + (f" {count(int((~rated).sum()), 'row')} without a label." if not rated.all() else "")
    )
    anonymous = rated & (table["rater"] == "")
    if anonymous.any():
        warn(f"{grid.place}: {count(int(anonymous.sum()), 'rating')} without a rater set aside.")
    table = table[rated & ~anonymous]
    parts = [(grid.name, table)]
    if columns.benchmark is not None:
        benchmarks = grid.column(columns.benchmark)[rated & ~anonymous]
        parts = [(str(name), part) for name, part in table.groupby(benchmarks, sort=False)]
    return [Ratings(name, scale, latest_answers(part, scale, grid), names) for name, part in parts]
