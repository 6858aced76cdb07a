"""Drawing samples and choosing their views, before anything is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qa_audit.audit.draw import check_recipe, draw_sample
from qa_audit.audit.exclusion import exclusion_for
from qa_audit.audit.item_view import check_view_spec, choose_view_spec
from qa_audit.audit.parallel.draw import draw_parallel
from qa_audit.audit.recipes import DRAW_SETTINGS, PARALLEL_SETTINGS
from qa_audit.audit.redraw import with_stored_unit
from qa_audit.audit.sources import open_source, stored_manifest
from qa_audit.model.items import Manifest, Original, Sample
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.readers.benchmarks.source import Source
from qa_audit.views.check import view_spec_fault
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import Workspace


@dataclass(frozen=True)
class Draft:
    """A sample that is drawn, but not yet stored."""

    recipe: Recipe
    sample: Sample
    view: ViewSpec
    earlier_manifest: Manifest | None
    originals: tuple[Original, ...]


@dataclass(frozen=True)
class Drafter:
    # None if there is no workspace yet.
    workspace: Workspace | None
    root: Path
    config: Config
    # The flags --keys and --revision.
    keys: str | None
    revision: str | None

    def draft(self, recipes: Mapping[str, Recipe]) -> list[Draft]:
        """Draw one benchmark, or all the benchmarks of a parallel set."""
        for name, recipe in recipes.items():
            check_recipe(name, recipe)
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
        source, identity = open_source(recipe, self.root, manifests[name])
        sample = draw_sample(name, recipe, source, identity, seed, exclusion)
        return [self._with_view(recipe, source, sample, ())]

    def _manifest_to_follow(self, name: str, recipe: Recipe) -> Manifest | None:
        stored = self.config.benchmarks.get(name)
        # A pasted address can name a revision too.
        moves = self.revision or (stored and recipe.revision not in (None, stored.recipe.revision))
        return None if moves else stored_manifest(self.workspace, name)

    def _with_view(
        self, recipe: Recipe, source: Source, sample: Sample, originals: tuple[Original, ...]
    ) -> Draft:
        earlier = stored_manifest(self.workspace, sample.manifest.name)
        view = choose_view_spec(sample, source, self._configured_view(recipe, sample, earlier))
        if self.keys and view.options:
            view = replace(view, keys=KeyStyle(self.keys))
        check_view_spec(view, sample)
        return Draft(recipe, sample, view, earlier, originals)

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
        fits = view_spec_fault(stored.view, [item.fields for item in drawn.items]) is None
        return replace(stored.view, keys=None) if fits and stored.view.kind != "generic" else None
