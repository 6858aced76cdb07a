"""The boxes in which a benchmark's items are corrected, and the item that their texts give."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from qa_audit.model.fields import ABSENT, as_text, is_empty, lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.media.markers import holds_media
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.model.words import ENGLISH, Words
from qa_audit.views.editing.answers import quotes_its_answers, with_offsets
from qa_audit.views.editing.choices import (
    key_text,
    named_positions,
    unknown_key_error,
    with_key,
    with_option,
)
from qa_audit.views.editing.values import (
    BrokenItemError,
    box_text,
    is_same_text,
    typed_value,
    with_value,
)
from qa_audit.views.options import MISSING_KEYS, gold_positions, option_texts, options_of
from qa_audit.views.parts import parts_of


@dataclass(frozen=True)
class Form:
    """A box is named by its field's path. One option in a list is named as in `choices[0]`."""

    layout: ViewSpec
    class_names: dict[str, list[str]]
    # Every box that any of the items needs, in the order shown.
    boxes: tuple[str, ...]
    quotes_answers: bool
    words: Words = ENGLISH

    @classmethod
    def of(
        cls, rows: Sequence[Fields], layout: ViewSpec, class_names: dict[str, list[str]]
    ) -> "Form":
        options = layout.options
        if len(options) == 1:
            most = max(len(option_texts(row, layout)) for row in rows)
            options = tuple(f"{options[0]}[{position}]" for position in range(most))
        paths = [*layout.question, *layout.text, layout.tokens, *layout.tags, *options]
        paths += [layout.answer, *layout.context, *layout.show]
        # A picture or a sound cannot be typed.
        boxes = tuple(
            path
            for path in dict.fromkeys(filter(None, paths))
            if not any(holds_media(lookup(row, re.sub(r"\[\d+\]$", "", path))) for row in rows)
        )
        return cls(layout, class_names, boxes, quotes_its_answers(rows, layout))

    def box_name(self, typed: str, fields: Fields) -> str | None:
        """Return the box or the field that a typed name means, or None if there is none."""
        if lookup(fields, typed) is not ABSENT or typed in self.boxes:
            return typed
        bracketed = re.sub(r"\.(\d+)$", r"[\1]", typed)
        if self._option_position(bracketed) is not None:
            return bracketed
        return next((box for box in self.boxes if box.casefold() == bracketed.casefold()), None)

    def title(self, name: str, fields: Fields) -> str:
        layout = self.layout
        position = self._option_position(name)
        if len(layout.options) > 1 and name in layout.options:
            position = layout.options.index(name)
        if position is not None:
            options = options_of(fields, layout)
            if position >= len(options):
                return self.words.say("This item has no such option")
            return self.words.say("Option {name}", name=options[position].key)
        if name == layout.answer and layout.options:
            return self.words.say("The key")
        if name == layout.answer and isinstance(self._value(fields, name), list):
            return self.words.say("The answers")
        titles = {
            layout.question: self.words.say("Question"),
            layout.text: self.words.say("Sentence"),
            layout.context: self.words.say("Context"),
        }
        title = titles.get((name,), name)
        return self.words.columns.get(title, title)

    def prompt(self, name: str, fields: Fields) -> str:
        """Return a box's title, with how to fill it in if that is not plain."""
        if self._is_key(name):
            return self.words.say("The key: which option is right")
        if name == self.layout.answer and isinstance(self._value(fields, name), list):
            return self.words.say("The answers, one on each line")
        return self.title(name, fields)

    def text(self, name: str, fields: Fields) -> str:
        """Return what a box holds before it is edited."""
        position = self._option_position(name)
        if position is not None:
            return "".join(option_texts(fields, self.layout)[position : position + 1])
        if self._is_key(name):
            return key_text(fields, self.layout)
        class_names = self.class_names.get(name, [])
        return box_text(self._value(fields, name), class_names, by_spaces=self._is_tokens(name))

    def changes(self, fields: Fields, texts: Mapping[str, str]) -> Fields:
        """Return the columns that differ once the boxes hold these texts.

        Raises:
            BrokenItemError: The texts change nothing, or do not make a sound item.
        """
        edits = {
            name: text
            for name, text in texts.items()
            if not is_same_text(text, self.text(name, fields))
        }
        new = fields
        for name, text in edits.items():
            if not self._is_key(name):
                new = self._with_text(new, name, text)
        if self.layout.options and self.layout.answer:
            new = self._with_key(fields, new, edits.get(self.layout.answer))
        if self.quotes_answers:
            new = with_offsets(fields, new, self.layout, self.words)
        self._check_parts(fields, new)
        changes = {
            column: value
            for column, value in new.items()
            if as_text(parse_if_printed(value)) != as_text(parse_if_printed(fields.get(column)))
        }
        if not changes:
            raise BrokenItemError(self.words.say("Nothing was changed."))
        return changes

    def changes_only_key(self, fields: Fields, changes: Fields) -> bool:
        """Return whether a model would be asked the same as before."""
        before, after = parts_of(fields, self.layout), parts_of(fields | changes, self.layout)
        asked = [(parts.texts, parts.contexts, parts.options) for parts in (before, after)]
        return asked[0] == asked[1] and (before.gold, before.answers) != (after.gold, after.answers)

    def _option_position(self, name: str) -> int | None:
        match = re.fullmatch(r"(.+)\[(\d+)\]", name)
        return int(match[2]) if match and (match[1],) == self.layout.options else None

    def _is_key(self, name: str) -> bool:
        return bool(self.layout.options) and name == self.layout.answer

    def _is_tokens(self, name: str) -> bool:
        return name == self.layout.tokens or name in self.layout.tags

    def _value(self, fields: Fields, name: str) -> Any:
        value = lookup(fields, name)
        is_list = name in self.layout.lists or self._is_tokens(name)
        return parse_if_printed(value) if is_list or (name,) == self.layout.options else value

    def _with_text(self, fields: Fields, name: str, text: str) -> Fields:
        position = self._option_position(name)
        if position is not None:
            return with_option(fields, self.layout, position, text.strip(), self.words)
        value = typed_value(
            text,
            self._value(fields, name),
            self.class_names.get(name, []),
            self.words,
            by_spaces=self._is_tokens(name),
        )
        return dict(with_value(fields, name, value))

    def _with_key(self, old: Fields, new: Fields, typed_key: str | None) -> Fields:
        layout = self.layout
        labels = parse_if_printed(lookup(new, layout.option_labels or ""))
        if isinstance(labels, list) and len(labels) != len(option_texts(new, layout)):
            raise BrokenItemError(self.words.say("There must be one label for each option."))
        if typed_key is not None:
            positions = named_positions(new, layout, typed_key, self.words)
            if positions != gold_positions(new, layout):
                new = with_key(new, layout, positions, self.words)
        elif layout.keys == KeyStyle.TEXT and not gold_positions(new, layout):
            # The key was the text of an option that has been reworded.
            positions = gold_positions(old, layout)
            if positions and len(option_texts(old, layout)) == len(option_texts(new, layout)):
                new = with_key(new, layout, positions, self.words)
        key = key_text(new, layout)
        if not gold_positions(new, layout) and key.strip() not in MISSING_KEYS:
            raise unknown_key_error(new, layout, key, self.words)
        return new

    def _check_parts(self, old: Fields, new: Fields) -> None:
        may_be_emptied = set(self.layout.show)
        if parts_of(new, self.layout).unanswerable:
            may_be_emptied.add(self.layout.answer or "")
        # A whole list of options may have been replaced by a shorter one.
        option_count = len(option_texts(new, self.layout)) if self.layout.options else 0
        for name in self.boxes:
            if name in may_be_emptied or (self._option_position(name) or 0) >= max(1, option_count):
                continue
            if is_empty(self.text(name, new)) and not is_empty(self.text(name, old)):
                raise BrokenItemError(
                    self.words.say("This box is empty: {box}.", box=self.title(name, old))
                )
        if self.layout.options and _repeats(new, self.layout) > _repeats(old, self.layout):
            raise BrokenItemError(self.words.say("Two options are the same."))
        if self.layout.tokens:
            values = [self._value(new, name) for name in (self.layout.tokens, *self.layout.tags)]
            lengths = [len(value) for value in values if isinstance(value, list)]
            if wrong := [length for length in lengths if length != lengths[0]]:
                raise BrokenItemError(
                    self.words.say(
                        "There must be one tag for each token. Tokens: {tokens}, tags: {tags}.",
                        tokens=lengths[0],
                        tags=wrong[0],
                    )
                )

    def in_words(self, words: Words) -> "Form":
        return replace(self, words=words)


def _repeats(fields: Fields, layout: ViewSpec) -> int:
    texts = [text.strip() for text in option_texts(fields, layout) if text.strip()]
    return len(texts) - len(set(texts))
