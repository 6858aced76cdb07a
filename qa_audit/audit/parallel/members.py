"""Deciding which benchmarks make up a parallel set."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from qa_audit.audit.drawing.recipes import (
    DRAW_SETTINGS,
    ORIGINAL_SETTINGS,
    PILOT_ENDING,
    apply_flags,
    stored_recipes,
)
from qa_audit.audit.parallel.names import (
    Member,
    ParallelRequest,
    choose_languages,
    member_names,
    name_variants,
)
from qa_audit.audit.parallel.original import with_original
from qa_audit.audit.sources import is_dataset, open_source, typed_recipe
from qa_audit.model.conditions import Condition
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import ABSENT, as_text, lookup
from qa_audit.model.languages import check_language
from qa_audit.model.notices import note
from qa_audit.readers.tables.columns import plain_name
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use

_LANGUAGE_COLUMNS = ("language", "lang", "locale", "language_code", "lang_code", "iso_639_3")
_MAX_LANGUAGES = 1000
# These are the same for every benchmark of a set.
_SHARED_SETTINGS = (*DRAW_SETTINGS, "parallel", *ORIGINAL_SETTINGS)


def choose_members(
    sources: Sequence[str], flags: Recipe, request: ParallelRequest, config: Config, root: Path
) -> tuple[dict[str, Recipe], dict[str, str]]:
    """Return the recipe of each benchmark that was asked for, and the languages that are known."""
    members = _typed_members(sources, flags, request, config, root)
    members = [
        part
        for member in members
        for part in (
            _split_by_language(member, request, root)
            if _may_hold_languages(member, members, root)
            else [member]
        )
    ]
    if request.original:
        # A configuration or a language is looked for in the first source.
        members[0].recipe = with_original(members[0].recipe, request.original, root)
    stem = name_variants(members, root)
    choose_languages(members, request.languages)
    names = member_names(members, request, config, root)
    earlier_set = _earlier_set(names, config) or _set_of_same_source(
        members[0].recipe, request, config
    )
    if len(members) == 1 and not (earlier_set or members[0].recipe.original):
        raise InputError(
            "--parallel needs the benchmark in two languages or more, but there is only one.",
            fix="Name a source for each language, repeat --config, name the column of languages "
            "with --language-column, or give --original.",
        )
    set_name = earlier_set or _new_set_name(request, stem, config)
    leader = next((member for member in members if member.stored_name), members[0]).recipe
    if earlier_set and not config.benchmarks.keys() >= set(names):
        # A language that joins gets the set's size and seed, unless the flags change those.
        leader = apply_flags(
            config.benchmarks[config.parallel_members(earlier_set)[0]].recipe, flags
        )
    if request.original:
        leader = replace(leader, **_settings(members[0].recipe, ORIGINAL_SETTINGS))
    recipes: dict[str, Recipe] = {}
    for name, member in zip(names, members, strict=True):
        config.check_new_name(name, *recipes)
        shared = _settings(leader, _SHARED_SETTINGS)
        recipes[name] = replace(member.recipe, **shared, parallel_set=set_name)
    languages = {name: m.language for name, m in zip(names, members, strict=True) if m.language}
    return recipes, languages


def with_whole_sets(
    recipes: dict[str, Recipe], config: Config, workspace: Workspace | None
) -> list[dict[str, Recipe]]:
    """Group the recipes that are drawn together. A parallel set gets all its stored members."""
    groups = [{name: recipe} for name, recipe in recipes.items() if not recipe.parallel_set]
    for set_name in dict.fromkeys(filter(None, (r.parallel_set for r in recipes.values()))):
        asked = {name: r for name, r in recipes.items() if r.parallel_set == set_name}
        shared = _settings(next(iter(asked.values())), _SHARED_SETTINGS)
        stored = {
            name: config.benchmarks[name].recipe for name in config.parallel_members(set_name)
        }
        in_use = {name for name in stored | asked if workspace and is_in_use(workspace, name)}
        group = {}
        for name, recipe in (stored | asked).items():
            is_late = stored[name].joined_later if name in stored else name not in in_use
            group[name] = replace(recipe, **shared, joined_later=bool(in_use and is_late) or None)
        groups.append(group)
    return groups


def _settings(recipe: Recipe, keys: Sequence[str]) -> dict[str, Any]:
    return {key: getattr(recipe, key) for key in keys}


def _typed_members(
    sources: Sequence[str], flags: Recipe, request: ParallelRequest, config: Config, root: Path
) -> list[Member]:
    stored = stored_recipes(config)
    hub_configs: Sequence[str | None] = request.configs or [flags.config]
    # Beside a new source, a stored benchmark only names the set, and is read as it always was.
    all_are_stored = all(source in stored and not Path(source).is_file() for source in sources)
    stored_flags = flags if all_are_stored else Recipe(**_settings(flags, _SHARED_SETTINGS))
    members = []
    for source in sources:
        if source in stored and not Path(source).is_file():
            members.append(Member(apply_flags(stored[source], stored_flags), stored_name=source))
            continue
        for hub_config in hub_configs:
            members.append(Member(typed_recipe(source, replace(flags, config=hub_config), root)))
    if not members:
        raise InputError(
            "--parallel and --original need the sources that they apply to.",
            fix="Name a file or a benchmark for each language.",
        )
    if len({member.recipe for member in members}) < len(members):
        raise InputError("A source is named twice.", fix="Name each language once.")
    return members


def _may_hold_languages(member: Member, members: Sequence[Member], root: Path) -> bool:
    if member.stored_name:
        return False
    if member.recipe.language_column:
        return True
    is_only_source = all(other.recipe.source == member.recipe.source for other in members)
    return is_only_source and not is_dataset(member.recipe, root)


def _split_by_language(member: Member, request: ParallelRequest, root: Path) -> list[Member]:
    """Return a member for each language in a source's column of languages, if it has one."""
    recipe = member.recipe
    source, _ = open_source(recipe, root)
    first_row = next(iter(source.rows()), {})
    usual_columns = [name for name in first_row if plain_name(name) in _LANGUAGE_COLUMNS]
    column = recipe.language_column or next(iter(usual_columns), None)
    if column is None:
        return [member]
    if lookup(first_row, column) is ABSENT:
        raise InputError(
            f"There is no column {column}.",
            place=source.place,
            fix=f"Give --language-column one of these: {listing(first_row, 30)}.",
        )
    values = dict.fromkeys(as_text(lookup(fields, column)) for fields in source.rows())
    is_filtered = any(Condition.parse(text).path == column for text in recipe.where)
    if not recipe.language_column and (len(values) == 1 or is_filtered):
        return [member]
    if len(values) > _MAX_LANGUAGES or "" in values:
        raise InputError(
            f"The column {column} does not give the language of every row.",
            place=source.place,
            fix="Fill in its empty cells, or name another column with --language-column.",
        )
    if absent := [language for language in request.languages if language not in values]:
        raise InputError(
            f"No row has {listing(absent)} in the column {column}.",
            place=source.place,
            fix=f"Give --language some of these: {listing(values, 50)}.",
        )
    languages = request.languages or [value for value in values if value != request.original]
    note(f"Found {count(len(values), 'language')} in the column {column}: {listing(values, 50)}.")
    return [
        Member(
            replace(recipe, where=(f"{column}={language}", *recipe.where), language_column=column),
            language=check_language(re.sub(r"[^\w-]+", "-", language).strip("-")),
        )
        for language in languages
    ]


def _earlier_set(names: Sequence[str], config: Config) -> str | None:
    recipes = [config.benchmarks[name].recipe for name in names if name in config.benchmarks]
    sets = list(dict.fromkeys(filter(None, (recipe.parallel_set for recipe in recipes))))
    if len(sets) > 1:
        raise InputError(
            f"These benchmarks were drawn in different parallel sets: {listing(sets)}.",
            fix="Give --name, to draw a new set.",
        )
    return sets[0] if sets else None


def _set_of_same_source(recipe: Recipe, request: ParallelRequest, config: Config) -> str | None:
    """Return the set that has other languages or configurations of this source, in this round."""
    if request.name or not (recipe.language_column or recipe.config):
        return None
    for benchmark in config.benchmarks.values():
        stored = benchmark.recipe
        is_same = (stored.source, stored.split) == (recipe.source, recipe.split)
        if is_same and stored.parallel_set and benchmark.pilot == request.pilot:
            return stored.parallel_set
    return None


def _new_set_name(request: ParallelRequest, stem: str, config: Config) -> str:
    stem = request.name or (stem + PILOT_ENDING if request.pilot else stem)
    name = stem
    number = 1
    while config.parallel_members(name):
        number += 1
        name = f"{stem}-{number}"
    return name
