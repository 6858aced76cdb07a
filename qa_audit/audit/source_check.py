"""Checking that each benchmark's source is still what its sample was drawn from."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from qa_audit.audit.media import changed_files, media_reader
from qa_audit.audit.parallel.original import original_recipe
from qa_audit.audit.sampled_unit import with_sampled_unit
from qa_audit.audit.source_copy import has_sampled_rows, is_sampled_content
from qa_audit.audit.sources import files_have_changed, is_dataset, open_source, source_files
from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Sample
from qa_audit.model.notices import note, progress, silenced, warn
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import log_path
from qa_audit.workspace.samples import read_sample

_WHICH_ITEMS = (
    "source",
    "config",
    "split",
    "sheet",
    "where",
    "language_column",
    "original",
    "answers",
)


class CheckedSource(NamedTuple):
    benchmark: str
    location: str
    # What was found in place of the sampled content, or None if the source is unchanged.
    change: str | None


def check_sources(workspace: Workspace, config: Config) -> list[CheckedSource]:
    """Check the source of every sample, and every original that is a file of its own.

    A changed source is left out if another benchmark was sampled from its present version. If
    the earlier one has ratings, the other must have some too.
    """
    checked = list(_check_each(workspace, config))
    if not checked:
        warn("No benchmark has a sample, so no source was checked.")
    changed_names = {each.benchmark for each in checked if each.change}
    current_names = {each.benchmark for each in checked} - changed_names
    for name in sorted(changed_names):
        newer = [
            other
            for other in sorted(current_names)
            if _succeeds(config, other, name)
            and (log_path(workspace, other).exists() or not log_path(workspace, name).exists())
        ]
        if newer:
            note(f"{name} is about another version of the source. {newer[0]} has the present one.")
            checked = [each for each in checked if each.benchmark != name]
    return checked


def _succeeds(config: Config, newer: str, older: str) -> bool:
    """Return whether a benchmark is no pilot, and reads the same items from the same source."""
    new, old = config.benchmarks[newer], config.benchmarks[older]
    same_items = all(getattr(new.recipe, key) == getattr(old.recipe, key) for key in _WHICH_ITEMS)
    same_language = not old.recipe.language_column or new.language == old.language
    return same_items and same_language and newer in config.main_benchmarks


def _check_each(workspace: Workspace, config: Config) -> Iterator[CheckedSource]:
    for name, settings in config.benchmarks.items():
        recipe = settings.recipe
        sample = read_sample(workspace, name)
        if sample is None or recipe.source is None:
            note(f"{name} has no sample, so it has no source to check.")
            continue
        progress(f"Checking the source of {name}")
        yield CheckedSource(name, recipe.source, _change_of_source(recipe, workspace.root, sample))
        original_hash = sample.manifest.original.get("sha256")
        if original_hash and recipe.original and recipe.original != recipe.source:
            change = _change_of_original(original_recipe(recipe), workspace.root, original_hash)
            yield CheckedSource(name, recipe.original, change)


def _change_of_source(recipe: Recipe, root: Path, sample: Sample) -> str | None:
    try:
        with silenced():
            source, identity = open_source(
                with_sampled_unit(recipe, root, sample), root, sample.manifest
            )
            if not is_sampled_content(sample.manifest.source, recipe, identity()):
                return "other content"
            if changed := changed_files(sample, media_reader(recipe, root)):
                return f"other content in {listing(changed, 3)}"
            return None if has_sampled_rows(source, sample) else "other rows"
    except InputError as error:
        return f"an error: {error.cause}"


def _change_of_original(recipe: Recipe, root: Path, recorded_hash: str) -> str | None:
    if is_dataset(recipe, root):
        return None
    try:
        if not all(path.is_file() for path in source_files(recipe, root)):
            return "no such file"
    except InputError as error:
        return f"an error: {error.cause}"
    return "other content" if files_have_changed(recipe, root, recorded_hash) else None
