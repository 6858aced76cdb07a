"""What a server holds of a workspace's work. `pull` records it; the other commands only look."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from qa_audit.labelstudio.annotations import Expectation, Harvest, harvest
from qa_audit.labelstudio.client import Client, Connection, Project, Task
from qa_audit.labelstudio.projects import Assignment
from qa_audit.model.errors import AuditError
from qa_audit.model.log import Entry
from qa_audit.model.scale import Scale
from qa_audit.steps.connection import connection_for
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import Pushed
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.storage import RESTORE


@dataclass(frozen=True)
class Fetched:
    project: Project
    raw: bytes
    tasks: list[Task]
    found: Harvest


class Fetcher:
    def __init__(self, client: Client, workspace: Workspace, roster: Roster) -> None:
        self.client, self.workspace, self.roster = client, workspace, roster
        self.on_server = client.projects()
        self.emails: dict[int, str] = {}

    def assignment(self, benchmark: str, rater: str, *, review: bool = False) -> Assignment:
        return Assignment(self.roster.workspace_id, benchmark, rater, review)

    def fetch(
        self,
        assignment: Assignment,
        record: Pushed,
        items: Collection[str],
        log: Sequence[Entry],
        *,
        keep_deleted: bool = False,
    ) -> list[Fetched]:
        """Each of the assignment's projects, the main one first. Usually there is one."""
        rater = assignment.rater
        if not self.roster.knows(rater):
            raise AuditError(
                f"The roster does not know the annotator {rater}.",
                place=self.workspace.root / "projects" / ".roster.json",
                fix=RESTORE,
            )
        # Labels are checked against the scale that annotators were given.
        expected = Expectation(rater, Scale(tuple(record.labels)), items, self._name_of)
        known = record.known(rater, review=assignment.review)
        fetched = []
        for project in assignment.among(self.on_server, known):
            raw, tasks = self.client.export(project.id)
            found = harvest(project, tasks, expected, log, keep_deleted=keep_deleted)
            fetched.append(Fetched(project, raw, tasks, found))
        return fetched

    def _name_of(self, user: int) -> str:
        if user not in self.emails:
            self.emails = {**self.emails, user: "", **self.client.emails()}
        return self.roster.name_of(self.emails[user]) or f"user#{user}"


@contextmanager
def connected(
    workspace: Workspace, roster: Roster, connection: Connection | None = None
) -> Iterator[Fetcher]:
    with closing(Client(connection or connection_for(workspace))) as client:
        yield Fetcher(client, workspace, roster)


def unpulled(fetched: Sequence[Fetched]) -> list[Entry]:
    return [entry for one in fetched for entry in one.found.new]
