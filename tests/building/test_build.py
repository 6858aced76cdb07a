"""Starting a benchmark that speakers build, and writing it. The answers are model-written."""

import json
from collections import Counter
from pathlib import Path

import pytest
from support import cli, edit_config, fields_of, quiz, read_jsonl, snapshot, write_jsonl
from support.building import PEOPLE, draft, finish_questions, log, paragraphs, sample_texts, span

from qa_audit.model.building.spans import spans_in_tags


def load(folder):
    import datasets

    return datasets.load_dataset(str(folder), cache_dir="cache")


def built(*flags):
    return cli("build", "wiki", *flags, "--json").json


def rows_by_split():
    return {split: read_jsonl(f"built/wiki/{split}.jsonl") for split in ("validation", "test")}


def mark(size=10):
    """One person marks the town in each text but the first."""
    sample_texts("spans", paragraphs(size))
    for item, each in draft().texts.items():
        spans = {} if item.startswith("0-") else {"spans": (span(each.text, "Reykjavík", "LOC"),)}
        log("spans.jsonl", item, "a", **spans)


def test_spans_are_built_as_conll_that_loads_and_can_be_audited():
    mark()
    result = built()
    assert [(s["name"], s["items"], s["tokens"]) for s in result["splits"]] == [
        ("validation", 2, 26),
        ("test", 8, 104),
    ]
    assert "| test | 8 | 8 | 104 |" in Path("built/wiki/README.md").read_text("utf-8")
    rows = rows_by_split()["test"]
    assert load("built/wiki")["test"].to_list() == rows
    from_conll = fields_of("built/wiki/test.conll")
    assert sorted(row["tokens"] for row in from_conll) == sorted(row["tokens"] for row in rows)
    for row in rows:
        towns = [row["tokens"][a:b] for _, a, b in spans_in_tags(row["ner_tags"])]
        assert towns == ([] if row["id"].startswith("0-") else [["Reykjavík"]])
    audit = cli("sample", "built/wiki", "--split", "test", "--name", "audit", "--all", "--json")
    assert audit.benchmark["view"]["tags"] == ["ner_tags"]


def test_a_dispute_is_left_out_until_it_is_decided():
    mark(3)
    item, each = next(pair for pair in draft().texts.items() if pair[0].startswith("1-"))
    log("spans.jsonl", item, "b", spans=(span(each.text, "Reykjavík", "ORG"),))
    assert built()["left_out"] == {"disputed and not settled": 1}
    log("span-decisions.jsonl", item, "c", spans=(span(each.text, "Lighthouse 1", "LOC"),))
    assert built("--validation", 0)["left_out"] == {}
    assert read_jsonl("built/wiki/test.jsonl")[1]["ner_tags"][:3] == ["B-LOC", "I-LOC", "O"]
    assert not Path("built/wiki/validation.jsonl").exists()
    assert cli("score", "--json").benchmark["span_f1"]["value"] == 0


def test_multiple_choice_has_seeded_and_balanced_keys():
    sample_texts("questions", paragraphs(23), "--wrong-options")
    finish_questions(unanswerable=2)
    assert built()["left_out"] == {"unanswerable": 2}
    splits = rows_by_split()
    for rows in (*splits.values(), splits["validation"] + splits["test"]):
        keys = Counter(row["answer"] for row in rows)
        assert len(keys) == 4
        assert max(keys.values()) - min(keys.values()) <= 1
        for row in rows:
            assert row["choices"]["ABCD".index(row["answer"])] == row["context"][-5:-1]
    before = snapshot("built")
    built()
    assert snapshot("built") == before
    assert load("built/wiki")["test"].to_list() == splits["test"]
    view = cli("sample", "built/wiki/test.jsonl", "--all", "--json").benchmark["view"]
    assert (view["kind"], view["keys"]) == ("multiple-choice", "letters")
    built("--seed", 1, "--output", "other")
    assert read_jsonl("other/test.jsonl") != splits["test"]


def test_squad_has_offsets_in_code_points():
    sample_texts("questions", paragraphs(6))
    finish_questions(unanswerable=1, with_options=False)
    assert built()["format"] == "squad"
    for row in fields_of("built/wiki/test.json", "--name", "audit"):
        assert row["context"][-5:-1] in json.dumps(row["answers"])
    assert cli("screen", "built/wiki/test.json", "--json").json["flagged"] == 0
    built("--keep-unanswerable", "--validation", 0, "--output", "all")
    document = json.loads(Path("all/test.json").read_text("utf-8"))
    paragraphs_of = [each for article in document["data"] for each in article["paragraphs"]]
    assert sum(qa["is_impossible"] for each in paragraphs_of for qa in each["qas"]) == 1
    for each in paragraphs_of:
        for answer in each["qas"][0]["answers"]:
            assert each["context"][answer["answer_start"] :].startswith(answer["text"])
    assert load("all")["test"].num_rows == 6


@pytest.mark.parametrize("seed", range(4))
def test_the_splits_share_no_paragraph_and_no_group(seed):
    sample_texts("questions", paragraphs(8) * 2)
    finish_questions()
    for flags, column in (([], "context"), (["--group", "title"], "title")):
        built("--seed", seed, "--validation", "40%", *flags)
        validation, test = ({row[column] for row in rows} for rows in rows_by_split().values())
        assert validation
        assert test
        assert validation.isdisjoint(test)


def test_score_counts_each_stage_and_a_changed_question_needs_a_new_answer():
    sample_texts("questions", paragraphs(5), "--wrong-options")
    finish_questions(unanswerable=1)
    result = cli("score", "--json").benchmark
    assert (result["stages"]["finished"], result["answerable_share"]["value"]) == (4, 0.8)
    changed = next(question for question in draft().questions if question.answer)
    log("questions.jsonl", changed.item, "a", edits=(("question", "Where is it?"),))
    stages = cli("score", "--json").benchmark["stages"]
    assert (stages["questions"], stages["to_answer"], stages["finished"]) == (5, 1, 3)


def test_nobody_answers_their_own_question():
    sample_texts("questions", paragraphs(1))
    log("questions.jsonl", next(iter(draft().texts)), "a", edits=(("question", "Where?"),))
    log("answers.jsonl", draft().questions[0].key, "a")
    assert draft().stages.to_answer == 1


def test_build_replaces_neither_other_files_nor_what_is_being_audited():
    mark()
    Path("mine").mkdir()
    Path("mine/test.jsonl").write_text("{}")
    cli("build", "wiki", "--output", "mine", code=2).refused("did not write")
    built()
    cli("sample", "built/wiki/test.jsonl", "--all", "--name", "audit")
    built()
    cli("build", "wiki", "--seed", 2, code=2).refused("source of audit")


def test_offsets_are_never_applied_to_another_column():
    mark()
    edit_config('text = ["text"]', 'text = ["title"]')
    cli("build", "wiki", code=2).refused("does not fit the sample's text")


def test_an_unclear_text_column_must_be_named():
    rows = [{"lead": "Anna left.", "body": "Bo came to Oslo today."}]
    run = cli("sample", write_jsonl("wiki.jsonl", rows), "--task", "questions", "--json", code=2)
    assert json.loads(run.out)["error"]["suggestions"][0] == ["--field", "body"]
    sample_texts("questions", rows, "--field", "body")
    assert [each.text for each in draft().texts.values()] == [rows[0]["body"]]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--task", "spans"], "no tags"),
        (["--task", "spans", "--tags", "B-PER"], "cannot be a tag"),
        (["--task", "spans", "--tags", "PER,per"], "repeated"),
        (["--tags", "PER"], "--task spans"),
        (["--task", "spans", "--tags", "PER", "--wrong-options"], "--task questions"),
        (["--task", "questions", "--keys", "letters"], "--keys does not apply"),
        (["--task", "entities"], "no --task entities"),
    ],
)
def test_sample_refuses_flags_that_do_not_fit(flags, words):
    cli("sample", write_jsonl("wiki.jsonl", paragraphs(3)), *flags, code=2).refused(words)
    assert not Path("qa-audit.toml").exists()


def test_the_tags_cannot_change_once_there_is_work():
    mark()
    cli("sample", "wiki", "--tags", "PER", code=2).refused("cannot change")
    assert cli("sample", "--json").benchmark["task"] == "spans"


@pytest.mark.parametrize(
    "command",
    [
        "export", "verify", "plan", "card", "fix", "clean wiki", "review", "compare wiki wiki",
        "push --sheets --annotator a", "push --gold gold.csv", "push --overlap 10%",
        "push --qualify practice.csv", "score --paper", "build wiki --format conll",
    ],
)  # fmt: skip
def test_what_does_not_apply_to_a_task_says_so(command):
    sample_texts("questions", paragraphs(3))
    cli(*command.split(), code=2).refused("does not apply", "questions")


def test_questions_need_a_second_person():
    sample_texts("questions", paragraphs(3))
    cli("push", *PEOPLE[:2], code=2).refused("second person", "--annotator")


def test_an_audit_goes_on_beside_a_benchmark_that_is_being_built():
    mark()
    cli("sample", quiz(30))
    assert "skipped" in cli("push", "--sheets", "--annotator", "c").err
    rows = [
        {"item": i["item_id"], "rater": "c", "label": "OK"}
        for i in read_jsonl("samples/quiz/items.jsonl")
    ]
    cli("import", write_jsonl("ratings.jsonl", rows), "--name", "quiz")
    run = cli("score", "--json")
    assert (run.benchmark["name"], "--task spans" in run.err) == ("quiz", True)
    assert cli("score", "--task", "spans", "--json").benchmark["items"] == 10
    cli("export", "--format", "csv")
    cli("verify")
    assert cli("status", "--json").json["next"] == "qa-audit build wiki"
    cli("build", "quiz", code=2).refused("does not apply")


def test_the_first_line_of_plain_text_is_never_taken_for_a_name_unasked():
    Path("wiki.txt").write_text("Google\n" + "".join(f"{row['text']}\n" for row in paragraphs(20)))
    flags = ["sample", "wiki.txt", "--task", "questions", "--all"]
    cli(*flags, code=2).refused("--no-header")
    assert cli(*flags, "--no-header", "--json").benchmark["items"] == 21
