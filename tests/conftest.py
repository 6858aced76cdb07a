import csv
import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from support import REPOSITORY, unavailable
from support.endpoint import ScriptedEndpoint
from support.hub import Hub
from support.labelling import Studio
from support.servers import stock_server

import qa_audit
from qa_audit.labelstudio.local.process import free_port

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
# The libraries leave millions of objects alive, and each full collection would visit them all.
gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY", "COLUMNS", "QA_AUDIT_DEBUG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    """A Hugging Face hub on loopback, with an empty cache and no token."""
    from huggingface_hub import constants

    home = tmp_path_factory.mktemp("hf")
    mock = Hub()
    with mock.serving() as url:
        # The library reads its environment once, so its settings are changed directly.
        settings = {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_ASSETS_CACHE": str(home / "assets"),
            "HF_TOKEN_PATH": str(home / "token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        for name in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        yield mock


@pytest.fixture
def empty_model_cache(tmp_path_factory, monkeypatch):
    """No result of an earlier run is found. Models that were downloaded stay."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("qa_audit.inference.cache.cache_folder", lambda: folder)


@pytest.fixture
def endpoint(empty_model_cache, monkeypatch):
    """A chat endpoint on loopback, whose replies and faults the test chooses."""
    monkeypatch.setattr("qa_audit.inference.generation.endpoint.PAUSES", (0.01, 0.01))
    monkeypatch.delenv("QA_AUDIT_API_KEY", raising=False)
    with ScriptedEndpoint().serving() as scripted:
        yield scripted


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("QA_AUDIT_DATA") or REPOSITORY.parent / "shared" / "data")
    if not folder.is_dir():
        unavailable("other people's data is not here; see docs/how-to/develop.md")
    return folder.resolve()


@pytest.fixture(scope="session")
def study(data):
    return data / "icelandic-audit"


@pytest.fixture(scope="session")
def expected(study):
    with (study / "expected.csv").open(encoding="utf-8") as file:
        return {row["sheet"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="session")
def _server(tmp_path_factory):
    home = tmp_path_factory.mktemp("server")
    qa_audit.start_server(workspace=home, port=free_port())
    yield Studio(*qa_audit.server_env(workspace=home).values())
    qa_audit.stop_server(workspace=home)


@pytest.fixture
def studio(_server, monkeypatch):
    """Our own server, with its guard. Commands reach it through the environment."""
    yield from _use_server(_server, monkeypatch)


@pytest.fixture(scope="session")
def _stock_server(tmp_path_factory):
    with stock_server(tmp_path_factory.mktemp("stock")) as (url, token):
        yield Studio(url, token)


@pytest.fixture
def unguarded(_stock_server, monkeypatch):
    """Someone else's server: Label Studio as its makers ship it."""
    yield from _use_server(_stock_server, monkeypatch)


def _use_server(server, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_URL", server.url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", server.token)
    # Loopback needs no certificates, and each command would spend 40 ms on loading them.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(Path.cwd()))
    yield server
    # Every command lists all projects, so those that pile up would slow the later tests.
    while projects := server.projects_after(0):
        for project in projects:
            server.call("DELETE", f"/api/projects/{project}/")


@pytest.fixture(scope="session")
def _chromium():
    from playwright.sync_api import sync_playwright

    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        unavailable("no Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page(_chromium):
    """A laptop's browser."""
    yield from _new_page(_chromium, viewport={"width": 1280, "height": 720})


@pytest.fixture
def phone(_chromium):
    """A phone's browser, with a touch screen."""
    size = {"width": 390, "height": 844}
    yield from _new_page(_chromium, viewport=size, has_touch=True, is_mobile=True)


@pytest.fixture(params=["page", "phone"])
def screen(request):
    """Each of the two browsers in turn."""
    return request.getfixturevalue(request.param)


def _new_page(browser, **device):
    """A page that reaches loopback and files only. `page.requested` lists what it asked for."""
    context = browser.new_context(ignore_https_errors=True, **device)
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.requested = []

    def guard(route):
        url = route.request.url
        page.requested.append(url)
        allowed = (
            url.startswith(("http://127.0.0.1:", "https://127.0.0.1:", "file:"))
            and "heidi-tips" not in url
        )
        route.continue_() if allowed else route.abort()

    context.route("**/*", guard)
    yield page
    context.close()
