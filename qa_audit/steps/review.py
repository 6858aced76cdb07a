"""`review`: send disputed items to an adjudicator. `pull` brings the decisions back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.building.draft_set import read_draft_set
from qa_audit.audit.load import stored_audit
from qa_audit.campaign.batch import Batch
from qa_audit.campaign.blinding import shown_name
from qa_audit.campaign.building.span_disputes import SpanDisputes
from qa_audit.campaign.disputes import Disputes, ReviewedBenchmark
from qa_audit.campaign.language_teams import (
    warn_if_adjudicator_has_other_languages,
    warn_of_second_languages,
    with_adjudicator,
)
from qa_audit.campaign.offline.queue_sheets import QueueSheets, WrittenWorkbook
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.preparation import prepare_batches
from qa_audit.campaign.renamed_people import renamed_person
from qa_audit.campaign.server.connection import up_to_date_connection
from qa_audit.campaign.server.download import (
    ServerSession,
    open_session,
    unpulled_entries,
)
from qa_audit.campaign.server.history import PushHistory
from qa_audit.campaign.server.invitations import invite_team
from qa_audit.campaign.server.queue import send_queue
from qa_audit.campaign.server.upload import ProjectUploader
from qa_audit.campaign.team import push_states, short_name_for
from qa_audit.model.arguments import as_tuple, refuse_flags
from qa_audit.model.building import FACTS, QUESTIONS
from qa_audit.model.consensus import latest_decisions
from qa_audit.model.errors import InputError, command_line, listing
from qa_audit.model.notices import progress, warn
from qa_audit.model.outcomes.record import Record
from qa_audit.model.python_messages import python_api
from qa_audit.tasks.review import REVIEW
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.editing import record_team
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class ReviewResult(Record):
    # If the benchmarks have several adjudicators, this, `page` and `link` are the first one's.
    adjudicator: str
    invite_url: str | None
    page: str | None
    benchmarks: tuple[ReviewedBenchmark, ...]
    # The adjudicator's personal link. Only a server that qa-audit started has one.
    link: str | None
    # The page and the personal link of each adjudicator, by short name.
    pages: dict[str, str]
    links: dict[str, str]
    sheets: tuple[WrittenWorkbook, ...] = ()


@python_api
def review(
    benchmarks: str | Sequence[str] = (),
    *,
    adjudicator: str | None = None,
    language: str | None = None,
    limit: int | None = None,
    unresolved: bool = False,
    sheets: bool = False,
    take_over: bool = False,
    workspace: str | Path | None = None,
) -> ReviewResult:
    """Send the items on which the raters disagree to an adjudicator, the worst first.

    Items that are already decided are not sent again. `pull` downloads the decisions.

    Args:
        benchmarks: The names of the benchmarks to review. By default, all of them.
        adjudicator: Who decides, as `EMAIL` or `NAME=EMAIL`. By default, it is the last
            adjudicator, or else the owner of the server's token. A language with a team of its
            own has its own adjudicator too.
        language: Review only the benchmarks in this language.
        limit: Send at most this many items of each benchmark.
        unresolved: Send only the items on which no label has a majority.
        sheets: Write a workbook for each adjudicator, who then needs no email, and use no server.
            `import_ratings` reads the decisions.
        take_over: Go on although another copy of the workspace has pushed changes that this one
            lacks. It is for a copy that is lost, since its changes are undone.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        The adjudicator's link, and how many items of each benchmark are disputed and waiting.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.review("reading", adjudicator="judge@example.org", limit=2)
        >>> result.adjudicator, result.benchmarks[0].waiting
        ('judge@example.org', 2)
    """
    if limit is not None and limit < 1:
        raise InputError(f"--limit cannot be {limit}.", fix="Give a limit of 1 or more.")
    space = Workspace.open(workspace)
    with space.locked():
        stored_config = read_config(space)
        roster = Roster(space)
        if error := renamed_person(stored_config, roster, push_states(space, stored_config)):
            raise error
        options = PushOptions(as_tuple(benchmarks), language=language)
        batches = prepare_batches(space, stored_config, options, to_server=not sheets)
        batches = _reviewable(batches, are_named=bool(options.benchmarks))
        if not adjudicator:
            batches = _with_an_adjudicator(stored_config, batches)
        disputes = [_disputes(space, stored_config, batch, limit, unresolved) for batch in batches]
        if not any(each.has_answers for each in disputes):
            raise InputError(
                "There are no ratings to review.",
                fix="Run `qa-audit pull` or `qa-audit import` first.",
            )
        if sheets:
            config = _with_adjudicators(space, roster, stored_config, batches, adjudicator, None)
            roster.save()
            record_team(space, stored_config, config)
            warn_of_second_languages(stored_config, config)
            verdicts = [each for each in disputes if isinstance(each, Disputes)]
            return _review_in_workbooks(space, config, roster, verdicts)
        with open_session(space, roster, up_to_date_connection(space)) as server:
            history = PushHistory(server)
            history.require_up_to_date(take_over=take_over)
            config = _with_adjudicators(space, roster, stored_config, batches, adjudicator, server)
            roster.save()
            record_team(space, stored_config, config)
            warn_of_second_languages(stored_config, config)
            tasks = dict.fromkeys(each.task for each in disputes)
            uploaders = {task: ProjectUploader(server, config, task, history) for task in tasks}
            results = tuple(
                _send_disputes(
                    uploaders[each.task], each, config.adjudicator_of(each.batch.name) or ""
                )
                for each in disputes
            )
            for uploader in uploaders.values():
                uploader.remove_duplicates()
            invitations = invite_team(server, config)
    names = [result.adjudicator for result in results]
    return ReviewResult(
        adjudicator=roster.email_of(names[0]) or names[0],
        invite_url=invitations.invite_url,
        page=invitations.pages.get(names[0]),
        benchmarks=results,
        link=invitations.links.get(names[0]),
        pages={name: page for name, page in invitations.pages.items() if name in names},
        links={name: link for name, link in invitations.links.items() if name in names},
    )


def _reviewable(batches: Sequence[Batch], *, are_named: bool) -> list[Batch]:
    others = [batch.name for batch in batches if batch.state.task in (QUESTIONS, FACTS)]
    if others and (are_named or len(others) == len(batches)):
        raise InputError(
            f"`review` does not apply to {others[0]}. It settles verdicts and spans, and not "
            "questions or facts.",
            fix="`qa-audit status` says what comes next.",
        )
    return [batch for batch in batches if batch.name not in others]


def _disputes(
    workspace: Workspace, config: Config, batch: Batch, limit: int | None, unresolved: bool
) -> Disputes | SpanDisputes:
    if batch.state.task:
        refuse_flags(batch.state.task, {"--unresolved": unresolved})
        return SpanDisputes(batch, read_draft_set(workspace, config, batch.name), limit)
    audit = stored_audit(workspace, config, batch.name, config.scale)
    return Disputes(batch, audit, limit, unresolved)


def _with_an_adjudicator(config: Config, batches: Sequence[Batch]) -> list[Batch]:
    """Leave out the benchmarks whose language has a team, but nobody to decide its disputes."""
    lacking = [
        batch.name
        for batch in batches
        if config.needs_own_adjudicator(batch.name) and not config.adjudicator_of(batch.name)
    ]
    if lacking:
        cause = f"There is no adjudicator for the language of {listing(lacking)}."
        command = command_line(["qa-audit", "review", lacking[0], "--adjudicator", "EMAIL"])
        fix = f"Name a speaker of each language, as in `{command}`."
        if len(lacking) == len(batches):
            raise InputError(cause, fix=fix)
        warn(f"{cause} {fix}")
    return [batch for batch in batches if batch.name not in lacking]


def _with_adjudicators(
    workspace: Workspace,
    roster: Roster,
    config: Config,
    batches: Sequence[Batch],
    named_person: str | None,
    server: ServerSession | None,
) -> Config:
    """Return the settings in which each of the benchmarks has an adjudicator."""
    benchmarks_by_person: dict[str, list[str]] = {}
    for batch in batches:
        person = named_person or config.adjudicator_of(batch.name)
        person = person or (server.client.token_owner_email() if server else None)
        if not person:
            raise InputError(
                f"There is no adjudicator for {batch.name}.", fix="Add --adjudicator NAME."
            )
        benchmarks_by_person.setdefault(person, []).append(batch.name)
    for person, benchmarks in benchmarks_by_person.items():
        name = short_name_for(
            workspace, config, roster, person, REVIEW.person_flag, needs_email=bool(server)
        )
        changed = [each for each in benchmarks if config.adjudicator_of(each) != name]
        config = with_adjudicator(config, changed, name)
    warn_if_adjudicator_has_other_languages(config, [batch.name for batch in batches])
    return config


def _review_in_workbooks(
    workspace: Workspace,
    config: Config,
    roster: Roster,
    disputes: Sequence[Disputes],
) -> ReviewResult:
    sheets = QueueSheets(workspace, config, roster, REVIEW)
    results = []
    for each in disputes:
        batch = each.batch
        adjudicator = config.adjudicator_of(batch.name) or ""
        log = read_log(workspace, batch.name, REVIEW.log_file)
        to_send, summary = each.choose(latest_decisions(log), adjudicator)
        sheets.add(batch, adjudicator, {dispute.item: each.view(dispute) for dispute in to_send})
        shown_as = shown_name(roster, batch.name, blind=config.blind)
        results.append(replace(summary, added=len(to_send), shown_as=shown_as))
    return ReviewResult(
        adjudicator=results[0].adjudicator,
        invite_url=None,
        page=None,
        benchmarks=tuple(results),
        link=None,
        pages={},
        links={},
        sheets=tuple(sheets.write()),
    )


def _send_disputes(
    uploader: ProjectUploader, disputes: Disputes | SpanDisputes, adjudicator: str
) -> ReviewedBenchmark:
    batch = disputes.batch
    progress(f"Sending the disputes of {batch.name}")
    server = uploader.server
    log = read_log(server.workspace, batch.name, disputes.task.log_file)
    downloads = {
        person: server.download(
            disputes.task, batch.name, person, state=batch.state, items=batch.views, log=log
        )
        for person in dict.fromkeys([*batch.state.adjudicators, adjudicator])
    }
    unpulled = [entry for person in downloads for entry in unpulled_entries(downloads[person])]
    decisions = latest_decisions(log + unpulled)
    work, summary = disputes.work(decisions, adjudicator)
    sent = send_queue(
        uploader,
        disputes.task,
        batch,
        adjudicator,
        downloads=downloads,
        work=work,
        answered={item for item, decision in decisions.items() if decision.rater == adjudicator},
    )
    return replace(summary, shown_as=uploader.shown_name(batch), **vars(sent))
