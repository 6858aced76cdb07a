"""What a corrector and a verifier are given next, and how it is shown to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from qa_audit.audit.corrections import all_cases, form_of, proposal_of
from qa_audit.audit.load import Audit
from qa_audit.campaign.batch import Batch
from qa_audit.campaign.disputes import opinions_block
from qa_audit.campaign.offline.cell_text import CELL_CHARACTERS
from qa_audit.model.corrections import Case, Proposal, Stage
from qa_audit.model.errors import count
from qa_audit.model.items import Fields, Sample
from qa_audit.model.notices import note, warn
from qa_audit.model.view import Block, ItemView, Passage
from qa_audit.views.editing.diff import diff_blocks
from qa_audit.views.editing.form import Form
from qa_audit.views.present import present
from qa_audit.workspace.config import Config

# In a workbook, the heading of a box's column ends with this and the box's name.
BOX_HEADING = "edit "


def fits_a_cell(text: str) -> bool:
    return len(text) <= CELL_CHARACTERS and text == storable(text)


def storable(text: str) -> str:
    """Return a text without what neither a workbook nor a server's database can hold."""
    return text.replace("\0", "").encode(errors="ignore").decode()


@dataclass(frozen=True)
class Tally:
    """How many of a benchmark's flawed items are at each stage."""

    to_correct: int
    sent_back: int
    to_verify: int
    # These two are verified.
    corrected: int
    unsavable: int

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Tally":
        stages = Counter(case.stage for case in cases)
        verified = [case.proposal for case in cases if case.stage == Stage.VERIFIED]
        unsavable = sum(bool(proposal and proposal.removes) for proposal in verified)
        return cls(
            to_correct=stages[Stage.TO_CORRECT],
            sent_back=stages[Stage.SENT_BACK],
            to_verify=stages[Stage.TO_VERIFY],
            corrected=len(verified) - unsavable,
            unsavable=unsavable,
        )


@dataclass(frozen=True)
class Mending:
    """One benchmark's flawed items, and the corrections that have been proposed."""

    batch: Batch
    audit: Audit
    sample: Sample
    config: Config

    @cached_property
    def cases(self) -> list[Case]:
        rated_items = self.audit.rated_items()
        return all_cases(self.audit.cases, self.sample, rated_items, self.config.scale)

    @cached_property
    def form(self) -> Form:
        return form_of(self.config, self.sample).in_words(self.batch.words)

    def to_correct(self) -> dict[str, Case]:
        """Return the cases for a corrector, by the key of their next attempt."""
        cases = [case for case in self.cases if case.needs_correcting]
        return {case.next_attempt: case for case in self._fully_rated(cases)}

    def to_verify(self, verifier: str) -> dict[str, Proposal]:
        cases = self._fully_rated([case for case in self.cases if case.stage == Stage.TO_VERIFY])
        proposals = [case.proposal for case in cases if case.proposal]
        by_others = [proposal for proposal in proposals if proposal.answer.rater != verifier]
        if len(by_others) < len(proposals):
            warn(
                f"{self.batch.name}: {verifier} cannot verify the "
                f"{count(len(proposals) - len(by_others), 'correction')} that {verifier} made. "
                "Name somebody else with --verifier."
            )
        return {proposal.key: proposal for proposal in by_others}

    def _fully_rated(self, cases: Sequence[Case]) -> list[Case]:
        """Leave out the items whose consensus may change. A rater must not see others' labels."""
        owed = set[str]().union(*self.audit.owed.values())
        ready = [case for case in cases if case.item.item_id not in owed]
        if len(ready) < len(cases):
            note(
                f"{self.batch.name}: held back {count(len(cases) - len(ready), 'item')} on which "
                "a rating is still to come."
            )
        return ready

    def correction_view(self, case: Case) -> ItemView:
        view = self._view(case.item.item_id, case.item.fields)
        blocks = (*self._why_sent_back(case), *self._opinions(case.item.item_id), *view.blocks)
        return replace(view, blocks=blocks)

    def boxes(self, case: Case, names: Sequence[str]) -> dict[str, tuple[str, str]]:
        """Return each box's title and text. An item that comes back has the last attempt's text."""
        proposal = case.proposal
        fields = proposal.fields if proposal else case.item.fields
        typed = proposal.texts if proposal and proposal.fault else {}
        return {
            name: (self.form.prompt(name, fields), typed.get(name, self.form.text(name, fields)))
            for name in names
        }

    def verification_view(self, proposal: Proposal) -> ItemView:
        words = self.batch.words
        item = proposal.item
        blocks: list[Block] = list(diff_blocks(self.form, item.fields, proposal.changes))
        if proposal.removes:
            text = words.say("This item cannot be saved, and should be removed.")
            blocks.append(Passage(words.say("The corrector says"), text, "answer"))
        if proposal.answer.comment:
            title = words.say("The corrector's comment")
            blocks.append(Passage(title, proposal.answer.comment, "detail"))
        blocks += self._opinions(item.item_id)
        if not proposal.removes:
            blocks.append(Passage("", words.say("This is the item as it would be:"), "heading"))
        view = self._view(item.item_id, proposal.fields)
        return replace(view, blocks=(*blocks, *view.blocks))

    def _view(self, item_id: str, fields: Fields) -> ItemView:
        view = present(
            fields,
            self.form.layout,
            self.form.class_names,
            self.batch.words,
            self.sample.media_files,
        )
        rated_view = self.batch.views.get(item_id)
        return ItemView(view.blocks, (), rated_view.original if rated_view else ())

    def _opinions(self, item_id: str) -> list[Passage]:
        answers = [entry for entry in self.audit.entries if entry.item == item_id]
        blocks = [opinions_block(answers, self.config.scale, self.batch.words)] if answers else []
        if decision := self.audit.decisions.get(item_id):
            block = opinions_block([decision], self.config.scale, self.batch.words)
            blocks.append(replace(block, title=self.batch.words.say("The adjudicator said")))
        return blocks

    def _why_sent_back(self, case: Case) -> Iterator[Passage]:
        words = self.batch.words
        if case.proposal and case.proposal.fault:
            # The fault is found again, in the corrector's language.
            again = proposal_of(self.form, case.item, case.proposal.answer, self.batch.state.boxes)
            yield Passage(
                words.say("The last correction could not be used"), again.fault or "", "answer"
            )
        elif case.verification:
            reason = case.verification.comment or words.say("No reason was given.")
            yield Passage(words.say("The last answer was rejected"), reason, "answer")
