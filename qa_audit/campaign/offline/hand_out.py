"""`push --sheets`: handing out the work in a workbook for each annotator, without a server."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.blinding import benchmarks_affected_by_blinding, shown_name
from qa_audit.campaign.offline.workbook import SheetBenchmark, annotator_workbook, store_workbook
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.preparation import prepare_push
from qa_audit.campaign.qualification.messages import (
    Feedback,
    feedback_for,
    report_newcomers,
    warn_of_practice_items_in_work,
)
from qa_audit.campaign.qualification.standing import (
    Qualification,
    qualifications,
    record_earlier_attempts,
)
from qa_audit.campaign.team import people_on_server
from qa_audit.model.errors import listing
from qa_audit.model.log import items_by_rater
from qa_audit.model.notices import note, warn
from qa_audit.model.words import ENGLISH, Words
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import write_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster


@dataclass(frozen=True)
class PushedSheet:
    annotator: str | None
    rater: str
    path: str
    items: int


@dataclass
class _Contents:
    """What goes into one person's workbook."""

    sheets: list[SheetBenchmark] = field(default_factory=list)
    feedback: list[Feedback] = field(default_factory=list)
    # The language of a workbook that has no sheet of items.
    words: Words = ENGLISH


def push_sheets(workspace: Workspace, options: PushOptions) -> list[PushedSheet]:
    """Write a workbook for each annotator, with the items that they have not rated."""
    with workspace.locked():
        stored_config = read_config(workspace)
        roster = Roster(workspace)
        prepared = prepare_push(workspace, stored_config, roster, options, to_server=False)
        config, batches = prepared.config, prepared.batches
        affected = benchmarks_affected_by_blinding(workspace, stored_config, options)
        record_earlier_attempts(workspace, stored_config, prepared, None)
        prepared.store(workspace, stored_config, roster)
        if on_server := [name for name, state in affected.items() if people_on_server(state)]:
            warn(
                "--sheets does not reach the server. Run `qa-audit push` to change the blinding "
                f"of {listing(on_server)} there too."
            )
        leavers = set(stored_config.all_annotators) - set(config.all_annotators)
        if any(leavers.intersection(batch.state.raters) for batch in batches):
            warn(
                "--sheets does not reach the server. Run `qa-audit push` to end the leaver's link."
            )
        recipients = _recipients(config, roster, options, batches)
        contents = {rater: _Contents() for rater in recipients}
        states = {batch.name: batch.state for batch in batches}
        guards = qualifications(workspace, config, states, states)
        for qualification in dict.fromkeys(guards.values()):
            _add_practice(config, roster, qualification, contents)
        for batch in batches:
            sheets = _share_out(
                workspace, config, roster, batch, recipients, guards.get(batch.name)
            )
            for rater, sheet in sheets.items():
                contents[rater].sheets.append(sheet)
        workbooks = []
        for rater, content in contents.items():
            if content.sheets or content.feedback:
                workbooks.append(_write_workbook(workspace, config, roster, rater, content))
            else:
                note(f"{rater} has no item left to rate, and so gets no workbook.")
    return workbooks


def _add_practice(
    config: Config, roster: Roster, qualification: Qualification, contents: dict[str, _Contents]
) -> None:
    """Give newcomers the practice items, or the right answers if they have answered them all."""
    qualification.record()
    report_newcomers(
        qualification,
        "Import or pull their answers. The next push sends them the right labels and their work.",
    )
    batch = qualification.batch
    for person in filter(contents.__contains__, qualification.people):
        if feedback := feedback_for(qualification, person):
            if not qualification.has_ratings(person):
                contents[person].feedback.append(feedback)
                contents[person].words = batch.words
        elif not qualification.standing(person).may_work:
            answered = qualification.labels_of(person)
            sheet = _sheet(config, roster, batch, batch.items, answered)
            contents[person].sheets.append(replace(sheet, title=batch.words.say("Practice")))


def _sheet(
    config: Config, roster: Roster, batch: Batch, queue: Sequence[str], done: Collection[str]
) -> SheetBenchmark:
    return SheetBenchmark(
        name=shown_name(roster, batch.name, blind=config.blind),
        guidelines=batch.guidelines,
        items=[(n, item, batch.views[item]) for n, item in enumerate(queue, 1) if item not in done],
        words=batch.words,
        answer_columns=batch.task.workbook_columns(config.scale, batch.words),
        task=batch.state.task,
        instructions=batch.task.how_to_fill_in(batch.words),
    )


def _recipients(
    config: Config, roster: Roster, options: PushOptions, batches: Sequence[Batch]
) -> list[str]:
    """Return who gets a workbook. People on a server do only if named, or if nobody else would."""
    people = [*options.annotators, *options.team]
    named = {roster.name_of(person.rpartition("=")[2]) or person for person in people}
    raters = list(dict.fromkeys(rater for batch in batches for rater in config.team_of(batch.name)))
    on_server: set[str] = set()
    for batch in batches:
        on_server |= set(batch.state.raters) - batch.state.in_workbooks.keys()
    recipients = [rater for rater in raters if rater in named or rater not in on_server]
    recipients = recipients or raters
    if on_server.intersection(recipients):
        warn(
            "The workbooks also hold any items that were labelled on the server but not pulled. "
            "To leave those out, run `qa-audit pull` and write the workbooks again."
        )
    return recipients


def _share_out(
    workspace: Workspace,
    config: Config,
    roster: Roster,
    batch: Batch,
    recipients: Sequence[str],
    qualification: Qualification | None,
) -> dict[str, SheetBenchmark]:
    """Share out a benchmark, and return a sheet for each recipient who has items to rate."""
    state = batch.state
    recipients = [rater for rater in recipients if rater in config.team_of(batch.name)]
    rated = items_by_rater(read_log(workspace, batch.name, batch.task.log_file))
    # We cannot see what has been done on the server, so all the items there count as begun.
    begun = {rater: state.assigned.get(rater, ()) for rater in state.raters}
    batch.share_out(workspace, config, rated, begun)
    held_back: set[str] = set()
    if qualification:
        warn_of_practice_items_in_work(qualification, batch)
        held_back = qualification.held_back()
    for rater in recipients:
        state.in_workbooks[rater] = [] if rater in held_back else state.assigned[rater]
    write_push_state(workspace, batch.name, state)
    sheets = {
        rater: _sheet(config, roster, batch, state.in_workbooks[rater], rated.get(rater, ()))
        for rater in recipients
    }
    return {rater: sheet for rater, sheet in sheets.items() if sheet.items}


def _write_workbook(
    workspace: Workspace, config: Config, roster: Roster, rater: str, contents: _Contents
) -> PushedSheet:
    sheets = contents.sheets
    if config.blind:
        # The order of the benchmarks could reveal which is which.
        sheets = sorted(sheets, key=lambda sheet: sheet.name)
    words = sheets[0].words if sheets else contents.words
    content = annotator_workbook(rater, sheets, words, contents.feedback)
    path = store_workbook(workspace, rater, content)
    return PushedSheet(
        annotator=roster.email_of(rater),
        rater=rater,
        path=str(path),
        items=sum(len(sheet.items) for sheet in sheets),
    )
