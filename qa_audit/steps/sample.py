"""`sample`: draw items from benchmarks and store them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from qa_audit.audit.answers import answers_location
from qa_audit.audit.building.setup import TaskFlags, tags_in
from qa_audit.audit.drawing.drafts import Draft, Drafter
from qa_audit.audit.drawing.draw import warn_if_small
from qa_audit.audit.drawing.exclusion import warn_of_pilot_items
from qa_audit.audit.drawing.recipes import check_name, choose_recipes, languages_of_sources
from qa_audit.audit.drawing.redraw import classify_change, with_stored_items
from qa_audit.audit.drawing.sample_languages import languages_of_pilots, warn_of_changed_languages
from qa_audit.audit.drawing.second_version import warn_of_overlap
from qa_audit.audit.drawing.storing import store_draft
from qa_audit.audit.frame_sources import keeping_frames
from qa_audit.audit.item_view import warn_about_keys
from qa_audit.audit.media import media_folder_location
from qa_audit.audit.parallel.members import choose_members, with_whole_sets
from qa_audit.audit.parallel.names import ParallelRequest
from qa_audit.model.arguments import as_tuple, check_choice, check_title, refuse_flags
from qa_audit.model.errors import AuditError, InputError, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.outcomes.results import CONSTRUCTIONS
from qa_audit.model.outcomes.sampled import SampledBenchmark, SampleResult, sampling_error
from qa_audit.model.parameters import DEFAULT_SEED
from qa_audit.model.python_messages import python_api
from qa_audit.model.scale import DEFAULT_SCALE
from qa_audit.model.view import KEY_STYLES
from qa_audit.rankings.suspects.for_draw import signal_for_draw, stored_results
from qa_audit.readers.frames import Frame, Tables
from qa_audit.workspace.config import Config, Recipe, read_config
from qa_audit.workspace.editing import record_description
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.translations import start_words_file


@python_api
def sample(
    sources: Tables = (),
    *,
    workspace: str | Path | None = None,
    name: str | None = None,
    seed: int | None = None,
    n: int | None = None,
    all_rows: bool = False,
    population: int | None = None,
    where: str | Sequence[str] = (),
    config: str | Sequence[str] | None = None,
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
    title: str | None = None,
    language: str | Sequence[str] = (),
    parallel: str | None = None,
    language_column: str | None = None,
    original: str | Path | Frame | None = None,
    pilot: bool = False,
    exclude: str | Sequence[str] = (),
    suspects: Tables = (),
    media_folder: str | Path | None = None,
    allow_broken_media: bool = False,
    task: str | None = None,
    tags: str | Sequence[str] = (),
    wrong_options: bool | None = None,
    field: str | None = None,
) -> SampleResult:
    """Draw a random sample of each benchmark, and store it in the workspace.

    If one of several sources fails, the others are stored, and then an error is raised. That
    error's `result` lists the stored `benchmarks` and the `failed` sources.

    Args:
        sources: Files, folders, patterns, or hub ids or addresses. The name of a benchmark in
            qa-audit.toml draws it again with its stored settings. By default, all of those are
            drawn again. A DataFrame or a `datasets.Dataset` is saved in the workspace's folder
            sources/. To give several, name them in a dictionary.
        workspace: The workspace's folder. By default it is looked for from the current folder
            upwards, and made in the current folder if there is none.
        name: The benchmark's name. By default, the file's name without its ending, or a hub
            dataset's name with its configuration and split.
        seed: The seed of the draw. By default, the workspace's seed.
        n: How many items to draw. By default 250, or 10% of a benchmark of up to 2,500 items.
        all_rows: Take every row, because the file is already a sample.
        population: With `all_rows`, the size of the whole benchmark.
        where: Conditions that a row must meet, such as "language=is".
        config: The configuration of a Hugging Face dataset. With `parallel`, one for each language.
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
        title: A short name for tables and figures. Languages of one benchmark can share it.
        language: The language, such as "de": one for all sources, or one for each. For one
            source in several languages, those to sample.
        parallel: Draw the same items from all sources. This is the column that identifies an
            item in every language, several columns with commas between them, or "row".
        language_column: With `parallel`, the column that says which language a row is in.
        original: The text that was translated, to show beside each item. It is a source, or a
            configuration or a language of the first source.
        pilot: Mark a trial sample, which stays out of the paper's results.
        exclude: Benchmarks or parallel sets, such as a pilot, whose items are not drawn again.
        suspects: Models' results on each item, or a table of `row,score`. More items are drawn
            from the most suspect, and every result is weighted to undo that.
        media_folder: Where the paths of pictures and sounds start. By default, beside the source.
        allow_broken_media: Draw items whose picture or sound is missing or damaged, and tell
            the annotators so. By default, such an item is an error.
        task: Build a benchmark from the source's texts, in place of auditing it. With "spans",
            annotators mark entities. With "questions", they write and answer questions.
        tags: The tags of the task "spans", such as "PER,ORG,LOC".
        wrong_options: Whether each answered question also gets three wrong options.
        field: With `task`, the column that holds the text.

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
    task_flags = TaskFlags(task, tags_in(as_tuple(tags)), wrong_options, field)
    if task:
        refuse_flags(task, {"--pilot": pilot, "--construction": construction})
    existing = Workspace.find(workspace)
    root = existing.root if existing else Path(workspace or ".").resolve()
    settings = read_config(existing) if existing else Config(DEFAULT_SEED, DEFAULT_SCALE, (), {})
    with keeping_frames(root) as paths_of:
        locations = paths_of(sources)
        original_path = None if original is None else paths_of(original)[0]
        configs = as_tuple(config or ())
        flags = Recipe(
            config=configs[-1] if configs else None,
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
            media_folder=media_folder_location(media_folder, root),
            suspects=stored_results(paths_of(suspects, are_results=True), root),
            exclude=as_tuple(exclude),
            parallel=parallel,
            language_column=language_column,
        )
        check_name(name)
        errors: dict[str, AuditError] = {}
        if parallel or original_path or language_column:
            request = ParallelRequest(name, configs, as_tuple(language), original_path, pilot)
            recipes, languages = choose_members(locations, flags, request, settings, root)
        else:
            recipes, unusable = choose_recipes(locations, name, flags, settings, root, pilot=pilot)
            errors |= unusable
            languages = languages_of_sources(list(recipes), as_tuple(language), bool(unusable))
        _check_description(recipes, title, languages, is_named=bool(locations or name), pilot=pilot)
        if task_flags != TaskFlags() and not (locations or name) and len(recipes) > 1:
            raise InputError(
                "--task and its flags would change every benchmark in the workspace.",
                fix="Name the benchmarks or the sources that you mean.",
            )
        languages = languages_of_pilots(recipes, settings) | languages
        warn_of_changed_languages(existing, settings, languages)
        drafter = Drafter(
            existing,
            root,
            settings,
            keys,
            revision,
            partial(signal_for_draw, root, keys),
            allow_broken_media,
            task_flags,
        )
        draft_groups = []
        groups = with_whole_sets(recipes, settings, existing)
        for group in groups:
            try:
                draft_groups.append(drafter.draft(group))
            except AuditError as error:
                errors[listing(group)] = error
            except OSError as error:
                fix = "Check the path and its permissions."
                errors[listing(group)] = AuditError(
                    f"{error.strerror or error}.", place=error.filename, fix=fix
                )
        benchmarks: tuple[SampledBenchmark, ...] = ()
        if draft_groups:
            descriptions: dict[str, dict[str, str | bool | None]] = {
                benchmark: {
                    "construction": construction,
                    "title": title or _title_of_its_set(benchmark, recipe, settings),
                    "language": languages.get(benchmark),
                    "pilot": pilot,
                }
                for group in groups
                for benchmark, recipe in group.items()
            }
            space = Workspace.open_or_create(workspace)
            benchmarks = _store_all(space, draft_groups, descriptions, errors)
        if errors:
            raise sampling_error(benchmarks, errors)
        return SampleResult(benchmarks)


def _check_description(
    recipes: dict[str, Recipe],
    title: str | None,
    languages: dict[str, str],
    *,
    is_named: bool,
    pilot: bool,
) -> None:
    if (pilot or title or languages) and not is_named and len(recipes) > 1:
        raise InputError(
            "--pilot, --title and --language would change every benchmark in the workspace.",
            fix="Name the benchmarks or the sources that you mean.",
        )
    check_title(title)


def _title_of_its_set(name: str, recipe: Recipe, config: Config) -> str | None:
    """Return the title that a new language takes from the other languages of its parallel set."""
    if name in config.benchmarks or not recipe.parallel_set:
        return None
    members = config.parallel_members(recipe.parallel_set)
    titles = {config.benchmarks[member].title for member in members}
    return titles.pop() if len(titles) == 1 else None


def _store_all(
    workspace: Workspace,
    draft_groups: Sequence[Sequence[Draft]],
    descriptions: dict[str, dict[str, str | bool | None]],
    errors: dict[str, AuditError],
) -> tuple[SampledBenchmark, ...]:
    """Store the drafts. A group that may not replace its stored samples is added to `errors`."""
    stored: list[tuple[Draft, str]] = []
    with workspace.locked():
        for group in draft_groups:
            try:
                drafts = [replace(d, sample=with_stored_items(workspace, d.sample)) for d in group]
                changes = [classify_change(workspace, draft.sample) for draft in drafts]
            except AuditError as error:
                errors[listing(draft.sample.manifest.name for draft in group)] = error
                continue
            for draft, change in zip(drafts, changes, strict=True):
                name = draft.sample.manifest.name
                stored.append((draft, store_draft(workspace, draft, change)))
                record_description(workspace, name, **descriptions.get(name, {}))
        if not stored:
            return ()
        config = read_config(workspace)
        return tuple(_summary(workspace, config, draft, change) for draft, change in stored)


def _summary(workspace: Workspace, config: Config, draft: Draft, change: str) -> SampledBenchmark:
    """Warn of anything that is wrong with a stored sample, and describe it."""
    manifest = draft.sample.manifest
    name = manifest.name
    is_pilot = config.benchmarks[name].pilot
    if draft.task_flags.task:
        _describe_texts(draft)
    elif not is_pilot:
        warn_if_small(name, draft.recipe, manifest.items, manifest.population)
    if change != "unchanged":
        warn_of_pilot_items(workspace, config, draft.sample)
        warn_of_overlap(workspace, config, draft.sample)
    warn_about_keys(draft.sample, draft.view)
    start_words_file(workspace, config.language_of(name), config.scale)
    return SampledBenchmark(
        name=name,
        population=manifest.population,
        items=len(draft.sample.items),
        rows=tuple(item.row for item in draft.sample.items),
        change=change,
        view={part: value for part, value in asdict(draft.view).items() if value},
        needs_keys=draft.view.keys_unsettled,
        language=config.language_of(name),
        pilot=is_pilot,
        parallel_set=manifest.parallel_set,
        signal=manifest.signal,
        suspects=manifest.strata if manifest.signal else {},
        task=draft.task_flags.task,
    )


def _describe_texts(draft: Draft) -> None:
    # An audit does not wait for the tasks to load.
    from qa_audit.audit.building.draft_set import texts_of

    manifest = draft.sample.manifest
    texts = texts_of(draft.sample, draft.view)
    if empty := [item.row for item in draft.sample.items if not texts[item.item_id].text.strip()]:
        warn(f"{manifest.name}: these rows have no text: {listing(empty)}.")
    if manifest.items < manifest.population and draft.recipe.n is None:
        note(
            f"{manifest.name}: drew {manifest.items:,} of the {manifest.population:,} texts, "
            "as for an audit. To build from more of them, give --n or --all."
        )
