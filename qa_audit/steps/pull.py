"""`pull`: fetch annotations into the ratings log."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from qa_audit.labelstudio.annotations import Expectation, Harvest, harvest
from qa_audit.labelstudio.client import Client, Connection, Project
from qa_audit.labelstudio.projects import Assignment
from qa_audit.model.errors import AuditError, InputError, count, listing
from qa_audit.model.log import KEPT, RATED, RETRACTED, standing
from qa_audit.model.notices import progress, warn
from qa_audit.model.record import Record
from qa_audit.model.scale import Scale
from qa_audit.steps.arguments import chosen_benchmarks, several
from qa_audit.steps.connection import connection_for
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.projects import Pushed, read_pushed
from qa_audit.workspace.ratings_log import append_log, read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_items
from qa_audit.workspace.storage import write_bytes


@dataclass(frozen=True)
class PulledProject:
    benchmark: str
    rater: str
    # None if the project is not on this server.
    project_id: int | None
    items: int
    # The ratings that count now, and how many answers this pull added or revised.
    ratings: int
    new: int
    retracted: int
    skipped: int
    drafts: int
    set_aside: int


@dataclass(frozen=True)
class SetAside:
    benchmark: str
    project_id: int
    item_id: str
    label: str | None
    reason: str | None


@dataclass(frozen=True)
class PullResult(Record):
    projects: tuple[PulledProject, ...]
    set_aside: tuple[SetAside, ...]


def pull(
    benchmarks: str | Sequence[str] = (),
    *,
    workspace: str | Path | None = None,
    keep_deleted: bool = False,
) -> PullResult:
    """Append to the log whatever changed on the server.

    An annotation that was deleted from its task is a retraction, unless `keep_deleted`.
    """
    return pull_from(None, Workspace.open(workspace), several(benchmarks), keep_deleted)


def pull_from(
    connection: Connection | None,
    workspace: Workspace,
    benchmarks: Sequence[str] = (),
    keep_deleted: bool = False,
) -> PullResult:
    with workspace.locked():
        names = chosen_benchmarks(read_config(workspace), benchmarks)
        pushed = {name: record for name in names if (record := read_pushed(workspace, name))}
        if not any(record.raters for record in pushed.values()):
            raise InputError(
                "Nothing has been pushed to a server yet.",
                fix="Run `qa-audit push`. Workbooks come back with `qa-audit import`.",
            )
        with closing(Client(connection or connection_for(workspace))) as client:
            puller = _Puller(client, workspace, keep_deleted)
            projects = [
                puller.pull(name, record, rater)
                for name, record in pushed.items()
                for rater in record.raters
            ]
    return PullResult(tuple(projects), tuple(puller.set_aside))


class _Puller:
    def __init__(self, client: Client, workspace: Workspace, keep_deleted: bool) -> None:
        self.client = client
        self.workspace = workspace
        self.keep_deleted = keep_deleted
        self.roster = Roster(workspace)
        self.on_server = client.projects()
        self.emails: dict[int, str] = {}
        self.set_aside: list[SetAside] = []

    def pull(self, name: str, record: Pushed, rater: str) -> PulledProject:
        progress(f"Pulling {name} for {rater}")
        if not self.roster.knows(rater):
            raise AuditError(
                f"The roster does not know the annotator {rater}.",
                place=self.workspace.root / "projects" / ".roster.json",
                fix="Restore the file from git or a backup.",
            )
        items = {item.item_id for item in read_items(self.workspace, name)}
        # Labels are checked against the scale that annotators were given.
        expected = Expectation(rater, Scale(tuple(record.labels)), items, self._name_of)
        assignment = Assignment(self.roster.workspace_id, name, rater)
        projects = assignment.among(self.on_server, record.known(rater))
        harvests = [self._fetch(name, project, expected) for project in projects]
        ratings = sum(entry.rater == rater for entry in standing(read_log(self.workspace, name)))
        if not projects:
            warn(
                f"{name}, {rater}: the project is missing from {self.client.url}. It was deleted, "
                f"or is on another server. What was pulled ({count(ratings, 'rating')}) still "
                "counts, and `qa-audit push` makes a project for the rest."
            )
        new = Counter(entry.status for found in harvests for entry in found.new)
        return PulledProject(
            benchmark=name,
            rater=rater,
            project_id=projects[0].id if projects else None,
            items=len(items),
            ratings=ratings,
            new=new[RATED] + new[KEPT],
            retracted=new[RETRACTED],
            skipped=sum(found.skipped for found in harvests),
            drafts=sum(found.drafts for found in harvests),
            set_aside=sum(len(found.set_aside) for found in harvests),
        )

    def _fetch(self, name: str, project: Project, expected: Expectation) -> Harvest:
        raw, tasks = self.client.export(project.id)
        copy = f"{expected.rater}-{project.id}-{hashlib.sha256(raw).hexdigest()[:12]}.json"
        write_bytes(
            self.workspace.private() / "exports" / folder_name(name) / copy, raw, private=True
        )
        log = read_log(self.workspace, name)
        found = harvest(project, tasks, expected, log, keep_deleted=self.keep_deleted)
        append_log(self.workspace, name, found.new)
        self.set_aside += [
            SetAside(name, project.id, entry.item, entry.label, entry.reason)
            for entry, _ in found.set_aside
        ]
        self._report(name, expected.rater, found)
        return found

    def _name_of(self, user: int) -> str:
        if user not in self.emails:
            self.emails = {**self.emails, user: "", **self.client.emails()}
        return self.roster.name_of(self.emails[user]) or f"user#{user}"

    def _report(self, name: str, rater: str, found: Harvest) -> None:
        groups: dict[tuple[str | None, int | None], list[str]] = {}
        for entry, user in found.set_aside:
            groups.setdefault((entry.reason, user), []).append(entry.item)
        for (reason, user), items in groups.items():
            hint = ""
            if (
                user is not None
                and self.emails[user]
                and not self.roster.name_of(self.emails[user])
            ):
                hint = (
                    f" That user is {self.emails[user]}. If this is {rater}, run "
                    f"`qa-audit push --annotator {rater}={self.emails[user]}` and pull again."
                )
            warn(
                f"{name}, {rater}: set aside {count(len(items), 'label')} {reason}: "
                f"{listing(items, 5)}.{hint}"
            )
        retracted = [entry.item for entry in found.new if entry.status == RETRACTED]
        if retracted:
            warn(
                f"{name}, {rater}: retracted {count(len(retracted), 'rating')} deleted on the "
                "server: "
                f"{listing(retracted, 5)}. If that was an accident, run `qa-audit pull "
                "--keep-deleted`."
            )
        if found.orphaned:
            warn(
                f"{name}, {rater}: the tasks of {count(found.orphaned, 'pulled rating')} were "
                "deleted on the server. The ratings still count."
            )
