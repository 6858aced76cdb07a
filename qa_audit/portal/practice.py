"""Practice projects: marking a newcomer's answers, and opening their real work when they pass."""

from dataclasses import dataclass

from .free_answers import values_in
from .models import Grant
from .progress import VERDICT, Progress, TaskState, progress_of


@dataclass(frozen=True)
class MarkedAnswer:
    task: TaskState
    label: str
    right_label: str
    reason: str


@dataclass(frozen=True)
class Outcome:
    answers: list[MarkedAnswer]
    needed: int

    @property
    def correct(self) -> int:
        return sum(answer.label == answer.right_label for answer in self.answers)

    @property
    def passed(self) -> bool:
        return self.correct >= self.needed


def outcome_of(progress: Progress) -> Outcome | None:
    """The marks of a practice project in which every item is answered, and otherwise None."""
    practice = progress.grant.practice
    if not practice:
        return None
    answers = {}
    for task in progress.tasks.values():
        if task.answer:
            (label,) = values_in(task.answer["result"], "choices", VERDICT)
            known = practice["answers"][task.item]
            answers[task.item] = MarkedAnswer(task, label, known["label"], known["reason"])
    if len(answers) < len(practice["answers"]):
        return None
    return Outcome(list(answers.values()), practice["needed"])


def is_finished(grant: Grant) -> bool:
    """Whether this is a practice whose right answers can be seen, so that nothing may change."""
    return bool(grant.practice) and outcome_of(progress_of(grant)) is not None


def is_open(grant: Grant) -> bool:
    """Whether the annotator may work in a project. It may wait for them to pass the practice."""
    if grant.opened_by is None:
        return True
    practice = Grant.objects.filter(annotator=grant.annotator, project=grant.opened_by).first()
    outcome = outcome_of(progress_of(practice)) if practice else None
    return outcome is not None and outcome.passed
