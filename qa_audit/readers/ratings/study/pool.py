"""Joining the batches of one study into one benchmark, for `--pool`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import pandas as pd

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings, as_categories
from qa_audit.model.scale import Scale, normalise_label
from qa_audit.readers.files.text import without_gz
from qa_audit.readers.ratings.column_names import is_rater_title
from qa_audit.readers.ratings.options import ReadOptions
from qa_audit.readers.ratings.scales import common_scale
from qa_audit.readers.ratings.study.batch_items import (
    SEPARATE,
    Batch,
    check_repeated_texts,
    item_ids_by_batch,
)

_NUMBERED_NAME = re.compile(r"\D{1,12}\d{1,2}")


def pool_batches(tables: Sequence[tuple[Path, Ratings]], options: ReadOptions) -> list[Ratings]:
    """Return one benchmark, or one for each name in the files' own `benchmark` columns."""
    by_benchmark: dict[str, list[tuple[Path, Ratings]]] = {}
    study_name = _study_name([path for path, _ in tables])
    for path, ratings in tables:
        name = ratings.benchmark if ratings.named_in_file else study_name
        by_benchmark.setdefault(name, []).append((path, ratings))
    if len(by_benchmark) > 1:
        note(f"The `benchmark` column keeps these apart: {listing(by_benchmark)}.")
    return [
        _pool(name, _named_batches(members), options) if len(members) > 1 else members[0][1]
        for name, members in by_benchmark.items()
    ]


def hint_at_pooling(benchmarks: Sequence[Ratings]) -> None:
    """Mention --pool if the names of some files or sheets differ only in their numbers."""
    by_pattern: dict[str, list[str]] = {}
    for ratings in benchmarks:
        if not ratings.named_in_file:
            name = ratings.benchmark.casefold()
            pattern = "batch" if "batch" in name else re.sub(r"\d+", "#", name)
            by_pattern.setdefault(pattern, []).append(ratings.benchmark)
    for names in by_pattern.values():
        if len(names) > 1:
            note(
                f"{listing(names, 4)} were read as separate benchmarks. If they are batches of "
                "one study, add --pool."
            )


def _study_name(paths: Sequence[Path]) -> str:
    """Return the words that start every file's name: `quiz` for quiz_1.csv and quiz_2.csv."""
    split_names = (re.split(r"([-_. ]+|\d+)", without_gz(path).stem) for path in paths)
    shared_words = takewhile(lambda words: len(set(words)) == 1, zip(*split_names, strict=False))
    return "".join(words[0] for words in shared_words).rstrip("-_. ") or "pooled"


def _named_batches(tables: Sequence[tuple[Path, Ratings]]) -> list[Batch]:
    """Name each batch after its file and sheet, and its folder if that is needed."""
    names = []
    for path, ratings in tables:
        stem = without_gz(path).stem
        is_sheet = ratings.benchmark != stem and not ratings.named_in_file
        names.append(f"{stem}/{ratings.benchmark}" if is_sheet else stem)
    if len(set(names)) < len(names):
        folders = [path.resolve().parent.name for path, _ in tables]
        names = [f"{folder}/{name}" for folder, name in zip(folders, names, strict=True)]
    if len(set(names)) < len(names):
        names = [f"{name}/{number}" for number, name in enumerate(names, 1)]
    return [Batch(name, ratings) for name, (_, ratings) in zip(names, tables, strict=True)]


def _pool(name: str, batches: Sequence[Batch], options: ReadOptions) -> Ratings:
    parts = [batch.ratings for batch in batches]
    scale = common_scale([part.scale for part in parts], options, name)
    item_ids = item_ids_by_batch(batches, options.batch_ids)
    if not (options.batch_ids or options.item):
        check_repeated_texts(batches, item_ids)
    rows = _joined_rows(parts, item_ids, scale)
    has_ids = all(part.item_columns for part in parts)
    if has_ids and options.batch_ids != SEPARATE:
        repeats = sum(len(part.items) for part in parts) - rows["item"].nunique()
        items = f"An id means one item in all of them ({count(repeats, 'repeat')})."
    else:
        items = "Each has its own items."
    note(f"{name}: Pooled {len(batches)} batches. {items}")
    raters_known = all(part.raters_known for part in parts)
    if raters_known:
        rows = _one_rating_each(name, rows, _numbered_raters(parts))
    else:
        rows["rater"] = rows.groupby("item").cumcount()

    def item_rows() -> dict[str, dict[str, str]]:
        cells = {
            id_of_key[key]: row
            for part, id_of_key in zip(parts, item_ids, strict=True)
            for key, row in part.item_rows().items()
        }
        empty_row = {column: "" for row in cells.values() for column in row}
        return {item: empty_row | row for item, row in cells.items()}

    return Ratings(
        name,
        scale,
        as_categories(rows, scale),
        item_columns=parts[0].item_columns if has_ids else (),
        raters_known=raters_known,
        named_in_file=parts[0].named_in_file,
        item_rows=item_rows,
        varies_within_items=lambda name: any(part.varies_within_items(name) for part in parts),
    )


def _joined_rows(
    parts: Sequence[Ratings], item_ids: Sequence[dict[str, str]], scale: Scale
) -> pd.DataFrame:
    """Return all the ratings, with the study's ids and one spelling of each label and rater."""
    spellings: dict[str, str] = {}
    tables = []
    for part, id_of_key in zip(parts, item_ids, strict=True):
        raters = {r: spellings.setdefault(normalise_label(r), r) for r in part.raters}
        labels = {label: scale.match(label) for label in part.scale.labels}
        table = part.table.astype(str).where(part.table.notna(), "")
        tables.append(
            table.assign(
                item=table["item"].map(id_of_key),
                rater=table["rater"].map(raters),
                label=table["label"].map(labels),
            )
        )
    return pd.concat(tables, ignore_index=True).fillna("")


def _numbered_raters(parts: Sequence[Ratings]) -> list[str]:
    """Return the names such as `rater_1` that several batches use, perhaps for different people."""
    batch_counts: Counter[str] = Counter()
    for part in parts:
        columns = next(iter(part.item_rows().values()), {})
        batch_counts.update(
            rater
            for rater in part.raters
            if is_rater_title(rater) or (rater in columns and _NUMBERED_NAME.fullmatch(rater))
        )
    return [rater for rater, times in batch_counts.items() if times > 1]


def _one_rating_each(name: str, rows: pd.DataFrame, numbered_raters: list[str]) -> pd.DataFrame:
    """Keep each rater's last rating of each item, and say who was taken for the same person."""
    distinct_rows = rows.drop_duplicates(["item", "rater", "label"])
    revisions = distinct_rows[distinct_rows.duplicated(["item", "rater"])]
    unclear = revisions[revisions["rater"].isin(numbered_raters)]
    if len(unclear):
        item, rater = unclear.iloc[0][["item", "rater"]]
        raise InputError(
            f"{rater} gives the item {item!r} different labels in two batches.",
            place=name,
            fix=f"If {rater} stands for different people, give them different names in the files. "
            "If it is one person, remove the rating that should not count.",
        )
    if numbered_raters:
        warn(
            f"{name}: Each of {listing(numbered_raters)} was taken for the same person in every "
            "batch. If they are different people, give them different names. Otherwise the number "
            "of raters, Cohen's kappa and the figures for each rater are wrong."
        )
    is_replaced = rows.duplicated(["item", "rater"], keep="last")
    if is_replaced.any():
        warn(
            f"{name}: Left out {count(int(is_replaced.sum()), 'rating')} that the same rater gave "
            f"again in a later batch, {len(revisions):,} of them with another label. The later "
            "batch counts."
        )
    return rows[~is_replaced]
