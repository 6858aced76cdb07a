"""Handing each question on: to a second person who answers it, and then for its wrong options."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from qa_audit.audit.building.draft_set import DraftSet
from qa_audit.model.building.questions import Question
from qa_audit.model.items import digest
from qa_audit.model.log import Entry
from qa_audit.tasks.free_answer import FreeAnswerTask
from qa_audit.tasks.questions import ANSWERING, OPTIONS

LATER_STAGES: tuple[FreeAnswerTask, ...] = (ANSWERING, OPTIONS)


@dataclass(frozen=True)
class Job:
    """One question at one stage."""

    key: str
    question: Question
    # The person who must not do it, and the answer if it is done.
    barred: str | None
    done: Entry | None


def jobs_of(draft: DraftSet, stage: FreeAnswerTask) -> Iterator[Job]:
    for question in draft.questions:
        if stage is ANSWERING:
            yield Job(question.key, question, question.writing.rater, question.answering)
        elif question.options_key and (draft.settings.wrong_options or question.options_writing):
            yield Job(question.options_key, question, None, question.options_writing)


def share_jobs(
    jobs: Sequence[Job], team: Sequence[str], before: Mapping[str, Sequence[str]], seed: str
) -> dict[str, list[str]]:
    """Return each person's jobs. A job stays where it is, and a new one goes to the least busy.

    Someone who has left keeps only what they finished.
    """
    holders = {key: person for person, keys in before.items() for key in keys if person in team}
    queues: dict[str, list[str]] = {person: [] for person in [*before, *team]}
    new_jobs = []
    for job in sorted(jobs, key=lambda job: digest([seed, job.key])):
        holder = job.done.rater if job.done else holders.get(job.key)
        if holder is None or holder == job.barred:
            new_jobs.append(job)
        else:
            queues.setdefault(holder, []).append(job.key)
    for job in new_jobs:
        if candidates := [person for person in team if person != job.barred]:
            person = min(candidates, key=lambda p: (len(queues[p]), digest([seed, job.key, p])))
            queues[person].append(job.key)
    return {person: sorted(keys) for person, keys in queues.items()}


@dataclass
class LaterWork:
    done: list[Entry] = field(default_factory=list)
    # How many jobs each person still has, and how many wait for a push.
    owed: Counter[str] = field(default_factory=Counter)
    ready: int = 0


def later_work(
    draft: DraftSet,
    queues: Mapping[str, Mapping[str, Sequence[str]]],
    team: Sequence[str],
    on_server: Mapping[FreeAnswerTask, Collection[str]] | None,
) -> LaterWork:
    """`on_server` has the keys of each stage's tasks, if the server was asked."""
    work = LaterWork()
    for stage in LATER_STAGES:
        holders = {key: p for p in team for key in queues.get(stage.name, {}).get(p, ())}
        for job in jobs_of(draft, stage):
            if job.done:
                work.done.append(job.done)
            elif job.key in holders and (on_server is None or job.key in on_server[stage]):
                work.owed[holders[job.key]] += 1
            else:
                work.ready += 1
    return work
