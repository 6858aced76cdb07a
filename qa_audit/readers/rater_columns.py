"""Which columns of a wide table are raters."""

import re

from qa_audit.model.errors import InputError, listing
from qa_audit.model.scale import Scale, fold
from qa_audit.readers.grid import Grid
from qa_audit.readers.labels import ReadOptions, share_in_scale, tally
from qa_audit.readers.long_table import ITEM

_NUMBERED = re.compile(r"(?P<stem>\D+?)[\s_.#-]*\d+")
_RATER_WORD = re.compile(r"rater|annotator|coder|judge|obs|worker|reviewer", re.IGNORECASE)
# A label that was derived from the raters', or that the benchmark came with, is no rater.
_DERIVED = re.compile(
    r"(^|[\W_])(gold|consensus|majority|final|adjudicat\w*|truth|total|sum|mean|average|median"
    r"|comments?|notes?)($|[\W_])",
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
    keys = {name.casefold() for name in (*ITEM, *options.item, "benchmark")}
    free = [
        at
        for at, name in enumerate(grid.header)
        if name.casefold() not in keys and not _DERIVED.search(name)
    ]
    if scale is not None:
        found = [at for at in free if share_in_scale(grid.column(at), scale) >= 0.5]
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
        at for at in free if _stem(grid, at) in (alike or named) and tally(grid.column(at), scale)
    ]
    return numbered if alike else sorted({*found, *numbered})


def _stem(grid: Grid, at: int) -> str | None:
    found = _NUMBERED.fullmatch(grid.header[at])
    return found["stem"].casefold() if found and found["stem"] != "column" else None


def _sharing_values(grid: Grid, columns: list[int]) -> list[int]:
    tallies = {at: tally(grid.column(at)) for at in columns}
    values = {at: {fold(value) for value in tallies[at]} for at in columns}
    # A first column that never repeats, and has values of its own, names the items.
    if 0 in values and len(values[0]) == len(grid.cells):
        others = set().union(*(values[at] for at in columns if at))
        if values[0] - others or re.search(r"id|item|unit|subject|no", grid.header[0], re.I):
            del values[0]
    small = [at for at in values if 0 < len(values[at]) <= _SMALL_SET]

    def share(a: int, b: int) -> bool:
        return len(values[a] & values[b]) >= min(len(values[a]), len(values[b])) / 2

    return [at for at in small if any(share(at, other) for other in small if other != at)]
