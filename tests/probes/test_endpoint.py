"""What happens when an endpoint fails, hangs or replies with nonsense."""

import time
from pathlib import Path
from threading import Event, Semaphore

import pytest
from support import cli, read_jsonl, write_csv
from support.endpoint import solver, sums

SECRET = "sk-made-up-for-this-test"


@pytest.fixture
def run(endpoint):
    write_csv("sums.csv", sums(9))
    return lambda *flags, **code: endpoint.ask("run", "sums.csv", "--shots", 0, *flags, **code)


def failing_on(row, fault):
    return lambda prompt: fault if f"is {row} +" in prompt else solver(prompt)


def test_it_says_where_the_text_goes_and_records_the_revision(endpoint, run):
    done = run("--json")
    assert f"to {endpoint.url}/chat/completions" in done.err
    assert done.json["runs"][0]["revision"] == "scripted-v1"
    assert endpoint.keys == {None}


@pytest.mark.parametrize(
    ("fault", "gap"),
    [
        ((500, "oops"), "with no reply from the endpoint"),
        ((200, "<html>"), "with a malformed reply"),
        ((200, '{"choices": []}'), "with a malformed reply"),
        ((200, '{"choices": [{"message": {"content": null}}]}'), "with a malformed reply"),
        ((400, "This model's maximum context length is 8 tokens"), "too long for the model"),
    ],
)
def test_a_fault_is_a_counted_gap_and_only_that_is_asked_again(endpoint, run, fault, gap):
    endpoint.reply = failing_on(4, fault)
    (result,) = run("--json").json["runs"]
    assert (result["items"], result["score"], result["gaps"]) == (8, 1, {gap: 1})
    assert 4 not in [line["row"] for line in read_jsonl(result["path"])]
    endpoint.reply, endpoint.requests = solver, []
    (result,) = run("--json").json["runs"]
    assert (result["items"], result["gaps"], len(endpoint.requests)) == (9, {}, 1)
    run("--fresh")
    assert len(endpoint.requests) == 10


def test_a_busy_endpoint_is_tried_again(endpoint, run):
    endpoint.reply = lambda p: (429, "slow down") if endpoint.prompts.count(p) < 2 else solver(p)
    assert run("--json").json["runs"][0]["items"] == 9


def test_a_run_that_broke_off_goes_on_where_it_was(endpoint, run):
    endpoint.reply = lambda prompt: (503, "gone") if len(endpoint.requests) > 3 else solver(prompt)
    assert run("--concurrency", 1, code=(1, 2)).refused("keeps failing", "503")
    assert not Path("runs").exists()
    endpoint.reply = solver
    assert "has 3 of 9" in run().err


def test_an_endpoint_that_hangs_is_given_up(endpoint, run):
    end = Event()
    endpoint.reply = lambda _: str(end.wait(30))
    assert run("--timeout", 0.1, code=(1, 2)).refused("did not answer within 0.1", "--timeout")
    end.set()


def test_no_more_requests_are_open_than_allowed(endpoint, run):
    places = Semaphore(2)

    def reply(prompt):
        if not places.acquire(blocking=False):
            return 404, "too many at once"
        time.sleep(0.02)
        places.release()
        return solver(prompt)

    endpoint.reply = reply
    assert run("--concurrency", 2, "--json").json["runs"][0]["items"] == 9


def test_the_key_is_sent_and_never_shown_or_stored(endpoint, run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for another server")
    run("--limit", 1)
    monkeypatch.setenv("QA_AUDIT_API_KEY", SECRET)
    run("--limit", 2)
    assert endpoint.keys == {None, f"Bearer {SECRET}"}
    endpoint.reply = lambda _: (401, f"Wrong key: {SECRET}")
    refusal = run(code=2)
    assert refusal.refused("QA_AUDIT_API_KEY")
    assert SECRET not in refusal.out + refusal.err
    assert not any(SECRET.encode() in p.read_bytes() for p in Path().rglob("*") if p.is_file())


@pytest.mark.parametrize(
    "address", ["localhost:8000", f"http://me:{SECRET}@127.0.0.1", f"http://127.0.0.1?key={SECRET}"]
)
def test_a_bad_address_is_refused_and_not_repeated(address):
    refusal = cli("model", "run", "x.csv", "--model", "m", "--endpoint", address, code=2)
    assert refusal.refused("--endpoint")
    assert SECRET not in refusal.err


@pytest.mark.parametrize("command", ["run", "judge", "stamp", "contamination"])
def test_without_torch_a_command_says_what_to_install(command, monkeypatch):
    monkeypatch.setattr("qa_audit.inference.runtime.find_spec", lambda _: None)
    source = write_csv("sums.csv", sums(20))
    assert cli("model", command, source, "--model", "m", code=2).refused("pip install '.[models]'")
