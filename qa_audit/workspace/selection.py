"""Chooses which of a workspace's benchmarks a command works on."""

from collections.abc import Sequence

from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError, command_line, listing
from qa_audit.model.languages import same_language
from qa_audit.workspace.config import Config


def chosen_benchmarks(config: Config, names: str | Sequence[str]) -> list[str]:
    """Return the audited benchmarks that the user named, or all of them if none was named."""
    chosen = chosen_of_any_task(config, names)
    audited = [name for name in chosen if not config.benchmarks[name].task]
    if audited != chosen and (as_tuple(names) or not audited):
        raise not_audited_error(config, next(name for name in chosen if name not in audited))
    return audited


def not_audited_error(config: Config, name: str, subject: str = "This command") -> InputError:
    fix = "`qa-audit coverage` counts the values that people have checked."
    if name in config.being_built:
        fix = (
            f"`{command_line(['qa-audit', 'build', name])}` writes the finished benchmark, and "
            "`qa-audit sample` can then audit that."
        )
    return InputError(
        f"{subject} does not apply to {name}, which has the task {config.benchmarks[name].task}. "
        "It is for audits, in which people give verdicts.",
        fix=fix,
    )


def chosen_of_any_task(config: Config, names: str | Sequence[str]) -> list[str]:
    """Return the benchmarks that the user named, or all of them if none was named."""
    unknown_names = [name for name in as_tuple(names) if name not in config.benchmarks]
    if unknown_names:
        if config.benchmarks:
            fix = f"It has {listing(config.benchmarks, 30)}. Choose from those."
        else:
            fix = "It has none yet. Run `qa-audit sample FILE` to add one."
        raise InputError(f"The workspace has no benchmark {listing(unknown_names)}.", fix=fix)
    if not config.benchmarks:
        raise InputError(
            "The workspace has no benchmarks.", fix="Run `qa-audit sample FILE` to add one."
        )
    return list(dict.fromkeys(as_tuple(names) or config.benchmarks))


def without_pilots(config: Config, names: str | Sequence[str]) -> list[str]:
    """Return the named benchmarks, which may not be pilots, or else all that are not pilots."""
    chosen = chosen_benchmarks(config, names)
    pilots = [name for name in chosen if config.benchmarks[name].pilot]
    if pilots and (as_tuple(names) or pilots == chosen):
        raise InputError(
            f"A pilot stays out of the results for a paper: {listing(pilots)}.",
            fix="Draw the main sample. To count a pilot after all, delete its `pilot = true` in "
            "qa-audit.toml.",
        )
    return [name for name in chosen if name not in pilots]


def benchmarks_in_language(config: Config, names: Sequence[str], language: str) -> list[str]:
    """Return those of the benchmarks that are in this language."""
    chosen = [name for name in names if same_language(config.language_of(name), language)]
    if not chosen:
        languages = dict.fromkeys(filter(None, map(config.language_of, names)))
        raise InputError(
            f"None of these benchmarks is in the language {language}: {listing(names)}.",
            fix=f"Their languages are: {listing(languages, 60) or 'not stated'}. To state one, "
            "run `qa-audit sample BENCHMARK --language TAG`.",
        )
    return chosen
