"""Drawing samples and choosing their views, before anything is stored."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from qa_audit.audit.building.setup import TaskFlags, check_first_line_is_kept, view_for_task
from qa_audit.audit.drawing.draw import check_recipe, draw_sample
from qa_audit.audit.drawing.exclusion import Exclusion, exclusion_for
from qa_audit.audit.drawing.recipes import DRAW_SETTINGS, PARALLEL_SETTINGS
from qa_audit.audit.drawing.redraw import with_stored_unit
from qa_audit.audit.drawing.second_version import (
    EarlierVersion,
    find_earlier_version,
    with_own_seed,
)
from qa_audit.audit.drawing.suspects import SuspectsDesign, choose_ranking, rows_to_keep
from qa_audit.audit.item_view import check_view_spec, choose_view_spec
from qa_audit.audit.media import media_reader, with_media_files
from qa_audit.audit.parallel.draw import draw_parallel
from qa_audit.audit.sources import Identity, open_source, stored_manifest
from qa_audit.model.arguments import refuse_flags
from qa_audit.model.errors import InputError
from qa_audit.model.items import Manifest, Original, Sample
from qa_audit.model.parameters import check_seed
from qa_audit.model.suspects import Ranking, Signal
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.readers.benchmarks.source import Source
from qa_audit.views.check import view_spec_fault
from qa_audit.views.signals import columns_named_as_signals, with_hidden_columns
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use, sample_in_use
from qa_audit.workspace.samples import read_sample


@dataclass(frozen=True)
class Draft:
    """A sample that is drawn, but not yet stored."""

    recipe: Recipe
    sample: Sample
    view: ViewSpec
    earlier_manifest: Manifest | None
    originals: tuple[Original, ...]
    ranking: Ranking | None = None
    task_flags: TaskFlags = field(default_factory=TaskFlags)


@dataclass(frozen=True)
class Drafter:
    # None if there is no workspace yet.
    workspace: Workspace | None
    root: Path
    config: Config
    # The flags --keys and --revision.
    keys: str | None
    revision: str | None
    # Returns a source's rows that meet --where, and how suspect each is. It gets the stored view.
    read_signal: Callable[[Recipe, Source, ViewSpec | None], tuple[Sequence[int], Signal]]
    allow_broken_media: bool = False
    task_flags: TaskFlags = field(default_factory=TaskFlags)

    def draft(self, recipes: Mapping[str, Recipe]) -> list[Draft]:
        """Draw one benchmark, or all the benchmarks of a parallel set."""
        for name, recipe in recipes.items():
            check_recipe(name, recipe)
            if task := self._task_flags_of(name).task:
                flags = {
                    "--original": recipe.original,
                    "--parallel": recipe.parallel_set,
                    "--suspects": recipe.suspects,
                    "--answers": recipe.answers,
                    "--keys": self.keys,
                }
                refuse_flags(task, flags)
        recipes = {name: with_stored_unit(self.workspace, name, r) for name, r in recipes.items()}
        manifests = {name: self._manifest_to_follow(name, r) for name, r in recipes.items()}
        name, recipe = next(iter(recipes.items()))
        exclusion = exclusion_for(self.workspace, self.config, recipes, recipe)
        seed = self.config.seed
        if recipe.parallel_set:
            return [
                self._with_view(drawn.recipe, drawn.source, drawn.sample, drawn.originals)
                for drawn in draw_parallel(recipes, manifests, self.root, seed, exclusion)
            ]
        return [self._draft_one(name, recipe, manifests[name], exclusion)]

    def _draft_one(
        self, name: str, recipe: Recipe, manifest: Manifest | None, exclusion: Exclusion
    ) -> Draft:
        source, identity = open_source(recipe, self.root, manifest)
        recipe = self._with_stored_suspects(name, recipe)
        earlier_version = find_earlier_version(
            self.workspace, self.config, self.root, recipe, identity
        )
        if earlier_version:
            recipe = with_own_seed(self.workspace, name, recipe, earlier_version)
        design = None
        if recipe.suspects:
            check_recipe(name, recipe)
            design = self._suspects_design(name, recipe, source, identity())
        sample = draw_sample(name, recipe, source, identity, self.config.seed, exclusion, design)
        ranking = design.ranking if design else None
        return self._with_view(recipe, source, sample, (), ranking, earlier_version)

    def _with_stored_suspects(self, name: str, recipe: Recipe) -> Recipe:
        """Keep the design of a sample in use, if its source is typed again without --suspects."""
        stored = self.config.benchmarks.get(name)
        if recipe.suspects or not (stored and self._is_in_use(name)):
            return recipe
        return replace(recipe, suspects=stored.recipe.suspects)

    def _suspects_design(
        self, name: str, recipe: Recipe, source: Source, identity: Identity
    ) -> SuspectsDesign:
        stored = self.config.benchmarks.get(name)
        view = stored.view if stored and stored.recipe.source == recipe.source else None
        seed = check_seed(self.config.seed if recipe.seed is None else recipe.seed)
        read_signal = partial(self.read_signal, recipe, source, view)
        in_use = sample_in_use(self.workspace, name)
        ranking = choose_ranking(self.workspace, in_use, recipe, identity, seed, read_signal)
        kept_rows = rows_to_keep(in_use, recipe, seed)
        return SuspectsDesign(ranking, self.config.allocation_of(name), seed, kept_rows)

    def _manifest_to_follow(self, name: str, recipe: Recipe) -> Manifest | None:
        stored = self.config.benchmarks.get(name)
        # A pasted address can name a revision too.
        moves = self.revision or (stored and recipe.revision not in (None, stored.recipe.revision))
        return None if moves else stored_manifest(self.workspace, name)

    def _with_view(
        self,
        recipe: Recipe,
        source: Source,
        sample: Sample,
        originals: tuple[Original, ...],
        ranking: Ranking | None = None,
        earlier_version: EarlierVersion | None = None,
    ) -> Draft:
        earlier = stored_manifest(self.workspace, sample.manifest.name)
        sample = self._with_media(recipe, sample)
        name = sample.manifest.name
        task_flags = self._task_flags_of(name)
        if task_flags.task:
            check_first_line_is_kept(sample, recipe.source or "", recipe.header)
            stored = self.config.benchmarks.get(name)
            stored_view = stored.view if stored and stored.task else None
            view = view_for_task(sample, task_flags, stored_view, is_in_use=self._is_in_use(name))
            check_view_spec(view, sample)
            return Draft(recipe, sample, view, earlier, (), task_flags=task_flags)
        configured = self._configured_view(recipe, sample, earlier)
        view = choose_view_spec(sample, source, configured)
        rows = sample.shown_rows
        # What the user has chosen to show in a stored view stays so.
        if configured is None:
            view = with_hidden_columns(view, rows, columns_named_as_signals(view, rows))
        if recipe.stratify and not (configured and earlier and earlier.stratify == recipe.stratify):
            view = with_hidden_columns(view, rows, [recipe.stratify])
        if self.keys and view.options:
            view = replace(view, keys=KeyStyle(self.keys))
        check_view_spec(view, sample)
        hidden = []
        if ranking and not (configured and earlier and earlier.signal):
            hidden += ranking.columns
        if earlier_version and configured is None:
            hidden += earlier_version.hidden_columns
        view = with_hidden_columns(view, rows, hidden)
        return Draft(recipe, sample, view, earlier, originals, ranking)

    def _is_in_use(self, name: str) -> bool:
        return bool(self.workspace and is_in_use(self.workspace, name))

    def _task_flags_of(self, name: str) -> TaskFlags:
        stored = self.config.benchmarks.get(name)
        return self.task_flags.settled(name, stored, is_in_use=self._is_in_use(name))

    def _with_media(self, recipe: Recipe, sample: Sample) -> Sample:
        name = sample.manifest.name
        stored = None
        with suppress(InputError):
            stored = read_sample(self.workspace, name) if self.workspace else None
        return with_media_files(
            sample,
            media_reader(recipe, self.root),
            stored,
            is_in_use=self._is_in_use(name),
            allow_broken=self.allow_broken_media,
            has_media_folder=bool(recipe.media_folder),
        )

    def _configured_view(
        self, recipe: Recipe, drawn: Sample, earlier: Manifest | None
    ) -> ViewSpec | None:
        """Return the view from qa-audit.toml, if it can be used for this sample.

        A view that was written for other rows is kept only if it fits them, and without its keys.
        """
        stored = self.config.benchmarks.get(drawn.manifest.name)
        if stored is None or stored.view is None:
            return None
        no_draw: dict[str, Any] = dict.fromkeys((*DRAW_SETTINGS, *PARALLEL_SETTINGS))
        reads_same_rows = replace(stored.recipe, **no_draw) == replace(recipe, **no_draw)
        if earlier and earlier.source == drawn.manifest.source:
            # Release 0.1 found other rows in some files.
            reads_same_rows &= earlier.source_rows == drawn.manifest.source_rows
        if stored.recipe.source is None or reads_same_rows:
            return stored.view
        fits = view_spec_fault(stored.view, drawn.shown_rows) is None
        return replace(stored.view, keys=None) if fits and stored.view.kind != "generic" else None
