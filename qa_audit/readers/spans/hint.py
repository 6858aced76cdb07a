"""Telling someone who forgot `--task spans` that their files hold spans and not ratings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from qa_audit.model.errors import InputError, Suggestion
from qa_audit.model.notices import silenced
from qa_audit.readers.files.text import LARGE_BYTES


@contextmanager
def suggesting_spans(paths: Sequence[Path]) -> Iterator[None]:
    """Add that advice to an error about ratings, if the files can be read as spans."""
    try:
        yield
    except InputError as error:
        if not (paths and _hold_spans(paths)):
            raise
        raise InputError(
            f"{error.cause} The file has marked spans.",
            place=error.place,
            fix=error.fix,
            suggestions=[Suggestion("To read the spans", ["--task", "spans"]), *error.suggestions],
        ) from error


def _hold_spans(paths: Sequence[Path]) -> bool:
    # Files of ratings that can be read do not wait for this to load.
    from qa_audit.readers.spans.read import SpanOptions, read_spans

    with suppress(InputError, OSError), silenced():
        if paths[0].stat().st_size < 50 * LARGE_BYTES:
            items = (
                item for each in read_spans(paths[:1], SpanOptions()).values() for item in each
            )
            return any(any(item.spans.values()) for item in items)
    return False
