"""What the coordinator and the newcomers are told about the practice."""

from dataclasses import dataclass

from qa_audit.campaign.batch import Batch
from qa_audit.campaign.qualification.standing import FAILED, PASSED, Qualification, Standing
from qa_audit.model.errors import command_line, count, listing
from qa_audit.model.notices import note, warn
from qa_audit.model.view import ItemView


def report_newcomers(qualification: Qualification, afterwards: str) -> None:
    """Say who is held back. `afterwards` says how they get their work once they have passed."""
    standings = [qualification.standing(person) for person in qualification.people]
    if practising := [s.rater for s in standings if not s.may_work and s.status != FAILED]:
        note(
            f"These people must first get {qualification.needed} of "
            f"{count(len(qualification.items), 'practice item')} right: {listing(practising, 30)}. "
            f"{afterwards}"
        )
    for standing in standings:
        if standing.status == FAILED:
            warn(describe_failure(standing))


def describe_failure(standing: Standing) -> str:
    return (
        f"{standing.rater} got {standing.correct} of {count(standing.items, 'practice item')} "
        f"right and needed {standing.needed}, so their work is held back. To let them try again, "
        f"run `qa-audit push {command_line([standing.benchmark])} --qualify FILE` with new items, "
        "and with --sheets for workbooks. To give their work to others, run "
        f"`qa-audit push --remove {standing.rater}`."
    )


def warn_of_practice_items_in_work(qualification: Qualification, batch: Batch) -> None:
    # A practice item may lack details, such as a title.
    practice_items = [set(view.blocks) for view in qualification.batch.views.values()]
    items = (set(view.blocks) for view in batch.views.values())
    if shared := sum(any(each <= item for each in practice_items) for item in items):
        warn(
            f"{batch.name} holds {count(shared, 'practice item')}, whose right label newcomers are "
            "shown. Give --qualify a file without the sampled items and the gold items."
        )


@dataclass(frozen=True)
class Feedback:
    """What a person is told after the practice, in their language."""

    summary: str
    # For each item: its view, a sentence on their label and the right one, and the reason.
    answers: list[tuple[ItemView, str, str]]


def feedback_for(qualification: Qualification, person: str) -> Feedback | None:
    """Return the right answers for someone who has finished."""
    standing = qualification.standing(person)
    if standing.correct is None:
        return None
    words = qualification.batch.words
    numbers = {"correct": standing.correct, "total": standing.items, "needed": standing.needed}
    if standing.status == PASSED:
        summary = words.say("You got {correct} of {total} right, and have passed.", **numbers)
    else:
        summary = words.say(
            "You got {correct} of {total} right, and {needed} are needed. Please read the right "
            "answers, and then ask the coordinator how to go on.",
            **numbers,
        )
    answers = []
    for item, label in qualification.feedback(person):
        if label == item.label:
            verdict = words.say("You chose {label}, which is right.", label=label)
        else:
            verdict = words.say(
                "You chose {label}. The right label is {right}.", label=label, right=item.label
            )
        answers.append((qualification.batch.views[item.item_id], verdict, item.reason))
    return Feedback(summary, answers)
