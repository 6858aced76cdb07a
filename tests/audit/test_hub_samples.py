"""A sample from the hub stays at its commit, and one failed source does not cost the others."""

import json
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from huggingface_hub import constants
from support import cli, long, quiz, read_jsonl, sampled_ids, snapshot
from support.hub import card, jsonl, parquet, questions
from support.mending import correct

import qa_audit
from qa_audit.model.items import Item
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_sample, write_sample


def commit_of(name="n"):
    return read_sample(Workspace(Path.cwd()), name).manifest.source["revision"]


def rate(name="n"):
    """Two raters find the first item incorrect, and the others fine."""
    ids = sampled_ids(name)
    rows = [[item, rater, "IC" if item == ids[0] else "OK"] for item in ids for rater in "ab"]
    cli("import", long(rows), "--name", name)


def cleaned_rows(name="n"):
    path = cli("clean", name, "--json").json["path"]
    return pq.read_table(path).to_pylist() if path.endswith(".parquet") else read_jsonl(path)


def without_first_item(rows, name="n"):
    removed = read_jsonl(f"samples/{name}/items.jsonl")[0]["row"]
    return rows[:removed] + rows[removed + 1 :]


def store_as_release_0_1(retype, name="n"):
    workspace = Workspace(Path.cwd())
    sample = read_sample(workspace, name)
    items = tuple(Item.from_row(item.row, retype(item.fields)) for item in sample.items)
    write_sample(workspace, replace(sample, items=items))


@pytest.mark.parametrize("flags", [[], ["--revision", "main"]])
def test_a_sample_stays_at_its_commit_when_the_dataset_moves_on(hub, monkeypatch, flags):
    first = hub.commit("o/n", {"test.parquet": parquet(questions("old"))})
    cli("sample", "o/n", "--n", 5, *flags)
    rate()
    hub.commit("o/n", {"README.md": "New.", "test.parquet": parquet(questions("new", 30))})
    # A colleague's clone has no cache.
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(Path("other-cache").resolve()))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(Path("other-assets").resolve()))
    assert cli("sample", "n", "--n", 8, "--json").benchmark["change"] == "extended"
    assert cli("screen", "n", "--json").json["audited"] == 5
    assert cleaned_rows() == without_first_item(questions("old"))
    assert cli("sample", "o/n", "--n", 8, "--json").benchmark["change"] == "unchanged"
    assert cli("sample", "n", "--revision", "main", code=2).refused("source has changed")
    assert commit_of() == first


def test_only_an_explicit_revision_moves_a_sample(hub):
    hub.commit("o/n", {"test.jsonl": jsonl(questions("a"))})
    cli("sample", "o/n", "--n", 5)
    rate()
    second = hub.commit("o/n", {"README.md": "New."})
    assert "the source has changed" in cli("sample", "n", "--revision", "main").err
    hub.commit("o/n", {"README.md": "Newer."})
    cli("sample")
    assert commit_of() == second


@pytest.mark.parametrize("trouble", ["offline", "503"])
def test_a_fetched_sample_needs_no_hub(hub, monkeypatch, trouble):
    commit = hub.commit("o/n", {"README.md": "Text.", "test.jsonl": jsonl(questions("a"))})
    cli("sample", "o/n", "--n", 5)
    rate()
    hub.fail_with = 503
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", trouble == "offline")
    hub.log.clear()
    assert cli("sample", "n", "--n", 8, "--json").benchmark["change"] == "extended"
    assert cli("screen", "n", "--json").json["audited"] == 5
    assert cleaned_rows() == without_first_item(questions("a"))
    cli("status")
    assert hub.log == []
    assert "there may be a newer one" in cli("sample", "o/n", "--name", "again").err
    assert commit_of() == commit_of("again") == commit


def test_older_cached_rows_never_stand_in_for_a_commit(hub):
    hub.commit("o/n", {"test.jsonl": jsonl(questions("old"))})
    cli("sample", "o/n")
    before = snapshot()
    hub.commit("o/n", {"test.jsonl": jsonl(questions("new"))})
    hub.repos["o/n"].gated = True
    assert cli("sample", "n", "--revision", "main", code=2).refused("gated")
    assert snapshot() == before


def test_a_copy_stays_json_lines_if_parquet_cannot_hold_its_values(hub):
    rows = [{"question": f"Q {n}", "answer": n if n % 2 else "none"} for n in range(9)]
    hub.commit("o/n", {"test.jsonl": jsonl(rows)})
    cli("sample", "o/n", "--n", 5)
    rate()
    assert cleaned_rows() == without_first_item(rows)


def test_a_copy_keeps_the_class_names_of_the_card(hub):
    features = [{"name": "tags", "sequence": {"class_label": {"names": ["O", "B-LOC"]}}}]
    rows = [{"tokens": ["in", f"town{n}"], "tags": [0, 1]} for n in range(9)]
    text = card(dataset_info={"features": features})
    hub.commit("o/n", {"README.md": text, "test.jsonl": jsonl(rows)})
    cli("sample", "o/n", "--n", 5)
    rate()
    cli("sample", cli("clean", "n", "--json").json["path"], "--name", "copy")
    copy = read_sample(Workspace(Path.cwd()), "copy")
    assert copy.manifest.class_names == {"tags": ["O", "B-LOC"]}


def test_a_benchmark_under_its_short_name_is_found_and_not_replaced(hub):
    configs = [{"config_name": code, "data_dir": code} for code in ("default", "is", "fo")]
    files = {f"{code}/test.jsonl": jsonl(questions(code)) for code in ("default", "is", "fo")}
    hub.commit("o/n", {"README.md": card(configs=configs), **files})
    cli("sample", "o/n", "--config", "is", "--name", "n")
    names = [
        cli("sample", "o/n", *flags, "--json").benchmark["name"]
        for flags in (["--config", "is"], ["--config", "fo"], [])
    ]
    assert names == ["n", "n-fo", "n-default"]


def test_a_rated_sample_of_retyped_rows_is_topped_up_and_cleaned(hub):
    rows = [{"question": f"Q {n}", "day": "2020-01-02", "answer": n or "none"} for n in range(9)]
    hub.commit("o/n", {"test.jsonl": jsonl(rows)})
    cli("sample", "o/n", "--n", 5)
    changes = {"day": "2020-01-02T00:00:00", "note": None}
    store_as_release_0_1(lambda row: row | changes | {"answer": json.dumps(row["answer"])})
    rate()
    old_ids = sampled_ids("n")
    assert cleaned_rows() == without_first_item(rows)
    assert cli("sample", "n", "--n", 8, "--json").benchmark["change"] == "extended"
    assert sampled_ids("n")[:5] == old_ids
    assert read_jsonl("samples/n/items.jsonl")[7]["fields"]["day"] == "2020-01-02"
    assert cleaned_rows() == without_first_item(rows)


def test_a_rated_sample_of_a_table_with_declared_types_is_topped_up_and_cleaned(hub):
    types = {"count": "int64", "share": "float32", "right": "bool", "answer": "string"}
    features = [{"name": name, "dtype": dtype} for name, dtype in types.items()]
    lines = "".join(f"{n},Q {n},N/A,07,.1,True\n" for n in range(9))
    table = ",question,answer,count,share,right\n" + lines
    hub.commit("o/n", {"README.md": card(dataset_info={"features": features}), "test.csv": table})
    cli("sample", "o/n", "--n", 5)
    typed = {"count": 7, "share": 0.10000000149011612, "right": True}
    store_as_release_0_1(
        lambda row: (
            {"Unnamed: 0": row["column_1"], "question": row["question"], "answer": None} | typed
        )
    )
    rate()
    assert cli("screen", "n", "--json").json["audited"] == 5
    assert cli("sample", "n", "--n", 8, "--json").benchmark["change"] == "extended"
    rows = [{"column_1": str(n), "question": f"Q {n}", "answer": "N/A"} | typed for n in range(9)]
    assert cleaned_rows() == without_first_item(rows)


@pytest.mark.parametrize("recorded", [None, "main"])
def test_a_sample_that_records_no_commit_is_checked_by_its_rows(hub, recorded):
    commit = hub.commit("o/n", {"test.jsonl": jsonl(questions("a"))})
    cli("sample", "o/n", "--n", 5)
    rate()
    path = Path("samples/n/manifest.json")
    path.write_text(path.read_text().replace(json.dumps(commit), json.dumps(recorded)))
    assert cli("screen", "n", "--json").json["audited"] == 5
    assert cleaned_rows() == without_first_item(questions("a"))

    hub.commit("o/n", {"test.jsonl": jsonl(questions("b"))})
    assert cli("screen", "n", "--json").json["audited"] == 0
    assert "records no commit" in cli("clean", "n", code=2).err

    hub.commit("o/n", {"test.jsonl": jsonl(questions("a"))})
    assert "has changed" not in cli("sample", "n").err
    assert commit_of() == commit


@pytest.mark.parametrize(
    ("split", "joined"), [("validation", ["dev", "val"]), ("test", ["test", "eval"])]
)
def test_a_sample_that_joined_splits_is_cleaned_with_a_warning(hub, split, joined):
    hub.commit("o/n", {f"{name}.jsonl": jsonl(questions(name)) for name in joined})
    cli("sample", "o/n", "--config", "default", "--split", split, "--name", "n", "--n", 5)
    settings = Path("qa-audit.toml")
    settings.write_text(settings.read_text().replace('config = "default"\n', ""))
    rate()
    assert "joins some of these splits" in cli("sample", "n", "--n", 8).err
    assert cleaned_rows() == without_first_item(questions(joined[0]) + questions(joined[1]))


def test_a_rated_sample_whose_rows_are_not_those_of_its_commit_is_explained(hub):
    hub.commit("o/n", {"test.jsonl": jsonl(questions("a"))})
    cli("sample", "o/n", "--n", 5)
    store_as_release_0_1(lambda row: row | {"question": "From an older copy."})
    rate()
    for command in (["clean", "n"], ["sample", "n", "--n", 8]):
        assert cli(*command, code=2).refused("no longer reads", "ratings are kept", "--name")
    assert "not compared with the audit" in cli("screen", "n").err
    assert cli("score", "--resamples", 100, "--json").benchmark["items"] == 5


def test_a_sample_that_joined_languages_is_cleaned_with_a_warning(hub):
    hub.commit("o/n", {f"{code}/test.jsonl": jsonl(questions(code)) for code in ("is", "fo")})
    cli("sample", "o/n", "--config", "default", "--n", 5)
    settings = Path("qa-audit.toml")
    settings.write_text(settings.read_text().replace('config = "default"\n', ""))
    rate()
    assert "joins all of these into one benchmark: fo, is" in cli("sample", "n").err
    assert cleaned_rows() == without_first_item(questions("fo") + questions("is"))


def test_failed_sources_are_named_and_the_others_are_stored(hub):
    hub.commit("o/n", {f"{split}.jsonl": jsonl(questions(split)) for split in ("train", "test")})
    sources = ["absent.csv", "o/n", str(quiz(30))]
    run = cli("sample", *sources, code=2)
    assert run.refused("2 of 3", "absent.csv: There is no such file", "--split test")
    assert "quiz" in run.out
    assert len(sampled_ids()) == 3

    printed = json.loads(cli("sample", *sources, "--json", code=2).out)
    assert [benchmark["name"] for benchmark in printed["benchmarks"]] == ["quiz"]
    assert [failure["name"] for failure in printed["failed"]] == ["absent.csv", "n"]
    assert printed["failed"][1]["suggestions"][0] == ["--split", "test"]
    with pytest.raises(qa_audit.InputError) as raised:
        qa_audit.sample(sources)
    assert raised.value.result.to_dict() | {"error": printed["error"]} == printed


def test_a_sample_that_may_not_be_replaced_does_not_hold_back_the_others():
    cli("sample", quiz(30), quiz(40, "other.csv"))
    rate("quiz")
    printed = json.loads(cli("sample", "--seed", 2, "--json", code=2).out)
    assert [failure["name"] for failure in printed["failed"]] == ["quiz"]
    assert [benchmark["change"] for benchmark in printed["benchmarks"]] == ["replaced"]


@pytest.mark.parametrize(("name", "write"), [("test.parquet", parquet), ("test.jsonl", jsonl)])
def test_a_patch_for_a_dataset_is_applied_at_its_commit(hub, name, write):
    hub.commit("o/n", {name: write(questions("old"))})
    row = cli("sample", "o/n", "--n", 5, "--json").benchmark["rows"][1]
    rate()
    correct("n", (row, "question", "Mended?"))
    expected = questions("old")
    expected[row]["question"] = "Mended?"
    assert cleaned_rows() == without_first_item(expected)
    hub.commit("o/n", {name: write(questions("new"))})
    cli("clean", "o/n", "--patch", "cleaned/n.patch.json", "--output", "again.parquet")
    assert pq.read_table("again.parquet").to_pylist() == without_first_item(expected)
