"""`run`, `judge` and `extract` with a real model, in this process and behind a real server.

The model is too small to do these jobs well, so only the mechanics are checked.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from support import cli, read_jsonl, write_csv
from support.endpoint import sums
from support.papers import write_pdf

from qa_audit.labelstudio.local.process import free_port

pytestmark = [pytest.mark.models, pytest.mark.usefixtures("empty_model_cache")]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def served():
    """The flags that reach `transformers serve`."""
    port = free_port()
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command) as server:
        try:
            wait_for(server, f"http://127.0.0.1:{port}/health")
            yield ["--model", MODEL, "--endpoint", f"http://127.0.0.1:{port}", "--concurrency", 1]
        finally:
            server.kill()


def wait_for(server, url):
    for _ in range(600):
        assert server.poll() is None
        with suppress(httpx.TransportError):
            if httpx.get(url, trust_env=False).is_success:
                return
        time.sleep(0.5)
    pytest.fail("The server did not start.")


def test_a_run_gets_the_same_replies_from_the_server_as_in_this_process(served):
    source = write_csv("sums.csv", sums(6))
    replies = []
    for flags in (served, ["--model", MODEL]):
        (result,) = cli("model", "run", source, "--shots", 2, *flags, "--json").json["runs"]
        assert (result["items"], result["gaps"]) == (6, {})
        assert result["revision"]
        replies.append([line["reply"] for line in read_jsonl(result["path"])])
    assert all(replies[0])
    assert replies[0] == replies[1]


def test_a_prompt_that_exceeds_the_context_is_refused():
    source = write_csv("sums.csv", sums(60))
    flags = ["--model", "distilbert/distilgpt2", "--shots", 50]
    assert cli("model", "run", source, *flags, code=2).refused("exceeds the context", "--shots")


def test_the_server_judges_items(served):
    cli("sample", write_csv("sums.csv", sums(2)), "--all")
    result = cli("model", "judge", *served, "--max-tokens", 12, "--json").benchmark
    lines = read_jsonl(result["path"])
    assert result["items"] + sum(result["gaps"].values()) == len(lines) == 2
    assert all((line["model_labelled_verdict"] or "") in line["reply"] for line in lines)
    assert result["items"] > 0


def test_the_server_drafts_rows_for_people_to_check(served):
    flags = ["--dataset", "SagaQA", "--max-tokens", 60, "--json"]
    (paper,) = cli("model", "extract", write_pdf(), *served, *flags).json["papers"]
    assert MODEL in paper["revision"]
    assert all(fact["quotation"] if fact["value"] else fact["problem"] for fact in paper["values"])
    assert len(cli("coverage", "--json").json["unreviewed"]) == 4
