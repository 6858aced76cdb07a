"""Items reduced to what the statistics depend on: how many show each vector of label counts."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float64]
Integers = npt.NDArray[np.int64]


def distinct(counts: Integers) -> tuple[Floats, Integers]:
    """The distinct rows in order, and which of them each row is."""
    base, labels = int(counts.max(initial=0)) + 1, counts.shape[1]
    if base**labels >= 2**62:
        vectors, which = np.unique(counts, axis=0, return_inverse=True)
        return vectors.astype(float), which.ravel()
    # One integer per row sorts in the same order as the rows, and far faster.
    places = base ** np.arange(labels - 1, -1, -1, dtype=np.int64)
    packed = counts @ places
    keys = np.unique(packed)
    return (keys[:, None] // places % base).astype(float), np.searchsorted(keys, packed)


@dataclass(frozen=True, eq=False)
class Patterns:
    """Distinct vectors (one per row, a column per label), sorted, with their item counts.

    Three raters and three labels allow ten vectors, however many items there are. Sorting
    them makes every interval independent of the order of the items.
    """

    vectors: Floats
    weights: Floats

    @classmethod
    def of(cls, counts: Integers) -> "Patterns":
        vectors, of_item = distinct(counts)
        weights = np.bincount(of_item, minlength=len(vectors))
        rated = vectors.sum(axis=1) > 0
        return cls(vectors[rated], weights[rated].astype(float))

    @property
    def items(self) -> int:
        return round(float(self.weights.sum()))

    @property
    def sizes(self) -> Floats:
        """The number of ratings in each vector."""
        return np.asarray(self.vectors.sum(axis=1))

    @property
    def totals(self) -> Floats:
        """The number of ratings with each label."""
        return self.weights @ self.vectors

    def pairable(self) -> "Patterns":
        """The items with two ratings or more: only they say anything about agreement."""
        keep = self.sizes >= 2
        return Patterns(self.vectors[keep], self.weights[keep])


def count_vectors(sizes: list[int], labels: int) -> Floats:
    """Every vector of label counts that an item with one of these numbers of ratings can show."""
    choices = (c for size in sizes for c in combinations_with_replacement(range(labels), size))
    return np.array([np.bincount(choice, minlength=labels) for choice in choices], dtype=float)
