"""Writing a corrected sentence back into the token lines of a CoNLL file."""

from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields
from qa_audit.readers.benchmarks import conllu
from qa_audit.readers.tables.copy import unwritable

Cells = list[str]


def edited_rows(
    rows: dict[int, Cells], fields: Fields, edits: Fields, is_numbered: bool
) -> dict[int, list[Cells]]:
    """Return the rows that take the place of each changed line. `rows` are by their line."""
    names = [name for name in fields if name not in ("text", "contractions")]
    new = fields | edits
    sentence = " ".join(new["tokens"])
    new_rows = [list(map(as_text, cells)) for cells in zip(*(new[n] for n in names), strict=False)]
    old_rows = [list(cells) for cells in zip(*(fields[name] for name in names), strict=True)]
    if any(len(new[name]) != len(new_rows) for name in names) and not is_numbered:
        raise unwritable(sentence, "every column needs one value for each token")
    for old_or_new in new_rows:
        if old_or_new not in old_rows and any(cell.split() != [cell] for cell in old_or_new):
            raise unwritable(sentence, "a token or a tag is empty, or holds a space")
    if len(new["tokens"]) != len(old_rows):
        if is_numbered or len(next(iter(rows.values()))) != len(names):
            raise unwritable(sentence, "the tokens are numbered, so none can be added or removed")
        return {number: [] for number in rows} | {max(rows): new_rows}
    lines = list(rows)
    if is_numbered:
        written_ids = [cells[0] for cells in conllu.written_tokens(list(rows.values()))[0]]
        line_by_id = {cells[0]: number for number, cells in rows.items()}
        lines = [line_by_id[token_id] for token_id in written_ids]
    changed = {}
    for number, old_cells, new_cells in zip(lines, old_rows, new_rows, strict=True):
        if old_cells != new_cells:
            # A first column that only counts the tokens is not among the fields.
            counter = rows[number][: -len(names)]
            cells = zip(rows[number][len(counter) :], old_cells, new_cells, strict=True)
            changed[number] = [[*counter, *(c if was == now else now for c, was, now in cells)]]
    return changed
