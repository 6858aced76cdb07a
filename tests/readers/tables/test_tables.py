"""One table, saved in the ways that people save it, gives one result."""

import csv
import gzip
import io
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import BASE, cli, fields_of, long_rows, program, write_csv

import qa_audit
from qa_audit.model.conditions import Condition
from qa_audit.model.file_options import FileOptions
from qa_audit.readers.benchmarks.detect import open_file
from qa_audit.readers.files import limits, text
from qa_audit.readers.tables import arrow as bulk
from qa_audit.readers.tables import workbook
from qa_audit.sampling.where import matching_rows

WORDS = ["None", "NA", "007", "TRUE", "Þórður á það", 'hún sagði "nei", aftur', "tvö  bil", "1,5"]
BENCHMARK = [
    ["id", "question", "answer"],
    *([f"q{n}", f"Hvað þýðir orð {n}?", w] for n, w in enumerate(WORDS)),
]
RATINGS = [["item", "rater", "label"], *([f"þ{i}", r, x] for i, r, x in long_rows(BASE))]
REUSED_FOLDER = settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150
)


def saved(rows, **options):
    content = io.StringIO(newline="")
    csv.writer(content, **options).writerows(rows)
    return content.getvalue()


def in_workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [["Our data"], [], *([None, *row] for row in rows)]:
        book.active.append(row)
    book.create_sheet("Notes", 0).append(["Made in May"])
    book.save(content)
    return content.getvalue()


WAYS = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "spaces": lambda rows: saved(rows, delimiter=" "),
    "pipes": lambda rows: saved(rows, delimiter="|"),
    "all quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL, delimiter="\t"),
    "a space after commas": lambda rows: "".join(
        ", ".join(saved([[c]]).strip() for c in r) + "\n" for r in rows
    ),
    "a sep line": lambda rows: "sep=;\n" + saved(rows, delimiter=";"),
    "a byte-order mark": lambda rows: saved(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: saved(rows, delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": lambda rows: saved(rows).encode("utf-16-be"),
    "a code page": lambda rows: saved(rows).encode("cp1252"),
    "old Mac line ends": lambda rows: saved(rows, lineterminator="\r"),
    "gzip": lambda rows: gzip.compress(saved(rows).encode()),
    "a title": lambda rows: "Our audit, second round\n\n" + saved(rows),
    "export details": lambda rows: saved([["Exported", "today", ""], ["By", "us", ""], [], *rows]),
    "group names": lambda rows: saved([["Key", "Content", ""], *rows]),
    "empty rows": lambda rows: saved([rows[0], [], *rows[1:3], ["", " ", ""], *rows[3:], []]),
    "a repeated header": lambda rows: saved(rows[:4]) + "\ufeff" + saved([rows[0], *rows[4:]]),
    "trailing separators": lambda rows: saved([*row, ""] for row in rows),
    "a workbook": in_workbook,
}


@pytest.mark.parametrize("way", WAYS)
def test_a_benchmark_and_its_ratings_survive_any_saving(way):
    for name, rows in (("b.csv", BENCHMARK), ("r.csv", RATINGS)):
        content = WAYS[way](rows)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert fields_of("b.csv") == [
        dict(zip(BENCHMARK[0], row, strict=True)) for row in BENCHMARK[1:]
    ]
    result = cli("score", "r.csv", "--resamples", "100", "--json").benchmark
    assert (result["alpha"]["value"], result["ratings"]) == (pytest.approx(0.747378, abs=1e-6), 18)


def test_ods_from_libreoffice(tmp_path):
    Path("b.xlsx").write_bytes(in_workbook(BENCHMARK))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        [program("soffice"), profile, "--headless", "--convert-to", "ods", "b.xlsx"], check=True
    )
    assert [row["answer"] for row in fields_of("b.ods")] == WORDS


@pytest.mark.parametrize(
    ("page", "sentence"),
    [
        ("cp1252", "Þetta er það sem við þýddum í gær."),
        ("cp1252", "¿Dónde está el niño pequeño?"),
        ("cp1250", "Zażółć gęślą jaźń, proszę."),
        ("cp1250", "Příliš žluťoučký kůň úpěl."),
        ("cp1254", "Ürün balonlu naylonla paketlenmişti, kırılgandı."),
        ("cp1257", "Ąžuolas auga prie upės, ūkyje."),
        ("cp1251", "Какая планета находится ближе всего к Солнцу и почему это так важно для нас?"),
        ("cp1253", "Ποιος πλανήτης βρίσκεται πιο κοντά στον Ήλιο και γιατί είναι σημαντικό;"),
        ("cp932", "太陽に最も近い惑星はどれですか。それはなぜ重要なのでしょうか。"),
    ],
)
def test_a_code_page_is_read_right_with_a_notice(page, sentence):
    Path("b.csv").write_bytes(
        saved([["id", "text"], *([n, sentence] for n in range(9))]).encode(page)
    )
    assert "--encoding" in cli("sample", "b.csv", "--all").err
    assert fields_of("b.csv")[0]["text"] == sentence


def test_a_doubtful_code_page_shows_a_word_to_check_and_can_be_overridden():
    Path("b.csv").write_bytes("id,text\n1,è vero\n".encode("cp1252"))
    notice = cli("sample", "b.csv").err
    word = fields_of("b.csv")[0]["text"].split()[0]
    assert f"“{word}”" in notice
    assert "--encoding" in notice
    assert fields_of("b.csv", "--encoding", "cp1252")[0]["text"] == "è vero"


def test_an_unclear_header_is_asked_about():
    write_csv("w.csv", [["köttur", "cat"], ["hundur", "dog"], ["hestur", "horse"]])
    assert cli("sample", "w.csv", code=2).refused("--header or --no-header")
    assert fields_of("w.csv", "--no-header")[0] == {"column_1": "köttur", "column_2": "cat"}
    assert cli("sample", "--json").benchmark["population"] == 3
    assert fields_of("w.csv", "--header")[0] == {"köttur": "hundur", "cat": "dog"}


def test_names_in_any_language_differ_in_kind_from_their_columns():
    rows = [
        [f"Hvað er höfuðborg lands númer {n} og hvar er hún?", "já" if n % 2 else "nei"]
        for n in range(8)
    ]
    assert len(fields_of(write_csv("a.csv", [["Spurning", "Svar"], *rows]))) == 8
    assert len(fields_of(write_csv("b.csv", rows))) == 8
    assert len(fields_of(write_csv("c.csv", [["Spurningar", ""], [], *rows]))) == 8


def test_totals_are_no_item_unless_the_user_insists():
    write_csv("b.csv", [*BENCHMARK, ["Total", "", "8"]])
    assert cli("sample", "b.csv", code=2).refused("totals", "--skip-rows")
    assert len(fields_of("b.csv", "--skip-rows", "0")) == 9


def test_a_text_file_of_sentences_is_not_split_at_its_commas():
    lines = [
        "One thing happened here.",
        "Then another, and a third.",
        '"Stop," she said.',
        "It was over by noon.",
    ]
    Path("s.txt").write_text("\n".join(lines))
    assert [row["text"] for row in fields_of("s.txt")] == lines


CELLS = st.text('ab ,;\t"\n\rþ', max_size=6)


@REUSED_FOLDER
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_wrote_is_read_back(cells, delimiter, quoting):
    rows = [[f"q{n}", *pair] for n, pair in enumerate(cells)]
    write_csv("t.txt", [["id", "text", "label"], *rows], delimiter=delimiter, quoting=quoting)
    assert [list(row.values()) for row in open_file(Path("t.txt"), FileOptions()).rows()] == rows


@REUSED_FOLDER
@given(
    st.lists(
        st.sampled_from(
            ["a", "þ", ",", ",", '"', '""', "\n", "\r\n", " ", "id,text\n", "x,y\n", '"p\nq",r\n']
        ),
        max_size=30,
    )
)
def test_the_bulk_reader_agrees_with_the_strict_one_on_any_text(monkeypatch, pieces):
    Path("t.csv").write_bytes(("id,text\n" + "1,one\n" * 210 + "".join(pieces)).encode())
    monkeypatch.setattr(bulk, "CHUNK_BYTES", 400)
    outcomes = []
    for large in (10**9, 0):
        monkeypatch.setattr(text, "LARGE_BYTES", large)
        try:
            source = open_file(Path("t.csv"), FileOptions())
            outcomes.append(source.take(range(source.count())))
        except qa_audit.InputError as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


@REUSED_FOLDER
@given(
    st.sampled_from(
        [
            b"",
            b"{",
            b"[",
            b"PK\x03\x04",
            b"\x1f\x8b",
            b"PAR1",
            b"\xff\xfe",
            b"item,rater,label\n",
            b"a,b\nOK,",
        ]
    ),
    st.binary(max_size=60),
)
def test_any_bytes_are_read_or_refused_and_never_crash(start, rest):
    Path("any").write_bytes(start + rest)
    for run in (
        cli("sample", "any", code=(0, 2)),
        cli("score", "any", "--resamples", "100", code=(0, 2)),
    ):
        assert run.code == 0 or run.refused()


def test_a_large_ratings_file_names_the_row_of_its_typo(monkeypatch):
    monkeypatch.setattr(text, "LARGE_BYTES", 0)
    rows = [[f"item {n // 2}", "ab"[n % 2], "OK" if n % 7 else "F"] for n in range(1000)]
    write_csv(
        "r.csv",
        [["Title"], [], RATINGS[0], *rows[:500], [], RATINGS[0], *rows[500:]],
        quoting=csv.QUOTE_ALL,
    )
    assert cli("score", "r.csv", "--json").benchmark["ratings"] == 1000
    write_csv("r.csv", [["Title"], [], RATINGS[0], *rows[:500], [], *rows[500:], ["x", "a", "OKK"]])
    assert cli("score", "r.csv", code=2).refused("row 1005, column label")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", lambda: 'id,text\n1,"' + "x\n" * limits.CELL_CHARACTERS, "over the limit"),
        ("a.csv", lambda: "id,text\n1," + "x" * 2 * limits.CELL_CHARACTERS, "over the limit"),
        ("a.json", lambda: '[{"q": "' + "x" * 2 * limits.CELL_CHARACTERS, "over the limit"),
        ("a.jsonl", lambda: '{"q": ' + "[" * 200 + "]" * 200 + "}", "nested deeper"),
        ("a.json", lambda: '[{"q": ' + "[" * 100_000, "nested deeper"),
    ],
)
def test_limits_are_refused_by_name(name, content, words):
    Path(name).write_text(content())
    assert cli("sample", name, code=2).refused(words)


def test_a_cell_of_a_million_characters_is_fine():
    assert (
        len(fields_of(write_csv("b.csv", [["id", "text"], ["1", "x" * 10**6]]))[0]["text"]) == 10**6
    )


def test_workbooks_that_would_fill_the_memory_are_refused(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "OK"
    book.save("far.xlsx")
    assert cli("score", "far.xlsx", code=2).refused("XFD1048576", "limit")
    monkeypatch.setattr(workbook, "WORKBOOK_BYTES", 10**6)
    with zipfile.ZipFile("packed.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", " " * 3 * 10**6)
    assert cli("sample", "packed.xlsx", code=2).refused("unpacks to 3 MB")


def test_too_many_labels_are_refused():
    write_csv("r.csv", [RATINGS[0], *([n, "a", f"word {n}"] for n in range(300))])
    assert cli("score", "r.csv", "--metric", "nominal", code=2).refused("200 different values")


def test_cells_without_a_value_are_named():
    book = openpyxl.Workbook()
    for row in (["rater_1", "rater_2"], ["OK", "#REF!"], ["F", "=A3"], ["F", "OK"]):
        book.active.append(row)
    book.save("r.xlsx")
    assert "read as empty: B2, B3" in cli("score", "r.xlsx").err


def test_the_last_line_has_a_say_in_the_code_page():
    Path("b.csv").write_bytes("id,text\n1,Jaké\n2,Čapek ve městě Plzeň\n".encode("cp1250"))
    assert fields_of("b.csv")[1]["text"] == "Čapek ve městě Plzeň"


@pytest.mark.parametrize(
    ("content", "items"),
    [
        (
            "Which is autoimmune?,Type 1,Type 2,Both,Neither,A\n"
            + "What is it then?,w,x,y,z,A\n" * 3,
            4,
        ),
        ("Benchmark questions\nq,a\nWhat is one and one?,2\nWhat is two and two?,4\n", 2),
        ("Benchmark questions,\nq,a\nWhat is one and one?,2\nWhat is two and two?,4\n", 2),
    ],
)
def test_a_first_item_is_no_header_and_a_title_is_no_item(content, items):
    Path("b.csv").write_text(content)
    assert len(fields_of("b.csv")) == items


@REUSED_FOLDER
@given(
    st.lists(
        st.sampled_from(
            [
                "a",
                "þ",
                ",",
                '"',
                '""',
                "\n",
                "\r\n",
                "\r",
                " ",
                "ID,text\n",
                '"x",y\n',
                '"p\nq",y\n',
            ]
        ),
        max_size=30,
    ),
    st.sampled_from(["text=y", "id!=x", "text is empty", "id=p\nq", 'text!=a"']),
)
def test_where_finds_the_same_rows_in_a_large_file_as_in_a_small_one(monkeypatch, pieces, where):
    Path("t.csv").write_bytes(("id,text\n" + "1,one\nx,y\n" * 105 + "".join(pieces)).encode())
    monkeypatch.setattr(bulk, "CHUNK_BYTES", 400)
    outcomes = []
    for large in (10**9, 0):
        monkeypatch.setattr(text, "LARGE_BYTES", large)
        try:
            source = open_file(Path("t.csv"), FileOptions())
            rows, total, strata = matching_rows(source, [Condition.parse(where)], "text")
            outcomes.append((source.take(rows), total, strata))
        except qa_audit.InputError as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]
