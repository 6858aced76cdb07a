"""Giving benchmarks a team and an adjudicator of their own, and keeping languages apart."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from qa_audit.campaign.pilots import is_finished_pilot
from qa_audit.model.building import SPANS
from qa_audit.model.errors import InputError, command_line, listing
from qa_audit.model.languages import language_key, same_language
from qa_audit.model.notices import note, warn
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import PushState, read_push_state
from qa_audit.workspace.ratings_log import LOG, SPANS_LOG, log_path
from qa_audit.workspace.samples import has_sample


def one_language(config: Config, benchmarks: Sequence[str], flag: str) -> str | None:
    """Return the language that all these benchmarks have, or refuse the flag."""
    languages = {language_key(config.language_of(name)): name for name in reversed(benchmarks)}
    if len(languages) > 1:
        described = [_with_language(config, name) for name in reversed(languages.values())]
        raise InputError(
            f"{flag} is for one language, but these benchmarks differ: {listing(described)}.",
            fix="Run the command once for each language. Name its benchmarks, or give --language.",
        )
    return config.language_of(benchmarks[0])


def with_team_members(
    workspace: Workspace, config: Config, benchmarks: Sequence[str], members: Sequence[str]
) -> Config:
    """Return the settings with the people of --team added to the teams of these benchmarks.

    The team is stored for the whole language where that changes no other pushed benchmark, so
    that the language's later benchmarks go to the same people.
    """
    language = one_language(config, benchmarks, "--team")
    language_team = config.language_table(language)[1].team
    followers = _followers(config, language)
    pushed = {name for name in followers if read_push_state(workspace, name)}
    named = [name for name in benchmarks if name in followers]
    # A finished pilot is not pushed again, so a new team does not reach it.
    at_work = {name for name in pushed if not is_finished_pilot(workspace, config, name)}
    sources = {config.benchmarks[name].recipe.source for name in pushed}
    # These are the benchmarks that were pushed, and the later rounds of those.
    begun = {name for name in followers if config.benchmarks[name].recipe.source in sources}
    is_known_team = not begun.isdisjoint(named) or set(members) >= set(language_team or ())
    if language and named and at_work <= set(named) and is_known_team:
        config = config.with_language(language, team=_joined(language_team, members))
        benchmarks = [name for name in benchmarks if name not in named]
    for name in benchmarks:
        earlier = config.own_team(name) if name in begun else config.benchmarks[name].team
        team = _joined(earlier, members)
        if team != config.own_team(name):
            config = config.with_benchmark(name, team=team)
    return config


def report_team_changes(before: Config, after: Config) -> None:
    for language, table in after.languages.items():
        if table.team and table.team != before.language_table(language)[1].team:
            note(f"The team for {language} is now {listing(table.team, 30)}.")
    for name, benchmark in after.benchmarks.items():
        if benchmark.team and benchmark.team != before.benchmarks[name].team:
            note(f"The team of {name} is now {listing(benchmark.team, 30)}.")


def warn_of_second_languages(before: Config, after: Config) -> None:
    """Warn of people who were named for a team or as adjudicator, and had another language."""

    def languages_by_person(config: Config) -> dict[str, set[str]]:
        languages: dict[str, set[str]] = {}
        for name in config.benchmarks:
            language = language_key(config.language_of(name))
            if language and config.own_team(name) is not None:
                for person in filter(None, (*config.team_of(name), config.adjudicator_of(name))):
                    languages.setdefault(person, set()).add(language)
        return languages

    earlier = languages_by_person(before)
    for person, languages in languages_by_person(after).items():
        if person in earlier and (added := languages - earlier[person]):
            warn(
                f"{person} works in {listing(sorted(earlier[person]))}, and now gets "
                f"{listing(sorted(added))} too. If that is a mistake, take the name out in "
                f"{CONFIG}, and push again."
            )


def _followers(config: Config, language: str | None) -> list[str]:
    """Return the benchmarks in a language that have no list of people of their own."""
    return [
        name
        for name, benchmark in config.benchmarks.items()
        if benchmark.team is None and same_language(config.language_of(name), language)
    ]


def _joined(team: Sequence[str] | None, members: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(team or ()), *members]))


def without_people(config: Config, leavers: Collection[str]) -> Config:
    """Return the settings in which these people have no work of any kind."""

    def remaining(team: tuple[str, ...] | None, adjudicator: str | None) -> dict[str, object]:
        return {
            "team": team and tuple(name for name in team if name not in leavers),
            "adjudicator": None if adjudicator in leavers else adjudicator,
        }

    for name, benchmark in config.benchmarks.items():
        config = config.with_benchmark(
            name,
            **remaining(benchmark.team, benchmark.adjudicator),
            corrector=None if benchmark.corrector in leavers else benchmark.corrector,
            verifier=None if benchmark.verifier in leavers else benchmark.verifier,
        )
    for language, table in config.languages.items():
        config = config.with_language(language, **remaining(table.team, table.adjudicator))
    return replace(
        config,
        annotators=tuple(name for name in config.annotators if name not in leavers),
        adjudicator=None if config.adjudicator in leavers else config.adjudicator,
    )


def with_adjudicator(config: Config, benchmarks: Sequence[str], person: str) -> Config:
    """Return the settings in which this person decides the disputes of these benchmarks."""
    if any(map(config.needs_own_adjudicator, benchmarks)):
        one_language(config, benchmarks, "--adjudicator")
    for name in benchmarks:
        language = config.language_of(name)
        table = config.language_table(language)[1]
        if config.benchmarks[name].adjudicator:
            config = config.with_benchmark(name, adjudicator=person)
        elif language and (table.adjudicator or config.needs_own_adjudicator(name)):
            config = config.with_language(language, adjudicator=person)
        elif config.own_team(name) is not None:
            config = config.with_benchmark(name, adjudicator=person)
        else:
            config = replace(config, adjudicator=person)
    return config


def strangers_to_language(
    workspace: Workspace, config: Config, benchmark: str, pushed_with: Collection[str]
) -> dict[str, str]:
    """Return the workspace's annotators who would get this benchmark and have another language.

    Each comes with that language. `pushed_with` are the benchmarks in the same push. People who
    have this benchmark already are left out, and so are the members of a team for its language.
    """
    language = config.language_of(benchmark)
    if not language or config.own_team(benchmark) is not None:
        return {}
    has_it = (read_push_state(workspace, benchmark) or PushState([])).active
    speakers = config.language_table(language)[1].team or ()
    strangers: dict[str, str] = {}
    for other in config.benchmarks:
        other_language = config.language_of(other)
        if not other_language or same_language(language, other_language):
            continue
        has_team = config.own_team(other) is not None
        if has_team or other in pushed_with or read_push_state(workspace, other):
            for person in config.team_of(other):
                if person in config.annotators and person not in (*has_it, *speakers):
                    strangers.setdefault(person, other_language)
    return strangers


def benchmarks_without_speakers(workspace: Workspace, config: Config) -> list[str]:
    """Return the benchmarks that a plain `push` would give to nobody, or to the wrong people."""
    names = [name for name in config.benchmarks if has_sample(workspace, name)]
    has_languages = len({language_key(config.language_of(name)) for name in names}) > 1
    teamless = [
        name
        for name in names
        if (not config.team_of(name) and (has_languages or config.own_team(name) is not None))
        or strangers_to_language(workspace, config, name, names)
    ]
    return [name for name in teamless if not _was_done_elsewhere(workspace, config, name)]


def _was_done_elsewhere(workspace: Workspace, config: Config, name: str) -> bool:
    """Return whether a benchmark has imported answers and was never pushed."""
    log = log_path(workspace, name, SPANS_LOG if config.benchmarks[name].task == SPANS else LOG)
    return log.exists() and not read_push_state(workspace, name)


def warn_of_other_languages(workspace: Workspace, config: Config, pushed: Sequence[str]) -> None:
    for name in pushed:
        if strangers := strangers_to_language(workspace, config, name, pushed):
            people = [f"{person} ({language})" for person, language in strangers.items()]
            warn(
                f"{_with_language(config, name)} goes to all the workspace's annotators, including "
                f"people who have work in another language: {listing(people)}. To give it to "
                f"its own speakers instead, run `{command_for_team(name)}`."
            )


def warn_if_adjudicator_has_other_languages(config: Config, benchmarks: Sequence[str]) -> None:
    shared = [name for name in benchmarks if config.adjudicator_of(name) == config.adjudicator]
    languages = {language_key(config.language_of(name)) for name in shared} - {None}
    if len(languages) > 1:
        warn(
            f"{config.adjudicator} gets disputes in several languages: "
            f"{listing(sorted(map(str, languages)))}. To change that, set `adjudicator` in each "
            f"language's table, such as [languages.{min(map(str, languages))}], in {CONFIG}."
        )


def command_for_team(benchmark: str) -> str:
    return command_line(["qa-audit", "push", benchmark, "--team", "EMAIL"])


def _with_language(config: Config, benchmark: str) -> str:
    return f"{benchmark} (in {config.language_of(benchmark) or 'no stated language'})"
