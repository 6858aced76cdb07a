"""The order test (Oren et al. 2023): does a model prefer a file's own order of items?"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from qa_audit.inference.likelihoods import CausalModel
from qa_audit.model.errors import InputError, count
from qa_audit.model.items import Fields, digest
from qa_audit.model.measurements import ORDER, ContaminationMeasurement
from qa_audit.probes.subjects import Subject, main_field, text_in
from qa_audit.stats.probes.contamination import p_above_zero
from qa_audit.views.parts import parts_of

SEPARATOR = "\n\n"
_MOST_SHARDS = 50
_FEWEST_SHARDS = 5
_SMALLEST_SHARD = 3
_USUAL_SHARD = 5
# A file whose order is arbitrary is taken for an ordered one this often.
_ORDER_SIGNIFICANCE = 0.005


@dataclass(frozen=True)
class OrderTest:
    subject: Subject
    # For each shard: its items in the file's order, and then in each shuffled order.
    shards: list[list[list[str]]]

    @classmethod
    def of(
        cls, subject: Subject, field: str | None, shards: int | None, shuffles: int, seed: int
    ) -> "OrderTest":
        path = main_field(subject, field) if field else None
        texts = [
            text_in(row, path) if path else _whole_item(row, subject)
            for row in subject.rows.values()
        ]
        if shards is None:
            shards = max(_FEWEST_SHARDS, min(_MOST_SHARDS, len(texts) // _USUAL_SHARD))
        if shards < _FEWEST_SHARDS or len(texts) < shards * _SMALLEST_SHARD or shuffles < 1:
            raise InputError(
                f"The order test cannot be run on {count(len(texts), 'item')} with "
                f"{count(shards, 'shard')} and {count(shuffles, 'shuffle')}.",
                place=subject.name,
                fix=f"It needs at least {_FEWEST_SHARDS} shards of {_SMALLEST_SHARD} items, and "
                "one shuffle. Check --shards, --shuffles and --limit.",
            )
        bounds = [len(texts) * number // shards for number in range(shards + 1)]
        orders = [
            [
                texts[start:end],
                *(_shuffled(texts[start:end], [seed, start, n]) for n in range(shuffles)),
            ]
            for start, end in pairwise(bounds)
        ]
        return cls(subject, orders)

    def measure(self, model: CausalModel) -> ContaminationMeasurement:
        subject = self.subject
        is_valid = self.order_looks_arbitrary()
        gaps = []
        if is_valid:
            texts = [SEPARATOR.join(order) for orders in self.shards for order in orders]
            nlls = iter(model.likelihoods(texts))
            for orders in self.shards:
                published, *shuffled = (next(nlls).nll for _ in orders)
                gaps.append(fmean(shuffled) - published)
        return ContaminationMeasurement(
            name=subject.name,
            language=subject.language,
            model=model.name,
            revision=model.revision,
            source=subject.identity,
            test=ORDER,
            gaps=gaps,
            items=len(subject.rows),
            is_valid=is_valid,
        )

    def order_looks_arbitrary(self) -> bool:
        """Return False if neighbours share more words than other items of their shard do."""
        gaps = []
        for published, *_ in self.shards:
            words = [set(re.findall(r"\w+", text.casefold())) for text in published]
            neighbours = fmean(_overlap(*pair) for pair in pairwise(words))
            all_pairs = [_overlap(a, b) for n, a in enumerate(words) for b in words[n + 1 : n + 30]]
            gaps.append(neighbours - fmean(all_pairs))
        p_value = p_above_zero(gaps)
        return fmean(gaps) < 1e-9 if p_value is None else p_value >= _ORDER_SIGNIFICANCE


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(1, len(first | second))


def _shuffled(texts: Sequence[str], seed: object) -> list[str]:
    # Python keeps the stream of `random()` the same in every version, unlike that of `shuffle`.
    stream = random.Random(digest(seed))
    return sorted(texts, key=lambda _: stream.random())


def _whole_item(fields: Fields, subject: Subject) -> str:
    parts = parts_of(fields, subject.layout)
    texts = [*parts.contexts.values(), *parts.texts.values(), *parts.options, *parts.answers[:1]]
    return "\n".join(filter(None, texts)).encode(errors="replace").decode()
