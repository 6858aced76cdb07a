"""Which cells are labels, and of which scale."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from qa_audit.model.errors import InputError, listing, shorten
from qa_audit.model.scale import Scale, as_number, fold
from qa_audit.readers.grid import Grid

_GAPS = frozenset({"", ".", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "<na>"})
MOST_LABELS = 200


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about a ratings file."""

    # `--labels`, or the workspace's scale on import. Nothing else is then accepted.
    scale: Scale | None = None
    # Scales to try before making one from the file's own values.
    known_scales: tuple[Scale, ...] = ()
    needs_order: bool = True
    layout: str | None = None
    item: tuple[str, ...] = ()
    rater: str | None = None
    value: str | None = None
    raters: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()

    def on(
        self, scale: Scale | None, known: tuple[Scale, ...], *, needs_order: bool
    ) -> "ReadOptions":
        return replace(self, scale=scale, known_scales=known, needs_order=needs_order)


def is_gap(text: str, scale: Scale | None = None) -> bool:
    """No rating, unless the scale has a label that is spelt so."""
    return text.strip().casefold() in _GAPS and (scale is None or scale.match(text) is None)


def tally(column: "pd.Series[str]", scale: Scale | None = None) -> dict[str, int]:
    """How often each value occurs, gaps aside."""
    counts = column.value_counts(sort=False)
    return {
        str(value): int(times)
        for value, times in zip(counts.index.tolist(), counts.tolist(), strict=True)
        if not is_gap(str(value), scale)
    }


def share_in_scale(column: "pd.Series[str]", scale: Scale) -> float:
    """The share of a column's ratings that are labels. Zero if it is empty."""
    labels = {fold(label) for label in scale.labels}
    values = tally(column.iloc[:: max(1, len(column) // 5000)], scale)
    values = values or tally(column, scale)
    return sum(n for value, n in values.items() if fold(value) in labels) / max(
        1, sum(values.values())
    )


def scale_from_values(values: Iterable[str], needs_order: bool, place: str) -> Scale:
    """Numbers order themselves. Words do not, so they serve only the nominal metric."""
    spelt = {fold(value): value for value in sorted(values, reverse=True)}
    if len(spelt) > MOST_LABELS:
        raise InputError(
            f"The ratings take {len(spelt):,} different values; the limit is {MOST_LABELS}.",
            place=place,
            fix="Name the column of labels with --value, or the raters' with --raters.",
        )
    numbers = [label for label in spelt if as_number(label) is not None]
    # With a stray word among numbers, the scale is the numbers and the word is reported.
    if len(numbers) > len(spelt) / 2:
        return Scale(tuple(sorted(numbers, key=float)))
    if needs_order:
        raise InputError(
            f"The order of the labels {listing(sorted(spelt.values()))} is not known.",
            place=place,
            fix="List them worst first with --labels, or use --metric nominal.",
        )
    return Scale(tuple(spelt[label] for label in sorted(spelt)), ordered=False)


def labels_of(grid: Grid, at: int, scale: Scale) -> "pd.Categorical[str]":
    """A column as labels of the scale, with gaps missing. Anything else is an error."""
    codes, values = pd.factorize(grid.column(at))
    ranks = {fold(label): rank for rank, label in enumerate(scale.labels)}
    translated = []
    for code, value in enumerate(values):
        if fold(value) not in ranks and not is_gap(value):
            raise InputError(
                f"{shorten(value)!r} is not a label of the scale {listing(scale.labels)}.",
                place=grid.at(grid.cells.index[int(np.argmax(codes == code))], at),
                fix="Correct or empty the cell, or give the scale with --labels.",
            )
        translated.append(ranks.get(fold(value), -1))
    return pd.Categorical.from_codes(np.array(translated, dtype=int)[codes], pd.Index(scale.labels))
