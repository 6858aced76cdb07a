"""Changes settings in qa-audit.toml, and keeps the user's comments and order."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import tomlkit

from qa_audit.model.assignment import Design
from qa_audit.model.scale import Scale
from qa_audit.model.view import ViewSpec
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import read_text, write_bytes


def record_benchmark(
    workspace: Workspace, name: str, recipe: Recipe, view: ViewSpec | None = None
) -> None:
    """Add a benchmark, or update how it is sampled and shown."""
    with _editing(workspace) as document:
        benchmarks = document.setdefault("benchmarks", tomlkit.table(is_super_table=True))
        table = benchmarks.setdefault(name, tomlkit.table())
        _update_table(table, asdict(recipe))
        if view is not None:
            _update_table(table.setdefault("view", tomlkit.table()), asdict(view))


def record_description(workspace: Workspace, name: str, **settings: object) -> None:
    """Set what the user said about a benchmark, such as its language. None changes nothing."""
    given = {key: value for key, value in settings.items() if value}
    if given:
        with _editing(workspace) as document:
            _update_table(document["benchmarks"][name], given)


def record_task(workspace: Workspace, name: str, **settings: object) -> None:
    """Set what people do with a benchmark's items. An empty value removes its setting."""
    with _editing(workspace) as document:
        _update_table(document["benchmarks"][name], {k: v or None for k, v in settings.items()})


def record_comparison(workspace: Workspace, first: str, second: str) -> None:
    """Add two benchmarks to the comparisons. The same two in the other order are replaced."""
    with _editing(workspace) as document:
        pairs = document.setdefault("comparisons", tomlkit.array().multiline(True))
        if [second, first] in pairs:
            pairs.remove([second, first])
        if [first, second] not in pairs:
            pairs.append([first, second])


def record_setting(workspace: Workspace, key: str, value: str) -> None:
    """Set one of the settings at the top of the file."""
    with _editing(workspace) as document:
        document[key] = value


def record_team(workspace: Workspace, before: Config, after: Config) -> None:
    """Write what has changed about who labels and how the work is shared."""
    with _editing(workspace) as document:
        _update_names(document, "annotators", before.annotators, after.annotators)
        if after.blind != before.blind:
            _update_table(document, {"blind": after.blind})
        if after.adjudicator != before.adjudicator:
            _update_table(document, {"adjudicator": after.adjudicator})
        _update_design(document, before.design, after.design)
        for name, benchmark in after.benchmarks.items():
            table = document["benchmarks"][name]
            _update_design(table, before.benchmarks[name].design, benchmark.design)
            _update_names(table, "team", before.benchmarks[name].team, benchmark.team)
            keys = ("adjudicator", "corrector", "verifier", "pass_mark")
            _update_table(table, {key: getattr(benchmark, key) for key in keys})
        for language, people in after.languages.items():
            if "languages" not in document:
                document.add(tomlkit.nl())
            languages = document.setdefault("languages", tomlkit.table(is_super_table=True))
            table = languages.setdefault(language, tomlkit.table())
            _update_names(table, "team", before.language_table(language)[1].team, people.team)
            _update_table(table, {"adjudicator": people.adjudicator})


def record_scale(workspace: Workspace, scale: Scale) -> None:
    """Set the labels of the scale, and whether they are ordered."""
    with _editing(workspace) as document:
        # A scale is ordered by default, so only `ordered = false` is written.
        settings = {"labels": scale.labels, "ordered": None if scale.ordered else False}
        _update_table(document.setdefault("scale", tomlkit.table()), settings)


def _update_names(
    table: Any, key: str, before: tuple[str, ...] | None, after: tuple[str, ...] | None
) -> None:
    """Edit a list of people in place, which keeps the comments beside their names."""
    if after == before or after is None:
        return
    names = table.get(key)
    if not isinstance(names, list):
        table[key] = list(after)
        return
    leavers = [name for name in names if str(name) not in after]
    for name in leavers:
        names.remove(name)
    names.extend(name for name in after if name not in (before or ()))


def _update_design(table: Any, before: Design | None, after: Design | None) -> None:
    if after is None:
        table.pop("assignment", None)
    elif after != before:
        _update_table(table.setdefault("assignment", tomlkit.table()), asdict(after))


def _update_table(table: Any, settings: dict[str, Any]) -> None:
    """Write the settings that differ from the table's, and remove those that are None or empty."""
    for key, value in settings.items():
        if value is None or value == ():
            table.pop(key, None)
            continue
        new_value = list(value) if isinstance(value, tuple) else value
        old_value = table.get(key)
        # A single text means the same as a list of that text, so it stays as it was written.
        if old_value != new_value and [old_value] != new_value:
            table[key] = new_value


@contextmanager
def _editing(workspace: Workspace) -> Iterator[Any]:
    """Yield qa-audit.toml as a document, and save it afterwards if it was changed."""
    old_text = read_text(workspace.config)
    document = tomlkit.parse(old_text)
    yield document
    new_text = tomlkit.dumps(document)
    if new_text != old_text:
        if b"\r\n" in workspace.config.read_bytes():
            new_text = new_text.replace("\n", "\r\n")
        write_bytes(workspace.config, new_text.encode())
