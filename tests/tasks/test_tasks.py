"""What each task says about itself, checked without a server."""

import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest
from support import cli, quiz

from qa_audit.labelstudio.answers import ParsedAnswer
from qa_audit.labelstudio.projects import ProjectIdentity
from qa_audit.labelstudio.replay import Answer
from qa_audit.model.items import digest
from qa_audit.model.parameters import Parameters
from qa_audit.model.ratings import Ratings
from qa_audit.tasks.registry import TASKS
from qa_audit.tasks.review import REVIEW
from qa_audit.tasks.verdict import VERDICT
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import ProjectRecord, PushState


@pytest.fixture
def scale():
    cli("sample", quiz(60))
    return read_config(Workspace.open(None)).scale


@pytest.mark.parametrize("attribute", ["name", "log_file", "marker_words", "title_suffix"])
def test_no_two_tasks_can_be_confused(attribute):
    assert len({getattr(task, attribute) for task in TASKS}) == len(TASKS)


@pytest.mark.parametrize(
    ("task", "marked", "title"),
    [
        (VERDICT, ["w", "quiz", "a"], "quiz · a"),
        (REVIEW, ["w", "quiz", "a", "review"], "quiz · review · a"),
    ],
)
def test_markers_and_titles_are_those_of_the_first_release(task, marked, title):
    identity = ProjectIdentity("w", "quiz", "a", task.marker_words, task.title_suffix)
    assert identity.marker == f"qa-audit:{digest(marked)[:16]}"
    assert identity.title("quiz") == title


@pytest.mark.parametrize("task", [VERDICT, REVIEW])
def test_an_answer_in_the_controls_of_the_screen_is_read_back(task, scale):
    result = Answer("IC", ("wrong-answer",), "Rangt").result()
    screen = fromstring(task.label_config(scale, ""))
    assert {control["from_name"] for control in result} <= {
        tag.get("name") for tag in screen.iter()
    }
    assert task.parse_answer(result, scale) == ParsedAnswer("IC", ("wrong-answer",), "Rangt")


def test_error_types_are_dropped_from_the_best_label(scale):
    assert VERDICT.parse_answer(Answer("OK", ("grammar",)).result(), scale) == ParsedAnswer("OK")


def test_an_answer_outside_the_scale_says_why_it_does_not_count(scale):
    misspelt = VERDICT.parse_answer(Answer("OKK").result(), scale)
    assert (misspelt.label, misspelt.fault) == ("OKK", "outside the scale ('OKK')")
    shapeless = VERDICT.parse_answer([3, {"from_name": "verdict", "value": "OK"}], scale)
    assert (shapeless.label, shapeless.fault) == (None, "outside the scale (no verdict)")


def test_each_task_has_its_own_lists_in_the_push_state():
    state = PushState(
        labels=["F", "OK"],
        raters=["a"],
        adjudicators=["b"],
        projects=[ProjectRecord(rater="a", project_id=1, created_at="then")],
        reviews=[ProjectRecord(rater="a", project_id=2, created_at="later")],
        assigned={"a": ["x"]},
    )
    assert [task.people_on_server(state) for task in (VERDICT, REVIEW)] == [["a"], ["b"]]
    assert VERDICT.known_projects(state, "a") == [(1, "then")]
    assert REVIEW.known_projects(state, "a") == [(2, "later")]
    assert VERDICT.assigned_items(state, "a", {"y"}) == {"x"}
    assert REVIEW.assigned_items(state, "a", {"y"}) == {"y"}


def test_only_a_workbook_of_ratings_has_a_verdict_column(scale):
    columns = VERDICT.workbook_columns(scale)
    assert [column.heading for column in columns] == ["Verdict", "Error type", "Comment"]
    assert columns[0].choices == ("IC", "F", "OK")
    assert [column.heading for column in REVIEW.workbook_columns(scale)] == ["Decision", "Comment"]


def test_only_verdicts_have_an_agreement_measure(scale):
    rows = [("x", "a", "F"), ("x", "b", "F"), ("y", "a", "OK"), ("y", "b", "OK")]
    result = VERDICT.agreement_measure()(Ratings.from_rows("quiz", scale, rows), Parameters())
    assert result.alpha.value == 1
    assert REVIEW.agreement_measure() is None


def test_the_tasks_load_without_the_slow_sdk():
    code = "import sys, qa_audit.tasks.registry; sys.exit('label_studio_sdk' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
