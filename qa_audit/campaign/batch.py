"""Sharing out a benchmark's items, before a push to a server or to workbooks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from qa_audit.campaign.drift import guidelines_hash
from qa_audit.model.errors import count, listing
from qa_audit.model.items import GoldItem
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ItemView
from qa_audit.model.words import Words
from qa_audit.sampling.assignment import Work, assign
from qa_audit.sampling.draw import SMALL_SAMPLE
from qa_audit.tasks.base import AnnotationTask
from qa_audit.tasks.registry import tasks_of
from qa_audit.workspace.config import Config
from qa_audit.workspace.guidelines import store_guidelines
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import PushState, write_push_state
from qa_audit.workspace.samples import write_gold

ItemsByRater = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Batch:
    """One benchmark, ready to be handed out."""

    name: str
    # The sample's item ids, in the order drawn.
    items: tuple[str, ...]
    gold: tuple[GoldItem, ...]
    # The view of each sampled item and each gold item.
    views: dict[str, ItemView]
    guidelines: str
    state: PushState
    words: Words
    # For a benchmark that is being built: what each item's task on a server holds beside its view.
    task_data: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def task(self) -> AnnotationTask:
        """The task for which the items are shared out."""
        return tasks_of(self.state.task)[0]

    def share_out(
        self, workspace: Workspace, config: Config, rated: ItemsByRater, begun: ItemsByRater
    ) -> None:
        """Decide and store each annotator's queue. After this, the sample cannot be replaced."""
        queues = assign(
            self.items,
            config.team_of(self.name),
            config.design_of(self.name),
            f"{config.seed} {self.name}",
            self._work_so_far(config, rated, begun),
            self._usable_gold(),
        )
        self._report_changes(config, queues)
        self.state.assigned = queues
        self.state.active = list(config.team_of(self.name))
        # An audit counts as blind only if no push has ever shown the name.
        self.state.blind = config.blind and self.state.blind is not False
        self._record_guidelines(workspace, rated)
        if self.gold:
            write_gold(workspace, self.name, self.gold)
        write_push_state(workspace, self.name, self.state)

    def _work_so_far(
        self, config: Config, rated: ItemsByRater, begun: ItemsByRater
    ) -> dict[str, Work]:
        state = self.state
        return {
            rater: Work(
                state.assigned.get(rater, ()),
                rated.get(rater, ()),
                # We cannot see into a workbook that is out, so all its items count as begun.
                {*begun.get(rater, ()), *state.in_workbooks.get(rater, ())},
                had_left=rater not in state.active,
            )
            for rater in dict.fromkeys([*state.assigned, *config.team_of(self.name)])
            if rater in state.assigned or rated.get(rater)
        }

    def _usable_gold(self) -> list[str]:
        """Return the ids of the gold items, without any that are also in the sample."""
        sampled = {self.views[item].blocks for item in self.items}
        usable = [
            item.item_id for item in self.gold if self.views[item.item_id].blocks not in sampled
        ]
        if len(usable) < len(self.gold):
            warn(
                f"{self.name}: the sample has grown, and includes "
                f"{count(len(self.gold) - len(usable), 'gold item')}. Such items are no longer "
                "given out as gold."
            )
        return usable

    def _record_guidelines(self, workspace: Workspace, rated: ItemsByRater) -> None:
        hashes = self.state.guidelines_sha256
        current_hash = guidelines_hash(self.guidelines)
        store_guidelines(workspace, self.name, current_hash, self.guidelines)
        if hashes and hashes[-1] == current_hash:
            return
        if hashes:
            warn(
                f"{self.name}: the guidelines changed after the last push. Annotators now get the "
                "new text, and both versions are on record. Earlier labels followed the old text."
            )
            if in_workbooks := [
                rater
                for rater, items in self.state.in_workbooks.items()
                if set(items) - set(rated.get(rater, ()))
            ]:
                note(
                    f"{self.name}: the workbooks that were sent to {listing(in_workbooks)} hold "
                    "the old text. Send them new ones, which are written by a push with --sheets."
                )
            self._record_rated_under(hashes[-1], rated)
        hashes.append(current_hash)

    def _record_rated_under(self, version: str, rated: ItemsByRater) -> None:
        record = self.state.rated_under
        record.setdefault(version, {})
        for rater, items in rated.items():
            older = {item for items_of in record.values() for item in items_of.get(rater, ())}
            record[version].setdefault(rater, []).extend(sorted(set(items) - older))

    def _report_changes(self, config: Config, queues: Mapping[str, list[str]]) -> None:
        old_queues = self.state.assigned
        new_items = {
            rater: set(queue) - set(old_queues.get(rater, ())) for rater, queue in queues.items()
        }
        handed_out = set[str]().union(*new_items.values())
        for rater, old_queue in old_queues.items():
            taken_back = (set(old_queue) - set(queues[rater])) & set(self.items)
            if taken_back:
                note(f"{self.name}, {rater}: {_describe_taken_back(taken_back, handed_out)}")
        if handed_out and config.design_of(self.name).overlap:
            self._warn_if_overlap_is_small(queues)
        for person in self.state.adjudicators:
            if new_items.get(person):
                warn(
                    f"{self.name}: {person} is given items to rate, but may have seen other "
                    "people's labels as the adjudicator."
                )
        if config.blind and self.state.blind is False and handed_out:
            warn(
                f"{self.name} was first pushed under its real name, which annotators may remember."
            )

    def _warn_if_overlap_is_small(self, queues: Mapping[str, list[str]]) -> None:
        item_sets = [set(queue) for queue in queues.values()]
        shared = sum(sum(item in items for items in item_sets) > 1 for item in self.items)
        if shared < min(SMALL_SAMPLE, len(self.items)):
            advice = "" if self.state.task else " Run `qa-audit plan` to see how many you need."
            warn(
                f"{self.name}: only {count(shared, 'item')} will be labelled twice, which says "
                f"little about agreement.{advice}"
            )


def _describe_taken_back(items: set[str], handed_out: set[str]) -> str:
    unrated_items = count(len(items), "unrated item")
    moved = items & handed_out
    if moved == items:
        return f"{unrated_items} went to others."
    if moved:
        return f"{unrated_items} were taken back, and {len(moved):,} of them went to others."
    return f"{unrated_items} will have one rater fewer."
