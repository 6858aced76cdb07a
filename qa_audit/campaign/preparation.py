"""Checking benchmarks and the flags of `push`, and making the batches to hand out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.building.draft_set import texts_of
from qa_audit.audit.item_view import usable_view_spec
from qa_audit.audit.media import warn_of_media_out_of_reach
from qa_audit.campaign.batch import Batch
from qa_audit.campaign.blinding import (
    benchmarks_affected_by_blinding,
    mentions,
    warn_if_name_is_visible,
)
from qa_audit.campaign.building.first_stage import (
    applicable_benchmarks,
    check_second_person,
    with_texts,
)
from qa_audit.campaign.drift import guidelines_of, new_push_state, scale_change, source_change
from qa_audit.campaign.gold import with_gold_file
from qa_audit.campaign.language_teams import report_team_changes, warn_of_second_languages
from qa_audit.campaign.options import PushOptions, with_design
from qa_audit.campaign.pilots import is_finished_pilot
from qa_audit.campaign.qualification.practice_file import with_qualification
from qa_audit.campaign.team import with_annotators
from qa_audit.model.building import FACTS
from qa_audit.model.errors import InputError, listing
from qa_audit.model.facts import Fact
from qa_audit.model.items import Item, PracticeItem, Sample
from qa_audit.model.media.markers import holds_media
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ItemView, ViewSpec
from qa_audit.model.words import Words
from qa_audit.views.blind import blind_view_spec
from qa_audit.views.building import as_details, without_text
from qa_audit.views.facts import fact_view
from qa_audit.views.present import original_view_spec, present
from qa_audit.workspace.config import Config
from qa_audit.workspace.editing import record_team
from qa_audit.workspace.guidelines import guidelines_for
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import PushState, read_push_state
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.samples import (
    read_gold,
    read_originals,
    read_practice,
    read_sample,
    write_practice,
)
from qa_audit.workspace.selection import (
    benchmarks_in_language,
    chosen_of_any_task,
)
from qa_audit.workspace.translated_pages import warn_of_outdated_translations
from qa_audit.workspace.translations import read_words, warn_of_unused_translations


@dataclass(frozen=True)
class PreparedPush:
    """A push whose flags and files have been checked. Nothing is stored until `store`."""

    config: Config
    batches: list[Batch]
    # The practice items that --qualify gave, by their benchmark.
    practice_items: dict[str, tuple[PracticeItem, ...]]

    def store(self, workspace: Workspace, stored_config: Config, roster: Roster) -> None:
        roster.save()
        for name, items in self.practice_items.items():
            write_practice(workspace, name, items)
        for language in dict.fromkeys(filter(None, (b.words.language for b in self.batches))):
            warn_of_outdated_translations(workspace, language)
        record_team(workspace, stored_config, self.config)
        report_team_changes(stored_config, self.config)
        warn_of_second_languages(stored_config, self.config)


def prepare_push(
    workspace: Workspace,
    stored_config: Config,
    roster: Roster,
    options: PushOptions,
    *,
    to_server: bool,
) -> PreparedPush:
    """Return the settings with the flags applied, and the batches that have somebody to go to."""
    batches = prepare_batches(
        workspace, with_design(stored_config, options), options, to_server=to_server
    )
    names = [batch.name for batch in batches]
    # An overlap that suits spans must not become the default of the audits that come later.
    if options.language or (options.changes_design and not stored_config.audited):
        options = replace(options, benchmarks=names)
    config = with_design(stored_config, options)
    config = with_annotators(workspace, config, roster, options, names, needs_email=to_server)
    check_second_person(config, names, options)
    affected = benchmarks_affected_by_blinding(workspace, stored_config, options)
    others = [
        name
        for name, state in affected.items()
        if name not in names and (to_server or state.in_workbooks)
    ]
    if others:
        note(f"Blinding is set for all benchmarks, so these are pushed too: {listing(others)}.")
        batches += prepare_batches(workspace, config, PushOptions(benchmarks=others))
    config, practice_items = with_qualification(
        workspace, config, options, [name for name in names if name in config.audited]
    )
    for words in {batch.words.language: batch.words for batch in batches}.values():
        warn_of_unused_translations(workspace, words, config.scale)
    batches = [batch for batch in batches if config.team_of(batch.name)]
    return PreparedPush(config, batches, practice_items)


def prepare_batches(
    workspace: Workspace, config: Config, options: PushOptions, *, to_server: bool = True
) -> list[Batch]:
    """Return a batch for each named benchmark, or for each sampled one if none is named.

    A finished pilot is left as it is unless it is named, or nothing else would be left.
    """
    names = chosen_of_any_task(config, options.benchmarks)
    if options.language:
        names = benchmarks_in_language(config, names, options.language)
    names = applicable_benchmarks(config, names, options, to_server=to_server)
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
    if options.gold_column and not (options.gold or options.qualify):
        raise InputError(
            "--gold-column names a column of a gold file, but you gave no gold file.",
            fix="Add --gold FILE.",
        )
    return [_prepare_batch(workspace, config, sample, options) for sample in samples]


def _prepare_batch(
    workspace: Workspace, config: Config, sample: Sample, options: PushOptions
) -> Batch:
    name = sample.manifest.name
    labels = config.scale_of(name).labels
    state = read_push_state(workspace, name) or new_push_state(config, name)
    if error := scale_change(name, state, config):
        raise error
    if warning := source_change(workspace, config, sample):
        warn(warning)
    view_spec = usable_view_spec(config, sample)
    if not state.assigned and not holds_media(sample.shown_rows):
        warn_of_media_out_of_reach(name, sample.shown_rows)
    guidelines = guidelines_of(workspace, config, sample)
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
    words = read_words(workspace, config.language_of(name), config.scale)
    items = tuple(item.item_id for item in sample.items)
    if state.task == FACTS:
        views = {item.item_id: fact_view(Fact(**item.fields), words) for item in sample.items}
        return Batch(name, items, (), views, guidelines, state, words)
    if state.task:
        details = _views(sample.items, sample, without_text(view_spec), words, blind=config.blind)
        details = {item: as_details(view) for item, view in details.items()}
        batch = Batch(name, items, (), details, guidelines, state, words)
        return with_texts(batch, texts_of(sample, view_spec))
    views = _views((*sample.items, *gold), sample, view_spec, words, blind=config.blind)
    if config.blind:
        warn_if_name_is_visible(name, views.values(), guidelines)
    if sample.manifest.original:
        views |= _with_originals(workspace, sample, views, view_spec, words, blind=config.blind)
        if options.gold:
            warn(f"{name}: gold items have no original, so annotators may tell them from the rest.")
    return Batch(name, items, gold, views, guidelines, state, words)


def practice_batch(workspace: Workspace, config: Config, name: str, state: PushState) -> Batch:
    """Return a batch of a benchmark's practice items. It has views of the retired ones too."""
    sample = read_sample(workspace, name)
    if sample is None:
        raise InputError(f"There is no sample of {name}.", fix="Run `qa-audit sample`.")
    language = config.language_of(name)
    view_spec = usable_view_spec(config, sample)
    words = read_words(workspace, language, config.scale)
    practice = read_practice(workspace, name)
    return Batch(
        name=name,
        items=tuple(item.item_id for item in practice if not item.retired),
        gold=(),
        views=_views(practice, sample, view_spec, words, blind=config.blind),
        guidelines=guidelines_for(workspace, sample.manifest, view_spec.kind, language),
        state=state,
        words=words,
    )


def _views(
    items: Sequence[Item], sample: Sample, view_spec: ViewSpec, words: Words, *, blind: bool
) -> dict[str, ItemView]:
    if blind:
        view_spec = blind_view_spec(view_spec, sample.shown_rows)
    class_names = sample.manifest.class_names
    views = {
        item.item_id: present(item.fields, view_spec, class_names, words, sample.media_files)
        for item in items
    }
    return {item: replace(view, other=()) for item, view in views.items()} if blind else views


def _with_originals(
    workspace: Workspace,
    sample: Sample,
    views: Mapping[str, ItemView],
    view_spec: ViewSpec,
    words: Words,
    *,
    blind: bool,
) -> dict[str, ItemView]:
    """Return the views of the items that have an original, with the original's blocks added."""
    fields_by_row = read_originals(workspace, sample.manifest)
    originals = tuple(
        replace(item, fields=fields_by_row[item.row])
        for item in sample.items
        if item.row in fields_by_row
    )
    rows = [original.fields for original in originals]
    view_spec = original_view_spec(view_spec, rows, sample.manifest.class_names)
    original_views = _views(
        originals, replace(sample, items=originals), view_spec, words, blind=blind
    )
    return {
        item: replace(views[item], original=view.blocks) for item, view in original_views.items()
    }
