"""Choosing the generator that the flags ask for."""

from dataclasses import dataclass

from qa_audit.inference.generation.base import Generator
from qa_audit.inference.generation.endpoint import EndpointGenerator, Limits
from qa_audit.inference.generation.local import LocalGenerator
from qa_audit.model.errors import InputError

_MOST_AT_ONCE = 64


@dataclass(frozen=True)
class GeneratorFlags:
    model: str
    endpoint: str | None
    concurrency: int
    timeout: float
    max_tokens: int | None
    fresh: bool

    def __post_init__(self) -> None:
        if not 1 <= self.concurrency <= _MOST_AT_ONCE:
            raise InputError(
                f"--concurrency cannot be {self.concurrency}.", fix=f"Give 1 to {_MOST_AT_ONCE}."
            )
        for flag, value in (("--timeout", self.timeout), ("--max-tokens", self.max_tokens)):
            if value is not None and not 0 < value < 1e6:
                raise InputError(f"{flag} cannot be {value}.", fix="Give a number above 0.")

    def open(self) -> Generator:
        if self.endpoint is None:
            return LocalGenerator(self.model, fresh=self.fresh)
        limits = Limits(self.concurrency, self.timeout)
        return EndpointGenerator(self.endpoint, self.model, limits, fresh=self.fresh)
