"""Checking a benchmark and sharing out its items, before a push to a server or to workbooks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.item_view import usable_view_spec
from qa_audit.campaign.blinding import (
    benchmarks_affected_by_blinding,
    mentions,
    warn_if_name_is_visible,
)
from qa_audit.campaign.drift import guidelines_hash, scale_change, source_change
from qa_audit.campaign.gold import with_gold_file
from qa_audit.campaign.options import PushOptions, with_design
from qa_audit.campaign.pilots import is_finished_pilot
from qa_audit.campaign.team import with_annotators
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import GoldItem, Sample
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ItemView
from qa_audit.sampling.assignment import Work, assign
from qa_audit.sampling.draw import SMALL_SAMPLE
from qa_audit.views.blind import blind_view_spec
from qa_audit.views.present import present
from qa_audit.workspace.config import Config
from qa_audit.workspace.guidelines import guidelines_for, store_guidelines
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import PushState, read_push_state, write_push_state
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import read_gold, read_sample, write_gold
from qa_audit.workspace.selection import benchmarks_in_language, chosen_benchmarks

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
            warn(
                f"{self.name}: only {count(shared, 'item')} will be labelled twice, which says "
                "little about agreement. Run `qa-audit plan` to see how many you need."
            )


def _describe_taken_back(items: set[str], handed_out: set[str]) -> str:
    unrated_items = count(len(items), "unrated item")
    moved = items & handed_out
    if moved == items:
        return f"{unrated_items} went to others."
    if moved:
        return f"{unrated_items} were taken back, and {len(moved):,} of them went to others."
    return f"{unrated_items} will have one rater fewer."


def prepare_push(
    workspace: Workspace,
    stored_config: Config,
    roster: Roster,
    options: PushOptions,
    *,
    to_server: bool,
) -> tuple[Config, list[Batch]]:
    """Return the settings with the flags applied, and the batches that have somebody to go to."""
    batches = prepare_batches(workspace, with_design(stored_config, options), options)
    names = [batch.name for batch in batches]
    if options.language:
        options = replace(options, benchmarks=names)
    config = with_design(stored_config, options)
    config = with_annotators(workspace, config, roster, options, names, needs_email=to_server)
    affected = benchmarks_affected_by_blinding(workspace, stored_config, options)
    others = [
        name
        for name, state in affected.items()
        if name not in names and (to_server or state.in_workbooks)
    ]
    if others:
        note(f"Blinding is set for all benchmarks, so these are pushed too: {listing(others)}.")
        batches += prepare_batches(workspace, config, PushOptions(benchmarks=others))
    return config, [batch for batch in batches if config.team_of(batch.name)]


def prepare_batches(workspace: Workspace, config: Config, options: PushOptions) -> list[Batch]:
    """Return a batch for each named benchmark, or for each sampled one if none is named.

    A finished pilot is left as it is unless it is named, or nothing else would be left.
    """
    names = chosen_benchmarks(config, options.benchmarks)
    if options.language:
        names = benchmarks_in_language(config, names, options.language)
    if not options.benchmarks:
        names = [name for name in names if not is_finished_pilot(workspace, config, name)] or names
    sample_by_name = {name: read_sample(workspace, name) for name in names}
    samples = [sample for sample in sample_by_name.values() if sample]
    unsampled = [name for name, sample in sample_by_name.items() if sample is None]
    if unsampled and (options.benchmarks or not samples):
        raise InputError(
            f"There is no sample of {listing(unsampled)}.", fix="Run `qa-audit sample`."
        )
    if unsampled:
        note(f"Skipped {listing(unsampled)}: there is no sample yet. Run `qa-audit sample`.")
    if options.gold and len(samples) > 1:
        raise InputError(
            "Gold items belong to one benchmark, but several benchmarks would be pushed.",
            fix="Name the benchmark: `qa-audit push NAME --gold FILE`.",
        )
    if options.gold_column and not options.gold:
        raise InputError(
            "--gold-column names a column of a gold file, but you gave no gold file.",
            fix="Add --gold FILE.",
        )
    return [_prepare_batch(workspace, config, sample, options) for sample in samples]


def _prepare_batch(
    workspace: Workspace, config: Config, sample: Sample, options: PushOptions
) -> Batch:
    name = sample.manifest.name
    labels = list(config.scale.labels)
    state = read_push_state(workspace, name) or PushState(labels=labels)
    if error := scale_change(name, state, config.scale):
        raise error
    if warning := source_change(workspace, config, sample):
        warn(warning)
    view_spec = usable_view_spec(config, sample)
    guidelines = guidelines_for(workspace, name, view_spec.kind)
    unexplained = [label for label in labels if not mentions(guidelines, label)]
    if unexplained:
        warn(
            f"{name}: the guidelines do not mention {listing(unexplained)}. Explain every label "
            "in the files in guidelines/."
        )
    gold = read_gold(workspace, name)
    if options.gold:
        gold = with_gold_file(
            gold, Path(options.gold), options.gold_column, sample, view_spec, config.scale
        )
    assigned = set[str]().union(*state.assigned.values())
    if assigned and assigned.isdisjoint(item.item_id for item in (*sample.items, *gold)):
        raise InputError(
            f"The items that were pushed here are not in the sample of {name}.",
            place=workspace.projects(name),
            fix="If you renamed a benchmark, give its folders in samples/ and projects/ the same "
            "name. If not, restore the sample from git or a backup.",
        )
    if config.blind:
        view_spec = blind_view_spec(view_spec, [item.fields for item in sample.items])
    views = {
        item.item_id: present(item.fields, view_spec, sample.manifest.class_names)
        for item in (*sample.items, *gold)
    }
    if config.blind:
        views = {item: replace(view, other=()) for item, view in views.items()}
        warn_if_name_is_visible(name, views.values(), guidelines)
    items = tuple(item.item_id for item in sample.items)
    return Batch(name=name, items=items, gold=gold, views=views, guidelines=guidelines, state=state)
