"""Read a multiple-choice item's options, and find the ones that its answer key marks as correct."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from string import ascii_uppercase
from typing import Any

from qa_audit.model.fields import as_text, lookup, parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.scale import as_number
from qa_audit.model.view import KeyStyle, Option, ViewSpec

_FIRST_NUMBER: dict[KeyStyle | None, int] = {KeyStyle.FROM_0: 0, KeyStyle.FROM_1: 1}
_LETTER_POSITIONS = {letter: position for position, letter in enumerate(ascii_uppercase)}
_ONE_HOT_FLAGS = {"1": True, "TRUE": True, "0": False, "FALSE": False}
_SEVERAL_LETTERS = re.compile(r"[A-Z]{2,}|[A-Za-z]([,;|] ?[A-Za-z])+")
# Test sets whose answers are secret have -1 as every key.
MISSING_KEYS = ("", "-1")


def option_texts(fields: Fields, layout: ViewSpec) -> list[str]:
    """Return the text of each option, from one field that lists them or from a column each."""
    if len(layout.options) != 1:
        return [as_text(lookup(fields, column)) for column in layout.options]
    options = parse_if_printed(lookup(fields, layout.options[0]))
    if isinstance(options, dict):
        options = list(options if _has_scored_options(layout) else options.values())
    return [as_text(option) for option in _as_list(options)]


def gold_positions(fields: Fields, layout: ViewSpec, texts: list[str] | None = None) -> list[int]:
    """Return the positions, from 0, that the answer key marks in the style `layout.keys`.

    A caller that has the options' `texts` already can save their being read again.
    """
    if layout.answer is None:
        return []
    if texts is None:
        texts = option_texts(fields, layout)
    answer = lookup(fields, layout.answer)
    if _has_scored_options(layout):
        return (
            _positions_by_score(parse_if_printed(answer)) if layout.keys == KeyStyle.ONE_HOT else []
        )
    if layout.keys == KeyStyle.TEXT:
        # An option's text may look like a list, so the answer is not parsed.
        return _positions_by_text(_keys_in(answer), texts)
    if type(answer) is str and layout.keys == KeyStyle.LETTERS and answer in _LETTER_POSITIONS:
        # This is by far the commonest key, and a benchmark may have millions.
        position = _LETTER_POSITIONS[answer]
        return [position] if position < len(texts) else []
    keys = _keys_in(parse_if_printed(answer))
    if layout.keys == KeyStyle.ONE_HOT:
        return _positions_by_flag(keys, len(texts))
    names = _option_names(fields, layout, len(texts))
    return _positions_by_name(keys, names) or _positions_by_name(
        _several_letters(keys, texts), names
    )


def options_of(fields: Fields, layout: ViewSpec) -> tuple[Option, ...]:
    """Return the options as they are shown to a person."""
    texts = option_texts(fields, layout)
    gold = gold_positions(fields, layout)
    names = _option_names(fields, layout, len(texts))
    options = [
        Option(key=names[position], text=text, gold=position in gold)
        for position, text in enumerate(texts)
    ]
    if len(layout.options) > 1:
        # An item with four options leaves a fifth column blank. That is not an empty option.
        while options and not options[-1].text and not options[-1].gold:
            options.pop()
    return tuple(options)


def settle_keys(rows: Iterable[Fields], layout: ViewSpec) -> KeyStyle | None:
    """Return the style of a benchmark's answer keys, or None if the rows do not prove one.

    A style wins if it can read at least nine keys in ten, and no style that marks other options
    can read nearly as many. So keys of only 1 and 2 among four options prove nothing. Neither does
    a single 0 among keys that go up to the number of options.
    """
    positions_by_style = _positions_in_each_style(rows, layout)
    key_count = len(positions_by_style[KeyStyle.LETTERS])
    if not key_count:
        return KeyStyle.LETTERS
    misses = {style: positions.count(()) for style, positions in positions_by_style.items()}
    # In a tie, the benchmark's own labels win.
    best_style = min(misses, key=lambda style: (misses[style], style != KeyStyle.LABELS))
    # One odd key is a flaw in the benchmark, and says nothing about how the other keys count.
    required_lead = max(1, key_count // 50) + 2 * misses[best_style]
    for rival_style, rival_positions in positions_by_style.items():
        if (best_style, rival_style) == (KeyStyle.LABELS, KeyStyle.LETTERS):
            # If the options are listed as A, C, B, the key B still means the one labelled B.
            continue
        lead = misses[rival_style] - misses[best_style]
        if lead < required_lead and _disagree(positions_by_style[best_style], rival_positions):
            return None
    allowed_misses = max(1, key_count // 10) if key_count > 2 else 0
    return best_style if misses[best_style] <= allowed_misses else None


def _positions_in_each_style(
    rows: Iterable[Fields], layout: ViewSpec
) -> dict[KeyStyle, list[tuple[int, ...]]]:
    """Return, for each style, the options that it marks in each row that has a key."""
    layouts = {style: replace(layout, keys=style) for style in layout.possible_key_styles}
    positions_by_style: dict[KeyStyle, list[tuple[int, ...]]] = {style: [] for style in layouts}
    for fields in rows:
        if layout.answer and as_text(lookup(fields, layout.answer)).strip() not in MISSING_KEYS:
            for style, styled_layout in layouts.items():
                positions_by_style[style].append(tuple(gold_positions(fields, styled_layout)))
    return positions_by_style


def _disagree(first_style: list[tuple[int, ...]], second_style: list[tuple[int, ...]]) -> bool:
    """Return whether there is a key that both styles can read, but read differently."""
    return any(
        first and second and first != second
        for first, second in zip(first_style, second_style, strict=True)
    )


def _has_scored_options(layout: ViewSpec) -> bool:
    """Return whether one field maps each option's text to its score, as in BIG-bench."""
    return layout.options == (layout.answer,)


def _positions_by_score(scores: Any) -> list[int]:
    """Return the options with the highest score. Others may have a part of the credit."""
    if not isinstance(scores, dict):
        return []
    numbers = [1 if score is True else as_number(as_text(score)) or 0 for score in scores.values()]
    return [position for position, number in enumerate(numbers) if 0 < number == max(numbers)]


def _several_letters(keys: list[str], texts: list[str]) -> list[str]:
    """Return the letters of a key such as `AC` or `A, C`, which marks several options."""
    if len(keys) != 1 or not _SEVERAL_LETTERS.fullmatch(keys[0]) or _positions_by_text(keys, texts):
        return []
    letters = [letter for letter in keys[0].upper() if letter.isalpha()]
    are_options = set(letters) <= set(ascii_uppercase[: len(texts)])
    return letters if are_options and letters == sorted(letters) else []


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _keys_in(answer: Any) -> list[str]:
    return [as_text(key).strip() for key in _as_list(answer)]


def _positions_by_text(keys: list[str], texts: list[str]) -> list[int]:
    return [
        position for position, text in enumerate(texts) if text.strip() and text.strip() in keys
    ]


def _positions_by_flag(keys: list[str], option_count: int) -> list[int]:
    flags = [_ONE_HOT_FLAGS.get(_normal_key(key)) for key in keys]
    if option_count < 2 or len(flags) != option_count or None in flags:
        return []
    return [position for position, flag in enumerate(flags) if flag]


def _positions_by_name(keys: list[str], names: list[str]) -> list[int]:
    distinct_keys = {_normal_key(key) for key in keys}
    # A key such as [0, 0, 1, 0] is one-hot. It does not mark the options 0 and 1.
    if len(distinct_keys) < len(keys):
        return []
    return [position for position, name in enumerate(names) if _normal_key(name) in distinct_keys]


def _option_names(fields: Fields, layout: ViewSpec, option_count: int) -> list[str]:
    """Return the label, number or letter of each option, in the style `layout.keys`."""
    if layout.option_labels and layout.keys == KeyStyle.LABELS:
        labels = parse_if_printed(lookup(fields, layout.option_labels))
        if isinstance(labels, list | dict) and len(labels) == option_count:
            return [as_text(label) for label in labels]
        return ["?"] * option_count
    if layout.keys in _FIRST_NUMBER:
        first_number = _FIRST_NUMBER[layout.keys]
        return [str(first_number + position) for position in range(option_count)]
    letters = list(ascii_uppercase[:option_count])
    return letters + [f"#{number}" for number in range(len(letters) + 1, option_count + 1)]


@lru_cache(maxsize=1024)
def _normal_key(key: str) -> str:
    """Return a key in one spelling, so that `(b)` equals `B` and `2.0` equals `2`."""
    number = as_number(key)
    return key.strip("().: ").upper() if number is None else f"{number:g}"
