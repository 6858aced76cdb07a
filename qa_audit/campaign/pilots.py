"""Telling when a pilot is over, and how to draw the main round after it."""

import os

from qa_audit.model.errors import command_line
from qa_audit.model.log import items_by_rater
from qa_audit.readers.benchmarks.hub.address import HUB_PREFIX
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.samples import read_items

_COPIED_SETTINGS = (
    *("split", "revision", "stratify", "sheet", "encoding", "delimiter", "skip_rows", "item_per"),
    *("parallel", "language_column"),
)


def is_finished_pilot(workspace: Workspace, config: Config, name: str) -> bool:
    """Return whether a benchmark is a pilot, and the workspace has every rating of it."""
    state = read_push_state(workspace, name) if config.benchmarks[name].pilot else None
    if state is None:
        return False
    rated = items_by_rater(read_log(workspace, name))
    sampled = {item.item_id for item in read_items(workspace, name)}
    nobody_owes = all(
        rated.get(rater, set()) >= set(state.assigned[rater]) for rater in state.active
    )
    return nobody_owes and sampled <= set[str]().union(*rated.values())


def command_for_main_round(workspace: Workspace, config: Config, pilot: str) -> str:
    """Return the command that drew a pilot, changed to draw the main sample without its items."""
    recipe = config.benchmarks[pilot].recipe
    names = config.parallel_members(recipe.parallel_set) if recipe.parallel_set else [pilot]
    recipes = [config.benchmarks[name].recipe for name in names]

    def as_typed(location: str | None) -> str | None:
        if location is None or location.startswith(HUB_PREFIX):
            return location and location.removeprefix(HUB_PREFIX)
        return os.path.relpath(workspace.root / location)

    conditions = recipe.where[1:] if recipe.language_column else recipe.where
    flags = [
        *(("--config", each.config) for each in recipes),
        *(("--where", condition) for condition in conditions),
        *((f"--{key.replace('_', '-')}", getattr(recipe, key)) for key in _COPIED_SETTINGS),
        ("--answers", as_typed(recipe.answers)),
        (
            "--original",
            recipe.original_language or recipe.original_config or as_typed(recipe.original),
        ),
        ("--exclude", recipe.parallel_set or pilot),
    ]
    if recipe.language_column:
        flags += [("--language", each.where[0].partition("=")[2]) for each in recipes]
    words = [
        "qa-audit",
        "sample",
        *dict.fromkeys(as_typed(each.source) or "FILE" for each in recipes),
    ]
    words += [word for flag, value in flags if value is not None for word in (flag, str(value))]
    if recipe.header is not None:
        words.append("--header" if recipe.header else "--no-header")
    return command_line(words)
