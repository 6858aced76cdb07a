"""Ratings files, read into the long table whatever their layout."""

import filecmp
import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale
from qa_audit.readers.grid import Grid, read_grids
from qa_audit.readers.labels import ReadOptions, scale_from_values, share_in_scale, tally
from qa_audit.readers.long_table import long_columns, read_long
from qa_audit.readers.other_layouts import read_counts, scale_in_header, transposed
from qa_audit.readers.rater_columns import rater_columns
from qa_audit.readers.text import require_file
from qa_audit.readers.wide_table import named, read_wide, without_totals
from qa_audit.readers.workbook import is_workbook

LAYOUTS = ("wide", "long", "counts", "raters-in-rows")
_UNNAMED_SHEET = re.compile(r"(sheet|sayfa|tabelle|feuil|hoja|blad|ark) ?1?", re.IGNORECASE)


def read_ratings(sources: Sequence[Path | pd.DataFrame], options: ReadOptions) -> list[Ratings]:
    """The benchmarks in some files. The same ratings given twice count once."""
    if options.layout not in (None, *LAYOUTS):
        raise InputError(f"There is no --layout {options.layout}.", fix=f"Use {listing(LAYOUTS)}.")
    found: dict[str, Ratings] = {}
    read: list[Path] = []
    for source in sources:
        if isinstance(source, Path):
            require_file(source)
            if any(filecmp.cmp(source, earlier, shallow=False) for earlier in read):
                warn(f"{source} repeats a file that was already read, and counts once.")
                continue
            read.append(source)
        for ratings in _read_source(source, options):
            same = found.setdefault(ratings.benchmark, ratings)
            if same is not ratings and same.digest() != ratings.digest():
                raise InputError(
                    f"An earlier file also holds a benchmark named {ratings.benchmark}.",
                    place=source,
                    fix="Rename one of them, or put all of its ratings in one file.",
                )
    for ratings in found.values():
        note(
            f"{ratings.benchmark}: read {count(len(ratings.table), 'rating')} of "
            f"{count(len(ratings.items), 'item')} by {count(len(ratings.raters), 'rater')}, "
            f"on the scale {listing(ratings.scale.labels)}."
        )
    return list(found.values())


def _read_source(source: Path | pd.DataFrame, options: ReadOptions) -> list[Ratings]:
    if isinstance(source, Path):
        place, grids = str(source), _chosen_sheets(source, read_grids(source), options)
    else:
        place, grids = "the DataFrame", [Grid.from_frame(source, "ratings")]
    if len(grids) > 1 and options.scale is None:
        # One scale serves a workbook, or the numbers on an overview sheet would pass for labels.
        fitting = (s for s in options.known_scales if any(_holds(grid, s) for grid in grids))
        options = replace(options, scale=next(fitting, None))
    found, without = [], []
    for grid in grids:
        wanted = len(grid.cells) and (len(grids) == 1 or _has_named_columns(grid, options))
        tables = [r for r in (read_grid(grid, options) if wanted else []) if len(r.table)]
        found += tables
        without += [] if tables else [grid.name]
    if not found:
        scale = f" of the scale {listing(options.scale.labels)}" if options.scale else ""
        raise InputError(
            f"No column holds ratings{scale}.",
            place=place,
            fix="Name the raters' columns with --raters, or those of a long table with --item, "
            "--rater and --value. Give the scale with --labels.",
        )
    if without:
        note(f"{place}: sheets left out, having no rater column: {listing(without, 100)}.")
    if (
        len(found) == 1
        and _UNNAMED_SHEET.fullmatch(found[0].benchmark)
        and isinstance(source, Path)
    ):
        return [replace(found[0], benchmark=source.stem)]
    return found


def _chosen_sheets(path: Path, grids: list[Grid], options: ReadOptions) -> list[Grid]:
    if not options.sheets or not is_workbook(path):
        return grids
    names = [grid.name for grid in grids]
    chosen = set()
    for pattern in options.sheets:
        matches = {name for name in names if name == pattern or fnmatchcase(name, pattern)}
        if not matches:
            raise InputError(
                f"No sheet matches {pattern}.",
                place=path,
                fix=f"Its sheets are {listing(names, 100)}.",
            )
        chosen |= matches
    if len(chosen) < len(names):
        others = (name for name in names if name not in chosen)
        note(f"{path}: sheets left out by --sheet: {listing(others, 100)}.")
    return [grid for grid in grids if grid.name in chosen]


def _holds(grid: Grid, scale: Scale) -> bool:
    return len(grid.cells) > 1 and _fits(grid, list(range(grid.cells.shape[1])), scale)


def _has_named_columns(grid: Grid, options: ReadOptions) -> bool:
    """A sheet with only some of the columns that the user named is read, and so reported."""
    wanted = {name.casefold() for name in (*options.raters, options.rater, options.value) if name}
    return not wanted or bool(wanted & {cell.casefold() for cell in grid.first_row})


def read_grid(grid: Grid, options: ReadOptions) -> list[Ratings]:
    scales = (options.scale,) if options.scale else options.known_scales
    headed = grid.with_header()
    if options.layout in (None, "long") and not options.raters:
        columns = long_columns(headed, options)
        if columns is not None:
            scale = _scale(headed, [columns.value], options)
            return read_long(headed, columns, scale) if scale else []
    counted = scale_in_header(headed, scales)
    if options.layout == "counts" or (counted and options.layout is None):
        return [read_counts(without_totals(headed), options.scale or counted, options)]
    if options.layout == "raters-in-rows":
        grid = transposed(grid)
    # A scale of numbers says little about which columns are labels, unless the user gave it.
    for known in (*scales, *([] if options.scale else [None])):
        table = named(grid, known)
        raters = rater_columns(table, options, known)
        if raters and (known is None or known is options.scale or _fits(table, raters, known)):
            table = without_totals(table, known)
            scale = known or _scale(table, raters, replace(options, known_scales=()))
            return read_wide(table, raters, scale, options) if scale else []
    return []


def _fits(grid: Grid, columns: list[int], scale: Scale) -> bool:
    return max(share_in_scale(grid.column(at), scale) for at in columns) >= 0.5


def _scale(grid: Grid, columns: list[int], options: ReadOptions) -> Scale | None:
    """The scale that was given, else a known one that fits, else the values' own."""
    known = (scale for scale in options.known_scales if _fits(grid, columns, scale))
    scale = options.scale or next(known, None)
    if scale is not None:
        return scale
    values = {value for at in columns for value in tally(grid.column(at))}
    return scale_from_values(values, options.needs_order, grid.place) if values else None
