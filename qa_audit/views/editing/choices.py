"""Editing a multiple-choice item's options, and its key in the benchmark's own style."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from qa_audit.model.fields import as_text, lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.scale import as_number
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.model.words import Words
from qa_audit.views.editing.values import BrokenItemError, with_value
from qa_audit.views.options import gold_positions, option_texts, options_of


def with_option(fields: Fields, layout: ViewSpec, position: int, text: str, words: Words) -> Fields:
    """Return the item with another text for one option of a field that lists them all."""
    (path,) = layout.options
    options = parse_if_printed(lookup(fields, path))
    if not isinstance(options, list | dict) or position >= len(options):
        raise BrokenItemError(words.say("The item has no such option, and none can be added."))
    if isinstance(options, list):
        number = as_number(text) if type(options[position]) in (int, float) else None
        value = text if number is None else int(number) if number.is_integer() else number
        options = [value if at == position else old for at, old in enumerate(options)]
    elif path == layout.answer:
        # The texts are the keys here, and each has its score.
        texts = [text if at == position else old for at, old in enumerate(options)]
        if len(set(texts)) < len(texts):
            raise BrokenItemError(words.say("Two options are the same."))
        options = dict(zip(texts, options.values(), strict=True))
    else:
        options = {**options, list(options)[position]: text}
    return dict(with_value(fields, path, options))


def key_text(fields: Fields, layout: ViewSpec) -> str:
    """Return the key as a corrector edits it: the name that its option has on the screen."""
    names = [option.key for option in options_of(fields, layout) if option.gold]
    if layout.keys == KeyStyle.TEXT or not names:
        return as_text(lookup(fields, layout.answer or ""))
    return ", ".join(names)


def named_positions(fields: Fields, layout: ViewSpec, text: str, words: Words) -> list[int]:
    """Return the options that a typed key names, in the benchmark's style, by letter or by text."""
    positions = _one_key(fields, layout, text.strip())
    if not positions:
        several = [_one_key(fields, layout, piece.strip()) for piece in re.split("[,;]", text)]
        positions = sorted({at for each in several for at in each}) if all(several) else []
    if not positions:
        raise unknown_key_error(fields, layout, text, words)
    return positions


def unknown_key_error(fields: Fields, layout: ViewSpec, key: str, words: Words) -> BrokenItemError:
    names = ", ".join(option.key for option in options_of(fields, layout))
    return BrokenItemError(
        words.say("The key “{key}” is not one of the options: {names}.", key=key, names=names)
    )


def _one_key(fields: Fields, layout: ViewSpec, text: str) -> list[int]:
    labels = lookup(fields, layout.option_labels or "")
    plain = {"options": option_texts(fields, layout), "labels": labels, "key": text}
    plain_layout = ViewSpec(options=("options",), option_labels="labels", answer="key")
    styles = [layout.keys]
    # Where the options have labels of their own, a letter that is none of them is a mistake.
    if layout.keys != KeyStyle.LABELS:
        styles.append(KeyStyle.LETTERS)
    # A key that is out of range must not be taken for an option that has that text.
    if as_number(text) is None and len(text) > 1:
        styles.append(KeyStyle.TEXT)
    readings = (gold_positions(plain, replace(plain_layout, keys=style)) for style in styles)
    return next(filter(None, readings), [])


def with_key(fields: Fields, layout: ViewSpec, positions: Sequence[int], words: Words) -> Fields:
    """Return the item with a key that marks these options, written as its old key was."""
    path = layout.answer or ""
    stored = lookup(fields, path)
    old = stored if layout.keys == KeyStyle.TEXT else parse_if_printed(stored)
    texts = option_texts(fields, layout)
    key: Any
    if layout.keys == KeyStyle.ONE_HOT:
        values = list(old.values()) if isinstance(old, dict) else old
        example = values[0] if isinstance(values, list) and values else 0
        key = [_like(example, str(int(at in positions))) for at in range(len(texts))]
        if isinstance(old, dict):
            key = dict(zip(texts, key, strict=True))
        return dict(with_value(fields, path, key))
    if layout.keys == KeyStyle.TEXT:
        names = [texts[at] for at in positions]
    else:
        names = [
            option.key for at, option in enumerate(options_of(fields, layout)) if at in positions
        ]
    example = next(iter(old), "") if isinstance(old, list) else old
    if layout.keys == KeyStyle.LETTERS and as_text(example).islower():
        names = [name.lower() for name in names]
    if isinstance(old, list):
        key = [_like(example, name) for name in names]
    elif len(set(names)) == 1:
        key = _like(example, names[0])
    elif layout.keys == KeyStyle.LETTERS:
        key = ",".join(names)
    else:
        raise BrokenItemError(words.say("The key can name only one option."))
    return dict(with_value(fields, path, key))


def _like(example: Any, text: str) -> Any:
    """Return a key as a number or as true or false, if the old one was."""
    number = as_number(text)
    if number is None or not isinstance(example, int | float):
        return text
    return type(example)(number)
