"""The record of what `sample` stored, and the error that holds it if some sources failed."""

from dataclasses import dataclass, field
from typing import Any

from qa_audit.model.errors import AuditError, InputError, listing
from qa_audit.model.outcomes.record import Record


@dataclass(frozen=True)
class SampledBenchmark:
    """One benchmark's sample, as `sample` stored it."""

    name: str
    population: int
    items: int
    # The source's rows that were drawn, numbered from 0.
    rows: tuple[int, ...]
    # One of: new, unchanged, updated (the same items with another manifest), extended, replaced.
    change: str
    view: dict[str, Any]
    # True if the user must still say how the answer keys point to the options.
    needs_keys: bool
    language: str | None = None
    pilot: bool = False
    # The name of the benchmarks that were drawn together with this one.
    parallel_set: str | None = None
    # Of a sample of suspects: what ranked them, and each stratum's `population` and `items`.
    signal: str | None = None
    suspects: dict[str, dict[str, int]] = field(default_factory=dict)
    # "spans" or "questions" if the benchmark is to be built.
    task: str | None = None


@dataclass(frozen=True)
class FailedSource:
    """A source that could not be sampled, and the parts of its error."""

    # The benchmark's name, or what was typed if the source was not found.
    name: str
    cause: str
    place: str | None
    fix: str | None
    suggestions: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class SampleResult(Record):
    """What `sample` stored."""

    benchmarks: tuple[SampledBenchmark, ...]
    failed: tuple[FailedSource, ...] = ()


def sampling_error(
    stored: tuple[SampledBenchmark, ...], errors: dict[str, AuditError]
) -> AuditError:
    """Return one error that names each failed source, and holds what was stored."""
    total = len(stored) + len(errors)
    failed = tuple(
        FailedSource(
            source,
            error.cause,
            error.place,
            error.fix,
            tuple(tuple(suggestion.arguments) for suggestion in error.suggestions),
        )
        for source, error in errors.items()
    )
    if total == 1:
        (failure,) = errors.values()
    else:
        lines = [f"{len(errors)} of {total} sources could not be sampled."]
        for source, error in errors.items():
            message = str(error) if error.place == source else f"{source}: {error}"
            lines.append("- " + message.replace("\n", "\n  "))
        kept = (
            f"These are stored: {listing((benchmark.name for benchmark in stored), total)}. "
            if stored
            else ""
        )
        is_input = all(isinstance(error, InputError) for error in errors.values())
        failure = (InputError if is_input else AuditError)(
            "\n".join(lines), fix=f"{kept}Run `qa-audit sample` again for each source that failed."
        )
        failure.result = SampleResult(stored, failed)
    return failure
