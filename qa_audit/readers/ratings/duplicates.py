"""Splitting a table's ratings by benchmark, and keeping one rating for each rater and item."""

from dataclasses import replace
from functools import partial

import pandas as pd

from qa_audit.model.errors import InputError, Suggestion, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import KEY_JOINT, Ratings, as_categories
from qa_audit.model.scale import Scale
from qa_audit.readers.ratings.columns.suggestions import suggest_dividing
from qa_audit.readers.ratings.grid import Grid

# If raters seem to have revised more of their ratings than this, the item column must be wrong.
_MAX_REVISED_SHARE = 0.2


def split_by_benchmark(
    rows: pd.DataFrame,
    scale: Scale,
    grid: Grid,
    keys: "pd.Series[str]",
    key_names: tuple[str, ...],
    benchmark_column: int | None,
    *,
    exact_items: bool = False,
    items_were_columns: bool = False,
) -> list[Ratings]:
    """Return the ratings of each benchmark in a table.

    Args:
        rows: The columns `item`, `rater` and `label`, indexed by the row numbers of the grid.
        scale: The scale of the labels.
        grid: The table that the rows were read from.
        keys: The item of every row of the grid, also of the rows without a rating.
        key_names: The names of the columns that the keys were made from.
        benchmark_column: The column that names each row's benchmark, if there is one.
        exact_items: Whether the user chose the item columns. Letter case then tells items apart.
        items_were_columns: Whether each item had a column, so that repeats cannot show wrong ids.
    """
    benchmarks = None if benchmark_column is None else grid.column(benchmark_column)

    def cells_by_item(benchmark: str) -> dict[str, dict[str, str]]:
        benchmark_keys = keys if benchmarks is None else keys[benchmarks == benchmark]
        distinct_keys = benchmark_keys.drop_duplicates()
        first_rows = grid.cells.loc[distinct_keys.index].itertuples(index=False)
        return {
            key: dict(zip(grid.header, cells, strict=True))
            for key, cells in zip(distinct_keys, first_rows, strict=True)
        }

    def varies_within_items(benchmark: str, name: str) -> bool:
        if name not in grid.header:
            return False
        own_keys = keys if benchmarks is None else keys[benchmarks == benchmark]
        cells = grid.column(grid.header.index(name)).loc[own_keys.index]
        return bool(cells.groupby(own_keys.to_numpy()).nunique().max() > 1)

    def make_ratings(benchmark: str, benchmark_rows: pd.DataFrame) -> Ratings:
        table = as_categories(benchmark_rows, scale)
        _check_key_spelling(table, grid, key_names, exact_items)
        return Ratings(
            benchmark,
            scale,
            _latest_ratings(table, benchmark_rows.index, grid, key_names, items_were_columns),
            item_columns=key_names,
            named_in_file=benchmarks is not None,
            item_rows=partial(cells_by_item, benchmark),
            varies_within_items=partial(varies_within_items, benchmark),
        )

    if benchmarks is None:
        return [make_ratings(grid.name, rows)]
    groups = rows.groupby(benchmarks.loc[rows.index].to_numpy(), sort=False)
    return [make_ratings(str(name), benchmark_rows) for name, benchmark_rows in groups]


def merge_ratings(first: Ratings, second: Ratings, place: object) -> Ratings:
    """Combine one benchmark's ratings from two tables, such as two annotators' workbooks."""
    if _rating_set(first) == _rating_set(second):
        note(f"{place}: The ratings of {first.benchmark} were already read, and count once.")
        return first
    same_scale = first.scale.labels == second.scale.labels
    same_item_columns = bool(first.item_columns) and first.item_columns == second.item_columns
    if not (first.named_in_file and second.named_in_file and same_scale and same_item_columns):
        raise InputError(
            f"An earlier file also holds a benchmark named {first.benchmark}.",
            place=place,
            fix="If they are two benchmarks, rename one. If they are two raters, add --per-rater. "
            "If they are parts of one table, give both a `benchmark` column and the same item "
            "column, and add --labels.",
        )
    rows = pd.concat([first.table, second.table]).drop_duplicates()
    is_replaced = rows.duplicated(["item", "rater"], keep="last")
    distinct_ratings = rows.drop_duplicates(["item", "rater", "label"])
    revised_count = int(distinct_ratings.duplicated(["item", "rater"]).sum())
    if revised_count:
        warn(
            f"{place} changes {count(revised_count, 'rating')} of {first.benchmark} that the same "
            "rater gave in an earlier file. The later file counts."
        )
    table = as_categories(rows[~is_replaced], first.scale)
    return replace(first, table=table, parts=(*(first.parts or [first]), second))


def _rating_set(ratings: Ratings) -> set[tuple[str, ...]]:
    return set(ratings.table[["item", "rater", "label"]].itertuples(index=False))


def _check_key_spelling(
    table: pd.DataFrame, grid: Grid, key_names: tuple[str, ...], exact_items: bool
) -> None:
    """Refuse keys such as `Q1` and `q1` if no rater rated both: they are probably one item."""
    keys = table["item"].cat.categories
    plain_keys = keys if keys.str.isascii().all() else keys.str.normalize("NFKC")
    plain_keys = plain_keys.str.lower().str.replace(rf"\.0*($|{KEY_JOINT})", r"\1", regex=True)
    if plain_keys.equals(keys) or plain_keys.is_unique:
        return
    rows = table.assign(plain_key=plain_keys.take(table["item"].cat.codes.to_numpy()))
    rows = rows[rows["item"].isin(keys[plain_keys.duplicated(keep=False)])]
    kept_apart = []
    for _, group in rows.drop_duplicates(["item", "rater"]).groupby("plain_key"):
        if not group["rater"].is_unique:
            continue
        spellings = [repr(key.replace(KEY_JOINT, " / ")) for key in group["item"].unique()]
        differ_in_case = len({spelling.lower() for spelling in spellings}) == 1
        if not (exact_items and differ_in_case):
            flags = [part for name in key_names for part in ("--item", name)]
            raise InputError(
                "These items differ only in spelling and have different raters, so they may be "
                f"one item: {listing(spellings)}.",
                place=grid.place,
                fix="Write the item's id in the same way in every row.",
                suggestions=[Suggestion("If they are different items", flags)]
                if differ_in_case
                else [],
            )
        kept_apart += spellings
    if kept_apart:
        warn(
            f"{grid.place}: These items differ only in letter case, and count as different items: "
            f"{listing(kept_apart, 6)}. If they are the same, write them in the same way."
        )


def _latest_ratings(
    table: pd.DataFrame,
    row_numbers: pd.Index,
    grid: Grid,
    key_names: tuple[str, ...],
    items_were_columns: bool,
) -> pd.DataFrame:
    """Keep each rater's last rating of each item. `row_numbers` are those of the grid."""
    rater_count = len(table["rater"].cat.categories)
    item_count = len(table["item"].cat.categories)
    pairs = table["item"].cat.codes.astype("int64") * rater_count + table["rater"].cat.codes
    if not (pairs.sort_values(kind="stable").diff() == 0).any():
        return table
    is_replaced = pairs.duplicated(keep="last")
    is_repeated = pairs.duplicated(keep=False)
    # A row that is equal in every column was pasted twice. It is not a revision.
    repeated_rows = grid.cells.loc[row_numbers[is_repeated.to_numpy()]].reset_index(drop=True)
    copy_count = int(repeated_rows.assign(pair=pairs[is_repeated].to_numpy()).duplicated().sum())
    replaced_count = int(is_replaced.sum())
    revised_count = replaced_count - copy_count
    max_revised = max(2, _MAX_REVISED_SHARE * (len(table) - replaced_count))
    has_many_repeats = (item_count == 1 and replaced_count > 1) or revised_count > max_revised
    if has_many_repeats and not items_were_columns:
        raise InputError(
            f"The item column does not tell items apart. It gives {count(item_count, 'item')} "
            f"for {count(len(table), 'rating')}, so raters seem to rate the same item repeatedly.",
            place=grid.place,
            fix="Name the column that identifies an item with --item, and repeat --item if "
            "several columns do so together. If a column names the benchmark, call it `benchmark`.",
            suggestions=suggest_dividing(
                grid, row_numbers, pairs, key_names, table["label"].cat.categories
            ),
        )
    if copy_count:
        note(f"{grid.place}: Left out {count(copy_count, 'rating')} in rows that repeat another.")
    if revised_count:
        warn(
            f"{grid.place}: Left out {count(revised_count, 'earlier rating')} by the same rater "
            "on the same item. The latest counts."
        )
    return table[~is_replaced].reset_index(drop=True)
