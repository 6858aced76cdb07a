"""`pull`: download people's answers from the server into the workspace's logs."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.campaign.server.download import (
    DownloadedProject,
    ServerSession,
    describe_unsaved_changes,
    items_on_server,
    open_session,
    unpulled_entries,
)
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.team import people_on_server
from qa_audit.labelstudio.annotations import AnnotationChanges
from qa_audit.labelstudio.transport import Connection
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.log import KEPT, RATED, RETRACTED, items_by_rater
from qa_audit.model.notices import progress, warn
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.facts import FACT_CHECK
from qa_audit.tasks.mending import CORRECTION, VERIFICATION
from qa_audit.tasks.practice import PRACTICE
from qa_audit.tasks.questions import ANSWERING, OPTIONS, WRITING
from qa_audit.tasks.registry import TASKS, tasks_of
from qa_audit.tasks.review import REVIEW
from qa_audit.tasks.spans import MARKING, SPAN_REVIEW
from qa_audit.tasks.verdict import VERDICT
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.projects import PushState, read_push_state
from qa_audit.workspace.ratings_log import append_log, read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import (
    extra_item_ids,
    read_items,
)
from qa_audit.workspace.selection import chosen_of_any_task
from qa_audit.workspace.storage import write_bytes


@dataclass(frozen=True)
class PulledProject:
    benchmark: str
    rater: str
    # None if the project is not on this server.
    project_id: int | None
    items: int
    # The ratings that count now, and how many answers this pull added or revised.
    ratings: int
    new: int
    retracted: int
    skipped: int
    drafts: int
    set_aside: int
    task: str = VERDICT.name


@dataclass(frozen=True)
class SetAside:
    """An answer on the server that is not counted, with the reason."""

    benchmark: str
    project_id: int
    item_id: str
    label: str | None
    reason: str | None


@dataclass(frozen=True)
class PullResult(Record):
    projects: tuple[PulledProject, ...]
    # The adjudicators' projects. Their `ratings` are decisions.
    reviews: tuple[PulledProject, ...]
    set_aside: tuple[SetAside, ...]
    # The newcomers' projects. Their `ratings` are answers to practice items.
    practice: tuple[PulledProject, ...] = ()
    # The projects of correctors and of verifiers. Their `ratings` are those people's answers.
    corrections: tuple[PulledProject, ...] = ()
    verifications: tuple[PulledProject, ...] = ()


@python_api
def pull(
    benchmarks: str | Sequence[str] = (),
    *,
    workspace: str | Path | None = None,
    keep_deleted: bool = False,
) -> PullResult:
    """Download new and changed answers from the server, and add them to the workspace's logs.

    Args:
        benchmarks: The names of the benchmarks to pull. By default, all of them.
        workspace: The workspace's folder. By default, it is found from the current folder.
        keep_deleted: Go on counting ratings that someone deleted on the server. By default, such
            ratings are retracted.

    Returns:
        The counts for each project, and the answers that could not be counted.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.pull("reading")
        >>> [(p.ratings, p.items) for p in result.projects if p.rater == "model-a"]
        [(30, 30)]
    """
    return pull_from(None, Workspace.open(workspace), as_tuple(benchmarks), keep_deleted)


def pull_from(
    connection: Connection | None,
    workspace: Workspace,
    benchmarks: Sequence[str] = (),
    keep_deleted: bool = False,
) -> PullResult:
    """Pull from a server. Without a connection, use the server that the commands would use."""
    with workspace.locked():
        names = chosen_of_any_task(read_config(workspace), benchmarks)
        states = {name: state for name in names if (state := read_push_state(workspace, name))}
        if not any(map(people_on_server, states.values())):
            raise InputError(
                "Nothing has been pushed to a server yet.",
                fix="Run `qa-audit push` first. To read workbooks, run `qa-audit import`.",
            )
        pulled: dict[AnnotationTask, list[PulledProject]] = {task: [] for task in TASKS}
        with open_session(workspace, Roster(workspace), connection) as server:
            PushHistory(server).warn_if_behind()
            puller = _Puller(server, keep_deleted)
            for name, state in states.items():
                for task in tasks_of(state.task):
                    pulled[task].extend(puller.pull(task, name, state))
    return PullResult(
        projects=tuple(
            each
            for task in (VERDICT, MARKING, WRITING, ANSWERING, OPTIONS, FACT_CHECK)
            for each in pulled[task]
        ),
        reviews=(*pulled[REVIEW], *pulled[SPAN_REVIEW]),
        set_aside=tuple(puller.set_aside),
        practice=tuple(pulled[PRACTICE]),
        corrections=tuple(pulled[CORRECTION]),
        verifications=tuple(pulled[VERIFICATION]),
    )


class _Puller:
    def __init__(self, server: ServerSession, keep_deleted: bool) -> None:
        self.set_aside: list[SetAside] = []
        self._server = server
        self._workspace = server.workspace
        self._keep_deleted = keep_deleted

    def pull(self, task: AnnotationTask, name: str, state: PushState) -> Iterator[PulledProject]:
        """Pull everyone's answers for one task of one benchmark."""
        people = task.people_on_server(state)
        if not people:
            return
        progress(f"Pulling the {task.name} projects of {name}")
        items = {item.item_id for item in read_items(self._workspace, name)}
        items |= extra_item_ids(self._workspace, name)
        log = read_log(self._workspace, name, task.log_file)
        for person in people:
            downloads = self._server.download(
                task,
                name,
                person,
                state=state,
                items=items,
                log=log,
                keep_deleted=self._keep_deleted,
            )
            for download in downloads:
                self._save_export(name, person, download)
                self.set_aside += [
                    SetAside(name, download.project.id, entry.item, entry.label, entry.reason)
                    for entry, _ in download.changes.set_aside
                ]
            new_entries = unpulled_entries(downloads)
            append_log(self._workspace, name, new_entries, task.log_file)
            log += new_entries
            answered = items_by_rater(log).get(person, set())
            on_server = items_on_server(downloads)
            assigned = task.assigned_items(state, person, on_server)
            if not (downloads or assigned or task.known_projects(state, person)):
                continue
            whose = f"{name}, {person}"
            for download in downloads:
                self._report_set_aside(task, whose, person, download.changes)
                _report_lost_answers(whose, download.changes)
            missing_items = assigned - answered - on_server
            if not downloads:
                self._report_missing_project(task, whose, len(answered), missing_items)
            elif missing_items:
                warn(
                    f"{whose}: the server lacks the tasks of "
                    f"{count(len(missing_items), 'unrated item')}. They were deleted or never "
                    f"arrived. Run `qa-audit {task.command}` to restore them."
                )
            yield replace(_summary(name, person, downloads, assigned, answered), task=task.name)

    def _save_export(self, name: str, person: str, download: DownloadedProject) -> None:
        content_hash = hashlib.sha256(download.raw_export).hexdigest()[:12]
        folder = self._workspace.private() / "exports" / folder_name(name)
        path = folder / folder_name(f"{person}-{download.project.id}-{content_hash}.json")
        write_bytes(path, download.raw_export, private=True)

    def _report_missing_project(
        self, task: AnnotationTask, whose: str, answer_count: int, missing_items: set[str]
    ) -> None:
        message = (
            f"{whose}: the project is missing from {self._server.client.url}. It was deleted, is "
            "on another server, or is newer than a backup that was restored. "
            f"What was pulled ({count(answer_count, task.answer_noun)}) "
            "still counts."
        )
        # Without the project, we cannot tell whether anything was still waiting in a queue.
        if missing_items or task.follows_ratings:
            message += f" Run `qa-audit {task.command}` to make a project for the rest."
        warn(message)

    def _report_set_aside(
        self, task: AnnotationTask, whose: str, person: str, changes: AnnotationChanges
    ) -> None:
        items_by_cause: dict[tuple[str | None, int | None], list[str]] = {}
        for entry, user in changes.set_aside:
            items_by_cause.setdefault((entry.reason, user), []).append(entry.item)
        for (reason, user), items in items_by_cause.items():
            message = (
                f"{whose}: set aside {count(len(items), 'label')} {reason}: {listing(items, 5)}."
            )
            email = "" if user is None else self._server.emails[user]
            if email and not self._server.roster.name_of(email):
                message += (
                    f" That user is {email}. If this is {person}, run "
                    f"`qa-audit {task.command} {task.person_flag} {person}={email}` and pull again."
                )
            warn(message)


def _summary(
    name: str,
    person: str,
    downloads: Sequence[DownloadedProject],
    assigned: set[str],
    answered: set[str],
) -> PulledProject:
    statuses = Counter(entry.status for entry in unpulled_entries(downloads))
    lost = sum(len(download.changes.lost) for download in downloads)
    return PulledProject(
        benchmark=name,
        rater=person,
        project_id=downloads[0].project.id if downloads else None,
        items=len(assigned | answered),
        ratings=len(answered),
        new=statuses[RATED] + statuses[KEPT] - lost,
        retracted=statuses[RETRACTED],
        skipped=sum(download.changes.skipped for download in downloads),
        drafts=sum(download.changes.drafts for download in downloads),
        set_aside=sum(len(download.changes.set_aside) for download in downloads),
    )


def _report_lost_answers(whose: str, changes: AnnotationChanges) -> None:
    """Warn about answers that were retracted, changed without saving, or lost with their task."""
    retracted_by_reason: dict[str | None, list[str]] = {}
    for entry in changes.new_entries:
        if entry.status == RETRACTED:
            retracted_by_reason.setdefault(entry.reason, []).append(entry.item)
    for reason, items in retracted_by_reason.items():
        warn(
            f"{whose}: retracted {count(len(items), 'rating')} {reason}: {listing(items, 5)}. "
            "If that was an accident, run `qa-audit pull --keep-deleted`."
        )
    if changes.unsaved_changes:
        warn(f"{whose}: {describe_unsaved_changes(changes.unsaved_changes)}")
    if changes.orphaned:
        warn(
            f"{whose}: the tasks of {count(changes.orphaned, 'pulled rating')} were deleted on "
            "the server, or are newer than a backup that was restored. The ratings still count."
        )
