"""Combines several files of results into one table, with every model on the same items."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text
from qa_audit.model.notices import warn
from qa_audit.model.text.matching import normalise_cell
from qa_audit.rankings.align import ENOUGH_MATCHED, check_join
from qa_audit.rankings.match_items import ItemKey, Join, join_items
from qa_audit.rankings.option_order import options_in_result
from qa_audit.rankings.questions import content_parts
from qa_audit.readers.runs.run import Run, RunItem


def combine_runs(runs: Sequence[Run], partial: bool) -> Run:
    """Return one run with all the models, on the items that every model has a result for.

    Several files of one model are taken to be its tasks or languages.
    """
    for run in runs:
        if run.error:
            raise run.error
    measure = _common_measure(runs)
    runs_by_model: dict[str, list[Run]] = {}
    for run in runs:
        for model in run.values:
            runs_by_model.setdefault(model, []).append(run)
    if measure is not None:
        _check_same_scale(runs_by_model)
    items, values = _align_to_first_model(runs_by_model, partial)
    complete = _complete_positions(values, len(items), partial)
    return Run(
        place=listing((run.place for run in runs), 2),
        items=[items[position] for position in complete],
        values={
            model: [model_values[position] for position in complete]
            for model, model_values in values.items()
        },
        measure=measure,
        verdict_column=runs[0].verdict_column,
        inferred=any(run.inferred for run in runs),
    )


def _common_measure(runs: Sequence[Run]) -> str | None:
    """Return the name of the runs' scores, or None if they hold predictions."""
    measures = list(dict.fromkeys(run.measure for run in runs))
    if len(measures) > 1:
        if None in measures:
            raise InputError(
                "Some of the files hold scores, and others hold predictions.",
                fix="Give only files of scores, or only files of predictions.",
            )
        warn(
            f"The files have different names for their scores: {listing(measures)}. They are "
            "compared as if they were the same measure."
        )
    return measures[0]


def _values_of(model: str, runs: Sequence[Run]) -> list[Any]:
    return [value for run in runs for value in run.values[model]]


def _check_same_scale(runs_by_model: Mapping[str, Sequence[Run]]) -> None:
    """Refuse to compare scores out of 1 with scores out of 100."""
    top_scores = {
        model: max((score for score in _values_of(model, runs) if score is not None), default=0)
        for model, runs in runs_by_model.items()
    }
    out_of_one = [model for model, top in top_scores.items() if 0 < top <= 1]
    out_of_hundred = [model for model, top in top_scores.items() if 10 < top <= 100]
    if out_of_hundred and 1 in top_scores.values():
        raise InputError(
            f"The scores of {listing(out_of_one, 3)} go up to 1, but those of "
            f"{listing(out_of_hundred, 3)} go up to {top_scores[out_of_hundred[0]]:g}.",
            fix="Put the scores of all models on one scale.",
        )


def _align_to_first_model(
    runs_by_model: Mapping[str, Sequence[Run]], partial: bool
) -> tuple[list[RunItem], dict[str, list[Any]]]:
    """Return the first model's items, and each model's values on them. A missing one is None."""
    items: list[RunItem] = []
    values: dict[str, list[Any]] = {}
    for model, runs in runs_by_model.items():
        _check_no_repeated_items(model, runs)
        model_items = [item for run in runs for item in run.items]
        model_values = _values_of(model, runs)
        items = items or model_items
        matches = _match_positions(items, model_items, runs[0].place, partial)
        if runs[0].measure is None:
            pairs = [(items[first], model_items[other]) for first, other in matches.items()]
            _check_same_option_order(model, pairs, runs[0].place)
            _warn_of_other_right_answers(model, pairs)
        values[model] = [
            model_values[matches[position]] if position in matches else None
            for position in range(len(items))
        ]
        if len(matches) < len(model_items):
            warn(
                f"Left out {count(len(model_items) - len(matches), 'result')} of {model}, for "
                "items that the first model has no result on."
            )
    return items, values


def _check_same_option_order(
    model: str, pairs: Sequence[tuple[RunItem, RunItem]], place: str
) -> None:
    """Refuse shuffled options, because all answers are marked against the first model's items."""
    for first, other in pairs:
        if first is other or first.content == other.content:
            continue
        first_options, other_options = options_in_result(first), options_in_result(other)
        if first_options != other_options and sorted(first_options) == sorted(other_options):
            raise InputError(
                f"{model} was given the options in another order than the first model, so the "
                "same letter means different answers.",
                place=place,
                fix="Use each run's own scores: leave out --metric, or give tables of scores.",
            )


def _warn_of_other_right_answers(model: str, pairs: Sequence[tuple[RunItem, RunItem]]) -> None:
    golds = ((as_text(first.gold), as_text(other.gold)) for first, other in pairs)
    if differing := sum(all(pair) and len(set(map(normalise_cell, pair))) > 1 for pair in golds):
        warn(
            f"On {count(differing, 'item')}, the results of {model} give another right answer "
            "than the first model's. All are marked against the first model's, so score them "
            "apart unless that is only another way to write it."
        )


def _complete_positions(
    values: Mapping[str, list[Any]], item_count: int, partial: bool
) -> list[int]:
    """Return the positions of the items that have a result from every model."""
    complete = [
        position
        for position in range(item_count)
        if all(model_values[position] is not None for model_values in values.values())
    ]
    gaps = [
        f"{model} lacks {model_values.count(None):,}"
        for model, model_values in values.items()
        if None in model_values
    ]
    if not complete or (len(complete) < ENOUGH_MATCHED * item_count and not partial):
        raise InputError(
            f"Only {len(complete):,} of {count(item_count, 'item')} have a result from every "
            f"model: {listing(gaps)}.",
            fix="Choose the models with --model, or give --partial to compare all of them on "
            "those items.",
        )
    if gaps:
        warn(
            f"The models are compared on the {len(complete):,} of {item_count:,} items that have "
            f"a result from every model: {listing(gaps)}."
        )
    return complete


def _identity(item: RunItem) -> str:
    return as_text([item.ids, item.language, item.task, item.content])


def _check_no_repeated_items(model: str, runs: Sequence[Run]) -> None:
    if len(runs) < 2:
        return
    earlier_items: set[str] = set()
    for run in runs:
        run_items = set(map(_identity, run.items))
        if run_items & earlier_items:
            raise InputError(
                f"An earlier file also has results of {model} on these items.",
                place=run.place,
                fix="To compare the two runs, give each a different name, as NAME=FILE.",
            )
        earlier_items |= run_items


def _match_positions(
    first_items: list[RunItem], other_items: list[RunItem], place: str, partial: bool
) -> dict[int, int]:
    """Map the position of each of the first model's items to its position in another model's."""
    if _are_same_objects(first_items, other_items):
        # The two models are columns of one table.
        return {position: position for position in range(len(first_items))}
    most_matches = min(len(first_items), len(other_items))
    other_positions = {_identity(item): position for position, item in enumerate(other_items)}
    identical = {
        position: other_positions[identity]
        for position, identity in enumerate(map(_identity, first_items))
        if identity in other_positions
    }
    if len(other_positions) == len(other_items) and len(identical) == most_matches:
        return identical
    join = _join_runs(first_items, other_items, place)
    if len(join.matches) < most_matches:
        # A question can be found inside a prompt, but a prompt cannot be found inside a question.
        reverse = _join_runs(other_items, first_items, place)
        if len(reverse.matches) > len(join.matches):
            matches = {first: other for other, first in reverse.matches.items()}
            join = replace(reverse, matches=matches)
    check_join(
        join,
        owner="the first model",
        items=len(first_items),
        results=len(other_items),
        place=place,
        partial=partial,
    )
    return join.matches


def _are_same_objects(first_items: list[RunItem], other_items: list[RunItem]) -> bool:
    return len(first_items) == len(other_items) and all(
        first is other for first, other in zip(first_items, other_items, strict=True)
    )


def _join_runs(items: list[RunItem], results: list[RunItem], place: str) -> Join:
    parts = content_parts([item.content for item in items])
    if not (any(parts) and any(result.content for result in results)):
        has_tasks = any(len({item.task for item in side}) > 1 for side in (items, results))
        items = [_with_unique_ids(item, has_tasks) for item in items]
        results = [_with_unique_ids(result, has_tasks) for result in results]
    keys = [ItemKey(item.ids, item_parts) for item, item_parts in zip(items, parts, strict=True)]
    return join_items(keys, results, place)


def _with_unique_ids(item: RunItem, has_tasks: bool) -> RunItem:
    """Make the ids unique across languages and tasks, which may each count from the start."""
    group = f"{item.task} {item.language}" if has_tasks else item.language
    ids = {name: f"{group} {value}".strip() for name, value in item.ids.items()}
    return replace(item, ids=ids)
