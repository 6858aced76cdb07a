"""Small parallel benchmarks, and made-up ratings of them."""

import re
from pathlib import Path

import openpyxl
import tomlkit

from support import cli, read_jsonl, write_csv, write_jsonl


def version(language, size=40, name="quiz"):
    rows = [
        {
            "id": f"q{n}",
            "question": f"{language} {name} {n}?",
            "answer": "x",
            "subject": "ab"[n % 2],
        }
        for n in range(size)
    ]
    return write_jsonl(f"{name}_{language}.jsonl", rows)


def rate(benchmark, label_of, raters=("rater_1", "rater_2")):
    """Import a label from each rater: `label_of(number, rater)` is None, `F` or `F:grammar`."""
    rows = [["item_id", "rater", "label", "error_types"]]
    for item in read_jsonl(f"samples/{benchmark}/items.jsonl"):
        for position, rater in enumerate(raters):
            if answer := label_of(int(item["fields"]["id"][1:]), position):
                label, _, errors = answer.partition(":")
                rows.append([item["item_id"], rater, label, errors])
    cli("import", write_csv("rated.csv", rows), "--name", benchmark)


def translate(language, **tables):
    """Fill in a language's words file: `translate("de", words={"Submit": "Absenden"})`."""
    path = Path(f"guidelines/{language}/words.toml")
    document = tomlkit.parse(path.read_text("utf-8"))
    for name, translations in tables.items():
        document[name].update(translations)
    path.write_text(tomlkit.dumps(document), "utf-8")


def translate_everything(language):
    """Give every word a made-up translation in Arabic letters, and write short guidelines."""
    document = tomlkit.parse(Path(f"guidelines/{language}/words.toml").read_text("utf-8"))
    letters = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ابتثجحخدذرزسشصضطظعغفقكلمنه")

    def made_up(english):
        pieces = re.split(r"(\{\w+\})", english)
        return "".join(p if p.startswith("{") else p.lower().translate(letters) for p in pieces)

    tables = ("words", "labels", "error_types", "error_groups")
    translate(language, **{name: {key: made_up(key) for key in document[name]} for name in tables})
    for page in ("general.md", "question-answering.md", "original.md"):
        Path(f"guidelines/{language}/{page}").write_text("# تعليمات\n\nIC، F، OK", "utf-8")
    return made_up


def fill_in(path, labels, heading="Verdict"):
    """Write labels into the first sheet of items of a workbook, from the top."""
    book = openpyxl.load_workbook(path)
    sheet = next(sheet for sheet in book if "item_id" in (cell.value for cell in sheet[1]))
    column = next(cell.column for cell in sheet[1] if heading in cell.value)
    for row, label in enumerate(labels, 2):
        sheet.cell(row, column, label)
    book.save(path)
    return path
