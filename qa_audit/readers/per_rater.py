"""A file for each rater, joined on an id, else on content, else by position."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import pandas as pd

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import EXPORT_TASK, KEY_JOINT, Ratings
from qa_audit.model.scale import as_number, fold
from qa_audit.readers.grid import Grid, plain_name
from qa_audit.readers.keys import ITEM, require_filled
from qa_audit.readers.labels import fits, labels_of, scale_for, seen_values
from qa_audit.readers.long_table import (
    DETAILS,
    RATER,
    LongColumns,
    only_column,
    read_long,
    value_column,
)
from qa_audit.readers.ls_export import ANNOTATOR, Export
from qa_audit.readers.options import ReadOptions
from qa_audit.readers.text import bare
from qa_audit.readers.totals import without_totals
from qa_audit.readers.wide_table import named

_NOT_CONTENT = {
    *RATER, *(name for names in DETAILS.values() for name in names),
    "annotation_id", "lead_time", "note", "notes", "benchmark", plain_name(EXPORT_TASK),
}  # fmt: skip


@dataclass(frozen=True)
class _Part:
    """One rater's table for one benchmark."""

    rater: str
    grid: Grid
    value: int

    def column(self, name: str) -> list[str]:
        at = self.grid.find(name)
        return [""] * len(self.grid.cells) if at is None else self.grid.column(at).tolist()

    def keys(self, names: Sequence[str]) -> list[str]:
        columns = (map(_comparable, self.column(name)) for name in names)
        return [KEY_JOINT.join(cells) for cells in zip(*columns, strict=True)]


def read_per_rater(files: dict[Path, list[Grid | Export]], options: ReadOptions) -> list[Ratings]:
    raters = _rater_names(list(files))
    by_file = [_parts(raters[path], tables, options) for path, tables in files.items()]
    for path, parts in zip(files, by_file, strict=True):
        if not parts:
            raise InputError(
                "No column holds ratings.",
                place=path,
                fix="Name it with --value, or leave the file out.",
            )
    groups: dict[str, list[_Part]] = {}
    for part in (part for parts in by_file for part in parts):
        by_sheet = any(len(parts) > 1 for parts in by_file)
        groups.setdefault(part.grid.name if by_sheet else _common_name(list(files)), []).append(
            part
        )
    scale = scale_for([(p.grid, p.value) for parts in by_file for p in parts], options)
    if scale is None:
        return []
    found = []
    for name, parts in groups.items():
        for part in parts:
            labels_of(part.grid, part.value, scale)
        columns, keys = _join(name, parts, options)
        shared = [n for n in _shared_names(parts) if plain_name(n) not in ("benchmark", *RATER)]
        shared += ["benchmark"] * all(part.grid.find("benchmark") is not None for part in parts)
        rows = [
            row
            for part, own in zip(parts, keys, strict=True)
            for row in zip(
                own,
                [part.rater] * len(own),
                part.grid.column(part.value),
                *map(part.column, shared),
                strict=True,
            )
        ]
        grid = replace(
            Grid.from_rows(name, name, enumerate(rows), None),
            header=("(item)", "(rater)", "(label)", *shared),
        )
        tables = read_long(grid, LongColumns((0,), 1, 2, grid.find("benchmark")), scale, quiet=True)
        found += [replace(table, item_columns=columns) for table in tables]
    return found


def _parts(rater: str, tables: Sequence[Grid | Export], options: ReadOptions) -> list[_Part]:
    parts = []
    for table in tables:
        if isinstance(table, Export):
            parts.append(_Part(rater, _main_author(table.grid), table.value))
            continue
        if not len(table.cells):
            continue
        scale = next(
            (s for s in options.scales if any(fits(table, at, s) for at in table.columns)), None
        )
        grid = (
            table.headed if options.value and table.has_header is not False else named(table, scale)
        ).without_repeated_header()
        if len(tables) > 1 and (
            grid.find(options.value) is None if options.value else scale is None
        ):
            note(f"{grid.place}: left out, having no column of labels.")
            continue
        value = value_column(grid, options)
        fitting = [at for at in grid.columns if scale and fits(grid, at, scale)]
        if value is None or (fitting and value not in fitting and not options.value):
            unkeyed = [at for at in grid.columns if plain_name(grid.header[at]) not in ITEM]
            value = only_column(grid, fitting or unkeyed)
        if seen_values(grid, value):
            parts.append(_Part(rater, without_totals(grid, [value], scale), value))
    return parts


def _main_author(grid: Grid) -> Grid:
    authors = grid.column(grid.require(ANNOTATOR, "--rater"))
    main, labels = Counter(authors).most_common(1)[0] if len(authors) else ("", 0)
    if labels < 0.8 * len(authors):
        raise InputError(
            f"This export has several annotators: {listing(sorted(set(authors)))}.",
            place=grid.place,
            fix="Leave out --per-rater.",
        )
    if labels < len(authors):
        warn(
            f"{grid.place}: set aside {count(len(authors) - labels, 'label')} by others than "
            f"{main}."
        )
    return replace(grid, cells=grid.cells[authors == main])


def _join(
    name: str, parts: Sequence[_Part], options: ReadOptions
) -> tuple[tuple[str, ...], list[list[str]]]:
    """The columns that identify items, if any, and each part's keys."""
    shared = _shared_names(parts)
    ids = [n for usual in ITEM for n in shared if plain_name(n) == usual]
    texts = [
        n
        for n in shared
        if n not in ids and plain_name(n) not in _NOT_CONTENT and _is_content(parts, n)
    ]
    content = [n for n in texts if _overlap(parts, [n]) >= 0.5]
    usable = [[n] for n in ids if _overlap(parts, [n]) >= 0.5 and _tells_apart(parts, [n])]
    key = list(options.item or (usable[0] if usable else ()))
    values = listing(dict.fromkeys(part.grid.header[part.value] for part in parts))
    where = f"{name}: labels in {values}; files joined"
    if key:
        for part in parts:
            for column in key:
                require_filled(
                    part.grid,
                    part.grid.require(column, "--item"),
                    part.grid.column(part.value) != "",
                )
        keys = [part.keys(key) for part in parts]
        _check_content(parts, keys, content, key)
        note(f"{where} on {' + '.join(key)}.")
        return tuple(key), keys
    if content:
        note(f"{where} on the text in {' + '.join(content)}.")
        if not _tells_apart(parts, content):
            warn(
                f"{name}: some items have the same text, and are paired in the order of their rows."
            )
        return tuple(content), [_numbered(part.keys(content)) for part in parts]
    fix = "Give every file a column that identifies the item, and name it with --item."
    if ids or texts:
        raise InputError(f"The files' {listing(ids + texts)} do not match up.", place=name, fix=fix)
    if len({len(part.grid.cells) for part in parts}) > 1:
        sizes = listing(f"{part.rater} has {len(part.grid.cells):,}" for part in parts)
        raise InputError(
            f"The files have no id or text to join on, and their rows differ in number: {sizes}.",
            place=name,
            fix=fix,
        )
    warn(f"{where} by position, for want of an id or a text. That is wrong if any was sorted.")
    return (), [[str(row) for row in range(len(part.grid.cells))] for part in parts]


def _check_content(
    parts: Sequence[_Part], keys: list[list[str]], content: list[str], key: list[str]
) -> None:
    """Ids that were numbered afresh in each file look fine, and join the wrong items."""
    for column in content:
        first = dict(zip(keys[0], parts[0].keys([column]), strict=True))
        texts = set(first.values())
        for part, own in zip(parts[1:], keys[1:], strict=True):
            pairs = zip(own, part.keys([column]), part.grid.cells.index, strict=True)
            row = next(
                (row for k, text, row in pairs if first.get(k, text) != text and text in texts),
                None,
            )
            if row is not None:
                raise InputError(
                    f"This {' + '.join(key)} has another {column} in the file of {parts[0].rater}.",
                    place=f"{part.grid.place}, row {row}",
                    fix=f"If the ids are not to be trusted, join on the text with --item {column}.",
                )


def _shared_names(parts: Sequence[_Part]) -> list[str]:
    others = [[n for at, n in enumerate(part.grid.header) if at != part.value] for part in parts]
    everywhere = set.intersection(*({plain_name(name) for name in names} for names in others))
    return [name for name in dict.fromkeys(others[0]) if plain_name(name) in everywhere]


def _is_content(parts: Sequence[_Part], name: str) -> bool:
    """Filled and varied in every file, as neither a comment nor another criterion is."""
    columns = [part.column(name) for part in parts]
    filled = all(sum(map(bool, cells)) > 0.9 * len(cells) for cells in columns)
    words = any(as_number(cell) is None for cell in columns[0] if cell)
    return filled and all(
        len(set(cells)) > len(cells) * (0.5 if words else 0.99) for cells in columns
    )


def _overlap(parts: Sequence[_Part], names: Sequence[str]) -> float:
    """The least share of a file's values that another file has too, by the smaller of the two."""
    sets = [set(part.keys(names)) for part in parts]
    rests = [set().union(*sets[:at], *sets[at + 1 :]) or own for at, own in enumerate(sets)]
    return min(len(a & b) / max(1, min(len(a), len(b))) for a, b in zip(sets, rests, strict=True))


def _tells_apart(parts: Sequence[_Part], names: Sequence[str]) -> bool:
    return all(pd.Index(part.keys([*names, "benchmark"])).is_unique for part in parts)


def _numbered(keys: Sequence[str]) -> list[str]:
    times = pd.Series(keys).groupby(list(keys)).cumcount()
    return [f"{key} #{n + 1}" if n else key for key, n in zip(keys, times, strict=True)]


def _comparable(cell: str) -> str:
    """As a spreadsheet may have rewritten it: `7.0` for `7`, and other spacing."""
    return (
        fold(cell)
        if cell.removesuffix(".0").isdigit() and cell[0] != "0"
        else " ".join(cell.split())
    )


def _rater_names(paths: Sequence[Path]) -> dict[Path, str]:
    for name in (lambda p: bare(p).stem, lambda p: p.resolve().parent.name, lambda p: p.name):
        if len({fold(name(path)) for path in paths}) == len(paths):
            return {path: name(path) for path in paths}
    return {path: f"file-{number}" for number, path in enumerate(paths, 1)}


def _common_name(paths: Sequence[Path]) -> str:
    """What the files' names share, up to a separator."""
    words = zip(*(re.split(r"([-_. ]+)", bare(path).stem) for path in paths), strict=False)
    shared = takewhile(lambda alike: len(set(alike)) == 1, words)
    return "".join(alike[0] for alike in shared).rstrip("-_. ") or "ratings"
