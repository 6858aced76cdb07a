"""Turning a file's ratings into the entries that a benchmark's log does not have yet."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from qa_audit.campaign.offline.match_log import match_by_text, text_hashes
from qa_audit.campaign.offline.match_sample import match_item_ids
from qa_audit.campaign.offline.revisions import compare_with_log
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Sample
from qa_audit.model.log import IMPORT_ORIGIN, RATED, Entry, current_ratings
from qa_audit.model.notices import note, warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale, normalise_label
from qa_audit.model.words import known_name
from qa_audit.workspace.ratings_log import is_time_with_zone
from qa_audit.workspace.roster import EMAIL, Roster


@dataclass(frozen=True)
class ImportedBenchmark:
    """How much an import read for one benchmark, and how much of that was new."""

    name: str
    items: int
    raters: int
    ratings: int
    # Ratings that the log did not have.
    added: int
    # Ratings that replace another label by the same rater.
    revised: int
    # Comments that the log did not have.
    comments: int = 0


@dataclass(frozen=True)
class PlannedImport:
    summary: ImportedBenchmark
    entries: list[Entry]
    # The hash of a new file that adds no entry. It must be stored to recognise the file later.
    fruitless_file: str | None


def plan_import(
    ratings: Ratings,
    sample: Sample | None,
    log: Sequence[Entry],
    fruitless_files: Collection[str],
    roster: Roster,
    scale: Scale,
) -> PlannedImport:
    """Return a summary of the ratings, and the entries to append to the log."""
    name = ratings.benchmark
    if not ratings.raters_known:
        raise InputError(
            "This table cannot be imported, because it does not say who gave each label.",
            place=name,
            fix="If a column names the raters, give it with --rater. Otherwise, score the file "
            "directly with `qa-audit score FILE`.",
        )
    has_only_positions = sample is None and not ratings.item_columns
    hashes = text_hashes(ratings) if has_only_positions else {}
    ids_by_text = match_by_text(ratings, hashes, log)
    by_position = has_only_positions and not ids_by_text
    item_ids = ids_by_text or match_item_ids(ratings, sample)
    texts = {item_ids[key]: text for key, text in hashes.items() if key in item_ids}
    rows = _make_entries(ratings, item_ids, log, roster, scale)
    rows = [replace(row, text=texts[row.item]) for row in rows] if texts else rows
    changes = compare_with_log(rows, log, fruitless_files)
    entries, revised = changes.entries, changes.revised
    if revised and by_position:
        raise InputError(
            "This file has no item column. If its rows were matched by position, it would replace "
            f"{count(revised, 'rating')}.",
            place=name,
            fix="If it rates other items, give it another --name. To correct earlier ratings, add "
            "a column `item` with the items' numbers in the log, where the first row is 0.",
        )
    if entries and log and by_position:
        warn(
            f"{name}: The file has no item column, so its rows were matched to earlier imports by "
            "position."
        )
    if revised:
        warn(
            f"{name}: This file revises {count(revised, 'earlier rating')} by the same rater on "
            "the same item. The log keeps both labels, and the latest counts."
        )
    if changes.outdated:
        places = (f"{entry.rater} on {entry.item}" for entry in changes.outdated)
        warn(
            f"{name}: Left out {count(len(changes.outdated), 'old label')} that a correction has "
            f"replaced: {listing(places, 5)}. To undo the correction, import the old labels in a "
            "file of their own. If that very file was imported before, add any unchanged rating "
            "to it."
        )
    if changes.omitted:
        places = (f"{entry.rater} on {entry.item}" for entry in changes.omitted)
        warn(
            f"{name}: An earlier version of this file had {count(len(changes.omitted), 'rating')} "
            f"that this one lacks or rejects: {listing(places, 5)}. An import removes nothing, so "
            "what was imported still counts. To do without, import this file with another --name."
        )
    summary = ImportedBenchmark(
        name=name,
        items=len(ratings.items),
        raters=len(ratings.raters),
        ratings=len(ratings.table),
        added=changes.added,
        revised=revised,
        comments=changes.comments,
    )
    return PlannedImport(summary, entries, changes.fruitless_file)


def _make_entries(
    ratings: Ratings, item_ids: dict[str, str], log: Sequence[Entry], roster: Roster, scale: Scale
) -> list[Entry]:
    """Return an entry for each rating, apart from those that `pull` has already logged."""
    rater_names = _names_in_log(ratings, log, roster)
    error_codes = {
        normalise_label(word): error_type.code
        for error_type in scale.error_types
        for word in (error_type.code, error_type.name)
    }
    # An item's ratings are listed by time. A microsecond per rater keeps the file's order.
    # Names that look alike share a time, which shows that one file told them apart.
    now = datetime.now(UTC)
    plain_names = dict.fromkeys(map(normalise_label, ratings.raters))
    times = {
        plain_name: (now + timedelta(microseconds=position)).isoformat()
        for position, plain_name in enumerate(plain_names)
    }
    # An export names raters by number, so only the time shows that an answer was already pulled.
    pulled_answers = {(entry.item, entry.at) for entry in log if not entry.was_imported}
    last_pulled = {
        (entry.item, entry.rater): entry.time
        for entry in current_ratings(log)
        if not entry.was_imported
    }
    columns = ["item", "rater", "label", "comment", "errors", "at", "guidelines"]
    table = ratings.table.reindex(columns=columns).astype(object).fillna("")
    entries = []
    for key, rater, label_text, comment, errors, time, version in table.itertuples(index=False):
        pulled_at = last_pulled.get((item_ids[key], rater_names[rater]))
        is_older = (
            pulled_at and is_time_with_zone(time) and datetime.fromisoformat(time) < pulled_at
        )
        if is_older or (item_ids[key], time) in pulled_answers:
            continue
        label = scale.match(label_text)
        entries.append(
            Entry(
                item=item_ids[key],
                rater=rater_names[rater],
                label=label,
                status=RATED,
                origin=IMPORT_ORIGIN + rater_names[rater],
                at=times[normalise_label(rater)],
                errors=_read_error_types(errors, error_codes) if label in scale.flawed else (),
                comment=comment,
                guidelines=version.removeprefix("v") or None,
            )
        )
    if len(entries) < len(table):
        note(
            f"{ratings.benchmark}: Left out {count(len(table) - len(entries), 'rating')} that "
            "`pull` has logged already."
        )
    return entries


def _read_error_types(cell: str, error_codes: dict[str, str]) -> tuple[str, ...]:
    """Return the codes in a cell that holds one error type's name, or several codes."""
    cell = known_name(cell)
    words = [cell] if normalise_label(cell) in error_codes else re.findall(r"[\w-]+", cell)
    return tuple(error_codes[word] for word in map(normalise_label, words) if word in error_codes)


def _names_in_log(ratings: Ratings, log: Sequence[Entry], roster: Roster) -> dict[str, str]:
    """Return the name that the log uses for each rater. An email address gets a short name."""
    logged_raters = {entry.rater for entry in log}
    logged_names = {normalise_label(rater): rater for rater in sorted(logged_raters)}
    names_in_use = {*ratings.raters, *logged_raters}
    names = {}
    for rater in ratings.raters:
        if email := EMAIL.search(unicodedata.normalize("NFC", rater)):
            names[rater] = roster.enrol_imported(email[0], names_in_use)
        elif rater in logged_raters:
            names[rater] = rater
        else:
            names[rater] = logged_names.get(normalise_label(rater), rater)
    return names
