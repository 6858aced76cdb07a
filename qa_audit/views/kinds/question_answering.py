"""Questions with a written answer, and often a context in which the answer can be found."""

from collections.abc import Iterator
from typing import Any

from qa_audit.model.fields import ABSENT, lookup
from qa_audit.model.items import ATTACHED_LABEL
from qa_audit.model.view import Block, ItemKind, Listing, Passage, ViewSpec
from qa_audit.model.words import Words
from qa_audit.views.blocks import BlockBuilder, value_blocks
from qa_audit.views.columns import Columns, find_column, find_context
from qa_audit.views.kinds.base import Kind

_QUESTION_NAMES = ("question", "query", "problem", "instruction", "question_text", "problem_text")
_ANSWER_NAMES = (
    ATTACHED_LABEL,
    "answers",
    "answer",
    "gold_answer",
    "correct_answer",
    "target",
    "targets",
    "output",
    "answer_text",
)


class QuestionAnswering(Kind):
    name = ItemKind.QUESTION_ANSWERING
    required_settings = ("question", "answer")
    has_written_answer = True

    def recognise(self, columns: Columns) -> ViewSpec | None:
        question = columns.find_filled(columns.flat, _QUESTION_NAMES)
        answer = columns.find_filled(columns.all, _ANSWER_NAMES)
        if question is None or answer is None:
            return None
        answer_start = find_column(columns.all, ["answer_start"])
        # SQuAD keeps each answer's text and offset together, inside the answer column.
        if any(lookup(row, f"{answer}.text") is not ABSENT for row in columns.rows):
            if columns.has_values(f"{answer}.answer_start"):
                answer_start = f"{answer}.answer_start"
            answer = f"{answer}.text"
        return ViewSpec(
            kind=self.name,
            context=find_context(columns, used=(question, answer)),
            question=(question,),
            answer=answer,
            answer_start=answer_start,
        )

    def blocks(self, item: BlockBuilder) -> Iterator[Block]:
        """Yield the context after the answer, because it is only read to check the answer."""
        yield from item.main_blocks()
        yield from self.answer_blocks(item)
        yield from item.context_blocks()
        yield from self.shown_column_blocks(item)

    def answer_value_blocks(self, path: str, answer: Any, words: Words) -> Iterator[Block]:
        """Yield the answer. If several people gave the same answer, it is shown once."""
        if not _holds_alternative_answers(path, answer):
            yield from value_blocks(words.say("The benchmark's answer"), answer, "answer")
            return
        distinct_answers = tuple(dict.fromkeys(answer))
        if len(distinct_answers) > 1:
            yield Listing(words.say("The benchmark's answers"), distinct_answers, "answer")
        else:
            yield Passage(words.say("The benchmark's answer"), "".join(distinct_answers), "answer")


def _holds_alternative_answers(path: str, answer: Any) -> bool:
    """Return whether a value lists several accepted answers. Any other list is one answer."""
    is_plural = path.lower().endswith(("s", ".text"))
    return is_plural and isinstance(answer, list) and all(isinstance(text, str) for text in answer)
