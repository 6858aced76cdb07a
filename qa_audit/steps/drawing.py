"""Drawing one benchmark's sample by its recipe, and working out how to show it."""

from dataclasses import replace
from itertools import islice

from qa_audit.model.errors import InputError, count
from qa_audit.model.fields import lookup
from qa_audit.model.items import Item, Manifest, Sample
from qa_audit.model.notices import note, progress, warn
from qa_audit.model.results import check_seed
from qa_audit.model.view import Layout
from qa_audit.readers.source import Source, as_json
from qa_audit.sampling.draw import RULE, SMALL_SAMPLE, draw, sample_size, widest_margin
from qa_audit.sampling.where import Condition, matching_rows
from qa_audit.views.options import gold_positions, settle_keys
from qa_audit.views.recognise import recognise
from qa_audit.workspace.config import Recipe

_KEY_EVIDENCE = 20_000


def check_recipe(name: str, recipe: Recipe) -> None:
    if recipe.all and recipe.n is not None:
        raise InputError("--all and --n exclude each other.", place=name, fix="Give one of them.")
    if recipe.n is not None and recipe.n < 1:
        raise InputError(f"--n is {recipe.n}.", place=name, fix="Draw at least one item.")
    if recipe.population is not None and not recipe.all:
        raise InputError(
            "--population is for a file that is already a sample.",
            place=name,
            fix="Add --all, or leave it out and the rows are counted.",
        )


def draw_sample(name: str, recipe: Recipe, source: Source, default_seed: int) -> Sample:
    conditions = [Condition.parse(text) for text in recipe.where]
    progress(f"Reading {name}")
    rows, total = matching_rows(source.rows(), conditions)
    if not rows:
        raise InputError(
            f"None of the {count(total, 'row')} meets --where." if total else "There are no rows.",
            place=recipe.source,
            fix="Values are compared exactly, letter case included."
            if total
            else "Check the file.",
        )
    population = len(rows) if recipe.population is None else recipe.population
    if population < len(rows):
        raise InputError(
            f"--population is {population:,}, but the sample has {count(len(rows), 'row')}.",
            place=name,
            fix="Give the size of the whole benchmark.",
        )
    if conditions:
        note(f"{name}: {len(rows):,} of {count(total, 'row')} meet --where.")
    seed = None
    if not recipe.all:
        seed = check_seed(default_seed if recipe.seed is None else recipe.seed)
        if recipe.n is not None and recipe.n > population:
            warn(f"{name} has only {count(population, 'item')}, so all are drawn.")
        rows = [rows[at] for at in draw(population, recipe.n or sample_size(population), seed)]
    elif recipe.population is None:
        note(
            f"{name}: taking these {count(population, 'row')} as the whole benchmark. "
            "If they are a sample of a larger one, give its size with --population."
        )
    if len(rows) < min(SMALL_SAMPLE, population):
        warn(
            f"{name}: a sample of {count(len(rows), 'item')} is too small to say much. A share may "
            f"be off by {widest_margin(len(rows)) * 100:.0f} points, and alpha by more."
            + ("" if recipe.all else f" Consider --n {min(population, 100)}.")
        )
    elif len(rows) < SMALL_SAMPLE:
        warn(
            f"{name}: {count(len(rows), 'item')} is too small a number to say much about agreement."
        )
    manifest = Manifest(
        name=name,
        source={"location": recipe.source, **source.identity},
        where=list(recipe.where),
        source_rows=total,
        population=population,
        items=len(rows),
        rule="all" if recipe.all else "fixed-n" if recipe.n else RULE,
        seed=seed,
        class_names=source.class_names,
    )
    items = tuple(map(Item.from_row, rows, source.take(rows)))
    for column in {column for item in items for column in item.fields}:
        if any("\ud800" <= character <= "\udfff" for character in column):
            raise InputError(
                f"The column name {column!a} is not valid Unicode.",
                place=recipe.source,
                fix="Rename it.",
            )
    return Sample(manifest, items)


def layout_for(sample: Sample, source: Source, configured: Layout | None) -> Layout:
    """The configured layout, else the recognised one, with its keys settled if the data can."""
    rows = [item.fields for item in sample.items]
    layout = configured or recognise(rows, sample.manifest.class_names)
    if not layout.keys_unsettled:
        seen = settle_keys(rows, layout) if layout.options and layout.answer else None
        other = replace(layout, keys=seen)
        if seen and any(gold_positions(row, layout) != gold_positions(row, other) for row in rows):
            warn(
                f"{sample.manifest.name}: the keys are set to {layout.keys}, but these items look "
                f"like {seen}. If so, the wrong options are marked: sample again with --keys "
                f"{seen}."
            )
        return layout
    conditions = [Condition.parse(text) for text in sample.manifest.where]
    counted = (
        as_json(fields)
        for row, fields in enumerate(source.rows())
        if all(c.holds(lookup(fields, c.path), row) for c in conditions)
    )
    # A handful of items can mislead, so the rest of the benchmark has a say.
    keys = settle_keys(rows, layout) if len(rows) >= SMALL_SAMPLE else None
    return replace(layout, keys=keys or settle_keys(islice(counted, _KEY_EVIDENCE), layout))
