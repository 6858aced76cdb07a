"""Arguments that several steps share."""

from collections.abc import Sequence
from pathlib import Path

from qa_audit.model.errors import InputError, listing
from qa_audit.workspace.config import Config


def several(values: str | Path | Sequence[str | Path]) -> tuple[str, ...]:
    """One value or many. Unguarded, a lone string would be taken for its characters."""
    return (str(values),) if isinstance(values, str | Path) else tuple(map(str, values))


def check_choice(flag: str, value: str | None, known: Sequence[str]) -> None:
    if value is not None and value not in known:
        raise InputError(f"There is no {flag} {value}.", fix=f"Use {listing(known)}.")


def chosen_benchmarks(config: Config, names: str | Sequence[str]) -> list[str]:
    """The benchmarks that were named, or all of them."""
    unknown = [name for name in several(names) if name not in config.benchmarks]
    if unknown:
        raise InputError(
            f"The workspace has no benchmark {listing(unknown)}.",
            fix=f"It has {listing(config.benchmarks, 30) or 'none'}.",
        )
    if not config.benchmarks:
        raise InputError("The workspace has no benchmarks.", fix="Run `qa-audit sample FILE`.")
    return list(dict.fromkeys(several(names) or config.benchmarks))
