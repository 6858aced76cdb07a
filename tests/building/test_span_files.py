"""`score FILE --task spans`, on each kind of file."""

import json
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score
from support import cli, read_jsonl, write_csv
from support.building import region

from qa_audit.model.building.spans import MarkedText, Span, joined, spans_in_tags
from qa_audit.model.building.tokens import bio_tags, tokenise
from qa_audit.stats.spans import span_agreement

# Three spans each, of which two are shared.
TABLE = [
    [
        ("Anna", "B-PER", "B-PER"),
        ("of", "O", "O"),
        ("New", "B-LOC", "B-LOC"),
        ("York", "I-LOC", "O"),
    ],
    [("#", "O", "O"), ("#Nokia", "B-ORG", "B-ORG")],
]
TEXTS = ["🌊 Anna of New York", "# #Nokia"]
MARKS = {
    1: [[("Anna", "PER"), ("New York", "LOC")], [("#Nokia", "ORG")]],
    2: [[("Anna", "PER"), ("New", "LOC")], [("#Nokia", "ORG")]],
}


def conll(path, columns=(0, 1, 2), table=TABLE, separator="\t", start=""):
    lines = ("\n".join(separator.join(row[c] for c in columns) for row in each) for each in table)
    Path(path).write_text(start + "\n\n".join(lines) + "\n", "utf-8")
    return path


def score(*arguments, **options):
    return cli("score", *arguments, "--task", "spans", "--json", "--resamples", 200, **options)


def f1_of(*arguments):
    return score(*arguments).benchmark["span_f1"]["value"]


def tasks(users, account=None):
    return [
        {
            "id": number,
            "data": {"title": "News", "body": text},
            "annotations": [
                {
                    "completed_by": account or user,
                    "result": [region(text, *mark) for mark in MARKS[user][number]],
                }
                for user in users
            ],
        }
        for number, text in enumerate(TEXTS)
    ]


def export(content, path="export.json"):
    Path(path).write_text(json.dumps(content))
    return path


def test_barner_gives_its_published_values(data):
    result = score(data / "spans/bar_wiki_Google.tsv").benchmark
    assert (result["items"], list(result["spans"].values())) == (77, [117, 117])
    assert result["span_f1"]["value"] == pytest.approx(0.863248, abs=1e-6)
    assert result["alpha"]["value"] == pytest.approx(0.934446, abs=1e-6)
    assert result["span_f1"]["low"] < 0.86 < 0.87 < result["span_f1"]["high"]


def test_barner_gives_the_same_values_once_it_is_imported(data):
    path = data / "spans/bar_wiki_Google.tsv"
    tags = ",".join(each["tag"] for each in score(path).benchmark["by_tag"])
    cli("sample", path, "--task", "spans", "--tags", tags, "--all", "--name", "bar")
    assert cli("import", path, "--task", "spans", "--json").json["spans"][0]["added"] == 154
    assert cli("import", path, "--task", "spans", "--json").json["spans"][0]["added"] == 0
    assert len(read_jsonl("projects/bar/spans.jsonl")) == 154
    result = cli("score", "--json").benchmark
    assert result["span_f1"]["value"] == pytest.approx(0.863248, abs=1e-6)
    assert result["alpha"]["value"] == pytest.approx(0.934446, abs=1e-6)


@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize(
    "start", ["", "-DOCSTART- O O\n\n", "# text = Vitamin O\n", "word ana bo\n"]
)
def test_a_column_for_each_annotator(separator, start):
    start = start if start.startswith("#") else start.replace(" ", separator)
    result = score(conll("a.conll", separator=separator, start=start)).benchmark
    assert (result["items"], result["span_f1"]["value"]) == (2, pytest.approx(2 / 3))
    assert {each["tag"]: each["f1"]["value"] for each in result["by_tag"]} == {
        "LOC": 0,
        "ORG": 1,
        "PER": 1,
    }


def test_a_file_for_each_annotator_may_have_another_order():
    files = conll("ana.conll", (0, 1)), conll("bo.conll", (0, 2), TABLE[::-1])
    result = score(*files).benchmark
    assert (result["spans"], result["span_f1"]["value"]) == (
        {"ana": 3, "bo": 3},
        pytest.approx(2 / 3),
    )


def test_the_chunks_of_conll_2003_are_no_annotator():
    table = [[(row[0], "NN", "B-NP", *row[1:]) for row in sentence] for sentence in TABLE]
    assert f1_of(
        conll("a.txt", (0, 1, 2, 3), table), conll("b.txt", (0, 1, 2, 4), table)
    ) == pytest.approx(2 / 3)


def test_a_column_that_may_be_another_layer_must_be_named():
    table = [[(row[0], "B-TOPIC", *row[1:]) for row in sentence] for sentence in TABLE]
    run = score(conll("a.txt", (0, 1, 2, 3), table), code=2)
    assert json.loads(run.out)["error"]["suggestions"][0] == ["--raters", "3,4"]
    assert f1_of("a.txt", "--raters", "3,4") == pytest.approx(2 / 3)


def test_a_sentence_that_one_annotator_left_empty_is_not_a_disagreement():
    table = [*TABLE, [("Bo", "B-PER", "")]]
    assert f1_of(conll("a.tsv", table=table)) == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("tag", "flags", "words"),
    [
        ("0", [], "line 9, column 3: '0' is not a tag"),
        ("", [], "line 9, column 3: This token has no tag"),
        ("B-Per", [], "differ only in letter case"),
        ("B-MISC", ["--tags", "PER,ORG,LOC"], "MISC is outside the set"),
    ],
)
def test_a_bad_tag_is_refused(tag, flags, words):
    table = [*TABLE, [("Bo", "B-PER", tag), ("left", "O", "O")]]
    score(conll("a.tsv", table=table), *flags, code=2).refused(words)


def test_files_that_split_a_sentence_differently_are_refused():
    other = [
        [("Anna of", "B-PER"), ("New", "O"), ("Yo", "O"), ("rk", "O")],
        [r[:2] for r in TABLE[1]],
    ]
    files = conll("ana.conll", (0, 1)), conll("bo.conll", (0, 1), other)
    score(*files, code=2).refused("bo.conll, line 1", "other tokens")


def test_each_export_of_label_studio_gives_the_same_result():
    flat = [
        {
            "body": task["data"]["body"],
            "id": task["id"],
            "label": [part["value"] for part in each["result"]],
            "annotator": each["completed_by"],
            "annotation_id": 1,
        }
        for task in tasks([1, 2])
        for each in task["annotations"]
    ]
    table = [
        list(flat[0]),
        *([json.dumps(v) if isinstance(v, list) else v for v in row.values()] for row in flat),
    ]
    for files in (
        [export(tasks([1, 2]))],
        [export(tasks([1]), "one.json"), export(tasks([2]), "two.json")],
        [export(flat, "min.json")],
        [write_csv("export.csv", table)],
    ):
        assert f1_of(*files) == pytest.approx(2 / 3)


def test_exports_from_separate_servers_must_be_said_to_be_two_people():
    files = export(tasks([1], account=1), "ana.json"), export(tasks([2], account=1), "bo.json")
    score(*files, code=2).refused("--per-rater")
    assert f1_of(*files, "--per-rater") == pytest.approx(2 / 3)


def test_offsets_in_utf_16_units_are_recognised_by_their_text():
    content = tasks([1, 2])
    for part in content[0]["annotations"][0]["result"]:
        part["value"]["start"] += 1
        part["value"]["end"] += 1
    assert f1_of(export(content)) == pytest.approx(2 / 3)


def test_overlapping_spans_are_refused_and_a_skip_is_no_answer():
    content = tasks([1, 2])
    content[0]["annotations"].append({"completed_by": 3, "result": [], "was_cancelled": True})
    assert score(export(content)).benchmark["raters"] == 2
    content[0]["annotations"][0]["result"].append(region(TEXTS[0], "York", "ORG"))
    score(export(content), code=2).refused("task 0", "overlapping spans")


@pytest.mark.parametrize("flags", [["--metric", "nominal"], ["--by", "x"], ["--layout", "wide"]])
def test_a_flag_for_verdicts_is_refused(flags):
    score(conll("a.conll"), *flags, code=2).refused(f"{flags[0]} does not apply")


TAGS = st.sampled_from(["O", "O", "B-A", "I-A", "B-B", "I-B"])
SENTENCES = st.lists(
    st.lists(st.tuples(TAGS, TAGS, TAGS), min_size=1, max_size=5), min_size=1, max_size=5
)


@given(SENTENCES)
def test_f1_is_the_mean_of_seqevals_over_the_pairs(sentences):
    sentences = [*sentences, [("B-A", "B-A", "B-B")]]
    columns = [[[row[rater] for row in each] for each in sentences] for rater in range(3)]
    items = []
    for number, sentence in enumerate(sentences):
        text, tokens = joined(["w"] * len(sentence))
        spans = {
            str(rater): frozenset(
                Span(tokens[a][0], tokens[b - 1][1], tag, "")
                for tag, a, b in spans_in_tags(column[number])
            )
            for rater, column in enumerate(columns)
        }
        items.append(MarkedText(str(number), text, tokens, spans))
    result = span_agreement("test", items, 100, 1)
    expected = [
        f1_score(first, second, zero_division=0) for first, second in combinations(columns, 2)
    ]
    assert result.span_f1.value == pytest.approx(sum(expected) / 3)
    assert result.untyped_f1.value >= result.span_f1.value - 1e-12
    if len(items) > 1:
        assert result.alpha.low <= result.alpha.value + 1e-9 <= result.alpha.high + 2e-9


@given(st.text("ab é\u0301\n.-東😀", min_size=1, max_size=12), st.data())
def test_tokens_keep_every_letter_and_give_the_span_back(text, data):
    letters = [offset for offset, character in enumerate(text) if not character.isspace()]
    if not letters:
        return
    start, last = sorted(data.draw(st.tuples(*[st.sampled_from(letters)] * 2)))
    span = Span(start, last + 1, "A", text[start : last + 1])
    tokens = tokenise(text, (), [span])
    assert "".join("".join(text[a:b].split()) for a, b in tokens) == "".join(text.split())
    ((_, first, end),) = spans_in_tags(bio_tags(tokens, [span]))
    assert (tokens[first][0], tokens[end - 1][1]) == (span.start, span.end)


def test_tokens_keep_marks_and_emoji_whole():
    text = "Ọ̀yọ́, 👩🏾‍🔬 3.5 l'eau 東京 हिन्दी"
    tokens = [text[start:end] for start, end in tokenise(text)]
    assert tokens == ["Ọ̀yọ́", ",", "👩🏾‍🔬", "3.5", "l'eau", "東", "京", "हिन्दी"]


def test_an_annotation_with_no_author_is_not_a_third_annotator():
    content = tasks([1, 2])
    content[0]["annotations"][0]["completed_by"] = None
    score(export(content), code=2).refused("task 0", "who made it")


def test_a_forgotten_task_is_suggested():
    for files in ([export(tasks([1, 2]))], [conll("a.conll", (0, 1)), conll("b.conll", (0, 2))]):
        run = cli("score", *files, "--json", code=2)
        assert json.loads(run.out)["error"]["suggestions"][0] == ["--task", "spans"]


def test_a_benchmark_with_imported_spans_is_not_the_next_to_push():
    path = conll("both.conll")
    cli("sample", path, "--task", "spans", "--tags", "PER,ORG,LOC", "--all", "--name", "done")
    cli("import", path, "--task", "spans")
    texts = write_csv("new.csv", [["text"], ["Ein Satz."], ["Noch einer."]])
    assert "qa-audit push new --team" in cli("sample", texts, "--all", "--language", "de").out
