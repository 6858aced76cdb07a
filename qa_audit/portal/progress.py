"""Where an annotator stands in one project: what is answered, and which item comes next.

Label Studio's own queue obeys saved filters, other people's locks and other people's labels. This
one follows the rule of `pull` alone: an item is done when its owner's answer counts.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tasks.models import Annotation, AnnotationDraft, Task

from .free_answers import fault_of, values_in
from .models import Grant

# The name of the verdict's control in the labelling configuration.
VERDICT = "verdict"


@dataclass
class TaskState:
    id: int
    # The item's id. It is read only for a practice project.
    item: str = ""
    # The owner's latest answer that counts.
    answer: dict[str, Any] | None = None
    # Whether the owner gave an answer that does not count, say because someone overwrote it.
    has_void_answer: bool = False
    skipped_at: datetime | None = None
    seconds_before_skip: float = 0
    has_draft: bool = False


@dataclass
class Progress:
    grant: Grant
    tasks: dict[int, TaskState] = field(default_factory=dict)
    # How many items are rated in the workspace and have no answer here.
    settled: int = 0

    @property
    def total(self) -> int:
        return len(self.tasks) + self.settled

    @property
    def done(self) -> int:
        return len(self.answered) + self.settled

    @property
    def answered(self) -> list[TaskState]:
        """In the order in which they were answered."""
        by_time = sorted((t.answer["created_at"], t.id) for t in self.tasks.values() if t.answer)
        return [self.tasks[task_id] for _, task_id in by_time]

    @property
    def skipped(self) -> list[TaskState]:
        """The one that was skipped longest ago comes first, so that none hides another."""
        by_time = sorted(
            (t.skipped_at, t.id) for t in self.tasks.values() if t.skipped_at and not t.answer
        )
        return [self.tasks[task_id] for _, task_id in by_time]

    @property
    def waiting(self) -> list[TaskState]:
        """The queue. Skipped items are at its end."""
        fresh = [task for task in self.tasks.values() if not task.answer and not task.skipped_at]
        return fresh + self.skipped

    @property
    def unsaved(self) -> list[TaskState]:
        """Answers with a change that was begun and not saved."""
        return [task for task in self.answered if task.has_draft]


def progress_of(grant: Grant) -> Progress:
    accounts = grant.annotator.account_ids
    tasks = Task.objects.filter(project=grant.project_id).order_by("id")
    progress = Progress(grant, {pk: TaskState(pk) for pk in tasks.values_list("id", flat=True)})
    if grant.practice:
        # The project may still hold answered items of an earlier practice file.
        progress.tasks = {
            pk: TaskState(pk, item)
            for pk, item in tasks.values_list("id", "data__item_id")
            if item in grant.practice["answers"]
        }
    annotations = (
        Annotation.objects.filter(project=grant.project_id, completed_by__in=accounts)
        .order_by("updated_at")
        .values(
            "id", "task", "result", "lead_time", "was_cancelled", "updated_by", "created_at",
            "updated_at",
        )
    )  # fmt: skip
    # Without a list of labels, each task's data has the rule for what counts.
    data = {} if grant.labels else dict(tasks.values_list("id", "data"))
    for annotation in annotations:
        state = progress.tasks.get(annotation["task"])
        if state is None:
            continue
        if annotation["was_cancelled"]:
            state.skipped_at = annotation["updated_at"]
            state.seconds_before_skip = annotation["lead_time"] or 0
        elif _counts(annotation, grant, data.get(state.id)):
            state.answer = annotation
        else:
            state.has_void_answer = True
    drafts = AnnotationDraft.objects.filter(task__project=grant.project_id, user__in=accounts)
    for task_id in progress.tasks.keys() & set(drafts.values_list("task", flat=True)):
        progress.tasks[task_id].has_draft = True
    if grant.settled_items:
        settled = set(grant.settled_items)
        for task_id, item in tasks.values_list("id", "data__item_id"):
            if item in settled and task_id in progress.tasks:
                if progress.tasks[task_id].answer:
                    settled.remove(item)
                else:
                    del progress.tasks[task_id]
        progress.settled = len(settled)
    return progress


def _counts(annotation: dict[str, Any], grant: Grant, data: dict[str, Any] | None) -> bool:
    if annotation["updated_by"] not in (None, *grant.annotator.account_ids):
        return False
    if data is not None:
        return fault_of(annotation["result"], data) is None
    verdicts = values_in(annotation["result"], "choices", VERDICT)
    return len(verdicts) == 1 and verdicts[0] in grant.labels
