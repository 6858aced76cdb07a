"""`push`: a Label Studio project for each benchmark and annotator."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from qa_audit.labelstudio.client import Client, Connection, Project
from qa_audit.labelstudio.projects import Assignment, create_project
from qa_audit.labelstudio.screen import instructions, label_config
from qa_audit.labelstudio.tasks import TaskData, sync_tasks, task_data
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Sample
from qa_audit.model.log import standing
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.record import Record
from qa_audit.steps.arguments import chosen_benchmarks, several
from qa_audit.steps.connection import connection_for
from qa_audit.steps.layouts import usable_layout
from qa_audit.views.html import item_css, item_html
from qa_audit.views.present import present
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.editing import record_annotators
from qa_audit.workspace.guidelines import guidelines_for
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import ProjectRecord, Pushed, read_pushed, write_pushed
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_sample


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
    invite_url: str
    projects: tuple[PushedProject, ...]


@dataclass(frozen=True)
class _Prepared:
    """One benchmark, checked and rendered before the server is touched."""

    name: str
    tasks: list[TaskData]
    guidelines: str
    label_config: str
    record: Pushed


def push(
    benchmarks: str | Sequence[str] = (),
    *,
    annotators: str | Sequence[str] = (),
    workspace: str | Path | None = None,
) -> PushResult:
    """Make the projects and tasks that are missing. Annotators are `EMAIL` or `NAME=EMAIL`."""
    return push_to(None, Workspace.open(workspace), several(benchmarks), several(annotators))


def push_to(
    connection: Connection | None,
    workspace: Workspace,
    benchmarks: Sequence[str],
    annotators: Sequence[str],
) -> PushResult:
    with workspace.locked():
        config = read_config(workspace)
        prepared = [_prepare(workspace, config, s) for s in _samples(workspace, config, benchmarks)]
        roster = Roster(workspace)
        raters = _enrol(workspace, config, roster, annotators)
        with closing(Client(connection or connection_for(workspace))) as client:
            on_server, invite_url = client.projects(), client.invite_url()
            roster.save()
            record_annotators(workspace, raters)
            projects = [
                project
                for benchmark in prepared
                for project in _push_benchmark(
                    client, on_server, workspace, roster, benchmark, raters
                )
            ]
    return PushResult(invite_url, tuple(projects))


def _samples(workspace: Workspace, config: Config, names: Sequence[str]) -> list[Sample]:
    found = {name: read_sample(workspace, name) for name in chosen_benchmarks(config, names)}
    missing = [name for name, sample in found.items() if sample is None]
    if missing and (names or len(missing) == len(found)):
        raise InputError(f"There is no sample of {listing(missing)}.", fix="Run `qa-audit sample`.")
    if missing:
        note(f"Not pushed, for want of a sample: {listing(missing)}.")
    return [sample for sample in found.values() if sample]


def _prepare(workspace: Workspace, config: Config, sample: Sample) -> _Prepared:
    name, labels = sample.manifest.name, list(config.scale.labels)
    record = read_pushed(workspace, name) or Pushed(labels)
    if record.labels != labels:
        raise InputError(
            f"{name} was pushed with the scale {listing(record.labels)}, and it is now "
            f"{listing(labels)}. Labels from two scales cannot be compared.",
            place=f"{CONFIG}, [scale]",
            fix="Put the labels back, or use a new workspace for the new scale.",
        )
    layout = usable_layout(config, sample)
    guidelines = guidelines_for(workspace, name, layout.kind)
    unexplained = [x for x in labels if not re.search(rf"(?<!\w){re.escape(x)}(?!\w)", guidelines)]
    if unexplained:
        warn(f"{name}: the guidelines do not mention {listing(unexplained)}. Edit guidelines/.")
    views = (present(item.fields, layout, sample.manifest.class_names) for item in sample.items)
    tasks = [
        task_data(item.item_id, item_html(view), number, len(sample.items))
        for number, (item, view) in enumerate(zip(sample.items, views, strict=True), 1)
    ]
    return _Prepared(name, tasks, guidelines, label_config(config.scale, item_css()), record)


def _enrol(workspace: Workspace, config: Config, roster: Roster, given: Sequence[str]) -> list[str]:
    logs = (read_log(workspace, name) for name in config.benchmarks) if given else ()
    others = {entry.rater for log in logs for entry in log}
    raters = list(dict.fromkeys([*config.annotators, *(roster.enrol(g, others) for g in given)]))
    if not raters:
        raise InputError("There are no annotators yet.", fix="Give --annotator EMAIL for each.")
    for rater in raters:
        if not roster.knows(rater):
            raise InputError(
                f"The annotator {rater} has no email yet.",
                place=CONFIG,
                fix="List short names there, and give each once as --annotator NAME=EMAIL.",
            )
    if len(raters) == 1:
        warn("With one annotator there will be proportions, but no agreement to measure.")
    return raters


def _push_benchmark(
    client: Client,
    on_server: list[Project],
    workspace: Workspace,
    roster: Roster,
    benchmark: _Prepared,
    raters: list[str],
) -> list[PushedProject]:
    name, record = benchmark.name, benchmark.record
    version = hashlib.sha256(benchmark.guidelines.encode()).hexdigest()
    if record.guidelines_sha256[-1:] != [version]:
        if record.guidelines_sha256:
            warn(
                f"{name}: the guidelines changed after the last push. Annotators now see the new "
                "text, and both hashes are on record. Earlier labels followed the old one."
            )
        record.guidelines_sha256.append(version)
    record.raters = list(dict.fromkeys([*record.raters, *raters]))
    write_pushed(workspace, name, record)
    ratings = standing(read_log(workspace, name))
    pushed = []
    for rater in raters:
        progress(f"Pushing {name} for {rater}")
        assignment = Assignment(roster.workspace_id, name, rater)
        project, is_new = _project(client, on_server, assignment, benchmark)
        entry = ProjectRecord(rater, project.id, project.created_at)
        if entry not in record.projects:
            record.projects.append(entry)
            write_pushed(workspace, name, record)
        rated = {rating.item for rating in ratings if rating.rater == rater}
        synced = sync_tasks(client, project.id, benchmark.tasks, rated, is_new=is_new)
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
    client: Client, on_server: list[Project], assignment: Assignment, benchmark: _Prepared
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
        return create_project(client, assignment, benchmark.label_config, html), True
    project = found[0]
    if _words(project.instructions) != _words(html):
        client.update_project(project.id, expert_instruction=html)
    if _words(project.label_config) != _words(benchmark.label_config):
        client.update_project(project.id, label_config=benchmark.label_config)
    return project, False


def _words(markup: str) -> list[str]:
    """The server cleans what it stores, so spacing and the spelling of quotes may differ."""
    return markup.replace("&quot;", '"').split()
