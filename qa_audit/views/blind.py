"""Hide the columns that would tell an annotator where a benchmark came from."""

import re
from collections.abc import Sequence
from dataclasses import replace

from qa_audit.model.fields import as_text, lookup
from qa_audit.model.items import Fields
from qa_audit.model.media.markers import holds_media
from qa_audit.model.view import ViewSpec
from qa_audit.views.kinds import kind_of

_ORIGIN_COLUMN = re.compile(
    r"source|origin|dataset|benchmark|corpus|translat|generat|synthetic|model|author|url|^src$",
    re.IGNORECASE,
)


def blind_view_spec(layout: ViewSpec, rows: Sequence[Fields]) -> ViewSpec:
    """Return the view spec without the columns in `show` that reveal the items' origin."""
    shown_paths = tuple(path for path in layout.show if not _reveals_origin(path, layout, rows))
    return replace(layout, show=shown_paths)


def _reveals_origin(path: str, layout: ViewSpec, rows: Sequence[Fields]) -> bool:
    if not _ORIGIN_COLUMN.search(path) or any(holds_media(lookup(row, path)) for row in rows):
        return False
    if not kind_of(layout).judges_every_column:
        return True
    # A column called `source` may be the very text to judge. It names an origin only if the same
    # few values come again and again.
    distinct_values = {as_text(lookup(row, path)) for row in rows}
    return len(distinct_values) <= len(rows) / 4
