"""The same items are drawn in every language, however the languages are stored."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import cli, read_jsonl, snapshot, write_csv, write_jsonl

import qa_audit


def rows(language, ids):
    return [{"id": f"q{n}", "question": f"{language} question {n}?", "answer": "x"} for n in ids]


def version(language, ids=range(100)):
    return write_jsonl(f"quiz_{language}.jsonl", rows(language, ids))


def values(name, column="id"):
    return [item["fields"][column] for item in read_jsonl(f"samples/{name}/items.jsonl")]


def originals(name, column):
    return [line["fields"][column] for line in read_jsonl(f"samples/{name}/originals.jsonl")]


def languages(run):
    return {benchmark["name"]: benchmark["language"] for benchmark in run.json["benchmarks"]}


def test_xquad_gets_the_same_questions_and_their_english_originals(data):
    german, arabic = data / "parallel/xquad.de.json", data / "benchmarks/xquad.ar.json"
    english = data / "parallel/xquad.en.json"
    run = cli("sample", german, arabic, "--parallel", "id", "--original", english, "--json")
    assert languages(run) == {"xquad.de": "de", "xquad.ar": "ar"}
    assert len(values("xquad.de")) == 119
    assert values("xquad.de") == values("xquad.ar") == originals("xquad.ar", "id")
    assert originals("xquad.de", "question")[0] == 'What was named "The Tesla" in his honor?'
    before = snapshot()
    assert {b["change"] for b in cli("sample", "--json").json["benchmarks"]} == {"unchanged"}
    assert snapshot() == before


def test_mgsm_is_matched_by_row(data):
    sources = [data / "parallel/mgsm_de.tsv", data / "parallel/mgsm_ja.tsv"]
    cli("sample", *sources, "--parallel", "row", "--original", data / "benchmarks/mgsm_en.tsv")
    answers = values("mgsm_de", "answer")
    assert len(set(answers)) > 15
    assert answers == values("mgsm_ja", "answer") == originals("mgsm_ja", "answer")


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 10**6), st.integers(1, 60), st.booleans())
def test_any_order_and_any_gaps_give_the_same_items(tmp_path_factory, seed, size, stratify):
    chance = random.Random(seed)
    ids = {language: chance.sample(range(60), 55) for language in ("de", "ar", "is")}
    common = set.intersection(*map(set, ids.values()))
    folder = tmp_path_factory.mktemp("workspace")
    sources = [version(language, numbers) for language, numbers in ids.items()]
    result = qa_audit.sample(
        sources, parallel="id", n=size, workspace=folder, stratify="answer" if stratify else None
    )
    drawn = [[ids[b.language][row] for row in b.rows] for b in result.benchmarks]
    assert drawn[0] == drawn[1] == drawn[2]
    assert set(drawn[0]) <= common
    assert len(set(drawn[0])) == min(size, len(common))
    assert {benchmark.population for benchmark in result.benchmarks} == {len(common)}


def test_missing_and_repeated_keys_are_reported_and_left_out():
    sources = version("de"), version("ar", [*range(2, 100), 7])
    run = cli("sample", *sources, "--parallel", "id", "--all")
    assert "quiz_ar lacks 2 keys that another language has: q0, q1" in run.err
    assert "they repeat 1 key: q7" in run.err
    assert values("quiz_de") == values("quiz_ar") == [f"q{n}" for n in range(2, 100) if n != 7]


@pytest.mark.parametrize(
    ("ids", "key", "words"),
    [
        (range(90, 190), "id", "Only 10 of the 190 values of id"),
        (range(99), "row", "quiz_de has 100 rows, quiz_ar has 99 rows"),
        (range(100), "answer", "does not identify the items"),
        (range(100), "uid", "--parallel row"),
    ],
)
def test_items_that_cannot_be_matched_are_refused(ids, key, words):
    run = cli("sample", version("de"), version("ar", ids), "--parallel", key, code=2)
    assert run.refused(words)
    assert not Path("samples").exists()


def test_rows_whose_ids_are_in_another_order_are_refused_and_other_ids_get_a_warning():
    sources = version("de"), version("ar", range(99, -1, -1))
    assert cli("sample", *sources, "--parallel", "row", code=2).refused("different orders")
    run = cli("sample", version("de"), version("ar", range(100, 200)), "--parallel", "row")
    assert "give --parallel that column" in run.err


def test_an_empty_row_of_a_table_keeps_its_place():
    for language, empty in (("de", 3), ("ar", 20)):
        body = [["", ""] if n == empty else [f"{language} {n}?", n] for n in range(30)]
        write_csv(f"{language}.csv", [["question", "answer"], *body])
    cli("sample", "de.csv", "ar.csv", "--parallel", "row", "--all")
    expected = [str(n) for n in range(30) if n not in (3, 20)]
    assert values("de", "answer") == values("ar", "answer") == expected
    # `row` could now count with the empty row or without it.
    write_csv("rated.csv", [["row", "rater_1", "rater_2"], [10, "IC", "IC"], [11, "OK", "F"]])
    assert cli("import", "rated.csv", "--name", "de", code=2).refused("source_row")


def one_file(empty_row):
    body = [
        empty_row(language) if n == empty else [language, f"{language} {n}?", n]
        for language, empty in (("de", 3), ("ar", 20))
        for n in range(30)
    ]
    return write_csv("all.csv", [["language", "question", "answer"], *body])


def test_an_empty_row_in_a_file_of_several_languages_stops_matching_by_row():
    run = cli("sample", one_file(lambda _: ["", "", ""]), "--parallel", "row", "--all", code=2)
    assert run.refused("An empty row has no language", "row 3 (from 0)")


def test_a_row_with_only_its_language_is_a_missing_item():
    cli("sample", one_file(lambda language: [language, "", ""]), "--parallel", "row", "--all")
    expected = [str(n) for n in range(30) if n not in (3, 20)]
    assert values("all-de", "answer") == values("all-ar", "answer") == expected


def test_a_language_that_joins_later_takes_the_title_of_its_set():
    cli("sample", version("de"), version("ar"), "--parallel", "id", "--title", "Quiz")
    cli("sample", "quiz_de", version("is"), "--parallel", "id")
    assert Path("qa-audit.toml").read_text().count('title = "Quiz"') == 3


def test_the_key_can_have_another_name_in_the_original():
    write_jsonl("en.jsonl", [{"qid": f"q{n}", "text": "x"} for n in range(99, -1, -1)])
    command = ["sample", version("de"), "--original", "en.jsonl", "--parallel", "id"]
    suggestion = json.loads(cli(*command, "--json", code=2).out)["error"]["suggestions"][0]
    cli(*command, *suggestion)
    assert values("quiz_de") == originals("quiz_de", "qid")


def test_after_a_push_the_key_stays_and_a_changed_original_is_reported():
    cli("sample", version("de"), "--original", version("en"), "--parallel", "id")
    cli("push", "--sheets", "--team", "a")
    assert cli("sample", "quiz_de", "--parallel", "row", code=2).refused("were matched by id")
    write_jsonl("quiz_en.jsonl", rows("revised", range(100)))
    assert "the originals of 10 items have changed" in cli("sample", "quiz_de").err


def test_ids_match_as_spreadsheets_and_pandas_write_them():
    write_jsonl("de.jsonl", [{"id": n, "text": f"de {n}"} for n in range(9)])
    write_csv("ar.csv", [["ID", "text"], *([f"{n}.0", f"ar {n}"] for n in range(8, -1, -1))])
    cli("sample", "de.jsonl", "ar.csv", "--parallel", "id", "--all")
    assert values("ar", "text") == [f"ar {n}" for n in range(9)]


def test_a_key_can_have_several_columns():
    for language, order in (("de", range(20)), ("ar", range(19, -1, -1))):
        items = [{"link": n // 2, "no": n % 2, "text": f"{language} {n}"} for n in order]
        write_jsonl(f"{language}.jsonl", items)
    cli("sample", "de.jsonl", "ar.jsonl", "--parallel", "link,no", "--n", 8)
    assert [text[2:] for text in values("de", "text")] == [t[2:] for t in values("ar", "text")]


@pytest.mark.parametrize("key", ["id", "row"])
def test_one_file_with_a_column_of_languages(key):
    items = [
        {**row, "lang": language}
        for language in ("en", "de", "ar")
        for row in rows(language, range(50))
    ]
    write_jsonl("all.jsonl", items)
    run = cli("sample", "all.jsonl", "--parallel", key, "--original", "en", "--json")
    assert languages(run) == {"all-de": "de", "all-ar": "ar"}
    assert run.json["benchmarks"][0]["population"] == 50
    assert values("all-de") == values("all-ar") == originals("all-de", "id")
    assert set(values("all-ar", "lang")) == {"ar"}
    assert set(originals("all-ar", "lang")) == {"en"}
    assert {b["change"] for b in cli("sample", "--json").json["benchmarks"]} == {"unchanged"}


@pytest.mark.parametrize("earlier", [[], ["all-de"]])
def test_another_language_of_the_same_file_joins_its_set(earlier):
    items = [{**row, "lang": tag} for tag in ("en", "de", "ar") for row in rows(tag, range(50))]
    write_jsonl("all.jsonl", random.Random(0).sample(items, len(items)))
    flags = ["--parallel", "id", "--where", "answer=x", "--language"]
    cli("sample", "all.jsonl", "--original", "en", "--n", 12, *flags, "de")
    cli("push", "--sheets", "--team", "a")
    run = cli("sample", *earlier, "all.jsonl", *flags, "ar", "--json")
    assert languages(run) == {"all-de": "de", "all-ar": "ar"}
    assert len(values("all-ar")) == 12
    assert values("all-ar") == values("all-de") == originals("all-ar", "id")


def test_configurations_of_a_hub_dataset(hub):
    card = "---\nconfigs:\n" + "".join(
        f"- config_name: {name}\n  data_files:\n  - split: test\n    path: {name}.jsonl\n"
        for name in ("en", "de", "ar")
    )
    files = {f"{name}.jsonl": version(name).read_bytes() for name in ("en", "de", "ar")}
    hub.commit("org/quiz", {"README.md": f"{card}---\n".encode(), **files})
    configs = ["--config", "de", "--config", "ar"]
    run = cli("sample", "org/quiz", *configs, "--parallel", "id", "--original", "en", "--json")
    assert languages(run) == {"quiz-de": "de", "quiz-ar": "ar"}
    assert values("quiz-de") == values("quiz-ar") == originals("quiz-de", "id")
    assert originals("quiz-ar", "question")[0].startswith("en ")
    cli("push", "quiz-de", "--sheets", "--team", "a")
    cli("sample", "quiz-de", "org/quiz", "--config", "en", "--parallel", "id")
    assert values("quiz-en") == values("quiz-de")


def flores(tag, blank=()):
    endings = ["she said.", "he said, and left.", "was all that they heard; then it rained."]
    lines = ["" if n in blank else f'"{tag} {n}," {endings[n % 3]}' for n in range(40)]
    Path(f"{tag}.devtest").write_text("\n".join(lines) + "\n")
    return f"{tag}.devtest"


def line_numbers(texts):
    return [int(text.split()[1].strip(',"')) for text in texts]


@pytest.mark.parametrize("flags", [[], ["--item-per", "line"]])
def test_line_aligned_text_keeps_the_place_of_an_empty_line(flags):
    sources = flores("isl_Latn", blank=[3]), flores("arb_Arab", blank=[30])
    original = ["--original", flores("eng_Latn")]
    run = cli("sample", *sources, *original, "--all", *flags, "--json")
    assert languages(run) == {"isl_Latn": "isl_Latn", "arb_Arab": "arb_Arab"}
    expected = [n for n in range(40) if n not in (3, 30)]
    for name in ("isl_Latn", "arb_Arab"):
        assert line_numbers(values(name, "text")) == expected
        assert line_numbers(originals(name, "text")) == expected


def test_an_original_is_matched_without_a_key_only_where_the_files_prove_it():
    cli("sample", version("de"), "--original", version("en", range(99, -1, -1)))
    assert values("quiz_de") == originals("quiz_de", "id")
    run = cli("sample", version("is"), "--original", version("en", range(1, 101)), "--json", code=2)
    assert json.loads(run.out)["error"]["suggestions"] == [
        ["--parallel", "id"],
        ["--parallel", "row"],
    ]


def test_languages_in_folders_get_their_names():
    for language in ("de", "ar"):
        Path(language).mkdir()
        write_jsonl(f"{language}/test.jsonl", rows(language, range(30)))
    run = cli("sample", "de/test.jsonl", "ar/test.jsonl", "--parallel", "id", "--json")
    assert languages(run) == {"test-de": "de", "test-ar": "ar"}


def test_a_top_up_of_one_language_reaches_them_all():
    cli("sample", version("de"), version("ar"), "--parallel", "id", "--n", 10)
    cli("push", "quiz_ar", "--sheets", "--team", "a")
    first = values("quiz_ar")
    cli("sample", "quiz_de", "--n", 20)
    assert values("quiz_de") == values("quiz_ar")
    assert values("quiz_ar")[:10] == first
    # A draw that one language may not accept changes none of them.
    before = snapshot()
    assert cli("sample", "quiz_de", "--seed", 1, code=2).refused("cannot be replaced")
    assert snapshot() == before


def test_a_language_that_joins_later_changes_nothing_for_the_others():
    cli("sample", version("de"), version("ar"), "--parallel", "id", "--n", 10)
    cli("push", "quiz_ar", "--sheets", "--team", "a")
    before = snapshot("samples")
    lacking = int(values("quiz_de")[0][1:])
    late = version("is", [n for n in range(100) if n != lacking])
    run = cli("sample", "quiz_de", late, "--parallel", "id", "--language", "is")
    assert "quiz_is lacks 1 of the drawn items" in run.err
    assert values("quiz_is") == values("quiz_de")[1:]
    cli("sample")
    assert before.items() <= snapshot("samples").items()


def test_languages_in_another_order_than_their_files_are_refused():
    flags = ["--parallel", "id", "--language", "de", "--language", "ar"]
    refusal = cli("sample", version("ar"), version("de"), *flags, code=2)
    assert refusal.refused("named after ar", "the language de")


def test_a_top_up_without_its_exclude_is_told_so():
    files = [version("de"), version("ar"), "--parallel", "id"]
    cli("sample", *files, "--pilot", "--n", 10)
    cli("sample", *files, "--exclude", "quiz-pilot", "--n", 30)
    cli("push", "quiz_de", "--sheets", "--team", "a")
    assert cli("sample", *files, "--n", 40, code=2).refused("had --exclude quiz-pilot")
