"""Drawing one list of keys, and taking those items in every language and in the original."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.drawing.draw import DrawnRows, choose_positions, finish_sample, population_of
from qa_audit.audit.drawing.exclusion import Exclusion
from qa_audit.audit.parallel.keys import BY_ROW, Version, by_source, open_versions, read_keys
from qa_audit.audit.parallel.original import ORIGINAL, key_that_files_prove, original_recipe
from qa_audit.model.errors import InputError, Suggestion, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields, Item, Manifest, Original, Sample
from qa_audit.model.notices import note, progress, warn
from qa_audit.readers.benchmarks.source import Source
from qa_audit.readers.tables.columns import plain_name
from qa_audit.workspace.config import Recipe


@dataclass(frozen=True)
class ParallelSample:
    recipe: Recipe
    source: Source
    sample: Sample
    originals: tuple[Original, ...]


def draw_parallel(
    recipes: Mapping[str, Recipe],
    manifests: Mapping[str, Manifest | None],
    root: Path,
    default_seed: int,
    exclusion: Exclusion,
) -> list[ParallelSample]:
    """Draw the same items for each benchmark of a parallel set.

    The first benchmark's rows are put in random order, just as for a plain sample. Rows whose key
    is not in every language are passed over. A benchmark that joined later takes what it has.
    """
    first_name, recipe = next(iter(recipes.items()))
    if recipe.original:
        recipes = {**recipes, ORIGINAL: original_recipe(recipe)}
        manifests = {**manifests, ORIGINAL: _manifest_of_original(manifests.get(first_name))}
    all_versions = open_versions(recipes, manifests, root)
    key = recipe.parallel or key_that_files_prove(all_versions)
    read_keys(all_versions, key)
    for version in all_versions:
        _report_unusable_keys(version, key)
    versions = [version for version in all_versions if version.name != ORIGINAL]
    original = all_versions[-1] if recipe.original else None
    founders = [version for version in versions if not version.recipe.joined_later] or versions
    common_keys = _common_keys(founders, key)
    keys, fields_by_name = _draw_keys(all_versions, founders, common_keys, default_seed, exclusion)
    if key == BY_ROW:
        _check_ids_agree(all_versions, fields_by_name, keys)
    if original:
        _report_missing_items(original, keys, "They are shown without it.")
    samples = []
    for version in versions:
        _report_missing_items(version, keys, "Its sample is smaller than the others.")
        version.recipe = replace(version.recipe, parallel=key)
        sample = _sample_of(version, common_keys, keys, fields_by_name[version.name], default_seed)
        originals: tuple[Original, ...] = ()
        if original:
            sample, originals = _with_originals(sample, original, fields_by_name[ORIGINAL])
        samples.append(ParallelSample(version.recipe, version.source, sample, originals))
    return samples


def _manifest_of_original(manifest: Manifest | None) -> Manifest | None:
    """Return a manifest that keeps the original at the commit that was read before."""
    if manifest is None or not manifest.original:
        return None
    return replace(manifest, source=manifest.original, encoding=None)


def _report_unusable_keys(version: Version, key: str) -> None:
    repeated_rows = sum(version.repeated.values())
    repeats = f"{count(len(version.repeated), 'key')}: {listing(version.repeated, 5)}"
    if repeated_rows + version.rows_without_key > len(version.row_by_key):
        fault = f"Several rows share each of {repeats}." if repeated_rows else "It is mostly empty."
        raise InputError(
            f"The field {key} does not identify the items of {version.name}. {fault}",
            place=version.source.place,
            fix="Give --parallel another column, several with commas between them, or `row`. If "
            "the file holds several languages, name their column with --language-column.",
        )
    if repeated_rows:
        warn(
            f"{version.name}: {repeated_rows:,} rows cannot be matched across the languages, "
            f"because they repeat {repeats}."
        )
    if version.rows_without_key:
        warn(
            f"{version.name}: {count(version.rows_without_key, 'row')} cannot be matched across "
            f"the languages, because {key} is empty."
        )


def _common_keys(versions: Sequence[Version], key: str) -> set[str]:
    """Return the keys that every language has, and report the others."""
    all_keys = {each: None for version in versions for each in version.row_by_key}
    common = set(versions[0].row_by_key).intersection(*(v.row_by_key for v in versions))
    for version in versions:
        missing = [k for k in all_keys if k not in version.row_by_key and k not in version.repeated]
        if missing:
            warn(
                f"{version.name} lacks {count(len(missing), 'key')} that another language has: "
                f"{listing(missing, 5)}."
            )
    if 2 * len(common) < min(len(version.row_by_key) for version in versions):
        raise InputError(
            f"Only {len(common):,} of the {len(all_keys):,} values of {key} are in every language.",
            fix="Give --parallel a column that is the same in every language, or `row` if the "
            "items are in the same order.",
        )
    if len(common) < len(all_keys):
        note(
            f"The draw, N and the results are of the {len(common):,} items that every language has."
        )
    return common


def _draw_keys(
    versions: Sequence[Version],
    founders: Sequence[Version],
    common_keys: Collection[str],
    default_seed: int,
    exclusion: Exclusion,
) -> tuple[list[str], dict[str, dict[str, Fields]]]:
    """Return the drawn keys in order, and each version's item for each of them that it has."""
    leader = founders[0]
    frame = list(leader.row_by_key)
    strata = _strata(leader, frame)
    population = population_of(leader.name, leader.recipe, len(common_keys))
    skipped = {
        position
        for position, key in enumerate(frame)
        if key not in common_keys or key in exclusion.keys
    }
    while True:
        positions = choose_positions(
            leader.recipe, len(frame), population, strata, default_seed, skipped
        )
        keys = [frame[position] for position in positions]
        fields_by_name = _take(versions, keys)
        excluded = {
            position
            for position, key in zip(positions, keys, strict=True)
            if any(exclusion.covers(fields_by_name[version.name][key]) for version in founders)
        }
        if not excluded:
            return keys, fields_by_name
        skipped |= excluded


def _strata(version: Version, keys: Sequence[str]) -> list[str]:
    if not version.recipe.stratify:
        return []
    return [version.stratum_by_row[version.row_by_key[key]] for key in keys]


def _take(versions: Sequence[Version], keys: Sequence[str]) -> dict[str, dict[str, Fields]]:
    fields_by_name = {}
    for group in by_source(versions):
        progress(f"Taking the sample from {group[0].source.place}")
        rows = sorted({v.row_by_key[key] for v in group for key in keys if key in v.row_by_key})
        fields_by_row = dict(zip(rows, group[0].source.take(rows), strict=True))
        for version in group:
            fields_by_name[version.name] = {
                key: fields_by_row[version.row_by_key[key]]
                for key in keys
                if key in version.row_by_key
            }
    return fields_by_name


def _check_ids_agree(
    versions: Sequence[Version],
    fields_by_name: Mapping[str, dict[str, Fields]],
    keys: Sequence[str],
) -> None:
    """Look at the column `id` of rows that were matched by position.

    If the same ids are in another order, the matching is wrong. Other ids only make it doubtful.
    """
    for key in keys:
        ids = {_id_of(items.get(key, {})) for items in fields_by_name.values()} - {""}
        if len(ids) < 2:
            continue
        cause = f"The items were matched by row, but row {key} has the ids {listing(sorted(ids))}."
        id_sets = [set(map(_id_of, version.source.rows())) - {""} for version in versions]
        is_one_source = len(by_source(versions)) < len(versions)
        if not is_one_source and all(ids <= id_set for id_set in id_sets if id_set):
            raise InputError(
                f"{cause} Every file has all of those, so the rows are in different orders.",
                suggestions=[Suggestion("To match them by id", ["--parallel", "id"])],
            )
        warn(f"{cause} If an id means one item in every language, give --parallel that column.")
        return


def _id_of(fields: Fields) -> str:
    return next((as_text(fields[name]) for name in fields if plain_name(name) == "id"), "")


def _report_missing_items(version: Version, keys: Sequence[str], consequence: str) -> None:
    missing = [key for key in keys if key not in version.row_by_key]
    cause = f"{version.name} lacks {len(missing):,} of the drawn items: {listing(missing, 5)}."
    if 2 * len(missing) > len(keys):
        raise InputError(
            cause,
            place=version.source.place,
            fix="Check that this is the same benchmark, and the right column for --parallel.",
        )
    if missing:
        warn(f"{cause} {consequence}")


def _sample_of(
    version: Version,
    common_keys: Collection[str],
    drawn_keys: Sequence[str],
    fields_by_key: Mapping[str, Fields],
    default_seed: int,
) -> Sample:
    frame = [key for key in version.row_by_key if key in common_keys]
    keys = [key for key in drawn_keys if key in fields_by_key]
    rows = DrawnRows(
        items=tuple(Item.from_row(version.row_by_key[key], fields_by_key[key]) for key in keys),
        source_rows=version.source_rows,
        population=population_of(version.name, version.recipe, len(frame)),
        strata=_strata(version, frame),
        drawn_strata=_strata(version, keys),
    )
    recipe = version.recipe
    sample = finish_sample(
        version.name, recipe, version.source, version.identity, rows, default_seed
    )
    manifest = replace(
        sample.manifest, parallel=recipe.parallel, parallel_set=recipe.parallel_set, keys=keys
    )
    return replace(sample, manifest=manifest)


def _with_originals(
    sample: Sample, original: Version, fields_by_key: Mapping[str, Fields]
) -> tuple[Sample, tuple[Original, ...]]:
    identity = {"location": original.recipe.source, **original.identity()}
    if original.recipe.where:
        identity["where"] = original.recipe.where[0]
    originals = tuple(
        Original(item.row, fields_by_key[key])
        for item, key in zip(sample.items, sample.manifest.keys, strict=True)
        if key in fields_by_key
    )
    return replace(sample, manifest=replace(sample.manifest, original=identity)), originals
