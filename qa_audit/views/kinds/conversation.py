"""Conversations. `text` names the messages, and `answer` the reference for each reply."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from qa_audit.model.fields import as_text, is_empty, lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.parts import Parts
from qa_audit.model.view import Block, ItemKind, ViewSpec
from qa_audit.views.blocks import BlockBuilder, turn_blocks, value_blocks
from qa_audit.views.columns import Columns, find_column
from qa_audit.views.kinds.base import Kind
from qa_audit.views.option_columns import find_options
from qa_audit.views.turns import Turn, messages_in, turns_in

_REFERENCE_NAMES = (
    "reference",
    "references",
    "reference_answer",
    "reference_answers",
    "ideal",
    "answers",
    "answer",
    "target",
)


class Conversation(Kind):
    name = ItemKind.CONVERSATION
    required_settings = ("text",)

    def recognise(self, columns: Columns) -> ViewSpec | None:
        chats = [
            column
            for column in columns.nested
            if any(map(messages_in, columns.values(column)))
            or (column.lower() == "turns" and all(map(_is_texts, columns.values(column))))
        ]
        # Beside options or another conversation, the messages are only a part of the item.
        if len(chats) != 1 or find_options(columns):
            return None
        answer = find_column((c for c in columns.all if c not in chats), _REFERENCE_NAMES)
        return ViewSpec(kind=self.name, text=(chats[0],), answer=answer)

    def blocks(self, item: BlockBuilder) -> Iterator[Block]:
        layout, words = item.layout, item.words
        yield from item.context_blocks()
        titles = {
            "user": words.say("User"),
            "assistant": words.say("Assistant"),
            "system": words.say("System"),
        }
        yield from replace(item, layout=replace(layout, text=())).main_blocks()
        turns = [turn for path in layout.text for turn in turns_in(item.value(path))]
        reference = item.value(layout.answer) if layout.answer and not layout.options else None
        references = _reference_after_each_turn(turns, reference)
        for position, turn in enumerate(turns):
            yield from turn_blocks(turn, titles.get(turn.role or "", turn.speaker))
            if references and not is_empty(references.get(position)):
                title = words.say("The benchmark's reference for this turn")
                yield from value_blocks(title, references[position], "reference")
        if layout.options:
            yield from self.answer_blocks(item)
        elif references is None and not is_empty(reference):
            yield from value_blocks(words.say("The benchmark's answer"), reference, "answer")
        yield from self.shown_column_blocks(item)

    def parts(self, fields: Fields, layout: ViewSpec) -> Parts:
        # The speakers' names are not text of the item.
        texts = {
            path: "\n".join(
                part
                for turn in turns_in(parse_if_printed(lookup(fields, path)))
                for part in turn.parts
            )
            for path in layout.text
        }
        return replace(super().parts(fields, layout), texts=texts)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(member, str) for member in value)


def _reference_after_each_turn(turns: list[Turn], reference: Any) -> dict[int, str] | None:
    """Pair the references with the user's turns, or return None if their numbers differ."""
    user_turns = [position for position, turn in enumerate(turns) if turn.role == "user"]
    if not isinstance(reference, list) or len(reference) != len(user_turns):
        return None
    return dict(zip(user_turns, map(as_text, reference), strict=True))
