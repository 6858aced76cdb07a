"""Reading a cell that names a row of a benchmark."""

import re

from qa_audit.model.errors import InputError, count, shorten
from qa_audit.model.scale import as_number


def row_number(text: str, source_rows: int, place: str) -> int:
    # `screen` prints the row 1003 as 1,003.
    number = as_number(text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text)
    if number is None or not number.is_integer() or not 0 <= number < source_rows:
        raise InputError(
            f"{shorten(text)!r} is not a row of the benchmark, which has "
            f"{count(source_rows, 'row')}.",
            place=place,
            fix=f"Count the items from 0 to {source_rows - 1}, without the header.",
        )
    return int(number)
