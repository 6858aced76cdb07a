"""Ratings with a row for each item and a column for each rater."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale, as_number, fold
from qa_audit.readers.grid import Grid
from qa_audit.readers.labels import ReadOptions, is_gap, labels_of, tally
from qa_audit.readers.long_table import ITEM, item_columns, item_keys, require_filled
from qa_audit.readers.repeats import latest_answers

_TOTALS = r"(grand )?(totals?|sums?|means?|averages?|avg)\s*:?"
_RATER_NAME = re.compile(r"(rater|annotator|coder|judge|observer)s?[\W_]*\w{0,3}", re.IGNORECASE)


def named(grid: Grid, scale: Scale | None) -> Grid:
    """Take the first row for names only where it differs in kind from the rest."""
    body = grid.with_header()
    if grid.has_header:
        return body
    as_data = as_names = 0
    for at, cell in enumerate(grid.first_row):
        values = {fold(value) for value in tally(body.column(at).iloc[:500], scale)}
        if is_gap(cell, scale) or not values:
            continue
        if scale is not None:
            labels = {fold(label) for label in scale.labels}
            holds_labels, same_kind = bool(values & labels), fold(cell) in labels
        elif all(as_number(value) is not None for value in values):
            holds_labels, same_kind = True, as_number(cell) is not None
        else:
            holds_labels, same_kind = len(values) < len(body.cells) / 2, fold(cell) in values
        as_data += holds_labels and same_kind
        as_names += holds_labels and not same_kind
    return grid.without_header() if as_data > as_names else body


def without_totals(grid: Grid, scale: Scale | None = None) -> Grid:
    last = grid.cells.tail(5)
    totals = last.index[last.iloc[:, 0].str.strip().str.fullmatch(_TOTALS, case=False)]
    if scale is not None and as_number(scale.labels[0]) is None:
        # In a word list, "mean" is an item like any other.
        totals = totals[[not any(map(scale.match, last.loc[row])) for row in totals]]
    if totals.empty:
        return grid
    warn(f"{grid.place}: left out the totals in row {listing(totals)}.")
    return replace(grid, cells=grid.cells.drop(totals))


def read_wide(grid: Grid, raters: list[int], scale: Scale, options: ReadOptions) -> list[Ratings]:
    _check_orientation(grid, raters, options)
    names = [grid.header[at] for at in raters]
    twice = [name for name, times in Counter(names).items() if times > 1]
    if twice:
        raise InputError(
            f"Two rater columns are named {twice[0]}.",
            place=grid.place,
            fix="Give each its own name.",
        )
    codes = np.column_stack([labels_of(grid, at, scale).codes for at in raters])
    rated = pd.Series((codes >= 0).any(axis=1), grid.cells.index)
    benchmark = grid.find("benchmark")
    item = _item_columns(grid, options, rated, benchmark)
    for at in (*item[:1], *([] if benchmark is None else [benchmark])):
        require_filled(grid, at, rated)
    keys = item_keys(grid, item) if item else pd.Series(range(len(codes))).astype(str)
    rows, columns = np.nonzero(codes >= 0)
    table = pd.DataFrame(
        {
            "item": keys.array.take(rows),
            "rater": pd.Categorical.from_codes(columns, pd.Index(names)),
            "label": pd.Categorical.from_codes(codes[rows, columns], pd.Index(scale.labels)),
        },
        index=grid.cells.index[rows],
    )
    key = tuple(grid.header[at] for at in item)
    unused = [name for at, name in enumerate(grid.header) if at not in (*raters, *item, benchmark)]
    note(
        f"{grid.place}: wide table, with raters in {listing(names)} and items "
        + (f"in {' + '.join(key)}." if key else "by row.")
        + (f" Columns left out: {listing(unused, 30)}." if unused else "")
        + (f" {count(int((~rated).sum()), 'row')} without a label." if not rated.all() else "")
    )
    parts = [(grid.name, table)]
    if benchmark is not None:
        groups = table.groupby(grid.column(benchmark).to_numpy()[rows], sort=False)
        parts = [(str(name), part) for name, part in groups]
    return [Ratings(name, scale, latest_answers(part, scale, grid), key) for name, part in parts]


def _item_columns(
    grid: Grid, options: ReadOptions, rated: "pd.Series[bool]", benchmark: int | None
) -> tuple[int, ...]:
    """A benchmark's own `id` often repeats, and then each row is still an item of its own."""
    item = item_columns(grid, options, ITEM)
    if options.item or not item or grid.header[item[0]].casefold() in ("item", "item_id"):
        return item
    keys = item_keys(grid, item if benchmark is None else (benchmark, *item))[rated]
    return item if keys.is_unique and (grid.column(item[0])[rated] != "").all() else ()


def _check_orientation(grid: Grid, raters: list[int], options: ReadOptions) -> None:
    if options.layout or options.raters:
        return
    first = [grid.header[0], *grid.column(0).iloc[:2]]
    by_name = 0 not in raters and any(_RATER_NAME.fullmatch(cell) for cell in first)
    unnamed = not any(_RATER_NAME.fullmatch(grid.header[at]) for at in raters)
    if unnamed and (by_name or len(raters) > len(grid.cells)):
        raise InputError(
            f"With {count(len(grid.cells), 'row')} and {count(len(raters), 'column')} of labels, "
            "the raters may be the rows.",
            place=grid.place,
            fix="Say which with --layout raters-in-rows or --layout wide.",
        )
