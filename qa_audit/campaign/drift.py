"""Noticing changes to the source, the scale or the guidelines during an audit."""

import hashlib

from qa_audit.audit.item_view import usable_view_spec
from qa_audit.audit.sources import files_have_changed
from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Sample
from qa_audit.workspace.config import Config
from qa_audit.workspace.guidelines import guidelines_for
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import PushState


def guidelines_hash(guidelines: str) -> str:
    return hashlib.sha256(guidelines.encode()).hexdigest()


def guidelines_of(workspace: Workspace, config: Config, sample: Sample) -> str:
    name = sample.manifest.name
    page = config.benchmarks[name].task or usable_view_spec(config, sample).kind
    return guidelines_for(workspace, sample.manifest, page, config.language_of(name))


def new_push_state(config: Config, name: str) -> PushState:
    return PushState(list(config.scale_of(name).labels), task=config.benchmarks[name].task)


def scale_change(name: str, state: PushState, config: Config) -> InputError | None:
    """Return an error if the labels or the task are not those that a benchmark was pushed with."""
    scale, task = config.scale_of(name), config.benchmarks[name].task
    if (tuple(state.labels), state.task) == (scale.labels, task):
        return None
    if state.task or task:
        tags = f" and the tags {listing(state.labels)}" if state.task and state.labels else ""
        return InputError(
            f"{name} was pushed with the task {state.task or 'of an audit'}{tags}, and its "
            "settings have changed since.",
            place=f"{CONFIG}, [benchmarks.{name}]",
            fix="Put `task` and `tags` back, or sample the source under another name.",
        )
    return InputError(
        f"{name} was pushed with the scale {listing(state.labels)}, and it is now "
        f"{listing(scale.labels)}. Labels from two scales cannot be compared.",
        place=f"{CONFIG}, [scale]",
        fix="Put the labels back, or use a new workspace for the new scale.",
    )


def source_change(workspace: Workspace, config: Config, sample: Sample) -> str | None:
    """Return a warning if the source file changed. A missing file, as in a clone, is no change."""
    name = sample.manifest.name
    source = sample.manifest.source
    recipe = config.benchmarks[name].recipe
    recorded_hash = source.get("sha256")
    if not recorded_hash or recipe.source != source["location"]:
        return None
    if not files_have_changed(recipe, workspace.root, recorded_hash):
        return None
    return (
        f"{name}: {recipe.source} has changed since the sample was drawn. The stored items are "
        "untouched, and the results describe the earlier file. To audit the new one, run "
        "`qa-audit sample` with another --name."
    )


def guidelines_change(
    workspace: Workspace, config: Config, sample: Sample, state: PushState
) -> str | None:
    """Return a warning if the guidelines are not the ones that were last pushed."""
    name = sample.manifest.name
    guidelines = guidelines_of(workspace, config, sample)
    if state.guidelines_sha256[-1:] == [guidelines_hash(guidelines)]:
        return None
    return (
        f"{name}: the guidelines changed after the last push. Annotators see the old text until "
        "you push again."
    )
