"""The statistics of `model contamination`, and the files of `model stamp`. No model runs here."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import cli, program, read_jsonl, snapshot, write_csv
from support.endpoint import sums

from qa_audit.stats.probes.contamination import fisher_p, p_above_zero, stamp_gaps


def perplexities(path, public_shift=0.0, seed=0):
    values = np.exp(
        np.random.RandomState(seed).normal(3, 0.2, (50, 4)) + np.array([public_shift, 0, 0, 0])
    )
    return write_csv(path, [["public", "b", "c", "d"], *values])


@pytest.mark.parametrize(("flags", "p_value"), [([], 8.1856e-6), (["--paper"], 6.3098e-6)])
def test_stamp_gives_the_reference_values(data, flags, p_value):
    table = data / "contamination/stamp_gsm8k_perplexities.csv"
    flags = ["--perplexities", table, "--public", "key_2017", *flags, "--json"]
    (test,) = cli("model", "contamination", *flags).json["tests"]
    assert test["p_value"] == pytest.approx(p_value, rel=1e-4)
    assert test["flagged"]


def test_fisher_gives_the_reference_value():
    assert fisher_p([0.01, 0.2, 0.5, 0.04]) == pytest.approx(0.00941919, abs=1e-8)


def test_versions_that_were_made_alike_are_flagged_about_once_in_twenty():
    random = np.random.RandomState(0)
    tables = (random.normal(3, 0.5, (100, 1)) + random.gamma(4, 0.1, (100, 9)) for _ in range(1000))
    assert 30 <= sum(p_above_zero(stamp_gaps(table)) < 0.05 for table in tables) <= 70


def test_languages_are_corrected_by_holm_and_combined_by_fisher():
    tables = [
        perplexities("de.csv", -0.2),
        perplexities("fi.csv", 0, 1),
        perplexities("is.csv", 0.1),
    ]
    flags = [word for table in tables for word in ("--perplexities", table)]
    result = cli("model", "contamination", *flags, "--json").json
    first, second, _ = result["tests"]
    assert [test["flagged"] for test in result["tests"]] == [True, False, False]
    assert first["p_holm"] == pytest.approx(3 * first["p_value"])
    assert second["p_holm"] == pytest.approx(min(1, 2 * second["p_value"]))
    assert result["fisher_p"] == pytest.approx(fisher_p([t["p_value"] for t in result["tests"]]))
    assert result["summaries"][0]["share_flagged"] == pytest.approx(1 / 3)
    assert "cannot rule out" in second["explanation"]
    assert not result["stored"]


def test_versions_that_are_the_same_give_no_p_value():
    table = write_csv("p.csv", [["public", "b", "c"], *([n + 2] * 3 for n in range(20))])
    (test,) = cli("model", "contamination", "--perplexities", table, "--json").json["tests"]
    assert (test["p_value"], test["flagged"]) == (None, False)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["a", "b", "c"], *[[2, 3, 4]] * 12], "--public"),
        ([["public", "b", "c"], *[[2, -3, 4]] * 12], "not a perplexity"),
        ([["public", "b", "c"], *[[2, 3, 4]] * 3], "at least 10 rows"),
        ([["id", "public", "b", "c"], *[[1, 2, 3, 4]] * 12, ["Mean", 2, 3, 4]], "totals"),
        ([["original", "rephrased"], *[[2, 3]] * 12], "false alarms"),
    ],
)
def test_a_table_that_cannot_be_tested_is_refused(rows, words):
    table = write_csv("p.csv", rows)
    assert cli("model", "contamination", "--perplexities", table, code=2).refused(words)


def test_an_original_and_its_rephrasings_need_a_reference(data):
    table = data / "contamination/gsm8k_rephrased.csv"
    refusal = cli("model", "contamination", "--versions", table, "--model", "m", code=2)
    assert refusal.refused("--reference", "false alarms")


def test_a_stamp_publishes_one_version_and_keeps_the_rest_from_git(endpoint):
    def reply(prompt):
        return "" if "is 5 +" in prompt else f"Wording {len(endpoint.requests)}."

    endpoint.reply = reply
    source = write_csv("sums.csv", sums(12))
    done = endpoint.ask("stamp", source, "--versions", 3, "--concurrency", 1, "--json")
    assert "cannot add a watermark" in done.err
    assert (done.json["items"], done.json["gaps"]) == (11, {"with a malformed reply": 1})
    versions = read_jsonl(done.json["private"])
    public = Path(done.json["public"]).read_text().splitlines()
    assert public[1] == f"q0,{versions[0]['public']},100,101,102,A"
    assert public[6] == source.read_text().splitlines()[6]
    assert not any(versions[0]["private_1"].encode() in each for each in snapshot().values())
    subprocess.run([program("git"), "init", "-q"], check=True)
    seen = subprocess.check_output(["git", "status", "--short", "-uall"], text=True)
    assert "stamped/" in seen
    assert "stamps" not in seen
    assert Path(done.json["private"]).stat().st_mode & 0o077 == 0

    endpoint.ask("stamp", source, "--versions", 3, "--fresh")
    assert read_jsonl(done.json["private"]) == versions
    assert endpoint.ask("stamp", source, "--versions", 4, code=2).refused("another --name")
    audit = endpoint.ask("stamp", source, "--versions", 3).out.split("`qa-audit ")[1]
    cli(*audit.partition("`")[0].split())
    assert len(read_jsonl("samples/sums-stamped/items.jsonl")) == 12
