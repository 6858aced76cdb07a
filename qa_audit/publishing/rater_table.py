"""Reads the private table about the raters, and reduces it to totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from qa_audit.audit.load import Audit
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import digest
from qa_audit.model.lacking_flags import PLAIN_TABLE_ADVICE, ROW_FLAGS, without_flags
from qa_audit.model.notices import note, warn
from qa_audit.model.outcomes.rater_facts import CONDUCT, RaterFacts, Total
from qa_audit.model.scale import as_number
from qa_audit.model.text.missing import MISSING_FACTS, is_missing
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.tables.columns import plain_name
from qa_audit.report.anonymous import Person, pseudonyms_by_name
from qa_audit.workspace.paths import PRIVATE, Workspace
from qa_audit.workspace.roster import EMAIL, Roster

_NAME_COLUMNS = ("rater", "annotator", "email", "name")
_DEMOGRAPHICS = (
    "age",
    "gender",
    "native_language",
    "native_speaker",
    "first_language",
    "dialect",
    "country",
    "region",
    "education",
    "occupation",
)
# Any other column is reported only if its name starts with this, since it may be a phone number.
_OWN_COLUMN = "about_"
# With fewer raters than this, a total of a personal fact would describe individuals.
_FEWEST_RATERS = 3


def people_in(audits: Iterable[Audit]) -> list[str]:
    """Return everyone who gave a rating, under the names that `export` prints."""
    people: dict[Person, str] = {p: "" for audit in audits for p in audit.people().values()}
    return sorted(pseudonyms_by_name(people))


def hash_of_people(people: Sequence[str]) -> str:
    return digest(sorted(people))[:12]


def read_rater_table(workspace: Workspace, path: Path, people: Sequence[str]) -> RaterFacts:
    """Return the totals over the rows of these people. Other rows are left out."""
    rows = _rows_by_person(workspace, path, people)
    if missing := [person for person in people if person not in rows]:
        warn(f"{path} has no row for {listing(missing)}, so the appendix marks that as a gap.")
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    reported = [
        column
        for column in columns
        if column in (*CONDUCT, *_DEMOGRAPHICS) or column.startswith(_OWN_COLUMN)
    ]
    if left_out := [column for column in columns if column not in (*reported, *_NAME_COLUMNS)]:
        note(
            f"{path}: these columns are not reported: {listing(left_out)}. To report one as a "
            f"total, start its name with {_OWN_COLUMN}."
        )
    inside = path.resolve().is_relative_to(workspace.root)
    if inside and not path.resolve().is_relative_to(workspace.root / PRIVATE):
        warn(f"{path} is in the workspace, so git may publish it. Move it into {PRIVATE}/.")
    totals = {}
    for column in reported:
        values = [value for row in rows.values() if (value := row.get(column))]
        totals[column.removeprefix(_OWN_COLUMN)] = _total(column, values, people)
    return RaterFacts(hash_of_people(people), totals)


def _rows_by_person(
    workspace: Workspace, path: Path, people: Sequence[str]
) -> dict[str, dict[str, str]]:
    with without_flags((*ROW_FLAGS, "--encoding", "--delimiter", "--sheet"), PLAIN_TABLE_ADVICE):
        placed_rows = list(open_file(path, FileOptions(header=True)).placed_rows())
    roster = Roster(workspace)
    person_by_name = {_plain(person): person for person in people}
    rows: dict[str, dict[str, str]] = {}
    for place, fields in placed_rows:
        row = {plain_name(key): " ".join(as_text(value).split()) for key, value in fields.items()}
        person = _person_of(row, roster, person_by_name)
        if person in rows:
            raise InputError(
                f"This is the second row for {person}.", place=place, fix="Keep one of the rows."
            )
        if person:
            rows[person] = row
    if not rows:
        raise InputError(
            "No row of this table is about a rater of the audit.",
            place=path,
            fix=f"Give it a column `rater` with each person's email address or name. The raters "
            f"are {listing(people, 30)}.",
        )
    if len(rows) < len(placed_rows):
        note(f"{path}: left out {count(len(placed_rows) - len(rows), 'row')} that name no rater.")
    return rows


def _person_of(row: Mapping[str, str], roster: Roster, people: Mapping[str, str]) -> str | None:
    for written in filter(None, map(row.get, _NAME_COLUMNS)):
        name = roster.name_of(written.lower()) if "@" in written else None
        if person := people.get(_plain(name or written)):
            return person
    return None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _total(column: str, values: Sequence[str], people: Collection[str]) -> Total:
    is_conduct = column in CONDUCT
    # As pay or as an ethics review, "none" is an answer.
    if not is_conduct:
        values = [value for value in values if not is_missing(value, MISSING_FACTS)]
    if not is_conduct and len(values) < _FEWEST_RATERS:
        return Total(withheld=len(values))
    numbers = [as_number(value) for value in values]
    if not is_conduct and None not in numbers and not set(numbers) <= {0, 1}:
        mean = fmean(number for number in numbers if number is not None)
        return Total(mean=round(mean, 1), in_mean=len(values))
    spellings = {_plain(value): value for value in sorted(values, reverse=True)}
    times = Counter(spellings[_plain(value)] for value in sorted(values))
    counts = {
        value: number
        for value, number in times.most_common()
        if (number > 1 or len(people) == 1) and not _names_someone(value, people)
    }
    return Total(counts, withheld=len(values) - sum(counts.values()))


def _names_someone(value: str, people: Collection[str]) -> bool:
    words = set(re.findall(r"[\w.-]*\w", _plain(value)))
    # A name of one or two letters may just as well be a word.
    names = {_plain(person) for person in people if len(person) > 2}
    return bool(EMAIL.search(value) or words & names)
