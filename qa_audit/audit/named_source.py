"""Telling whether what the user typed is a benchmark of the workspace, or a source of its own."""

from dataclasses import asdict, replace
from pathlib import Path

from qa_audit.audit.sources import typed_recipe
from qa_audit.workspace.config import Config, Recipe


def resolve_source(
    source: str, options: Recipe, config: Config | None, root: Path
) -> tuple[str | None, Recipe]:
    """Return the workspace's benchmark that `source` means, if any, and the recipe to read it.

    A benchmark that is read with other options than it was sampled with may have other rows. It
    then counts as no benchmark of the workspace.
    """
    benchmarks = config.benchmarks if config else {}
    recipes = {name: entry.recipe for name, entry in benchmarks.items() if entry.recipe.source}
    overrides = {key: value for key, value in asdict(options).items() if value not in (None, ())}
    if source in recipes and not Path(source).is_file():
        recipe = replace(recipes[source], **overrides)
        benchmark = source if recipe == recipes[source] else None
        return benchmark, recipe
    recipe = typed_recipe(source, options, root)
    overrides = {key: value for key, value in asdict(recipe).items() if value not in (None, ())}
    for name, stored_recipe in recipes.items():
        options_agree = replace(stored_recipe, **overrides) == stored_recipe
        if options_agree and stored_recipe.where == recipe.where:
            return name, stored_recipe
    return None, recipe
