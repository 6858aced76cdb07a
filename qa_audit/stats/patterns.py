"""Items reduced to what the statistics depend on: how many show each vector of label counts."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float64]
Integers = npt.NDArray[np.int64]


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
        base, labels = int(counts.max(initial=0)) + 1, counts.shape[1]
        if base**labels < 2**62:
            # One integer per row sorts in the same order as the rows, and far faster.
            places = base ** np.arange(labels - 1, -1, -1, dtype=np.int64)
            keys, weights = np.unique(counts @ places, return_counts=True)
            vectors = keys[:, None] // places % base
        else:
            vectors, weights = np.unique(counts, axis=0, return_counts=True)
        rated = vectors.sum(axis=1) > 0
        return cls(vectors[rated].astype(float), weights[rated].astype(float))

    @property
    def items(self) -> int:
        return int(self.weights.sum())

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
