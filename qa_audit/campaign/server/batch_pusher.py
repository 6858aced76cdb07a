"""Pushing one benchmark to a server: a project for each annotator, with their items."""

from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.qualification.messages import (
    warn_of_practice_items_in_work,
)
from qa_audit.campaign.qualification.standing import Qualification
from qa_audit.campaign.server.download import (
    DownloadedProject,
    ServerSession,
    unpulled_entries,
)
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.upload import ProjectUploader
from qa_audit.labelstudio.client import Project
from qa_audit.labelstudio.embedded_media import check_can_be_embedded
from qa_audit.labelstudio.tasks import SyncResult, is_touched, item_of, task_data
from qa_audit.model.errors import count, listing
from qa_audit.model.log import Entry, items_by_rater
from qa_audit.model.notices import note, progress, warn
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.verdict import VERDICT
from qa_audit.views.html import item_html
from qa_audit.workspace.config import Config
from qa_audit.workspace.ratings_log import read_log


@dataclass(frozen=True)
class PushedProject:
    benchmark: str
    # The email. It is None in a clone of the workspace, because emails are not kept in git.
    annotator: str | None
    rater: str
    project_id: int
    url: str
    tasks: int
    added: int
    # The benchmark's name as annotators see it.
    shown_as: str
    task: str = VERDICT.name

    @classmethod
    def of(
        cls,
        uploader: ProjectUploader,
        batch: Batch,
        rater: str,
        project: Project,
        result: SyncResult,
        task: str,
    ) -> "PushedProject":
        return cls(
            benchmark=batch.name,
            annotator=uploader.server.roster.email_of(rater),
            rater=rater,
            project_id=project.id,
            url=uploader.server.client.labelling_url(project.id),
            tasks=result.tasks,
            added=result.added,
            shown_as=uploader.shown_name(batch),
            task=task,
        )


class BatchPusher:
    def __init__(self, server: ServerSession, config: Config, history: PushHistory) -> None:
        self._uploaders: dict[AnnotationTask, ProjectUploader] = {}
        self._history = history
        # For each pushed benchmark: the answers on the server that nobody has pulled.
        self.unpulled: dict[str, list[Entry]] = {}
        # Everyone who has rated an item of the pushed benchmarks, whether it was pulled or not.
        self.people_with_labels: set[str] = set()
        self._server = server
        self._config = config

    def push(self, batch: Batch, qualification: Qualification | None) -> list[PushedProject]:
        """Share out one benchmark's items, and upload each annotator's project."""
        progress(f"Pushing {batch.name}")
        server = self._server
        state, task = batch.state, batch.task
        if task not in self._uploaders:
            self._uploaders[task] = ProjectUploader(server, self._config, task, self._history)
        uploader = self._uploaders[task]
        html = {item: item_html(view, batch.words) for item, view in batch.views.items()}
        if not server.has_guard:
            for item in html:
                check_can_be_embedded(html[item], f"{batch.name}, item {item}")
        online_raters = list(filter(server.roster.knows, self._config.team_of(batch.name)))
        held_back: set[str] = set()
        if qualification:
            warn_of_practice_items_in_work(qualification, batch)
            # Our guard keeps a project closed until its owner has passed. Other servers cannot.
            held_back = set() if server.has_guard else qualification.held_back()
        online_raters = [r for r in online_raters if r not in held_back or r in state.raters]
        state.raters = list(dict.fromkeys([*state.raters, *online_raters]))
        log = read_log(server.workspace, batch.name, task.log_file)
        downloads = {
            rater: server.download(task, batch.name, rater, state=state, items=batch.views, log=log)
            for rater in state.raters
        }
        # Labels that nobody has pulled yet are finished work too.
        unpulled = [entry for rater in downloads for entry in unpulled_entries(downloads[rater])]
        self.unpulled[batch.name] = unpulled
        rated = items_by_rater(log + unpulled)
        self.people_with_labels.update(rated)
        begun = {rater: _begun_items(downloads[rater]) for rater in downloads}
        batch.share_out(server.workspace, self._config, rated, begun)
        uploader.record_push(batch, state.assigned)
        uploader.update_titles(batch)
        self._report_missing_workbooks(batch)
        projects = []
        for rater in online_raters:
            if state.assigned[rater] or downloads[rater]:
                rated_items = rated.get(rater, set())
                queue = [] if rater in held_back else state.assigned[rater]
                wanted = [
                    batch.task_data.get(item, {})
                    | task_data(item, html[item], number, len(queue), batch.words)
                    for number, item in enumerate(queue, 1)
                ]
                project, result = uploader.upload(
                    batch, rater, downloads[rater], wanted, rated_items
                )
                _report_changed_views(f"{batch.name}, {rater}", result)
                projects.append(
                    PushedProject.of(uploader, batch, rater, project, result, task.name)
                )
            else:
                note(f"{batch.name}, {rater}: no item is left to give, so there is no project.")
        return projects

    def remove_duplicates(self) -> None:
        for uploader in self._uploaders.values():
            uploader.remove_duplicates()

    def _report_missing_workbooks(self, batch: Batch) -> None:
        state = batch.state
        for rater in self._config.team_of(batch.name):
            new_items = set(state.assigned[rater]) - set(state.in_workbooks.get(rater, ()))
            if new_items and batch.task_data and not self._server.roster.knows(rater):
                warn(
                    f"{batch.name}: {rater} has items but no email, and this task has no "
                    f"workbooks. Run `qa-audit push --annotator {rater}=EMAIL`."
                )
            elif new_items and not self._server.roster.knows(rater):
                note(
                    f"{batch.name}: {rater} has new items and no email. Run `qa-audit push "
                    "--sheets` to write them to a workbook."
                )


def _begun_items(downloads: Sequence[DownloadedProject]) -> set[str]:
    return {
        item_of(server_task)
        for download in downloads
        for server_task in download.server_tasks
        if is_touched(server_task)
    }


def _report_changed_views(whose: str, result: SyncResult) -> None:
    if result.redrawn:
        note(f"{whose}: updated the view of {count(result.redrawn, 'unlabelled item')}.")
    if result.outdated:
        warn(
            f"{whose}: there {'is' if len(result.outdated) == 1 else 'are'} "
            f"{count(len(result.outdated), 'label')} given to an earlier view of the item: "
            f"{listing(result.outdated, 5)}. Such labels still count. If that view was "
            "misleading, delete those annotations in Label Studio, then pull and push."
        )
