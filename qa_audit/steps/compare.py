"""`compare`: the difference between two benchmarks in the share of each label."""

from pathlib import Path

from qa_audit.audit.comparison import compare_audits
from qa_audit.audit.load import stored_audit
from qa_audit.audit.results import current_parameters, current_results, scale_for
from qa_audit.model.errors import InputError
from qa_audit.model.notices import note
from qa_audit.model.outcomes.across import Comparison
from qa_audit.model.python_messages import python_api
from qa_audit.workspace.analysis import stored_results, write_results
from qa_audit.workspace.config import read_config
from qa_audit.workspace.editing import record_comparison
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.selection import chosen_benchmarks


@python_api
def compare(first: str, second: str, *, workspace: str | Path | None = None) -> Comparison:
    """Give the second benchmark's share of each label minus the first's, with an interval.

    Benchmarks with the same items, such as parallel ones, are compared item by item. The
    comparison is remembered in qa-audit.toml, so `export` writes it and `verify` checks it.

    Args:
        first: The name of the benchmark to compare with.
        second: The name of the other benchmark.
        workspace: The workspace's folder. By default, it is found from the current folder.

    Returns:
        Each label's difference, with its 95% interval and p-value, and whether it is paired.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.compare("reading", "science-quiz")
        >>> result.paired, list(result.differences)
        (False, ['IC', 'F', 'OK'])
    """
    space = Workspace.open(workspace)
    with space.locked():
        config = read_config(space)
        names = chosen_benchmarks(config, [first, second])
        if len(names) == 1:
            raise InputError(f"You named {first} twice.", fix="Name two different benchmarks.")
        scale = scale_for(config, current_parameters(space, config))
        audits = [stored_audit(space, config, name, scale) for name in names]
        for name, audit in zip(names, audits, strict=True):
            if not audit.entries:
                raise InputError(
                    f"There are no ratings of {name} yet.",
                    fix="Run `qa-audit pull` or `qa-audit import` first.",
                )
        comparison = compare_audits(*audits)
        if any(config.benchmarks[name].pilot for name in names):
            note("A comparison with a pilot is not remembered, because pilots are not exported.")
        else:
            record_comparison(space, first, second)
            if stored_results(space):
                write_results(space, current_results(space, read_config(space))[0])
    return comparison
