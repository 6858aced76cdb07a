"""A workspace's logs, read into the long table."""

from dataclasses import dataclass, replace

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.items import Sample
from qa_audit.model.log import Entry, standing
from qa_audit.model.notices import warn
from qa_audit.model.ratings import Ratings
from qa_audit.model.scale import Scale
from qa_audit.steps.arguments import chosen_benchmarks
from qa_audit.workspace.config import Benchmark, Config
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import read_pushed
from qa_audit.workspace.ratings_log import LOG, log_path, read_log
from qa_audit.workspace.samples import read_sample


@dataclass(frozen=True)
class Audit:
    """All that is stored about one benchmark."""

    ratings: Ratings
    entries: tuple[Entry, ...] = ()
    sample: Sample | None = None
    population: int | None = None
    construction: str | None = None


def stored_audits(workspace: Workspace, config: Config, scale: Scale) -> list[Audit]:
    names = chosen_benchmarks(config, ())
    listed = {log_path(workspace, name) for name in names}
    for path in sorted(workspace.root.glob(f"projects/*/{LOG}")):
        if path not in listed:
            warn(
                f"{path.parent.name} has ratings but is not listed in {CONFIG}, so it is left out."
            )
    return [_audit(workspace, name, config.benchmarks[name], scale) for name in names]


def _audit(workspace: Workspace, name: str, settings: Benchmark, scale: Scale) -> Audit:
    entries, sample = standing(read_log(workspace, name)), read_sample(workspace, name)
    labels = {entry.label: scale.match(entry.label or "") for entry in entries}
    outside = [label for label, matched in labels.items() if matched is None]
    if outside:
        raise InputError(
            f"The log has the labels {listing(outside)}, but the scale is {listing(scale.labels)}.",
            place=log_path(workspace, name),
            fix=f"Put the scale in {CONFIG} back to what the raters used.",
        )
    pushed = read_pushed(workspace, name)
    if pushed and tuple(pushed.labels) != scale.labels:
        warn(
            f"{name} was labelled on the scale {listing(pushed.labels)} and is scored on "
            f"{listing(scale.labels)}."
        )
    strays = (
        {e.item for e in entries} - {item.item_id for item in sample.items} if sample else set()
    )
    if strays:
        raise InputError(
            f"The log rates {count(len(strays), 'item')} outside the sample: "
            f"{listing(sorted(strays), 3)}.",
            place=log_path(workspace, name),
            fix="Restore the sample that was rated from git or a backup.",
        )
    rows = ((entry.item, entry.rater, labels[entry.label]) for entry in entries)
    ratings = Ratings.from_rows(name, scale, rows)
    if sample and sample.manifest.rule == "all" and settings.recipe.population:
        # Only the user knows N for a file that was already a sample, and may give it later.
        sample = replace(
            sample, manifest=replace(sample.manifest, population=settings.recipe.population)
        )
    population = sample.manifest.population if sample else settings.recipe.population
    if population is not None and population < len(ratings.items):
        raise InputError(
            f"The population is {population:,}, but {len(ratings.items):,} items are rated.",
            place=f"{CONFIG}, [benchmarks.{name}]",
            fix="Give the size of the whole benchmark.",
        )
    return Audit(ratings, tuple(entries), sample, population, settings.construction)
