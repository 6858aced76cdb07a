"""Reading the workbooks of adjudicators, correctors and verifiers. They never hold ratings."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.corrections import form_of
from qa_audit.campaign.mending.jobs import BOX_HEADING, fits_a_cell
from qa_audit.campaign.offline.cell_text import ITEM_COLUMN, item_mark
from qa_audit.campaign.offline.workbook import TASK_COLUMN
from qa_audit.model.corrections import CORRECTED, REJECTED, item_id_in
from qa_audit.model.errors import InputError, count, listing, shorten
from qa_audit.model.items import Item
from qa_audit.model.log import RATED, Entry, current_ratings, time_after
from qa_audit.model.notices import warn
from qa_audit.model.scale import Scale
from qa_audit.model.words import known_name
from qa_audit.readers.tables.workbook import is_workbook, sheets
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.facts import FACT_CHECK
from qa_audit.tasks.mending import CORRECTION, VERIFICATION
from qa_audit.tasks.registry import tasks_of
from qa_audit.tasks.review import REVIEW
from qa_audit.views.editing.form import Form
from qa_audit.views.editing.values import is_same_text
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import append_log, read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_sample, read_unsampled

_NEEDED_COLUMNS = (ITEM_COLUMN, "Decision", "item_id", "rater", "benchmark")
_TASKS_IN_WORKBOOKS = (REVIEW, CORRECTION, VERIFICATION, FACT_CHECK)
_RESTORE = "Restore the row from the workbook that was sent, which is in sheets/."


@dataclass(frozen=True)
class ReturnedRow:
    place: str
    # The start of the hash of the row's file.
    file: str
    # By each column's English heading.
    cells: dict[str, str]


@dataclass(frozen=True)
class ImportedAnswers:
    """The answers of one kind that an import read for a benchmark, and how many were new."""

    benchmark: str
    task: str
    answers: int
    added: int


def returned_rows(path: Path) -> list[ReturnedRow]:
    """Return the rows of a workbook from `review` or `fix`. Any other file has none."""
    if not (path.is_file() and is_workbook(path)):
        return []
    file_hash = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    rows = []
    for name, sheet_rows in sheets(path):
        # Someone may have put a note above the table.
        starts = [at for at, (_, cells) in enumerate(sheet_rows[:20]) if TASK_COLUMN in cells]
        if not starts:
            continue
        headings = [known_name(cell).strip() for cell in sheet_rows[starts[0]][1]]
        if missing := [heading for heading in _NEEDED_COLUMNS if heading not in headings]:
            raise InputError(
                f"The sheet has lost these columns: {listing(missing)}.",
                place=f"{path}, sheet {name}",
                fix="Restore them from the workbook that was sent, which is in sheets/.",
            )
        rows += [
            ReturnedRow(
                f"{path}, sheet {name}, row {number}",
                file_hash,
                dict(zip(headings, cells, strict=True)),
            )
            for number, cells in sheet_rows[starts[0] + 1 :]
        ]
    return rows


class ReturnedAnswers:
    """The checked answers in some returned rows. Nothing is stored until `store`."""

    def __init__(
        self, workspace: Workspace, config: Config, roster: Roster, rows: Sequence[ReturnedRow]
    ) -> None:
        self._workspace = workspace
        self._config = config
        names = {roster.alias(name): name for name in config.benchmarks} | config.former_names
        groups: dict[tuple[str, AnnotationTask], list[ReturnedRow]] = {}
        for row in rows:
            name = names.get(row.cells["benchmark"], row.cells["benchmark"])
            tasks = [task for task in _TASKS_IN_WORKBOOKS if task.name == row.cells[TASK_COLUMN]]
            if not (
                name in config.benchmarks
                and tasks
                and tasks[0] in tasks_of(config.benchmarks[name].task)
            ):
                raise InputError(
                    "This row is not from a workbook of this workspace.",
                    place=row.place,
                    fix=_RESTORE,
                )
            groups.setdefault((name, tasks[0]), []).append(row)
        self._entries = {group: list(self._read(*group, groups[group])) for group in groups}

    def store(self) -> list[ImportedAnswers]:
        summaries = []
        for (name, task), entries in self._entries.items():
            new_entries = _new_entries(entries, read_log(self._workspace, name, task.log_file))
            append_log(self._workspace, name, new_entries, task.log_file)
            summaries.append(ImportedAnswers(name, task.name, len(entries), len(new_entries)))
        return summaries

    def _read(
        self, name: str, task: AnnotationTask, rows: Sequence[ReturnedRow]
    ) -> Iterator[Entry]:
        sample = read_sample(self._workspace, name)
        items = (*(sample.items if sample else ()), *read_unsampled(self._workspace, name))
        item_by_id = {item.item_id: item for item in items}
        form = form_of(self._config, sample) if sample and task is CORRECTION else None
        scale = self._config.scale
        if not task.settles_disputes:
            scale = Scale(tuple(task.answer_labels(())))
        undecided = []
        seen: set[tuple[str, str]] = set()
        for row in rows:
            key = row.cells["item_id"]
            item = item_by_id.get(item_id_in(key))
            if item is None or not row.cells["rater"] or (row.file, key) in seen:
                raise InputError(
                    "This row's item or name is unknown, or the item is in the workbook twice.",
                    place=row.place,
                    fix=_RESTORE,
                )
            seen.add((row.file, key))
            if item_mark(row.cells[ITEM_COLUMN]) != key:
                raise InputError(
                    "The text of this row belongs to another item, or was edited. A column may "
                    "have been sorted by itself.",
                    place=row.place,
                    fix=_RESTORE,
                )
            edits = _edits(row, form, item) if form else ()
            label = _label(row, scale)
            if label is None:
                if edits or row.cells.get("Comment", "").strip():
                    undecided.append(row.place)
                continue
            comment = row.cells.get("Comment", "").strip()
            if label == REJECTED and not comment:
                warn(f"{row.place}: the correction is rejected, but no reason is given.")
            yield Entry(
                item=key,
                rater=row.cells["rater"],
                label=label,
                status=RATED,
                origin=f"workbook/{row.cells['rater']}",
                at="",
                comment=comment,
                file=row.file,
                edits=edits if label == CORRECTED else (),
            )
        if undecided:
            warn(
                f"Left out {count(len(undecided), 'row')} with an edit or a comment but no "
                f"Decision, such as {undecided[0]}. Fill that in, and import the file again."
            )


def _label(row: ReturnedRow, scale: Scale) -> str | None:
    word = known_name(row.cells["Decision"]).strip()
    label = scale.match(word)
    if word and label is None:
        raise InputError(
            f"{shorten(word)!r} is not a decision.",
            place=row.place,
            fix=f"Write one of these, or leave the cell empty: {listing(scale.labels)}.",
        )
    return label


def _edits(row: ReturnedRow, form: Form, item: Item) -> tuple[tuple[str, ...], ...]:
    edits = []
    for heading, text in row.cells.items():
        if heading.startswith(BOX_HEADING):
            box = heading.removeprefix(BOX_HEADING)
            old_text = form.text(box, item.fields)
            # A text that no cell can hold was left out of the workbook.
            if not is_same_text(text, old_text) and (text or fits_a_cell(old_text)):
                edits.append((box, text))
    return tuple(edits)


def _new_entries(entries: Sequence[Entry], log: Sequence[Entry]) -> list[Entry]:
    """Return the answers that the log lacks. A file that is read again undoes no later one."""
    known_files = {entry.file for entry in log}
    current = {(entry.item, entry.rater): entry for entry in current_ratings(log)}
    times = [entry.at for entry in log]
    new_entries = []
    for entry in entries:
        old = current.get((entry.item, entry.rater))
        answer = (entry.label, entry.comment, entry.edits)
        if entry.file in known_files or (old and (old.label, old.comment, old.edits) == answer):
            continue
        times = [time_after(times)]
        new_entries.append(replace(entry, at=times[0]))
        current[entry.item, entry.rater] = new_entries[-1]
    return new_entries
