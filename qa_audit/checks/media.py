"""Check a row's pictures and sounds, and leave the other checks a number in place of each."""

from collections.abc import Sequence
from dataclasses import dataclass

from xxhash import xxh3_64_intdigest

from qa_audit.model.fields import parse_if_printed
from qa_audit.model.items import Fields
from qa_audit.model.media.references import Reference, with_references_replaced
from qa_audit.readers.media import MediaReader, columns_of_paths


@dataclass(frozen=True)
class MediaChecks:
    reader: MediaReader
    columns: tuple[str, ...]

    @classmethod
    def for_rows(cls, reader: MediaReader, usual_rows: Sequence[Fields]) -> "MediaChecks":
        # If not one file is found, then all of them are missing.
        return cls(reader, tuple(reader.media_columns(usual_rows) or columns_of_paths(usual_rows)))

    def check(self, fields: Fields) -> tuple[Fields, dict[str, str]]:
        """Return the row with a number for each file's content, and the faults by their checks."""
        faults: dict[str, str] = {}
        numbered = dict(fields)
        for column in filter(fields.__contains__, self.columns):
            numbered[column] = self._numbered(column, fields[column], faults)
        return numbered, faults

    def _numbered(self, column: str, cell: object, faults: dict[str, str]) -> object:
        def number(reference: Reference) -> str | None:
            if reference.address:
                return None
            reading = self.reader.read(reference)
            if reading.file:
                return str(xxh3_64_intdigest(reading.file.content))
            faults.setdefault(reading.check, f"{column}: {reading.fault}")
            path = (reference.path or "").encode(errors="surrogatepass")
            return str(xxh3_64_intdigest(reference.content or path))

        return with_references_replaced(parse_if_printed(cell), number)
