"""Breaking a benchmark's results down by a field of its items, for `score --by`."""

from collections.abc import Sequence

from qa_audit.audit.load import Audit
from qa_audit.audit.weights import weighted_items
from qa_audit.model.errors import InputError, count, listing
from qa_audit.model.fields import ABSENT, as_text, lookup
from qa_audit.model.items import Fields
from qa_audit.model.log import natural_order
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.results import SMALL_PART, Alpha, Part
from qa_audit.model.parameters import Parameters
from qa_audit.stats.agreement import estimate_alpha, undefined_alpha
from qa_audit.stats.distances import Metric
from qa_audit.stats.item_shares import mean_shares
from qa_audit.stats.patterns import Patterns

_MAX_PARTS = 200
_LONGEST_VALUE = 200


def check_fields(audits: Sequence[Audit], fields: Sequence[str]) -> None:
    """Refuse a field that no rated benchmark has, and name the benchmarks that lack one."""
    rated = [audit for audit in audits if len(audit.ratings.table)] if fields else []
    items = {audit.ratings.benchmark: _item_fields(audit) for audit in rated}
    for field in fields:
        lacking = [name for name in items if not _has_field(items[name], field)]
        if items and len(lacking) == len(items):
            columns = dict.fromkeys(c for rows in items.values() for row in rows for c in row)
            if columns:
                fix = f"Give --by one of these: {listing(columns, 30)}."
            else:
                fix = "Only the labels are known. Score the ratings file itself, or sample first."
            raise InputError(f"No rated item has a field {field}.", fix=fix)
        if lacking:
            warn(f"These are not broken down by {field}, which they lack: {listing(lacking)}.")


def parts_of(audit: Audit, parameters: Parameters) -> tuple[Part, ...]:
    """Return the results of each value of each field in `parameters.by`."""
    if not (parameters.by and len(audit.ratings.table)):
        return ()
    items = weighted_items(audit)
    item_fields = _item_fields(audit)
    scale = audit.ratings.scale
    metric = Metric(parameters.metric, scale.values)
    parts = []
    for field in parameters.by:
        for value, positions in _positions_by_value(audit, item_fields, field).items():
            part = items.take(positions)
            parts.append(
                Part(
                    field=field,
                    value=value,
                    items=len(positions),
                    alpha=_alpha_of_part(Patterns.of(part.counts), metric, parameters),
                    proportions=dict(zip(scale.labels, mean_shares([part]), strict=True)),
                    small=len(positions) < SMALL_PART,
                )
            )
    return tuple(parts)


def _alpha_of_part(patterns: Patterns, metric: Metric, parameters: Parameters) -> Alpha:
    if patterns.pairable().items == 1:
        return undefined_alpha("only one item has two ratings.", parameters)
    return estimate_alpha(patterns, metric, parameters)


def _item_fields(audit: Audit) -> list[Fields]:
    """Return each rated item's fields: from the sample, or else from the file of ratings."""
    fields: dict[str, Fields]
    if audit.sample:
        fields = {item.item_id: item.fields for item in audit.sample.items}
    else:
        fields = {}
        for table in (audit.ratings, *audit.ratings.parts):
            fields = table.item_rows() | fields
    return [fields.get(item, {}) for item in audit.ratings.items]


def _has_field(item_fields: Sequence[Fields], field: str) -> bool:
    return any(lookup(fields, field) is not ABSENT for fields in item_fields)


def _positions_by_value(
    audit: Audit, item_fields: Sequence[Fields], field: str
) -> dict[str, list[int]]:
    if not _has_field(item_fields, field):
        return {}
    ratings = audit.ratings
    if any(table.varies_within_items(field) for table in (ratings, *ratings.parts)):
        raise InputError(
            f"The column {field} differs between the rows of one item, so it does not divide the "
            "items into parts.",
            place=ratings.benchmark,
            fix=f"If each {field} makes another item, repeat --item to name both columns. To score "
            f"only the ratings that have one value, use --where {field}=VALUE.",
        )
    class_names = audit.sample.manifest.class_names.get(field, []) if audit.sample else []
    positions: dict[str, list[int]] = {}
    for position, fields in enumerate(item_fields):
        value = lookup(fields, field)
        if type(value) is int and 0 <= value < len(class_names):
            value = class_names[value]
        positions.setdefault(as_text(value).strip(), []).append(position)
    if len(positions) > _MAX_PARTS or max(map(len, positions)) > _LONGEST_VALUE:
        raise InputError(
            f"The field {field} does not name groups. It has {count(len(positions), 'value')}, "
            f"such as {listing(list(positions)[:1])}.",
            place=ratings.benchmark,
            fix=f"Give --by a field with at most {_MAX_PARTS} short values, such as a subject.",
        )
    # The numbers 2 and 10 are in their natural order, and so are `level 2` and `level 10`.
    return dict(sorted(positions.items(), key=lambda entry: natural_order(entry[0])))
