"""Making a project hold the right items. Label Studio calls each item in a project a task.

The server never removes duplicates from an import, so we must never send an item twice.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from qa_audit.labelstudio.client import Client, ServerTask
from qa_audit.labelstudio.item_text import judged_words
from qa_audit.labelstudio.restores import meta_for_update
from qa_audit.labelstudio.writes import write_once
from qa_audit.model.words import Words

TaskData = dict[str, str]

# Proxies often refuse requests over a megabyte, and JSON's escapes can triple the size of a text.
_BATCH_CHARACTERS = 300_000


@dataclass(frozen=True)
class SyncResult:
    tasks: int
    added: int
    # How many unlabelled items were given a new view.
    redrawn: int
    # Items that were labelled when they showed a different text.
    outdated: tuple[str, ...]


def task_data(item_id: str, html: str, number: int, total: int, words: Words) -> TaskData:
    position = words.say("Item {number} of {total}", number=number, total=total)
    return {"item_id": item_id, "position": position, "html": html}


def item_of(task: ServerTask) -> str:
    """Return the id of the item that a task shows."""
    return str(task["data"].get("item_id", f"task-{task['id']}"))


def sync_tasks(
    client: Client,
    project_id: int,
    tasks: Sequence[ServerTask],
    *,
    wanted: Sequence[TaskData],
    finished_items: Collection[str],
    benchmark_items: Collection[str],
) -> SyncResult:
    """Change the project's `tasks` into the `wanted` ones, without touching anybody's work.

    Finished items are not imported again. A task is removed only if it is a duplicate, or shows
    one of the benchmark's items that is not wanted.
    """
    unwanted_items = set(benchmark_items) - {data["item_id"] for data in wanted}
    task_by_item = remove_spare_tasks(client, project_id, tasks, unwanted_items)
    missing = [
        data
        for data in wanted
        if data["item_id"] not in task_by_item and data["item_id"] not in finished_items
    ]
    for batch in _batches(missing):
        _import_once(client, project_id, batch)
    redrawn = 0
    outdated = []
    for data in wanted:
        task = task_by_item.get(data["item_id"])
        if task is None or task["data"] == data:
            continue
        old_html = task["data"].get("html", "")
        if not _is_labelled(task):
            client.update_task(task["id"], data, meta_for_update(task))
            if old_html != data["html"]:
                redrawn += 1
        elif judged_words(old_html) != judged_words(data["html"]):
            outdated.append(data["item_id"])
    return SyncResult(
        tasks=len(task_by_item) + len(missing),
        added=len(missing),
        redrawn=redrawn,
        outdated=tuple(outdated),
    )


def _import_once(client: Client, project_id: int, batch: list[TaskData]) -> None:
    def send() -> bool:
        client.import_tasks(project_id, [{"data": data} for data in batch])
        return True

    def has_arrived() -> bool | None:
        _, tasks = client.export(project_id)
        items_on_server = set(map(item_of, tasks))
        # The next attempt sends only what is still missing.
        batch[:] = [data for data in batch if data["item_id"] not in items_on_server]
        return None if batch else True

    write_once(send, has_arrived)


def remove_spare_tasks(
    client: Client,
    project_id: int,
    tasks: Sequence[ServerTask],
    unwanted_items: Collection[str] = (),
) -> dict[str, ServerTask]:
    """Delete duplicate and unwanted tasks that nobody has worked on. Return the rest, by item."""
    task_by_item: dict[str, ServerTask] = {}
    spare_ids = []
    for task in sorted(tasks, key=lambda task: (not is_touched(task), task["id"])):
        item = item_of(task)
        if not is_touched(task) and (item in task_by_item or item in unwanted_items):
            spare_ids.append(task["id"])
        else:
            task_by_item.setdefault(item, task)
    if spare_ids:
        client.delete_unlabelled(project_id, spare_ids)
    return task_by_item


def is_touched(task: ServerTask) -> bool:
    """Return whether someone has answered the task, skipped it or begun a draft."""
    return bool(task.get("annotations") or task.get("drafts"))


def _is_labelled(task: ServerTask) -> bool:
    annotations = task.get("annotations") or ()
    return any(not annotation.get("was_cancelled") for annotation in annotations)


def _batches(tasks: Sequence[TaskData]) -> Iterator[list[TaskData]]:
    batch: list[TaskData] = []
    size = 0
    for data in tasks:
        if batch and size + sum(map(len, data.values())) > _BATCH_CHARACTERS:
            yield batch
            batch = []
            size = 0
        batch.append(data)
        size += sum(map(len, data.values()))
    if batch:
        yield batch
