"""Planning one benchmark's sample, from its ratings so far or from guesses."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from qa_audit.audit.results import default_metric
from qa_audit.model.errors import InputError
from qa_audit.model.outcomes.results import BenchmarkResult
from qa_audit.model.scale import Scale
from qa_audit.model.suspects import STRATA
from qa_audit.sampling.draw import sample_size
from qa_audit.stats.distances import Metric
from qa_audit.stats.planning import ExpectedWidths, RaterModel, items_needed
from qa_audit.stats.suspects_planning import PlannedStratum, SuspectsWidths, flawed_shares

_GUESSED_ALPHA = 0.5
# The numbers of raters that a plan compares, unless the user gives one.
_COMPARED_RATERS = (1, 2, 3, 5)
# A plan lists every vector of label counts that an item can show. More would take too long.
_MOST_VECTORS = 5000
# Fewer rated items say less than a cautious guess does.
_FEWEST_ITEMS_TO_LEARN_FROM = 10
# The sample that the 250-or-10% rule takes from a large benchmark.
_LARGE_BENCHMARK_SAMPLE = 250


@dataclass(frozen=True)
class Outlook:
    """The widths that a sample of some size is expected to give."""

    items: int
    raters: int
    proportion_width: float | None
    alpha_width: float | None


@dataclass(frozen=True)
class Need:
    """The number of items that give the wanted widths, with this many raters for each."""

    raters: int
    # None if no number of items is enough.
    items_for_proportions: int | None
    items_for_alpha: int | None
    # The items that are enough for both, and the number of ratings that they need.
    items: int | None
    ratings: int | None
    exceeds_population: bool


@dataclass(frozen=True)
class SuspectsOutlook:
    """What a sample of suspects is expected to find, beside a random sample of its size."""

    # The assumed flawed share of each stratum, and whether it comes from `ratings` or a `default`.
    flawed: dict[str, float]
    flawed_from: str
    flaws: float
    flaws_at_random: float
    proportion_width_at_random: float | None


@dataclass(frozen=True)
class BenchmarkPlan:
    """What is assumed about one benchmark, and the sample sizes that follow from it."""

    name: str | None
    population: int | None
    shares: dict[str, float]
    alpha: float
    # Where each assumption comes from: given, ratings or default.
    shares_from: str
    alpha_from: str
    # The share of items that get more than one rater, if not all of them do.
    overlap: float | None
    # What the 250-or-10% rule gives, and what the sample that was drawn gives.
    rule: Outlook
    sample: Outlook | None
    needs: tuple[Need, ...]
    suspects: SuspectsOutlook | None = None


@dataclass(frozen=True)
class Planner:
    """The user's wishes and guesses, which are the same for every benchmark."""

    scale: Scale
    seed: int
    width: float
    alpha_width: float
    shares: tuple[float, ...]
    alpha: float | None
    raters: int | None

    @property
    def metric(self) -> Metric:
        return Metric(default_metric(self.scale), self.scale.values)

    def plan(
        self,
        so_far: BenchmarkResult | None,
        population: int | None,
        usual_raters: int,
        overlap: float | None,
        suspects_strata: Mapping[str, Mapping[str, int]] | None = None,
    ) -> BenchmarkPlan:
        """Plan one benchmark.

        `so_far` has the results of its ratings, if it is in a workspace. `suspects_strata` are
        those of its manifest, if its sample favours suspects.
        """
        shares, shares_from = self._assumed_shares(so_far)
        alpha, alpha_from = self._assumed_alpha(so_far)
        model = RaterModel(shares, alpha, self.metric)
        raters = self.raters or usual_raters
        widths = {
            number: model.expected_widths(number, self.seed, 1 if overlap is None else overlap)
            for number in self._rater_numbers(raters)
        }

        sampled_items = (so_far.sampled or so_far.items) if so_far else 0
        suspects = None
        if so_far and suspects_strata:
            strata, flawed_from = _planned_strata(suspects_strata, so_far, 1 - shares[-1])
            weighted = {n: SuspectsWidths.of(widths[n], list(strata.values())) for n in widths}
            suspects = SuspectsOutlook(
                flawed={name: stratum.flawed for name, stratum in strata.items()},
                flawed_from=flawed_from,
                flaws=weighted[raters].expected_flaws(sampled_items),
                flaws_at_random=(1 - shares[-1]) * sampled_items,
                proportion_width_at_random=widths[raters].of_proportions(sampled_items),
            )
            widths = dict(weighted)

        def outlook(items: int) -> Outlook:
            expected = widths[raters]
            return Outlook(items, raters, expected.of_proportions(items), expected.of_alpha(items))

        return BenchmarkPlan(
            name=so_far.name if so_far else None,
            population=population,
            shares=dict(zip(self.scale.labels, shares, strict=True)),
            alpha=alpha,
            shares_from=shares_from,
            alpha_from=alpha_from,
            overlap=overlap,
            rule=outlook(sample_size(population) if population else _LARGE_BENCHMARK_SAMPLE),
            sample=outlook(sampled_items) if sampled_items else None,
            needs=tuple(self._need(number, widths[number], population) for number in widths),
            suspects=suspects,
        )

    def _rater_numbers(self, raters: int) -> list[int]:
        """Return the numbers of raters to plan for: this one, and maybe others to compare."""
        if not self._can_plan_for(raters):
            raise InputError(
                f"{raters} raters for each item are too many to plan for on this scale.",
                fix="Give fewer with --raters. The plan will still be enough, because more raters "
                "never widen the intervals.",
            )
        if self.raters:
            return [raters]
        return sorted({raters, *filter(self._can_plan_for, _COMPARED_RATERS)})

    def _can_plan_for(self, raters: int) -> bool:
        return math.comb(raters + len(self.scale.labels) - 1, raters) <= _MOST_VECTORS

    def _assumed_shares(self, so_far: BenchmarkResult | None) -> tuple[tuple[float, ...], str]:
        """Return the labels' shares, and where they come from."""
        if self.shares:
            return self.shares, "given"
        if so_far and so_far.items >= _FEWEST_ITEMS_TO_LEARN_FROM:
            # Each label gets half an item more, because one that is unused so far may still occur.
            counts = [
                (share.value or 0) * so_far.items + 0.5 for share in so_far.proportions.values()
            ]
            return tuple(count / sum(counts) for count in counts), "ratings"
        # The best label gets one half, which is the share with the widest interval.
        other_labels = len(self.scale.labels) - 1
        other_shares = [0.5 / other_labels] * other_labels
        return (*other_shares, 0.5), "default"

    def _assumed_alpha(self, so_far: BenchmarkResult | None) -> tuple[float, str]:
        """Return alpha, and where it comes from."""
        if self.alpha is not None:
            return self.alpha, "given"
        if (
            so_far
            and so_far.pairable_items >= _FEWEST_ITEMS_TO_LEARN_FROM
            and so_far.alpha.value is not None
        ):
            # Perfect agreement so far would promise an interval with no width.
            highest_alpha = 1 - 1 / so_far.pairable_items
            return min(max(so_far.alpha.value, 0.0), highest_alpha), "ratings"
        return _GUESSED_ALPHA, "default"

    def _need(self, raters: int, widths: ExpectedWidths, population: int | None) -> Need:
        for_shares = items_needed(widths.of_proportions, self.width)
        for_alpha = items_needed(widths.of_alpha, self.alpha_width)
        larger = max(for_shares or 0, for_alpha or 0)
        can_reach_both = bool(for_shares and for_alpha)
        return Need(
            raters=raters,
            items_for_proportions=for_shares,
            items_for_alpha=for_alpha,
            items=larger if can_reach_both else None,
            ratings=round(larger * widths.ratings_per_item) if can_reach_both else None,
            exceeds_population=bool(population and larger > population),
        )


def _planned_strata(
    strata: Mapping[str, Mapping[str, int]], so_far: BenchmarkResult, flawed_share: float
) -> tuple[dict[str, PlannedStratum], str]:
    """Return the strata of a sample of suspects, and where their flawed shares come from."""
    names = [name for name in STRATA if name in strata]
    rated = so_far.suspects.strata if so_far.suspects else ()
    known = None
    if rated and all(stratum.items >= _FEWEST_ITEMS_TO_LEARN_FROM for stratum in rated):
        # Each stratum gets half a flaw more, because one without any so far may still have some.
        known = [((s.flawed.value or 0) * s.items + 0.5) / (s.items + 1) for s in rated]
    shares = flawed_shares([strata[name]["population"] for name in names], flawed_share, known)
    planned = {
        name: PlannedStratum(strata[name]["population"], strata[name]["items"], share)
        for name, share in zip(names, shares, strict=True)
    }
    return planned, "ratings" if known else "default"
