"""Who must do the practice items of a language, and who has passed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.preparation import PreparedPush, practice_batch
from qa_audit.campaign.server.download import DownloadedProject, ServerSession, unpulled_entries
from qa_audit.model.errors import InputError
from qa_audit.model.items import PracticeItem
from qa_audit.model.languages import same_language
from qa_audit.model.log import Entry, current_ratings, items_by_rater
from qa_audit.tasks.practice import PRACTICE
from qa_audit.tasks.verdict import VERDICT
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import PushState, read_push_state, write_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.samples import read_gold, read_items, read_practice

PASSED = "passed"
FAILED = "failed"
PRACTISING = "practising"
# Someone who had begun real work before there were practice items.
EXPERIENCED = "experienced"


@dataclass(frozen=True)
class Standing:
    """How far one person has come with the practice items."""

    rater: str
    # The benchmark that the practice items belong to.
    benchmark: str
    # One of: passed, failed, practising, experienced.
    status: str
    items: int
    answered: int
    # None until every item is answered.
    correct: int | None
    needed: int

    @property
    def may_work(self) -> bool:
        return self.status in (PASSED, EXPERIENCED)


class Qualification:
    """The practice items of one language. They guard all the benchmarks in that language."""

    def __init__(
        self, workspace: Workspace, config: Config, benchmark: str, states: Mapping[str, PushState]
    ) -> None:
        """`states` are those that the caller will store too, so that no change is lost."""
        self.workspace = workspace
        self.benchmark = benchmark
        self._config = config
        language = config.language_of(benchmark)
        names = [n for n in config.audited if same_language(config.language_of(n), language)]
        self._states = {
            name: state
            for name in names
            if (state := states.get(name) or read_push_state(workspace, name))
        }
        self.state = self._states.setdefault(benchmark, PushState(list(config.scale.labels)))
        self.people = list(dict.fromkeys(p for name in self._states for p in config.team_of(name)))
        self._all_items = read_practice(workspace, benchmark)
        self.items = [item for item in self._all_items if not item.retired]
        if not self.items:
            raise InputError(
                f"{benchmark} has a pass mark, but no practice items.",
                place=CONFIG,
                fix="Run `qa-audit push --qualify FILE`, or delete the setting `pass_mark`.",
            )
        # The tolerance keeps 0.7 of 10 items from being rounded up to 8.
        self.needed = math.ceil(
            (config.benchmarks[benchmark].pass_mark or 0) * len(self.items) - 1e-9
        )
        self.downloads: dict[str, list[DownloadedProject]] = {}
        self._log = read_log(workspace, benchmark, PRACTICE.log_file)
        self._labels = _labels_by_person(self._log)
        self._passed = {name for state in self._states.values() for name in state.qualified}
        self._experienced = {name for state in self._states.values() for name in state.experienced}
        self._raters = {
            rater for name in names for rater in items_by_rater(read_log(workspace, name))
        }
        self._experienced |= self._raters
        for state in self._states.values():
            self._experienced.update(name for name, items in state.in_workbooks.items() if items)

    @cached_property
    def batch(self) -> Batch:
        return practice_batch(self.workspace, self._config, self.benchmark, self.state)

    def has_ratings(self, person: str) -> bool:
        return person in self._raters

    def held_back(self) -> set[str]:
        """Return the people who may not be shown real work yet."""
        return {person for person in self.people if not self.standing(person).may_work}

    def read_server(self, server: ServerSession) -> None:
        """Take in the practice answers and the ratings that have not been pulled."""
        item_ids = {item.item_id for item in self._all_items}
        for person in self.state.trainees:
            self.downloads[person] = server.download(
                PRACTICE, self.benchmark, person, state=self.state, items=item_ids, log=self._log
            )
        unpulled = [entry for each in self.downloads.values() for entry in unpulled_entries(each)]
        self._labels = _labels_by_person(self._log + unpulled)
        for name, state in self._states.items():
            newcomers = [person for person in state.raters if not self.standing(person).may_work]
            if not newcomers:
                continue
            items = (*read_items(self.workspace, name), *read_gold(self.workspace, name))
            item_ids = {item.item_id for item in items}
            for person in newcomers:
                downloads = server.download(
                    VERDICT, name, person, state=state, items=item_ids, log=[]
                )
                self._experienced.update(items_by_rater(unpulled_entries(downloads)))

    def labels_of(self, person: str) -> dict[str, str]:
        """Return a person's label for each current practice item that they have answered."""
        labels = self._labels.get(person, {}) | self.state.practice_answers.get(person, {})
        return {item.item_id: labels[item.item_id] for item in self.items if item.item_id in labels}

    def feedback(self, person: str) -> list[tuple[PracticeItem, str]]:
        """Return each item with the person's label, or nothing until they have answered all."""
        labels = self.labels_of(person)
        if len(labels) < len(self.items):
            return []
        return [(item, labels[item.item_id]) for item in self.items]

    def standing(self, person: str) -> Standing:
        feedback = self.feedback(person)
        correct = sum(item.label == label for item, label in feedback) if feedback else None
        if person in self._passed or (correct is not None and correct >= self.needed):
            status = PASSED
        elif person in self._experienced:
            status = EXPERIENCED
        else:
            status = PRACTISING if correct is None else FAILED
        answered = len(self.labels_of(person))
        return Standing(
            person, self.benchmark, status, len(self.items), answered, correct, self.needed
        )

    def record(self) -> None:
        """Store the finished attempts. Do this before anyone is sent the right answers."""
        for person in self.people:
            if self.feedback(person):
                self.state.practice_answers.setdefault(person, {}).update(self.labels_of(person))
            status = self.standing(person).status
            names = {PASSED: self.state.qualified, EXPERIENCED: self.state.experienced}.get(status)
            if names is not None and person not in names:
                names.append(person)
        write_push_state(self.workspace, self.benchmark, self.state)


def qualifications(
    workspace: Workspace,
    config: Config,
    benchmarks: Iterable[str],
    states: Mapping[str, PushState] | None = None,
) -> dict[str, Qualification]:
    """Return the qualification that guards each of these benchmarks, for those that have one."""
    sources = {name: source for name in benchmarks if (source := config.practice_benchmark(name))}
    by_source = {
        source: Qualification(workspace, config, source, states or {})
        for source in dict.fromkeys(sources.values())
    }
    return {name: by_source[source] for name, source in sources.items()}


def record_earlier_attempts(
    workspace: Workspace,
    stored_config: Config,
    prepared: PreparedPush,
    server: ServerSession | None,
) -> None:
    """Store who has passed by the present items and mark, if a push is about to change those."""
    states = {batch.name: batch.state for batch in prepared.batches}
    for name in dict.fromkeys(filter(None, map(stored_config.practice_benchmark, states))):
        marks = {config.benchmarks[name].pass_mark for config in (stored_config, prepared.config)}
        if (name in prepared.practice_items or len(marks) > 1) and read_practice(workspace, name):
            qualification = Qualification(workspace, stored_config, name, states)
            if server:
                qualification.read_server(server)
            qualification.record()


def _labels_by_person(log: Iterable[Entry]) -> dict[str, dict[str, str]]:
    labels: dict[str, dict[str, str]] = {}
    for entry in current_ratings(log):
        labels.setdefault(entry.rater, {})[entry.item] = entry.label or ""
    return labels
