"""Listing the projects that each person may open, as the server's guard needs to know them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from qa_audit.campaign.blinding import shown_name
from qa_audit.campaign.qualification.standing import Qualification, qualifications
from qa_audit.campaign.server.download import ServerSession
from qa_audit.labelstudio.access import Grant
from qa_audit.labelstudio.annotations import origin_prefix
from qa_audit.labelstudio.client import Project
from qa_audit.model.log import KEPT, Entry, current_ratings
from qa_audit.model.words import Words
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.practice import PRACTICE
from qa_audit.tasks.registry import tasks_of
from qa_audit.workspace.config import Config
from qa_audit.workspace.projects import PushState, read_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.translations import read_words


def team_grants(
    server: ServerSession, config: Config, projects: Sequence[Project]
) -> Iterator[tuple[str, Grant]]:
    """Yield each project that someone may work in, with that person's name."""
    workspace = server.workspace
    states = {
        name: state for name in config.benchmarks if (state := read_push_state(workspace, name))
    }
    guards = qualifications(workspace, config, states)
    practice_projects: dict[tuple[str, str], int] = {}
    for qualification in dict.fromkeys(guards.values()):
        for person, grant in _practice_grants(server, qualification, projects):
            practice_projects[qualification.benchmark, person] = grant.project_id
            yield person, grant
    for name, state in states.items():
        words = read_words(workspace, config.language_of(name), config.scale)
        first_task, *other_tasks = tasks_of(state.task)
        for task in other_tasks:
            if task.follows_ratings:
                yield from _grants(server, config, task, name, state, words, projects)
        held_back = guards[name].held_back() if name in guards else set()
        for person, grant in _grants(server, config, first_task, name, state, words, projects):
            if person not in held_back:
                yield person, grant
            elif practice := practice_projects.get((guards[name].benchmark, person)):
                yield person, replace(grant, opened_by=practice)


def _grants(
    server: ServerSession,
    config: Config,
    task: AnnotationTask,
    benchmark: str,
    state: PushState,
    words: Words,
    projects: Sequence[Project],
) -> Iterator[tuple[str, Grant]]:
    """Yield each person who has a project for this task, with the grant for their main project."""
    title = shown_name(server.roster, benchmark, blind=bool(config.blind or state.blind))
    # What was answered elsewhere is removed from a queue, so it needs no listing.
    log = [] if task.follows_ratings else read_log(server.workspace, benchmark, task.log_file)
    answers = current_ratings(log)
    for name in task.current_people(config, benchmark):
        identity = server.identity(task, benchmark, name)
        matches = identity.matching_projects(projects, task.known_projects(state, name))
        if matches:
            grant = Grant(
                project_id=matches[0].id,
                title=task.shown_title(title, words),
                review=task.settles_disputes,
                labels=task.answer_labels(state.labels),
                settled_items=_answered_elsewhere(answers, name, matches[0]),
                words=_page_words(words),
                practice={},
                opened_by=None,
            )
            yield name, grant


def _practice_grants(
    server: ServerSession, qualification: Qualification, projects: Sequence[Project]
) -> Iterator[tuple[str, Grant]]:
    """Yield the practice projects of the people who must pass, or who can read their marks."""
    state = qualification.state
    words = qualification.batch.words
    answers = {
        item.item_id: {"label": item.label, "reason": item.reason} for item in qualification.items
    }
    for person in qualification.people:
        standing = qualification.standing(person)
        identity = server.identity(PRACTICE, qualification.benchmark, person)
        matches = identity.matching_projects(projects, PRACTICE.known_projects(state, person))
        if not matches or (standing.may_work and standing.correct is None):
            continue
        needed = qualification.needed
        if standing.may_work:
            # Someone who passed has still passed after the mark is raised.
            needed = min(needed, standing.correct or 0)
        grant = Grant(
            project_id=matches[0].id,
            title=words.say("Practice"),
            review=False,
            labels=state.labels,
            settled_items=[],
            words=_page_words(words),
            practice={"answers": answers, "needed": needed},
            opened_by=None,
        )
        yield person, grant


def _page_words(words: Words) -> dict[str, Any]:
    return {"language": words.html_language, "direction": words.direction, "phrases": words.phrases}


def _answered_elsewhere(answers: Sequence[Entry], rater: str, project: Project) -> list[str]:
    """Return the items whose answer was imported, made in another project, or deleted and kept."""
    prefix = origin_prefix(project)
    return [
        answer.item
        for answer in answers
        if answer.rater == rater and (answer.status == KEPT or not answer.origin.startswith(prefix))
    ]
