"""A question on a paragraph, and how far it has come."""

from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.model.building.spans import Span
from qa_audit.model.items import digest
from qa_audit.model.log import Entry, current_ratings

# The label in a log of an answer with content, and of one that says there is none to give.
GIVEN = "given"
DECLINED = "declined"


@dataclass(frozen=True)
class Question:
    """Later work is stored under a key made from the earlier. So a change makes it void."""

    writing: Entry
    answering: Entry | None = None
    options_writing: Entry | None = None

    @property
    def item(self) -> str:
        return self.writing.item

    @property
    def text(self) -> str:
        return self.writing.edits[0][1]

    @property
    def key(self) -> str:
        return f"{self.item}/{digest(self.text)[:8]}"

    @property
    def answer(self) -> Span | None:
        """None until it is answered, and if the paragraph does not answer it."""
        return self.answering.spans[0] if self.answering and self.answering.spans else None

    @property
    def options_key(self) -> str | None:
        return f"{self.key}/{digest(self.answer.text)[:8]}" if self.answer else None

    @property
    def wrong_options(self) -> list[str]:
        return [text for _, text in self.options_writing.edits] if self.options_writing else []


def questions_in_logs(
    writings: Sequence[Entry], answers: Sequence[Entry], options: Sequence[Entry]
) -> list[Question]:
    """Return each question with the latest answer by another person, and its latest options."""
    answers_by_key: dict[str, list[Entry]] = {}
    for entry in current_ratings(answers):
        answers_by_key.setdefault(entry.item, []).append(entry)
    options_by_key = {entry.item: entry for entry in current_ratings(options)}
    questions: dict[str, Question] = {}
    for writing in current_ratings(writings):
        if writing.label != GIVEN:
            continue
        key = Question(writing).key
        by_others = [each for each in answers_by_key.get(key, ()) if each.rater != writing.rater]
        answering = by_others[-1] if by_others else None
        options_key = Question(writing, answering).options_key or ""
        questions.setdefault(key, Question(writing, answering, options_by_key.get(options_key)))
    return [questions[key] for key in sorted(questions)]
