"""The record of what `clean` changed in a benchmark, and of what is left."""

from dataclasses import dataclass, field

from qa_audit.model.outcomes.estimate import Estimate


@dataclass(frozen=True)
class Release:
    """What is known about the last copy of a benchmark that `clean` wrote."""

    source_items: int
    items: int
    corrected: int
    removed: int
    # Kept items that nobody rated or corrected, and those that were rated without a consensus.
    unaudited: int
    unresolved: int
    # For each label but the best: the uncorrected items in the copy that have that consensus, and
    # how many of the unaudited ones are expected to deserve it.
    known_flaws: dict[str, int]
    likely_flaws: dict[str, Estimate]
    # The two together, over all labels but the best.
    flaws_left: Estimate
    # A hash of the ratings, decisions and corrections that the copy was made from.
    basis: str
    # True if any of those have changed since.
    outdated: bool = False


@dataclass(frozen=True)
class Copies:
    """projects/<benchmark>/cleaned.json"""

    latest: Release
    # The SHA-256 of every copy that was written, by which `sample` recognises one.
    sha256: list[str] = field(default_factory=list)
