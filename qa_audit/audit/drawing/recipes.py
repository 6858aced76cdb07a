"""Deciding which benchmarks to sample, under which names and with which settings."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from qa_audit.audit.sources import default_name, typed_recipe
from qa_audit.model.errors import InputError, count
from qa_audit.model.languages import check_language
from qa_audit.model.notices import warn
from qa_audit.readers.benchmarks.hub.address import HUB_PREFIX
from qa_audit.readers.benchmarks.hub.card import DEFAULT_CONFIG
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.samples import stored_source

PILOT_ENDING = "-pilot"
# These decide which rows are drawn, and have no bearing on what a row looks like.
DRAW_SETTINGS = ("n", "all", "population", "seed", "stratify", "suspects", "exclude")
ORIGINAL_SETTINGS = ("original", "original_config", "original_language")
PARALLEL_SETTINGS = ("parallel", "parallel_set", "joined_later", *ORIGINAL_SETTINGS)


def choose_recipes(
    sources: Sequence[str],
    name: str | None,
    flags: Recipe,
    config: Config,
    root: Path,
    *,
    pilot: bool,
) -> tuple[dict[str, Recipe], dict[str, InputError]]:
    """Return the recipe of each benchmark by its name, and the error of each unusable source.

    A source that names a benchmark in qa-audit.toml gets the stored recipe, changed by the flags.
    Without sources, the stored benchmark `name` is chosen, or else all stored benchmarks.
    """
    stored = stored_recipes(config)
    if not sources:
        sources = [name] if name in stored else list(stored)
    _check_sources(sources, name, flags)
    recipes: dict[str, Recipe] = {}
    errors: dict[str, InputError] = {}
    for source in sources:
        if source in stored and not Path(source).is_file():
            benchmark = name or source
            recipe = apply_flags(stored[source], flags)
        else:
            try:
                recipe = typed_recipe(source, flags, root)
            except InputError as error:
                # A copied link can hold a token after its question mark.
                errors[source.partition("?")[0] if "://" in source else source] = error
                continue
            default = benchmark_name(recipe, stored, root) + (PILOT_ENDING if pilot else "")
            benchmark = default if name is None else name
        recipe = _in_its_parallel_set(recipe, stored.get(benchmark))
        config.check_new_name(benchmark, *recipes)
        if recipes.setdefault(benchmark, recipe) != recipe:
            raise InputError(
                f"Two sources would both be named {benchmark}.",
                fix="Sample them one at a time, each with its own --name.",
            )
    return recipes, errors


def languages_of_sources(
    benchmarks: Sequence[str], languages: Sequence[str], some_failed: bool
) -> dict[str, str]:
    """Return each benchmark's language, given one for all of them or one for each."""
    if len(languages) == 1:
        return dict.fromkeys(benchmarks, check_language(languages[0]))
    if languages and (some_failed or len(languages) != len(benchmarks)):
        raise InputError(
            f"You gave {count(len(languages), 'language')}, but "
            f"{count(len(benchmarks), 'source')} can be read.",
            fix="Give --language once for all sources, or once for each in the same order.",
        )
    return dict(zip(benchmarks, map(check_language, languages), strict=False))


def stored_recipes(config: Config) -> dict[str, Recipe]:
    """Return the recipe of each benchmark that has a source."""
    recipes = {name: settings.recipe for name, settings in config.benchmarks.items()}
    return {name: recipe for name, recipe in recipes.items() if recipe.source}


def _in_its_parallel_set(recipe: Recipe, stored: Recipe | None) -> Recipe:
    """Keep a stored benchmark in its parallel set, and a copy under a new name out of it."""
    if stored is None or stored.source != recipe.source:
        stored = Recipe()
    return replace(recipe, **{key: getattr(stored, key) for key in PARALLEL_SETTINGS})


def benchmark_name(recipe: Recipe, stored: dict[str, Recipe], root: Path) -> str:
    """Return a source's default name. A hub dataset's has the configuration and split, if given."""
    name = default_name(recipe.source or "", root)
    if not (recipe.source or "").startswith(HUB_PREFIX):
        return name
    config = None if recipe.config == DEFAULT_CONFIG else recipe.config
    parts = [re.sub(r"[^\w.-]+", "-", part).strip("-.") for part in (config, recipe.split) if part]
    full_name = "-".join([name, *filter(None, parts)])
    earlier = stored.get(name)
    if earlier is None or earlier.source != recipe.source:
        return full_name
    # Release 0.1 gave the short name to any configuration and split.
    sampled = stored_source(Workspace(root), name)
    same_config = recipe.config in (earlier.config, sampled.get("config") or earlier.config)
    same_split = recipe.split in (earlier.split, sampled.get("split") or earlier.split)
    if full_name != name and full_name in stored:
        return full_name
    if same_config and same_split:
        return name
    return full_name if full_name != name else f"{name}-{DEFAULT_CONFIG}"


def check_name(name: str | None) -> None:
    if name is not None and (name.startswith(".") or "/" in name or "\\" in name):
        raise InputError(
            f"{name!r} is a path, not a name.",
            fix="Give a --name that has no slashes and does not start with a dot.",
        )


def _check_sources(sources: Sequence[str], name: str | None, flags: Recipe) -> None:
    if not sources:
        raise InputError(
            "There is nothing to sample.",
            fix=f"Name a file or a hub dataset, or list benchmarks in {CONFIG}.",
        )
    if len(sources) > 1 and (name or flags.population or flags.answers):
        flag = "--name" if name else "--population" if flags.population else "--answers"
        raise InputError(
            f"{flag} describes one benchmark, but there are {len(sources)} to sample.",
            fix="Sample them one at a time.",
        )
    shard_names = [source for source in sources if re.search(r"\d-of-\d", source)]
    if len(shard_names) > 1:
        warn(
            "Each file is sampled as a separate benchmark. If they are shards of one benchmark, "
            "name their folder, or give a pattern in quotes."
        )


def apply_flags(stored: Recipe, flags: Recipe) -> Recipe:
    """Return the stored recipe with the flags that were given. A new size replaces the old one."""
    if flags.all:
        stored = replace(stored, n=None)
    elif flags.n is not None:
        stored = replace(stored, all=None, population=None)
    changes = {key: value for key, value in asdict(flags).items() if value not in (None, ())}
    if stored.language_column and flags.where:
        # The first condition chooses the language.
        changes["where"] = (*stored.where[:1], *flags.where)
    return replace(stored, **changes)
