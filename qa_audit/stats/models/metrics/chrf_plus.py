"""chrF+, which adds single words to chrF."""

from qa_audit.stats.models.metrics.chrf import Ngrams
from qa_audit.stats.models.metrics.chrf_plus_plus import ChrfPlusPlus


class ChrfPlus(ChrfPlusPlus):
    """chrF++ without its pairs of words (Popović 2017)."""

    name = "chrf+"
    title = "chrF+"

    def ngrams(self, text: str) -> list[Ngrams]:
        return super().ngrams(text)[:-1]
