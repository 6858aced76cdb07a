"""Turn the fields of one item into blocks for a person to read. No text is ever altered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from qa_audit.model.fields import (
    ABSENT,
    as_text,
    is_empty,
    leaves,
    lookup,
    parse_if_printed,
    unused_paths,
)
from qa_audit.model.items import Fields
from qa_audit.model.view import Block, Listing, Passage, Tokens, ViewSpec
from qa_audit.model.words import ENGLISH, Words
from qa_audit.views.spans import answer_spans, parse_offset
from qa_audit.views.turns import Turn, messages_in


def value_blocks(title: str, value: Any, role: str) -> Iterator[Block]:
    """Yield the blocks that show any value. Each member of a dict gets its own title."""
    if turns := messages_in(value):
        for turn in turns:
            yield from turn_blocks(turn, f"{title}: {turn.speaker}")
    elif isinstance(value, dict) and value:
        for key, member in value.items():
            yield from value_blocks(f"{title}.{key}", member, role)
    elif isinstance(value, list) and any(isinstance(member, dict) for member in value):
        for number, member in enumerate(value, 1):
            yield from value_blocks(f"{title} {number}", member, role)
    elif isinstance(value, list):
        yield Listing(title, tuple(as_text(member) for member in value), role)
    else:
        yield Passage(title, as_text(value), role)


def turn_blocks(turn: Turn, title: str) -> Iterator[Block]:
    for number, part in enumerate(turn.parts):
        yield Passage("" if number else title, part, turn.role or "system")
    for key, value in turn.details.items():
        if not is_empty(value):
            yield from value_blocks(key, value, "detail")


@dataclass(frozen=True)
class BlockBuilder:
    """Builds the blocks for each part of one item. The item's kind puts them in order."""

    fields: Fields
    layout: ViewSpec
    class_names: dict[str, list[str]]
    words: Words = ENGLISH

    def value(self, path: str) -> Any:
        """Return a field's value, with printed lists parsed and class numbers as their names."""
        value = lookup(self.fields, path)
        if path in self.layout.lists:
            value = parse_if_printed(value)
        if path in self.class_names:
            value = _with_class_names(value, self.class_names[path])
        return value

    def main_blocks(self) -> Iterator[Block]:
        """Yield the text that is judged: the question, the sentences and the tokens."""
        yield from self._field_blocks(
            self.layout.question, title=self.words.say("Question"), role="main"
        )
        yield from self._field_blocks(
            self.layout.text, title=self.words.say("Sentence"), role="main"
        )
        if self.layout.tokens is not None:
            yield from self._token_blocks(self.layout.tokens)

    def context_blocks(self) -> Iterator[Block]:
        """Yield the context, with the answers highlighted unless the item has options."""
        layout = self.layout
        for block in self._field_blocks(
            layout.context, title=self.words.say("Context"), role="context"
        ):
            if isinstance(block, Passage) and layout.answer and not layout.options:
                answers = [as_text(answer) for answer in leaves(self.value(layout.answer))]
                marks = answer_spans(block.text, answers, self._answer_offsets())
                yield replace(block, marks=marks)
            else:
                yield block

    def detail_blocks(self, paths: tuple[str, ...]) -> Iterator[Block]:
        """Yield these fields as details, and leave out the empty ones."""
        for path in paths:
            value = self.value(path)
            if not is_empty(value):
                yield from value_blocks(path, value, "detail")

    def folded_blocks(self) -> Iterator[Block]:
        """Yield the fields that the view spec does not name."""
        named_paths = self.layout.paths + self.layout.hide
        return self.detail_blocks(tuple(unused_paths(self.fields, named_paths)))

    def _field_blocks(self, paths: tuple[str, ...], *, title: str, role: str) -> Iterator[Block]:
        """Yield a single field under `title`, or each of several fields under its own name."""
        if len(paths) == 1:
            yield from value_blocks(title, self.value(paths[0]), role)
            return
        for path in paths:
            if lookup(self.fields, path) is not ABSENT:
                yield from value_blocks(path, self.value(path), role)

    def _answer_offsets(self) -> list[int | None]:
        if not self.layout.answer_start:
            return []
        starts = parse_if_printed(self.value(self.layout.answer_start))
        return [parse_offset(as_text(start)) for start in leaves(starts)]

    def _token_blocks(self, tokens_path: str) -> Iterator[Block]:
        tokens = parse_if_printed(self.value(tokens_path))
        if not isinstance(tokens, list):
            yield Passage(tokens_path, as_text(tokens), "main")
            tokens = []
        tag_columns = {path: parse_if_printed(self.value(path)) for path in self.layout.tags}
        aligned_columns = {
            path: tags
            for path, tags in tag_columns.items()
            if isinstance(tags, list) and len(tags) == len(tokens)
        }
        if tokens:
            yield _tagged_tokens(tokens, aligned_columns, self.words)
        # Tags that do not line up are listed apart, because pairing them would invent an alignment.
        for path, tags in tag_columns.items():
            if path not in aligned_columns:
                title = self.words.say("{column} (not one for each token)", column=path)
                yield from value_blocks(title, tags, "detail")


def _tagged_tokens(tokens: list[Any], tag_columns: dict[str, list[Any]], words: Words) -> Tokens:
    tagged_tokens = []
    for position, token in enumerate(tokens):
        tags = leaves([column[position] for column in tag_columns.values()])
        tagged_tokens.append((as_text(token), tuple(as_text(tag) for tag in tags)))
    title = words.say("Tokens")
    if tag_columns:
        title = words.say("Tokens and their {columns}", columns=", ".join(tag_columns))
    return Tokens(title, tuple(tagged_tokens))


def _with_class_names(value: Any, names: list[str]) -> Any:
    if isinstance(value, list):
        return [_with_class_names(member, names) for member in value]
    # Not isinstance(), because True and False are not class numbers.
    if type(value) is int and 0 <= value < len(names):
        return names[value]
    return value
