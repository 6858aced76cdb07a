"""samples/<benchmark>/screening.json: what the last `screen` found, in brief."""

from dataclasses import asdict, dataclass

from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import damaged, read_json, write_json

SCREENING = "screening.json"


@dataclass(frozen=True)
class StoredScreening:
    # What pins down the content that was screened, as in the manifest.
    source: dict[str, str | None]
    items: int
    flagged: int
    counts: dict[str, int]
    warnings: list[str]


def write_screening(workspace: Workspace, benchmark: str, screening: StoredScreening) -> None:
    write_json(workspace.samples(benchmark) / SCREENING, asdict(screening))


def read_screening(workspace: Workspace, benchmark: str) -> StoredScreening | None:
    path = workspace.samples(benchmark) / SCREENING
    with damaged(path):
        return StoredScreening(**read_json(path)) if path.exists() else None
