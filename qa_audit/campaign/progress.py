"""How far the work on one benchmark has come, and what is wrong with it."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from qa_audit.audit.building.draft_set import DraftSet
from qa_audit.audit.corrections import all_cases, cases_in_logs
from qa_audit.campaign.building.later_stages import LATER_STAGES, LaterWork, later_work
from qa_audit.campaign.drift import guidelines_change, new_push_state, scale_change, source_change
from qa_audit.campaign.pilots import is_finished_pilot
from qa_audit.campaign.qualification.standing import Qualification
from qa_audit.campaign.server.download import (
    DownloadedProject,
    ServerSession,
    describe_unsaved_changes,
    items_on_server,
    unpulled_entries,
)
from qa_audit.labelstudio.projects import ANSWERS_PER_TASK
from qa_audit.labelstudio.tasks import item_of
from qa_audit.model.building import QUESTIONS
from qa_audit.model.consensus import RatedItem, latest_decisions
from qa_audit.model.corrections import Case
from qa_audit.model.errors import count, listing
from qa_audit.model.log import Entry, current_ratings, items_by_rater
from qa_audit.model.notices import progress
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.mending import CORRECTION, VERIFICATION
from qa_audit.tasks.registry import tasks_of
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.samples import (
    extra_item_ids,
    read_sample,
)


class BenchmarkProgress:
    """The workspace's record of a benchmark, together with the server's if there is a server."""

    def __init__(
        self,
        workspace: Workspace,
        config: Config,
        name: str,
        server: ServerSession | None,
        qualification: Qualification | None,
    ) -> None:
        progress(f"Looking at {name}")
        self.workspace = workspace
        self.config = config
        self.name = name
        self.server = server
        self.team = config.team_of(name)
        self.qualification = qualification
        self.held_back = qualification.held_back() if qualification else set()
        self.sample = read_sample(workspace, name)
        self.state = read_push_state(workspace, name) or new_push_state(config, name)
        self._tasks = tasks_of(self.state.task)
        # The task for which the items are shared out, and any that settles its disputes.
        self.task = self._tasks[0]
        self._review = next((task for task in self._tasks if task.settles_disputes), None)
        self.items = {item.item_id for item in self.sample.items} if self.sample else set()
        self._granted = server.granted if server else None
        # For each task: the projects of each person, and the log as it would be after a pull.
        self.downloads: dict[AnnotationTask, dict[str, list[DownloadedProject]]] = {}
        self._logs: dict[AnnotationTask, list[Entry]] = {}
        self.unpulled_count = 0
        # How many of those answers `fix` would pull and hand on.
        self.unpulled_for_fix = 0
        known_items = self.items | extra_item_ids(workspace, name)
        for task in self._tasks:
            self._read_answers(task, known_items)
        self.ratings = current_ratings(self._logs[self.task])
        self.decisions = latest_decisions(self._logs[self._review] if self._review else ())
        self.rated = items_by_rater(self.ratings)
        # The items that each rater has been given and has not rated.
        self.owed = {
            rater: set(queue) - self.rated.get(rater, set())
            for rater, queue in self.state.assigned.items()
        }
        self.unrated_items = self.items - {rating.item for rating in self.ratings}
        under_review = self.handed_out(self._review) if self._review else set()
        self.undecided_count = len(under_review - self.decisions.keys())
        self.is_closed = is_finished_pilot(workspace, config, name)

    def _read_answers(self, task: AnnotationTask, known_items: Collection[str]) -> None:
        log = read_log(self.workspace, self.name, task.log_file)
        self.downloads[task] = {}
        unpulled = []
        if self.server:
            for person in task.people_on_server(self.state):
                downloads = self.server.download(
                    task, self.name, person, state=self.state, items=known_items, log=log
                )
                self.downloads[task][person] = downloads
                unpulled += unpulled_entries(downloads)
        self._logs[task] = log + unpulled
        self.unpulled_count += len(unpulled)
        if task in (CORRECTION, VERIFICATION):
            self.unpulled_for_fix += len(unpulled)

    @cached_property
    def cases(self) -> list[Case]:
        """Where each flawed item stands, or nothing if no correcting has begun."""
        settings = self.config.benchmarks[self.name]
        if self.state.task or not (self.sample and (settings.corrector or self._logs[CORRECTION])):
            return []
        logs = (self._logs[CORRECTION], self._logs[VERIFICATION])
        begun = cases_in_logs(self.workspace, self.config, self.sample, *logs)
        by_item: dict[str, list[Entry]] = {}
        for rating in self.ratings:
            by_item.setdefault(rating.item, []).append(rating)
        rated_items = [
            RatedItem(self.name, item, None, tuple(ratings), self.decisions.get(item))
            for item, ratings in by_item.items()
        ]
        return all_cases(begun, self.sample, rated_items, self.config.scale)

    @cached_property
    def draft(self) -> DraftSet | None:
        """A benchmark that is being built, as it would be after a pull."""
        if not (self.name in self.config.being_built and self.sample):
            return None
        return DraftSet(self.config.benchmarks[self.name], self.sample, dict(self._logs))

    @cached_property
    def later_work(self) -> LaterWork:
        """The answering of questions and the writing of their options."""
        if self.draft is None or self.state.task != QUESTIONS:
            return LaterWork()
        on_server = (
            {stage: self.handed_out(stage) for stage in LATER_STAGES} if self.server else None
        )
        return later_work(self.draft, self.state.later_queues, self.team, on_server)

    def handed_out(self, task: AnnotationTask) -> set[str]:
        """Return what is on the server or in the last workbook, for a task that has a queue."""
        on_server = set[str]().union(*map(items_on_server, self.downloads[task].values()))
        return on_server | set(self.state.other_workbooks.get(task.name, ()))

    def problems(self) -> Iterator[str]:
        """Yield a message for each thing that the coordinator should know about or mend."""
        if self.sample and (change := source_change(self.workspace, self.config, self.sample)):
            yield change
        if error := scale_change(self.name, self.state, self.config):
            yield f"{error.cause} {error.fix}"
        if self._guidelines_change:
            yield self._guidelines_change
        yield from self._server_damage
        yield from self._access_problems
        for task in self._tasks:
            for person, downloads in self.downloads[task].items():
                answered = self.decisions if task.settles_disputes else self._answered(task, person)
                yield from _answer_problems(f"{self.name}, {person}", downloads, answered)
        adjudicator = self.config.adjudicator_of(self.name) or ""
        if self._review and self.downloads[self._review].get(adjudicator) == []:
            yield f"{self.name}: the review project is missing. `qa-audit review` restores it."

    def _answered(self, task: AnnotationTask, person: str) -> set[str]:
        entries = (entry for entry in self._logs[task] if entry.rater == person)
        return {entry.item for entry in current_ratings(entries)}

    def reasons_to_push(self) -> Iterator[str]:
        """Yield clauses that complete the sentence "Push, because ..."."""
        annotators = set(self.team)
        if unassigned := self.unrated_items.difference(*self.state.assigned.values()):
            yield f"{self.name} has {count(len(unassigned), 'item')} that nobody was given"
        if self.state.assigned and set(self.state.active) != annotators and not self.is_closed:
            yield f"the annotators of {self.name} changed"
        if self._access_problems:
            yield "the server does not give everyone the right access"
        if ready := self.later_work.ready:
            yield f"{self.name} has {count(ready, 'question')} to hand on"
        if not any(self.owed.values()):
            return
        if self.qualification:
            yield from self._reasons_from_practice(self.qualification)
        # This needs the server. Without it, a leaver's items may be rated but not yet pulled.
        if any(self.owed.get(rater) for rater in self.downloads[self.task].keys() - annotators):
            yield f"someone who left {self.name} has items that are not rated"
        if self._guidelines_change:
            yield "the guidelines changed"
        if self._server_damage:
            yield "some items on the server are missing, closed or duplicated"

    def _reasons_from_practice(self, qualification: Qualification) -> Iterator[str]:
        for rater in self.team:
            if not self.owed.get(rater) or rater in self.state.in_workbooks:
                continue
            if rater not in self.held_back and rater not in self.state.raters:
                yield f"{rater} has passed the practice, and is waiting for {self.name}"
            elif rater in self.held_back and qualification.downloads.get(rater) == []:
                yield f"the practice project of {rater} is missing"

    def lacks_workbooks(self) -> bool:
        """Return whether someone who works in workbooks has items that are in none of them."""
        return any(
            self.owed.get(rater, set()) - set(items)
            for rater, items in self.state.in_workbooks.items()
            if rater not in self.state.raters and rater not in self.held_back
        )

    @cached_property
    def _guidelines_change(self) -> str | None:
        if not (self.sample and self.state.assigned) or self.is_closed:
            return None
        return guidelines_change(self.workspace, self.config, self.sample, self.state)

    @cached_property
    def _access_problems(self) -> list[str]:
        return [
            f"{self.name}, {rater}: {problem}"
            for rater, downloads in self.downloads[self.task].items()
            if (problem := self._access_problem(rater, downloads))
        ]

    def _access_problem(self, rater: str, downloads: Sequence[DownloadedProject]) -> str | None:
        open_projects = (self._granted or {}).get(rater, ())
        if rater not in self.team:
            if any(download.project.id in open_projects for download in downloads):
                return "this person has left, but can still label. `push` ends their link."
        elif downloads and self.owed.get(rater):
            project = downloads[0].project
            if project.answers_per_task != ANSWERS_PER_TASK:
                return "the project has outdated settings. `push` mends them."
            if self._granted is not None and project.id not in open_projects:
                return "this person cannot open their project. `push` gives them access."
        return None

    @cached_property
    def _server_damage(self) -> list[str]:
        messages = []
        for rater, downloads in self.downloads[self.task].items():
            if self.server and rater in self.team and rater not in self.held_back:
                problems = _queue_problems(self.server, downloads, self.owed.get(rater, set()))
                messages += [f"{self.name}, {rater}: {problem}" for problem in problems]
        return messages


def _queue_problems(
    server: ServerSession, downloads: Sequence[DownloadedProject], owed: set[str]
) -> Iterator[str]:
    """Yield a message for owed items that are missing from a queue, or are in it twice."""
    on_server = items_on_server(downloads)
    open_tasks = (task for download in downloads for task in server.open_tasks(download, ()))
    offered = [item for item in map(item_of, open_tasks) if item in owed]
    missing = owed - on_server
    if missing and downloads:
        yield (
            f"the tasks of {count(len(missing), 'unrated item')} are missing from the server. "
            "Pulled ratings are safe."
        )
    elif missing:
        yield "the project is missing from the server. Pulled ratings are safe."
    if closed := (owed & on_server) - set(offered):
        yield (
            f"the server no longer offers {count(len(closed), 'unrated item')}. "
            "`push` puts them back in the queue."
        )
    if len(set(offered)) < len(offered):
        yield "some tasks are on the server twice. No rating is counted twice."


def _answer_problems(
    whose: str, downloads: Sequence[DownloadedProject], answered: Collection[str]
) -> Iterator[str]:
    for download in downloads:
        changes = download.changes
        # An item that has been answered again needs no more attention.
        if set_aside := sum(entry.item not in answered for entry, _ in changes.set_aside):
            yield f"{whose}: {count(set_aside, 'label')} set aside. Run `qa-audit pull` to see why."
        if changes.unsaved_changes:
            yield f"{whose}: {describe_unsaved_changes(changes.unsaved_changes)}"
        if withdrawn := [item for item in changes.withdrawn if item not in answered]:
            yield (
                f"{whose}: Skip withdrew the answer to {count(len(withdrawn), 'item')}: "
                f"{listing(withdrawn, 5)}. The queue will ask for an answer again."
            )
