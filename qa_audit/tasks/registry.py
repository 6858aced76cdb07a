"""The list of tasks. `pull`, `status` and the invitations go through them in this order."""

from qa_audit.model.building import FACTS, QUESTIONS, SPANS
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.facts import FACT_CHECK
from qa_audit.tasks.mending import CORRECTION, VERIFICATION
from qa_audit.tasks.practice import PRACTICE
from qa_audit.tasks.questions import ANSWERING, OPTIONS, WRITING
from qa_audit.tasks.review import REVIEW
from qa_audit.tasks.spans import MARKING, SPAN_REVIEW
from qa_audit.tasks.verdict import VERDICT

# By a benchmark's setting `task`. The sampled items are shared out for the first of each.
_TASKS_BY_SETTING: dict[str | None, tuple[AnnotationTask, ...]] = {
    None: (VERDICT, REVIEW, PRACTICE, CORRECTION, VERIFICATION),
    SPANS: (MARKING, SPAN_REVIEW),
    QUESTIONS: (WRITING, ANSWERING, OPTIONS),
    FACTS: (FACT_CHECK,),
}
TASKS = tuple(task for tasks in _TASKS_BY_SETTING.values() for task in tasks)


def tasks_of(setting: str | None) -> tuple[AnnotationTask, ...]:
    return _TASKS_BY_SETTING[setting]
