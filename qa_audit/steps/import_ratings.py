"""`import`: add ratings made elsewhere to the workspace."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.log import RATED, Entry, standing
from qa_audit.model.notices import warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.record import Record
from qa_audit.model.results import CONSTRUCTIONS
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.readers.labels import ReadOptions
from qa_audit.readers.ratings import read_ratings
from qa_audit.steps.arguments import check_choice, several
from qa_audit.steps.attaching import item_ids
from qa_audit.workspace.config import Config, Recipe, read_config
from qa_audit.workspace.editing import record_benchmark, record_construction, record_scale
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import is_in_use
from qa_audit.workspace.ratings_log import append_log, read_log
from qa_audit.workspace.roster import EMAIL, Roster
from qa_audit.workspace.samples import read_sample


@dataclass(frozen=True)
class ImportedBenchmark:
    name: str
    items: int
    raters: int
    ratings: int
    # Ratings that the log lacked, and those that replace another label by the same rater.
    added: int
    revised: int


@dataclass(frozen=True)
class Imported(Record):
    benchmarks: tuple[ImportedBenchmark, ...]


def import_ratings(
    files: str | Path | Sequence[str | Path],
    *,
    workspace: str | Path | None = None,
    name: str | None = None,
    construction: str | None = None,
    sheet: str | Sequence[str] = (),
    labels: Sequence[str] = (),
    layout: str | None = None,
    item: str | Sequence[str] = (),
    rater: str | None = None,
    value: str | None = None,
    raters: Sequence[str] = (),
) -> Imported:
    """Append the files' ratings to the log. Nothing is stored unless every file can be read."""
    check_choice("--construction", construction, CONSTRUCTIONS)
    found = Workspace.find(workspace)
    known = (read_config(found).scale if found else DEFAULT_SCALE,)
    columns = ReadOptions(
        layout=layout,
        item=several(item),
        rater=rater,
        value=value,
        raters=several(raters),
        sheets=several(sheet),
    )
    options = columns.on(Scale(several(labels)) if labels else None, known, needs_order=True)
    tables = read_ratings([Path(file) for file in several(files)], options)
    if name is not None:
        if len(tables) != 1:
            raise InputError(
                f"--name describes one benchmark, and there are {len(tables)}.", fix="Leave it out."
            )
        tables = [replace(tables[0], benchmark=name)]
    space = Workspace.open_or_create(workspace)
    with space.locked():
        config, roster = read_config(space), Roster(space)
        scale = _common_scale(space, config, tables, ordered_by_user=bool(labels))
        for table in tables:
            config.check_new_name(table.benchmark, *(other.benchmark for other in tables))
        planned = [_entries(space, roster, table, scale) for table in tables]
        if scale.labels != config.scale.labels:
            record_scale(space, scale.labels)
            warn(f"The scale in {CONFIG} is now {listing(scale.labels)}, worst first.")
        if any(EMAIL.search(rater) for table in tables for rater in table.raters):
            roster.save()
        for summary, entries in planned:
            if summary.name not in config.benchmarks:
                record_benchmark(space, summary.name, Recipe())
            if construction:
                record_construction(space, summary.name, construction)
            append_log(space, summary.name, entries)
    return Imported(tuple(summary for summary, _ in planned))


def _common_scale(
    workspace: Workspace, config: Config, tables: Sequence[Ratings], *, ordered_by_user: bool
) -> Scale:
    """The workspace's scale. One that nothing depends on yet takes the files' instead."""
    scales = {table.scale.labels for table in tables}
    theirs = {label for labels in scales for label in labels}
    if scales == {config.scale.labels}:
        return config.scale
    if not ordered_by_user and all(config.scale.match(label) for label in theirs):
        return config.scale
    if len(scales) > 1 or any(is_in_use(workspace, name) for name in config.benchmarks):
        raise InputError(
            f"These ratings are on the scale {' and '.join(listing(s) for s in sorted(scales))}, "
            f"but the workspace's is {listing(config.scale.labels)}.",
            fix="Give one scale for all with --labels, or import them into another --workspace.",
        )
    if len(theirs) < 2:
        raise InputError("These ratings use one label only.", fix="Give the scale with --labels.")
    return tables[0].scale


def _entries(
    workspace: Workspace, roster: Roster, ratings: Ratings, scale: Scale
) -> tuple[ImportedBenchmark, list[Entry]]:
    name = ratings.benchmark
    if not ratings.raters_known:
        raise InputError(
            "A table of counts does not say who gave each label, which the log needs.",
            place=name,
            fix="Score it directly with `qa-audit score FILE`.",
        )
    ids = item_ids(ratings, read_sample(workspace, name))
    log = read_log(workspace, name)
    current = {(entry.item, entry.rater): entry.label for entry in standing(log)}
    others = {*ratings.raters, *(entry.rater for entry in log)}
    emails = {rater: EMAIL.search(rater) for rater in ratings.raters}
    names = {r: roster.enrol(email[0], others) if email else r for r, email in emails.items()}
    # A file that was imported before must not undo a correction made since on the server.
    imported = {(e.item, e.rater): e.label for e in log if e.origin.startswith("import/")}
    labels = {label: scale.match(label) for label in ratings.scale.labels}
    # Never before what is logged, so that these labels are the latest whatever the clocks say.
    now = max([datetime.now(UTC), *(datetime.fromisoformat(entry.at) for entry in log)]).isoformat()
    entries = [
        Entry(ids[key], names[rater], labels[label], RATED, f"import/{names[rater]}", now)
        for key, rater, label in ratings.table.itertuples(index=False)
        if labels[label] not in (seen.get((ids[key], names[rater])) for seen in (current, imported))
    ]
    revised = sum((entry.item, entry.rater) in current for entry in entries)
    if revised and not ratings.item_columns:
        raise InputError(
            "This file has no item column, and by position it would replace "
            f"{count(revised, 'rating')}.",
            place=name,
            fix="If it rates other items, give it another --name. To correct earlier ratings, add "
            "a column `item` with their numbers in the log, which count rows from 0.",
        )
    if entries and log and not ratings.item_columns:
        warn(f"{name}: without an item column, rows are matched to earlier imports by position.")
    if revised:
        warn(
            f"{name}: the latest label counts, so this file revises "
            f"{count(revised, 'earlier rating')} "
            "by the same rater on the same item. The log keeps both."
        )
    sizes = len(ratings.items), len(ratings.raters), len(ratings.table)
    return ImportedBenchmark(name, *sizes, len(entries) - revised, revised), entries
