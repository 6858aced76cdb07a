"""Reading the logs of corrections and verifications, to find where each item stands."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from qa_audit.audit.item_view import usable_view_spec
from qa_audit.model.consensus import RatedItem
from qa_audit.model.corrections import (
    ACCEPTED,
    CANNOT_BE_SAVED,
    WITHDRAWN,
    Case,
    Proposal,
    Stage,
    item_id_in,
)
from qa_audit.model.items import Item, Sample
from qa_audit.model.log import (
    KEPT,
    RATED,
    SERVER_ORIGIN,
    Entry,
    current_ratings,
    histories,
    recency,
)
from qa_audit.model.scale import Scale
from qa_audit.views.blind import blind_view_spec
from qa_audit.views.editing.form import Form
from qa_audit.views.editing.values import BrokenItemError
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import read_push_state
from qa_audit.workspace.ratings_log import CORRECTIONS, VERIFICATIONS, read_log
from qa_audit.workspace.samples import read_unsampled


def form_of(config: Config, sample: Sample) -> Form:
    rows = sample.shown_rows
    layout = usable_view_spec(config, sample)
    if config.blind:
        layout = blind_view_spec(layout, rows)
    return Form.of(rows, layout, sample.manifest.class_names)


def stored_cases(workspace: Workspace, config: Config, sample: Sample) -> tuple[Case, ...]:
    name = sample.manifest.name
    logs = (read_log(workspace, name, log) for log in (CORRECTIONS, VERIFICATIONS))
    return cases_in_logs(workspace, config, sample, *logs)


def cases_in_logs(
    workspace: Workspace,
    config: Config,
    sample: Sample,
    corrections_log: Sequence[Entry],
    verifications_log: Sequence[Entry],
) -> tuple[Case, ...]:
    """Return a case for each item that somebody has proposed to correct or remove, by row."""
    name = sample.manifest.name
    withdrawals = {
        item_id_in(entry.item): entry
        for entry in sorted(corrections_log, key=_attempt_and_time)
        if entry.label == WITHDRAWN
    }
    log = [e for e in corrections_log if not _is_void(e, withdrawals.get(item_id_in(e.item)))]
    answers = current_ratings(log)
    if not (answers or withdrawals):
        return ()
    items = {item.item_id: item for item in (*read_unsampled(workspace, name), *sample.items)}
    form = form_of(config, sample)
    state = read_push_state(workspace, name)
    verifications: dict[str, list[Entry]] = {}
    for verification in sorted(current_ratings(verifications_log), key=recency):
        verifications.setdefault(verification.item, []).append(verification)
    answers_by_item: dict[str, list[Entry]] = {item_id: [] for item_id in withdrawals}
    for answer in answers:
        answers_by_item.setdefault(item_id_in(answer.item), []).append(answer)
    versions = histories(log)
    propose = partial(proposal_of, form, boxes_on_server=state.boxes if state else ())
    cases = []
    for item_id in answers_by_item.keys() & items.keys():
        item, own_answers = items[item_id], answers_by_item[item_id]
        withdrawn = _attempt(withdrawals[item_id]) if item_id in withdrawals else 0
        if not own_answers:
            cases.append(Case(item, withdrawn_attempt=withdrawn))
            continue
        last_attempt = max(withdrawn, *map(_attempt, own_answers))
        latest = replace(propose(item, _latest_answer(own_answers)), attempt=last_attempt)
        # What was accepted stays in force, even if its author has edited that answer since.
        saved = [entry for answer in own_answers for entry in versions[answer.key]]
        proposals = (
            replace(propose(item, entry), attempt=max(withdrawn, _attempt(entry)))
            for entry in sorted(saved, key=_attempt_and_time)
            if entry.status in (RATED, KEPT)
        )
        accepted = [each for each in proposals if _was_accepted(each, verifications, last_attempt)]
        case = Case(item, latest, _verification_of(latest, verifications))
        if case.stage == Stage.VERIFIED:
            accepted.append(latest)
        cases.append(replace(case, accepted=accepted[-1] if accepted else None))
    return tuple(sorted(cases, key=lambda case: case.item.row))


def _is_void(entry: Entry, withdrawal: Entry | None) -> bool:
    """A withdrawal voids what the earlier attempts held, but not a later edit of one of them."""
    if withdrawal is None:
        return False
    is_earlier = _attempt(entry) < _attempt(withdrawal) and entry.time <= withdrawal.time
    return is_earlier or entry.label == WITHDRAWN


def _verification_of(proposal: Proposal, verifications: Mapping[str, list[Entry]]) -> Entry | None:
    """Return the last answer to a proposal by anyone but its author."""
    answers = verifications.get(proposal.key, ())
    by_others = [answer for answer in answers if answer.rater != proposal.answer.rater]
    return by_others[-1] if by_others else None


def _was_accepted(
    proposal: Proposal, verifications: Mapping[str, list[Entry]], last_attempt: int
) -> bool:
    """Return whether the last answer to these changes, in this attempt or a later one, accepts."""
    for attempt in range(last_attempt, proposal.attempt - 1, -1):
        if answer := _verification_of(replace(proposal, attempt=attempt), verifications):
            return answer.label == ACCEPTED and not proposal.fault
    return False


def _latest_answer(answers: Sequence[Entry]) -> Entry:
    """Return the answer that was saved last, even if it is a change to an earlier attempt.

    The clocks of a server and of the coordinator may differ. So between a project, a person's
    workbooks and a table, the one with the later attempt wins.
    """

    def channel(answer: Entry) -> list[str]:
        return answer.origin.split("/")[:2]

    last_attempt = max(answers, key=_attempt_and_time)
    return max((each for each in answers if channel(each) == channel(last_attempt)), key=recency)


def proposal_of(form: Form, item: Item, answer: Entry, boxes_on_server: Iterable[str]) -> Proposal:
    attempt = _attempt(answer)
    if answer.label == CANNOT_BE_SAVED:
        return Proposal(item, attempt, answer, texts={}, changes={})
    texts = {edit[0]: edit[1] for edit in answer.edits}
    if answer.origin.startswith(SERVER_ORIGIN):
        texts = dict.fromkeys(boxes_on_server, "") | texts
    try:
        changes = form.changes(item.fields, texts)
    except BrokenItemError as error:
        return Proposal(item, attempt, answer, texts, changes={}, fault=str(error))
    only_key = form.changes_only_key(item.fields, changes)
    return Proposal(item, attempt, answer, texts, changes, only_key)


def _attempt(answer: Entry) -> int:
    number = answer.item.partition("/")[2]
    return int(number) if number.isdecimal() else 0


def _attempt_and_time(answer: Entry) -> tuple[object, ...]:
    return _attempt(answer), recency(answer)


def all_cases(
    cases: Sequence[Case], sample: Sample, rated_items: Iterable[RatedItem], scale: Scale
) -> list[Case]:
    """Return the cases with a proposal, and one for each other item whose consensus is a flaw."""
    flawed = {item.item for item in rated_items if item.consensus in scale.flawed}
    by_item = {item.item_id: Case(item) for item in sample.items if item.item_id in flawed}
    by_item |= {
        case.item.item_id: case for case in cases if case.proposal or case.item.item_id in flawed
    }
    return sorted(by_item.values(), key=lambda case: case.item.row)
