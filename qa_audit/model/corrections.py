"""The records of corrections: what was proposed for an item, and how far that has come.

A correction never alters a rating. It counts once a second person has accepted it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from qa_audit.model.items import Fields, Item, digest
from qa_audit.model.log import Entry

# The answers of a corrector, and those of a verifier. The logs store them, so they never change.
CORRECTED = "corrected"
CANNOT_BE_SAVED = "cannot be saved"
ACCEPTED = "accepted"
REJECTED = "rejected"
# A table may give this answer too. It voids the earlier attempts, and needs no verifier.
WITHDRAWN = "withdrawn"


class Stage(StrEnum):
    TO_CORRECT = "to correct"
    # The last proposal broke the item, or was rejected.
    SENT_BACK = "sent back"
    TO_VERIFY = "to verify"
    VERIFIED = "verified"


def attempt_key(item_id: str, attempt: int) -> str:
    """Return the id under which an item is given to a corrector. Each new attempt has its own."""
    return f"{item_id}/{attempt}"


def item_id_in(key: str) -> str:
    """Return the item that the key of an attempt or of a proposal is about."""
    return key.partition("/")[0]


@dataclass(frozen=True)
class Proposal:
    """What one person says should become of an item."""

    item: Item
    attempt: int
    answer: Entry
    # The text of each box as the corrector left it, and the columns that differ as a result.
    texts: dict[str, str]
    changes: Fields
    # True if models' answers to the old item are still answers to the new one.
    changes_only_key: bool = False
    # Why the changes cannot be used, if they cannot.
    fault: str | None = None

    @property
    def removes(self) -> bool:
        return self.answer.label == CANNOT_BE_SAVED

    @property
    def fields(self) -> Fields:
        return self.item.fields | self.changes

    @property
    def key(self) -> str:
        """The id under which it is verified. An approval of other changes has another id."""
        content = digest([self.removes, self.changes])[:8]
        return f"{attempt_key(self.item.item_id, self.attempt)}/{content}"


@dataclass(frozen=True)
class Case:
    """An item that needs mending, with the latest proposal and a second person's answer to it."""

    item: Item
    proposal: Proposal | None = None
    verification: Entry | None = None
    # The last proposal that was accepted. It stays in force while a later one is not.
    accepted: Proposal | None = None
    # The attempt that withdrew the ones before it, or 0.
    withdrawn_attempt: int = 0

    @property
    def stage(self) -> Stage:
        if self.proposal is None:
            return Stage.TO_CORRECT
        if self.proposal.fault:
            return Stage.SENT_BACK
        if self.verification is None:
            return Stage.TO_VERIFY
        return Stage.VERIFIED if self.verification.label == ACCEPTED else Stage.SENT_BACK

    @property
    def needs_correcting(self) -> bool:
        return self.stage in (Stage.TO_CORRECT, Stage.SENT_BACK)

    @property
    def next_attempt(self) -> str:
        last_attempt = self.proposal.attempt if self.proposal else self.withdrawn_attempt
        return attempt_key(self.item.item_id, last_attempt + 1)


def verified_corrections(cases: Iterable[Case]) -> dict[str, Proposal]:
    """Return the proposals that a second person has accepted, by their item."""
    return {case.item.item_id: case.accepted for case in cases if case.accepted}
