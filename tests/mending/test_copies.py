"""In every format, a copy and its patch have the edits, and every other row is as it was."""

import gzip
import json
import random
from pathlib import Path

import pandas as pd
import pytest
from support import cli, fields_of, write_jsonl
from support.mending import correct

ROWS = [
    {"id": n, "question": f'Hvað er "{n}",\nþá?', "A": "já", "B": "nei", "answer": n % 2}
    for n in range(12)
]
FRAME = pd.DataFrame(ROWS)
QUESTIONS = [{"question": f"Why {n}?", "options": ["a", "b"], "gold_label": "A"} for n in range(3)]
PASSAGES = [{"article": f"Text {n}.", "questions": QUESTIONS} for n in range(4)]
RACE = {"article": "Text.", "questions": [f"Why {n}?" for n in range(6)]}
RACE |= {"options": [["a", "b"]] * 6, "answers": ["A"] * 6}
DREAM = [
    [
        ["M: Hi.", "W: Hi."],
        [{"question": f"Why {n}?", "choice": ["a", "b"], "answer": "a"} for n in range(6)],
        "1-1",
    ]
]


def text_file(name, text):
    Path(name).write_text(text, "utf-8")


def shards(name):
    Path(name).mkdir()
    for number in range(3):
        write_jsonl(f"{name}/part-{number}.jsonl", ROWS[4 * number : 4 * number + 4])


def workbook(name):
    FRAME.to_excel(name, index=False, startrow=2, startcol=1)


FORMATS = {
    "b.csv": (lambda name: FRAME.to_csv(name, index=False, sep=";"), "question"),
    "b.jsonl.gz": (
        lambda name: Path(name).write_bytes(gzip.compress(write_jsonl("x", ROWS).read_bytes())),
        "question",
    ),
    "list.json": (lambda name: text_file(name, json.dumps({"data": ROWS})), "question"),
    "columns.json": (lambda name: FRAME.to_json(name), "question"),
    "lists.json": (lambda name: text_file(name, json.dumps(FRAME.to_dict("list"))), "question"),
    "keyed.json": (
        lambda name: text_file(name, json.dumps({f"k{r['id']}": r for r in ROWS})),
        "question",
    ),
    "b.parquet": (lambda name: FRAME.to_parquet(name), "question"),
    "b.xlsx": (workbook, "question"),
    "folder": (shards, "question"),
    "passages.jsonl": (lambda name: write_jsonl(name, PASSAGES), "article"),
    "passages.json": (lambda name: text_file(name, json.dumps(PASSAGES)), "question"),
    "passages.parquet": (lambda name: pd.DataFrame(PASSAGES).to_parquet(name), "article"),
    "race.json": (lambda name: text_file(name, json.dumps(RACE)), "article"),
    "race.jsonl": (lambda name: write_jsonl(name, [RACE, RACE]), "question"),
    "dream.json": (lambda name: text_file(name, json.dumps(DREAM)), "context"),
    "aiken.txt": (
        lambda name: text_file(
            name, "\n".join(f"Why {n}?\nA. a\nB) b\nANSWER: A\n" for n in range(9))
        ),
        "options[1]",
    ),
    "logiqa.txt": (
        lambda name: text_file(
            name, "".join(f"\na\nText.\nWhy {n}?\nA.a\nB.b\nC.c\nD.d\n" for n in range(9))
        ),
        "context",
    ),
}


def assert_mended(source, edits, *flags):
    """Correct some rows and remove another. `edits(fields)` gives a box and its new text."""
    before = fields_of(source, "--name", "b", *flags)
    removed, *rows = random.Random(1).sample(range(len(before)), 3)
    correct("b", *((row, *edits(before[row])) for row in rows), (removed, "(remove)", ""))
    result = cli("clean", "b", "--json").json
    expected = [dict(fields) for fields in before]
    for change in result["corrected"]:
        assert change["before"] == before[change["row"]][change["field"]] != change["after"]
        expected[change["row"]][change["field"]] = change["after"]
    assert {change["row"] for change in result["corrected"]} == set(rows)
    del expected[removed]
    assert fields_of(result["path"], "--name", "after", *flags) == expected
    output = "again" + "".join(Path(result["path"]).suffixes)
    cli("clean", source, "--patch", result["patch"], "--output", output)
    assert fields_of(output, "--name", "again", *flags) == expected
    return Path(result["path"])


@pytest.mark.parametrize("name", FORMATS)
def test_a_text_is_corrected(name):
    write, field = FORMATS[name]
    write(name)
    assert_mended(name, lambda _: (field, 'Ný; "orð", 新'))


@pytest.mark.parametrize("name", ["b.parquet", "b.xlsx", "b.csv"])
def test_a_key_keeps_its_type(name):
    FORMATS[name][0](name)
    copy = assert_mended(name, lambda fields: ("answer", "BA"[int(fields["answer"])]))
    if name == "b.xlsx":
        assert (
            pd.read_excel(copy, header=2, dtype=object, engine="calamine")["answer"]
            .map(type)
            .eq(int)
            .all()
        )


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("jmmlu_college_cs.csv", lambda _: ("question", "新しい\n質問")),
        ("xcopa_test.tr.jsonl", lambda fields: ("label", 1 - fields["label"])),
        ("xnli.dev.ko.tsv", lambda _: ("sentence1", '"새 문장')),
        ("xquad.ar.json", lambda fields: ("context", "جديد. " + fields["context"])),
        ("masakhaner_yor_dev.txt", lambda fields: ("tags", "B-X " * len(fields["tags"]))),
    ],
)
def test_real_files_keep_every_other_line(data, name, edits):
    source = data / "benchmarks" / name
    copy = assert_mended(source, edits)
    if source.suffix != ".json":
        old_lines = set(source.read_bytes().splitlines(keepends=True))
        new_lines = [line for line in copy.read_bytes().splitlines(True) if line not in old_lines]
        assert new_lines and all(len(line) < 2000 for line in new_lines)
        assert len(new_lines) <= (200 if name.endswith(".txt") else 8)


def test_an_indented_document_differs_only_in_the_corrected_line():
    text = json.dumps(ROWS, indent=2, ensure_ascii=False) + "\n"
    text_file("b.json", text)
    cli("sample", "b.json", "--all", "--keys", "from-0")
    correct("b", (0, "B", "aldrei"))
    copy = Path(cli("clean", "b", "--json").json["path"])
    assert copy.read_text("utf-8") == text.replace("nei", "aldrei", 1)


def test_a_byte_order_mark_inside_another_row_is_kept():
    text = 'question,answer\n"One\n\ufeffline?",a\nTwo?,b\n'
    text_file("b.csv", text)
    cli("sample", "b.csv", "--all")
    correct("b", (1, "answer", "c"))
    copy = Path(cli("clean", "b", "--json").json["path"])
    assert copy.read_text("utf-8") == text.replace(",b", ",c")


def test_a_sentence_can_gain_a_token_unless_its_tokens_are_numbered():
    text_file("b.conll", "Ari B-PER\nfór O\n\nHann O\nkom O\n")
    cli("sample", "b.conll", "--all")
    correct("b", (0, "tokens", "Ari Jón fór"), (0, "tags", "B-PER I-PER O"))
    copy = Path(cli("clean", "b", "--json").json["path"]).read_text("utf-8")
    assert copy == "Ari B-PER\nJón I-PER\nfór O\n\nHann O\nkom O\n"
    words = ["1-2\tdu\t_\t_", "1\tde\tde\tADP", "2\tle\tle\tDET", "3\tpain\tpain\tVERB"]
    text = "# text = du pain\n" + "".join(word + "\t_" * 6 + "\n" for word in words) + "\n"
    text_file("u.conllu", text)
    cli("sample", "u.conllu", "--all")
    correct("u", (0, "upos", "ADP+DET NOUN"))
    copy = Path(cli("clean", "u", "--json").json["path"]).read_text("utf-8")
    assert copy == text.replace("VERB", "NOUN")


def test_keys_in_a_file_of_their_own_are_corrected_there():
    write_jsonl("b.jsonl", [{"goal": f"Go {n}", "sol1": "a", "sol2": "b"} for n in range(3)])
    text_file("keys.lst", "0\n1\n0\n")
    cli("sample", "b.jsonl", "--answers", "keys.lst", "--all", "--keys", "from-0")
    correct("b", (2, "attached_label", "B"))
    patch = cli("clean", "b", "--json").json["patch"]
    assert Path("cleaned/b-labels.lst").read_text("utf-8") == "0\n1\n1\n"
    assert cli("clean", "b.jsonl", "--patch", patch, code=2).refused("--answers")
    cli("clean", "b.jsonl", "--patch", patch, "--answers", "keys.lst", "--output", "again.jsonl")
    assert Path("again-labels.lst").read_text("utf-8") == "0\n1\n1\n"


def test_a_corrected_passage_with_a_key_gets_a_key_of_its_own():
    passage = {
        "passage": "Text.",
        "qa_pairs": [{"question": f"{n}?", "answer": "3"} for n in range(3)],
    }
    text_file("b.json", json.dumps({"p": passage, "q": passage}))
    cli("sample", "b.json", "--all")
    correct("b", (0, "passage", "New."))
    copy = json.loads(Path(cli("clean", "b", "--json").json["path"]).read_text("utf-8"))
    shape = {key: (value["passage"], len(value["qa_pairs"])) for key, value in copy.items()}
    assert shape == {"p": ("Text.", 2), "p-2": ("New.", 1), "q": ("Text.", 3)}
