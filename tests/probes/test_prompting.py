"""`model run` and `model deviation`."""

import re
from pathlib import Path

import pytest
from support import cli, read_jsonl, write_csv, write_jsonl
from support.endpoint import solver, sums
from support.mending import rate

GERMAN = "Was ist {n} + 100?"


def questions(prompt):
    return re.findall(r"Question: (.*)", prompt)


def numbers(prompt):
    return [int(re.search(r"\d+", question)[0]) for question in questions(prompt)]


def test_impact_and_suspects_read_the_results(endpoint):
    write_csv("sums.csv", sums(30, wrong_keys=(4, 11, 20)))
    (result,) = endpoint.ask("run", "sums.csv", "--json").json["runs"]
    assert (result["score"], result["metric"]) == (pytest.approx(0.9), "accuracy")
    endpoint.ask("run", "sums.csv", model="twin")
    endpoint.reply = lambda _: "A"
    endpoint.ask("run", "sums.csv", model="lazy")
    cli("screen", "sums.csv", "--results", "runs/sums", "--save-suspects", "ranked.csv")
    top = Path("ranked.csv").read_text().splitlines()[1:4]
    assert {int(line.split(",")[0]) for line in top} == {4, 11, 20}
    cli("sample", "sums.csv", "--suspects", "runs/sums", "--n", 20, "--name", "aimed")
    cli("sample", "sums.csv", "--all", "--name", "sums")
    rate("sums", lambda row: "IC" if row in (4, 11, 20) else "OK")
    impact = cli("impact", "runs/sums", "--benchmark", "sums", "--json", "--resamples", 100).json
    best = next(each for each in impact["models"] if each["model"].startswith("scripted"))
    assert (best["all"]["value"], best["valid"]["value"]) == pytest.approx((0.9, 1))


def test_the_examples_never_include_the_item_even_under_another_id(endpoint):
    header, *rows = sums(12)
    write_csv("sums.csv", [header, *rows])
    copies = [[f"t{n}", row[1].upper(), *row[2:]] for n, row in enumerate(reversed(rows))]
    write_csv("train.csv", [header, *copies])
    for flags in ([], ["--examples", "train.csv"]):
        endpoint.ask("run", "sums.csv", *flags)
    assert len(endpoint.prompts) == 24
    for *examples, item in map(numbers, endpoint.prompts):
        assert len(set(examples)) == 8
        assert item not in examples
    assert endpoint.ask("run", "sums.csv", "--shots", 12, code=2).refused("only 11 examples")


@pytest.mark.parametrize(
    ("prompting", "example", "item"),
    [
        ("monolingual", "Was", "Was"),
        ("cross-lingual", "What", "Was"),
        ("translate-test", "What", "What"),
    ],
)
def test_each_prompting_has_its_languages(endpoint, prompting, example, item):
    write_csv("en.csv", sums(12))
    write_csv("de.csv", sums(12, GERMAN))
    cli("sample", "de.csv", "--all", "--original", "en.csv", "--parallel", "id")
    flags = ["--translations", "en.csv"] * (prompting == "translate-test")
    (result,) = endpoint.ask("run", "--prompting", prompting, *flags, "--json").json["runs"]
    assert (result["items"], result["score"]) == (12, 1)
    for prompt in endpoint.prompts:
        assert [each.split()[0] for each in questions(prompt)] == [example] * 8 + [item]
        assert numbers(prompt)[-1] not in numbers(prompt)[:-1]
    assert read_jsonl(result["path"])[0]["question"] == "Was ist 0 + 100?"


def test_the_model_translates_and_a_failed_translation_is_a_gap(endpoint):
    def reply(prompt):
        if not prompt.startswith("Translate"):
            return solver(prompt) if "What is" in prompt else "?"
        text = re.search("Text: (.*)", prompt)[1]
        return "" if "ist 3 " in text else text.replace("Was ist", "What is")

    endpoint.reply = reply
    flags = ["--prompting", "translate-test", "--shots", 0, "--json"]
    (result,) = endpoint.ask("run", write_csv("de.csv", sums(6, GERMAN)), *flags).json["runs"]
    assert (result["score"], result["gaps"]) == (1, {"without a translation": 1})
    assert "What is 0 + 100?" in read_jsonl(result["path"])[0]["translation"]


def translated_set(path, answer, order=range(6)):
    rows = [{"question": f"{path} {n}?", "answer": answer.format(n)} for n in order]
    return write_jsonl(path, rows)


def test_translations_in_another_order_are_refused(endpoint):
    source, english = (
        translated_set("de.jsonl", "{}"),
        translated_set("en.jsonl", "{}", range(5, -1, -1)),
    )
    flags = ["--prompting", "translate-test", "--translations", english, "--shots", 1]
    assert endpoint.ask("run", source, *flags, code=2).refused("row 0", "same order")


def test_answers_in_english_are_kept_apart_from_those_in_the_language(endpoint):
    source, english = translated_set("de.jsonl", "Fluss {}"), translated_set("en.jsonl", "river {}")
    endpoint.reply = lambda prompt: f"river {numbers(prompt)[-1]}"
    cli("sample", source, "--all")
    rate("de", lambda _: "OK")
    endpoint.ask("run", "de", "--shots", 1)
    flags = ["--prompting", "translate-test", "--translations", english, "--shots", 1, "--json"]
    assert endpoint.ask("run", "de", *flags).json["runs"][0]["score"] == 1
    (model,) = cli("impact", "runs/de-in-english", "--json").json["models"]
    assert model["all"]["value"] == 1
    assert "another right answer" in cli("impact", "runs/de", "runs/de-in-english").err


def test_a_second_model_is_not_dropped(endpoint):
    assert endpoint.ask("run", "x.csv", "--model", "other", code=2).refused("one --model")


def test_cross_lingual_prompts_need_english_examples(endpoint):
    source = write_csv("de.csv", sums(12, GERMAN))
    assert endpoint.ask("run", source, "--prompting", "cross-lingual", code=2).refused("--examples")


def test_a_reply_without_an_answer_is_wrong_and_counted(endpoint):
    endpoint.reply = lambda prompt: solver(prompt) if numbers(prompt)[-1] else "I cannot say."
    done = endpoint.ask("run", write_csv("sums.csv", sums(10)), "--json")
    (result,) = done.json["runs"]
    assert (result["items"], result["unreadable"], result["score"]) == (10, 1, pytest.approx(0.9))
    assert "no answer was found in 1 of the 10 replies" in done.err


def test_a_run_with_another_instruction_says_what_it_replaces(endpoint):
    endpoint.ask("run", write_csv("sums.csv", sums(10)))
    done = endpoint.ask("run", "sums.csv", "--instruction", "Nur der Buchstabe.", "--json")
    assert done.json["runs"][0]["instruction"] == "Nur der Buchstabe."
    assert "replaces one with another --instruction" in done.err


@pytest.mark.parametrize(
    ("answers", "right", "wrong"),
    [
        ([str(n * 7) for n in range(6)], "{}", "1"),
        (["yes", "no"] * 3, "{}.", "perhaps"),
        ([f"the river {name}" for name in "uvwxyz"], "Answer: {}", "bananas"),
    ],
    ids=["numbers", "classes", "text"],
)
def test_answers_that_are_no_options_are_scored(endpoint, answers, right, wrong):
    rows = [{"question": f"What about {n}?", "answer": each} for n, each in enumerate(answers)]
    endpoint.reply = lambda p: right.format(answers[n]) if (n := numbers(p)[-1]) < 3 else wrong
    done = endpoint.ask("run", write_jsonl("open.jsonl", rows), "--shots", 1, "--json")
    assert done.json["runs"][0]["score"] == pytest.approx(0.5)


def test_replies_that_cannot_be_scored_as_they_are_get_a_message(endpoint):
    rows = [{"question": f"Which is river {n}?", "answer": f"the {n}th"} for n in range(4, 9)]
    endpoint.reply = lambda prompt: f"It must be the {numbers(prompt)[-1]}th river"
    done = endpoint.ask("run", write_jsonl("open.jsonl", rows), "--shots", 1)
    assert "on 5 items, the reply has the right answer among other words" in done.err
    assert endpoint.ask("run", write_csv("sums.csv", sums(10)), code=2).refused("It must be")


SCORES = [
    ["model", "language", "task", "score", "items"],
    *[["a", "is", "qa", 80, 100], ["a", "de", "nli", 50, 300], ["a", "fi", "qa", 20, 400]],
    *[["b", "is", "qa", 40, 100], ["b", "de", "nli", 50, 300], ["b", "fi", "qa", 60, 400]],
]


def deviations(result, key):
    return {(row["model"], row["group"]): row["deviation"] for row in result[key]}


def test_the_deviation_is_the_weighted_score_less_its_mean_over_the_models():
    done = cli(
        "model", "deviation", write_csv("s.csv", [*SCORES, ["a", "sw", "qa", 9, 9]]), "--json"
    )
    assert "qa sw" in done.err
    # Indo-European has half of the items, and a scores 0.575 there against a mean of 0.525.
    by_family = {"Indo-European": 0.025, "Uralic": -0.1}
    for key, of_a in (("by_family", by_family), ("by_task", {"nli": 0, "qa": -0.075})):
        expected = {(m, g): sign * v for g, v in of_a.items() for m, sign in (("a", 1), ("b", -1))}
        assert deviations(done.json, key) == pytest.approx(expected)


def test_a_model_with_few_scores_does_not_cost_the_others_theirs():
    rows = [*SCORES, ["c", "is", "qa", 50, 100], ["d", "fi", "qa", 50, 400]]
    result = cli("model", "deviation", write_csv("s.csv", rows), "--json").json
    assert result["left_out"] == ["c", "d"]
    assert deviations(result, "by_family")["a", "Uralic"] == pytest.approx(-0.1)


@pytest.mark.parametrize("items", ["1,300", "1.300", "1 300", "1300.0"])
def test_counts_and_names_may_be_written_in_several_ways(items):
    rows = [[*row[:4], 1300] for row in SCORES[1:]]
    clean = cli("model", "deviation", write_csv("s.csv", [SCORES[0], *rows]), "--json").json
    rows = [[*row[:4], items] for row in rows]
    rows[-1][:3] = ["B", "FI", "QA"]
    assert cli("model", "deviation", write_csv("s.csv", [SCORES[0], *rows]), "--json").json == clean


def test_scores_on_two_scales_are_refused():
    rows = [*SCORES, ["c", "is", "qa", 0.5, 100]]
    assert cli("model", "deviation", write_csv("s.csv", rows), code=2).refused("one scale")


def test_the_deviation_of_the_stored_runs(endpoint):
    cli("sample", write_csv("de.csv", sums(12, GERMAN)), "--all", "--language", "de")
    endpoint.ask("run")
    assert cli("model", "deviation", code=2).refused("two models")
    endpoint.reply = lambda _: "A"
    endpoint.ask("run", model="lazy")
    found = deviations(cli("model", "deviation", "--json").json, "by_family")
    assert found["lazy (monolingual, 8-shot)", "Indo-European"] == pytest.approx(-1 / 3)
