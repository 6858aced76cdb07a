"""Finding audited items among models' results: by content if both have any, or else by id.

Here `item` is a position among the audited items, and `result` is a position among the results.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text, is_empty, leaves, parse_if_printed
from qa_audit.model.parts import Parts
from qa_audit.model.scale import as_number
from qa_audit.model.text.matching import normalise_cell, normalise_text
from qa_audit.readers.runs.run import POSITION, RunItem
from qa_audit.readers.tables.columns import plain_name

# A shorter text could be inside a prompt by chance.
_SHORTEST_QUOTE = 12
OPTION_NAME = re.compile(r"choices|options|endings|(option|choice|mc_answer)_?\w")
_OPTIONS = "(options)"
_ITEM_ID = "item_id"
_ROW = "row"

# An item's normalised texts, by the name of their field.
FieldTexts = dict[str, list[str]]


@dataclass(frozen=True)
class ItemKey:
    """What an audited item can be found by: its ids, and its texts if they are known."""

    ids: dict[str, str]
    parts: Parts | None


@dataclass(frozen=True)
class Join:
    """The audited items that were found among the results, and how they were found."""

    # The position of each item's result, by the position of the item.
    matches: dict[int, int]
    # "content", "item_id", "position", or the name of the results' id column.
    by: str
    # The number of items that were found with other options or another context.
    differing: int = 0
    # The number of items that were found more than once.
    ambiguous: int = 0


def join_items(items: Sequence[ItemKey], results: Sequence[RunItem], place: str) -> Join:
    """Find the result of each audited item. `place` names the results in an error."""
    if any(result.content for result in results) and any(item.parts for item in items):
        return _join_by_content(items, results)
    return _join_by_id(items, results, place)


def _comparable(text: str) -> str:
    # A table's reader drops a byte-order mark at the start of a line, and that of JSON keeps it.
    return normalise_text(text.replace("\ufeff", ""))


def _result_texts(result: RunItem) -> set[str]:
    values = [parse_if_printed(value) for value in (*result.content.values(), result.gold)]
    # A list of tokens is also compared as one text.
    sentences = [" ".join(map(as_text, value)) for value in values if isinstance(value, list)]
    texts = (*leaves(values), *sentences, *result.content.values())
    return {_comparable(as_text(text)) for text in texts}


def _field_texts(parts: Parts | None) -> FieldTexts:
    if parts is None:
        return {}
    fields = {name: [text] for name, text in (parts.texts | parts.contexts).items()}
    fields[_OPTIONS] = parts.options
    fields = {name: list(filter(None, map(_comparable, fields[name]))) for name in fields}
    return {name: texts for name, texts in fields.items() if texts}


class _TextIndex:
    """The texts of all results, arranged so that they can be searched quickly."""

    def __init__(self, results: Sequence[RunItem]) -> None:
        self._texts = [_result_texts(result) for result in results]
        self._joined_texts = ["\0".join(texts) + "\0" for texts in self._texts]
        self._results_by_text: dict[str, list[int]] = {}
        for result, texts in enumerate(self._texts):
            for text in texts:
                self._results_by_text.setdefault(text, []).append(result)
        self._all_text = "".join(self._joined_texts)
        self._ends = list(accumulate(map(len, self._joined_texts)))

    def find(self, text: str) -> list[int]:
        """Return the results that have this text, or else those that quote it, as a prompt does."""
        results = list(self._results_by_text.get(text, ()))
        if results or len(text) < _SHORTEST_QUOTE:
            return results
        offset = self._all_text.find(text)
        while offset >= 0:
            results.append(bisect_right(self._ends, offset))
            offset = self._all_text.find(text, self._ends[results[-1]])
        return results

    def agreeing_fields(self, fields: FieldTexts, result: int) -> set[str]:
        """Return the names of the fields whose texts a result has or quotes."""
        result_text = self._joined_texts[result]
        return {name for name, texts in fields.items() if all(t in result_text for t in texts)}

    def best_results(self, fields: FieldTexts, search_field: str) -> tuple[int, ...]:
        """Return the results that agree in most fields and, among those, in most whole texts."""
        if search_field not in fields:
            return ()
        item_texts = [text for texts in fields.values() for text in texts]
        agreement = {}
        for result in self.find(fields[search_field][0]):
            equal_texts = sum(text in self._texts[result] for text in item_texts)
            agreement[result] = (len(self.agreeing_fields(fields, result)), equal_texts)
        best = max(agreement.values(), default=None)
        return tuple(result for result in agreement if agreement[result] == best)


def _join_by_content(items: Sequence[ItemKey], results: Sequence[RunItem]) -> Join:
    index = _TextIndex(results)
    item_fields = [_field_texts(item.parts) for item in items]
    names = list(dict.fromkeys(name for fields in item_fields for name in fields))
    names = [name for name in names if name != _OPTIONS]
    search_field = _best_search_field(names, item_fields, index)
    candidates: dict[int, tuple[int, ...]] = {}
    agreeing_fields: dict[int, set[str]] = {}
    for item, fields in enumerate(item_fields):
        if best_results := index.best_results(fields, search_field):
            candidates[item] = best_results
            agreeing_fields[item] = index.agreeing_fields(fields, best_results[0])
    # A field must agree only if the results have it.
    agreements = Counter(name for fields in agreeing_fields.values() for name in fields)
    required_fields = {name for name, times in agreements.items() if times > len(candidates) / 2}
    required_fields |= _fields_named_in_result(names, items[0].parts, results[0])
    items_by_results: dict[tuple[int, ...], list[int]] = {}
    for item, best_results in candidates.items():
        if required_fields & item_fields[item].keys() <= agreeing_fields[item]:
            items_by_results.setdefault(best_results, []).append(item)
    matches = _pair_with_results(items_by_results, items, results)
    uses = Counter(matches.values())
    matches = {item: result for item, result in matches.items() if uses[result] == 1}
    agreeing_count = sum(map(len, items_by_results.values()))
    return Join(
        matches,
        by="content",
        differing=len(candidates) - agreeing_count,
        ambiguous=agreeing_count - len(matches),
    )


def _best_search_field(names: list[str], item_fields: list[FieldTexts], index: _TextIndex) -> str:
    """Return the field that leads to the most different results, judging by about 50 items."""
    some_items = item_fields[:: max(1, len(item_fields) // 50)]

    def count_results(name: str) -> int:
        searches = (index.find(fields[name][0]) for fields in some_items if name in fields)
        return len({results[0] for results in searches if results})

    return max(names, key=count_results, default=_OPTIONS)


def _fields_named_in_result(names: Sequence[str], parts: Parts | None, result: RunItem) -> set[str]:
    """Return the fields that a result has by their names, even if none of the values agree."""
    columns = {plain_name(name) for name, value in result.content.items() if not is_empty(value)}
    fields = {name for name in names if plain_name(name) in columns}
    if any(map(OPTION_NAME.fullmatch, columns)):
        fields.add(_OPTIONS)
    # The second text of a translation is what the results call the right answer.
    has_reference = len(as_text(result.gold)) > _SHORTEST_QUOTE
    if parts and len(parts.texts) == 2 and not parts.answers and has_reference:
        fields.update(parts.texts)
    return fields


def _pair_with_results(
    items_by_results: dict[tuple[int, ...], list[int]],
    items: Sequence[ItemKey],
    results: Sequence[RunItem],
) -> dict[int, int]:
    """Give each item one result. Those with equal content are paired by an id, or else in order."""
    matches = {
        equal_items[0]: equal_results[0]
        for equal_results, equal_items in items_by_results.items()
        if len(equal_items) == len(equal_results) == 1
    }
    id_names = _ids_that_always_agree(matches, items, results)
    for equal_results, equal_items in items_by_results.items():
        if len(equal_items) == len(equal_results) == 1:
            continue
        for item in equal_items:
            results_with_ids = [
                result
                for result in equal_results
                if _has_same_ids(items[item], _result_ids(results, result), id_names)
            ]
            if id_names and len(results_with_ids) == 1:
                matches[item] = results_with_ids[0]
        if len(equal_items) == len(equal_results) and matches.keys().isdisjoint(equal_items):
            rows = {item: as_number(items[item].ids.get(_ROW, "")) or 0 for item in equal_items}
            matches.update(zip(sorted(rows, key=rows.__getitem__), equal_results, strict=True))
    return matches


def _ids_that_always_agree(
    matches: dict[int, int], items: Sequence[ItemKey], results: Sequence[RunItem]
) -> list[tuple[str, str]]:
    """Return the pairs of an item's and a result's id column that are equal in every match."""
    agreements: Counter[tuple[str, str]] = Counter()
    for item, result in matches.items():
        for item_column, item_id in items[item].ids.items():
            for result_column, result_id in _result_ids(results, result).items():
                if item_id == result_id:
                    agreements[item_column, result_column] += 1
    return [columns for columns, times in agreements.items() if times == len(matches)]


def _has_same_ids(item: ItemKey, result_ids: dict[str, str], names: list[tuple[str, str]]) -> bool:
    return all(
        item.ids.get(item_column) == result_ids.get(result_column)
        for item_column, result_column in names
    )


def _result_ids(results: Sequence[RunItem], result: int) -> dict[str, str]:
    return {POSITION: str(result), **results[result].ids}


def _join_by_id(items: Sequence[ItemKey], results: Sequence[RunItem], place: str) -> Join:
    item_ids = {name: _positions_by_id(items, name) for name in items[0].ids}
    result_ids = {name: _positions_by_id(results, name) for name in results[0].ids}
    if POSITION in item_ids or POSITION in result_ids:
        if POSITION in item_ids and POSITION in result_ids and len(items) == len(results):
            return Join({position: position for position in range(len(items))}, "position")
        return Join({}, "position")
    joins = _possible_joins(item_ids, result_ids)
    if not joins:
        return Join({}, next(iter(result_ids), "id"))
    item_column, result_column = max(joins, key=lambda columns: len(joins[columns]))
    matches = joins[item_column, result_column]
    for (rival_item_column, rival_result_column), rival in joins.items():
        if len(rival) < 0.8 * len(matches):
            continue
        if any(rival.get(item, result) != result for item, result in matches.items()):
            raise InputError(
                "The results can be matched to the audit in two ways that disagree: their "
                f"{result_column} fits the audit's {item_column}, and their {rival_result_column} "
                f"fits the audit's {rival_item_column}.",
                place=place,
                fix="Give the id column the name that it has in the audit, or add a column with "
                "the items' text.",
            )
    return Join(matches, _ITEM_ID if item_column == _ITEM_ID else result_column)


def _possible_joins(
    item_ids: dict[str, dict[str, int]], result_ids: dict[str, dict[str, int]]
) -> dict[tuple[str, str], dict[int, int]]:
    """Return the matches that each pair of id columns gives. Pairs with one name are preferred."""
    joins = {}
    for item_column, items in item_ids.items():
        for result_column, results in result_ids.items():
            if item_column == _ROW and not _may_be_source_rows(result_column, results, items):
                continue
            matches = {item: results[key] for key, item in items.items() if key in results}
            if matches:
                joins[item_column, result_column] = matches
    preferred_joins = {
        (item_column, result_column): matches
        for (item_column, result_column), matches in joins.items()
        if item_column == _ITEM_ID or plain_name(item_column) == plain_name(result_column)
    }
    return preferred_joins or joins


def _may_be_source_rows(column: str, ids: dict[str, int], source_rows: dict[str, int]) -> bool:
    """Return whether a column of the results may hold the rows of the source, counted from 0.

    Numbers that count from 1 would match most rows too, but each with its neighbour's result.
    """
    if "0" in ids:
        return True
    if len(ids) > 9 and ids.keys() == {str(number + 1) for number in range(len(ids))}:
        return False
    return plain_name(column) in (_ROW, "source_row") or ids.keys() <= source_rows.keys()


def _positions_by_id(items: Sequence[ItemKey | RunItem], column: str) -> dict[str, int]:
    """Return the position of each id in a column. Empty and repeated ids are left out."""
    keys = [normalise_cell(item.ids.get(column) or "") for item in items]
    frequencies = Counter(keys)
    return {key: position for position, key in enumerate(keys) if key and frequencies[key] == 1}
