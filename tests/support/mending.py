"""Made-up ratings and model-written corrections, and people who answer in workbooks."""

from pathlib import Path

import openpyxl

from support import cli, long, read_jsonl, write_csv


def items_of(benchmark):
    return read_jsonl(f"samples/{benchmark}/items.jsonl")


def rate(benchmark, label_of, raters=("r1",)):
    """Import `label_of(row)` from each rater."""
    items = items_of(benchmark)
    rows = [[item["item_id"], rater, label_of(item["row"])] for item in items for rater in raters]
    cli("import", long(rows), "--name", benchmark)


def correct(benchmark, *lines, verified_by="model-b", code=0):
    """Give `fix --from` a table of (row, field, value)."""
    rows = [[*line, "model-a", verified_by] for line in lines]
    path = write_csv("corrections.csv", [["row", "field", "value", "by", "verified_by"], *rows])
    return cli("fix", benchmark, "--from", path, "--json", code=code)


def tally(benchmark):
    (status,) = cli("status", benchmark, "--json").json["benchmarks"]
    return {stage: number for stage, number in status["corrections"].items() if number}


class Sheet:
    """The sheet of items in one of our workbooks. Its rows are by the item's row in the source."""

    def __init__(self, path):
        self.book = openpyxl.load_workbook(path)
        sheet = next(each for each in self.book if "item_id" in (cell.value for cell in each[1]))
        headings = [cell.value.rpartition("⟨")[2].rstrip("⟩") for cell in sheet[1]]
        rows = [dict(zip(headings, cells, strict=True)) for cells in sheet.iter_rows(min_row=2)]
        self.rows = {int(row["item_id"].value.split("-")[0]): row for row in rows}

    def text(self, row):
        return self.rows[row]["Text to judge"].value

    def answer(self, row, decision, comment=None, **boxes):
        self.rows[row]["Decision"].value = decision
        self.rows[row]["Comment"].value = comment
        for box, text in boxes.items():
            self.rows[row][f"edit {box}"].value = text
            # These cells have the format Text, so a spreadsheet takes nothing for a formula.
            self.rows[row][f"edit {box}"].data_type = "s"
        return self

    def save(self, path="back.xlsx"):
        self.book.save(path)
        return Path(path)
