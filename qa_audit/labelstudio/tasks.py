"""Bringing a project's tasks in line with a sample. The server never deduplicates an import."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qa_audit.labelstudio.client import PAUSES, Client, Task, Unclear

TaskData = dict[str, str]

# Proxies commonly refuse bodies over a megabyte, and JSON's escapes can triple the text.
_BATCH_CHARACTERS = 300_000


@dataclass(frozen=True)
class Synced:
    tasks: int
    added: int
    redrawn: int
    # Items whose label was given to another view than the present one.
    outdated: tuple[str, ...]


def task_data(item_id: str, html: str, number: int, total: int) -> TaskData:
    return {"item_id": item_id, "position": f"Item {number} of {total}", "html": html}


def item_of(task: Task) -> str:
    return str(task["data"].get("item_id", f"task-{task['id']}"))


def sync_tasks(
    client: Client, project: int, wanted: Sequence[TaskData], rated: set[str], *, is_new: bool
) -> Synced:
    """Import what is neither on the server nor `rated`, and redraw unlabelled tasks that differ."""
    present = {} if is_new else _present(client, project)
    missing = [d for d in wanted if d["item_id"] not in present and d["item_id"] not in rated]
    for batch in _batches(missing):
        _import(client, project, batch)
    redrawn, outdated = 0, []
    for data in wanted:
        task = present.get(data["item_id"])
        if task and task["data"] != data and not _is_labelled(task):
            client.update_task(task["id"], data)
            redrawn += 1
        elif task and _shown(task["data"]) != _shown(data):
            outdated.append(data["item_id"])
    return Synced(len(present) + len(missing), len(missing), redrawn, tuple(outdated))


def _import(client: Client, project: int, batch: list[TaskData]) -> None:
    """A request that failed can still commit, so wait and look before sending it again."""
    for attempt, pause in enumerate(PAUSES):
        try:
            client.import_tasks(project, [{"data": data} for data in batch])
        except Unclear:
            time.sleep(pause)
            present = _present(client, project)
            batch = [data for data in batch if data["item_id"] not in present]
            if not batch:
                return
            if pause == PAUSES[-1]:
                raise
        else:
            if attempt:
                _present(client, project)
            return


def _present(client: Client, project: int) -> dict[str, Task]:
    """The project's task for each item, after removing copies that nobody has worked on."""
    first: dict[str, Task] = {}
    spare = []
    _, tasks = client.export(project)
    for task in sorted(tasks, key=lambda task: (not _is_touched(task), task["id"])):
        if first.setdefault(item_of(task), task) is not task and not _is_touched(task):
            spare.append(task["id"])
    if spare:
        client.delete_tasks(project, spare)
    return first


def _shown(data: TaskData) -> list[str]:
    """The text in order, so that a later release's markup alone is no change."""
    return re.sub(r"<[^>]*>", " ", data.get("html", "")).split()


def _is_touched(task: Task) -> bool:
    return bool(task.get("annotations") or task.get("drafts"))


def _is_labelled(task: Task) -> bool:
    return any(not note.get("was_cancelled") for note in task.get("annotations") or ())


def _batches(tasks: Sequence[TaskData]) -> Iterator[list[TaskData]]:
    batch: list[TaskData] = []
    size = 0
    for data in tasks:
        if batch and size + len(data["html"]) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(data)
        size += len(data["html"])
    if batch:
        yield batch
