"""Check a batch of rows. Helper processes run this, so it imports no large library."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from xxhash import xxh3_64_digest

from qa_audit.checks.item import ItemChecks
from qa_audit.checks.media import MediaChecks
from qa_audit.model.items import Fields
from qa_audit.model.parts import Parts
from qa_audit.model.view import ViewSpec
from qa_audit.views.kinds import kind_of


@dataclass
class Fingerprints:
    """Three numbers for each item, by which items with the same content are found."""

    rows: "array[int]" = field(default_factory=lambda: array("q"))
    contents: "array[int]" = field(default_factory=lambda: array("q"))
    answers: "array[int]" = field(default_factory=lambda: array("q"))

    def add(self, row: int, item: Parts, sorted_options: list[str]) -> None:
        texts = [text.strip() for text in (*item.texts.values(), *item.contexts.values())]
        if not any(texts) and not sorted_options:
            return
        # The same options in another order make the same item. So answers are compared by the text
        # of the correct option, and not by the key.
        answers = [item.options[position] for position in item.gold] or item.answers
        self.rows.append(row)
        self.contents.frombytes(_hash(texts + sorted_options))
        self.answers.frombytes(_hash([answer.strip() for answer in answers]))

    def extend(self, other: "Fingerprints") -> None:
        self.rows += other.rows
        self.contents += other.contents
        self.answers += other.answers


@dataclass
class CheckedBatch:
    items: int
    # The row, the check and the reason of each fault.
    faults: list[tuple[int, str, str]] = field(default_factory=list)
    fingerprints: Fingerprints = field(default_factory=Fingerprints)
    # How many keys there are for each number of options and position of the correct option.
    key_counts: Counter[tuple[int, int]] = field(default_factory=Counter)


def check_batch(
    checks: ItemChecks, media: MediaChecks, layout: ViewSpec, rows: Sequence[tuple[int, Fields]]
) -> CheckedBatch:
    """Run the checks of single items on these rows, which come with their numbers."""
    batch = CheckedBatch(len(rows))
    kind = kind_of(layout)
    for row, fields in rows:
        if media.columns:
            fields, media_faults = media.check(fields)
            batch.faults += [(row, check, reason) for check, reason in media_faults.items()]
        item = kind.parts(fields, layout)
        for check, reason in checks.faults(item).items():
            batch.faults.append((row, check, reason))
        options = sorted(filter(None, map(str.strip, item.options)))
        batch.fingerprints.add(row, item, options)
        if len(item.gold) == 1 and item.gold[0] < len(options):
            batch.key_counts[len(options), item.gold[0]] += 1
    return batch


def _hash(texts: list[str]) -> bytes:
    """Return eight bytes. Python's own `hash` of a text differs from one process to another."""
    content = "\0".join([*texts, ""]).encode(errors="surrogatepass")
    return xxh3_64_digest(content)
