"""Where one benchmark stands, on the server if it answers, and what is amiss."""

from collections.abc import Iterator

from qa_audit.labelstudio.tasks import item_of
from qa_audit.model.consensus import latest_decisions
from qa_audit.model.errors import count
from qa_audit.model.log import items_by_rater, standing
from qa_audit.model.notices import progress
from qa_audit.steps.changes import guidelines_change, scale_change, source_change
from qa_audit.steps.fetching import Fetched, Fetcher, unpulled
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import Pushed, read_pushed
from qa_audit.workspace.ratings_log import DECISIONS, read_log
from qa_audit.workspace.samples import read_gold, read_sample


class Survey:
    def __init__(
        self, workspace: Workspace, config: Config, name: str, server: Fetcher | None
    ) -> None:
        progress(f"Looking at {name}")
        self.workspace, self.config, self.name = workspace, config, name
        self.sample = read_sample(workspace, name)
        self.record = record = read_pushed(workspace, name) or Pushed(list(config.scale.labels))
        self.items = {item.item_id for item in self.sample.items} if self.sample else set()
        known = self.items | {item.item_id for item in read_gold(workspace, name)}
        log, decisions = read_log(workspace, name), read_log(workspace, name, DECISIONS)
        self.projects: dict[str, list[Fetched]] = {}
        self.reviews: dict[str, list[Fetched]] = {}
        if server:
            for rater in record.raters:
                self.projects[rater] = server.fetch(
                    server.assignment(name, rater), record, known, log
                )
            for person in record.adjudicators:
                assignment = server.assignment(name, person, review=True)
                self.reviews[person] = server.fetch(assignment, record, known, decisions)
        ratings, decided = (
            [entry for own in found.values() for entry in unpulled(own)]
            for found in (self.projects, self.reviews)
        )
        self.unpulled = len(ratings) + len(decided)
        self.answers = standing(log + ratings)
        self.decided = latest_decisions(decisions + decided)
        self.rated = items_by_rater(self.answers)
        self.owed = {
            r: set(queue) - self.rated.get(r, set()) for r, queue in record.assigned.items()
        }
        self.untouched = self.items - {entry.item for entry in self.answers}
        self.waiting = len(
            {i for own in self.reviews.values() for i in _shown(own)} - self.decided.keys()
        )

    def problems(self) -> Iterator[str]:
        if self.sample and (change := source_change(self.workspace, self.config, self.sample)):
            yield change
        if refusal := scale_change(self.name, self.record, self.config.scale):
            yield f"{refusal.cause} {refusal.fix}"
        yield from filter(None, [self._guidelines_change()])
        yield from self._damage()
        for person, own in (*self.projects.items(), *self.reviews.items()):
            if aside := sum(len(one.found.set_aside) for one in own):
                yield f"{self.name}, {person}: {count(aside, 'label')} set aside. `pull` says why."
        if self.reviews.get(self.config.adjudicator or "") == []:
            yield f"{self.name}: the review project is missing. `review` restores it."

    def reasons_to_push(self) -> Iterator[str]:
        record, active = self.record, set(self.config.annotators)
        if unassigned := self.untouched.difference(*record.assigned.values()):
            yield f"{self.name} has {count(len(unassigned), 'item')} that nobody was given"
        if record.assigned and set(record.active) != active:
            yield f"the annotators of {self.name} changed"
        if not any(self.owed.values()):
            return
        # Offline, a leaver's labels may only be unpulled.
        if any(self.owed.get(rater) for rater in self.projects.keys() - active):
            yield f"someone who left {self.name} has items that are not rated"
        if self._guidelines_change():
            yield "the guidelines changed"
        if any(self._damage()):
            yield "the server does not hold what it should"

    def lacks_workbooks(self) -> bool:
        """Whether someone who works in workbooks has items that none of theirs holds."""
        return any(
            self.owed.get(rater, set()) - set(items)
            for rater, items in self.record.in_workbooks.items()
            if rater not in self.record.raters
        )

    def _guidelines_change(self) -> str | None:
        if not (self.sample and self.record.assigned):
            return None
        return guidelines_change(self.workspace, self.config, self.sample, self.record)

    def _damage(self) -> Iterator[str]:
        for rater, own in self.projects.items():
            if rater in self.config.annotators:
                owed, whose = self.owed.get(rater, set()), f"{self.name}, {rater}"
                shown = [item for item in _shown(own) if item in owed]
                if lacking := len(owed - set(shown)):
                    what = (
                        f"the tasks of {count(lacking, 'unrated item')} are"
                        if own
                        else "the project is"
                    )
                    yield f"{whose}: {what} missing from the server. Pulled ratings are safe."
                if len(set(shown)) < len(shown):
                    yield f"{whose}: some tasks are on the server twice. No rating counts twice."


def _shown(fetched: list[Fetched]) -> list[str]:
    return [item_of(task) for one in fetched for task in one.tasks]
