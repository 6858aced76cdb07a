"""Keeping the items of other samples, such as a pilot's, out of a draw."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from qa_audit.model.errors import InputError, command_line, count, listing
from qa_audit.model.items import Fields, Sample, digest, with_unix_line_ends
from qa_audit.model.notices import warn
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import sample_in_use
from qa_audit.workspace.samples import read_sample, stored_manifest_if_readable


@dataclass(frozen=True)
class Exclusion:
    """The items that may not be drawn: by their content, and by their key in parallel samples."""

    contents: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()

    def covers(self, fields: Fields) -> bool:
        return bool(self.contents) and _content(fields) in self.contents


def exclusion_for(
    workspace: Workspace | None, config: Config, names: Collection[str], recipe: Recipe
) -> Exclusion:
    """Return what --exclude keeps out of the benchmarks `names`, which are drawn together.

    Items that people are already labelling in those benchmarks stay in them.
    """
    if not recipe.exclude:
        return Exclusion()
    excluded = [
        sample for typed in recipe.exclude for sample in _named_samples(workspace, config, typed)
    ]
    if any(sample.manifest.name in names for sample in excluded):
        raise InputError(
            f"{listing(names)} cannot be kept out of its own draw.",
            fix="Give the new sample another --name, or give --exclude the pilot's name.",
        )
    if not recipe.suspects and (biased := [s.manifest.name for s in excluded if s.manifest.signal]):
        warn(
            f"--exclude keeps out the suspects that {listing(biased)} drew, so the new sample "
            "will find too few flaws. Give it the same --suspects, or leave out --exclude."
        )
    in_use = [sample for name in names if (sample := sample_in_use(workspace, name))]
    same_key = [sample for sample in excluded if sample.manifest.parallel == recipe.parallel]
    return Exclusion(_contents(excluded) - _contents(in_use), _keys(same_key) - _keys(in_use))


def _named_samples(workspace: Workspace | None, config: Config, typed: str) -> list[Sample]:
    """Return the sample of a benchmark, or those of all the benchmarks in a parallel set."""
    names = [typed] if typed in config.benchmarks else config.parallel_members(typed)
    samples = [read_sample(workspace, name) for name in names] if workspace else []
    if not samples or None in samples:
        raise InputError(
            f"--exclude names {typed}, but the workspace has no sample of that name.",
            fix=f"Its benchmarks are: {listing(config.benchmarks, 30) or 'none yet'}.",
        )
    return [sample for sample in samples if sample]


def warn_of_pilot_items(workspace: Workspace, config: Config, drawn: Sample) -> None:
    """Warn if a pilot and a main sample of the same source share items. One of them is `drawn`."""
    name = drawn.manifest.name
    is_pilot = config.benchmarks[name].pilot
    for other, settings in config.benchmarks.items():
        manifest = settings.pilot != is_pilot and stored_manifest_if_readable(workspace, other)
        if not manifest or manifest.source != drawn.manifest.source:
            continue
        sample = read_sample(workspace, other)
        if sample and (shared := _contents([drawn]) & _contents([sample])):
            other_set = settings.recipe.parallel_set or other
            command = command_line(["qa-audit", "sample", name, "--exclude", other_set])
            warn(
                f"{name} shares {count(len(shared), 'item')} with {other}. Labels are not "
                f"independent on items that the team has discussed in a pilot. Run `{command}` "
                "to draw others."
            )


def _content(fields: Fields) -> str:
    return digest(with_unix_line_ends(fields))


def _contents(samples: Iterable[Sample]) -> frozenset[str]:
    return frozenset(_content(item.fields) for sample in samples for item in sample.items)


def _keys(samples: Iterable[Sample]) -> frozenset[str]:
    return frozenset(key for sample in samples for key in sample.manifest.keys)
