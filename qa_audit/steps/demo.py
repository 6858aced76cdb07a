"""`demo`: run a whole audit of the bundled example, on a real Label Studio."""

import csv
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.server.connection import local_connection
from qa_audit.labelstudio.client import Client
from qa_audit.labelstudio.local.process import free_port
from qa_audit.labelstudio.replay import Answer, replay
from qa_audit.labelstudio.transport import Connection
from qa_audit.model.errors import InputError
from qa_audit.model.lacking_flags import SIZE_FLAGS, without_flags
from qa_audit.model.notices import note, progress
from qa_audit.model.outcomes.results import Results
from qa_audit.steps.export import export
from qa_audit.steps.pull import pull_from
from qa_audit.steps.push import PushResult, push_to
from qa_audit.steps.sample import sample
from qa_audit.steps.score import score
from qa_audit.steps.server import start_server, stop_server
from qa_audit.workspace.editing import record_setting
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_items
from qa_audit.workspace.storage import write_bytes

EXAMPLE = Path(__file__).parents[1] / "example"
NOTICE = (
    "The demo's benchmarks are model-written, with planted flaws, and its ratings are "
    "model-labelled and replayed. No person rated them, and they describe no real benchmark."
)
VISITOR = "you@example.org"
_RATERS = ("model-a", "model-b", "model-c")
_ITEMS = 30


@dataclass(frozen=True, kw_only=True)
class DemoResult(Results):
    workspace: str
    # With `keep`: the personal link and the projects for the visitor to label.
    labelling: PushResult | None


def demo(
    folder: str | Path | None = None, *, keep: bool = False, port: int | None = None
) -> DemoResult:
    """Sample, push, label, pull, score and export the example in a new folder.

    With `keep`, the server is left running, with projects for the visitor to label.
    """
    workspace = Workspace.create(_fresh_folder(folder))
    root = workspace.root
    note(NOTICE)
    note(f"1/5 Sampling three benchmarks into {root}")
    record_setting(workspace, "note", NOTICE)
    with without_flags(SIZE_FLAGS):
        sample(_copy_benchmarks(root), workspace=root, n=_ITEMS, construction="synthetic")
    note("2/5 Starting Label Studio")
    start_server(workspace=root, port=port or free_port())
    labelling = None
    try:
        # The demo must never write to a team's server, even if the environment names one.
        connection = local_connection(workspace)
        note("3/5 Pushing a project for each benchmark and rater, and replaying their labels")
        emails = [f"{name}@example.org" for name in _RATERS]
        pushed = push_to(connection, workspace, PushOptions(annotators=emails))
        _replay_labels(connection, workspace, pushed)
        note("4/5 Pulling the labels")
        pull_from(connection, workspace)
        note("5/5 Scoring, and exporting tables, figures and a report")
        results = score(workspace=root)
        assert isinstance(results, Results)
        export(workspace=root)
        if keep:
            labelling = _invite_visitor(connection, workspace)
    finally:
        if labelling is None:
            stop_server(workspace=root)
    return DemoResult(**vars(results), workspace=str(root), labelling=labelling)


def _copy_benchmarks(root: Path) -> list[Path]:
    copies = []
    for original in sorted((EXAMPLE / "benchmarks").iterdir()):
        copy = root / "samples" / original.stem / original.name
        write_bytes(copy, original.read_bytes())
        copies.append(copy)
    return copies


def _invite_visitor(connection: Connection, workspace: Workspace) -> PushResult:
    """Add the visitor to the team, and return only the visitor's projects, page and link."""
    pushed = push_to(connection, workspace, PushOptions(annotators=[VISITOR]))
    projects = tuple(project for project in pushed.projects if project.annotator == VISITOR)
    name = projects[0].rater
    return replace(
        pushed,
        projects=projects,
        pages={name: pushed.pages[name]},
        links={name: pushed.links[name]},
    )


def _fresh_folder(folder: str | Path | None) -> Path:
    if folder is None:
        path = Path("qa-audit-demo")
        number = 1
        while path.exists():
            number += 1
            path = Path(f"qa-audit-demo-{number}")
        return path
    path = Path(folder)
    if path.is_dir() and any(path.iterdir()):
        raise InputError(
            "The demo needs a fresh folder, but this one is not empty.",
            place=path,
            fix="Name a new or empty folder.",
        )
    return path


def _replay_labels(connection: Connection, workspace: Workspace, pushed: PushResult) -> None:
    with (EXAMPLE / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = {(row["benchmark"], row["id"]): row for row in csv.DictReader(file)}
    with closing(Client(connection)) as client:
        users = {email: user for user, email in client.emails().items()}
        for project in pushed.projects:
            progress(f"Replaying {project.benchmark} for {project.rater}")
            answers = {}
            for item in read_items(workspace, project.benchmark):
                row = rows[project.benchmark, item.fields["id"]]
                label = row[project.rater]
                if label == "OK":
                    answers[item.item_id] = Answer(label)
                else:
                    errors = tuple(row["error"].split())
                    answers[item.item_id] = Answer(label, errors, row["comment"])
            replay(client, project.project_id, users[str(project.annotator)], answers)
