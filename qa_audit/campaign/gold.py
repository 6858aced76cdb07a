"""Reading items whose right label is known: gold items, and the rows of a practice file.

A gold file has the benchmark's columns, and one more column for the known labels.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import as_text, leaves, lookup, parse_if_printed
from qa_audit.model.file_options import FileOptions
from qa_audit.model.items import Fields, GoldItem, Item, Sample, digest, with_unix_line_ends
from qa_audit.model.lacking_flags import ROW_FLAGS, without_flags
from qa_audit.model.media.markers import with_markers
from qa_audit.model.notices import note, warn
from qa_audit.model.scale import Scale
from qa_audit.model.view import ViewSpec
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.media import with_files_inside
from qa_audit.readers.tables.columns import plain_name
from qa_audit.views.check import view_spec_fault


def with_gold_file(
    stored_items: Sequence[GoldItem],
    path: Path,
    column: str | None,
    sample: Sample,
    view_spec: ViewSpec,
    scale: Scale,
) -> tuple[GoldItem, ...]:
    """Return the stored gold items and those in the file. For an item in both, the file wins."""
    name = sample.manifest.name
    row_by_place, column = read_known_rows(path, column, sample, view_spec, scale, "gold")
    new_items = _gold_items(row_by_place, column, sample, scale, stored_items)
    all_items = {item.item_id: item for item in stored_items} | new_items
    relabelled = [item for item in stored_items if all_items[item.item_id].label != item.label]
    if relabelled:
        warn(f"{name}: this file changed the label of {count(len(relabelled), 'gold item')}.")
    note(f"{name}: read {count(len(new_items), 'gold item')}, labelled in the column {column}.")
    return tuple(all_items.values())


def read_known_rows(
    path: Path, column: str | None, sample: Sample, view_spec: ViewSpec, scale: Scale, use: str
) -> tuple[dict[str, Fields], str]:
    """Return a file's checked rows by their places, and its column of labels.

    `use` is what messages call the items: "gold" or "practice".
    """
    row_by_place = read_rows(path, sample, use)
    rows = list(row_by_place.values())
    column = _label_column(rows, column, sample, scale, path, use)
    if fault := view_spec_fault(view_spec, rows):
        raise InputError(
            f"{use.capitalize()} items must look like the items of {sample.manifest.name}. {fault}",
            place=path,
            fix=f"Give the {use} file the same columns as the benchmark.",
        )
    _refuse_sampled_items(row_by_place, sample, view_spec, use)
    return row_by_place, column


def known_label(row: Fields, column: str, place: str, scale: Scale, use: str) -> str:
    cell = as_text(row.get(column))
    label = scale.match(cell)
    if label is None:
        raise InputError(
            f"{cell!r} is not one of {listing(scale.labels)}.",
            place=f"{place}, column {column}",
            fix=f"Give every {use} item exactly one label from the scale.",
        )
    return label


def read_rows(path: Path, sample: Sample, use: str) -> dict[str, Fields]:
    """Return each row by its place in the file, with the columns spelt as in the benchmark."""
    advice = f"save the {use} items alone as UTF-8 CSV, with the columns' names in the first row."
    with without_flags((*ROW_FLAGS, "--encoding", "--delimiter", "--sheet"), advice):
        rows = dict(open_file(path, FileOptions()).placed_rows())
    if not rows:
        raise InputError(
            f"The {use} file has no rows.", place=path, fix="Check that this is the right file."
        )
    if sample.media_files:
        rows = with_files_inside(rows, path.parent)
    spellings = {plain_name(name): name for item in sample.items for name in item.fields}
    return {
        place: {spellings.get(plain_name(name), name): cell for name, cell in row.items()}
        for place, row in rows.items()
    }


def _gold_items(
    row_by_place: Mapping[str, Fields],
    column: str,
    sample: Sample,
    scale: Scale,
    stored_items: Sequence[GoldItem],
) -> dict[str, GoldItem]:
    stored_by_hash = {digest(with_unix_line_ends(item.fields)): item for item in stored_items}
    items: dict[str, GoldItem] = {}
    fix = "Give every gold item exactly one label from the scale."
    for place, row in row_by_place.items():
        cell_place = f"{place}, column {column}"
        label = known_label(row, column, place, scale, "gold")
        fields = {name: value for name, value in row.items() if name != column}
        content_hash = digest(with_unix_line_ends(fields))
        # The row number is made up, so that the id does not reveal that this is a gold item.
        row_number = int(content_hash, 16) % sample.manifest.source_rows
        item = stored_by_hash.get(content_hash) or Item.from_row(row_number, fields)
        if item.item_id in items and items[item.item_id].label != label:
            raise InputError(
                "This item is in the file twice, with different labels.", place=cell_place, fix=fix
            )
        items[item.item_id] = GoldItem(item.item_id, item.row, item.fields, label)
    return items


def _refuse_sampled_items(
    row_by_place: Mapping[str, Fields], sample: Sample, view_spec: ViewSpec, use: str
) -> None:
    sampled = {_hash_of_shown_fields(row, view_spec) for row in sample.shown_rows}
    places = [
        place
        for place, row in row_by_place.items()
        if _hash_of_shown_fields(with_markers(row, {}), view_spec) in sampled
    ]
    if places:
        raise InputError(
            f"The sample holds {count(len(places), use + ' item')} too, which annotators would "
            "see twice.",
            place=places[0],
            fix=f"Remove the sampled items from the {use} file.",
        )


def _hash_of_shown_fields(fields: Fields, view_spec: ViewSpec) -> str:
    fields = with_unix_line_ends(fields)
    # A table may hold one answer as a text, where the benchmark has a list of one.
    values = (leaves(parse_if_printed(lookup(fields, path))) for path in view_spec.paths)
    return digest([[as_text(member).strip() for member in value] for value in values])


def _label_column(
    rows: Sequence[Fields],
    named_column: str | None,
    sample: Sample,
    scale: Scale,
    path: Path,
    use: str,
) -> str:
    """Return the column of known labels: the one named, or the only extra column with labels."""
    benchmark_columns = {column for item in sample.items for column in item.fields}
    file_columns = dict.fromkeys(column for row in rows for column in row)
    extra_columns = [column for column in file_columns if column not in benchmark_columns]
    label_columns = [
        column
        for column in extra_columns
        if any(scale.match(as_text(row.get(column))) for row in rows)
    ]
    if named_column in extra_columns or (named_column is None and len(label_columns) == 1):
        return named_column or label_columns[0]
    if named_column:
        cause = f"The {use} file has no column {named_column}, apart from the benchmark's own."
    elif label_columns:
        cause = f"Several columns could hold the known labels: {listing(label_columns)}."
    else:
        cause = f"No column apart from the benchmark's holds the labels {listing(scale.labels)}."
    raise InputError(
        cause,
        place=path,
        fix="Put the labels in an extra column such as `known_label`, or name their column with "
        "--gold-column.",
    )
