"""Reading ratings files or a DataFrame into one `Ratings` for each benchmark."""

import filecmp
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale
from qa_audit.model.suspects import WEIGHT_COLUMN
from qa_audit.readers.files.text import require_file, without_gz
from qa_audit.readers.ratings.duplicates import merge_ratings
from qa_audit.readers.ratings.export import Export, read_export
from qa_audit.readers.ratings.files import open_frame, open_ratings
from qa_audit.readers.ratings.grid import Grid
from qa_audit.readers.ratings.labels import holds_labels
from qa_audit.readers.ratings.layouts.registry import choose_layout
from qa_audit.readers.ratings.missing_codes import check_missing_codes
from qa_audit.readers.ratings.options import ReadOptions
from qa_audit.readers.ratings.per_rater.read import read_per_rater
from qa_audit.readers.ratings.scores import check_no_scores_missed, mark_continuous
from qa_audit.readers.ratings.sheet_notices import merged_sheet_notices
from qa_audit.readers.ratings.study.pool import hint_at_pooling, pool_batches
from qa_audit.readers.ratings.study.where import (
    check_columns_are_not_raters,
    check_rows_still_line_up,
    keep_matching_rows,
)
from qa_audit.readers.tables.columns import plain_name

# What spreadsheet programs call a new sheet, in several languages.
_DEFAULT_SHEET_NAME = re.compile(r"(sheet|sayfa|tabelle|feuil|hoja|blad|ark) ?1?", re.IGNORECASE)


def read_ratings(sources: Sequence[Path] | pd.DataFrame, options: ReadOptions) -> list[Ratings]:
    """Return the ratings of each benchmark in the sources. Ratings given twice count once."""
    if isinstance(sources, pd.DataFrame):
        benchmarks = _read_frame(sources, options)
    elif options.per_rater:
        benchmarks = _read_raters_files(_distinct_files(sources, keep_copies=True), options)
    else:
        benchmarks = _read_files(_distinct_files(sources, keep_copies=False), options)
    benchmarks = _check_scales(benchmarks, options)
    _note_totals(benchmarks)
    have_one_rater = all(
        len(ratings.raters) == 1 and not ratings.named_in_file for ratings in benchmarks
    )
    if len(benchmarks) > 1 and len(sources) > 1 and have_one_rater:
        warn(
            "Each file was read as a separate benchmark with one rater. If the files are raters "
            "of the same benchmark, add --per-rater."
        )
    elif not options.pool:
        hint_at_pooling(benchmarks)
    return benchmarks


def _check_scales(benchmarks: list[Ratings], options: ReadOptions) -> list[Ratings]:
    """Look again at the scales that were made from the files' values, now that all are read."""
    given_labels = {scale.labels for scale in options.scales}
    inferred = [ratings for ratings in benchmarks if ratings.scale.labels not in given_labels]
    place = listing((ratings.benchmark for ratings in inferred), 3)
    check_missing_codes([ratings.scale for ratings in inferred], options, place)
    return [
        mark_continuous(ratings, options) if ratings in inferred else ratings
        for ratings in benchmarks
    ]


def _distinct_files(paths: Sequence[Path], *, keep_copies: bool) -> list[Path]:
    """Drop repeated files. `keep_copies` keeps equal ones, since two raters may fully agree."""
    distinct_paths: list[Path] = []
    for path in paths:
        require_file(path)
        equal_paths = (other for other in distinct_paths if filecmp.cmp(path, other, shallow=False))
        original = next(equal_paths, None)
        if original and (not keep_copies or path.samefile(original)):
            warn(f"{path} repeats a file that was already read, so it counts once.")
            continue
        if original:
            warn(
                f"{path} is the same as {original}. If it is a copy, remove it, because it makes "
                "the agreement too high."
            )
        distinct_paths.append(path)
    return distinct_paths


def _read_frame(frame: pd.DataFrame, options: ReadOptions) -> list[Ratings]:
    place = "the DataFrame"
    tables = keep_matching_rows({place: [open_frame(frame, options)]}, options)
    return _read_tables(place, tables[place], options)


def _read_raters_files(paths: Sequence[Path], options: ReadOptions) -> list[Ratings]:
    with merged_sheet_notices():
        files = keep_matching_rows({path: open_ratings(path, options) for path in paths}, options)
        benchmarks = read_per_rater(files, options)
    if options.where:
        check_rows_still_line_up(list(files.values()), benchmarks)
    if options.pool:
        return pool_batches([(paths[0], ratings) for ratings in benchmarks], options)
    return benchmarks


def _read_files(paths: Sequence[Path], options: ReadOptions) -> list[Ratings]:
    with merged_sheet_notices():
        files = keep_matching_rows({path: open_ratings(path, options) for path in paths}, options)
    batches = []
    for path, tables in files.items():
        with merged_sheet_notices():
            benchmarks = _read_tables(path, tables, options)
        if len(benchmarks) == 1 and _DEFAULT_SHEET_NAME.fullmatch(benchmarks[0].benchmark):
            benchmarks = [replace(benchmarks[0], benchmark=without_gz(path).stem)]
        batches += [(path, ratings) for ratings in benchmarks]
    if options.pool:
        return pool_batches(batches, options)
    by_name: dict[str, Ratings] = {}
    for path, ratings in batches:
        name = ratings.benchmark
        by_name[name] = merge_ratings(by_name[name], ratings, path) if name in by_name else ratings
    return list(by_name.values())


def _read_tables(
    place: object, tables: Sequence[Grid | Export], options: ReadOptions
) -> list[Ratings]:
    """Read the tables of one file. Sheets without ratings are skipped."""
    sheets = [table for table in tables if isinstance(table, Grid)] if len(tables) > 1 else []
    if options.scale is None:
        # All sheets share a scale. Otherwise the numbers on an overview sheet would become labels.
        options = replace(options, scale=_scale_of_sheets(sheets, options))
    benchmarks = []
    skipped_sheets = []
    for table in tables:
        if isinstance(table, Export):
            benchmarks += _with_ratings(read_export(table, options))
            continue
        table_benchmarks = []
        if len(table.cells) and not (sheets and _is_other_sheet(table, options)):
            table_benchmarks = _with_ratings(choose_layout(table, options).read(table, options))
            if table_benchmarks or not sheets:
                check_no_scores_missed(table, table_benchmarks, options)
        if table_benchmarks and WEIGHT_COLUMN in (*table.header, *table.cells.iloc[0]):
            warn(
                f"{table.place}: these ratings are from a sample of suspects, as their column "
                f"{WEIGHT_COLUMN} shows. A file is scored without weights, so its shares overstate "
                "the benchmark's flaws. For those, run `qa-audit score` in the audit's workspace."
            )
        for ratings in table_benchmarks:
            check_columns_are_not_raters(ratings, options)
        benchmarks += table_benchmarks
        if not table_benchmarks:
            skipped_sheets.append(table.name)
    if not benchmarks and any(map(_is_annotator_sheet, tables)):
        raise InputError(
            "Nobody has filled in the Verdict column of this workbook.",
            place=place,
            fix="Check that this is the copy that the annotator saved and sent back.",
        )
    if not benchmarks:
        scale = f" on the scale {listing(options.scale.labels)}" if options.scale else ""
        raise InputError(
            f"No column holds ratings{scale}.",
            place=place,
            fix="If each rater has a column, name them with --raters. If each row is one rating, "
            "name the columns with --item, --rater and --value. For another scale add --labels, "
            "and for another arrangement add --layout or --per-rater.",
        )
    if skipped_sheets:
        note(f"{place}: Skipped the sheets without ratings: {listing(skipped_sheets, 100)}.")
    return benchmarks


def _is_annotator_sheet(table: Grid | Export) -> bool:
    """Return whether a table has the columns of a sheet that `push --sheets` wrote."""
    return isinstance(table, Grid) and {"Verdict", "item_id", "rater"} <= set(table.first_row)


def _with_ratings(benchmarks: list[Ratings]) -> list[Ratings]:
    return [ratings for ratings in benchmarks if len(ratings.table)]


def _scale_of_sheets(sheets: Sequence[Grid], options: ReadOptions) -> Scale | None:
    """Return the first known scale whose labels fill a column of some sheet."""
    for scale in options.known_scales:
        for sheet in sheets:
            if any(holds_labels(sheet.with_header, column, scale) for column in sheet.columns):
                return scale
    return None


def _is_other_sheet(sheet: Grid, options: ReadOptions) -> bool:
    """Return whether a sheet is too short for ratings, or has none of the columns in the flags.

    A sheet that has only some of those columns is read, so that the missing ones are reported.
    """
    if sheet.is_too_short_for_a_sheet:
        return True
    names = {plain_name(name) for name in (*options.raters, options.rater, options.value) if name}
    return bool(names) and names.isdisjoint(map(plain_name, sheet.first_row))


def _note_totals(benchmarks: Sequence[Ratings]) -> None:
    """Say how many ratings were read, in one notice for each scale."""
    by_scale: dict[tuple[str, ...], list[Ratings]] = {}
    for ratings in benchmarks:
        by_scale.setdefault(ratings.scale.labels, []).append(ratings)
    for labels, group in by_scale.items():
        if group[0].scale.continuous:
            scale = f"with scores from {float(labels[0]):g} to {float(labels[-1]):g}"
        else:
            scale = f"on the scale {listing(labels)}"
        total = count(sum(len(ratings.table) for ratings in group), "rating")
        if len(group) > 1:
            note(f"Read {total} of {len(group)} benchmarks, {scale}.")
        else:
            (ratings,) = group
            note(
                f"{ratings.benchmark}: Read {total} of {count(len(ratings.items), 'item')} by "
                f"{count(len(ratings.raters), 'rater')}, {scale}."
            )
