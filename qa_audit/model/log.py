"""Defines the entries of the ratings log, and the rule for which of them count.

Git may reorder or double the lines of a log in a merge. So the rule looks only at what the entries
say, and never at their order.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from qa_audit.model.building.spans import Span

RATED = "rated"
# The answer cannot be used as a rating. The entry's `reason` says why.
SET_ASIDE = "set-aside"
# The answer was withdrawn.
RETRACTED = "retracted"
# The rating still counts, although the server no longer has the annotation.
KEPT = "kept"
STATUSES = (RATED, KEPT, SET_ASIDE, RETRACTED)
IMPORT_ORIGIN = "import/"
SERVER_ORIGIN = "label-studio/"


@dataclass(frozen=True)
class Entry:
    """One line of a log: the state of one answer at one time."""

    item: str
    rater: str
    label: str | None
    status: str
    # Where the answer came from. A newer entry with the same origin and item revises this one.
    origin: str
    # The time in ISO 8601, with a zone.
    at: str
    # The codes of the error types that the rater chose.
    errors: tuple[str, ...] = ()
    comment: str = ""
    seconds: float | None = None
    reason: str | None = None
    # Of an imported rating: a hash of the file's labels, by which the file is recognised later.
    file: str | None = None
    # The number of ratings in that file, which tells a list of corrections from a new version.
    file_size: int | None = None
    # Of an imported item that has only a position: a hash of its text, to find it in other files.
    text: str | None = None
    # Of a retraction: the time on the server's clock. It withdraws what was saved until then.
    deleted_at: str | None = None
    # When this entry replaced one with the same `at`, for example to add a comment.
    amended_at: str | None = None
    # Of a rating from one of our workbooks: the start of the hash of the guidelines in it.
    guidelines: str | None = None
    # Of a correction, a question or its options: the name and the text of each box.
    edits: tuple[tuple[str, ...], ...] = ()
    # What was marked in the item's text.
    spans: tuple[Span, ...] = ()

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.at)

    @property
    def was_imported(self) -> bool:
        return self.origin.startswith(IMPORT_ORIGIN)

    @property
    def key(self) -> tuple[str, str]:
        """What all the entries about one answer have in common."""
        return self.origin, self.item


def current_ratings(log: Iterable[Entry]) -> list[Entry]:
    """Return the ratings that count: each person's latest answer on each item, oldest first.

    A retraction withdraws its answer. An entry that was set aside changes nothing, so a label
    still counts if it was pulled before somebody else overwrote it.
    """
    answers = sorted(_standing_answers(log), key=recency)
    return list({(entry.item, entry.rater): entry for entry in answers}.values())


def histories(log: Iterable[Entry]) -> dict[tuple[str, str], list[Entry]]:
    """Return the entries about each answer, by their key."""
    by_key: dict[tuple[str, str], list[Entry]] = {}
    for entry in log:
        by_key.setdefault(entry.key, []).append(entry)
    return by_key


def newest_version(history: Sequence[Entry]) -> Entry | None:
    """Return the last usable state of one answer, even if it was retracted afterwards."""
    versions = [entry for entry in history if entry.status in (RATED, KEPT)]
    if len(versions) == 1:
        return versions[0]
    return max(versions, key=recency, default=None)


def is_retracted(answer: Entry, history: Sequence[Entry]) -> bool:
    """Return whether an entry in an answer's history withdraws its newest version, `answer`."""
    return answer.status != KEPT and any(
        _withdraws(entry, answer, history) for entry in history if entry.status == RETRACTED
    )


def recency(entry: Entry) -> tuple[object, ...]:
    """Return a key that sorts entries from oldest to newest, and in which no two entries tie."""
    time = entry.time
    return (
        time,
        # If the server's clock was ahead, release 0.1 gave an import the time of the last answer.
        entry.was_imported,
        entry.status == KEPT,
        datetime.fromisoformat(entry.amended_at) - time if entry.amended_at else timedelta.min,
        # The rest only makes the order the same everywhere. rater_2 comes before rater_10.
        natural_order(entry.rater),
        (len(entry.item), entry.item),
        (entry.origin, entry.label or "", entry.comment, entry.errors, entry.seconds or 0),
        (entry.at, entry.reason or "", entry.file or "", entry.seconds is None),
        (entry.amended_at or "", entry.deleted_at or "", entry.file_size or 0, entry.text or ""),
        (entry.guidelines or "", entry.edits, entry.spans),
    )


def time_after(times: Iterable[str | None], now: datetime | None = None) -> str:
    """Return the present time, or if our clock is behind, a moment after all of `times`."""
    moments = [datetime.fromisoformat(time) + timedelta(microseconds=1) for time in times if time]
    return max([now or datetime.now(UTC), *moments]).isoformat()


def tied_ratings(log: Sequence[Entry]) -> set[tuple[str, str]]:
    """Return each item and rater whose newest imports have the same time but different labels.

    Release 0.1 wrote those when a clock was behind. Nothing in them says which came last.
    """
    labels: dict[tuple[str, str, str], set[str | None]] = {}
    for entry in log:
        if entry.was_imported:
            labels.setdefault((entry.item, entry.rater, entry.at), set()).add(entry.label)
    ties = {key for key, tied_labels in labels.items() if len(tied_labels) > 1}
    if not ties:
        return set()
    newest = ((entry.item, entry.rater, entry.at) for entry in current_ratings(log))
    return {(item, rater) for item, rater, at in newest if (item, rater, at) in ties}


def _standing_answers(log: Iterable[Entry]) -> Iterable[Entry]:
    for history in histories(_without_repeated_imports(list(log))).values():
        answer = newest_version(history)
        if answer and not is_retracted(answer, history):
            yield answer


def _without_repeated_imports(log: Sequence[Entry]) -> Iterable[Entry]:
    """If two clones imported one file, date its labels from the first import.

    Otherwise the second import would undo any correction that was made between the two.
    """
    first_times: dict[tuple[str, str, str], str] = {}
    for entry in log:
        if entry.file:
            key = (entry.file, entry.item, entry.rater)
            first = first_times.setdefault(key, entry.at)
            if (entry.time, entry.at) < (datetime.fromisoformat(first), first):
                first_times[key] = entry.at
    for entry in log:
        first = first_times[entry.file, entry.item, entry.rater] if entry.file else entry.at
        if first == entry.at:
            yield entry
        elif entry.comment or entry.errors:
            yield replace(entry, at=first, amended_at=entry.amended_at or entry.at)


def _withdraws(retraction: Entry, answer: Entry, history: Sequence[Entry]) -> bool:
    if retraction.deleted_at:
        return answer.time <= datetime.fromisoformat(retraction.deleted_at)
    # Release 0.1 gave only the time of the pull, on the coordinator's clock and in whole seconds.
    pulled_before = retraction.time + timedelta(seconds=1)
    first_saved = min(entry.time for entry in history if entry.status in (RATED, KEPT))
    clock_was_behind = pulled_before <= first_saved
    return clock_was_behind or answer.time < pulled_before


@lru_cache(maxsize=4096)
def natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def items_by_rater(log: Iterable[Entry]) -> dict[str, set[str]]:
    """Return the ids of the items that each person has rated."""
    rated_items: dict[str, set[str]] = {}
    for entry in current_ratings(log):
        rated_items.setdefault(entry.rater, set()).add(entry.item)
    return rated_items
