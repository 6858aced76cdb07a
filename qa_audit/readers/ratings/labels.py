"""Telling labels from missing ratings and from other text, and reading a column of labels."""

import numpy as np
import pandas as pd

from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.scale import Scale, normalise_label
from qa_audit.model.text.missing import MISSING_RATINGS
from qa_audit.readers.ratings.column_names import LABEL_NAMES
from qa_audit.readers.ratings.grid import Grid
from qa_audit.readers.ratings.missing_codes import suggestions_for_stray_values
from qa_audit.readers.ratings.options import ReadOptions

# Longer text is an item's content. Normalising it to compare it with labels would be slow.
MAX_LABEL_LENGTH = 100


def is_missing_rating(text: str, scale: Scale | None = None) -> bool:
    """Return whether a cell means "no rating". A label of the scale, such as NA, does not."""
    if len(text) > MAX_LABEL_LENGTH:
        return False
    value = normalise_label(text)
    if scale is not None and value in scale.ranks:
        return scale.ranks[value] < 0
    return value in MISSING_RATINGS


def sampled_values(grid: Grid, column: int, scale: Scale | None = None) -> dict[str, int]:
    """Count a column's values in a sample of the rows, or in all rows if the sample has none."""
    sample = grid.value_counts[column]
    values = {
        value: times for value, times in sample.items() if not is_missing_rating(value, scale)
    }
    if not values and sample.total() < len(grid.cells):
        return count_values(grid, column, scale)
    return values


def count_values(grid: Grid, column: int, scale: Scale | None = None) -> dict[str, int]:
    """Count a column's values in all rows. Missing ratings are not counted."""
    counts = grid.column(column).value_counts(sort=False)
    pairs = zip(counts.index.tolist(), counts.tolist(), strict=True)
    return {value: times for value, times in pairs if not is_missing_rating(value, scale)}


def holds_labels(grid: Grid, column: int, scale: Scale) -> bool:
    """Return whether at least half of a column's values are labels of the scale."""
    values = sampled_values(grid, column, scale)
    label_count = sum(
        times
        for value, times in values.items()
        if len(value) <= MAX_LABEL_LENGTH and scale.rank(value) is not None
    )
    return 0 < sum(values.values()) <= 2 * label_count


def find_label_column(grid: Grid, options: ReadOptions) -> int | None:
    """Return the column that --value names, or else the one with a usual name, if there is one."""
    if options.value:
        return grid.require_column(options.value, "--value")
    columns = [column for column in map(grid.find_column, LABEL_NAMES) if column is not None]
    if not columns:
        return None
    # The benchmark's `label` often stands beside the raters' `verdict`. The scale tells them apart.
    return only_label_column(grid, prefer_columns_on_scale(grid, columns, options))


def prefer_columns_on_scale(grid: Grid, columns: list[int], options: ReadOptions) -> list[int]:
    """Return the columns that hold labels of a known scale, or all of them if none does."""
    for scale in options.scales:
        columns = [column for column in columns if holds_labels(grid, column, scale)] or columns
    return columns


def only_label_column(grid: Grid, candidates: list[int]) -> int:
    """Return the only candidate, or raise an error that asks the user to choose."""
    if len(candidates) == 1:
        return candidates[0]
    names = [grid.header[column] for column in candidates] or grid.header
    raise InputError(
        f"The labels could be in any of these columns: {listing(names, 30)}.",
        place=grid.place,
        fix="Name the right column with --value.",
    )


def read_labels(grid: Grid, column: int, scale: Scale) -> "pd.Categorical[str]":
    """Return a column as labels of the scale. A cell that is not a label must be missing."""
    codes, values = pd.factorize(grid.cells[column])
    ranks = [scale.rank(value) for value in values]
    strays = [
        code
        for code, rank in enumerate(ranks)
        if rank is None and not is_missing_rating(values[code])
    ]
    if strays:
        stray_values = [values[code].strip() for code in strays]
        first_row = grid.cells.index[int(np.argmax(codes == strays[0]))]
        raise InputError(
            f"{shorten(stray_values[0])!r} is not a label of the scale {listing(scale.labels)}.",
            place=grid.cell_place(first_row, column),
            fix="Correct or empty the cell, translate the word with --map, or list your "
            "labels with --labels.",
            suggestions=suggestions_for_stray_values(stray_values, scale),
        )
    label_codes = np.array([-1 if rank is None else rank for rank in ranks], dtype=int)
    return pd.Categorical.from_codes(label_codes[codes], pd.Index(scale.labels))
