"""What every way of generating text provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from qa_audit.inference.cache import cached

# The reasons why a prompt has no reply. Each ends the phrase "2 items ...".
TOO_LONG = "too long for the model"
NO_REPLY = "with no reply from the endpoint"
MALFORMED = "with a malformed reply"
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Request:
    max_tokens: int
    # With a seed the reply is sampled. Without one it is the likeliest.
    seed: int | None = None
    watermark_key: int | None = None
    # Whether a model that only continues text, and does not chat, is stopped at the line's end.
    one_line: bool = True


@dataclass(frozen=True)
class Reply:
    text: str = ""
    # Why there is no text, or None if there is.
    gap: str | None = None
    # Whether the model had not finished at `max_tokens`.
    is_cut_off: bool = False
    # What an endpoint says that it ran.
    revision: str | None = None


class Generator(ABC):
    name: str
    revision: str | None
    can_watermark = False

    def __init__(self, *, fresh: bool) -> None:
        self._fresh = fresh

    def replies(self, prompts: Sequence[str], request: Request) -> list[Reply]:
        """Return a reply to each prompt. A gap is not cached, so the next run tries it again."""

        def compute(missing: Sequence[str]) -> Iterator[tuple[int, Any, bool]]:
            for position, reply in self._generate(missing, request):
                yield position, asdict(reply), reply.gap is None

        settings = [self._identity(), asdict(request)]
        replies = [Reply(**each) for each in cached(settings, prompts, compute, fresh=self._fresh)]
        reported = {*(reply.revision for reply in replies), *(self.revision or "").split(", ")}
        self.revision = ", ".join(sorted(filter(None, reported))) or None
        return [replace(reply, text=_THINKING.sub("", reply.text).strip()) for reply in replies]

    def excess_tokens(self, prompt: str, request: Request) -> int:
        """Return by how much a prompt and its reply exceed the context, if that is known."""
        return 0

    @abstractmethod
    def _identity(self) -> object:
        """Return a JSON value that tells this model from any other."""

    @abstractmethod
    def _generate(self, prompts: Sequence[str], request: Request) -> Iterator[tuple[int, Reply]]:
        """Yield each prompt's position and reply, in any order."""
