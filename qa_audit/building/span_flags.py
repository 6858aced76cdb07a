"""The files and flags with which `score` and `import` read spans that were marked elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from qa_audit.audit.building.setup import check_tags, tags_in
from qa_audit.model.arguments import as_tuple, refuse_flags
from qa_audit.model.building import SPANS
from qa_audit.model.errors import InputError
from qa_audit.readers.frames import is_frame
from qa_audit.readers.ratings.flags import RatingsFlags
from qa_audit.readers.spans.read import SpanOptions


def span_files(task: str, files: object) -> list[Path]:
    if task != SPANS or is_frame(files):
        raise InputError(
            "Only spans can be read from elsewhere, and only from files.",
            fix="Give CoNLL files or Label Studio's exports, with --task spans.",
        )
    return list(map(Path, as_tuple(files)))


def span_options(flags: RatingsFlags, tags: str | Sequence[str]) -> SpanOptions:
    refuse_flags(
        SPANS,
        {
            "--sheet": as_tuple(flags.sheet),
            "--layout": flags.layout,
            "--rater": flags.rater,
            "--value": flags.value,
            "--batch-ids": flags.batch_ids,
            "--where": as_tuple(flags.where),
            "--comment": as_tuple(flags.comment),
            "--map": flags.label_map or None,
            "--delimiter": flags.delimiter,
            "--header": flags.header is not None,
            "--skip-rows": flags.skip_rows,
        },
    )
    tag_names = tags_in(as_tuple(tags))
    if tag_names:
        check_tags(tag_names)
    item = next(iter(as_tuple(flags.item)), None)
    return SpanOptions(
        tag_names, as_tuple(flags.raters), item, flags.per_rater, flags.pool, flags.encoding
    )
