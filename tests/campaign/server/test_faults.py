"""Whatever fails, running the command again ends with nothing lost and nothing doubled."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from support import annotators, cli, edit_config, quiz, read_jsonl, sampled_ids, snapshot
from support.proxy import HTML, Proxy, answer

from qa_audit.labelstudio import transport, writes

pytestmark = pytest.mark.server
A, B = "a@example.org", "b@example.org"
PUSH = ["push", *annotators(A, B)]
IMPORT, CREATE, EXPORT = r"POST .*/import", r"POST /api/projects/$", r"GET .*/export"


@pytest.fixture
def proxy(studio, monkeypatch):
    proxy = Proxy(studio.url)
    monkeypatch.setenv("LABEL_STUDIO_URL", proxy.url)
    for module in (transport, writes):
        monkeypatch.setattr(module, "PAUSES", (0.01, 0.02, 0.03))
    monkeypatch.setattr(writes, "PATIENCE", (0.01,))
    yield proxy
    proxy.close()


@pytest.fixture
def last(studio):
    """With a sample of six items: the newest project that is not this test's."""
    cli("sample", quiz(60))
    return studio.last_project()


def assert_pushed_once(studio, last, projects=2):
    made = studio.projects_after(last)
    assert len(made) == projects
    assert all(sorted(studio.items(project)) == sorted(sampled_ids()) for project in made)
    return made


def labelled(studio):
    """Push, and have both annotators label four items."""
    for project in cli(*PUSH, "--json").json["projects"]:
        for task, label in zip(
            studio.tasks(project["project_id"]), ["IC", "F", "OK", "OK"], strict=False
        ):
            studio.person(project["annotator"]).label(task, label)


def assert_pulled_once():
    assert len(read_jsonl("projects/quiz/ratings.jsonl")) == 8
    assert cli("score", "--json").benchmark["counts"] == {"IC": 2, "F": 2, "OK": 4}


def start(*arguments):
    command = [sys.executable, "-m", "qa_audit", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def kill_at_request(proxy, number, delay, *arguments):
    """kill -9, some time after the command's nth request set out. The request still arrives."""

    def strike(forward):
        proxy.later(delay, process.kill)
        return forward()

    proxy.faults.clear()
    proxy.fail("", strike, after=number)
    process = start(*arguments)
    process.communicate()
    proxy.faults.clear()
    return process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("seed", range(2))
def test_push_can_be_killed_anywhere(studio, proxy, last, seed):
    lot = random.Random(seed)
    kills = [
        kill_at_request(proxy, lot.randrange(2, 7), lot.uniform(0, 0.15), *PUSH) for _ in range(4)
    ]
    assert kills[0]
    assert [p["project_id"] for p in cli(*PUSH, "--json").json["projects"]] == assert_pushed_once(
        studio, last
    )


@pytest.mark.usefixtures("last")
def test_pull_can_be_killed_anywhere(studio, proxy):
    labelled(studio)
    lot = random.Random(0)
    assert sum(kill_at_request(proxy, n, lot.uniform(0, 0.1), "pull") for n in (1, 2, 2, 3)) > 2
    cli("pull")
    assert_pulled_once()


KILL_AT_WRITE = """
import os, sys
from qa_audit.cli.main import main
left, call = int(sys.argv.pop(1)), sys.argv.pop(1)
real = getattr(os, call)
def dying(*arguments):
    global left
    left -= 1
    result = real(*arguments)
    return os.kill(os.getpid(), 9) if left < 0 else result
setattr(os, call, dying)
main()
"""


@pytest.mark.parametrize("top_up", [False, True])
def test_sample_can_be_killed_at_any_write(top_up):
    quiz(600)
    lot, command = random.Random(1), ["sample", "quiz.csv", "--n", "90"]

    def prepared(folder):
        if top_up:
            cli("sample", "quiz.csv", "--workspace", folder)
            cli("push", "--sheets", "--annotator", "a", "--workspace", folder)
        return [*command, "--workspace", folder]

    def stored(folder):
        files = snapshot(folder).items()
        return {Path(k).relative_to(folder): v for k, v in files if ".roster" not in k}

    cli(*prepared("whole"))
    for write in range(3) if top_up else sorted(lot.sample(range(13), 5)):
        call, folder = lot.choice(["fsync", "replace"]), f"killed-{write}"
        arguments = prepared(folder)
        dying = [sys.executable, "-c", KILL_AT_WRITE, str(write), call, *arguments]
        assert subprocess.run(dying, capture_output=True).returncode == -signal.SIGKILL
        cli(*arguments)
        assert stored(folder) == stored("whole")


def test_an_import_that_times_out_and_commits_later_is_awaited(studio, proxy, last, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 3.0)
    monkeypatch.setattr(writes, "PATIENCE", (0.5, 1.0, 2.0, 4.0))
    proxy.fail(IMPORT, lambda forward: time.sleep(4) or forward())
    cli(*PUSH)
    assert (
        sum(request.startswith("POST") and "import" in request for request in proxy.requests) == 2
    )
    assert_pushed_once(studio, last)


@pytest.mark.parametrize("write", [IMPORT, CREATE])
def test_a_write_that_commits_after_it_was_sent_again_is_undone(studio, proxy, last, write):
    held = []
    proxy.fail(write, lambda forward: held.append(forward) or answer(504, HTML))
    proxy.fail(IMPORT, lambda forward: held.pop()() and forward(), after=1)
    assert (cli(*PUSH).code, held) == (0, [])
    assert_pushed_once(studio, last)


def test_an_import_that_commits_after_the_push_is_reported_and_undone(studio, proxy, last):
    held = []
    proxy.fail(IMPORT, lambda forward: held.append(forward) or answer(504))
    project = cli(*PUSH, "--json").json["projects"][0]["project_id"]
    held[0]()
    studio.person(A).label(studio.tasks(project)[-1], "F")
    cli("pull")
    status = cli("status", "--json").json
    assert ("twice" in status["problems"][0], status["next"]) == (True, "qa-audit push")
    cli("push")
    assert_pushed_once(studio, last)
    cli("pull")
    assert cli("score", "--json").benchmark["counts"] == {"IC": 0, "F": 1, "OK": 0}


@pytest.mark.parametrize(
    ("reply", "commits"),
    [
        (answer(429, Retry_After="1"), False),
        (answer(500, HTML), False),
        (answer(500), True),
        (answer(504, HTML), False),
        (answer(504, HTML), True),
        (answer(200, HTML), False),
        (None, True),
    ],
    ids=["429", "500", "500-committed", "504", "504-committed", "html", "dropped-committed"],
)
def test_passing_failures_are_ridden_out(studio, proxy, last, reply, commits):
    def act(forward):
        if commits:
            forward()
        return reply

    faults = [
        proxy.fail(r, act)
        for r in (IMPORT, CREATE, EXPORT, r"GET /api/projects/\?", "GET /api/users")
    ]
    labelled(studio)
    cli("pull")
    assert all(fault.struck for fault in faults)
    assert_pushed_once(studio, last)
    assert_pulled_once()


@pytest.mark.parametrize("status", [429, 500, 504, 200])
def test_a_lasting_failure_is_a_short_error_and_the_next_run_finishes(studio, proxy, last, status):
    def fails(request, *command):
        proxy.fail(request, lambda _: answer(status, HTML), times=99, after=1)
        run = cli(*command, code=1)
        proxy.faults.clear()
        assert run.refused("Nothing is lost")
        assert ("filler" in run.err, len(run.err) < 600) == (False, True)

    fails(IMPORT, *PUSH)
    labelled(studio)
    fails(EXPORT, "pull")
    assert len(read_jsonl("projects/quiz/ratings.jsonl")) == 4
    cli("pull")
    assert_pushed_once(studio, last)
    assert_pulled_once()


@pytest.mark.usefixtures("last")
def test_a_token_that_expires_during_a_pull_is_renewed(studio, proxy, monkeypatch):
    labelled(studio)
    token = studio.access_token()
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
    proxy.fail(EXPORT, lambda _: answer(401, b'{"detail": "Token is expired"}'), after=1)
    cli("pull")
    assert sum("token/refresh" in request for request in proxy.requests) == 2
    assert_pulled_once()


@pytest.mark.usefixtures("last")
def test_a_token_that_is_revoked_during_a_pull_loses_nothing(studio, proxy):
    labelled(studio)
    proxy.fail(EXPORT, lambda _: answer(401), after=1, times=99)
    assert cli("pull", code=1).refused("401", "LABEL_STUDIO_API_KEY")
    proxy.faults.clear()
    cli("pull")
    assert_pulled_once()


@pytest.mark.usefixtures("last")
def test_while_the_server_is_down_status_shows_the_last_pull(studio, monkeypatch):
    labelled(studio)
    cli("pull")
    before = snapshot()
    gone = Proxy(studio.url)
    gone.close()
    monkeypatch.setenv("LABEL_STUDIO_URL", gone.url)
    assert all(cli(c, code=1).refused("cannot be reached") for c in ("push", "pull", "review"))
    run = cli("status", "--json")
    assert (run.json["live"], run.benchmark["rated"], "last pulled" in run.err) == (False, 8, True)
    assert snapshot() == before


@pytest.mark.usefixtures("last")
def test_more_projects_and_users_than_fit_on_a_page(studio, request):
    for number in range(105):
        studio.call("POST", "/api/projects/", title=f"Filler {number}")
        user = studio.call(
            "POST", "/api/users/", email=f"filler{number}@example.org", username=f"f{number}"
        )
        # Every command lists all users, so these would slow the later tests.
        request.addfinalizer(partial(studio.call, "DELETE", f"/api/users/{user['id']}/"))
    last_filler = studio.last_project()
    late = "zz-late@example.org"
    (project,) = cli("push", "--annotator", late, "--json").json["projects"]
    studio.person(late).label(studio.tasks(project["project_id"])[0], "F")
    assert cli("push", "--json").json["projects"] == [{**project, "added": 0}]
    assert cli("pull", "--json").json["projects"][0]["ratings"] == 1
    assert_pushed_once(studio, last_filler, 1)


def test_two_workspaces_on_one_server_keep_their_ratings_apart(studio, last):
    labelled(studio)
    other = ["--workspace", "other"]
    cli("sample", "quiz.csv", *other)
    theirs = cli(*PUSH, *other, "--json").json["projects"][0]["project_id"]
    studio.person(A).label(studio.tasks(theirs)[0], "IC")
    cli("pull", *other)
    cli("pull")
    assert_pushed_once(studio, last, 4)
    assert_pulled_once()
    assert cli("score", *other, "--json").benchmark["ratings"] == 1


def test_two_commands_at_once_take_turns(studio, last):
    def together(*command):
        running = [start(*command) for _ in range(2)]
        return [(process.communicate(), process.returncode)[1] for process in running]

    assert together(*PUSH) == [0, 0]
    assert_pushed_once(studio, last)
    labelled(studio)
    assert together("pull") == [0, 0]
    assert_pulled_once()


def test_a_full_disk_at_each_write_in_turn(studio, monkeypatch):
    real, last = os.fsync, studio.last_project()

    def until_done(*command):
        """Each run has room for one write, and so gets one write further."""
        for failures in range(40):
            room = iter([True])

            def fsync(descriptor, room=room):
                if not next(room, False):
                    os.ftruncate(descriptor, 7)
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                real(descriptor)

            with monkeypatch.context() as patch:
                patch.setattr(os, "fsync", fsync)
                run = cli(*command, code=(0, 1))
            assert not list(Path().rglob("*.tmp"))
            if run.code == 0:
                return failures
            assert run.refused("No space left", "unchanged")
        pytest.fail("it never finished")

    assert until_done("sample", quiz(60)) > 5
    assert until_done(*PUSH) > 5
    assert_pushed_once(studio, last)
    labelled(studio)
    assert until_done("pull") > 2
    assert_pulled_once()


def test_deleted_work_is_reported_and_only_the_unfinished_part_comes_back(studio, last):
    labelled(studio)
    cli("pull")
    first, second = studio.projects_after(last)
    tasks, unfinished = studio.tasks(first), studio.items(second)[4:]
    for task in (tasks[0], tasks[5]):
        studio.call("DELETE", f"/api/tasks/{task['id']}/")
    studio.call("DELETE", f"/api/projects/{second}/")
    pulled = cli("pull").err
    assert all(w in pulled for w in ("lacks the tasks of 1 unrated", "still count", "is missing"))
    status = cli("status", "--json").json
    assert (len(status["problems"]), status["next"]) == (2, "qa-audit push")
    a, b = cli("push", "--json").json["projects"]
    assert (a["added"], studio.items(first)[-1]) == (1, tasks[5]["data"]["item_id"])
    assert studio.items(b["project_id"]) == unfinished
    cli("pull")
    assert_pulled_once()
    assert cli("status", "--json").json["problems"] == []


def test_a_changed_source_scale_or_guidelines_is_explained(studio, last):
    def problem():
        (only,) = cli("status", "--json").json["problems"]
        return only

    labelled(studio)
    source, items = Path("quiz.csv").read_bytes(), sampled_ids()
    Path("quiz.csv").write_bytes(source.replace(b"What is", b"Find"))
    assert "quiz.csv has changed" in problem()
    assert "quiz.csv has changed" in cli("push").err
    assert cli("sample", "quiz", "--n", "9", code=2).refused("source has changed", "--name")
    Path("quiz.csv").write_bytes(source)
    edit_config('["IC", "F", "OK"]', '["IC", "OK"]')
    assert "pushed with the scale IC, F, OK" in problem()
    assert cli("push", code=2).refused("pushed with the scale")
    cli("pull")
    assert cli("score", code=2).refused("Put the scale")
    edit_config('["IC", "OK"]', '["IC", "F", "OK"]')
    with Path("guidelines/general.md").open("a") as file:
        file.write("\nOne more rule.\n")
    assert "guidelines changed" in problem()
    assert "both versions are on record" in cli("push").err
    assert (cli("status", "--json").json["problems"], sampled_ids()) == ([], items)
    assert_pushed_once(studio, last)
    assert_pulled_once()


def test_a_label_given_while_its_task_is_being_moved_is_kept(studio, proxy, last):
    (project,) = cli("push", "--annotator", A, "--raters-per-item", "1", "--json").json["projects"]
    task = studio.tasks(project["project_id"])[-1]
    race = proxy.fail(
        "POST /api/dm/actions", lambda forward: studio.person(A).label(task, "IC") and forward()
    )
    cli("push", "--annotator", B)
    assert (race.struck, len(studio.tasks(project["project_id"]))) == (1, 4)
    cli("pull")
    assert cli("score", "--json").benchmark["counts"]["IC"] == 1
