"""Keeping one person's project in step with a list of work that is chosen again each time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.server.download import DownloadedProject, ServerSession
from qa_audit.campaign.server.upload import ProjectUploader, tasks_of_items
from qa_audit.labelstudio.tasks import TaskData, item_of, remove_spare_tasks, task_data
from qa_audit.model.words import Words
from qa_audit.tasks.base import AnnotationTask
from qa_audit.workspace.projects import write_push_state


@dataclass(frozen=True)
class SentQueue:
    added: int = 0
    # None if the person has no project, since nothing was ever sent.
    project_id: int | None = None
    url: str | None = None


def send_queue(
    uploader: ProjectUploader,
    task: AnnotationTask,
    batch: Batch,
    person: str,
    *,
    downloads: Mapping[str, Sequence[DownloadedProject]],
    work: Mapping[str, TaskData],
    answered: Collection[str],
    label_config: str | None = None,
) -> SentQueue:
    """Make a person's project hold the `work`, which has at least `html`, and what they answered.

    `downloads` has the projects of everyone who was ever given this task, and of `person`.
    """
    server = uploader.server
    uploader.record_push(batch, list(work))
    # Those who had the task earlier lose the items that they have not begun.
    for earlier_person, projects in downloads.items():
        if earlier_person != person:
            withdraw_unbegun_work(server, batch, projects)
    if not work and not downloads[person]:
        return SentQueue()
    task.people_on_server(batch.state)[:] = downloads
    write_push_state(server.workspace, batch.name, batch.state)
    queue = queue_of(downloads[person], work, answered, batch.words)
    project, result = uploader.upload(
        batch, person, downloads[person], queue, label_config=label_config
    )
    return SentQueue(result.added, project.id, server.client.labelling_url(project.id))


def withdraw_unbegun_work(
    server: ServerSession, batch: Batch, downloads: Sequence[DownloadedProject]
) -> None:
    for download in downloads:
        ours = tasks_of_items(download.server_tasks, batch)
        remove_spare_tasks(server.client, download.project.id, download.server_tasks, ours)


def queue_of(
    downloads: Sequence[DownloadedProject],
    work: Mapping[str, TaskData],
    answered: Collection[str],
    words: Words,
) -> list[TaskData]:
    """Return what the project should hold.

    The server shows tasks in their order of arrival, so the items are numbered in that order.
    """
    server_tasks = downloads[0].server_tasks if downloads else []
    data_on_server = {
        item_of(server_task): server_task["data"]
        for server_task in sorted(server_tasks, key=lambda server_task: server_task["id"])
    }
    candidates = dict.fromkeys([*data_on_server, *work])
    items = [item for item in candidates if item in work or item in answered]
    return [
        work[item] | task_data(item, work[item]["html"], number, len(items), words)
        if item in work
        else data_on_server[item]
        for number, item in enumerate(items, 1)
    ]
