"""Newcomers get real work only when they have passed the practice items."""

from pathlib import Path

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect
from support import cli, read_jsonl, write_csv, write_jsonl
from support.browsing import answer, button, fits_sideways, on_item
from support.labelling import follow
from support.languages import fill_in, version

RIGHT = ["IC", "F", "OK", "OK", "OK"]
FOUR_RIGHT = ["IC", "OK", "OK", "OK", "OK"]
THREE_RIGHT = ["OK"] * 5


def practice(name="practice", labels=RIGHT):
    rows = [[f"{name} {n}?", "x", label, f"Because {n}."] for n, label in enumerate(labels)]
    return write_csv(f"{name}.csv", [["question", "answer", "known_label", "reason"], *rows])


@pytest.fixture(autouse=True)
def german(_own_folder):
    cli("sample", version("de", 3), "--all", "--language", "de")


def standings():
    rows = cli("status", "--json").json["qualification"]
    return {row["rater"]: (row["status"], row["correct"]) for row in rows}


def workbooks(*flags):
    sheets = cli("push", "--sheets", *flags, "--json").json["sheets"]
    return {sheet["rater"]: sheet["path"] for sheet in sheets}


def text_of(path):
    sheets = openpyxl.load_workbook(path)
    return " ".join(str(cell.value) for sheet in sheets for row in sheet for cell in row)


def test_in_workbooks_the_work_and_the_reasons_come_after_the_practice():
    first = workbooks("--team", "a", "--team", "b", "--qualify", practice(), "--pass", "80%")
    assert "de quiz" not in text_of(first["a"]) and "Because" not in text_of(first["a"])
    assert cli("status", "--json").json["next"] == "qa-audit import FILE..."
    cli("import", fill_in(first["a"], FOUR_RIGHT), fill_in(first["b"], THREE_RIGHT))
    assert standings() == {"a": ("passed", 4), "b": ("failed", 3)}
    assert cli("status", "--json").json["next"] == "qa-audit push --sheets"
    assert not Path("projects/quiz_de/ratings.jsonl").exists()

    second = workbooks()
    assert "You chose OK. The right label is F. Because 1." in text_of(second["a"])
    assert "de quiz" in text_of(second["a"])
    assert "Because 0." in text_of(second["b"]) and "de quiz" not in text_of(second["b"])
    assert "b got 3 of 5" in cli("status", "--json").json["problems"][0]
    # Someone who has seen the right answers cannot pass by sending those.
    cli("import", fill_in(first["b"], RIGHT))
    assert standings()["b"] == ("failed", 3)

    cli("import", fill_in(second["a"], ["OK"] * 3))
    assert cli("status", "--json").json["next"] == "qa-audit push quiz_de --qualify FILE --sheets"
    third = workbooks("--qualify", practice("second"))
    assert list(third) == ["b"]
    cli("import", fill_in(third["b"], RIGHT))
    cli("import", fill_in(workbooks()["b"], ["F"] * 3))
    assert cli("score", "--json").benchmark["counts"] == {"IC": 0, "F": 3, "OK": 3}
    cli("export", "--format", "markdown")
    assert "80% of a set of practice items" in Path("analysis/methods.md").read_text("utf-8")


def test_only_newcomers_practise_and_only_for_their_language():
    cli("sample", version("ar", 3), "--all", "--language", "ar")
    cli("sample", version("de", 3, "other"), "--all", "--language", "de")
    cli("import", fill_in(workbooks("quiz_de", "--team", "old")["old"], ["OK"]))
    workbooks("quiz_ar", "--team", "arab")
    workbooks("quiz_de", "--team", "new", "--qualify", practice())
    texts = {rater: text_of(path) for rater, path in workbooks().items()}
    assert ["practice 0?" in texts[rater] for rater in ("old", "arab", "new")] == [False] * 2 + [
        True
    ]
    assert "de other" in texts["old"] and "de other" not in texts["new"]
    assert standings() == {"old": ("experienced", None), "new": ("practising", None)}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--pass", "80%"], "Add --qualify"),
        (["--qualify", "practice.csv", "--pass", "80"], "Write it as 80%"),
        (["--qualify", "wrong.csv"], "'Fine' is not one of"),
        (["--qualify", "sampled.csv"], "The sample holds 1 practice item"),
    ],
)
def test_a_wrong_file_or_mark_is_refused_and_nothing_is_stored(flags, words):
    practice(), practice("wrong", ["OK", "Fine"])
    write_csv("sampled.csv", [["question", "answer", "label"], ["de quiz 0?", "x", "OK"]])
    before = Path("qa-audit.toml").read_text("utf-8")
    assert cli("push", "--sheets", "--team", "a", *flags, code=2).refused(words)
    assert Path("qa-audit.toml").read_text("utf-8") == before


def test_a_sampled_item_is_no_practice_item_even_without_its_details():
    answers = {"text": ["Oslo"], "answer_start": [0]}
    item = {"title": "Norway", "context": "Oslo is a city.", "question": "Which city?"}
    cli("sample", write_jsonl("cities.jsonl", [item | {"answers": answers}]), "--all")
    rows = [["context", "question", "answers.text", "label"]]
    write_csv("bare.csv", [*rows, [item["context"], item["question"], "Oslo", "OK"]])
    refusal = cli("push", "cities", "--sheets", "--team", "a", "--qualify", "bare.csv", code=2)
    assert refusal.refused("The sample holds 1 practice item")


def take_practice(person, project, labels):
    return [person.label(person.next_task(project), label) for label in labels]


@pytest.mark.server
def test_our_server_opens_the_work_at_once_and_makes_the_answers_final(studio):
    team = ["--team", "qpass@example.org", "--team", "qfail@example.org"]
    pushed = cli("push", *team, "--qualify", practice(), "--json").json
    people = {name: follow(link) for name, link in pushed["links"].items()}
    exercise = {project["rater"]: project["project_id"] for project in pushed["practice"]}
    work = {project["rater"]: project["project_id"] for project in pushed["projects"]}

    def may_work(name):
        task = studio.tasks(work[name])[0]["id"]
        paths = [f"/api/tasks/?project={work[name]}", f"/api/tasks/{task}/"]
        (status,) = {people[name].http.get(path).status_code for path in paths}
        return status == 200

    assert not may_work("qpass")
    take_practice(people["qpass"], exercise["qpass"], FOUR_RIGHT[:4])
    for path in (
        "/",
        f"/projects/{exercise['qpass']}/answers",
        f"/api/tasks/?project={exercise['qpass']}",
    ):
        assert "Because" not in people["qpass"].http.get(path).text
    assert not may_work("qpass")
    take_practice(people["qpass"], exercise["qpass"], FOUR_RIGHT[4:])
    assert may_work("qpass")

    first_answer, *_ = take_practice(people["qfail"], exercise["qfail"], THREE_RIGHT)
    assert "Because 0." in people["qfail"].http.get(f"/projects/{exercise['qfail']}/answers").text
    with pytest.raises(httpx.HTTPStatusError):
        people["qfail"].relabel(first_answer, "IC")
    with pytest.raises(httpx.HTTPStatusError):
        people["qfail"].label(studio.tasks(exercise["qfail"])[0], "IC")
    assert not may_work("qfail")
    assert standings() == {"qpass": ("passed", 4), "qfail": ("failed", 3)}

    cli("push", "--qualify", practice("second"), "--pass", "100%")
    assert may_work("qpass") and not may_work("qfail")
    take_practice(people["qfail"], exercise["qfail"], RIGHT)
    assert may_work("qfail")
    for name, person in people.items():
        take_practice(person, work[name], ["OK"] * 3)
    assert "Warning" not in cli("pull").err
    assert cli("status", "--json").json["problems"] == []
    assert cli("score", "--json").benchmark["counts"] == {"IC": 0, "F": 0, "OK": 6}
    assert len(read_jsonl("projects/quiz_de/practice.jsonl")) == 15


@pytest.mark.server
def test_someone_with_labels_that_were_not_pulled_is_no_newcomer(studio):
    pushed = cli("push", "--team", "qearly@example.org", "--json").json
    person, project = follow(pushed["links"]["qearly"]), pushed["projects"][0]["project_id"]
    take_practice(person, project, ["OK"])
    assert cli("push", "--qualify", practice(), "--json").json["practice"] == []
    assert person.next_task(project)


@pytest.mark.server
def test_another_server_gets_the_work_at_the_next_push(unguarded):
    pushed = cli("push", "--team", "qstock@example.org", "--qualify", practice(), "--json").json
    assert pushed["projects"] == []
    assert cli("status", "--json").json["problems"] == []
    page = Path(pushed["pages"]["qstock"])
    assert "Because" not in page.read_text("utf-8")
    take_practice(
        unguarded.person("qstock@example.org"), pushed["practice"][0]["project_id"], RIGHT
    )
    assert "Warning" not in cli("pull").err
    assert "qstock has passed" in cli("status", "--json").json["why"]
    assert [project["tasks"] for project in cli("push", "--json").json["projects"]] == [3]
    assert "Because 4." in page.read_text("utf-8")


@pytest.mark.server
@pytest.mark.browser
def test_a_newcomer_goes_from_the_practice_through_the_reasons_to_the_work(studio, phone):
    pushed = cli("push", "--team", "qphone@example.org", "--qualify", practice(), "--json").json
    phone.goto(pushed["links"]["qphone"])
    expect(phone.get_by_text("You begin with 5 practice items")).to_be_visible()
    expect(phone.get_by_text("quiz_de")).to_have_count(0)
    phone.get_by_role("link", name="Start").tap()
    button(phone, "Close the guidelines").tap()
    for number, label in enumerate(FOUR_RIGHT, 1):
        answer(phone, f"Item {number} of 5", label)
    expect(phone.get_by_text("You got 4 of 5 right, and have passed.")).to_be_visible()
    expect(phone.locator(".mark.wrong")).to_contain_text("The right label is F. Because 1.")
    assert fits_sideways(phone)
    phone.get_by_role("link", name="Go to your work").tap()
    phone.get_by_role("link", name="Start").tap()
    on_item(phone, "Item 1 of 3")
