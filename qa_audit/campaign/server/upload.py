"""Putting each person's work on the server, for `push`, `review` and `fix`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.blinding import shown_name
from qa_audit.campaign.server.download import DownloadedProject, ServerSession
from qa_audit.campaign.server.history import PushHistory
from qa_audit.labelstudio.client import Project, ServerTask
from qa_audit.labelstudio.embedded_media import sound_count, with_media_embedded, with_players
from qa_audit.labelstudio.label_config import guidelines_html
from qa_audit.labelstudio.media import MediaUploader
from qa_audit.labelstudio.projects import (
    Appearance,
    ProjectIdentity,
    create_project,
    delete_if_empty,
    refresh_project,
)
from qa_audit.labelstudio.tasks import SyncResult, TaskData, item_of, remove_spare_tasks, sync_tasks
from qa_audit.model.corrections import item_id_in
from qa_audit.model.notices import warn
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.registry import tasks_of
from qa_audit.views.html import item_css, item_html
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import ProjectRecord, write_push_state
from qa_audit.workspace.ratings_log import append_log


@dataclass(frozen=True)
class _Upload:
    """What a project should hold after its upload."""

    identity: ProjectIdentity
    known_projects: list[tuple[int, str]]
    open_task_count: int
    closed_task_ids: set[int]


class ProjectUploader:
    """Uploads the projects of one task. Call `remove_duplicates` after the last upload."""

    def __init__(
        self, server: ServerSession, config: Config, task: AnnotationTask, history: PushHistory
    ) -> None:
        self.server = server
        self._client = server.client
        self._task = task
        self._config = config
        self._history = history
        self._stamps: dict[str, str] = {}
        self._blind = config.blind
        self._media = MediaUploader(server.client)
        self._uploads: dict[int, _Upload] = {}

    def shown_name(self, batch: Batch) -> str:
        return shown_name(self.server.roster, batch.name, blind=self._blind)

    def record_push(self, batch: Batch, choices: object) -> None:
        """Put who gets which items on record. Call this before any of the projects is changed."""
        self._stamps[batch.name] = self._history.record(self._task, batch, self._config, choices)

    def upload(
        self,
        batch: Batch,
        person: str,
        downloads: Sequence[DownloadedProject],
        wanted: Sequence[TaskData],
        finished_items: Collection[str] = (),
        label_config: str | None = None,
    ) -> tuple[Project, SyncResult]:
        """Create or update a person's project, so that it holds the `wanted` items.

        `label_config` is the screen, if that depends on the benchmark's fields.
        """
        # Changing a task would hide that a restore lost its answer, so that is logged first.
        lost = [entry for download in downloads for entry in download.changes.lost]
        append_log(self.server.workspace, batch.name, lost, self._task.log_file)
        label_config = label_config or self._task.label_config(
            self._config.scale_of(batch.name), item_css(), batch.words
        )
        if self.server.has_guard:
            wanted = [self._with_links(data) for data in wanted]
        else:
            htmls = [*map(item_html, batch.views.values()), *(d.get("html", "") for d in wanted)]
            player_count = max(map(sound_count, htmls), default=0)
            wanted = [with_media_embedded(data, player_count, batch.words) for data in wanted]
            label_config = with_players(label_config, player_count, batch.words)
        identity = self.server.identity(self._task, batch.name, person)
        appearance = Appearance(
            shown_name=self.shown_name(batch),
            label_config=label_config,
            instructions=guidelines_html(
                self._task.guidelines_preface(batch.words) + batch.guidelines
            ),
        )
        open_tasks: list[ServerTask] = []
        closed_task_ids: set[int] = set()
        if downloads:
            project = downloads[0].project
            open_tasks = self.server.open_tasks(downloads[0], finished_items)
            closed_task_ids = _ids(downloads[0].server_tasks) - _ids(open_tasks)
            refresh_project(self._client, project, appearance)
        else:
            if self._task.known_projects(batch.state, person):
                warn(
                    f"{batch.name}, {person}: the earlier project is not on {self._client.url}. "
                    "What was pulled is safe, and a new project gets the unfinished items."
                )
            project = create_project(self._client, identity, appearance, self._stamps[batch.name])
        self._record_project(batch, person, project)
        result = sync_tasks(
            self._client,
            project.id,
            open_tasks,
            wanted=wanted,
            finished_items=finished_items,
            benchmark_items=tasks_of_items(open_tasks, batch),
        )
        self._uploads[project.id] = _Upload(
            identity=identity,
            known_projects=self._task.known_projects(batch.state, person),
            open_task_count=result.tasks,
            closed_task_ids=closed_task_ids,
        )
        return project, result

    def _with_links(self, data: TaskData) -> TaskData:
        return data | {"html": self._media.with_links(data["html"])} if "html" in data else data

    def _record_project(self, batch: Batch, person: str, project: Project) -> None:
        records = self._task.project_records(batch.state)
        record = ProjectRecord(rater=person, project_id=project.id, created_at=project.created_at)
        if record not in records:
            records.append(record)
            write_push_state(self.server.workspace, batch.name, batch.state)

    def update_titles(self, batch: Batch) -> None:
        """Make the titles of all the benchmark's projects follow the blinding.

        This includes other tasks and people who left, because on a server without a guard every
        account sees every title.
        """
        names = batch.state.names
        our_names = [*names, *map(self.server.roster.alias, names)]
        for task in tasks_of(batch.state.task):
            for person in task.people_on_server(batch.state):
                identity = self.server.identity(task, batch.name, person)
                title = identity.title(self.shown_name(batch))
                known = task.known_projects(batch.state, person)
                for project in identity.matching_projects(self.server.projects_at_start, known):
                    # A title that someone edited is kept, unless the audit is blind.
                    may_change = self._blind or project.title in map(identity.title, our_names)
                    if may_change and project.title != title:
                        self._client.update_project(project.id, title=title)

    def remove_duplicates(self) -> None:
        """Remove duplicate tasks, and empty copies of the uploaded projects.

        A request can take effect after we gave up on it and sent it again, in this run or in one
        that was killed.
        """
        projects = self._client.projects()
        for project in projects:
            upload = self._uploads.get(project.id)
            if upload is None:
                continue
            if project.tasks > upload.open_task_count + len(upload.closed_task_ids):
                _, server_tasks = self._client.export(project.id)
                open_tasks = [
                    server_task
                    for server_task in server_tasks
                    if server_task["id"] not in upload.closed_task_ids
                ]
                remove_spare_tasks(self._client, project.id, open_tasks)
            for copy in upload.identity.matching_projects(projects, upload.known_projects):
                if copy.id != project.id:
                    delete_if_empty(self._client, copy)


def tasks_of_items(server_tasks: Sequence[ServerTask], batch: Batch) -> set[str]:
    """Return the ids of the tasks that are ours. Those of corrections begin with an item's id."""
    ids = set(map(item_of, server_tasks))
    return {key for key in ids if key in batch.views or item_id_in(key) != key}


def _ids(server_tasks: Sequence[ServerTask]) -> set[int]:
    return {server_task["id"] for server_task in server_tasks}
