"""The Python API as a notebook uses it."""

import logging
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest
from support import BASE, cli, quiz, read_jsonl, snapshot, wide

import qa_audit

LABELS = ["wrong", "right", "neither"]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "id": [f"q{n}" for n in range(60)],
            "question": [f"Hvað er {n} + 1? " + "orð " * (n == 7) * 30 for n in range(60)],
            "choices": [np.array([f"{n}", f"{n + 1}", "<b>"], dtype=object) for n in range(60)],
            "answer": [n % 3 for n in range(60)],
            "source": [None if n % 2 else "exam" for n in range(60)],
        }
    )


@pytest.fixture(params=["DataFrame", "Dataset"])
def convert(request):
    if request.param == "DataFrame":
        return lambda table: table
    return lambda table: datasets.Dataset.from_pandas(table, preserve_index=False)


def test_a_whole_audit_needs_no_file(frame, convert):
    table = convert(frame)
    (drawn,) = qa_audit.sample(table, name="quiz", n=40).benchmarks
    assert list(drawn.rows) == frame.sample(40, random_state=1944).index.tolist()
    item = read_jsonl("samples/quiz/items.jsonl")[0]["fields"]
    assert item["choices"] == frame["choices"][drawn.rows[0]].tolist()
    assert qa_audit.sample(table, name="quiz", n=40).benchmarks[0].change == "unchanged"

    rated = frame.iloc[list(drawn.rows)]
    labels = ["IC" if row < 10 else "OK" for row in drawn.rows]
    ratings = pd.DataFrame({"id": rated["id"], "rater_1": labels, "rater_2": labels})
    assert qa_audit.import_ratings(convert(ratings)).benchmarks[0].name == "quiz"
    screened = qa_audit.screen(table)
    assert (screened.name, screened.audited) == ("quiz", 40)
    assert screened.to_frame().query("check == 'repetition'")["row"].tolist() == [7]

    results = pd.DataFrame({"id": frame["id"], "small": frame.index < 30, "large": True})
    impact = qa_audit.impact(convert(results), resamples=100)
    assert impact.stored
    small = impact.to_frame().set_index("model").loc["small"]
    assert small["all"] == pytest.approx(np.mean([row < 30 for row in drawn.rows]))
    assert qa_audit.clean("quiz").to_frame()["row"].tolist() == sorted(
        r for r in drawn.rows if r < 10
    )
    qa_audit.score(resamples=100)
    assert qa_audit.verify(sources=True).ok


def test_impact_takes_named_tables_and_a_table_of_ratings(convert):
    ratings = pd.DataFrame({"item": list("abcd"), "rater_1": ["OK", "OK", "IC", "OK"]})
    scores = {"one": [1, 0, 1, 0], "two": [1, 1, 0, 1]}
    tables = {
        name: convert(pd.DataFrame({"item": list("abcd"), "correct": values}))
        for name, values in scores.items()
    }
    impact = qa_audit.impact(tables, ratings=convert(ratings), resamples=100)
    assert {m.model: m.valid.value for m in impact.models} == {
        "two": 1,
        "one": pytest.approx(1 / 3),
    }


def test_a_dataset_keeps_its_selection_and_the_names_of_its_classes():
    features = datasets.Features(
        {"text": datasets.Value("string"), "label": datasets.ClassLabel(names=LABELS)}
    )
    dataset = datasets.Dataset.from_dict({"text": list("abcdef"), "label": [0, 1, 2] * 2}, features)
    qa_audit.sample(dataset.select([5, 1]), all_rows=True)
    assert [i["fields"]["text"] for i in read_jsonl("samples/dataset/items.jsonl")] == ["f", "b"]
    assert "neither" in Path("samples/dataset/manifest.json").read_text("utf-8")
    with pytest.raises(qa_audit.InputError, match="one split"):
        qa_audit.sample(datasets.DatasetDict(test=dataset))


def test_a_refused_table_leaves_the_stored_one_and_no_copy(frame):
    qa_audit.sample(frame, name="quiz", n=10)
    ids = [item["item_id"] for item in read_jsonl("samples/quiz/items.jsonl")]
    qa_audit.import_ratings(pd.DataFrame({"item_id": ids, "rater_1": "OK"}))
    before = snapshot()
    with pytest.raises(qa_audit.InputError):
        qa_audit.sample(frame.iloc[::-1], name="quiz", n=10)
    assert snapshot() == before


def test_languages_can_be_given_as_a_dictionary(frame):
    result = qa_audit.sample({"de": frame, "ar": frame.iloc[::-1]}, parallel="id", n=5)
    first, second = result.benchmarks
    assert [59 - row for row in first.rows] == list(second.rows)


def test_messages_name_arguments_in_python_and_flags_in_the_terminal(frame, caplog):
    with pytest.raises(qa_audit.InputError, match="`all_rows=True` and `n` exclude each other"):
        qa_audit.sample(frame, all_rows=True, n=5)
    assert "--all and --n" in cli("sample", quiz(30), "--all", "--n", 5, code=2).err
    with pytest.raises(qa_audit.InputError, match=r"^`where`: No row has a field lang"):
        qa_audit.screen(frame, where="lang=is")
    with pytest.raises(qa_audit.InputError, match=r"^the DataFrame: There are no rows"):
        qa_audit.screen(frame.head(0))
    with pytest.raises(qa_audit.InputError, match="DataFrame cannot be used here"):
        qa_audit.import_ratings([frame, frame])
    with caplog.at_level(logging.WARNING):
        qa_audit.sample("quiz.csv")
    assert "give `n=30`." in caplog.text


def test_the_readings_of_an_ambiguous_table_are_offered_as_arguments():
    counts = pd.DataFrame(
        {"a": [3, 0, 1, 2, 0, 1], "b": [0, 3, 1, 0, 2, 2], "c": [0, 0, 1, 1, 1, 0]}
    )
    with pytest.raises(qa_audit.InputError) as failure:
        qa_audit.score(counts)
    assert "layout='counts'" in str(failure.value)
    assert "--" not in str(failure.value)


def test_results_show_themselves(frame):
    sampled = qa_audit.sample(frame, name="<i>", n=10)
    qa_audit.import_ratings(wide(BASE), name="first")
    imported = qa_audit.import_ratings(wide(BASE.replace("IC", "F")), name="second")
    results = qa_audit.score(resamples=100)
    table = results.to_frame().set_index("benchmark")
    assert table.loc["first", "alpha"] == results.benchmarks[1].alpha.value
    assert table.loc["first", "OK_low"] == results.benchmarks[1].proportions["OK"].low
    assert len(results.to_frame("raters")) == 6
    with pytest.raises(qa_audit.InputError, match="proportions"):
        results.to_frame("nothing")
    scores = pd.DataFrame({"item": range(1, 7), "small": [0, 1] * 3, "large": 1})
    drawable = [
        sampled,
        imported,
        results,
        qa_audit.screen(frame),
        qa_audit.compare("first", "second"),
        qa_audit.impact(scores, benchmark="first", resamples=100),
        qa_audit.status(offline=True),
    ]
    for result in drawable:
        assert result.plot()._repr_png_().startswith(b"\x89PNG")
    for result in [*drawable, qa_audit.export(formats="csv"), qa_audit.verify(), qa_audit.init()]:
        assert len(repr(result)) < 250
        assert isinstance(result.to_frame(), pd.DataFrame)
        assert "<i>" not in result._repr_html_()
    assert "&lt;i&gt;" in results._repr_html_()
    assert "α" in results.plot("alpha").texts[0].get_text()
    assert results.plot("raters").legends
    assert repr(results.benchmarks[1]).startswith("BenchmarkResult(first: 6 items, IC 27.8%")


@pytest.mark.parametrize("resets_index", [False, True])
def test_a_shuffled_frames_index_is_never_taken_for_positions(frame, resets_index):
    shuffled = frame.drop(columns="id").sample(frac=1, random_state=0)
    qa_audit.sample(shuffled, name="quiz", n=60)
    ratings = rated(shuffled)
    scores = pd.DataFrame({"good": frame.index >= 20, "bad": frame.index < 20}).iloc[::-1]
    if resets_index:
        scores = scores.reset_index()
    with pytest.raises(qa_audit.InputError, match="No column says which"):
        qa_audit.import_ratings(ratings, name="quiz")
    qa_audit.import_ratings(ratings.sort_index().reset_index(), name="quiz")
    assert incorrect_questions() == set(frame["question"][:20])
    impact = qa_audit.impact(scores, resamples=100)
    assert {model.model: model.valid.value for model in impact.models} == {"good": 1, "bad": 0}


def incorrect_questions():
    items = read_jsonl("samples/quiz/items.jsonl")
    questions = {item["item_id"]: item["fields"]["question"] for item in items}
    log = read_jsonl("projects/quiz/ratings.jsonl")
    return {questions[entry["item"]] for entry in log if entry["label"] == "IC"}


def rated(table):
    """The first 20 items of the table before it was shuffled are IC."""
    labels = np.where(table.index < 20, "IC", "OK")
    return pd.DataFrame({"rater_1": labels, "rater_2": labels}, index=table.index)


@pytest.mark.parametrize(
    "arrange",
    [
        lambda table: datasets.Dataset.from_pandas(rated(table)).shuffle(seed=1),
        lambda table: table[["question", "choices"]].join(rated(table)),
        lambda table: (
            table[["question"]].assign(choices=table.choices.map(list)).join(rated(table))
        ),
    ],
    ids=["dataset", "arrays", "lists"],
)
def test_ratings_reach_their_items_however_the_table_was_made(frame, arrange):
    shuffled = frame.drop(columns="id").sample(frac=1, random_state=0)
    qa_audit.sample(shuffled, name="quiz", n=60)
    qa_audit.import_ratings(arrange(shuffled), name="quiz")
    assert incorrect_questions() == set(frame["question"][:20])


def test_a_sampled_dataset_keeps_the_index_that_it_was_made_with(frame):
    shuffled = frame.drop(columns="id").sample(frac=1, random_state=0)
    qa_audit.sample(datasets.Dataset.from_pandas(shuffled), name="quiz", n=60)
    qa_audit.import_ratings(datasets.Dataset.from_pandas(rated(shuffled)), name="quiz")
    assert incorrect_questions() == set(frame["question"][:20])


def test_ratings_with_other_columns_but_no_id_are_not_matched_by_position(frame):
    qa_audit.sample(frame, name="quiz", n=60)
    with pytest.raises(qa_audit.InputError, match="No column says which"):
        qa_audit.import_ratings(rated(frame).assign(seconds=1.5), name="quiz")


def test_a_series_is_refused_by_name(frame):
    with pytest.raises(qa_audit.InputError, match="This is a Series"):
        qa_audit.impact({"model": frame.answer}, ratings=rated(frame))


def test_impact_does_not_match_shuffled_ratings_by_position(frame):
    ratings = rated(frame.sample(frac=1, random_state=0))
    scores = pd.DataFrame({"good": frame.index >= 20, "bad": frame.index < 20})
    with pytest.raises(qa_audit.InputError, match="index is not in order"):
        qa_audit.impact(scores, ratings=ratings, resamples=100)
    impact = qa_audit.impact(scores, ratings=ratings.sort_index(), resamples=100)
    assert {model.model: model.valid.value for model in impact.models} == {"good": 1, "bad": 0}
