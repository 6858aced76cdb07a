"""Generating text through an OpenAI-compatible /v1/chat/completions."""

import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from threading import Event
from typing import Any

import httpx

from qa_audit.inference.generation.base import (
    MALFORMED,
    NO_REPLY,
    TOO_LONG,
    Generator,
    Reply,
    Request,
)
from qa_audit.model.errors import AuditError, InputError, count, shorten
from qa_audit.model.notices import note, progress

KEY_VARIABLE = "QA_AUDIT_API_KEY"
# The seconds to wait before each new try.
PAUSES = (1.0, 4.0, 15.0)
_LONGEST_PAUSE = 60
_LARGEST_REPLY = 10_000_000
# After this many prompts in a row have failed every try, the endpoint is taken to be down.
_MOST_FAILURES = 4
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ABOUT_LENGTH = re.compile(r"context|too long|too many tokens|maximum.{0,30}(length|tokens)", re.I)


@dataclass(frozen=True)
class Limits:
    concurrency: int = 4
    # For one try at one prompt.
    seconds: float = 120


class _TryFailedError(Exception):
    """Another try may succeed."""

    def __init__(self, reason: str, pause: float = 0) -> None:
        super().__init__(reason)
        self.pause = pause


class EndpointGenerator(Generator):
    def __init__(self, address: str, model: str, limits: Limits, *, fresh: bool) -> None:
        super().__init__(fresh=fresh)
        self.name, self.revision = model, None
        self._url = _completions_url(address)
        self._limits = limits
        self._key = _key_for(self._url)
        self._last_failure = ""

    def _identity(self) -> object:
        return ["endpoint", str(self._url), self.name]

    def _generate(self, prompts: Sequence[str], request: Request) -> Iterator[tuple[int, Reply]]:
        note(f"Sending {count(len(prompts), 'prompt')}, with your text in them, to {self._url}")
        progress(f"Asking {self.name}")
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        timeout = httpx.Timeout(self._limits.seconds, connect=min(10, self._limits.seconds))
        has_stopped = Event()
        failures = 0
        with httpx.Client(
            headers=headers, timeout=timeout, trust_env=self._url.host not in _LOOPBACK
        ) as client:
            pool = ThreadPoolExecutor(self._limits.concurrency)
            jobs = {
                pool.submit(self._ask, client, prompt, request, has_stopped): position
                for position, prompt in enumerate(prompts)
            }
            try:
                for job in as_completed(jobs):
                    reply = job.result()
                    failures = failures + 1 if reply.gap == NO_REPLY else 0
                    if failures == _MOST_FAILURES or (
                        failures == len(prompts) and not self.revision
                    ):
                        raise self._down_error()
                    yield jobs[job], reply
            finally:
                has_stopped.set()
                pool.shutdown(wait=False, cancel_futures=True)

    def _down_error(self) -> AuditError:
        return AuditError(
            f"The endpoint keeps failing: {self._last_failure}. Earlier replies are cached.",
            place=self._url,
            fix="Check that it is running, and run this command again. If it is only slow, raise "
            "--timeout or lower --concurrency.",
        )

    def _ask(
        self, client: httpx.Client, prompt: str, request: Request, has_stopped: Event
    ) -> Reply:
        body: dict[str, Any] = {
            "model": self.name,
            "messages": [{"role": "user", "content": prompt.encode(errors="replace").decode()}],
            "max_tokens": request.max_tokens,
            "temperature": 0 if request.seed is None else 1,
            "stream": False,
        }
        if request.seed is not None:
            body["seed"] = request.seed
        for pause in (*PAUSES, 0):
            try:
                return self._try_once(client, body)
            except _TryFailedError as failure:
                self._last_failure = str(failure)
                if pause and has_stopped.wait(min(_LONGEST_PAUSE, max(pause, failure.pause))):
                    break
        return Reply(gap=NO_REPLY)

    def _try_once(self, client: httpx.Client, body: dict[str, Any]) -> Reply:
        too_slow = _TryFailedError(f"it did not answer within {self._limits.seconds:g} seconds")
        deadline = time.monotonic() + self._limits.seconds
        content = bytearray()
        try:
            with client.stream("POST", self._url, json=body) as response:
                # A server that sends a byte now and then never trips the client's own timeout.
                for piece in response.iter_bytes():
                    content += piece
                    if time.monotonic() > deadline:
                        raise too_slow
                    if len(content) > _LARGEST_REPLY:
                        return Reply(gap=MALFORMED)
        except httpx.TimeoutException:
            raise too_slow from None
        except httpx.HTTPError as error:
            raise _TryFailedError(self._printable(str(error))) from None
        if response.is_success:
            return _read_reply(bytes(content))
        return self._read_refusal(response, content.decode(errors="replace"))

    def _read_refusal(self, response: httpx.Response, text: str) -> Reply:
        status = response.status_code
        reason = f"it answered {status} ({self._printable(text)})"
        if status == 413 or (status in (400, 422) and _ABOUT_LENGTH.search(text)):
            return Reply(gap=TOO_LONG)
        if status in (408, 409, 429) or status >= 500:
            wait = response.headers.get("retry-after", "")
            raise _TryFailedError(reason, int(wait) if wait.isdecimal() else 0)
        if status == 400 and "content_filter" in text:
            return Reply(gap=MALFORMED)
        fix = "Check --endpoint, and that it serves the model that you gave as --model."
        if status in (401, 403):
            fix = f"Put a valid key into the environment variable {KEY_VARIABLE}."
        raise InputError(f"The endpoint refused the request: {reason}.", place=self._url, fix=fix)

    def _printable(self, text: str) -> str:
        """A server may quote the key that it refuses."""
        without_key = text.replace(self._key, "…") if self._key else text
        return shorten(" ".join(without_key.split()), 200)


def _read_reply(content: bytes) -> Reply:
    try:
        answer = json.loads(content)
        choice = answer["choices"][0]
        text = choice["message"]["content"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return Reply(gap=MALFORMED)
    if not isinstance(text, str):
        return Reply(gap=MALFORMED)
    versions = (answer.get("model"), answer.get("system_fingerprint"))
    revision = " ".join(shorten(str(each), 80) for each in versions if each) or None
    return Reply(text, is_cut_off=choice.get("finish_reason") == "length", revision=revision)


def _completions_url(address: str) -> httpx.URL:
    fix = f"Give an address such as http://localhost:8000/v1, and put any key in {KEY_VARIABLE}."
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        raise InputError("--endpoint is not an address.", fix=fix) from None
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("--endpoint must begin with http:// or https://.", fix=fix)
    if url.userinfo or url.query:
        raise InputError("--endpoint holds a password or a query, which may be secret.", fix=fix)
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return url.copy_with(path=f"{path}/chat/completions")


def _key_for(url: httpx.URL) -> str:
    """OpenAI's own variable is never sent to anyone else."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key and url.host == "api.openai.com":
        key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("The key has a character that no key has.", fix=f"Check {KEY_VARIABLE}.")
    return key
