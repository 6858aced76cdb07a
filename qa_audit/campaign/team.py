"""Applying the flags of `push` to the settings that say who labels."""

from collections.abc import Sequence
from dataclasses import replace

from qa_audit.campaign.language_teams import (
    command_for_team,
    warn_of_other_languages,
    with_team_members,
    without_people,
)
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.renamed_people import renamed_person
from qa_audit.model.building import FACTS, QUESTIONS
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.languages import language_key
from qa_audit.model.notices import warn
from qa_audit.tasks.registry import tasks_of
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.projects import PushState, read_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import NAME, Roster


def current_team(config: Config) -> list[str]:
    """Return the short names of everyone who does any task at present."""
    return list(
        dict.fromkeys([*config.all_annotators, *config.all_adjudicators, *config.all_menders])
    )


def people_on_server(state: PushState) -> set[str]:
    """Return everyone who was ever given a task of this benchmark on a server."""
    return {name for task in tasks_of(state.task) for name in task.people_on_server(state)}


def push_states(workspace: Workspace, config: Config) -> list[PushState]:
    """Return the state of each benchmark that has been pushed."""
    states = (read_push_state(workspace, benchmark) for benchmark in config.benchmarks)
    return [state for state in states if state]


def raters_in_logs(workspace: Workspace, config: Config) -> set[str]:
    return {
        entry.rater
        for name, settings in config.benchmarks.items()
        for entry in read_log(workspace, name, tasks_of(settings.task)[0].log_file)
    }


def short_name_for(
    workspace: Workspace,
    config: Config,
    roster: Roster,
    person: str,
    flag: str,
    *,
    needs_email: bool,
) -> str:
    """Return the name of someone who is given work after the rating, and enrol a new address."""
    if roster.knows(person):
        return person
    if "@" in person or needs_email:
        return roster.enrol(person, raters_in_logs(workspace, config), flag)
    name = "-".join(person.split())
    if not NAME.fullmatch(name):
        raise InputError(f"{person!r} is not a short name.", fix=f"Give {flag} a name or an email.")
    known = [other for other in current_team(config) if other.casefold() == name.casefold()]
    return next(iter(known), name)


def with_annotators(
    workspace: Workspace,
    config: Config,
    roster: Roster,
    options: PushOptions,
    benchmarks: Sequence[str],
    *,
    needs_email: bool,
) -> Config:
    """Return the settings with the new people added and the leavers removed.

    `benchmarks` are those that are to be pushed.
    """
    named_people = [*options.annotators, *options.team]
    earlier_raters = raters_in_logs(workspace, config) if named_people else set()
    states = push_states(workspace, config)
    removed = [roster.name_of(person) or person for person in options.remove]
    if error := renamed_person(config, roster, states, removed):
        raise error

    def short_name(person: str, flag: str) -> str:
        if "@" in person or (needs_email and not (flag == "--team" and roster.knows(person))):
            return roster.enrol(person, earlier_raters, flag)
        return "-".join(person.split())

    members = [short_name(person, "--team") for person in options.team]
    in_teams = set(config.all_annotators) - set(config.annotators)
    newcomers = []
    for person in options.annotators:
        name = short_name(person, "--annotator")
        # NAME=EMAIL is also how the member of a team is given an address.
        if not ("=" in person and name in in_teams):
            newcomers.append(name)
    added = [*newcomers, *members]
    leavers = [_leaver_name(person, config, roster, states, added) for person in options.remove]
    stored_annotators = config.annotators
    config = replace(config, annotators=tuple(dict.fromkeys([*config.annotators, *newcomers])))
    if members:
        config = with_team_members(workspace, config, benchmarks, members)
    config = without_people(config, leavers)
    if set(newcomers) - set(stored_annotators):
        _check_annotators_get_work(config, benchmarks)
    _check_somebody_labels(config, benchmarks, options)
    raters = list(dict.fromkeys(rater for name in benchmarks for rater in config.team_of(name)))
    _check_names(raters, roster, states, needs_email=needs_email)
    _check_team_sizes(config, benchmarks, options)
    warn_of_other_languages(workspace, config, benchmarks)
    return config


def _check_annotators_get_work(config: Config, benchmarks: Sequence[str]) -> None:
    if all(config.own_team(name) is not None for name in benchmarks):
        raise InputError(
            "--annotator adds people for the benchmarks that have no team of their own, but "
            f"these all have one: {listing(benchmarks)}.",
            fix=f"To add someone to a team, run `{command_for_team(benchmarks[0])}`.",
        )


def _check_somebody_labels(config: Config, benchmarks: Sequence[str], options: PushOptions) -> None:
    unstaffed = [name for name in benchmarks if not config.team_of(name)]
    if not unstaffed:
        return
    has_languages = len({language_key(config.language_of(name)) for name in config.benchmarks}) > 1
    if has_languages or config.own_team(unstaffed[0]) is not None:
        cause = f"There is nobody to label {listing(unstaffed)}."
        fix = f"Give each a team, as in `{command_for_team(unstaffed[0])}`."
    else:
        cause = "No annotator would be left." if options.remove else "There are no annotators yet."
        fix = "Add each annotator with --annotator EMAIL."
    if options.benchmarks or unstaffed == list(benchmarks):
        raise InputError(cause, fix=fix)
    warn(f"{cause} {fix}")


def _check_names(
    raters: Sequence[str], roster: Roster, states: Sequence[PushState], *, needs_email: bool
) -> None:
    # People who work in workbooks need no email, as long as someone else uses the server.
    need_no_email: set[str] = set()
    if any(map(roster.knows, raters)):
        need_no_email = {rater for state in states for rater in state.in_workbooks}
    fix = (
        "List only short names in this file, and give each email once with --annotator NAME=EMAIL."
    )
    for rater in raters:
        if not NAME.fullmatch(rater):
            raise InputError(f"{rater!r} is not a short name.", place=CONFIG, fix=fix)
        if needs_email and not roster.knows(rater) and rater not in need_no_email:
            fix += " If everyone works in workbooks, add --sheets."
            raise InputError(f"The annotator {rater} has no email yet.", place=CONFIG, fix=fix)
    if len({rater.casefold() for rater in raters}) < len(raters):
        raise InputError(
            f"Two of the names {listing(raters)} differ only in letter case.",
            place=CONFIG,
            fix="Use one spelling for each person.",
        )


def _check_team_sizes(config: Config, benchmarks: Sequence[str], options: PushOptions) -> None:
    benchmarks_by_team: dict[tuple[str, ...], list[str]] = {}
    for name in benchmarks:
        if config.benchmarks[name].task != QUESTIONS and (team := config.team_of(name)):
            benchmarks_by_team.setdefault(team, []).append(name)
    for team, names in benchmarks_by_team.items():
        is_own = config.own_team(names[0]) is not None
        whose = f"{listing(names)}: " if is_own else ""
        flag = "--team" if is_own else "--annotator"
        raters_needed = max(config.design_of(name).raters(len(team)) for name in names)
        if raters_needed > len(team):
            verb = "is" if len(team) == 1 else "are"
            shortage = (
                f"{whose}Items should get {raters_needed} raters, but there {verb} "
                f"{count(len(team), 'annotator')}."
            )
            if options.changes_design:
                raise InputError(
                    shortage, fix=f"Add people with {flag}, or lower --raters-per-item."
                )
            warn(f"{shortage} Add someone with {flag}.")
        elif (
            raters_needed == 1 and not options.remove and config.benchmarks[names[0]].task != FACTS
        ):
            outcome = (
                "there is no"
                if config.benchmarks[names[0]].task
                else "you will get proportions but no"
            )
            warn(f"{whose}With one rater for each item, {outcome} agreement to measure.")


def people_with_new_links(config: Config, roster: Roster, options: PushOptions) -> list[str]:
    """Return the short names of the people named with --new-link."""
    link_holders = [name for name in current_team(config) if roster.knows(name)]
    names = []
    for person in options.new_links:
        name = roster.name_of(person) or person
        if name not in link_holders:
            raise InputError(
                f"{person} has no personal link in this workspace.",
                fix=f"Give --new-link one of these names: {listing(link_holders, 30)}.",
            )
        names.append(name)
    return names


def _leaver_name(
    person: str,
    config: Config,
    roster: Roster,
    states: Sequence[PushState],
    newcomers: Sequence[str],
) -> str:
    name = roster.name_of(person) or person
    # Someone who has already left is accepted, so that an interrupted command can be repeated.
    earlier_team = {
        member for state in states for member in (*state.assigned, *people_on_server(state))
    }
    if name not in {*current_team(config), *earlier_team}:
        raise InputError(
            f"{person} is not an annotator in this workspace.",
            fix=f"The annotators are: {listing(config.all_annotators, 30)}.",
        )
    if name in newcomers:
        raise InputError(
            f"{name} is both added and removed.", fix="Give only one of the two flags."
        )
    return name
