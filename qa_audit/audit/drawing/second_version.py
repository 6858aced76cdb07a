"""Keeping the audit of a mended benchmark from drawing the very items that were mended."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.sources import Identity, is_dataset, source_files, stored_manifest
from qa_audit.model.errors import InputError, Suggestion, command_line, count
from qa_audit.model.items import Manifest, Sample, digest
from qa_audit.model.notices import note, warn
from qa_audit.model.text.matching import normalise_text
from qa_audit.model.view import ViewSpec
from qa_audit.readers.benchmarks.shards import has_content_hash
from qa_audit.views.parts import parts_of
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.copies import read_copies
from qa_audit.workspace.patches import patch_beside, read_patch
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use
from qa_audit.workspace.ratings_log import log_path
from qa_audit.workspace.samples import read_sample

# An overlap is reported if chance would give one as large less often than this.
_TOO_UNLIKELY = 1e-4
_FEWEST_SHARED_ITEMS = 3


@dataclass(frozen=True)
class EarlierVersion:
    """The audited benchmark of which a source is a copy that `clean` wrote."""

    name: str
    copy_sha256: str
    hidden_columns: tuple[str, ...]


def find_earlier_version(
    workspace: Workspace | None,
    config: Config,
    root: Path,
    recipe: Recipe,
    identity: Callable[[], Identity],
) -> EarlierVersion | None:
    """Recognise a copy by the workspace's record of it, or else by the patch that is beside it."""
    if is_dataset(recipe, root):
        return None
    candidates = []
    for name, settings in config.benchmarks.items():
        if workspace and (copies := read_copies(workspace, name)):
            hidden = settings.view.hide if settings.view else ()
            candidates += [EarlierVersion(name, sha256, hidden) for sha256 in copies.sha256]
    for candidate in candidates:
        if candidate.copy_sha256 == identity().get("sha256"):
            return candidate
    # Usually there is no patch, and a file of that name may be somebody else's.
    with suppress(InputError, OSError):
        patch = read_patch(patch_beside(root / (recipe.source or "")))
        if has_content_hash(source_files(recipe, root), patch.copy_sha256):
            return EarlierVersion(patch.benchmark, patch.copy_sha256, tuple(patch.hide))
    return None


def with_own_seed(
    workspace: Workspace | None, name: str, recipe: Recipe, version: EarlierVersion
) -> Recipe:
    """Return the recipe with a seed that is made from the copy's content, unless it has one."""
    if workspace and name == version.name and is_in_use(workspace, name):
        sampled = stored_manifest(workspace, name)
        if sampled and sampled.source.get("location") != recipe.source:
            raise InputError(
                f"This is a cleaned copy of {name}, and would get the same name.",
                place=recipe.source,
                fix="Give the second version a name of its own.",
                suggestions=[Suggestion("For example", ["--name", f"{name}-v2"])],
            )
    if recipe.all or recipe.seed is not None:
        return recipe
    seed = int(digest(version.copy_sha256)[:7], 16)
    stored = stored_manifest(workspace, name)
    if workspace and stored and stored.seed != seed and is_in_use(workspace, name):
        return recipe
    note(
        f"{name} is a copy of {version.name} that `clean` wrote, so it is drawn with a seed of its "
        f"own, {seed}. The same seed could draw the very items that were mended."
    )
    return replace(recipe, seed=seed)


def warn_of_overlap(workspace: Workspace, config: Config, drawn: Sample) -> None:
    """Warn if a sample shares far more items with a rated one than chance would give."""
    name = drawn.manifest.name
    settings = config.benchmarks[name]
    if drawn.manifest.seed is None or settings.pilot or settings.task or settings.view is None:
        return
    contents = _contents(drawn, settings.view)
    for other, other_settings in config.benchmarks.items():
        is_in_same_set = drawn.manifest.parallel_set and (
            drawn.manifest.parallel_set == other_settings.recipe.parallel_set
        )
        if other == name or is_in_same_set or other_settings.pilot or not other_settings.view:
            continue
        rated = read_sample(workspace, other) if log_path(workspace, other).exists() else None
        if rated is None:
            continue
        shared = len(contents & _contents(rated, other_settings.view))
        expected = _expected_overlap(drawn.manifest, rated.manifest)
        if _is_beyond_chance(shared, expected, len(contents)):
            seed = str((drawn.manifest.seed + 1) % 2**32)
            warn(
                f"{name} shares {count(shared, 'item')} with the rated sample of {other}, and "
                f"chance would give about {expected:.0f}. If the flaws of {other} were mended or "
                f"removed, this sample would make {name} look far better than it is. For an "
                "independent sample, run "
                f"`{command_line(['qa-audit', 'sample', name, '--seed', seed])}`."
            )


def _contents(sample: Sample, layout: ViewSpec) -> set[str]:
    """Return what identifies each item in any format, whatever its row, its key and its ids."""
    contents = set()
    for item in sample.items:
        parts = parts_of(item.fields, layout)
        texts = [*parts.contexts.values(), *parts.texts.values(), *parts.options]
        contents.add(digest(sorted(map(normalise_text, texts))))
    return contents


def _expected_overlap(first: Manifest, second: Manifest) -> float:
    if first.signal and second.signal:
        # Two samples that both favour the same suspects meet more often.
        return sum(
            stratum["items"] * second.strata[name]["items"] / stratum["population"]
            for name, stratum in first.strata.items()
            if name in second.strata
        )
    return first.items * second.items / min(first.population, second.population)


def _is_beyond_chance(shared: int, expected: float, size: int) -> bool:
    if shared < _FEWEST_SHARED_ITEMS or shared <= expected:
        return False
    # SciPy is slow to load, and most samples share nothing.
    from scipy.special import bdtrc

    return bool(bdtrc(shared - 1, size, expected / size) < _TOO_UNLIKELY)
