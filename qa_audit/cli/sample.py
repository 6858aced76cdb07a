"""The commands `init` and `sample`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rich.prompt import Prompt
from typer import Argument, Option

import qa_audit
from qa_audit.cli import options
from qa_audit.cli.item import print_item
from qa_audit.cli.options import Construction, Json, WorkspaceDir
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import can_ask, console, run, say, text
from qa_audit.model.errors import command_line, listing
from qa_audit.model.suspects import STRATUM_TITLES

if TYPE_CHECKING:
    from qa_audit.model.outcomes.sampled import SampledBenchmark, SampleResult
    from qa_audit.steps.init import InitResult

_LANGUAGES = "Several languages"
_ROUNDS = "Rounds"
_BUILDING = "Building a benchmark"
_KEY_DESCRIPTIONS = {
    "letters": "letters",
    "from-0": "counted from 0",
    "from-1": "counted from 1",
    "labels": "the options' own labels",
    "text": "the option's text",
    "one-hot": "a 0 or 1 for each option",
}


def init(
    folder: Annotated[
        Path | None,
        Argument(metavar="DIR", help="The folder for the workspace. By default, the current one."),
    ] = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Make a workspace, with guidelines that you can edit."""
    run(lambda: qa_audit.init(folder or workspace or "."), _show_init, json)


def _show_init(result: "InitResult") -> None:
    if result.created:
        say(f"Made a workspace in {result.workspace}.")
    else:
        say(f"There is already a workspace in {result.workspace}.")
    say("Next: read the files in guidelines/, then run `qa-audit sample FILE` in the workspace.")


def sample(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="SOURCE",
            help="A file, a folder, a pattern of files in quotes, a Hugging Face dataset's id, or "
            "the name of a benchmark. By default, all benchmarks in qa-audit.toml.",
        ),
    ] = None,
    name: Annotated[
        str | None,
        Option(
            "--name",
            metavar="NAME",
            help="The benchmark's name. By default, the file's name without its ending.",
        ),
    ] = None,
    n: Annotated[int | None, Option("--n", metavar="N", help="Draw this many items.")] = None,
    seed: Annotated[
        int | None,
        Option(metavar="N", help="The seed of the draw. By default, the workspace's seed (1944)."),
    ] = None,
    all_rows: Annotated[
        bool, Option("--all", help="Take every row, because the file is already a sample.")
    ] = False,
    population: Annotated[
        int | None, Option(metavar="N", help="With --all, the size of the whole benchmark.")
    ] = None,
    where: options.Where = None,
    keys: options.Keys = None,
    answers: options.Answers = None,
    construction: Construction = None,
    title: options.Title = None,
    language: Annotated[
        list[str] | None,
        Option(
            metavar="TAG",
            help="The language, such as de. Give it once for all sources, or once for each.",
            rich_help_panel=_LANGUAGES,
        ),
    ] = None,
    parallel: Annotated[
        str | None,
        Option(
            metavar="KEY",
            help="Draw the same items in every language. KEY is the column that identifies an "
            "item, or the word row.",
            rich_help_panel=_LANGUAGES,
        ),
    ] = None,
    language_column: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="With --parallel, the column that says which language a row is in.",
            rich_help_panel=_LANGUAGES,
        ),
    ] = None,
    original: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Show the text that was translated beside each item. Name a file, or a "
            "configuration or a language of the source.",
            rich_help_panel=_LANGUAGES,
        ),
    ] = None,
    pilot: Annotated[
        bool,
        Option(
            "--pilot",
            help="Mark a trial sample, which stays out of the paper's results.",
            rich_help_panel=_ROUNDS,
        ),
    ] = False,
    exclude: Annotated[
        list[str] | None,
        Option(
            metavar="BENCHMARK",
            help="Do not draw the items of this benchmark or parallel set. You can repeat it.",
            rich_help_panel=_ROUNDS,
        ),
    ] = None,
    stratify: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="Give each value of this column its proportional share of the sample.",
        ),
    ] = None,
    suspects: Annotated[
        list[str] | None,
        Option(
            metavar="RESULTS",
            help="Draw more of the items that these models' results, or a table of row,score, "
            "speak against. The results stay unbiased. You can repeat it.",
        ),
    ] = None,
    task: Annotated[
        str | None,
        Option(
            "--task",
            metavar="TASK",
            help="Build a benchmark from these texts: spans, in which people mark entities, or "
            "questions, which they write and answer.",
            rich_help_panel=_BUILDING,
        ),
    ] = None,
    tags: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="The tags for spans, such as PER,ORG,LOC.",
            rich_help_panel=_BUILDING,
        ),
    ] = None,
    wrong_options: Annotated[
        bool | None,
        Option(
            "--wrong-options/--no-wrong-options",
            help="Have three wrong options written for each answered question.",
            show_default=False,
            rich_help_panel=_BUILDING,
        ),
    ] = None,
    field: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="With --task, the column that holds the text.",
            rich_help_panel=_BUILDING,
        ),
    ] = None,
    media_folder: options.MediaFolder = None,
    allow_broken_media: Annotated[
        bool,
        Option(
            "--allow-broken-media",
            help="Draw items whose picture or sound is missing or damaged, and tell annotators so.",
            rich_help_panel=options.MEDIA,
        ),
    ] = False,
    sheet: options.OneSheet = None,
    encoding: options.Encoding = None,
    delimiter: options.Delimiter = None,
    header: options.Header = None,
    skip_rows: options.SkipRows = None,
    item_per: options.ItemPer = None,
    config: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="The dataset's configuration. With --parallel, repeat it for each language.",
            rich_help_panel=options.HUB,
        ),
    ] = None,
    split: options.Split = None,
    revision: options.Revision = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Draw 250 items from each benchmark, or 10% of a small one."""
    result = run(
        lambda: qa_audit.sample(
            sources or (),
            workspace=workspace,
            name=name,
            seed=seed,
            n=n,
            all_rows=all_rows,
            population=population,
            where=where or (),
            config=config,
            split=split,
            revision=revision,
            keys=keys,
            stratify=stratify,
            sheet=sheet,
            encoding=encoding,
            delimiter=delimiter,
            header=header,
            skip_rows=skip_rows,
            item_per=item_per,
            answers=answers,
            construction=construction,
            title=title,
            language=language or (),
            parallel=parallel,
            language_column=language_column,
            original=original,
            pilot=pilot,
            exclude=exclude or (),
            suspects=suspects or (),
            task=task,
            tags=tags or (),
            wrong_options=wrong_options,
            field=field,
            media_folder=media_folder,
            allow_broken_media=allow_broken_media,
        ),
        lambda result: _show_sample(result, workspace),
        json,
    )
    if json:
        return
    for benchmark in result.benchmarks:
        if benchmark.needs_keys and can_ask():
            _ask_keys(benchmark.name, workspace)
    if teamless := _without_a_team(workspace):
        start = "" if _has_a_server(workspace) else "`qa-audit server start`, then "
        push = command_line(["qa-audit", "push", teamless, "--team", "EMAIL", "--team", "EMAIL"])
        say(f"Next: {start}`{push}`, and the same for each other language.")
        return
    if _has_a_server(workspace):
        say("Next: `qa-audit push`.")
        return
    if _has_a_team(workspace):
        say("Next: `qa-audit status` says what is left to do.")
        return
    say("Next: `qa-audit server start`, then `qa-audit push --annotator EMAIL --annotator EMAIL`.")
    if not any(benchmark.task for benchmark in result.benchmarks):
        say("To work in spreadsheets, with no server: `qa-audit push --sheets --annotator NAME`.")


def _without_a_team(workspace: Path | None) -> str | None:
    from qa_audit.campaign.language_teams import benchmarks_without_speakers
    from qa_audit.workspace.config import read_config
    from qa_audit.workspace.paths import Workspace

    space = Workspace.open(workspace)
    return next(iter(benchmarks_without_speakers(space, read_config(space))), None)


def _has_a_team(workspace: Path | None) -> bool:
    from qa_audit.workspace.config import read_config
    from qa_audit.workspace.paths import Workspace

    return bool(read_config(Workspace.open(workspace)).all_annotators)


def _has_a_server(workspace: Path | None) -> bool:
    from qa_audit.workspace.paths import Workspace
    from qa_audit.workspace.projects import was_pushed_to_a_server

    return was_pushed_to_a_server(Workspace.open(workspace))


def _ask_keys(name: str, workspace: Path | None) -> None:
    keys = Prompt.ask(
        text(f"How do the answer keys of {name} point to its options?"),
        choices=["from-0", "from-1", "letters", "text", "later"],
        default="later",
        console=console(stderr=True),
    )
    if keys != "later":
        run(
            lambda: qa_audit.sample(name, workspace=workspace, keys=keys),
            lambda result: _show_sample(result, workspace),
            False,
        )


def _describe_view(view: dict[str, Any]) -> str:
    """Return a line that says which columns fill each part of a view."""
    descriptions = []
    for part, value in view.items():
        if part == "keys":
            descriptions.append(f"keys: {_KEY_DESCRIPTIONS[value]}")
        elif part == "hide":
            descriptions.append(f"hidden from annotators: {listing(value, 5)}")
        elif part != "kind":
            columns = value if isinstance(value, str) else ", ".join(value)
            descriptions.append(f"{part}: {columns}")
    return "; ".join(descriptions)


def _show_strata(benchmark: "SampledBenchmark") -> None:
    say(f"The items of {benchmark.name} are ranked by {benchmark.signal}.")
    rows = [
        (title, stratum["population"], stratum["items"])
        for name, title in STRATUM_TITLES.items()
        if (stratum := benchmark.suspects.get(name))
    ]
    print_table(["Suspects", "N", "n"], rows)
    say()


def _show_sample(result: "SampleResult", workspace: Path | None) -> None:
    # This is imported late, like every step, so that `--help` stays quick.
    from qa_audit.steps.preview import first_item

    if not result.benchmarks:
        return
    headers = ["Benchmark", "N", "n", "Shown as", "Sample"]
    rows = [
        [row.name, row.population, row.items, row.task or row.view["kind"], row.change]
        for row in result.benchmarks
    ]
    if any(benchmark.language for benchmark in result.benchmarks):
        headers.append("Language")
        for row, benchmark in zip(rows, result.benchmarks, strict=True):
            row.append(benchmark.language or "")
    print_table(headers, rows, left=(0, 3, 4, 5))
    say()
    names_by_set: dict[str, list[str]] = {}
    for benchmark in result.benchmarks:
        if benchmark.parallel_set:
            names_by_set.setdefault(benchmark.parallel_set, []).append(benchmark.name)
        if benchmark.signal:
            _show_strata(benchmark)
        say(f"{benchmark.name} — {_describe_view(benchmark.view)}", "dim")
        if preview := first_item(benchmark.name, workspace):
            row_number, view = preview
            say(f"Annotators will see row {row_number} like this:")
            print_item(view)
            say()
    for set_name, names in names_by_set.items():
        if len(names) > 1:
            say(f"The parallel set {set_name} has the same items in {listing(names, 50)}.")
    say("If annotators should see other columns, edit the benchmark's `view` in qa-audit.toml.")
