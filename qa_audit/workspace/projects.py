"""projects/<benchmark>/projects.json: what was pushed, and for whom."""

from dataclasses import asdict, dataclass, field

from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import log_path
from qa_audit.workspace.storage import damaged, read_json, write_json

PROJECTS = "projects.json"


@dataclass(frozen=True)
class ProjectRecord:
    rater: str
    project_id: int
    # Ids start from 1 on every server, so the time of creation is part of a project's identity.
    created_at: str


@dataclass
class Pushed:
    labels: list[str]
    # The hash of each version of the guidelines that annotators were shown, oldest first.
    guidelines_sha256: list[str] = field(default_factory=list)
    # Recorded before their projects are made, so that a pull can find what a crash left.
    raters: list[str] = field(default_factory=list)
    projects: list[ProjectRecord] = field(default_factory=list)

    def known(self, rater: str) -> list[tuple[int, str]]:
        return [(p.project_id, p.created_at) for p in self.projects if p.rater == rater]


def read_pushed(workspace: Workspace, benchmark: str) -> Pushed | None:
    path = workspace.projects(benchmark) / PROJECTS
    if not path.exists():
        return None
    record = read_json(path)
    with damaged(path):
        return Pushed(**{**record, "projects": [ProjectRecord(**p) for p in record["projects"]]})


def write_pushed(workspace: Workspace, benchmark: str, pushed: Pushed) -> None:
    write_json(workspace.projects(benchmark) / PROJECTS, asdict(pushed))


def is_in_use(workspace: Workspace, benchmark: str) -> bool:
    """Whether people may have started on this benchmark's sample."""
    paths = (workspace.projects(benchmark) / PROJECTS, log_path(workspace, benchmark))
    return any(path.exists() for path in paths)
