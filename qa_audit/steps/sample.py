"""`sample`: draw items from benchmarks and store them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from qa_audit.audit.answers import answers_location
from qa_audit.audit.draw import check_recipe, draw_sample
from qa_audit.audit.item_view import check_view_spec, choose_view_spec, warn_about_keys
from qa_audit.audit.recipes import choose_recipes
from qa_audit.audit.redraw import (
    classify_change,
    source_has_changed,
    with_stored_items,
    with_stored_unit,
)
from qa_audit.audit.sources import open_source, stored_manifest
from qa_audit.model.arguments import as_tuple, check_choice
from qa_audit.model.errors import AuditError, InputError, count, listing
from qa_audit.model.items import Manifest, Sample
from qa_audit.model.notices import warn
from qa_audit.model.record import Record
from qa_audit.model.results import CONSTRUCTIONS, DEFAULT_SEED
from qa_audit.model.scale import DEFAULT_SCALE
from qa_audit.model.view import KEY_STYLES, KeyStyle, ViewSpec
from qa_audit.views.check import view_spec_fault
from qa_audit.workspace.config import Config, Recipe, read_config
from qa_audit.workspace.editing import record_benchmark, record_description
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use
from qa_audit.workspace.samples import write_sample


@dataclass(frozen=True)
class SampledBenchmark:
    """One benchmark's sample, as `sample` stored it."""

    name: str
    population: int
    items: int
    # The source's rows that were drawn, numbered from 0.
    rows: tuple[int, ...]
    # One of: new, unchanged, updated (the same items with another manifest), extended, replaced.
    change: str
    view: dict[str, Any]
    # True if the user must still say how the answer keys point to the options.
    needs_keys: bool


@dataclass(frozen=True)
class FailedSource:
    """A source that could not be sampled, and the parts of its error."""

    # The benchmark's name, or what was typed if the source was not found.
    name: str
    cause: str
    place: str | None
    fix: str | None
    suggestions: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class SampleResult(Record):
    """What `sample` stored."""

    benchmarks: tuple[SampledBenchmark, ...]
    failed: tuple[FailedSource, ...] = ()


@dataclass(frozen=True)
class _Draft:
    """A sample that is drawn, but not yet stored."""

    recipe: Recipe
    sample: Sample
    view: ViewSpec
    earlier_manifest: Manifest | None


def sample(
    sources: str | Path | Sequence[str | Path] = (),
    *,
    workspace: str | Path | None = None,
    name: str | None = None,
    seed: int | None = None,
    n: int | None = None,
    all_rows: bool = False,
    population: int | None = None,
    where: str | Sequence[str] = (),
    config: str | None = None,
    split: str | None = None,
    revision: str | None = None,
    keys: str | None = None,
    construction: str | None = None,
    stratify: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    item_per: str | None = None,
    answers: str | Path | None = None,
) -> SampleResult:
    """Draw a random sample of each benchmark, and store it in the workspace.

    If one of several sources fails, the others are stored, and then an error is raised. That
    error's `result` lists the stored `benchmarks` and the `failed` sources.

    Args:
        sources: Files, folders, patterns, or hub ids or addresses. The name of a benchmark in
            qa-audit.toml draws it again with its stored settings. By default, all of those are
            drawn again.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards, and made in the current folder if there is none.
        name: The benchmark's name. By default, the file's name without its ending, or a hub
            dataset's name with its configuration and split.
        seed: The seed of the draw. By default, the workspace's seed.
        n: How many items to draw. By default 250, or 10% of a benchmark of up to 2,500 items.
        all_rows: Take every row, because the file is already a sample.
        population: With `all_rows`, the size of the whole benchmark.
        where: Conditions that a row must meet, such as "language=is".
        config: The configuration of a Hugging Face dataset.
        split: The split of a dataset, a folder or a JSON file, such as "test".
        revision: The branch, tag or commit of a dataset on the hub. Without it, a dataset that
            was sampled before stays at the commit that was sampled.
        keys: How the answer key points to an option, such as "letters" or "from-0".
        construction: How the benchmark was made, such as "synthetic".
        stratify: A column. Each of its values gets its proportional share of the sample.
        sheet: The sheet to read from a workbook.
        encoding: The encoding of a text file. By default it is detected.
        delimiter: The character between a table's cells. By default it is detected.
        header: Whether a table's first row holds column names. By default it is detected.
        skip_rows: How many rows stand above the table. By default it is detected.
        item_per: What one item is: a "line" of plain text, a "block" of lines that ends at an
            empty line, or a "passage" with all its questions.
        answers: A text file with each item's answer key on a line of its own, in the items' order.

    Returns:
        Each benchmark's size, drawn rows and view, and how its stored sample changed.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.sample("samples/reading/reading.jsonl", name="pilot", n=20)
        >>> pilot = result.benchmarks[0]
        >>> pilot.items, pilot.change, pilot.view["kind"]
        (20, 'new', 'question-answering')
    """
    check_choice("--keys", keys, KEY_STYLES)
    check_choice("--construction", construction, CONSTRUCTIONS)
    existing = Workspace.find(workspace)
    root = existing.root if existing else Path(workspace or ".").resolve()
    settings = read_config(existing) if existing else Config(DEFAULT_SEED, DEFAULT_SCALE, (), {})
    flags = Recipe(
        config=config,
        split=split,
        revision=revision,
        where=as_tuple(where),
        n=n,
        all=all_rows or None,
        population=population,
        seed=seed,
        stratify=stratify,
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        header=header,
        skip_rows=skip_rows,
        item_per=item_per,
        answers=answers_location(answers, root),
    )
    recipes, unusable_sources = choose_recipes(as_tuple(sources), name, flags, settings, root)
    errors: dict[str, AuditError] = dict(unusable_sources)
    drafts = []
    for benchmark, recipe in recipes.items():
        earlier_manifest = stored_manifest(existing, benchmark)
        stored = settings.benchmarks.get(benchmark)
        # A pasted address can name a revision too.
        moves = revision or (stored and recipe.revision not in (None, stored.recipe.revision))
        try:
            check_recipe(benchmark, recipe)
            recipe = with_stored_unit(existing, benchmark, recipe)
            source, identity = open_source(recipe, root, None if moves else earlier_manifest)
            drawn = draw_sample(benchmark, recipe, source, identity, settings.seed)
            configured_view = _configured_view(settings, recipe, drawn, earlier_manifest)
            view = choose_view_spec(drawn, source, configured_view)
            if keys and view.options:
                view = replace(view, keys=KeyStyle(keys))
            check_view_spec(view, drawn)
            drafts.append(_Draft(recipe, drawn, view, earlier_manifest))
        except AuditError as error:
            errors[benchmark] = error
        except OSError as error:
            fix = "Check the path and its permissions."
            errors[benchmark] = AuditError(
                f"{error.strerror or error}.", place=error.filename, fix=fix
            )
    benchmarks: tuple[SampledBenchmark, ...] = ()
    if drafts:
        benchmarks = _store_all(Workspace.open_or_create(workspace), drafts, construction, errors)
    if errors:
        raise _failure(benchmarks, errors)
    return SampleResult(benchmarks)


def _configured_view(
    config: Config, recipe: Recipe, drawn: Sample, earlier: Manifest | None
) -> ViewSpec | None:
    """Return the view from qa-audit.toml, if it can be used for this sample.

    A view that was written for other rows is kept only if it fits them, and without its keys.
    """
    stored = config.benchmarks.get(drawn.manifest.name)
    if stored is None or stored.view is None:
        return None
    no_size: dict[str, Any] = dict.fromkeys(("n", "all", "population", "seed", "stratify"))
    reads_same_rows = replace(stored.recipe, **no_size) == replace(recipe, **no_size)
    if earlier and earlier.source == drawn.manifest.source:
        # Release 0.1 found other rows in some files.
        reads_same_rows &= earlier.source_rows == drawn.manifest.source_rows
    if stored.recipe.source is None or reads_same_rows:
        return stored.view
    fits = view_spec_fault(stored.view, [item.fields for item in drawn.items]) is None
    return replace(stored.view, keys=None) if fits and stored.view.kind != "generic" else None


def _store_all(
    workspace: Workspace,
    drafts: Sequence[_Draft],
    construction: str | None,
    errors: dict[str, AuditError],
) -> tuple[SampledBenchmark, ...]:
    """Store the drafts. One that may not replace the stored sample is added to `errors`."""
    benchmarks = []
    with workspace.locked():
        for draft in drafts:
            name = draft.sample.manifest.name
            try:
                drawn = with_stored_items(workspace, draft.sample)
                change = classify_change(workspace, drawn)
            except AuditError as error:
                errors[name] = error
                continue
            benchmarks.append(_store(workspace, replace(draft, sample=drawn), change))
            record_description(workspace, name, construction=construction)
    return tuple(benchmarks)


def _failure(stored: tuple[SampledBenchmark, ...], errors: dict[str, AuditError]) -> AuditError:
    """Return one error that names each failed source, and holds what was stored."""
    total = len(stored) + len(errors)
    failed = tuple(
        FailedSource(
            source,
            error.cause,
            error.place,
            error.fix,
            tuple(tuple(suggestion.arguments) for suggestion in error.suggestions),
        )
        for source, error in errors.items()
    )
    if total == 1:
        (failure,) = errors.values()
    else:
        lines = [f"{len(errors)} of {total} sources could not be sampled."]
        for source, error in errors.items():
            message = str(error) if error.place == source else f"{source}: {error}"
            lines.append("- " + message.replace("\n", "\n  "))
        kept = (
            f"These are stored: {listing((benchmark.name for benchmark in stored), total)}. "
            if stored
            else ""
        )
        is_input = all(isinstance(error, InputError) for error in errors.values())
        failure = (InputError if is_input else AuditError)(
            "\n".join(lines), fix=f"{kept}Run `qa-audit sample` again for each source that failed."
        )
        failure.result = SampleResult(stored, failed)
    return failure


def _store(workspace: Workspace, draft: _Draft, change: str) -> SampledBenchmark:
    manifest = draft.sample.manifest
    name = manifest.name
    if is_in_use(workspace, name) and source_has_changed(workspace, manifest):
        warn(
            f"{name}: the source has changed, but the items that were already drawn have not. "
            "Their labels are kept, and now describe the new source of "
            f"{count(manifest.population, 'item')}."
        )
    if change != "unchanged":
        write_sample(workspace, draft.sample)
    # A manifest that records no encoding is not rewritten only to add one.
    elif draft.earlier_manifest != replace(manifest, encoding=None):
        change = "updated" if write_sample(workspace, draft.sample) else "unchanged"
    record_benchmark(workspace, name, draft.recipe, draft.view)
    if change == "replaced":
        warn(f"{name}: replaced the earlier sample, which was neither pushed nor rated.")
    warn_about_keys(draft.sample, draft.view)
    return SampledBenchmark(
        name=name,
        population=manifest.population,
        items=len(draft.sample.items),
        rows=tuple(item.row for item in draft.sample.items),
        change=change,
        view={part: value for part, value in asdict(draft.view).items() if value},
        needs_keys=draft.view.keys_unsettled,
    )
