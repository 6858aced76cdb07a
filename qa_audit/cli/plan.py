"""The `plan` command: its flags, and how its result is printed."""

import shlex
from typing import TYPE_CHECKING, Annotated

from typer import Option

import qa_audit
from qa_audit.cli.options import Benchmarks, Json, WorkspaceDir, numbers
from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import run, say
from qa_audit.model.errors import count
from qa_audit.model.suspects import STRATUM_TITLES
from qa_audit.report.numbers import WHOLE

if TYPE_CHECKING:
    from qa_audit.audit.planner import BenchmarkPlan, Need, Outlook
    from qa_audit.steps.plan import PlanResult

_GUESS_PANEL = "Guesses to use in place of the ratings so far"
_SOURCES = {"given": "your guess", "ratings": "the ratings so far", "default": "a default guess"}


def plan(
    benchmarks: Benchmarks = None,
    width: Annotated[
        float,
        Option(metavar="W", help="The wanted width of each label's interval. 0.1 means ±5 points."),
    ] = 0.1,
    alpha_width: Annotated[
        float, Option(metavar="W", help="The wanted width of alpha's interval. 0.2 means ±0.1.")
    ] = 0.2,
    raters: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Plan for N raters on each item. By default, several numbers are compared.",
        ),
    ] = None,
    shares: Annotated[
        str | None,
        Option(
            metavar="A,B,C",
            help="The share that you expect for each label, worst first.",
            rich_help_panel=_GUESS_PANEL,
        ),
    ] = None,
    alpha: Annotated[
        float | None,
        Option(
            metavar="A", help="The agreement (alpha) that you expect.", rich_help_panel=_GUESS_PANEL
        ),
    ] = None,
    population: Annotated[
        int | None,
        Option(
            metavar="N", help="The number of items in the benchmark.", rich_help_panel=_GUESS_PANEL
        ),
    ] = None,
    workspace: WorkspaceDir = None,
    json: Json = False,
) -> None:
    """Say how many items and raters give intervals of a wanted width."""
    run(
        lambda: qa_audit.plan(
            benchmarks or (),
            width=width,
            alpha_width=alpha_width,
            shares=numbers("--shares", shares),
            alpha=alpha,
            raters=raters,
            population=population,
            workspace=workspace,
        ),
        _show,
        json,
    )


def _show(result: "PlanResult") -> None:
    say(
        f"The aim is 95% intervals of ±{50 * result.width:g} points for the label shares and "
        f"±{result.alpha_width / 2:g} for alpha."
    )
    for benchmark in result.benchmarks:
        _show_assumptions(benchmark)
        _show_sample_sizes(benchmark)
        _show_suspects(benchmark)
        _suggest_larger_sample(benchmark)
    say("\nThese are expected widths. About half of all audits get wider intervals.", "dim")


def _show_assumptions(plan: "BenchmarkPlan") -> None:
    size = count(plan.population, "item") if plan.population else "over 2,500 items"
    heading = f"{plan.name} ({size})" if plan.name else f"A benchmark of {size}"
    say(f"\n{heading}", "bold")
    shares = ", ".join(f"{label} {share:.0%}" for label, share in plan.shares.items())
    say(
        f"This assumes the shares {shares} (from {_SOURCES[plan.shares_from]}) and an alpha of "
        f"{plan.alpha:.2f} (from {_SOURCES[plan.alpha_from]})."
    )
    if plan.overlap is not None:
        say(f"Only {100 * plan.overlap:g}% of the items get more than one rater.")


def _show_sample_sizes(plan: "BenchmarkPlan") -> None:
    say(f"The 250-or-10% rule gives {_describe_outlook(plan.rule)}")
    if plan.sample and plan.sample != plan.rule:
        say(f"The sample has {_describe_outlook(plan.sample)}")
    print_table(
        ["Raters", "Items for shares", "For alpha", "For both", "Ratings", ""],
        [_table_row(need) for need in plan.needs],
        left=(5,),
    )


def _show_suspects(plan: "BenchmarkPlan") -> None:
    suspects = plan.suspects
    if suspects is None:
        return
    shares = ", ".join(
        f"{STRATUM_TITLES[name].lower()} {share:.0%}" for name, share in suspects.flawed.items()
    )
    source = "the ratings so far"
    if suspects.flawed_from == "default":
        source = "a guess that the signal is as good as 14 models were on MMLU"
    say(
        f"The sample favours suspects. It should find about {suspects.flaws:.0f} flawed items, "
        f"where a random one would find {suspects.flaws_at_random:.0f} and give "
        f"±{50 * (suspects.proportion_width_at_random or 0):.1f} points for the shares. This "
        f"assumes these flawed shares: {shares} (from {source})."
    )


def _describe_outlook(outlook: "Outlook") -> str:
    shares = "no interval for the shares"
    if outlook.proportion_width is not None:
        shares = f"±{50 * outlook.proportion_width:.1f} points for the shares"
    alpha = "no interval for alpha"
    if outlook.alpha_width is not None:
        alpha = f"±{outlook.alpha_width / 2:.2f} for alpha"
    return (
        f"{count(outlook.items, 'item')} with {count(outlook.raters, 'rater')}. "
        f"Expect {shares} and {alpha}."
    )


def _table_row(need: "Need") -> list[object]:
    totals = (need.items_for_proportions, need.items_for_alpha, need.items, need.ratings)
    remark = "more than there are" if need.exceeds_population else ""
    return [need.raters, *map(WHOLE.number, totals), remark]


def _suggest_larger_sample(plan: "BenchmarkPlan") -> None:
    need = next(need for need in plan.needs if need.raters == plan.rule.raters)
    items = min(need.items or need.items_for_proportions or 0, plan.population or 0)
    if plan.name and plan.sample and items > plan.sample.items:
        say(
            f"To enlarge the sample, run `qa-audit sample {shlex.quote(plan.name)} --n {items}` "
            "and then `qa-audit push`."
        )
