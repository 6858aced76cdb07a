"""The records of a ranking by suspicion, and of a sample that draws more from its top."""

from dataclasses import dataclass, field

from qa_audit.model.outcomes.estimate import Estimate

# The ranking is cut into these strata. The first two take these shares of the benchmark.
STRATA = ("top", "next", "rest")
STRATUM_SHARES = (0.05, 0.15)
STRATUM_TITLES = {"top": "Top 5%", "next": "Next 15%", "rest": "The rest"}
# The share of the sample that each stratum gets.
DEFAULT_ALLOCATION = (0.3, 0.25, 0.45)
# In exported ratings: how many of the benchmark's items an item stands for.
WEIGHT_COLUMN = "design_weight"


@dataclass(frozen=True)
class Suspect:
    """A row of a benchmark, and how strongly a signal speaks against it."""

    row: int
    score: float
    # The option or the answer that the models prefer to the key, if they prefer one.
    suggested: str | None = None
    # The text of that option.
    suggested_text: str | None = None


@dataclass(frozen=True)
class Signal:
    """How suspect each row is. A row that it says nothing about is not listed."""

    # What a score is, as words that follow "ranked by".
    description: str
    # The worst first.
    suspects: tuple[Suspect, ...]
    # The benchmark's own columns that hold the signal, or may give it away.
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ranking:
    """The rows of the first two strata, as samples/<benchmark>/suspects.json stores them."""

    signal: str
    # The files that the signal was read from, and what identifies the content that was ranked.
    results: list[str]
    source: dict[str, str | None]
    where: list[str]
    top: list[int]
    next: list[int]
    columns: list[str] = field(default_factory=list)

    def stratum_by_row(self) -> dict[int, str]:
        """Return the stratum of each row that is not in the last one."""
        return dict.fromkeys(self.top, STRATA[0]) | dict.fromkeys(self.next, STRATA[1])


@dataclass(frozen=True)
class StratumResult:
    name: str
    population: int
    # The rated items, and the share of their ratings that report a flaw.
    items: int
    flawed: Estimate
    # The estimated share of all the benchmark's flaws that is in this stratum.
    share_of_flaws: float | None


@dataclass(frozen=True)
class SignalQuality:
    """How well the signal by which a sample was drawn has found flaws."""

    signal: str
    strata: tuple[StratumResult, ...]
    # The flawed items among the rated ones, and in a random sample of as many, on average. An item
    # counts by the share of its raters who reported a flaw.
    found: float
    found_at_random: float | None
