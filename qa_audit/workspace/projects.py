"""Stores what was pushed, and for whom, in projects/<benchmark>/projects.json."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field

from qa_audit.model.errors import InputError
from qa_audit.model.items import Sample
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import SPANS_LOG, log_path
from qa_audit.workspace.records import keep_unknown_keys, read_record
from qa_audit.workspace.samples import read_sample, stored_manifest_if_readable
from qa_audit.workspace.storage import write_json

PROJECTS = "projects.json"
# The file has these keys only if they apply.
_OPTIONAL_KEYS = (
    "rated_under",
    "trainees",
    "practice_projects",
    "practice_answers",
    "qualified",
    "experienced",
    "correctors",
    "correction_projects",
    "verifiers",
    "verification_projects",
    "boxes",
    "other_workbooks",
    "task",
    "later_people",
    "later_projects",
    "later_queues",
)


@dataclass(frozen=True)
class ProjectRecord:
    """A Label Studio project that was made for one person."""

    rater: str
    project_id: int
    # Ids start from 1 on every server, so the time of creation is part of a project's identity.
    created_at: str


@dataclass
class PushState:
    """What has been given to the annotators of one benchmark so far."""

    labels: list[str]
    # The hash of each version of the guidelines that annotators were shown, oldest first.
    guidelines_sha256: list[str] = field(default_factory=list)
    # Raters are recorded before their projects are made, so that a pull can find the projects
    # that a crash left behind.
    raters: list[str] = field(default_factory=list)
    projects: list[ProjectRecord] = field(default_factory=list)
    adjudicators: list[str] = field(default_factory=list)
    reviews: list[ProjectRecord] = field(default_factory=list)
    # Each rater's items, in the order shown. A rater who left keeps the items that they rated.
    assigned: dict[str, list[str]] = field(default_factory=dict)
    # The items that were sent to each rater in workbooks.
    in_workbooks: dict[str, list[str]] = field(default_factory=dict)
    # The annotators at the last push.
    active: list[str] = field(default_factory=list)
    # Whether every push so far hid the benchmark's name.
    blind: bool | None = None
    # Every name that the benchmark was pushed under. Projects and workbooks still carry them.
    # The file leaves this out while the only name is the one in the sample's manifest.
    names: list[str] = field(default_factory=list)
    # For each earlier version of the guidelines: the items that each rater labelled under it.
    rated_under: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # The people who were given this benchmark's practice items on a server, and their projects.
    trainees: list[str] = field(default_factory=list)
    practice_projects: list[ProjectRecord] = field(default_factory=list)
    # Each person's finished attempts: their labels from before they saw the right ones.
    practice_answers: dict[str, dict[str, str]] = field(default_factory=dict)
    # The people who passed, and those who had begun real work and so did not need to.
    qualified: list[str] = field(default_factory=list)
    experienced: list[str] = field(default_factory=list)
    # The people who were given items to correct or to verify on a server, and their projects.
    correctors: list[str] = field(default_factory=list)
    correction_projects: list[ProjectRecord] = field(default_factory=list)
    verifiers: list[str] = field(default_factory=list)
    verification_projects: list[ProjectRecord] = field(default_factory=list)
    # The boxes on the correctors' screen. A server leaves an emptied box out of its answer.
    boxes: list[str] = field(default_factory=list)
    # For each task but the verdict: what its last workbook held.
    other_workbooks: dict[str, list[str]] = field(default_factory=dict)
    # The task of a benchmark that is being built. `raters` and `assigned` are of its first stage.
    task: str | None = None
    # For each later stage of a question: its people, their projects, and the work of each person.
    later_people: dict[str, list[str]] = field(default_factory=dict)
    later_projects: dict[str, list[ProjectRecord]] = field(default_factory=dict)
    later_queues: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    @property
    def is_mended_on_a_server(self) -> bool:
        return bool(self.correctors or self.verifiers)


def read_push_state(workspace: Workspace, benchmark: str) -> PushState | None:
    """Return what was pushed of a benchmark, or None if it has never been pushed."""
    path = workspace.projects(benchmark) / PROJECTS
    if not path.exists():
        return None
    state = read_record(path, PushState)
    if not state.names and (manifest := stored_manifest_if_readable(workspace, benchmark)):
        state.names = [manifest.name]
    return state


def write_push_state(workspace: Workspace, benchmark: str, pushed: PushState) -> None:
    if benchmark not in pushed.names:
        pushed.names.append(benchmark)
    values = asdict(pushed)
    for key in _OPTIONAL_KEYS:
        if not values[key]:
            del values[key]
    manifest = stored_manifest_if_readable(workspace, benchmark)
    if manifest and pushed.names == [manifest.name]:
        del values["names"]
    path = workspace.projects(benchmark) / PROJECTS
    write_json(path, keep_unknown_keys(path, values, PushState))


def was_pushed_to_a_server(workspace: Workspace) -> bool:
    """Return whether any benchmark has a project. A damaged record counts as having none."""
    for path in workspace.root.glob(f"projects/*/{PROJECTS}"):
        with suppress(InputError):
            state = read_record(path, PushState)
            projects = (state.projects, state.reviews, state.practice_projects)
            if any((*projects, state.correction_projects, state.verification_projects)):
                return True
    return False


def is_in_use(workspace: Workspace, benchmark: str) -> bool:
    """Return whether people may have started to label this benchmark's sample."""
    paths = (
        workspace.projects(benchmark) / PROJECTS,
        log_path(workspace, benchmark),
        log_path(workspace, benchmark, SPANS_LOG),
    )
    return any(path.exists() for path in paths)


def sample_in_use(workspace: Workspace | None, benchmark: str) -> Sample | None:
    """Return a benchmark's sample, if people may have started to label it."""
    if workspace and is_in_use(workspace, benchmark):
        return read_sample(workspace, benchmark)
    return None
