"""`plan`: work out how many items and raters give intervals of a wanted width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qa_audit.audit.load import stored_audit
from qa_audit.audit.planner import BenchmarkPlan, Planner
from qa_audit.audit.results import results_of
from qa_audit.model.arguments import as_tuple
from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import progress
from qa_audit.model.outcomes.record import Record
from qa_audit.model.parameters import DEFAULT_SEED, IntervalMethod, Parameters
from qa_audit.model.python_messages import python_api
from qa_audit.model.scale import DEFAULT_SCALE, Scale
from qa_audit.workspace.config import Config, read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.selection import chosen_benchmarks

_USUAL_RATERS = 3


@dataclass(frozen=True)
class PlanResult(Record):
    """The wanted widths, and a plan for each benchmark."""

    width: float
    alpha_width: float
    metric: str
    benchmarks: tuple[BenchmarkPlan, ...]


@python_api
def plan(
    benchmarks: str | Sequence[str] = (),
    *,
    width: float = 0.1,
    alpha_width: float = 0.2,
    shares: Sequence[float] = (),
    alpha: float | None = None,
    raters: int | None = None,
    population: int | None = None,
    workspace: str | Path | None = None,
) -> PlanResult:
    """Work out how many items and raters give 95% intervals of a wanted width.

    Each benchmark is planned from its ratings so far, or else from guesses. No workspace is needed.

    Args:
        benchmarks: The benchmarks to plan for. By default, all of those in the workspace.
        width: The wanted width of each label's interval, from end to end. 0.1 is ±5 points.
        alpha_width: The wanted width of alpha's interval, from end to end.
        shares: Your guess at the labels' shares, worst first. They sum to 1 or to 100.
        alpha: Your guess at Krippendorff's alpha.
        raters: The number of raters for each item. By default, several numbers are compared.
        population: The number of items in the benchmark. If you give it and name no benchmark,
            the plan is for a new benchmark of this size.
        workspace: The workspace's folder. By default, it is looked for from the current folder.

    Returns:
        For each benchmark, the assumptions, the expected widths and the number of items needed.

    Example:
        >>> import qa_audit
        >>> result = qa_audit.plan(shares=(0.1, 0.2, 0.7), alpha=0.6, raters=3, population=5000)
        >>> need = result.benchmarks[0].needs[0]
        >>> need.items, need.ratings
        (228, 684)
    """
    names = as_tuple(benchmarks)
    space = Workspace.open(workspace) if workspace or names else Workspace.find(None)
    config = read_config(space) if space else None
    scale = config.scale if config else DEFAULT_SCALE
    _check_numbers(width, alpha_width, alpha, raters, population)
    planner = Planner(
        scale=scale,
        seed=config.seed if config else DEFAULT_SEED,
        width=width,
        alpha_width=alpha_width,
        shares=_normalise_shares(shares, scale),
        alpha=alpha,
        raters=raters,
    )
    if space and config and (names or (config.benchmarks and population is None)):
        plans = [
            _plan_stored_benchmark(planner, space, config, name, population)
            for name in chosen_benchmarks(config, benchmarks)
        ]
    else:
        plans = [planner.plan(None, population, _USUAL_RATERS, overlap=None)]
    return PlanResult(width, alpha_width, planner.metric.name, tuple(plans))


def _plan_stored_benchmark(
    planner: Planner, space: Workspace, config: Config, name: str, population: int | None
) -> BenchmarkPlan:
    progress(f"Planning {name}")
    # A plan needs only the estimates, so we skip the models and take the quickest interval.
    audit = replace(stored_audit(space, config, name, config.scale), model_scores=None)
    parameters = Parameters(planner.metric.name, ci=IntervalMethod.ANALYTIC.value)
    (so_far,) = results_of([audit], parameters).benchmarks
    team_size = len(config.team_of(name))
    if not team_size and so_far.items:
        team_size = round(so_far.ratings / so_far.items)
    design = config.design_of(name)
    usual_raters = design.raters(team_size or _USUAL_RATERS)
    strata = audit.sample.manifest.strata if audit.sample and audit.signal else {}
    return planner.plan(
        so_far, population or so_far.population, usual_raters, design.overlap, strata
    )


def _check_numbers(
    width: float,
    alpha_width: float,
    alpha: float | None,
    raters: int | None,
    population: int | None,
) -> None:
    if not 0 < width < 1:
        raise InputError(
            f"--width must be between 0 and 1, but it is {width}.",
            fix="Give a share, such as 0.1 for an interval that is ten points from end to end.",
        )
    if not 0 < alpha_width < 2:
        raise InputError(
            f"--alpha-width must be between 0 and 2, but it is {alpha_width}.",
            fix="Give the width of the whole interval, such as 0.2.",
        )
    if alpha is not None and not 0 <= alpha < 1:
        raise InputError(
            f"--alpha must be at least 0 and less than 1, but it is {alpha}.",
            fix="Give the agreement that you expect, such as 0.6.",
        )
    for flag, number in (("--raters", raters), ("--population", population)):
        if number is not None and number <= 0:
            raise InputError(f"{flag} cannot be {number}.", fix="Give 1 or more.")


def _normalise_shares(shares: Sequence[float], scale: Scale) -> tuple[float, ...]:
    """Check the guessed shares, and return them scaled to sum to 1."""
    if not shares:
        return ()
    total = sum(shares)
    is_whole = any(math.isclose(total, whole, rel_tol=0.02) for whole in (1, 100))
    if len(shares) != len(scale.labels) or not is_whole or min(shares) < 0 or max(shares) == total:
        raise InputError(
            f"--shares cannot be {listing(f'{share:g}' for share in shares)}.",
            fix=f"Give one share for each of {listing(scale.labels)}. They must sum to 1 or to "
            "100, and at least two must be above zero.",
        )
    return tuple(share / total for share in shares)
