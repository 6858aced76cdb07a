"""Ratings in several files, Label Studio's exports, and attaching them to samples."""

import json
import random
from pathlib import Path

import pytest
from support import BASE, cells, cli, long, long_rows, quiz, read_jsonl, wide, write_csv

ALPHA = pytest.approx(0.747378, abs=1e-6)
EMOTIONS = (
    "very unpleasant,unpleasant,mildly unpleasant,neutral,mildly pleasant,pleasant,very pleasant"
)


def scored(*arguments):
    return cli("score", *arguments, "--resamples", "100", "--json").benchmark


@pytest.mark.parametrize(
    ("files", "flags", "alpha", "ratings"),
    [
        (
            "ratings/krippendorff2004*",
            ["--metric", "nominal", "--layout", "raters-in-rows"],
            0.095238,
            20,
        ),
        (
            "ratings/umutlu*",
            ["--metric", "nominal", "--per-rater", "--value", "Doğruluk"],
            0.412409,
            300,
        ),
        (
            "label-studio/cei*",
            ["--metric", "nominal", "--per-rater", "--value", "sl_plutchik_primary"],
            0.166754,
            180,
        ),
        (
            "label-studio/cei*",
            ["--per-rater", "--value", "sl_v", "--labels", EMOTIONS],
            0.310536,
            180,
        ),
        ("label-studio/edge-cases/export_all.json", [], 0.0125, 11),
        ("label-studio/edge-cases/export_snapshot.json", [], 0.0125, 11),
        ("label-studio/edge-cases/export_all.min.json", [], 0.093571, 12),
        ("label-studio/edge-cases/export_all.csv", [], 0.093571, 12),
    ],
)
def test_other_peoples_files_give_their_values(data, files, flags, alpha, ratings):
    result = scored(*sorted(data.glob(files)), *flags)
    assert (result["alpha"]["value"], result["ratings"]) == (
        pytest.approx(alpha, abs=1e-6),
        ratings,
    )
    if "sl_plutchik_primary" in flags:
        assert result["coefficients"]["fleiss_kappa"] == pytest.approx(0.162099, abs=1e-6)


def test_real_files_that_are_ambiguous_name_the_flag(data):
    assert cli("score", *data.glob("label-studio/cei*"), "--per-rater", code=2).refused(
        "sl_v", "--value"
    )
    assert cli("score", *data.glob("ratings/umutlu*"), "--per-rater", code=2).refused(
        "Doğruluk", "--value"
    )
    assert cli("score", data / "ratings/gwet_distrib6raters_counts.csv", code=2).refused(
        "--layout counts"
    )
    assert cli("score", data / "ratings/krippendorff2004_binary.csv", code=2).refused(
        "--layout raters-in-rows"
    )
    assert cli("score", data / "ratings/recipes_long.csv", code=2).refused("--rater")


def rater_files(header, row, shuffle=True):
    for rater, labels in enumerate(zip(*cells(BASE), strict=True)):
        order = random.Random(rater).sample(range(6), 6) if shuffle else range(6)
        write_csv(
            f"quiz_{'abc'[rater]}.csv",
            [header, *(row(at, n, labels[n]) for at, n in enumerate(order))],
        )
    return [*sorted(Path().glob("quiz_*")), "--per-rater"]


@pytest.mark.parametrize(
    ("header", "row", "said"),
    [
        (["id", "label", "comment"], lambda at, n, x: [n, x, f"note {at}"], "joined on id"),
        (
            ["sentence", "mat"],
            lambda at, n, x: [f"Sentence {n}.", x],
            "joined on the text in sentence",
        ),
        (["label"], lambda at, n, x: [x], "by position"),
    ],
)
def test_a_file_for_each_rater_is_joined_and_says_how(header, row, said):
    run = cli("score", *rater_files(header, row, shuffle=len(header) > 1), "--json")
    assert (run.benchmark["name"], run.benchmark["alpha"]["value"], said in run.err) == (
        "quiz",
        ALPHA,
        True,
    )


def test_a_doubtful_join_is_refused():
    renumbered = rater_files(["id", "text", "label"], lambda at, n, x: [at, f"Sentence {n}.", x])
    assert cli("score", *renumbered, code=2).refused("another text", "--item text")
    assert scored(*renumbered, "--item", "text")["alpha"]["value"] == ALPHA
    files = rater_files(["label"], lambda at, n, x: [x])
    write_csv("quiz_c.csv", [["label"], ["OK"]])
    assert cli("score", *files, code=2).refused("quiz_c has 1")
    write_csv("quiz_c.csv", [["label"], ["OK"], ["OKK"]])
    assert cli("score", *files, code=2).refused("quiz_c.csv, row 3")


@pytest.mark.parametrize(("column", "incorrect_id"), [("id", 0), ("source_row", 19)])
def test_numbers_that_fit_both_an_id_and_the_rows_are_refused(column, incorrect_id):
    items = [[number, f"What is {number} + 1?"] for number in reversed(range(20))]
    cli("sample", write_csv("quiz.csv", [["id", "question"], *items]), "--all")
    rows = [[number, "OK" if number else "IC"] for number in reversed(range(20))]
    unclear = write_csv("ratings.csv", [["item", "rater_1"], *rows])
    refusal = cli("import", unclear, "--name", "quiz", code=2)
    assert refusal.refused("the items' id or the rows", "one of id, source_row")
    cli("import", write_csv("ratings.csv", [[column, "rater_1"], *rows]), "--name", "quiz")
    fields = {item["item_id"]: item["fields"] for item in read_jsonl("samples/quiz/items.jsonl")}
    log = read_jsonl("projects/quiz/ratings.jsonl")
    assert [int(fields[e["item"]]["id"]) for e in log if e["label"] == "IC"] == [incorrect_id]


def test_items_that_a_file_cannot_tell_apart_need_the_samples_order():
    items = [[f"Which of {min(number, 10)}?", f"passage {number}"] for number in range(12)]
    cli("sample", write_csv("quiz.csv", [["question", "context"], *items]), "--all")
    rows = [[question, "OK"] for question, _ in items]
    write_csv("ratings.csv", [["question", "rater_1"], *reversed(rows)])
    assert cli("import", "ratings.csv", "--name", "quiz", code=2).refused("same question", "row 1")
    cli("import", write_csv("ratings.csv", [["question", "rater_1"], *rows]), "--name", "quiz")


def test_numbers_that_are_taken_for_rows_get_a_warning():
    cli("sample", quiz(20), "--all")
    write_csv("ratings.csv", [["item", "rater_1"], *([n, "OK"] for n in reversed(range(20)))])
    assert "taken for the source's rows" in cli("import", "ratings.csv", "--name", "quiz").err


def stars(label):
    return {"rating": ["IC", "F", "OK"].index(label) + 1}


def test_rating_controls_in_each_kind_of_export():
    tasks = [
        {
            "id": n,
            "data": {"text": f"t{n}"},
            "annotations": [
                {
                    "id": 3 * n + r,
                    "completed_by": {"id": r, "email": f"r{r}@example.org"},
                    "updated_by": r,
                    "result": [{"from_name": "stars", "type": "rating", "value": stars(label)}],
                }
                for r, label in enumerate(row)
            ],
        }
        for n, row in enumerate(cells(BASE))
    ]
    tasks[0]["annotations"].append({"id": 99, "result": tasks[5]["annotations"][1]["result"]})
    Path("full.json").write_text(json.dumps(tasks))
    flat = [
        {
            "id": n,
            "text": f"t{n}",
            "annotator": r[1],
            "annotation_id": f"{n}{r[1]}",
            "stars": [stars(x)],
        }
        for n, r, x in long_rows(BASE)
    ]
    Path("min.json").write_text(json.dumps(flat))
    write_csv(
        "flat.csv",
        [flat[0], *({**row, "stars": json.dumps(row["stars"])}.values() for row in flat)],
    )
    assert [scored(file)["alpha"]["value"] for file in ("full.json", "min.json", "flat.csv")] == [
        ALPHA
    ] * 3
    assert "Set aside 1 rating without a rater" in cli("score", "full.json").err


def test_map_translates_words_and_spacing_is_free():
    wide(BASE.replace("IC", "Rangt").replace("OK", "í_lagi").replace("F", "galli") + "| ? ? ?")
    Path("ratings.csv").write_text(
        Path("ratings.csv").read_text("utf-8").replace("_lagi", "  LAGI"), "utf-8"
    )
    flags = ["--map", "rangt=IC,galli=F", "--map", "í lagi=OK", "--map", "?="]
    assert scored("ratings.csv", *flags)["alpha"]["value"] == ALPHA
    assert cli("score", "ratings.csv", "--map", "IC=rangt", "--labels", "IC,F,OK", code=2).refused(
        "your word first"
    )
    assert cli("score", "ratings.csv", "--map", "rangt", code=2).refused("good=OK")


@pytest.mark.parametrize(
    ("usual", "typo", "flags"),
    [
        ("12345", "44", []),
        ("12345", "99", []),
        ("12345", "4a", []),
        (["cat", "horse"], "hrose", ["--metric", "nominal"]),
    ],
)
def test_a_typo_never_becomes_a_label(usual, typo, flags):
    rows = [[n // 2, "ab"[n % 2], usual[n % len(usual)]] for n in range(40)]
    assert cli("score", long([*rows, [99, "a", typo]]), *flags, code=2).refused(
        repr(typo), "row 42"
    )


def test_a_misspelt_item_key_is_refused_and_two_real_items_are_not():
    rows = [[f"q{item}", rater, label] for item, rater, label in long_rows(BASE)]
    assert scored(long([*rows, ["Q1", "r1", "OK"]]))["items"] == 7
    rows[0][0] = "Q1"
    assert cli("score", long(rows), code=2).refused("'Q1', 'q1'")


def test_a_long_table_under_other_names_does_not_pass_for_a_wide_one():
    write_csv("r.csv", [["spurning", "dómari", "mat"], *long_rows(BASE)])
    assert cli("score", "r.csv", code=2).refused("long table", "--rater")
    assert (
        scored(write_csv("bare.csv", long_rows(BASE)), "--layout", "long")["alpha"]["value"]
        == ALPHA
    )


def test_times_decide_which_answer_is_the_latest():
    rows = [[1, "r1", "OK", "2026-02-01"], *([*row, "2026-01-01"] for row in long_rows(BASE))]
    write_csv("r.csv", [["item", "rater", "label", "updated_at"], *rows])
    assert scored("r.csv")["alpha"]["value"] == pytest.approx(0.399603, abs=1e-6)


def test_a_sorted_copy_of_the_sample_attaches_by_its_text():
    cli("sample", quiz(60))
    items = read_jsonl("samples/quiz/items.jsonl")
    rows = [
        [item["fields"]["question"], *labels]
        for item, labels in zip(items, cells(BASE), strict=True)
    ]
    run = cli("import", write_csv("returned.csv", [["Question", "a", "b", "c"], *sorted(rows)]))
    assert "attached to quiz" in run.err
    logged = {
        (e["item"], e["rater"]): e["label"] for e in read_jsonl("projects/quiz/ratings.jsonl")
    }
    assert [[logged[item["item_id"], rater] for rater in "abc"] for item in items] == cells(BASE)


def test_without_ids_or_text_only_position_is_left():
    cli("sample", quiz(60))
    assert "by position" in cli("import", write_csv("quiz.tsv", cells(BASE))).err
    assert cli("import", write_csv("quiz.tsv", cells(BASE)[1:]), code=2).refused("sample lacks")


def test_the_studys_workbook_attaches_to_its_samples(study, expected):
    cli("sample", *(study / "samples").glob("*.csv"), "--all")
    run = cli("import", study / "annotated.xlsx", "--sheet", "[a-z]*_sample")
    assert (run.code, "by position" in run.err) == (0, False), run.err
    for result in cli("score", "--resamples", "100", "--json").json["benchmarks"]:
        assert result["alpha"]["value"] == pytest.approx(
            float(expected[result["name"]]["ordinal"]), abs=1e-6
        )
        rows = [
            int(e["item"].partition("-")[0])
            for e in read_jsonl(f"projects/{result['name']}/ratings.jsonl")
        ]
        assert rows == [row for row in range(result["sampled"]) for _ in range(3)]


def test_a_blank_line_is_an_item_without_a_label():
    for rater, labels in enumerate(
        zip(*cells("IC IC - | - F F | OK - OK | OK OK OK"), strict=True)
    ):
        Path(f"r{rater}.txt").write_text("label\n" + "\n".join(labels).replace("-", "") + "\n")
    result = scored(*Path().glob("r?.txt"), "--per-rater")
    assert (result["items"], result["alpha"]["value"]) == (4, 1)


def test_a_benchmarks_own_label_is_not_taken_for_each_raters():
    files = rater_files(["id", "label", "mine"], lambda at, n, x: [n, n % 2, len(x) + 4])
    assert cli("score", *files, code=2).refused("label, mine", "--value")


@pytest.mark.parametrize("key", ["item_id", "row", "question"])
def test_a_column_under_another_name_is_known_by_its_values(key):
    cli("sample", quiz(200))
    items = [{**item, **item["fields"]} for item in read_jsonl("samples/quiz/items.jsonl")]
    labels = {item["item_id"]: ["IC", "F", "OK"][item["row"] % 3] for item in items}
    write_csv(
        "quiz.tsv",
        [["which", "a"], *sorted([item[key], labels[item["item_id"]]] for item in items)],
    )
    cli("import", "quiz.tsv")
    assert {e["item"]: e["label"] for e in read_jsonl("projects/quiz/ratings.jsonl")} == labels
