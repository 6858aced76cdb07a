"""The list of tasks. `pull`, `status` and the invitations go through it in this order."""

from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.mending import CORRECTION, VERIFICATION
from qa_audit.tasks.practice import PRACTICE
from qa_audit.tasks.review import REVIEW
from qa_audit.tasks.verdict import VERDICT

TASKS: tuple[AnnotationTask, ...] = (VERDICT, REVIEW, PRACTICE, CORRECTION, VERIFICATION)
