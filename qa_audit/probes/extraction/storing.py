"""Storing drafted values as a sample, so that `push`, `pull` and `import` can have them checked."""

from collections.abc import Sequence
from dataclasses import asdict

from qa_audit.model.building import FACTS
from qa_audit.model.errors import InputError
from qa_audit.model.facts import Fact
from qa_audit.model.items import Item, Manifest, Sample
from qa_audit.model.view import ViewSpec
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.editing import record_benchmark, record_task
from qa_audit.workspace.guidelines import add_missing_page
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use
from qa_audit.workspace.samples import read_items, write_sample


def check_name_is_free(config: Config, name: str) -> None:
    config.check_new_name(name)
    if name in config.benchmarks and config.benchmarks[name].task != FACTS:
        raise InputError(
            f"The workspace has a benchmark {name}.", fix="Give the paper's file another name."
        )


def store_facts(
    workspace: Workspace, name: str, facts: Sequence[Fact], made_by: dict[str, str | None]
) -> None:
    """`made_by` has the paper's `location` and `sha256`, and the model as its `revision`."""
    items = tuple(Item.from_row(row, asdict(fact)) for row, fact in enumerate(facts))
    if is_in_use(workspace, name) and read_items(workspace, name) != items:
        raise InputError(
            f"People have begun to check the values of {name}, and the new draft differs.",
            fix="To draft them again, give the paper's file another name.",
        )
    size = len(items)
    write_sample(
        workspace, Sample(Manifest(name, made_by, [], size, size, size, "all", None), items)
    )
    record_benchmark(workspace, name, Recipe(), ViewSpec(show=("dataset", "field", "value")))
    record_task(workspace, name, task=FACTS)
    add_missing_page(workspace, FACTS)
