"""Finding which rows of two languages' files are the same item."""

from qa_audit.audit.parallel.keys import BY_ROW, Version, read_keys
from qa_audit.model.fields import as_text
from qa_audit.probes.subjects import Subject, reading_sources


def matching_rows(subject: Subject, other: Subject, key: str | None) -> dict[int, int]:
    """Return the row of `other` for each row of `subject` that it has.

    Without a key, they are matched by the column `id` if their ids overlap, or else by row.
    """
    if key is None:
        first_ids, other_ids = (
            {as_text(fields.get("id")) for fields in each.rows.values()} - {""}
            for each in (subject, other)
        )
        key = "id" if first_ids & other_ids else BY_ROW
    versions = [
        Version(each.name, each.recipe, each.source, each.identity.copy)
        for each in (subject, other)
    ]
    with reading_sources():
        read_keys(versions, key)
    own, others = (version.row_by_key for version in versions)
    return {row: others[each] for each, row in own.items() if each in others}
