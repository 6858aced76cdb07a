"""Each language's items reach only its own team: on a server, in workbooks and through advice."""

import tomllib
from pathlib import Path

import openpyxl
import pytest
from support import cli, edit_config, quiz
from support.labelling import follow
from support.languages import fill_in


def add(name, language, size=4):
    cli("sample", quiz(size, f"{name}.csv"), "--all", "--language", language)


@pytest.fixture(autouse=True)
def two_languages(_own_folder):
    add("de", "de")
    add("ar", "ar")


def team(*people):
    return [part for person in people for part in ("--team", person)]


def sheets(*arguments):
    """The benchmarks in each person's workbook."""
    written = cli("push", "--sheets", *arguments, "--json").json["sheets"]
    return {s["rater"]: openpyxl.load_workbook(s["path"]).sheetnames[1:-1] for s in written}


def settings():
    return tomllib.loads(Path("qa-audit.toml").read_text("utf-8"))


def test_workbooks_hold_only_the_teams_own_language():
    assert sheets("de", *team("d1", "d2")) == {"d1": ["de"], "d2": ["de"]}
    assert sheets("--language", "AR", *team("a1", "a2")) == {"a1": ["ar"], "a2": ["ar"]}
    assert sheets() == {"d1": ["de"], "d2": ["de"], "a1": ["ar"], "a2": ["ar"]}
    assert settings()["annotators"] == []


def test_a_later_benchmark_goes_to_its_languages_team_unless_it_is_given_another():
    sheets("de", *team("d1", "d2"))
    add("de2", "de")
    add("de3", "de")
    assert sheets("de2") == {"d1": ["de2"], "d2": ["de2"]}
    assert sheets("de3", *team("x", "y")) == {"x": ["de3"], "y": ["de3"]}
    # A newcomer joins only what is pushed.
    assert set(sheets("de2", *team("d3"))) == {"d1", "d2", "d3"}
    assert set(sheets("de")) == {"d1", "d2"}
    assert settings()["languages"] == {"de": {"team": ["d1", "d2"]}}


def test_a_newcomer_after_the_pilot_joins_the_languages_team():
    cli("sample", quiz(30, "round.csv"), "--pilot", "--n", 2, "--language", "is")
    for sheet in cli("push", "round-pilot", "--sheets", *team("i1"), "--json").json["sheets"]:
        cli("import", fill_in(sheet["path"], ["OK", "OK"]))
    cli("sample", "round.csv", "--exclude", "round-pilot")
    assert sheets("round", *team("i2")) == {"i1": ["round"], "i2": ["round"]}
    assert settings()["languages"]["is"]["team"] == ["i1", "i2"]


def test_naming_someone_for_a_second_language_gets_a_warning():
    sheets("de", *team("d1"))
    assert "d1 works in de, and now gets ar too" in cli("push", "ar", "--sheets", *team("d1")).err


def test_teams_can_be_set_in_the_settings():
    edit_config("[scale]", '[languages.de]\nteam = ["d1"]\n[languages.ar]\nteam = ["a1"]\n[scale]')
    assert sheets() == {"d1": ["de"], "a1": ["ar"]}


def test_one_team_for_two_languages_is_refused():
    run = cli("push", "--sheets", *team("d1"), code=2)
    assert run.refused("--team is for one language", "de (in de), ar (in ar)")
    assert not Path("sheets").exists()


def test_annotator_keeps_its_meaning_and_warns_across_languages():
    assert "another language" not in cli("push", "de", "--sheets", "--annotator", "d1").err
    run = cli("push", "ar", "--sheets", "--annotator", "a1", "--json")
    assert [sheet["rater"] for sheet in run.json["sheets"]] == ["d1", "a1"]
    assert "another language: d1 (de)" in run.err
    assert "qa-audit push ar --team EMAIL" in run.err
    # The advised command takes the items back from the wrong people.
    assert sheets("ar", *team("a1", "a2")) == {"a1": ["ar"], "a2": ["ar"]}
    raters = cli("status", "ar", "--json").benchmark["annotators"]
    assert {r["rater"]: r["assigned"] for r in raters} == {"d1": 0, "a1": 4, "a2": 4}


def test_annotator_is_refused_where_it_would_give_no_work():
    sheets("de", *team("d1", "d2"))
    assert cli("push", "de", "--sheets", "--annotator", "x", code=2).refused("push de --team")


@pytest.mark.parametrize("flag", ["--team", "--annotator"])
def test_status_never_advises_a_push_that_crosses_languages(flag):
    sheets("de", flag, "d1")
    assert cli("status", "--json").json["next"] == "qa-audit push ar --team EMAIL --sheets"


def test_a_language_without_a_team_is_left_out_with_a_warning():
    sheets("de", *team("d1", "d2"))
    assert "nobody to label ar" in cli("push", "--sheets").err
    assert not Path("projects/ar").exists()
    assert cli("push", "ar", "--sheets", code=2).refused("nobody to label ar")


def test_a_leaver_leaves_their_team_and_it_does_not_fall_back_on_the_workspace():
    sheets("de", *team("d1"))
    sheets("ar", "--annotator", "a1")
    assert sheets("--remove", "d1") == {"a1": ["ar"]}
    assert settings()["languages"]["de"]["team"] == []


@pytest.mark.server
def test_on_a_server_each_language_has_its_own_raters_and_adjudicator(studio):
    cli("push", "de", *team("td1@example.org", "td2@example.org"))
    cli("push", "ar", *team("ta1@example.org", "ta2@example.org"))
    pushed = cli("push", "--json").json
    owners = {(project["benchmark"], project["rater"]) for project in pushed["projects"]}
    assert owners == {("de", "td1"), ("de", "td2"), ("ar", "ta1"), ("ar", "ta2")}
    for project in pushed["projects"]:
        person = follow(pushed["links"][project["rater"]])
        for other in pushed["projects"]:
            status = person.http.get(f"/api/projects/{other['project_id']}/").status_code
            assert status == (200 if other is project else 403)
        while task := person.next_task(project["project_id"]):
            person.label(task, "OK" if project["rater"].endswith("1") else "F")
    cli("pull")
    assert cli("status", "--json").json["problems"] == []

    assert cli("review", code=2).refused("no adjudicator for the language of de, ar")
    assert cli("review", "--adjudicator", "tj@example.org", code=2).refused("for one language")
    cli("review", "de", "--adjudicator", "tjd@example.org")
    assert "no adjudicator for the language of ar" in cli("review").err
    cli("review", "--language", "ar", "--adjudicator", "tja@example.org")
    reviewed = cli("review", "--json").json
    assert [(b["adjudicator"], b["waiting"]) for b in reviewed["benchmarks"]] == [
        ("tjd", 4),
        ("tja", 4),
    ]
    german, arabic = (benchmark["project_id"] for benchmark in reviewed["benchmarks"])
    judge = follow(reviewed["links"]["tjd"])
    assert judge.next_task(german)
    assert judge.http.get(f"/api/projects/{arabic}/").status_code == 403
    assert "adjudicator" not in settings()
