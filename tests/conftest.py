import csv
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from labelling import Studio
from support import REPOSITORY, unavailable

import qa_audit
from qa_audit.labelstudio.process import free_port

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY", "COLUMNS", "QA_AUDIT_DEBUG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("QA_AUDIT_DATA") or REPOSITORY.parent / "shared" / "data")
    if not folder.is_dir():
        unavailable("other people's data is not here; see docs/development.md")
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
    """A real Label Studio, which commands reach as a team's server."""
    monkeypatch.setenv("LABEL_STUDIO_URL", _server.url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", _server.token)
    return _server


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
    """A page that reaches loopback and files only. `page.requested` lists what it asked for."""
    context = _chromium.new_context(
        viewport={"width": 1280, "height": 720}, ignore_https_errors=True
    )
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

    page.route("**/*", guard)
    yield page
    context.close()
