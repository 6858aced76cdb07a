"""Spans and questions on real servers, with people played through the API."""

import httpx
import pytest
from support import cli, read_jsonl
from support.building import DECLINE, PEOPLE, draft, paragraphs, region, sample_texts, typed
from support.labelling import follow

pytestmark = pytest.mark.server


def push(*flags):
    """Return the links, and the id of each project by its person and its task."""
    pushed = cli("push", *flags, "--json").json
    return pushed["links"], {(p["rater"], p["task"]): p["project_id"] for p in pushed["projects"]}


def submit(account, task, result):
    return account.call("POST", f"/api/tasks/{task['id']}/annotations/", result=result)["id"]


def work_through(account, project, result_for):
    tasks = []
    while task := account.next_task(project):
        submit(account, task, result_for(task["data"]))
        tasks.append(task)
    return tasks


def next_command():
    return cli("status", "--json").json["next"]


def test_spans_with_an_overlap_are_scored_settled_and_built(studio):
    sample_texts("spans", paragraphs(10))
    links, projects = push(*PEOPLE, "--overlap", "20%")
    for person, tag in (("a", "LOC"), ("b", "ORG")):

        def marks(data, tag=tag):
            return [
                region(data["text"], "Lighthouse", "LOC"),
                region(data["text"], "Reykjavík", tag),
            ]

        assert len(work_through(follow(links[person]), projects[person, "spans"], marks)) == 6
    assert next_command() == "qa-audit pull"
    cli("pull")
    result = cli("score", "--json").benchmark
    assert (result["shared_items"], result["span_f1"]["value"], result["untyped_f1"]["value"]) == (
        2,
        0.5,
        1,
    )
    assert next_command() == "qa-audit review wiki"
    review = cli("review", "--adjudicator", "c@building.example.org", "--json").json
    project = review["benchmarks"][0]["project_id"]
    settled = work_through(follow(review["link"]), project, lambda data: DECLINE)
    assert ["Reykjavík · ORG" in task["data"]["html"] for task in settled] == [True, True]
    cli("pull")
    assert cli("score", "--json").benchmark == result
    assert next_command() == "qa-audit build wiki"
    splits = cli("build", "wiki", "--json").json["splits"]
    assert [sum(split[key] for split in splits) for key in ("items", "spans")] == [10, 16]
    assert next_command() is None


def faulty_spans(text):
    return {
        "only one tag": [region(text, "in Reykjavík", "LOC"), region(text, "Reykjavík", "ORG")],
        "from the list": [region(text, "Reykjavík", "CITY")],
        "or the tick": [region(text, "Reykjavík", "LOC"), *DECLINE],
        "make them again": [region(f"xyz {text}", "Reykjavík", "LOC")],
    }


def test_our_server_refuses_spans_that_would_not_count(studio):
    sample_texts("spans", paragraphs(1))
    links, projects = push(*PEOPLE[:2])
    account = follow(links["a"])
    task = account.next_task(projects["a", "spans"])
    for advice, result in (faulty_spans(task["data"]["text"]) | {"tick the box": []}).items():
        with pytest.raises(httpx.HTTPStatusError) as refusal:
            submit(account, task, result)
        assert advice in refusal.value.response.json()["detail"]
    assert studio.tasks(projects["a", "spans"])[0]["annotations"] == []


def test_on_another_server_such_spans_are_set_aside_and_asked_for_again(unguarded):
    sample_texts("spans", paragraphs(1))
    account = unguarded.person("a@building.example.org")
    _, projects = push(*PEOPLE[:2])
    task = account.next_task(projects["a", "spans"])
    for result in list(faulty_spans(task["data"]["text"]).values())[:2]:
        submit(account, task, result)
        cli("pull")
        assert next_command() == "qa-audit push"
        push()
        task = account.next_task(projects["a", "spans"])
    warnings = cli("pull").err
    assert "with overlapping spans" in warnings
    assert "with a tag outside the set" in warnings
    submit(account, task, DECLINE)
    cli("pull")
    assert [each.spans for each in draft().marked_texts] == [{"a": frozenset()}]


def test_each_push_hands_on_what_has_become_ready(studio):
    sample_texts("questions", paragraphs(6), "--wrong-options")
    links, projects = push(*PEOPLE)
    people = {name: follow(link) for name, link in links.items()}
    for name, account in people.items():
        written = work_through(
            account,
            projects[name, "questions"],
            lambda _, n=name: typed(question=f"When, asks {n}?"),
        )
        assert len(written) == 3
    _, projects = push()
    assert not any(each["added"] for each in cli("push", "--json").json["projects"])
    answered = work_through(people["a"], projects["a", "answers"], lambda data: DECLINE)
    assert ["asks b" in task["data"]["html"] for task in answered] == [True] * 3
    work_through(
        people["b"],
        projects["b", "answers"],
        lambda d: [region(d["text"], d["text"][-5:-1], "answer")],
    )
    cli("pull")
    status = cli("status", "--json").json
    assert (status["next"], status["benchmarks"][0]["stages"]["to_get_options"]) == (
        "qa-audit push",
        3,
    )
    _, projects = push()
    for name, account in people.items():
        task = account.next_task(projects[name, "options"])
        with pytest.raises(httpx.HTTPStatusError):
            submit(
                account, task, typed(option_1="1", option_2="2", option_3=task["data"]["answer"])
            )
        work_through(
            account,
            projects[name, "options"],
            lambda _: typed(option_1="1", option_2="2", option_3="3"),
        )
    cli("pull")
    assert cli("score", "--json").benchmark["answerable_share"]["value"] == 0.5
    assert cli("status", "--json").benchmark["finished"]
    cli("build", "wiki", "--validation", 0)
    assert [row["question"] for row in read_jsonl("built/wiki/test.jsonl")] == ["When, asks a?"] * 3


def test_a_changed_question_a_leaver_and_a_lost_project_lose_no_work(studio):
    sample_texts("questions", paragraphs(2))
    links, projects = push(*PEOPLE)
    a = follow(links["a"])
    annotation = submit(a, a.next_task(projects["a", "questions"]), typed(question="Wen?"))
    _, projects = push()
    a.call("PATCH", f"/api/annotations/{annotation}/", result=typed(question="When?"))
    push()
    (task,) = studio.tasks(projects["b", "answers"])
    assert "When?" in task["data"]["html"]
    assert "second person" in cli("push", "--remove", "b").err
    assert studio.tasks(projects["b", "answers"]) == []
    links, projects = push("--annotator", "c@building.example.org")
    studio.call("DELETE", f"/api/projects/{projects['c', 'answers']}/")
    cli("pull")
    assert next_command() == "qa-audit push"
    _, projects = push()
    assert len(work_through(follow(links["c"]), projects["c", "answers"], lambda _: DECLINE)) == 1
    cli("pull")
    assert (draft().stages.unanswerable, draft().stages.to_write) == (1, 1)
