"""The calls that we make through label-studio-sdk, with failures that a user can act on."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx
from label_studio_sdk import LabelStudio
from label_studio_sdk.core.api_error import ApiError

from qa_audit.model.errors import AuditError, shorten

T = TypeVar("T")
Task = dict[str, Any]

TIMEOUT_SECONDS = 300.0
PAUSES = (0.5, 2.0, 5.0)
_LONGEST_PAUSE = 60


class Unclear(AuditError):
    """No clear answer came. If the request was a write, it may still take effect."""


class Unanswered(Unclear):
    """The request timed out or a gateway gave up, so the server may be at work on it still."""


class Busy(Unclear):
    """The server asked for a pause, and did nothing."""

    seconds = 0.0


@dataclass(frozen=True)
class Connection:
    url: str
    token: str = field(repr=False)
    local: bool
    # Where annotators reach it, if that is elsewhere.
    public_url: str | None = None


@dataclass(frozen=True)
class Project:
    id: int
    created_at: str
    description: str
    label_config: str
    instructions: str
    title: str
    tasks: int


class Client:
    def __init__(self, connection: Connection) -> None:
        self.url = connection.url
        self.public_url = connection.public_url or connection.url
        self._connection = connection
        # A proxy from the environment must not see the local server's token.
        self._http = httpx.Client(
            timeout=TIMEOUT_SECONDS, follow_redirects=True, trust_env=not connection.local
        )
        with self._explained("sign in"):
            # Left to retry, the SDK sends an import again after a 504 and doubles the tasks.
            self._sdk = LabelStudio(  # type: ignore[no-untyped-call]
                base_url=self.url,
                api_key=connection.token,
                max_retries=0,
                timeout=TIMEOUT_SECONDS,
                httpx_client=self._http,
            )

    def close(self) -> None:
        self._http.close()

    def labelling_url(self, project: int) -> str:
        return f"{self.public_url}/projects/{project}/data?labeling=1"

    def invite_url(self) -> str:
        invite = self._repeatable(
            "get the invitation", self._sdk.organizations.invites.get_invite_link
        )
        return f"{self.public_url}/user/signup/?token={invite.token}"

    def emails(self) -> dict[int, str]:
        users = self._repeatable("list the users", self._sdk.users.list)
        return {user.id: str(user.email).lower() for user in users}

    def own_email(self) -> str:
        return str(self._repeatable("ask whose token this is", self._sdk.users.whoami).email)

    def projects(self) -> list[Project]:
        def every_page() -> list[Project]:
            fields = "id,created_at,description,label_config,expert_instruction,title,task_number"
            pages: Any = self._sdk.projects.list(page_size=100, ordering="id", include=fields)
            return [_project(project) for project in pages]

        return sorted(self._repeatable("list the projects", every_page), key=lambda p: p.id)

    def create_project(self, **settings: Any) -> Project:
        return _project(
            self._once("create a project", lambda: self._sdk.projects.create(**settings))
        )

    def update_project(self, project: int, **settings: Any) -> None:
        self._repeatable("update a project", lambda: self._sdk.projects.update(project, **settings))

    def delete_project(self, project: int) -> None:
        self._once("remove an empty project", lambda: self._sdk.projects.delete(project))

    def export(self, project: int) -> tuple[bytes, list[Task]]:
        """Every task with its annotations: the bytes that the server sent, and their meaning."""

        def download() -> tuple[bytes, list[Task]]:
            chunks = self._sdk.projects.exports.download_sync(
                project, export_type="JSON", download_all_tasks=True, download_resources=False
            )
            raw = b"".join(chunks)
            return raw, list(json.loads(raw))

        return self._repeatable(f"export project {project}", download)

    def import_tasks(self, project: int, tasks: Sequence[Any]) -> None:
        self._once("import tasks", lambda: self._sdk.projects.import_tasks(project, request=tasks))

    def update_task(self, task: int, data: dict[str, str]) -> None:
        self._repeatable("update a task", lambda: self._sdk.tasks.update(str(task), data=data))

    def delete_tasks(self, project: int, tasks: Sequence[int]) -> None:
        chosen: Any = {"all": False, "included": list(tasks)}
        self._once(
            "remove tasks",
            lambda: self._sdk.actions.create(
                id="delete_tasks", project=project, selected_items=chosen
            ),
        )

    def delete_unlabelled(self, project: int, tasks: Sequence[int]) -> None:
        """The server itself spares a task that was labelled after we looked."""
        unlabelled = {
            "filter": "filter:tasks:total_annotations", "operator": "equal", "type": "Number",
            "value": 0,
        }  # fmt: skip
        choice: Any = {
            "selected_items": {"all": False, "included": list(tasks)},
            "filters": {"conjunction": "and", "items": [unlabelled]},
        }
        self._repeatable(
            "remove tasks",
            lambda: self._sdk.actions.create(id="delete_tasks", project=project, **choice),
        )

    def _repeatable(self, action: str, call: Callable[[], T]) -> T:
        for pause in PAUSES:
            try:
                return self._once(action, call)
            except Unclear as error:
                time.sleep(pause_after(error, pause))
        return self._once(action, call)

    def _once(self, action: str, call: Callable[[], T]) -> T:
        with self._explained(action):
            try:
                return call()
            except ApiError as error:
                if error.status_code != 401:
                    raise
                # An access token can expire on the way. A refused request did nothing.
                self._sdk.get_auth_headers(refresh=True)
                return call()

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        """The SDK's errors print headers and whole HTML pages, so none is passed on."""
        again = "Nothing is lost: run the command again."
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            fix = "Check LABEL_STUDIO_URL and that the server is up."
            raise AuditError(
                f"Label Studio cannot be reached ({error}).",
                place=self.url,
                fix="Run `qa-audit server start`." if self._connection.local else fix,
            ) from None
        except httpx.HTTPError as error:
            raise Unanswered(
                f"Could not {action}: no answer came ({type(error).__name__}).",
                place=self.url,
                fix=again,
            ) from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise Unclear(
                f"Could not {action}: the answer is not Label Studio's.",
                place=self.url,
                fix=f"Check the address and any proxy. {again}",
            ) from None
        except ApiError as error:
            status = error.status_code or 0
            body = error.body if isinstance(error.body, dict) else {}
            detail = str(body.get("validation_errors") or body.get("detail") or "no detail")
            detail = shorten(detail.replace(self._connection.token, "…"), 300)
            cause = f"Could not {action}: HTTP {status} ({detail})."
            if status in (401, 403):
                fix = "Set LABEL_STUDIO_API_KEY to a current token from Account & Settings."
                raise AuditError(cause, place=self.url, fix=fix) from None
            if status == 429:
                busy = Busy(cause, place=self.url, fix=again)
                asked = httpx.Headers(error.headers).get("retry-after", "")
                busy.seconds = min(float(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0
                raise busy from None
            if status == 408 or status > 501:
                raise Unanswered(cause, place=self.url, fix=again) from None
            # A success that is not JSON is some proxy's page.
            if status >= 500 or status < 300:
                raise Unclear(cause, place=self.url, fix=again) from None
            fix = again if body else "Check that this is the address of a Label Studio."
            raise AuditError(cause, place=self.url, fix=fix) from None


def pause_after(error: Unclear, usual: float) -> float:
    return max(usual, error.seconds) if isinstance(error, Busy) else usual


def _project(project: Any) -> Project:
    return Project(
        project.id,
        project.created_at.isoformat(),
        project.description or "",
        project.label_config or "",
        project.expert_instruction or "",
        project.title or "",
        getattr(project, "task_number", None) or 0,
    )
