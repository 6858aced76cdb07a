"""What a private table says about the raters, as totals in which nobody can be picked out."""

from dataclasses import dataclass, field

# How the study was run. A value that every rater shares may be reported, however few they are.
CONDUCT = ("recruitment", "pay", "consent", "ethics_review")


@dataclass(frozen=True)
class Total:
    """The values in one column."""

    # The number of raters with each value that several share.
    counts: dict[str, int] = field(default_factory=dict)
    # The raters whose value is not reported, because nobody else has it.
    withheld: int = 0
    # Of a column of numbers: the mean, and the number of raters that it is of.
    mean: float | None = None
    in_mean: int = 0

    @property
    def known(self) -> int:
        return sum(self.counts.values()) + self.withheld + self.in_mean


@dataclass(frozen=True)
class RaterFacts:
    """projects/.raters.json"""

    # A hash of the names of the audit's raters at the time.
    raters_hash: str
    totals: dict[str, Total]
