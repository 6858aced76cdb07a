"""`fix --from`: reading corrections from a table of `row,field,value,by,verified_by`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.corrections import proposal_of
from qa_audit.audit.source_copy import open_sampled_source
from qa_audit.campaign.mending.jobs import Mending
from qa_audit.model.corrections import (
    ACCEPTED,
    CANNOT_BE_SAVED,
    CORRECTED,
    WITHDRAWN,
    Case,
    Proposal,
    Stage,
    item_id_in,
)
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import Item
from qa_audit.model.lacking_flags import PLAIN_TABLE_ADVICE, ROW_FLAGS, without_flags
from qa_audit.model.log import RATED, Entry, natural_order, time_after
from qa_audit.model.notices import note, warn
from qa_audit.model.scale import normalise_label
from qa_audit.model.text.missing import MISSING_FACTS, MISSING_RATINGS, is_missing
from qa_audit.model.words import ENGLISH
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.files.text import require_file
from qa_audit.readers.tables.columns import plain_name
from qa_audit.readers.tables.row_numbers import row_number
from qa_audit.views.editing.values import is_same_text
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import CORRECTIONS, VERIFICATIONS, append_log, read_log
from qa_audit.workspace.roster import EMAIL, Roster
from qa_audit.workspace.samples import add_unsampled, read_unsampled

# In the column `field`, this says that the item cannot be saved.
REMOVE = "(remove)"
# This takes back all that was proposed for the item.
WITHDRAW = "(withdraw)"
# A cell that says "not yet" must not count as the name of a verifier.
_NOBODY = MISSING_RATINGS | MISSING_FACTS | {"no", "false", "nobody", "tbd", "todo", "pending"}
_MOST_FAULTS_SHOWN = 30
_COLUMNS = ("row", "field", "value", "by")


@dataclass(frozen=True)
class _Line:
    place: str
    field: str
    value: str
    by: str
    verified_by: str
    comment: str


def store_table(
    workspace: Workspace, roster: Roster, mending: Mending, path: Path, options: FileOptions
) -> int:
    """Add a table's corrections to the logs, and return how many were new.

    Nothing is stored unless every line can be used.
    """
    name = mending.batch.name
    lines_by_row, faults = _read_lines(path, options, mending.sample.manifest.source_rows, roster)
    items = _items_at(workspace, mending, list(lines_by_row))
    cases = {case.item.item_id: case for case in mending.audit.cases}
    logs = [*read_log(workspace, name, CORRECTIONS), *read_log(workspace, name, VERIFICATIONS)]
    now = time_after(entry.at for entry in logs)
    corrections, verifications, changed_rows = [], [], []
    for row, lines in lines_by_row.items():
        case = cases.get(items[row].item_id, Case(items[row]))
        try:
            if lines[0].field == WITHDRAW:
                corrections += _withdrawal(case, lines[0], now, logs)
                continue
            proposal = _proposal(mending, case, lines, now)
        except InputError as error:
            faults.append(error)
            continue
        if _was_withdrawn(proposal.answer, logs):
            warn(
                f"{lines[0].place}: this correction was withdrawn, and it stays so. To make it "
                "again, give it a new `comment`."
            )
            continue
        is_known = _says_the_same(case, proposal)
        if case.proposal and is_known:
            proposal = case.proposal
        else:
            corrections.append(proposal.answer)
            if case.accepted:
                changed_rows.append(row)
        verifier = lines[0].verified_by
        if verifier and not (is_known and case.verification):
            origin = f"table/{verifier}"
            verifications.append(Entry(proposal.key, verifier, ACCEPTED, RATED, origin, now))
        elif verifier and case.stage == Stage.SENT_BACK:
            warn(f"{lines[0].place}: this very correction was rejected, and it stays so.")
    if faults:
        raise _one_error(faults)
    if changed_rows:
        warn(
            f"These rows of {name} have a verified correction already: {listing(changed_rows)}. "
            "Its changes stay in the fields that the table does not name."
        )
    sampled = {item.item_id for item in mending.sample.items}
    if unsampled := [item for item in items.values() if item.item_id not in sampled]:
        note(f"{name}: the table names {count(len(unsampled), 'row')} outside the sample.")
        add_unsampled(workspace, name, unsampled)
    roster.save_imported()
    append_log(workspace, name, corrections, CORRECTIONS)
    append_log(workspace, name, verifications, VERIFICATIONS)
    return len(corrections)


def _read_lines(
    path: Path, options: FileOptions, source_rows: int, roster: Roster
) -> tuple[dict[int, list[_Line]], list[InputError]]:
    """Return the lines about each row of the benchmark, and the faults of the other lines."""
    require_file(path)
    with without_flags((*ROW_FLAGS, "--sheet"), PLAIN_TABLE_ADVICE):
        rows = list(open_file(path, replace(options, header=True)).placed_rows())
    columns = {plain_name(column) for _, fields in rows for column in fields}
    if missing := [column for column in _COLUMNS if column not in columns]:
        raise InputError(
            f"The table lacks these columns: {listing(missing)}."
            if rows
            else "The table is empty.",
            place=path,
            fix="Give it the columns row, field, value, by and verified_by, and a line for each "
            "field that changes.",
        )

    def person(cell: str) -> str:
        name = " ".join(cell.split())
        if is_missing(name, _NOBODY):
            return ""
        # An address must not reach the logs, which are in git.
        return roster.enrol_imported(name, ()) if EMAIL.fullmatch(name) else roster.main_name(name)

    lines_by_row: dict[int, list[_Line]] = {}
    faults = []
    for place, fields in rows:
        cells = {plain_name(column): as_text(cell) for column, cell in fields.items()}
        line = _Line(
            place=place,
            field=cells.get("field", "").strip(),
            value=cells.get("value", ""),
            by=person(cells.get("by", "")),
            verified_by=person(cells.get("verified_by", "")),
            comment=cells.get("comment", "").strip(),
        )
        try:
            row = row_number(cells.get("row", "").strip(), source_rows, place)
            _check_line(line, lines_by_row.get(row, ()))
        except InputError as error:
            faults.append(error)
        else:
            lines_by_row.setdefault(row, []).append(line)
    return lines_by_row, faults


def _check_line(line: _Line, earlier: Sequence[_Line]) -> None:
    """Check a line by itself, and against the earlier lines about the same item."""
    if not line.by:
        raise InputError("The line has no `by`.", place=line.place, fix="Say who corrected it.")
    if normalise_label(line.by) == normalise_label(line.verified_by):
        raise InputError(
            f"{line.by} cannot verify their own correction.",
            place=line.place,
            fix="Name a second speaker, or leave `verified_by` empty.",
        )
    if earlier and (line.by, line.verified_by) != (earlier[0].by, earlier[0].verified_by):
        raise InputError(
            "An earlier line about this item names other people.",
            place=line.place,
            fix="An item is corrected and verified as a whole, so give all its lines the same "
            "`by` and `verified_by`.",
        )
    fields = [other.field for other in earlier]
    if line.field in fields or (earlier and {REMOVE, WITHDRAW} & {line.field, *fields}):
        raise InputError(
            "An earlier line changes the same field of this item, or one of them removes it or "
            "withdraws its correction.",
            place=line.place,
            fix="Keep one of the two.",
        )


def _items_at(workspace: Workspace, mending: Mending, rows: Sequence[int]) -> dict[int, Item]:
    """Return the item in each row. The source is opened only for rows that are not stored."""
    sample = mending.sample
    stored = (*read_unsampled(workspace, sample.manifest.name), *sample.items)
    items = {item.row: item for item in stored if item.row in rows}
    if others := [row for row in rows if row not in items]:
        recipe = mending.config.benchmarks[sample.manifest.name].recipe
        fields = open_sampled_source(recipe, workspace.root, sample).take(others)
        items |= {item.row: item for item in map(Item.from_row, others, fields)}
    return items


def _withdrawal(case: Case, line: _Line, now: str, log: Sequence[Entry]) -> list[Entry]:
    """Return the entry that withdraws a correction, or none if this line was read before."""
    reason = line.comment or line.value.strip()
    earlier = {
        (entry.rater, entry.comment)
        for entry in log
        if entry.label == WITHDRAWN and item_id_in(entry.item) == case.item.item_id
    }
    if case.proposal is None and not earlier:
        raise InputError(
            "This item has no correction to withdraw.", place=line.place, fix="Check its row."
        )
    if case.proposal is None:
        return []
    if (line.by, reason) in earlier:
        warn(
            f"{line.place}: this line was read before, so the item's newer correction stays. To "
            "withdraw that too, give another reason."
        )
        return []
    origin = f"table/{line.by}"
    return [Entry(case.next_attempt, line.by, WITHDRAWN, RATED, origin, now, comment=reason)]


def _was_withdrawn(answer: Entry, log: Sequence[Entry]) -> bool:
    """Return whether these lines were read before the item's correction was withdrawn."""
    history = [entry for entry in log if item_id_in(entry.item) == item_id_in(answer.item)]
    withdrawals = [entry.time for entry in history if entry.label == WITHDRAWN]
    return bool(withdrawals) and any(
        (entry.origin, entry.label, entry.comment) == (answer.origin, answer.label, answer.comment)
        and set(entry.edits) >= set(answer.edits)
        for entry in history
        if entry.time < max(withdrawals)
    )


def _proposal(mending: Mending, case: Case, lines: Sequence[_Line], now: str) -> Proposal:
    removes = lines[0].field == REMOVE
    comments = [line.comment or (line.value.strip() if removes else "") for line in lines]
    answer = Entry(
        item=case.next_attempt,
        rater=lines[0].by,
        label=CANNOT_BE_SAVED if removes else CORRECTED,
        status=RATED,
        origin=f"table/{lines[0].by}",
        at=now,
        comment="\n".join(dict.fromkeys(filter(None, comments))),
        edits=() if removes else tuple(_edits(mending, case, lines).items()),
    )
    proposal = proposal_of(mending.form.in_words(ENGLISH), case.item, answer, ())
    if proposal.fault:
        raise InputError(
            f"This correction cannot be used. {proposal.fault}",
            place=lines[0].place,
            fix=f"To take back its earlier correction, write {WITHDRAW} as the field."
            if case.proposal
            else "",
        )
    return proposal


def _edits(mending: Mending, case: Case, lines: Sequence[_Line]) -> dict[str, str]:
    """Return each box's text. A verified change stays, unless a line names its box."""
    form, item = mending.form, case.item
    verified = case.accepted.texts if case.accepted else {}
    edits = {
        box: text
        for box, text in verified.items()
        if not is_same_text(text, form.text(box, item.fields))
    }
    for line in lines:
        box = form.box_name(line.field, item.fields)
        if box is None:
            raise InputError(
                f"The item has no field {line.field!r}.",
                place=line.place,
                fix=f"Write {REMOVE}, or name a field such as {listing(form.boxes, 30)}.",
            )
        # The edits are applied in their order, so the table's come last.
        edits.pop(box, None)
        edits[box] = line.value
    return edits


def _says_the_same(case: Case, new: Proposal) -> bool:
    old = case.proposal
    if old is None or old.fault or (old.removes, old.changes) != (new.removes, new.changes):
        return False
    return case.stage == Stage.VERIFIED or old.answer.rater == new.answer.rater


def _one_error(faults: Sequence[InputError]) -> InputError:
    advice = "Nothing was stored. Correct the table, and run the command again."
    if len(faults) == 1:
        (fault,) = faults
        fix = " ".join(filter(None, [fault.fix, advice]))
        return InputError(fault.cause, place=fault.place, fix=fix)
    in_order = sorted(faults, key=lambda fault: natural_order(fault.place or ""))
    lines = ["- " + str(fault).replace("\n", " ") for fault in in_order[:_MOST_FAULTS_SHOWN]]
    return InputError("\n".join([f"The table has {len(faults)} faults.", *lines]), fix=advice)
