"""Comparing a project's export with our log, to find the entries that the log lacks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from qa_audit.labelstudio.answers import ParsedAnswer
from qa_audit.labelstudio.client import Project, ServerTask
from qa_audit.labelstudio.restores import lost_in_restore
from qa_audit.labelstudio.tasks import item_of
from qa_audit.model.corrections import item_id_in
from qa_audit.model.items import digest
from qa_audit.model.log import (
    KEPT,
    RATED,
    RETRACTED,
    SERVER_ORIGIN,
    SET_ASIDE,
    Entry,
    histories,
    is_retracted,
    newest_version,
    time_after,
)

Annotation = dict[str, Any]
_DELETED = "deleted on the server"
_LOST = "lost when the server was restored"


@dataclass(frozen=True)
class AnswerRules:
    """Who may answer in a project, on which items, and how an answer is read."""

    rater: str
    items: Collection[str]
    # Reads the `result` list of an annotation, given the data of its task.
    parse_answer: Callable[[Sequence[object], Mapping[str, Any]], ParsedAnswer]
    # Gives the short name of a user of the server, or `user#ID` for someone who is not a rater.
    name_of_user: Callable[[int], str]


@dataclass
class AnnotationChanges:
    new_entries: list[Entry] = field(default_factory=list)
    # Every answer in the export that cannot be counted, with the id of the user who caused that.
    set_aside: list[tuple[Entry, int | None]] = field(default_factory=list)
    skipped: int = 0
    drafts: int = 0
    # Answered items that also have a draft: a change was begun and never saved.
    unsaved_changes: list[str] = field(default_factory=list)
    # Items whose answer the rater replaced by a skip. Only a server with no guard allows this.
    withdrawn: list[str] = field(default_factory=list)
    # Tasks that have no answer that counts, but which Label Studio's queue will not offer again.
    spoilt_tasks: set[int] = field(default_factory=set)
    # The number of pulled ratings whose task was deleted. They still count.
    orphaned: int = 0
    # The rest are signs of a restored backup. First, the new entries that keep what it lacks.
    lost: list[Entry] = field(default_factory=list)
    # Items for which the server has an older answer than the log.
    outdated: list[str] = field(default_factory=list)
    # Items whose retracted answer is on the server again.
    undeleted: list[str] = field(default_factory=list)


def origin_prefix(project: Project) -> str:
    """Return the start of the `origin` of every log entry that comes from this project."""
    return f"{SERVER_ORIGIN}{project.id}-{digest(project.created_at)[:6]}/"


def find_changes(
    project: Project,
    tasks: Sequence[ServerTask],
    rules: AnswerRules,
    log: Sequence[Entry],
    *,
    keep_deleted: bool = False,
) -> AnnotationChanges:
    """Return what has happened in a project since the log was last added to."""
    comparison = _Comparison(origin_prefix(project), rules, log, keep_deleted)
    for task in tasks:
        comparison.read_task(task)
    comparison.find_missing_answers()
    return comparison.changes


class _Comparison:
    def __init__(
        self, prefix: str, rules: AnswerRules, log: Sequence[Entry], keep_deleted: bool
    ) -> None:
        self.changes = AnnotationChanges()
        self._prefix = prefix
        self._rules = rules
        self._keep_deleted = keep_deleted
        self._histories = histories(entry for entry in log if entry.origin.startswith(prefix))
        self._answers_on_server: set[tuple[str, str]] = set()
        self._tasks_on_server: dict[tuple[str, str], ServerTask] = {}

    def read_task(self, task: ServerTask) -> None:
        item = item_of(task)
        task_origin = f"{self._prefix}{task['id']}"
        self._tasks_on_server[task_origin, item] = task
        is_rated = is_closed = is_skipped = is_withdrawn = False
        annotations = task.get("annotations") or ()
        for annotation in sorted(annotations, key=lambda annotation: annotation["id"]):
            entry, wrong_user = _read_annotation(task_origin, task, annotation, self._rules)
            is_logged = entry.key in self._histories
            if not annotation.get("was_cancelled"):
                is_closed = True
                is_rated |= self._add_answer(entry, wrong_user)
            elif wrong_user is None:
                # The rater's skip is not an answer, so it withdraws any answer that it replaced.
                is_skipped = True
                is_withdrawn |= is_logged or _was_saved_again(annotation)
            else:
                is_closed = True
                if is_logged:
                    self._add_answer(entry, wrong_user)
        if task.get("drafts"):
            self.changes.drafts += 1
        if is_rated:
            if task.get("drafts"):
                self.changes.unsaved_changes.append(item)
        elif is_closed:
            self.changes.spoilt_tasks.add(task["id"])
        elif is_skipped:
            self.changes.skipped += 1
            if is_withdrawn:
                self.changes.withdrawn.append(item)

    def _add_answer(self, entry: Entry, wrong_user: int | None) -> bool:
        """Log an answer unless the log has it or a newer one. Return whether its item is rated."""
        self._answers_on_server.add(entry.key)
        history = self._histories.get(entry.key, [])
        is_logged = any(replace(logged, amended_at=None) == entry for logged in history)
        if entry.status == SET_ASIDE:
            self.changes.set_aside.append((entry, wrong_user))
            if not is_logged:
                self.changes.new_entries.append(entry)
            return False
        newest = newest_version(history)
        if newest is None or entry.time > newest.time:
            self.changes.new_entries.append(entry)
            newest = entry
        elif entry.time < newest.time:
            self.changes.outdated.append(entry.item)
        elif not is_logged:
            amended_at = time_after([newest.at, newest.amended_at])
            self.changes.new_entries.append(replace(entry, amended_at=amended_at))
        if not is_retracted(newest, history):
            return True
        if self._keep_deleted:
            self.changes.new_entries.append(replace(newest, status=KEPT, reason=_DELETED))
        else:
            self.changes.undeleted.append(entry.item)
        return self._keep_deleted

    def find_missing_answers(self) -> None:
        """Retract, or keep, each logged answer that is gone from a task that still exists."""
        missing = []
        for key, history in sorted(self._histories.items()):
            answer = newest_version(history)
            if answer is None or answer.status == KEPT or key in self._answers_on_server:
                continue
            task = self._tasks_on_server.get((answer.origin.rpartition("/")[0], answer.item))
            if is_retracted(answer, history):
                if task and self._keep_deleted:
                    self._log_deletion(answer, task)
            elif task:
                missing.append((answer, task))
            else:
                self.changes.orphaned += 1
        lost_keys = lost_in_restore(missing, list(self._tasks_on_server.values()))
        for answer, task in missing:
            if answer.key in lost_keys:
                self.changes.lost.append(replace(answer, status=KEPT, reason=_LOST))
            else:
                self._log_deletion(answer, task)
        self.changes.new_entries += self.changes.lost

    def _log_deletion(self, answer: Entry, task: ServerTask) -> None:
        reason = "withdrawn with Skip" if answer.item in self.changes.withdrawn else _DELETED
        if self._keep_deleted:
            entry = replace(answer, status=KEPT, reason=reason)
        else:
            entry = Entry(
                item=answer.item,
                rater=answer.rater,
                label=None,
                status=RETRACTED,
                origin=answer.origin,
                at=datetime.now(UTC).isoformat(timespec="seconds"),
                reason=reason,
                deleted_at=task.get("updated_at") or answer.at,
            )
        self.changes.new_entries.append(entry)


def _was_saved_again(skip: Annotation) -> bool:
    """Return whether a skip was saved twice. Skips cannot be edited, so it began as an answer."""
    created = datetime.fromisoformat(skip["created_at"])
    updated = datetime.fromisoformat(skip["updated_at"])
    return updated - created > timedelta(seconds=1)


def _read_annotation(
    task_origin: str, task: ServerTask, annotation: Annotation, rules: AnswerRules
) -> tuple[Entry, int | None]:
    """Return the annotation as a log entry, and any user who should not have touched it."""
    author = _user_id(annotation.get("completed_by"))
    editor = _user_id(annotation.get("updated_by"))
    rater = "unknown" if author is None else rules.name_of_user(author)
    item = item_of(task)
    answer = rules.parse_answer(annotation.get("result") or (), task["data"])
    # The reasons are stored in the log. With other words, old entries would look like new ones.
    reason = answer.fault
    wrong_user = None
    if author is None:
        reason = "has no recorded author"
    elif rater != rules.rater:
        reason = f"made by {rater}, not by {rules.rater}"
        wrong_user = author
    elif editor is not None and rules.name_of_user(editor) != rules.rater:
        reason = f"changed by {rules.name_of_user(editor)}"
        wrong_user = editor
    elif item_id_in(item) not in rules.items:
        reason = "not on an item of the sample"
    seconds = annotation.get("lead_time")
    entry = Entry(
        item=item,
        rater=rater,
        label=answer.label,
        status=SET_ASIDE if reason else RATED,
        origin=f"{task_origin}/{annotation['id']}",
        at=annotation.get("updated_at") or annotation["created_at"],
        errors=answer.errors,
        comment=answer.comment,
        seconds=None if seconds is None else round(seconds, 2),
        reason=reason,
        edits=answer.edits,
        spans=answer.spans,
    )
    return entry, wrong_user


def _user_id(user: Any) -> int | None:
    """Return the id of a user, whom an export gives as an id or as a whole record."""
    return user.get("id") if isinstance(user, dict) else user
