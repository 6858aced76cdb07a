"""What each release offered still works: its flags, its functions, its JSON and its workspace."""

import json
import shutil
from pathlib import Path

import pytest
from releases.interface import describe
from support import cli, snapshot

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
# These hold sentences or a version number, which a later release may word differently.
PROSE = {"conclusion", "detail", "markdown", "note", "reason", "signature", "warnings", "why"}
# Release 0.1 itself simulates these a little differently on different processors.
SIMULATED = ("/alpha_width", "/items_for_alpha")


def read(release, name):
    return json.loads((release / name).read_text("utf-8"))


def losses(old, new, place=""):
    """Yield whatever `old` holds and `new` lacks or has changed. `new` may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{place}/{key} is gone"
            elif key not in PROSE or type(value) is not type(new[key]):
                yield from losses(value, new[key], f"{place}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, f"{place}/{position}")
    elif place.endswith(SIMULATED) and old is not None:
        if new != pytest.approx(old, rel=0.02):
            yield f"{place} was {old!r} and is {new!r}"
    elif new != (pytest.approx(old, abs=1e-9) if isinstance(old, float) else old):
        yield f"{place} was {old!r} and is {new!r}"


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    """A release's folder, with a copy of its workspace in the current folder."""
    shutil.copytree(request.param / "workspace", ".", dirs_exist_ok=True)
    return request.param


def test_losses_are_noticed():
    old = {"a": [{"b": 1.0, "c": 2}], "d": "x", "note": "Old words."}
    new = {"a": [{"b": 1.1, "added": 3}], "d": "x", "note": "New words."}
    assert list(losses(old, new)) == ["/a/0/b was 1.0 and is 1.1", "/a/0/c is gone"]


def test_every_name_flag_and_parameter_is_used_as_before(release):
    old, new = read(release, "interface.json"), describe()
    assert set(old["names"]) <= set(new["names"])
    # Without --parallel, a repeated --config still means the last one.
    old["commands"]["qa-audit sample"]["--config"]["repeats"] = True
    for part in ("commands", "functions"):
        assert list(losses(old[part], new[part])) == []
        for name, old_parameters in old[part].items():
            required = {key for key, usage in new[part][name].items() if usage["required"]}
            assert required <= old_parameters.keys(), name


def test_every_result_has_the_attributes_that_it_had(release):
    new = describe()["results"]
    for function, attributes in read(release, "interface.json")["results"].items():
        assert set(attributes) - set(new[function]) == set(), function


@pytest.mark.parametrize(
    ("release", "command"),
    [(release, command) for release in RELEASES for command in read(release, "outputs.json")],
    indirect=["release"],
    ids=lambda value: getattr(value, "name", value),
)
def test_its_workspace_gives_the_json_that_it_gave(release, command):
    old = read(release, "outputs.json")[command]
    new = json.loads(cli(*command.split(), "--json").out.replace(str(Path.cwd()), "."))
    if command == "verify":
        # The text of an export is compared only by the release that wrote it.
        old["files"] = ["results.json"]
    if command.startswith("export"):
        new["files"] = [name for name in new["files"] if name in old["files"]]
    assert list(losses(old, new)) == []


def test_working_on_its_workspace_leaves_every_record_as_it_was(release):
    before = snapshot("samples") | snapshot("projects")
    for command in ("sample", "status --offline", "score", "export --format csv", "card"):
        cli(*command.split())
    assert snapshot("samples") | snapshot("projects") == before
