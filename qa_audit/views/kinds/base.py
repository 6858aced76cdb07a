"""What every kind of item must provide, and the behaviour that most kinds share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from qa_audit.model.fields import as_text, leaves, lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.media.markers import Media
from qa_audit.model.parts import Parts
from qa_audit.model.view import Block, ItemKind, Options, ViewSpec
from qa_audit.model.words import Words
from qa_audit.views.blocks import BlockBuilder, value_blocks
from qa_audit.views.columns import Columns
from qa_audit.views.options import gold_positions, option_texts, options_of
from qa_audit.views.spans import parse_offset


class Kind(ABC):
    """A kind of item: how it is recognised, shown to a person, and split into parts.

    A user may add any setting to a view spec of any kind. So the methods here handle all the
    settings, and a subclass overrides only what is special about its kind.

    Attributes:
        name: The value of `kind` in qa-audit.toml.
        required_settings: The settings that a view spec of this kind must have.
        folded_columns: Columns that are not shown unless the user asks for them.
        judges_every_column: Whether the columns in `show` are the item itself, and not details.
        has_options: Whether the answer is chosen from options, which are then checked.
        has_written_answer: Whether the answer is free text, which is then checked as text.
    """

    name: ItemKind
    required_settings: tuple[str, ...] = ()
    folded_columns: tuple[str, ...] = ()
    judges_every_column = False
    has_options = False
    has_written_answer = False

    @abstractmethod
    def recognise(self, columns: Columns) -> ViewSpec | None:
        """Return a view spec if the columns hold items of this kind, and None if they do not."""

    def blocks(self, item: BlockBuilder) -> Iterator[Block]:
        """Yield the blocks that a person reads, from top to bottom."""
        yield from item.context_blocks()
        yield from item.main_blocks()
        yield from self.answer_blocks(item)
        yield from self.shown_column_blocks(item)

    def answer_blocks(self, item: BlockBuilder) -> Iterator[Block]:
        """Yield the options, if the item has any, and the answer that the benchmark gives."""
        layout = item.layout
        if layout.options:
            options = options_of(item.fields, layout)
            yield Options(item.words.say("Options"), options)
            # A key that marks no option is shown as it is, so that annotators can see the fault.
            if layout.answer is not None and not any(option.gold for option in options):
                key = item.value(layout.answer)
                yield from value_blocks(item.words.say("The benchmark's answer key"), key, "answer")
        elif layout.answer in (*layout.code, *layout.math):
            title = item.words.say("The benchmark's answer")
            yield from value_blocks(title, item.value(layout.answer or ""), "answer")
        elif layout.answer is not None:
            yield from self.answer_value_blocks(
                layout.answer, item.value(layout.answer), item.words
            )

    def answer_value_blocks(self, path: str, answer: Any, words: Words) -> Iterator[Block]:
        """Yield the answer of an item that has no options. By default it is shown as a label."""
        if not path.lower().endswith("label") and not isinstance(answer, list | dict | Media):
            # `true` or `3.5` says little without the name of its column.
            answer = f"{path}: {as_text(answer)}"
        yield from value_blocks(words.say("The benchmark's label"), answer, "answer")

    def shown_column_blocks(self, item: BlockBuilder) -> Iterator[Block]:
        """Yield the columns that the view spec lists in `show`."""
        return item.detail_blocks(item.layout.show)

    def judged_paths(self, layout: ViewSpec) -> tuple[str, ...]:
        """Return the fields that hold the running text to be judged."""
        return layout.question + layout.text

    def parts(self, fields: Fields, layout: ViewSpec) -> Parts:
        """Split an item into the parts that checks and metrics work on."""

        def strings(path: str, *, is_list: bool = False) -> list[str]:
            value = lookup(fields, path)
            if is_list or path in layout.lists:
                value = parse_if_printed(value)
            if type(value) is str:
                return [value]
            return [as_text(leaf) for leaf in leaves(value)]

        texts = {path: " ".join(strings(path)) for path in self.judged_paths(layout)}
        if layout.tokens:
            texts[layout.tokens] = " ".join(strings(layout.tokens, is_list=True))
        answers = []
        if layout.tags:
            answers = strings(layout.tags[-1], is_list=True)
        elif layout.answer:
            answers = strings(layout.answer)
        offsets = []
        if layout.answer_start:
            offsets = [parse_offset(start) for start in strings(layout.answer_start, is_list=True)]
        options = option_texts(fields, layout) if layout.options else []
        return Parts(
            texts=texts,
            contexts={path: " ".join(strings(path)) for path in layout.context},
            options=options,
            gold=gold_positions(fields, layout, options) if layout.options and layout.keys else [],
            answers=answers,
            offsets=offsets,
            unanswerable=fields.get("is_impossible") in (True, "true", "True", "TRUE"),
        )
