"""Deciding whether an id that occurs in several batches means one item or several."""

from collections.abc import Sequence
from dataclasses import dataclass

from qa_audit.model.errors import InputError, Suggestion, count, listing, shorten
from qa_audit.model.ratings import KEY_JOINT, Ratings
from qa_audit.model.text.matching import normalise_key
from qa_audit.readers.ratings.columns.suggestions import repeat_flag
from qa_audit.readers.ratings.item_texts import item_texts

SHARED = "shared"
SEPARATE = "separate"


@dataclass(frozen=True)
class Batch:
    """The ratings of one file or sheet, and a name that no other batch has."""

    name: str
    ratings: Ratings


def item_ids_by_batch(batches: Sequence[Batch], choice: str | None) -> list[dict[str, str]]:
    """Return, for each batch, the id in the pooled study of each of its items.

    A row's position means nothing outside its own batch, so it gets the batch's name.
    """
    if choice == SHARED and not all(batch.ratings.item_columns for batch in batches):
        raise InputError(
            "--batch-ids shared needs a column of ids in every batch.",
            fix="Name that column with --item.",
        )
    ids = []
    for batch in batches:
        is_local = choice == SEPARATE or not batch.ratings.item_columns
        keys = dict.fromkeys([*batch.ratings.item_rows(), *batch.ratings.items])
        ids.append({key: f"{batch.name}:{key}" if is_local else _plain_id(key) for key in keys})
    if choice is None:
        _check_repeated_ids(batches, ids)
    return ids


def _plain_id(key: str) -> str:
    """Return `7` for `7.0`, since only some batches may have passed through a spreadsheet."""
    return KEY_JOINT.join(map(normalise_key, key.split(KEY_JOINT)))


def _check_repeated_ids(batches: Sequence[Batch], ids: Sequence[dict[str, str]]) -> None:
    """Ask about ids that several batches have, unless the items' texts prove them to be one."""
    seen: dict[str, tuple[str, dict[str, str]]] = {}
    for batch, id_of_key in zip(batches, ids, strict=True):
        texts = item_texts(batch.ratings)
        repeated_keys = [key for key in batch.ratings.items if id_of_key[key] in seen]
        for key in repeated_keys:
            earlier_batch, earlier_texts = seen[id_of_key[key]]
            columns = [column for column in texts.get(key, ()) if column in earlier_texts]
            differing = [c for c in columns if texts[key][c] != earlier_texts[c]]
            if differing or not columns:
                raise _repeated_id_error(batch, earlier_batch, key, len(repeated_keys), differing)
        for key in batch.ratings.items:
            seen.setdefault(id_of_key[key], (batch.name, texts.get(key, {})))


def check_repeated_texts(batches: Sequence[Batch], ids: Sequence[dict[str, str]]) -> None:
    """Ask about a text that several batches have under different ids, or under none."""
    texts = [item_texts(batch.ratings) for batch in batches]
    first, *others = (next(iter(by_key.values()), {}) for by_key in texts)
    columns = [column for column in first if all(column in other for other in others)]
    earlier_ids: dict[tuple[str, ...], set[str]] = {}
    for batch, by_key, id_of_key in zip(batches, texts, ids, strict=True) if columns else ():
        contents = {key: tuple(by_key[key][c] for c in columns) for key in batch.ratings.items}
        repeats = [
            content
            for key, content in contents.items()
            if any(content) and id_of_key[key] not in earlier_ids.get(content, [id_of_key[key]])
        ]
        if repeats:
            have_ids = all(other.ratings.item_columns for other in batches)
            raise InputError(
                f"This batch has the same {listing(columns)} as an earlier one in "
                f"{count(len(repeats), 'item')}, such as {shorten(repeats[0][0])!r}, but no id "
                "shows that they are the same items.",
                place=batch.name,
                suggestions=[
                    Suggestion("If the same text is one item", repeat_flag("--item", columns)),
                    Suggestion(
                        "If they are different items",
                        ["--batch-ids", SHARED if have_ids else SEPARATE],
                    ),
                ],
            )
        for key, content in contents.items():
            earlier_ids.setdefault(content, set()).add(id_of_key[key])


def _repeated_id_error(
    batch: Batch, earlier_batch: str, key: str, repeats: int, differing_columns: list[str]
) -> InputError:
    if differing_columns:
        evidence = f"It has another {listing(differing_columns)} there."
    else:
        evidence = "The files do not show whether it is the same item."
    suggestions = [
        Suggestion("If each batch has its own items", ["--batch-ids", SEPARATE]),
        Suggestion("If an id means the same item in every batch", ["--batch-ids", SHARED]),
    ]
    # Every batch may count from 1, but other ids are seldom used twice.
    if not differing_columns and not key[-1:].isdigit():
        suggestions.reverse()
    return InputError(
        f"This batch shares {count(repeats, 'item id')} with earlier ones. For example, "
        f"{shorten(key.replace(KEY_JOINT, ' / '))!r} is also in {earlier_batch}. {evidence}",
        place=batch.name,
        fix="Say what the ids mean with --batch-ids.",
        suggestions=suggestions,
    )
