"""`fix`: have flawed items corrected by one speaker, and verified by another."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from qa_audit.audit.load import stored_audit
from qa_audit.campaign.batch import Batch
from qa_audit.campaign.language_teams import one_language
from qa_audit.campaign.mending.hand_out import ServerHandOut, write_workbooks
from qa_audit.campaign.mending.jobs import Mending, Tally
from qa_audit.campaign.mending.table import store_table
from qa_audit.campaign.offline.queue_sheets import WrittenWorkbook
from qa_audit.campaign.offline.returned import ReturnedAnswers, returned_rows
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.preparation import prepare_batches
from qa_audit.campaign.server.connection import up_to_date_connection
from qa_audit.campaign.server.download import open_session
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.invitations import invite_team
from qa_audit.campaign.team import short_name_for
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError, Suggestion, count, listing
from qa_audit.model.file_options import FileOptions
from qa_audit.model.notices import note
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.steps.pull import pull
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.editing import record_team
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.selection import chosen_benchmarks


@dataclass(frozen=True)
class FixedBenchmark(Tally):
    """How far the corrections of one benchmark have come, and who works on them."""

    benchmark: str
    corrector: str | None
    verifier: str | None
    # The items that this run put on the server, and each task's project there.
    added: int = 0
    urls: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class FixResult(Record):
    benchmarks: tuple[FixedBenchmark, ...]
    sheets: tuple[WrittenWorkbook, ...] = ()
    # The personal link and the page of each corrector and verifier on a server, by short name.
    links: dict[str, str] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    invite_url: str | None = None


@python_api
def fix(
    benchmarks: str | Sequence[str] = (),
    *,
    corrector: str | None = None,
    verifier: str | None = None,
    sheets: bool = False,
    from_file: str | Path | None = None,
    language: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    take_over: bool = False,
    workspace: str | Path | None = None,
) -> FixResult:
    r"""Send flawed items to a corrector, and the corrections to a second speaker.

    Each run hands on what has come in: new corrections go to the verifier, and those that are
    rejected or break their item go back to the corrector. `clean` applies the verified ones.

    Args:
        benchmarks: The names of the benchmarks to mend. By default, all that have ratings.
        corrector: Who corrects, as `EMAIL` or `NAME=EMAIL`, or as a name if `sheets` is given.
            It is remembered.
        verifier: Who accepts or rejects the corrections. It must be somebody else.
        sheets: Write workbooks, and use no server. `import_ratings` reads them when they are back.
        from_file: A table with the columns `row,field,value,by,verified_by`, or a workbook that
            has come back. Nothing is sent out, unless a person is named or `sheets` is given.
        language: Mend only the benchmarks in this language.
        encoding: The encoding of the table. By default it is detected.
        delimiter: The character between the table's cells. By default it is detected.
        take_over: Go on although another copy of the workspace has pushed changes that this one
            lacks. It is for a copy that is lost, since its changes are undone.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        How many items of each benchmark are at each stage, and the links or workbooks to send.

    Example:
        >>> import qa_audit
        >>> from pathlib import Path
        >>> _ = Path("corrections.csv").write_text(
        ...     "row,field,value,by,verified_by\n0,question,What is water?,model-a,model-b\n"
        ... )
        >>> result = qa_audit.fix("science-quiz", from_file="corrections.csv")
        >>> result.benchmarks[0].corrected
        1
    """
    space = Workspace.open(workspace)
    hands_out = bool(from_file is None or corrector or verifier or sheets)
    if hands_out and not sheets:
        _pull_answers(space, as_tuple(benchmarks))
    with space.locked():
        stored_config = read_config(space)
        roster = Roster(space)
        options = PushOptions(as_tuple(benchmarks), language=language)
        mendings = _choose_mendings(space, stored_config, options, needs_ratings=from_file is None)
        batches = [mending.batch for mending in mendings]
        people = {"corrector": corrector, "verifier": verifier}
        config = _with_people(space, stored_config, roster, batches, people, needs_email=not sheets)
        if from_file is not None:
            reading = FileOptions(encoding, delimiter)
            _store_file(space, config, roster, mendings, Path(from_file), reading)
            mendings = [_mending(space, config, batch) for batch in batches]
        if not hands_out:
            return FixResult(tuple(_summary(config, mending) for mending in mendings))
        _check_people(config, roster, mendings, needs_email=not sheets)
        if sheets:
            roster.save()
            record_team(space, stored_config, config)
            workbooks = write_workbooks(space, config, roster, mendings)
            return FixResult(tuple(_summary(config, each) for each in mendings), tuple(workbooks))
        return _send_to_server(space, stored_config, config, roster, mendings, take_over=take_over)


def _pull_answers(workspace: Workspace, benchmarks: Sequence[str]) -> None:
    """Pull the benchmarks whose correcting has begun on a server."""
    names = [
        name
        for name in chosen_benchmarks(read_config(workspace), benchmarks)
        if (state := read_push_state(workspace, name)) and state.is_mended_on_a_server
    ]
    if names:
        pull(names, workspace=workspace.root)


def _choose_mendings(
    workspace: Workspace, config: Config, options: PushOptions, *, needs_ratings: bool
) -> list[Mending]:
    audited = chosen_benchmarks(config, options.benchmarks)
    batches = [each for each in prepare_batches(workspace, config, options) if each.name in audited]
    if not options.benchmarks:
        batches = [each for each in batches if not config.benchmarks[each.name].pilot] or batches
    if not config.scale.ordered:
        raise InputError(
            "The labels have no order, so it is not known which of them mean a flaw.",
            fix="Use `fix` with a scale whose labels run from worst to best.",
        )
    mendings = [_mending(workspace, config, batch) for batch in batches]
    rated = [mending for mending in mendings if mending.audit.entries or mending.audit.cases]
    if needs_ratings and not rated:
        raise InputError(
            "There are no ratings, so it is not known which items need correcting.",
            fix="Run `qa-audit pull` or `qa-audit import` first.",
        )
    return rated or mendings


def _mending(workspace: Workspace, config: Config, batch: Batch) -> Mending:
    audit = stored_audit(workspace, config, batch.name, config.scale)
    assert audit.sample is not None
    return Mending(batch, audit, audit.sample, config)


def _with_people(
    workspace: Workspace,
    config: Config,
    roster: Roster,
    batches: Sequence[Batch],
    people: dict[str, str | None],
    *,
    needs_email: bool,
) -> Config:
    """Return the settings with the named corrector and verifier."""
    names = [batch.name for batch in batches]
    for role, person in people.items():
        if person:
            one_language(config, names, f"--{role}")
            short_name = short_name_for(
                workspace, config, roster, person, f"--{role}", needs_email=needs_email
            )
            for name in names:
                config = config.with_benchmark(name, **{role: short_name})
    for name in names:
        settings = config.benchmarks[name]
        if settings.corrector and settings.corrector == settings.verifier:
            raise InputError(
                f"{settings.corrector} cannot both correct and verify the items of {name}.",
                fix="Name a second speaker with --verifier.",
            )
    return config


def _check_people(
    config: Config, roster: Roster, mendings: Sequence[Mending], *, needs_email: bool
) -> None:
    settings = {each.batch.name: config.benchmarks[each.batch.name] for each in mendings}
    if not any(each.corrector or each.verifier for each in settings.values()):
        raise InputError(
            f"Nobody has been named to correct {listing(settings)}.",
            fix="Name two speakers with --corrector and --verifier.",
        )
    for mending in mendings:
        name = mending.batch.name
        tally = Tally.of(mending.cases)
        if tally.to_correct + tally.sent_back and not settings[name].corrector:
            note(f"{name} has items to correct. Name somebody with --corrector.")
        if tally.to_verify and not settings[name].verifier:
            note(f"{name} has corrections to verify. Name a second speaker with --verifier.")
        if unresolved := sum(not item.consensus for item in mending.audit.rated_items()):
            note(
                f"{name}: {count(unresolved, 'item')} without a consensus will not be sent. "
                "`qa-audit review` settles such items."
            )
        for role in ("corrector", "verifier"):
            person = getattr(settings[name], role)
            if needs_email and person and not roster.knows(person):
                raise InputError(
                    f"The {role} {person} has no email, so cannot work on a server.",
                    fix=f"Add --sheets, or give --{role} {person}=EMAIL.",
                    suggestions=[Suggestion("To write workbooks", ["--sheets"])],
                )


def _store_file(
    workspace: Workspace,
    config: Config,
    roster: Roster,
    mendings: Sequence[Mending],
    path: Path,
    options: FileOptions,
) -> None:
    if rows := returned_rows(path):
        added = sum(each.added for each in ReturnedAnswers(workspace, config, roster, rows).store())
        note(f"{path}: read {count(added, 'new answer')}.")
        return
    if len(mendings) > 1:
        names = [mending.batch.name for mending in mendings]
        raise InputError(
            "A table's rows belong to one benchmark, but the workspace has several.",
            place=path,
            fix="Name the benchmark.",
            suggestions=[Suggestion(f"For {name}", [name]) for name in names],
        )
    added = store_table(workspace, roster, mendings[0], path, options)
    note(f"{path}: read {count(added, 'new correction')}.")


def _send_to_server(
    workspace: Workspace,
    stored_config: Config,
    config: Config,
    roster: Roster,
    mendings: Sequence[Mending],
    *,
    take_over: bool,
) -> FixResult:
    with open_session(workspace, roster, up_to_date_connection(workspace)) as server:
        history = PushHistory(server)
        history.require_up_to_date(take_over=take_over)
        roster.save()
        record_team(workspace, stored_config, config)
        hand_out = ServerHandOut(server, config, history)
        results = []
        for mending in mendings:
            sent = hand_out.send(mending)
            urls = {task: queue.url for task, queue in sent.items() if queue.url}
            added = sum(queue.added for queue in sent.values())
            results.append(replace(_summary(config, mending), added=added, urls=urls))
        hand_out.finish()
        invitations = invite_team(server, config)
    names = {name for result in results for name in (result.corrector, result.verifier)}
    return FixResult(
        benchmarks=tuple(results),
        links={name: link for name, link in invitations.links.items() if name in names},
        pages={name: page for name, page in invitations.pages.items() if name in names},
        invite_url=invitations.invite_url,
    )


def _summary(config: Config, mending: Mending) -> FixedBenchmark:
    settings = config.benchmarks[mending.batch.name]
    return FixedBenchmark(
        **vars(Tally.of(mending.cases)),
        benchmark=mending.batch.name,
        corrector=settings.corrector,
        verifier=settings.verifier,
    )
