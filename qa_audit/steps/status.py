"""`status`: how far the audit has come, and what to run next. It changes nothing."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import median

from qa_audit.labelstudio.tasks import item_of
from qa_audit.model.consensus import latest_decisions
from qa_audit.model.errors import AuditError, InputError, count
from qa_audit.model.log import SET_ASIDE, Entry, standing
from qa_audit.model.notices import progress, warn
from qa_audit.model.record import Record
from qa_audit.steps.arguments import chosen_benchmarks, several
from qa_audit.steps.changes import guidelines_change, scale_change, source_change
from qa_audit.steps.fetching import Fetched, Fetcher, connected, unpulled
from qa_audit.steps.link_pages import page_path
from qa_audit.steps.next_step import Needs, next_step
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import Pushed, read_pushed
from qa_audit.workspace.ratings_log import DECISIONS, read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_gold, read_sample


@dataclass(frozen=True)
class RaterStatus:
    rater: str
    # False for someone who left, or whose ratings were imported.
    active: bool
    assigned: int
    rated: int
    # None without the server.
    skipped: int | None
    unpulled: int | None
    seconds_per_item: float | None
    seconds_left: float | None
    last_label_at: str | None


@dataclass(frozen=True)
class BenchmarkStatus:
    name: str
    items: int | None
    assigned: int
    rated: int
    finished: bool
    decided: int
    annotators: tuple[RaterStatus, ...]


@dataclass(frozen=True)
class Status(Record):
    # False where the figures are those of the last pull.
    live: bool
    benchmarks: tuple[BenchmarkStatus, ...]
    problems: tuple[str, ...]
    pages: dict[str, str]
    next: str | None
    why: str


def status(
    benchmarks: str | Sequence[str] = (),
    *,
    workspace: str | Path | None = None,
    offline: bool = False,
) -> Status:
    """Progress as the server has it. With `offline`, or with no answer, as it was last pulled."""
    space = Workspace.open(workspace)
    config, needs = read_config(space), Needs()
    names = (
        chosen_benchmarks(config, benchmarks) if config.benchmarks or several(benchmarks) else []
    )
    records = {name: read_pushed(space, name) for name in names}
    with ExitStack() as stack:
        try:
            on_server = any(r.raters or r.adjudicators for r in records.values() if r)
            server = (
                stack.enter_context(connected(space, Roster(space)))
                if on_server and not offline
                else None
            )
            found = [_benchmark(space, config, n, records[n], server, needs) for n in names]
        except AuditError as error:
            if isinstance(error, InputError):
                raise
            warn(f"Showing what was last pulled. {error}")
            server, needs = None, Needs(server_down=True)
            found = [_benchmark(space, config, n, records[n], None, needs) for n in names]
    paths = {
        name: page_path(space, name) for name in (*config.annotators, config.adjudicator) if name
    }
    pages = {name: str(path) for name, path in paths.items() if path.exists()}
    command, why = next_step(space, config, names, needs)
    return Status(server is not None, tuple(found), tuple(needs.problems), pages, command, why)


def _benchmark(
    space: Workspace,
    config: Config,
    name: str,
    record: Pushed | None,
    server: Fetcher | None,
    needs: Needs,
) -> BenchmarkStatus:
    progress(f"Looking at {name}")
    sample, log, decisions = (
        read_sample(space, name),
        read_log(space, name),
        read_log(space, name, DECISIONS),
    )
    items = [item.item_id for item in sample.items] if sample else []
    known = {*items, *(item.item_id for item in read_gold(space, name))}
    queues = record.assigned if record else {}
    fetched: dict[str, list[Fetched]] = {}
    if server and record:
        for rater in record.raters:
            fetched[rater] = server.fetch(server.assignment(name, rater), record, known, log)
        for person in record.adjudicators:
            assignment = server.assignment(name, person, review=True)
            new = unpulled(server.fetch(assignment, record, known, decisions))
            decisions, needs.unpulled = decisions + new, needs.unpulled + len(new)
    fresh = [entry for own in fetched.values() for entry in unpulled(own)]
    answers = standing(log + fresh)
    people = dict.fromkeys([*queues, *sorted({entry.rater for entry in answers})])
    raters = tuple(
        _rater(
            rater,
            rater in queues and rater in config.annotators,
            queues.get(rater, []),
            answers,
            fetched.get(rater),
        )
        for rater in people
    )
    assigned, rated = sum(r.assigned for r in raters), sum(r.rated for r in raters)
    untouched = set(items) - {entry.item for entry in answers}
    needs.unpulled += len(fresh)
    needs.owed += assigned - rated
    needs.in_workbooks |= bool(record and not record.raters and assigned > rated)
    if sample is None and not answers:
        needs.unsampled.append(name)
    if sample and (change := source_change(space, config, sample)):
        needs.problems.append(change)
    unassigned = untouched - {item for queue in queues.values() for item in queue}
    if unassigned:
        needs.to_push.append(f"{name} has {count(len(unassigned), 'item')} that nobody was given")
    if sample and record:
        if refusal := scale_change(name, record, config.scale):
            needs.problems.append(f"{refusal.cause} {refusal.fix}")
            needs.scale_changed = True
        if queues and (change := guidelines_change(space, config, sample, record)):
            needs.problems.append(change)
            needs.to_push += ["the guidelines changed"] * (assigned > rated)
        if queues and set(record.active) != set(config.annotators):
            needs.to_push.append(f"the annotators of {name} changed")
        for problem in _on_the_server(name, record, answers, fetched, config):
            needs.problems.append(problem)
            needs.to_push.append("the server does not hold what it should")
    for rater, own in fetched.items():
        if aside := sum(len(one.found.set_aside) for one in own):
            needs.problems.append(
                f"{name}, {rater}: {count(aside, 'label')} set aside. `pull` says why."
            )
    finished = bool(answers) and assigned == rated and not untouched
    decided = len(latest_decisions(decisions))
    return BenchmarkStatus(name, len(items) or None, assigned, rated, finished, decided, raters)


def _rater(
    rater: str,
    active: bool,
    queue: Sequence[str],
    answers: Sequence[Entry],
    fetched: Sequence[Fetched] | None,
) -> RaterStatus:
    own = [entry for entry in answers if entry.rater == rater]
    left = len(set(queue) - {entry.item for entry in own})
    # The median, since a tab that was left open overnight counts as time on one item.
    times = [entry.seconds for entry in own if entry.seconds]
    pace = median(times) if times else None
    new = [entry for entry in unpulled(fetched or ()) if entry.status != SET_ASIDE]
    return RaterStatus(
        rater=rater,
        active=active,
        assigned=len(own) + left,
        rated=len(own),
        skipped=None if fetched is None else sum(one.found.skipped for one in fetched),
        unpulled=None if fetched is None else len(new),
        seconds_per_item=pace,
        seconds_left=0.0 if not left else None if pace is None else round(pace * left, 1),
        last_label_at=max((entry.at for entry in own), key=datetime.fromisoformat, default=None),
    )


def _on_the_server(
    name: str,
    record: Pushed,
    answers: Sequence[Entry],
    fetched: dict[str, list[Fetched]],
    config: Config,
) -> Iterator[str]:
    for rater, own in fetched.items():
        shown = [item_of(task) for one in own for task in one.tasks]
        rated = {entry.item for entry in answers if entry.rater == rater}
        lacking = set(record.assigned.get(rater, ())) - rated - set(shown)
        unrated = [item for item in shown if item not in rated]
        if lacking and rater in config.annotators:
            what = (
                f"the tasks of {count(len(lacking), 'unrated item')} are"
                if own
                else "the project is"
            )
            yield f"{name}, {rater}: {what} missing from the server. Pulled ratings are safe."
        if len(set(unrated)) < len(unrated) and rater in config.annotators:
            yield f"{name}, {rater}: some tasks are on the server twice. No rating counts twice."
