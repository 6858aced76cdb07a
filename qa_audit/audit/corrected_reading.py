"""Samples that were drawn by a release that read their file in another way."""

from qa_audit.model.errors import InputError, count
from qa_audit.model.items import Fields, Manifest, with_unix_line_ends


def check_same_reading(earlier: Manifest | None, present: Manifest) -> None:
    """Explain why a sample that is in use cannot be drawn again, if its file has not changed.

    Call this when the draw gives other items.
    """
    if earlier is None or earlier.source != present.source:
        return
    same_draw = all(
        getattr(earlier, setting) == getattr(present, setting)
        for setting in ("where", "seed", "stratify", "rule", "excluded")
    )
    is_smaller = present.rule == "fixed-n" and present.items < earlier.items
    if earlier.source_rows != present.source_rows or (same_draw and not is_smaller):
        raise other_reading_error(earlier, present.source_rows)


def other_reading_error(earlier: Manifest, row_count: int) -> InputError:
    """Return the error for a source that has not changed, but now gives other items."""
    if earlier.source_rows == row_count:
        difference = "its items have other content"
    else:
        difference = f"it has {count(row_count, 'item')}, not {earlier.source_rows:,}"
    return InputError(
        f"The source has not changed, but it no longer reads as it did when it was sampled: "
        f"{difference}. Either a setting such as the encoding differs, or this release of qa-audit "
        "has corrected how such files are read. The stored sample and its ratings are kept, and "
        "can still be scored. A sample that has been pushed or rated cannot be replaced.",
        place=earlier.name,
        fix="If you changed the benchmark's settings, restore them. To audit the file as it is "
        "read now, run `qa-audit sample` with another --name.",
    )


def is_same_item(stored: Fields, present: Fields) -> bool:
    """Return whether a stored item is this row, even if release 0.1 read the row less well.

    That release left out BIG-bench's `task_prefix` and CoNLL-U's `text`, and it listed the words
    inside a contraction among the tokens.
    """
    stored, present = with_unix_line_ends(stored), with_unix_line_ends(present)
    if "deprels" in stored and "deprels" in present:
        stored_tokens = iter(stored.get("tokens", ()))
        return all(token in stored_tokens for token in present.get("tokens", ()))
    return stored in (present, {key: present[key] for key in present if key != "task_prefix"})
