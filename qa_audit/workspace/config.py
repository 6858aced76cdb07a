"""Reads a workspace's settings from qa-audit.toml."""

from dataclasses import dataclass, field, fields, replace
from itertools import chain
from typing import Any

from qa_audit.model.assignment import Design
from qa_audit.model.building import BUILDING_TASKS, QUESTIONS
from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text
from qa_audit.model.languages import language_key, same_language
from qa_audit.model.outcomes.results import FAST_SECONDS
from qa_audit.model.parameters import check_seed
from qa_audit.model.scale import ErrorType, Scale
from qa_audit.model.suspects import DEFAULT_ALLOCATION
from qa_audit.model.view import ViewSpec
from qa_audit.workspace.config_file import (
    BenchmarkTable,
    LanguageTable,
    Recipe,
    ScaleTable,
    about_column,
    read_config_file,
    table_place,
)
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.renaming import check_renaming, former_names

__all__ = ["Benchmark", "Config", "Recipe", "read_config"]

_LONGEST_NAME = 120


@dataclass(frozen=True)
class Benchmark:
    """The settings of one benchmark."""

    recipe: Recipe
    view: ViewSpec | None
    construction: str | None
    # None if the benchmark follows the workspace's design.
    design: Design | None = None
    # The benchmark's row of the catalogue, with each value as text.
    about: dict[str, str] = field(default_factory=dict)
    # A short name for tables and figures.
    title: str | None = None
    language: str | None = None
    # A trial sample, which stays out of the paper's results.
    pilot: bool = False
    # These two are None if the benchmark follows its language's, or the workspace's.
    team: tuple[str, ...] | None = None
    adjudicator: str | None = None
    # The share of this benchmark's practice items that a newcomer must label rightly.
    pass_mark: float | None = None
    # Empty if the benchmark follows the workspace's.
    allocation: tuple[float, ...] = ()
    corrector: str | None = None
    verifier: str | None = None
    # "spans" or "questions" if speakers build the benchmark, and None if they audit it.
    task: str | None = None
    tags: tuple[str, ...] = ()
    wrong_options: bool = False


@dataclass(frozen=True)
class Config:
    """The settings of a workspace, with the defaults filled in."""

    seed: int
    scale: Scale
    annotators: tuple[str, ...]
    benchmarks: dict[str, Benchmark]
    note: str | None = None
    design: Design = field(default_factory=Design)
    blind: bool = False
    # The language of every benchmark that does not name one itself.
    language: str | None = None
    adjudicator: str | None = None
    fast_seconds: float = FAST_SECONDS
    # The present name of each benchmark that was renamed after a push, by its former name.
    former_names: dict[str, str] = field(default_factory=dict)
    languages: dict[str, LanguageTable] = field(default_factory=dict)
    comparisons: tuple[tuple[str, ...], ...] = ()
    allocation: tuple[float, ...] = DEFAULT_ALLOCATION

    @property
    def main_benchmarks(self) -> list[str]:
        """The names of the audited benchmarks that are not pilots."""
        return [name for name in self.audited if not self.benchmarks[name].pilot]

    @property
    def audited(self) -> list[str]:
        """The names of the benchmarks that get verdicts, unlike those that are being built."""
        return [name for name, benchmark in self.benchmarks.items() if not benchmark.task]

    @property
    def being_built(self) -> dict[str, str]:
        """The task of each benchmark that speakers are building."""
        tasks = {name: each.task for name, each in self.benchmarks.items() if each.task}
        return {name: task for name, task in tasks.items() if task in BUILDING_TASKS}

    def scale_of(self, benchmark: str) -> Scale:
        """Return what a benchmark's annotators choose from: the labels, or else its tags."""
        settings = self.benchmarks[benchmark]
        return Scale(settings.tags, ordered=False) if settings.task else self.scale

    def parallel_members(self, parallel_set: str) -> list[str]:
        return [
            name
            for name, benchmark in self.benchmarks.items()
            if benchmark.recipe.parallel_set == parallel_set
        ]

    def language_of(self, benchmark: str) -> str | None:
        settings = self.benchmarks[benchmark]
        return settings.language or settings.about.get("language") or self.language

    def language_table(self, language: str | None) -> tuple[str | None, LanguageTable]:
        """Return a language as the settings spell it, and its settings, which may be empty."""
        for spelling, table in self.languages.items():
            if same_language(spelling, language):
                return spelling, table
        return language, LanguageTable()

    def own_team(self, benchmark: str) -> tuple[str, ...] | None:
        """Return the team of a benchmark or of its language, or None if neither has one."""
        team = self.benchmarks[benchmark].team
        return self.language_table(self.language_of(benchmark))[1].team if team is None else team

    def team_of(self, benchmark: str) -> tuple[str, ...]:
        """Return who labels a benchmark: its own team, or else the workspace's annotators."""
        team = self.own_team(benchmark)
        return self.annotators if team is None else tuple(dict.fromkeys(team))

    def adjudicator_of(self, benchmark: str) -> str | None:
        language = self.language_of(benchmark)
        own = self.benchmarks[benchmark].adjudicator or self.language_table(language)[1].adjudicator
        return own or (None if self.needs_own_adjudicator(benchmark) else self.adjudicator)

    def practice_benchmark(self, benchmark: str) -> str | None:
        """Return the benchmark whose practice items newcomers to this one's language must pass."""
        if self.benchmarks[benchmark].task:
            return None
        language = self.language_of(benchmark)
        for name, settings in self.benchmarks.items():
            if settings.pass_mark is not None and same_language(self.language_of(name), language):
                return name
        return None

    def needs_own_adjudicator(self, benchmark: str) -> bool:
        """Return whether the workspace's adjudicator may not speak this team's language."""
        has_team = self.own_team(benchmark) is not None
        return has_team and not same_language(self.language_of(benchmark), self.language)

    @property
    def all_annotators(self) -> tuple[str, ...]:
        """The workspace's annotators, and the members of every team."""
        teams = [table.team for table in self._team_tables]
        return tuple(dict.fromkeys(chain(self.annotators, *filter(None, teams))))

    @property
    def all_adjudicators(self) -> tuple[str, ...]:
        names = [self.adjudicator, *(table.adjudicator for table in self._team_tables)]
        return tuple(dict.fromkeys(filter(None, names)))

    @property
    def all_menders(self) -> tuple[str, ...]:
        """Everyone who corrects items, or verifies corrections."""
        pairs = ((each.corrector, each.verifier) for each in self.benchmarks.values())
        return tuple(dict.fromkeys(filter(None, chain.from_iterable(pairs))))

    @property
    def _team_tables(self) -> list[LanguageTable | Benchmark]:
        return [*self.languages.values(), *self.benchmarks.values()]

    def with_benchmark(self, name: str, **changes: Any) -> "Config":
        benchmark = replace(self.benchmarks[name], **changes)
        return replace(self, benchmarks={**self.benchmarks, name: benchmark})

    def with_language(self, language: str, **changes: Any) -> "Config":
        spelling, table = self.language_table(language)
        tables = {**self.languages, spelling or language: replace(table, **changes)}
        return replace(self, languages=tables)

    def allocation_of(self, benchmark: str) -> tuple[float, ...]:
        """Return each stratum's share of a sample of suspects. The benchmark may be a new one."""
        own = self.benchmarks[benchmark].allocation if benchmark in self.benchmarks else ()
        shares = own or self.allocation
        return tuple(share / sum(shares) for share in shares)

    def design_of(self, benchmark: str) -> Design:
        """Return how a benchmark's sample is shared among the annotators."""
        if self.benchmarks[benchmark].task == QUESTIONS:
            return Design(raters_per_item=1)
        return self.benchmarks[benchmark].design or self.design

    def check_new_name(self, name: str, *others: str) -> None:
        """Refuse a benchmark name that cannot have a folder of its own.

        The name is compared with the workspace's benchmarks and with `others`. Letter case is
        ignored, because some file systems ignore it.
        """
        folder = folder_name(name)
        if not name.strip() or not name.isprintable() or len(folder.encode()) > _LONGEST_NAME:
            raise InputError(
                f"{name!r} cannot name a benchmark.",
                fix=f"Choose a name of 1 to {_LONGEST_NAME} printable characters.",
            )
        if name in self.former_names:
            raise InputError(
                f"The benchmark {self.former_names[name]} was pushed under the name {name}, which "
                "its projects and workbooks still carry.",
                fix=f"Give the other benchmark a name that is not {name}, so that their work "
                "cannot be mixed up.",
            )
        for other in (*self.benchmarks, *others):
            if other != name and folder_name(other).casefold() == folder.casefold():
                raise InputError(
                    f"The benchmarks {name} and {other} would share a folder.",
                    fix="Give one of them another name.",
                )


def read_config(workspace: Workspace) -> Config:
    """Return the workspace's settings, or raise InputError for the first one that is wrong."""
    settings = read_config_file(workspace.config)
    config = Config(
        seed=check_seed(settings.seed),
        scale=_build_scale(settings.scale, workspace),
        annotators=tuple(dict.fromkeys(settings.annotators)),
        benchmarks={name: _build_benchmark(table) for name, table in settings.benchmarks.items()},
        note=settings.note,
        design=settings.assignment,
        language=settings.language,
        blind=settings.blind,
        adjudicator=settings.adjudicator,
        fast_seconds=settings.fast_seconds,
        languages=settings.languages,
        comparisons=settings.comparisons,
        allocation=tuple(settings.allocation or DEFAULT_ALLOCATION),
    )
    if len(set(map(language_key, config.languages))) < len(config.languages):
        raise InputError(
            "A language has two tables, which are spelt differently.",
            place=table_place(workspace.config, ["languages"]),
            fix="Join them into one.",
        )
    for name in config.benchmarks:
        config.check_new_name(name)
    check_renaming(workspace, {name: table.recipe for name, table in config.benchmarks.items()})
    config = replace(config, former_names=former_names(workspace))
    for name in config.benchmarks.keys() & config.former_names.keys():
        config.check_new_name(name)
    return config


def _build_scale(table: ScaleTable, workspace: Workspace) -> Scale:
    if len(table.labels) < 2:
        raise InputError(
            "A scale needs two labels or more.",
            place=table_place(workspace.config, ["scale"]),
            fix="List them in `labels`, with the worst first.",
        )
    error_types: dict[str, ErrorType] = {}
    for group, names in table.error_types.items():
        for code, name in names.items():
            if code in error_types:
                raise InputError(
                    f"The error type {code} is in two groups.",
                    place=table_place(workspace.config, ["scale", "error_types"]),
                    fix="Give one of the two another code.",
                )
            error_types[code] = ErrorType(code, name, group)
    return Scale(table.labels, table.names, tuple(error_types.values()), ordered=table.ordered)


def _build_benchmark(table: BenchmarkTable) -> Benchmark:
    recipe = Recipe(**{setting.name: getattr(table, setting.name) for setting in fields(Recipe)})
    return Benchmark(
        # `all = false` means the same as leaving it out, so the two recipes must be equal.
        recipe=replace(recipe, all=recipe.all or None),
        view=table.view,
        construction=table.construction,
        design=table.assignment,
        about={about_column(key): _as_cell(value) for key, value in table.about.items()},
        title=table.title,
        language=table.language,
        pilot=table.pilot,
        team=table.team,
        adjudicator=table.adjudicator,
        pass_mark=table.pass_mark,
        allocation=tuple(table.allocation or ()),
        corrector=table.corrector,
        verifier=table.verifier,
        task=table.task,
        tags=table.tags,
        wrong_options=table.wrong_options,
    )


def _as_cell(value: object) -> str:
    """Return a value of an `about` table as it would be written in a cell of a catalogue."""
    if isinstance(value, list):
        return ";".join(map(as_text, value))
    return as_text(value)
