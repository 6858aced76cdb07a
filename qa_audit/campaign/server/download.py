"""Downloading a workspace's projects from a server. Only `pull` stores what is downloaded."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from qa_audit.campaign.server.connection import connection_for
from qa_audit.labelstudio.access import granted_projects
from qa_audit.labelstudio.annotations import AnnotationChanges, AnswerRules, find_changes
from qa_audit.labelstudio.client import Client, Project, ServerTask
from qa_audit.labelstudio.projects import ProjectIdentity
from qa_audit.labelstudio.tasks import item_of
from qa_audit.labelstudio.transport import Connection
from qa_audit.model.errors import AuditError, count, listing
from qa_audit.model.log import Entry
from qa_audit.model.notices import warn
from qa_audit.model.scale import Scale
from qa_audit.tasks.base import AnnotationTask
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import PushState
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.storage import RESTORE


@dataclass(frozen=True)
class DownloadedProject:
    project: Project
    raw_export: bytes
    server_tasks: list[ServerTask]
    changes: AnnotationChanges


class ServerSession:
    """One command's conversation with a server about one workspace."""

    def __init__(self, client: Client, workspace: Workspace, roster: Roster) -> None:
        self.client = client
        self.workspace = workspace
        self.roster = roster
        self.projects_at_start = client.projects()
        # The email of each user id that was met in an export. It is empty for a deleted user.
        self.emails: dict[int, str] = {}

    @cached_property
    def granted(self) -> dict[str, list[int]] | None:
        """The ids of the projects that each person may open, or None if there is no guard."""
        return granted_projects(self.client, self.roster.workspace_id)

    @property
    def has_guard(self) -> bool:
        return self.granted is not None

    def identity(self, task: AnnotationTask, benchmark: str, person: str) -> ProjectIdentity:
        return ProjectIdentity(
            workspace_id=self.roster.workspace_id,
            benchmark=benchmark,
            rater=person,
            marker_words=task.marker_words,
            title_suffix=task.title_suffix,
        )

    def download(
        self,
        task: AnnotationTask,
        benchmark: str,
        person: str,
        *,
        state: PushState,
        items: Collection[str],
        log: Sequence[Entry],
        keep_deleted: bool = False,
    ) -> list[DownloadedProject]:
        """Download a person's projects for a task, the main one first. Usually there is one."""
        if not self.roster.knows(person):
            raise AuditError(
                f"The annotator {person} is missing from the roster.",
                place=self.workspace.root / "projects" / ".roster.json",
                fix=RESTORE,
            )
        # Labels are checked against the scale that the annotators were given.
        scale = Scale(tuple(state.labels))
        rules = AnswerRules(
            person,
            items,
            lambda result, data: task.parse_answer(result, scale, data),
            self._name_of_user,
        )
        projects = self.identity(task, benchmark, person).matching_projects(
            self.projects_at_start, task.known_projects(state, person)
        )
        downloads = []
        for project in projects:
            raw_export, server_tasks = self.client.export(project.id)
            changes = find_changes(project, server_tasks, rules, log, keep_deleted=keep_deleted)
            _report_restore(f"{benchmark}, {person}", changes)
            downloads.append(DownloadedProject(project, raw_export, server_tasks, changes))
        return downloads

    def open_tasks(
        self, download: DownloadedProject, finished_items: Collection[str]
    ) -> list[ServerTask]:
        """Return a project's tasks, without the unfinished ones that can no longer be answered.

        Our guard offers an item until its rater's answer counts. Other servers do not, so there
        such an item needs a new task.
        """
        spoilt_ids = download.changes.spoilt_tasks
        if not spoilt_ids or self.has_guard:
            return download.server_tasks
        return [
            server_task
            for server_task in download.server_tasks
            if server_task["id"] not in spoilt_ids or item_of(server_task) in finished_items
        ]

    def _name_of_user(self, user: int) -> str:
        if user not in self.emails:
            self.emails = {**self.emails, user: "", **self.client.emails()}
        return self.roster.name_of(self.emails[user]) or f"user#{user}"


@contextmanager
def open_session(
    workspace: Workspace, roster: Roster, connection: Connection | None = None
) -> Iterator[ServerSession]:
    with closing(Client(connection or connection_for(workspace))) as client:
        yield ServerSession(client, workspace, roster)


def _report_restore(whose: str, changes: AnnotationChanges) -> None:
    restored = f"{whose}: the server looks restored from a backup."
    if changes.lost:
        items = [entry.item for entry in changes.lost]
        warn(
            f"{restored} It lacks {count(len(items), 'pulled answer')}: {listing(items, 5)}. "
            "What was pulled still counts. `qa-audit push` takes these items out of the queue."
        )
    if changes.outdated:
        warn(
            f"{restored} It has an older version of {count(len(changes.outdated), 'answer')}: "
            f"{listing(changes.outdated, 5)}. The newer version, which was pulled, still counts. "
            "This warning ends when the annotator saves these answers again."
        )
    if changes.undeleted:
        warn(
            f"{restored} It still has {count(len(changes.undeleted), 'retracted answer')}: "
            f"{listing(changes.undeleted, 5)}. To count them again, run "
            "`qa-audit pull --keep-deleted`."
        )


def describe_unsaved_changes(items: Sequence[str]) -> str:
    return (
        f"a change to {count(len(items), 'answer')} was begun but not saved: {listing(items, 5)}. "
        "The earlier answer counts until the change is saved."
    )


def unpulled_entries(downloads: Iterable[DownloadedProject]) -> list[Entry]:
    return [entry for download in downloads for entry in download.changes.new_entries]


def items_on_server(downloads: Iterable[DownloadedProject]) -> set[str]:
    return {item_of(server_task) for download in downloads for server_task in download.server_tasks}
