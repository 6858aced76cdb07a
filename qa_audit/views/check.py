"""Check that a view spec, which the user may have edited, can show a benchmark's items."""

from collections.abc import Sequence

from qa_audit.model.errors import listing
from qa_audit.model.fields import ABSENT, lookup
from qa_audit.model.items import Fields
from qa_audit.model.view import KeyStyle, ViewSpec
from qa_audit.views.kinds import kind_of


def view_spec_fault(layout: ViewSpec, rows: Sequence[Fields]) -> str | None:
    """Return a message that says why the view spec cannot show these rows, or None if it can."""
    for setting in kind_of(layout).required_settings:
        if not getattr(layout, setting):
            return f"A view of kind {layout.kind} needs `{setting}`, but that setting is missing."
    for path in (*layout.paths, *layout.code, *layout.math):
        if all(lookup(row, path) is ABSENT for row in rows):
            return f"No item has a field {path!r}. The columns are {listing(rows[0], 30)}."
    if both := [path for path in layout.hide if path in layout.paths]:
        return f"The view both shows and hides {listing(both)}."
    if layout.keys == KeyStyle.LABELS and layout.option_labels is None:
        return 'A view with keys = "labels" needs `option_labels`, but that setting is missing.'
    return None
