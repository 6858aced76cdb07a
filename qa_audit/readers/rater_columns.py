"""Which columns of a wide table are raters."""

import re
from itertools import combinations

from qa_audit.model.errors import InputError, listing
from qa_audit.model.scale import Scale, fold
from qa_audit.readers.grid import Grid, plain_name
from qa_audit.readers.keys import ITEM
from qa_audit.readers.labels import fits, seen_values
from qa_audit.readers.limits import LABELS
from qa_audit.readers.long_table import RATER
from qa_audit.readers.options import ReadOptions

_NUMBERED = re.compile(r"(?P<stem>\D+?)[\s_.#-]*\d+")
_RATER_WORD = re.compile(r"rater|annotator|coder|judge|obs|worker|reviewer", re.IGNORECASE)
# A label that was derived from the raters', or that the benchmark came with, is no rater.
_DERIVED = re.compile(
    r"(^|[\W_])(gold|consensus|majority|final|adjudicat\w*|truth|total|sum|mean|average|median"
    r"|comments?|notes?|seconds|time)($|[\W_])",
    re.IGNORECASE,
)
_SMALL_SET = 25


def rater_columns(grid: Grid, options: ReadOptions, scale: Scale | None) -> list[int]:
    """Those whose values belong to the scale or, without one, share one small set of values.

    Where some are numbered alike, only they count, together with any so numbered that holds
    values at all: a rater with many typos must be reported, not left out.
    """
    if options.raters:
        return list(dict.fromkeys(grid.require(name, "--raters") for name in options.raters))
    keys = {plain_name(name) for name in (*ITEM, *options.item, "benchmark")}
    free = [
        at
        for at, name in enumerate(grid.header)
        if plain_name(name) not in keys and not _DERIVED.search(name)
    ]
    if scale is not None:
        found = [at for at in free if fits(grid, at, scale) and not _numbers_rows(grid, at)]
    else:
        found = _sharing_values(grid, free)
    stems = [_stem(grid, at) for at in found]
    alike = {stem for stem in stems if stem and stems.count(stem) > 1}
    named = {stem for stem in stems if stem and _RATER_WORD.search(stem)}
    alike = (alike & named) or alike
    if len(alike) > 1:
        raise InputError(
            "Several groups of columns could be the raters: "
            f"{listing(grid.header[at] for at in found)}.",
            place=grid.place,
            fix="Name one group's columns with --raters.",
        )
    numbered = [
        at for at in free if _stem(grid, at) in (alike or named) and seen_values(grid, at, scale)
    ]
    return numbered if alike else sorted({*found, *numbered})


def _stem(grid: Grid, at: int) -> str | None:
    found = _NUMBERED.fullmatch(grid.header[at])
    return found["stem"].casefold() if found and found["stem"] != "column" else None


def _numbers_rows(grid: Grid, at: int) -> bool:
    """Whether a column counts 1, 2, 3... In a short table that would pass for ratings."""
    cells = [fold(cell) for cell in grid.cells[at].iloc[:50].tolist()]
    counting = any(cells == [str(start + n) for n in range(len(cells))] for start in (0, 1))
    return counting and len(cells) > 3 and not _RATER_WORD.search(grid.header[at])


def _sharing_values(grid: Grid, columns: list[int]) -> list[int]:
    values = {
        at: {fold(value) for value in seen_values(grid, at)}
        for at in columns
        if not _numbers_rows(grid, at)
    }
    # A column that never repeats, and has values of its own, names the items.
    for at in [at for at in values if len(values[at]) == len(grid.cells) > 2]:
        others = set().union(*(values[other] for other in values if other != at))
        if len(values[at] - others) > len(values[at]) / 3 and not _RATER_WORD.search(
            grid.header[at]
        ):
            del values[at]
    named = {at for at in values if _RATER_WORD.search(grid.header[at])}
    small = [at for at in values if 0 < len(values[at]) <= (LABELS if at in named else _SMALL_SET)]

    def share(a: int, b: int) -> bool:
        return len(values[a] & values[b]) >= min(len(values[a]), len(values[b])) / 2

    return [at for at in small if {at} < named or any(share(at, b) for b in small if b != at)]


def check_not_long(grid: Grid, raters: list[int]) -> None:
    """Under unusual names a long table would pass for a wide one, with each rating an item.

    It shows in two other columns whose values repeat, while no pair of them does.
    """
    who = grid.find(*RATER)
    if who is not None and who not in raters and not grid.cells[who].is_unique:
        raise InputError(
            f"The column {grid.header[who]} names raters, so the other columns are not raters.",
            place=grid.place,
            fix="Name the columns with --item, --rater and --value. If that is wrong, give "
            "--layout wide.",
        )
    if len(grid.cells) < 4 or (len(raters) > 1 and all(_stem(grid, at) for at in raters)):
        return
    repeating = [
        at for at in grid.columns if 1 < grid.cells[at].nunique() <= 0.75 * len(grid.cells)
    ]
    for pair in combinations(repeating[:12], 2):
        rest = set(raters) - set(pair)
        named = any(_RATER_WORD.search(grid.header[at]) and at not in raters for at in pair)
        # Three raters' labels can be so by chance in a short table, but seldom in a long one.
        lone = len(raters) == 1 or (len(grid.columns) == 3 and len(grid.cells) > 12)
        if rest and (named or lone) and not grid.cells.duplicated(list(pair)).any():
            raise InputError(
                "This looks like a long table, with a row for each "
                f"{' and '.join(grid.header[at] for at in pair)}.",
                place=grid.place,
                fix="Name its columns with --item, --rater and --value, or give --layout long if "
                "they are just those three. If it is not one, give --layout wide.",
            )
