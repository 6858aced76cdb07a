"""Choosing the scale of some ratings: a known scale that fits, or one made from their values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from qa_audit.model.errors import InputError, listing
from qa_audit.model.label_sets import set_members
from qa_audit.model.notices import warn
from qa_audit.model.scale import MANY_NUMBERS, Scale, as_number, label_set, normalise_label
from qa_audit.model.text.missing import MISSING_CODES
from qa_audit.readers.files.limits import LABELS
from qa_audit.readers.ratings.grid import Grid
from qa_audit.readers.ratings.labels import count_values, holds_labels, sampled_values
from qa_audit.readers.ratings.options import ReadOptions
from qa_audit.readers.ratings.scores import decimal_comma_aliases, too_many_numbers

# A scale from 0 to 10 has this many labels. Among more numbers, a rare one is no surprise.
_FEW_NUMBERS = 11
_RARE_SHARE = 0.02


def first_fitting_scale(grid: Grid, columns: Sequence[int], options: ReadOptions) -> Scale | None:
    """Return the first scale in the options whose labels fill one of the columns."""
    for scale in options.scales:
        if any(holds_labels(grid, column, scale) for column in columns):
            return scale
    return None


def uses_scale(columns: Sequence[tuple[Grid, int]], scale: Scale) -> bool:
    """Return whether the columns use a scale that the user did not name.

    One shared label is too little: ratings of T and F do not use the scale IC, F, OK.
    """
    values: Counter[str] = Counter()
    for grid, column in columns:
        for value, times in sampled_values(grid, column, scale).items():
            values[normalise_label(scale.match(value) or value)] += times
    label_counts = [times for value, times in values.items() if value in scale.ranks]
    if not any(holds_labels(grid, column, scale) for grid, column in columns):
        return False
    return len(label_counts) > 1 or sum(label_counts) >= 0.8 * values.total()


def choose_scale(columns: Sequence[tuple[Grid, int]], options: ReadOptions) -> Scale | None:
    """Return the user's scale, or else a known one that fits, or else one made from the values.

    Returns None if the columns are empty.
    """
    if options.scale:
        return options.scale
    for known_scale in options.known_scales:
        if uses_scale(columns, known_scale):
            return known_scale
    cells: Counter[str] = Counter()
    for grid, column in columns:
        cells.update(count_values(grid, column))
    words = {**decimal_comma_aliases(cells), **options.aliases}
    label_of_word = {normalise_label(word): label for word, label in words.items()}
    values: Counter[str] = Counter()
    for cell, times in cells.items():
        members = set_members(cell) or ()
        value = members[0] if len(members) == 1 else cell
        values[label_of_word.get(normalise_label(value), value)] += times
    del values[""]
    if not values:
        return None
    unused_labels = set(label_of_word.values()) - {""} - values.keys()
    values.update(dict.fromkeys(unused_labels, 1))
    first_grid, _ = columns[0]
    scale = _scale_of_scores(values, options, first_grid.place)
    if scale is None:
        values = _with_sets_joined(values, first_grid.place)
        scale = scale_from_values(values, options.needs_order, first_grid.place)
    aliases = {word: label for word, label in words.items() if not label or scale.match(label)}
    return replace(scale, aliases=aliases)


def common_scale(scales: Sequence[Scale], options: ReadOptions, place: str) -> Scale:
    """Return a scale for several batches, each of which may lack some of the labels."""
    if len({scale.labels for scale in scales}) == 1:
        return scales[0]
    labels = [label for scale in scales for label in scale.labels]
    if all(scale.is_numeric for scale in scales):
        numbers = sorted(set(labels), key=float)
        if len(numbers) > LABELS and not options.reads_scores:
            raise too_many_numbers(numbers, options, place)
        return Scale(tuple(numbers))
    if not any(scale.ordered for scale in scales):
        spellings = _with_sets_joined(Counter(labels), place)
        distinct_labels = {normalise_label(label): label for label in reversed(spellings)}
        return Scale(tuple(label for _, label in sorted(distinct_labels.items())), ordered=False)
    descriptions = dict.fromkeys(f"({listing(scale.labels)})" for scale in scales)
    raise InputError(
        f"The batches are on different scales: {' and '.join(descriptions)}.",
        place=place,
        fix="List the labels with --labels, and translate any other words with --map.",
    )


def _scale_of_scores(values: Mapping[str, int], options: ReadOptions, place: str) -> Scale | None:
    """Return a scale of all the numbers if the values are scores, and None if they are labels."""
    if len(values) <= _FEW_NUMBERS:
        return None
    labels = set(map(normalise_label, values))
    numbers = sorted((label for label in labels if as_number(label) is not None), key=float)
    if len(numbers) <= max(_FEW_NUMBERS, len(labels) / 2):
        return None
    if len(numbers) > LABELS and not options.reads_scores:
        raise too_many_numbers(numbers, options, place)
    return Scale(tuple(numbers)) if options.reads_scores or len(numbers) > MANY_NUMBERS else None


def _with_sets_joined(values: Counter[str], place: str) -> Counter[str]:
    """Count `a;b` and `b;a` as one label. Tools list the labels in the order of the clicks."""
    spellings_by_set: dict[frozenset[str], list[str]] = {}
    for value in sorted(values):
        spellings_by_set.setdefault(label_set(value), []).append(value)
    joined: Counter[str] = Counter()
    examples = []
    for spellings in spellings_by_set.values():
        if len(set(map(normalise_label, spellings))) > 1:
            examples.append(f"{spellings[-1]} as {spellings[0]}")
            joined[spellings[0]] = sum(values[spelling] for spelling in spellings)
        else:
            joined.update({spelling: values[spelling] for spelling in spellings})
    if examples:
        warn(
            f"{place}: The same labels in another order count as the same answer. Read "
            f"{listing(examples, 3)}. If the order matters, list every order in --labels."
        )
    return joined


def scale_from_values(values: Mapping[str, int], needs_order: bool, place: str) -> Scale:
    """Make a scale from values and their frequencies.

    Numbers are put in order. Words have no order, so they are accepted only for the nominal
    metric. A value that looks like a typing mistake is left out, so that its cell is reported.
    """
    frequencies: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for value in sorted(values, key=lambda value: (-values[value], value))[: 10 * LABELS]:
        frequencies[normalise_label(value)] += values[value]
        spellings.setdefault(normalise_label(value), value)
    if len(frequencies) > LABELS:
        raise InputError(
            f"The ratings have more than {LABELS} different values, which is too many for a scale.",
            place=place,
            fix="Name the column of labels with --value, or the raters' columns with --raters.",
        )
    total = frequencies.total()
    rare_labels = {
        label for label, times in frequencies.items() if times <= max(1, _RARE_SHARE * total)
    }
    numbers = sorted((label for label in frequencies if as_number(label) is not None), key=float)
    if sum(frequencies[label] for label in numbers) > total / 2:
        return Scale(_without_outliers(numbers, rare_labels))
    if needs_order:
        raise InputError(
            f"The order of the labels {listing(sorted(spellings.values()))} is not known.",
            place=place,
            fix="List them from worst to best with --labels, or translate them with --map. If "
            "they have no order, add --metric nominal.",
        )
    # A rare set of labels often differs from a common one by a single letter.
    rare_words = [label for label in rare_labels if not set_members(spellings[label])]
    mistakes = {label for label in rare_words if _is_typing_mistake(label, frequencies)}
    labels = sorted(frequencies.keys() - mistakes)
    return Scale(tuple(spellings[label] for label in labels), ordered=False)


def _without_outliers(labels: list[str], rare_labels: set[str]) -> tuple[str, ...]:
    """Leave out a rare 44 among ratings from 1 to 5, and codes such as 99 for a missing value."""
    numbers = [float(label) for label in labels]
    usual_numbers = [
        number
        for label, number in zip(labels, numbers, strict=True)
        if label not in rare_labels and number not in MISSING_CODES
    ]
    if len(usual_numbers) < 2:
        return tuple(labels)
    low, high = usual_numbers[0], usual_numbers[-1]
    max_step = max(high - low, 4)
    for number in numbers:
        if high < number <= high + max_step:
            high = number
    for number in reversed(numbers):
        if low - max_step <= number < low:
            low = number
    return tuple(label for label in labels if low <= float(label) <= high)


def _is_typing_mistake(label: str, frequencies: Counter[str]) -> bool:
    return any(
        times > 3 * frequencies[label] and _differs_by_one_letter(label, common_label)
        for common_label, times in frequencies.items()
    )


def _differs_by_one_letter(word: str, label: str) -> bool:
    """Return whether `word` is `label` with a letter added, dropped, changed or swapped."""
    if word == label or len(label) <= 1:
        return False
    start = 0
    while start < min(len(word), len(label)) and word[start] == label[start]:
        start += 1
    word_end, label_end = word[start:], label[start:]
    # `level1` and `level2` are two labels.
    if word_end[:1].isdigit() and label_end[:1].isdigit():
        return False
    if word_end[1:] == label_end or word_end == label_end[1:]:
        return True
    is_changed = word_end[1:] == label_end[1:]
    is_swapped = word_end[1::-1] + word_end[2:] == label_end
    return len(label) > 3 and (is_changed or is_swapped)
