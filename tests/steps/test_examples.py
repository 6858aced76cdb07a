"""Every public function documents its arguments, and its example runs in the worked example."""

import doctest
import inspect
import re
import shutil

import pytest
from support import REPOSITORY

import qa_audit
from qa_audit.labelstudio.local.process import free_port

FUNCTIONS = [name for name in qa_audit.__all__ if inspect.isfunction(getattr(qa_audit, name))]
# In the order in which their examples are run, on one server.
NEED_A_SERVER = [
    "start_server",
    "server_status",
    "server_env",
    "push",
    "pull",
    "review",
    "stop_server",
]
NEED_A_MODEL = ["model_parity", "model_stamp", "model_run"]


def copy_worked_example():
    shutil.copy(REPOSITORY / "qa-audit.toml", ".")
    for folder in ("guidelines", "samples", "projects", "analysis"):
        shutil.copytree(REPOSITORY / folder, folder)


def run_example(name, **known):
    docstring = inspect.getdoc(getattr(qa_audit, name))
    example = doctest.DocTestParser().get_doctest(docstring, known, name, None, None)
    assert any(line.want for line in example.examples), f"{name} has no example with a result"
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert outcome.failed == 0, name


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_is_named_and_documented(name):
    function = getattr(qa_audit, name)
    parameters = inspect.signature(function).parameters
    assert inspect.Parameter.VAR_KEYWORD not in [one.kind for one in parameters.values()]
    arguments = inspect.getdoc(function).partition("Args:\n")[2].partition("\nReturns:")[0]
    assert re.findall(r"^    (\w+): ", arguments, re.MULTILINE) == list(parameters)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.models] * (name in NEED_A_MODEL))
        for name in FUNCTIONS
        if name not in NEED_A_SERVER
    ],
)
def test_the_example_runs(name, request):
    copy_worked_example()
    if name.startswith("model_"):
        endpoint = request.getfixturevalue("endpoint")
        endpoint.reply = lambda _: "OK"
        run_example(name, endpoint=endpoint.url)
    else:
        run_example(name)


@pytest.mark.server
def test_the_examples_that_need_a_server_run():
    copy_worked_example()
    # The usual port may be busy. A server that already runs is left as it is.
    qa_audit.start_server(port=free_port())
    try:
        for name in NEED_A_SERVER:
            run_example(name)
    finally:
        qa_audit.stop_server()
