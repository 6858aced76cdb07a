"""`push --sheets`: handing out the work in a workbook for each annotator, without a server."""

from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.campaign.batch import Batch, prepare_push
from qa_audit.campaign.blinding import benchmarks_affected_by_blinding, shown_name
from qa_audit.campaign.offline.workbook import SheetBenchmark, annotator_workbook
from qa_audit.campaign.options import PushOptions
from qa_audit.campaign.team import people_on_server
from qa_audit.model.errors import listing
from qa_audit.model.log import items_by_rater
from qa_audit.model.notices import note, warn
from qa_audit.tasks.verdict import VERDICT
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.editing import record_team
from qa_audit.workspace.paths import Workspace, folder_name
from qa_audit.workspace.projects import write_push_state
from qa_audit.workspace.ratings_log import read_log
from qa_audit.workspace.roster import Roster
from qa_audit.workspace.storage import write_bytes


@dataclass(frozen=True)
class PushedSheet:
    annotator: str | None
    rater: str
    path: str
    items: int


def push_sheets(workspace: Workspace, options: PushOptions) -> list[PushedSheet]:
    """Write a workbook for each annotator, with the items that they have not rated."""
    with workspace.locked():
        stored_config = read_config(workspace)
        roster = Roster(workspace)
        config, batches = prepare_push(workspace, stored_config, roster, options, to_server=False)
        affected = benchmarks_affected_by_blinding(workspace, stored_config, options)
        roster.save()
        record_team(workspace, stored_config, config)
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
        sheets_by_rater: dict[str, list[SheetBenchmark]] = {rater: [] for rater in recipients}
        for batch in batches:
            for rater, sheet in _share_out(workspace, config, roster, batch, recipients).items():
                sheets_by_rater[rater].append(sheet)
        workbooks = []
        for rater, sheets in sheets_by_rater.items():
            if sheets:
                workbooks.append(_write_workbook(workspace, config, roster, rater, sheets))
            else:
                note(f"{rater} has no item left to rate, and so gets no workbook.")
    return workbooks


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
            "The workbooks also hold items that were labelled on the server but not pulled. To "
            "leave those out, run `qa-audit pull` and write the workbooks again."
        )
    return recipients


def _share_out(
    workspace: Workspace, config: Config, roster: Roster, batch: Batch, recipients: Sequence[str]
) -> dict[str, SheetBenchmark]:
    """Share out a benchmark, and return a sheet for each recipient who has items to rate."""
    state = batch.state
    recipients = [rater for rater in recipients if rater in config.team_of(batch.name)]
    rated = items_by_rater(read_log(workspace, batch.name, VERDICT.log_file))
    # We cannot see what has been done on the server, so all the items there count as begun.
    begun = {rater: state.assigned.get(rater, ()) for rater in state.raters}
    batch.share_out(workspace, config, rated, begun)
    state.in_workbooks |= {rater: state.assigned[rater] for rater in recipients}
    write_push_state(workspace, batch.name, state)
    name = shown_name(roster, batch.name, blind=config.blind)
    sheets = {}
    for rater in recipients:
        items = [
            (number, item, batch.views[item])
            for number, item in enumerate(state.assigned[rater], 1)
            if item not in rated.get(rater, ())
        ]
        if items:
            sheets[rater] = SheetBenchmark(name, batch.guidelines, items)
    return sheets


def _write_workbook(
    workspace: Workspace, config: Config, roster: Roster, rater: str, sheets: list[SheetBenchmark]
) -> PushedSheet:
    if config.blind:
        # The order of the benchmarks could reveal which is which.
        sheets = sorted(sheets, key=lambda sheet: sheet.name)
    content = annotator_workbook(rater, VERDICT.workbook_columns(config.scale), sheets)
    path = workspace.root / "sheets" / folder_name(f"{rater}.xlsx")
    number = 1
    # A file that differs may hold someone's labels, so it is never overwritten.
    while path.exists() and path.read_bytes() != content:
        number += 1
        path = path.with_name(folder_name(f"{rater} ({number}).xlsx"))
    write_bytes(path, content)
    return PushedSheet(
        annotator=roster.email_of(rater),
        rater=rater,
        path=str(path),
        items=sum(len(sheet.items) for sheet in sheets),
    )
