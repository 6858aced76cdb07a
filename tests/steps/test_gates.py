"""The commands that stop a CI run: `screen --fail-on`, `score --require` and `verify`."""

import json
import random
import shutil
from pathlib import Path

import pytest
from support import BASE, cli, edit_config, long, quiz, sampled_ids, wide, write_csv, write_jsonl

import qa_audit


def keyed_rows(keys):
    return [
        {"question": f"What is {n} + 1?", "choices": [f"{n + k}." for k in range(4)], "answer": key}
        for n, key in enumerate(keys)
    ]


@pytest.mark.parametrize(
    ("good", "bad", "broken"),
    [("ABCD", "Z", 500), ("ABCD", "E", 800), ([0, 1, 2, 3], 9, 500), ([1, 2, 3, 4], 7, 500)],
)
def test_broken_keys_fail_the_gate_and_are_all_found(good, bad, broken):
    keys = [bad] * broken + [good[n % 4] for n in range(1000 - broken)]
    random.Random(0).shuffle(keys)
    write_jsonl("b.jsonl", keyed_rows(keys))
    for check in ("any", "key-not-an-option"):
        result = json.loads(cli("screen", "b.jsonl", "--fail-on", check, "--json", code=1).out)
        assert result["counts"]["key-not-an-option"] == broken
        assert list(result["failed"]) == ["key-not-an-option"]
    assert cli("screen", "b.jsonl", "--fail-on", "markup,empty").code == 0
    assert cli("screen", "b.jsonl").code == 0


def test_a_check_that_cannot_run_does_not_pass():
    write_jsonl("b.jsonl", keyed_rows([1, 2] * 20))
    assert "keys could not be read" in cli("screen", "b.jsonl", "--fail-on", "any", code=1).out
    assert qa_audit.screen("b.jsonl", fail_on="any", keys="from-0").ok
    write_csv("plain.csv", [["sentence"], ["One."], ["Two."]])
    assert qa_audit.screen("plain.csv", fail_on="any").ok
    assert "could not be run" in cli("screen", "plain.csv", "--fail-on", "wrong-offset", code=1).out
    assert cli("screen", "plain.csv", "--fail-on", "keys", code=2).refused("key-not-an-option")


def test_a_requirement_is_judged_by_the_cautious_end_of_the_interval():
    wide(" | ".join(["OK OK"] * 57 + ["IC IC"] * 3))
    shares = cli("score", "ratings.csv", "--json").benchmark["proportions"]
    assert shares["OK"]["low"] < 0.9 < shares["OK"]["value"]
    failed = cli("score", "ratings.csv", "--require", "OK>=90%", code=1)
    assert "does not meet OK>=90%: the share of OK is 95.0%, and may be as low as 8" in failed.out
    conditions = ["ok >= 80 %", "IC<=0.2", "alpha>0.1", "IC<=10%"]
    result = qa_audit.score("ratings.csv", require=conditions)
    assert [each.met for each in result.requirements] == [True, True, True, False]
    assert result.requirements[3].bound == shares["IC"]["high"]
    assert cli("score", "ratings.csv", "--require", "OK>=80%").code == 0


@pytest.mark.parametrize(
    ("condition", "advice"),
    [("OK", "in quotes"), ("IC<=1", "IC<=1%"), ("OK>=190%", "range"), ("Good>=9%", "IC, F, OK")],
)
def test_an_unclear_requirement_is_refused(condition, advice):
    assert cli("score", wide(BASE), "--require", condition, code=2).refused(advice)


@pytest.fixture
def rated():
    cli("sample", quiz(40), "--n", 10)
    ratings = [[item, rater, "OK"] for item in sampled_ids() for rater in ("a", "b")]
    cli("import", long(ratings), "--name", "quiz")


def test_an_unrated_benchmark_fails_and_the_gate_is_not_stored(rated):
    cli("sample", quiz(30, "other.csv"))
    result = json.loads(cli("score", "--require", "OK>=10%", "--json", code=1).out)
    assert [(r["benchmark"], r["met"]) for r in result["requirements"]] == [
        ("quiz", True),
        ("other", False),
    ]
    assert cli("verify").code == 0


def test_verify_sources_notices_any_change_even_before_there_are_results():
    cli("sample", quiz(100))
    assert cli("verify", "--sources", "--json").json["sources"] == ["quiz.csv"]
    original = Path("quiz.csv").read_bytes()
    Path("quiz.csv").write_bytes(original.replace(b"\r\n", b"\n"))
    assert cli("verify", "--sources").code == 0
    Path("quiz.csv").write_bytes(original.replace(b",A\r", b",Z\r", 1))
    assert "the source of quiz: expected" in cli("verify", "--sources", code=1).out
    Path("quiz.csv").unlink()
    assert "no such file" in cli("verify", "--sources", code=1).out


def test_a_changed_source_passes_once_its_new_version_is_audited_in_full():
    cli("sample", quiz(30), "--all")
    quiz(31)
    cli("sample", "quiz.csv", "--all", "--name", "part", "--where", "id!=q1")
    cli("sample", "quiz.csv", "--n", 5, "--name", "trial", "--pilot")
    assert "the source of quiz" in cli("verify", "--sources", code=1).out
    cli("sample", "quiz.csv", "--all", "--name", "second")
    assert "second has the present one" in cli("verify", "--sources").err


def test_a_rated_audit_is_not_superseded_by_an_unrated_sample():
    cli("sample", quiz(30), "--all")
    cli("import", long([[f"q{n}", "r1", "OK"] for n in range(30)]), "--name", "quiz")
    cli("sample", quiz(31), "--n", 2, "--name", "tiny")
    assert "the source of quiz" in cli("verify", "--sources", code=1).out


def test_verify_sources_checks_the_original_too():
    cli("sample", quiz(30), "--original", quiz(30, "english.csv"))
    assert cli("verify", "--sources", "--json").json["sources"] == ["quiz.csv", "english.csv"]
    quiz(31, "english.csv")
    assert "english.csv" in cli("verify", "--sources", code=1).out


@pytest.mark.parametrize("name", ["tables/agreement.csv", "ratings.csv", "results.json"])
def test_verify_and_status_notice_a_deleted_export(rated, name):
    cli("export", "--format", "csv")
    assert cli("status", "--json").json["next"] is None
    Path("analysis", name).unlink()
    assert f"{name} was exported, but is missing" in cli("verify", code=1).out
    assert cli("status", "--json").json["next"] in ("qa-audit export", "qa-audit score")
    cli("export", "--format", "markdown")
    assert cli("verify", code=(0, 1)).code == (name != "results.json")
    cli("export", "--format", "csv")
    assert cli("verify").code == 0


def test_status_computes_nothing_while_the_checksums_hold(rated, monkeypatch):
    from qa_audit.audit import results

    def next_command():
        return cli("status", "--json").json["next"]

    def next_command_without_scoring():
        with monkeypatch.context() as patch:
            patch.delattr(results, "results_of")
            return next_command()

    cli("score")
    assert next_command_without_scoring() == "qa-audit export"
    cli("export", "--format", "csv")
    assert next_command_without_scoring() is None
    edit_config("format = 1", "format = 1\n# A comment changes no result.")
    assert next_command() is None
    edit_config("format = 1", 'format = 1\nnote = "Model-labelled."')
    assert next_command() == "qa-audit score"
    cli("export", "--format", "csv")
    table = Path("analysis/tables/proportions.csv")
    table.write_text(table.read_text().replace("quiz", "other"))
    assert next_command() == "qa-audit export"
    cli("import", long([[sampled_ids()[0], "c", "F"]]), "--name", "quiz")
    assert next_command_without_scoring() == "qa-audit score"


@pytest.mark.parametrize("blanks", [600, 1000])
def test_keys_that_are_mostly_empty_fail_the_gate(blanks):
    write_jsonl("b.jsonl", keyed_rows([""] * blanks + ["A"] * (1000 - blanks)))
    for check in ("any", "empty", "key-not-an-option"):
        assert cli("screen", "b.jsonl", "--fail-on", check, "--keys", "letters", code=1).code == 1


@pytest.mark.parametrize("kept", ["choices", "answer"])
def test_a_lost_column_fails_the_gate(kept):
    rows = keyed_rows("ABCD" * 10)
    cli("sample", write_jsonl("b.jsonl", rows))
    write_jsonl("b.jsonl", ({"question": r["question"], kept: r[kept]} for r in rows))
    assert "are gone" in cli("screen", "b", "--fail-on", "any", code=1).out


def test_verify_notices_a_lost_list_a_swapped_figure_and_a_lost_folder(rated):
    cli("export", "--format", "pdf")
    shutil.copy("analysis/figures/alpha.pdf", "analysis/figures/raters.pdf")
    assert "figures/raters.pdf, content" in cli("verify", code=1).out
    assert "figures/raters.pdf" in cli("status", "--json").json["why"]
    Path("analysis/contents.txt").unlink()
    assert "contents.txt was exported, but is missing" in cli("verify", code=1).out
    shutil.rmtree("analysis")
    assert cli("verify", "--sources", code=2).refused("qa-audit score")
