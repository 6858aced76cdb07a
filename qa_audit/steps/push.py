"""`push`: a Label Studio project for each benchmark and annotator."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from qa_audit.labelstudio.client import Client, Connection, Project
from qa_audit.labelstudio.projects import Assignment, create_project
from qa_audit.labelstudio.screen import instructions, label_config
from qa_audit.labelstudio.tasks import sync_tasks, task_data
from qa_audit.model.errors import count, listing
from qa_audit.model.log import standing
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.record import Record
from qa_audit.steps.arguments import several
from qa_audit.steps.connection import connection_for
from qa_audit.steps.preparing import Prepared, enrol, prepare
from qa_audit.steps.push_sheets import PushedSheet, push_sheets
from qa_audit.views.html import item_css, item_html
from qa_audit.workspace.config import read_config
from qa_audit.workspace.editing import record_annotators
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import ProjectRecord, write_pushed
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class PushedProject:
    benchmark: str
    # The email, or None in a clone that was never told it.
    annotator: str | None
    rater: str
    project_id: int
    url: str
    tasks: int
    added: int


@dataclass(frozen=True)
class PushResult(Record):
    invite_url: str | None
    projects: tuple[PushedProject, ...]
    sheets: tuple[PushedSheet, ...] = ()


def push(
    benchmarks: str | Sequence[str] = (),
    *,
    annotators: str | Sequence[str] = (),
    sheets: bool = False,
    workspace: str | Path | None = None,
) -> PushResult:
    """Make the projects and tasks that are missing. Annotators are `EMAIL` or `NAME=EMAIL`.

    With `sheets`, write a workbook for each annotator instead. A name alone will then do.
    """
    arguments = Workspace.open(workspace), several(benchmarks), several(annotators)
    return (
        PushResult(None, (), tuple(push_sheets(*arguments)))
        if sheets
        else push_to(None, *arguments)
    )


def push_to(
    connection: Connection | None,
    workspace: Workspace,
    benchmarks: Sequence[str],
    annotators: Sequence[str],
) -> PushResult:
    with workspace.locked():
        config = read_config(workspace)
        prepared = prepare(workspace, config, benchmarks)
        roster = Roster(workspace)
        raters = enrol(workspace, config, roster, annotators, needs_email=True)
        with closing(Client(connection or connection_for(workspace))) as client:
            on_server, invite_url = client.projects(), client.invite_url()
            roster.save()
            record_annotators(workspace, raters)
            projects = [
                project
                for benchmark in prepared
                for project in _push_benchmark(
                    client,
                    on_server,
                    workspace,
                    roster,
                    benchmark,
                    raters,
                    label_config(config.scale, item_css()),
                )
            ]
    return PushResult(invite_url, tuple(projects))


def _push_benchmark(
    client: Client,
    on_server: list[Project],
    workspace: Workspace,
    roster: Roster,
    benchmark: Prepared,
    raters: list[str],
    screen: str,
) -> list[PushedProject]:
    name, record = benchmark.name, benchmark.record
    record.raters = list(dict.fromkeys([*record.raters, *raters]))
    benchmark.mark_pushed(workspace)
    tasks = [
        task_data(item, item_html(view), n, len(benchmark.items))
        for n, item, view in benchmark.items
    ]
    ratings = standing(read_log(workspace, name))
    pushed = []
    for rater in raters:
        progress(f"Pushing {name} for {rater}")
        assignment = Assignment(roster.workspace_id, name, rater)
        project, is_new = _project(client, on_server, assignment, benchmark, screen)
        entry = ProjectRecord(rater, project.id, project.created_at)
        if entry not in record.projects:
            record.projects.append(entry)
            write_pushed(workspace, name, record)
        rated = {rating.item for rating in ratings if rating.rater == rater}
        synced = sync_tasks(client, project.id, tasks, rated, is_new=is_new)
        if synced.redrawn:
            note(
                f"{name}, {rater}: updated the view of {count(synced.redrawn, 'unlabelled item')}."
            )
        if synced.outdated:
            warn(
                f"{name}, {rater}: {count(len(synced.outdated), 'label')} given to an earlier view "
                f"of the item: {listing(synced.outdated, 5)}. They still count. If that view "
                "misled, "
                "delete those annotations in Label Studio, then pull and push."
            )
        url = client.labelling_url(project.id)
        pushed.append(
            PushedProject(
                name, roster.email_of(rater), rater, project.id, url, synced.tasks, synced.added
            )
        )
    return pushed


def _project(
    client: Client,
    on_server: list[Project],
    assignment: Assignment,
    benchmark: Prepared,
    screen: str,
) -> tuple[Project, bool]:
    known = benchmark.record.known(assignment.rater)
    found = assignment.among(on_server, known)
    html = instructions(benchmark.guidelines)
    if not found:
        if known:
            warn(
                f"{benchmark.name}, {assignment.rater}: the earlier project is not on "
                f"{client.url}. "
                "Pulled ratings are safe, and a new project gets the items that have none."
            )
        return create_project(client, assignment, screen, html), True
    project = found[0]
    if _words(project.instructions) != _words(html):
        client.update_project(project.id, expert_instruction=html)
    if _words(project.label_config) != _words(screen):
        client.update_project(project.id, label_config=screen)
    return project, False


def _words(markup: str) -> list[str]:
    """The server cleans what it stores, so spacing and the spelling of quotes may differ."""
    return markup.replace("&quot;", '"').split()
