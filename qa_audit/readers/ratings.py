"""Ratings files, read into the long table whatever their layout."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale
from qa_audit.readers.grid import Grid, read_grids
from qa_audit.readers.labels import ReadOptions, scale_from_values, share_in_scale, tally
from qa_audit.readers.long_table import long_columns, read_long
from qa_audit.readers.other_layouts import read_counts, scale_in_header, transposed
from qa_audit.readers.rater_columns import rater_columns
from qa_audit.readers.wide_table import named, read_wide, without_totals

LAYOUTS = ("wide", "long", "counts", "raters-in-rows")


def read_ratings(paths: Sequence[Path], options: ReadOptions) -> list[Ratings]:
    """The benchmarks in some files. The same ratings given twice count once."""
    if options.layout not in (None, *LAYOUTS):
        raise InputError(f"There is no --layout {options.layout}.", fix=f"Use {listing(LAYOUTS)}.")
    found: dict[str, tuple[Path, Ratings]] = {}
    for path in paths:
        if any(
            path.is_file() and path.read_bytes() == seen.read_bytes() for seen, _ in found.values()
        ):
            warn(f"{path} repeats a file that was already read, and counts once.")
            continue
        for ratings in _read_file(path, options):
            earlier, same = found.setdefault(ratings.benchmark, (path, ratings))
            if same is not ratings and same.digest() != ratings.digest():
                raise InputError(
                    f"{earlier} also holds a benchmark named {ratings.benchmark}.",
                    place=path,
                    fix="Rename one of them, or put all of its ratings in one file.",
                )
    for _, ratings in found.values():
        note(
            f"{ratings.benchmark}: read {count(len(ratings.table), 'rating')} of "
            f"{count(len(ratings.items), 'item')} by {count(len(ratings.raters), 'rater')}, "
            f"on the scale {listing(ratings.scale.labels)}."
        )
    return [ratings for _, ratings in found.values()]


def _read_file(path: Path, options: ReadOptions) -> list[Ratings]:
    grid = read_grids(path)[0]
    found = read_grid(grid, options) if len(grid.cells) else []
    found = [ratings for ratings in found if len(ratings.table)]
    if not found:
        scale = f" of the scale {listing(options.scale.labels)}" if options.scale else ""
        raise InputError(
            f"No column holds ratings{scale}.",
            place=path,
            fix="Name the raters' columns with --raters, or those of a long table with --item, "
            "--rater and --value. Give the scale with --labels.",
        )
    return found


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
            table = without_totals(table)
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
