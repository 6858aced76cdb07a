"""Drawing one benchmark's sample by its recipe."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from qa_audit.audit.drawing.exclusion import Exclusion
from qa_audit.audit.drawing.suspects import SuspectsDesign
from qa_audit.audit.sources import Identity
from qa_audit.model.conditions import Condition
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import parse_if_printed
from qa_audit.model.items import Item, Manifest, Sample
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.parameters import check_seed
from qa_audit.readers.benchmarks.passages import holds_passages
from qa_audit.readers.benchmarks.source import Source
from qa_audit.sampling.draw import RULE, SMALL_SAMPLE, draw, sample_size, widest_margin
from qa_audit.sampling.strata import stratified_draw
from qa_audit.sampling.where import matching_rows
from qa_audit.workspace.config import Recipe

# The largest share of a benchmark that may be in strata that get no item.
_MAX_MISSED_SHARE = 0.25


def check_recipe(name: str, recipe: Recipe) -> None:
    """Raise an InputError if the settings for the sample's size contradict each other."""
    if recipe.all and recipe.n is not None:
        raise InputError("--all and --n exclude each other.", place=name, fix="Remove one of them.")
    if recipe.all and recipe.stratify:
        raise InputError(
            "--all takes every row, so there is no draw for --stratify to change.",
            place=name,
            fix="Remove one of them.",
        )
    if recipe.suspects and (recipe.all or recipe.stratify or recipe.parallel_set):
        other = "--all" if recipe.all else "--stratify"
        raise InputError(
            f"--suspects cannot be combined with "
            f"{'--parallel or --original' if recipe.parallel_set else other}, since each "
            "chooses the items in its own way.",
            place=name,
            fix="Remove one of them. To have both samples, give the second another --name.",
        )
    if recipe.n is not None and recipe.n < 1:
        raise InputError(
            f"--n is {recipe.n}, but a sample needs at least one item.",
            place=name,
            fix="Give --n a number from 1 up.",
        )
    if recipe.population is not None and not recipe.all:
        raise InputError(
            "--population is for a file that is already a sample.",
            place=name,
            fix="If this file is a sample, add --all. If it is not, leave out --population.",
        )


@dataclass(frozen=True)
class DrawnRows:
    items: tuple[Item, ...]
    source_rows: int
    population: int
    # The stratum of each row that could be drawn, and of each that was. Both may be empty.
    strata: Sequence[str]
    drawn_strata: Sequence[str]


def draw_sample(
    name: str,
    recipe: Recipe,
    source: Source,
    identity: Callable[[], Identity],
    default_seed: int,
    exclusion: Exclusion,
    design: SuspectsDesign | None = None,
) -> Sample:
    """Draw a benchmark's items, and return them with their manifest."""
    progress(f"Reading {name}")
    rows, source_rows, strata = _eligible_rows(name, recipe, source)
    population = population_of(name, recipe, len(rows))
    if design:
        strata = design.strata_of(rows)
    progress(f"Taking the sample from {name}")
    skipped: set[int] = set()
    # Only the rows that are drawn are read, so excluded items are found draw by draw.
    while True:
        if design:
            size = recipe.n or sample_size(population)
            positions = design.choose_positions(rows, strata, size, skipped)
        else:
            positions = choose_positions(
                recipe, len(rows), population, strata, default_seed, skipped
            )
        drawn_rows = [rows[position] for position in positions]
        items = tuple(map(Item.from_row, drawn_rows, source.take(drawn_rows)))
        excluded = {
            position
            for position, item in zip(positions, items, strict=True)
            if exclusion.covers(item.fields)
        }
        if not excluded:
            break
        skipped |= excluded
    drawn_strata = [strata[position] for position in positions] if strata else []
    drawn = DrawnRows(items, source_rows, population, strata, drawn_strata)
    if design:
        design.check_every_stratum_is_drawn(name, strata, drawn_strata)
    sample = finish_sample(name, recipe, source, identity, drawn, default_seed)
    if design:
        manifest = replace(sample.manifest, signal=design.ranking.signal, item_strata=drawn_strata)
        return replace(sample, manifest=manifest)
    return sample


def choose_positions(
    recipe: Recipe,
    row_count: int,
    population: int,
    strata: Sequence[str],
    default_seed: int,
    skipped: Collection[int],
) -> list[int]:
    """Return the positions of the rows to take, in the order drawn."""
    if len(skipped) == row_count:
        raise InputError(
            "No item is left to draw, because --exclude keeps them all out.",
            fix="Leave out --exclude, or use a smaller pilot.",
        )
    seed = _seed(recipe, default_seed)
    if seed is None:
        return [position for position in range(row_count) if position not in skipped]
    size = recipe.n or sample_size(population)
    if strata:
        return stratified_draw(strata, size, seed, skipped)
    return draw(row_count, size, seed, skipped)


def _seed(recipe: Recipe, default_seed: int) -> int | None:
    if recipe.all:
        return None
    return check_seed(default_seed if recipe.seed is None else recipe.seed)


def finish_sample(
    name: str,
    recipe: Recipe,
    source: Source,
    identity: Callable[[], Identity],
    drawn: DrawnRows,
    default_seed: int,
) -> Sample:
    """Say what was read and drawn, and add the manifest."""
    items = drawn.items
    _warn_about_size(name, recipe, len(items), drawn.population)
    columns = list(dict.fromkeys(column for item in items for column in item.fields))
    _check_column_names(columns, source.place)
    note(f"{name}: read {count(drawn.source_rows, 'row')} with the columns {listing(columns, 30)}.")
    if recipe.item_per is None:
        _warn_about_passages(name, items)
    rule = "fixed-n" if recipe.n else RULE
    manifest = Manifest(
        name=name,
        source={"location": recipe.source, **identity()},
        where=list(recipe.where),
        source_rows=drawn.source_rows,
        population=drawn.population,
        items=len(items),
        rule="all" if recipe.all else rule,
        seed=_seed(recipe, default_seed),
        stratify=recipe.stratify,
        strata=_describe_strata(name, drawn.strata, drawn.drawn_strata),
        class_names=source.class_names,
        encoding=source.encoding,
        excluded=list(recipe.exclude),
    )
    return Sample(manifest, items)


def _eligible_rows(
    name: str, recipe: Recipe, source: Source
) -> tuple[Sequence[int], int, list[str]]:
    """Return the rows that meet --where, the number of all rows, and each kept row's stratum."""
    conditions = [Condition.parse(text) for text in recipe.where]
    rows: Sequence[int]
    strata: list[str] = []
    if conditions or recipe.stratify:
        rows, total, strata = matching_rows(source, conditions, recipe.stratify)
    else:
        total = source.count()
        rows = range(total)
    if not total:
        raise InputError(
            "There are no rows.", place=source.place, fix="Check that this is the right file."
        )
    if not rows:
        raise InputError(
            f"None of the {count(total, 'row')} meets --where.",
            place=source.place,
            fix="Check the spelling. Values are compared exactly, and capital letters matter.",
        )
    if conditions:
        note(f"{name}: {len(rows):,} of {count(total, 'row')} meet --where.")
    return rows, total, strata


def population_of(name: str, recipe: Recipe, row_count: int) -> int:
    if recipe.population is None:
        return row_count
    if recipe.population < row_count:
        raise InputError(
            f"--population is {recipe.population:,}, but the sample has {count(row_count, 'row')}.",
            place=name,
            fix="Give the size of the whole benchmark.",
        )
    return recipe.population


def _check_column_names(columns: Sequence[str], place: str) -> None:
    for column in columns:
        # JSON can spell half of a surrogate pair, but qa-audit.toml cannot hold one.
        if any("\ud800" <= character <= "\udfff" for character in column):
            raise InputError(
                f"The column name {column!a} is not valid Unicode.",
                place=place,
                fix="Rename the column.",
            )


def _warn_about_passages(name: str, items: Sequence[Item]) -> None:
    """Warn if rows still hold several questions, as they do in a format that cannot be split."""
    rows = [
        {key: parse_if_printed(value) for key, value in item.fields.items()} for item in items[:100]
    ]
    # CoQA's turns depend on each other, so they are not split.
    has_turns = any(isinstance(row.get("questions"), list | dict) for row in rows)
    if has_turns or holds_passages(rows):
        warn(
            f"{name}: a row holds a passage with its questions, so N counts passages, and each "
            "gets one label. To audit each question, sample a file that has a row for each."
        )


def _warn_about_size(name: str, recipe: Recipe, size: int, population: int) -> None:
    if recipe.n is not None and recipe.n > population:
        warn(f"{name} has only {count(population, 'item')}, so all are drawn.")
    if recipe.all and recipe.population is None:
        note(
            f"{name}: taking these {count(population, 'row')} as the whole benchmark. "
            "If they are a sample of a larger one, give its size with --population."
        )
    elif recipe.n is not None and size < recipe.n:
        warn(f"{name}: only {count(size, 'item')} could be drawn.")


def warn_if_small(name: str, recipe: Recipe, size: int, population: int) -> None:
    if size < min(SMALL_SAMPLE, population):
        advice = "" if recipe.all else f" To draw more, give --n {min(population, 100)}."
        warn(
            f"{name}: a sample of {count(size, 'item')} is too small to say much. A label's share "
            f"may be off by {widest_margin(size) * 100:.0f} percentage points, and agreement "
            f"(alpha) by more.{advice}"
        )
    elif size < SMALL_SAMPLE:
        warn(
            f"{name}: with {count(size, 'item')}, the benchmark is too small to say much about "
            "agreement."
        )


def _describe_strata(
    name: str, strata: Sequence[str], drawn_strata: Sequence[str]
) -> dict[str, dict[str, int]]:
    """Return each stratum's size and number of drawn items, and report strata that got none."""
    if not strata:
        return {}
    sizes = Counter(strata)
    drawn = Counter(drawn_strata)
    missed = sorted(sizes.keys() - drawn.keys())
    missed_share = sum(sizes[stratum] for stratum in missed) / len(strata)
    if missed_share > _MAX_MISSED_SHARE:
        raise InputError(
            f"There are {len(sizes):,} strata for {count(len(drawn_strata), 'item')}, so "
            f"{missed_share:.0%} of the benchmark could never be drawn.",
            place=name,
            fix="Raise --n, or stratify by a column with fewer values.",
        )
    if missed:
        warn(
            f"{name}: these strata are too small to get an item, so the results will not describe "
            f"them: {listing(missed)} ({missed_share:.1%} of the benchmark). To include them, "
            "give a larger --n."
        )
    return {
        stratum: {"population": sizes[stratum], "items": drawn[stratum]}
        for stratum in sorted(sizes)
    }
