"""Choosing the disputes that an adjudicator gets, and showing what the raters said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from qa_audit.audit.load import Audit
from qa_audit.campaign.batch import Batch
from qa_audit.labelstudio.tasks import TaskData
from qa_audit.model.consensus import RatedItem, disputed_items
from qa_audit.model.errors import count
from qa_audit.model.log import Entry
from qa_audit.model.notices import note, warn
from qa_audit.model.scale import Scale
from qa_audit.model.view import ItemView, Passage
from qa_audit.model.words import Words
from qa_audit.tasks.review import REVIEW
from qa_audit.views.html import item_html, opinions_html


@dataclass(frozen=True)
class ReviewedBenchmark:
    benchmark: str
    disputed: int
    decided: int
    # Disputed items that wait in the project, and how many of them were sent now.
    waiting: int
    added: int
    project_id: int | None
    url: str | None
    shown_as: str
    # The short name of the person who decides.
    adjudicator: str

    @classmethod
    def unsent(
        cls, name: str, disputed: int, decided: int, waiting: int, adjudicator: str
    ) -> "ReviewedBenchmark":
        return cls(name, disputed, decided, waiting, 0, None, None, name, adjudicator)


@dataclass(frozen=True)
class Disputes:
    """One benchmark's disputes, and the flags that say which of them to send."""

    batch: Batch
    audit: Audit
    limit: int | None
    unresolved: bool
    task = REVIEW

    @property
    def has_answers(self) -> bool:
        return bool(self.audit.entries)

    def choose(
        self, decisions: Mapping[str, Entry], adjudicator: str
    ) -> tuple[list[RatedItem], ReviewedBenchmark]:
        """Return the items to send, the worst first, and a summary without any project."""
        name = self.batch.name
        disputes = disputed_items(self.audit.rated_items(), self.audit.ratings.scale.labels)
        to_send = [dispute for dispute in disputes if dispute.item not in decisions]
        if self.unresolved:
            to_send = [dispute for dispute in to_send if not dispute.majority]
        by_item = {dispute.item: dispute for dispute in to_send}
        safe_items = safe_to_show(name, list(by_item), self.audit.owed, adjudicator)[: self.limit]
        decided = sum(dispute.item in decisions for dispute in disputes)
        summary = ReviewedBenchmark.unsent(
            name, len(disputes), decided, len(safe_items), adjudicator
        )
        return [by_item[item] for item in safe_items], summary

    def work(
        self, decisions: Mapping[str, Entry], adjudicator: str
    ) -> tuple[dict[str, TaskData], ReviewedBenchmark]:
        """Return the same choice, as a server holds it."""
        to_send, summary = self.choose(decisions, adjudicator)
        return {dispute.item: {"html": self.html(dispute)} for dispute in to_send}, summary

    def html(self, dispute: RatedItem) -> str:
        words = self.batch.words
        opinions = opinions_html(_opinions(dispute.ratings, self.audit.ratings.scale, words), words)
        return opinions + item_html(self.batch.views[dispute.item], words)

    def view(self, dispute: RatedItem) -> ItemView:
        view = self.batch.views[dispute.item]
        said = opinions_block(dispute.ratings, self.audit.ratings.scale, self.batch.words)
        return replace(view, blocks=(said, *view.blocks))


def safe_to_show(
    name: str, disputes: Sequence[str], owed: Mapping[str, set[str]], adjudicator: str
) -> list[str]:
    """Leave out the items that the adjudicator must still rate without seeing others' labels."""
    owed_by_adjudicator = owed.get(adjudicator, set())
    safe = [item for item in disputes if item not in owed_by_adjudicator]
    if len(safe) < len(disputes):
        note(
            f"{name}: held back {count(len(disputes) - len(safe), 'item')} that {adjudicator} "
            "must first rate independently."
        )
    owed_by_anyone = set[str]().union(*owed.values())
    if unfinished := sum(item in owed_by_anyone for item in safe):
        warn(
            f"{name}: a rating is still to come on {count(unfinished, 'disputed item')}. The "
            "people who will rate them must not open the review project."
        )
    return safe


def opinions_block(ratings: Sequence[Entry], scale: Scale, words: Words) -> Passage:
    """Return the raters' answers as text, with a line for each."""
    lines = [
        " · ".join(filter(None, [label, ", ".join(errors), comment]))
        for label, errors, comment in _opinions(ratings, scale, words)
    ]
    return Passage(words.say("The raters said"), "\n".join(lines), "detail")


def _opinions(
    ratings: Sequence[Entry], scale: Scale, words: Words
) -> list[tuple[str, list[str], str]]:
    """Return the raters' answers, worst first. A fixed order would reveal who gave each."""
    names = {error.code: words.error_name(error) for error in scale.error_types}
    opinions = [
        (rating.label or "", [names.get(code, code) for code in rating.errors], rating.comment)
        for rating in ratings
    ]
    return sorted(opinions, key=lambda opinion: (scale.labels.index(opinion[0]), opinion[1:]))
