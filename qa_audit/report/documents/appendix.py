"""Writes the appendix that the Responsible NLP checklist asks of work with annotators."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean, median

from qa_audit.model.errors import count
from qa_audit.model.outcomes.rater_facts import CONDUCT, Total
from qa_audit.report.formats import latex, markdown
from qa_audit.report.formats.latex_guidelines import latex_of_markdown
from qa_audit.report.wording import join_words

_QUESTIONS = {
    "recruitment": "Say how the raters were recruited",
    "pay": "Say what the raters were paid, and why that is adequate where they live",
    "consent": "Say how the raters consented to this use of their work",
    "ethics_review": "Say whether an ethics board approved the study or found it exempt",
}
_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)


@dataclass(frozen=True)
class Gap:
    """Something that only the author can add."""

    request: str


Piece = str | Gap


@dataclass(frozen=True)
class Practice:
    """The practice items of one language, and how the people who finished them did."""

    items: int
    pass_mark: float
    shares_correct: Sequence[float]
    passed: int
    # The raters who had begun real work before there were practice items.
    exempt: int
    language: str | None = None
    # Whether anybody answered items that were later replaced, as for a second try.
    has_earlier_sets: bool = False


@dataclass(frozen=True)
class Guidelines:
    text: str
    benchmarks: Sequence[str]
    # False if this is the workspace's present text, and nothing shows that the raters saw it.
    is_on_record: bool


@dataclass(frozen=True)
class Appendix:
    signature: str
    note: str | None
    raters: int
    ratings: int
    # The time that each timed rating took.
    seconds: Sequence[float]
    practice: Sequence[Practice]
    # Each rater's gold items, over all benchmarks.
    gold: Sequence[tuple[int, int]]
    totals: Mapping[str, Total]
    guidelines: Sequence[Guidelines]

    def latex(self) -> str:
        def prose(pieces: Sequence[Piece]) -> str:
            return " ".join(
                rf"\textbf{{[TODO: {latex.breakable(piece.request)}.]}}"
                if isinstance(piece, Gap)
                else latex.breakable(piece)
                for piece in pieces
            )

        parts = [rf"\paragraph{{{title}.}} {prose(p)}" for title, p in self._paragraphs().items()]
        parts.append(r"\subsection{Guidelines (D1)}")
        for number, (pieces, text) in enumerate(self._guideline_parts(), 1):
            parts.append(rf"\paragraph{{Text {number}.}} {prose(pieces)}")
            parts.append(f"{{\\small\n{latex_of_markdown(text)}\\par}}")
        return (
            f"% {self.signature}\n% For section D of the Responsible NLP checklist. "
            "Fill in each TODO in a copy.\n"
            "\\section{Annotators and guidelines}\n\\label{app:audit}\n"
            + latex.loose_paragraphs("\n\n".join(parts))
            + "\n"
        )

    def markdown(self) -> str:
        def prose(pieces: Sequence[Piece]) -> str:
            return " ".join(
                f"**[TODO: {markdown.escape(piece.request)}.]**"
                if isinstance(piece, Gap)
                else markdown.escape(piece)
                for piece in pieces
            )

        parts = ["# Annotators and guidelines"]
        parts += [f"**{title}.** {prose(p)}" for title, p in self._paragraphs().items()]
        parts.append("## Guidelines (D1)")
        for number, (pieces, text) in enumerate(self._guideline_parts(), 1):
            parts.append(f"**Text {number}.** {prose(pieces)}")
            parts.append("\n".join(f"> {line}".rstrip() for line in text.strip().splitlines()))
        return "\n\n".join([*parts, f"`{self.signature}`\n"])

    def _paragraphs(self) -> dict[str, list[Piece]]:
        return {
            "Raters and time": [*self._describe_work(), *filter(None, [self.note])],
            "Qualification and checks": [*self._describe_practice(), *self._describe_gold()],
            "Recruitment and pay (D2)": [*self._conduct("recruitment"), *self._conduct("pay")],
            "Consent (D3)": list(self._conduct("consent")),
            "Ethics review (D4)": list(self._conduct("ethics_review")),
            "Demographics (D5)": list(self._demographics()),
        }

    def _describe_work(self) -> Iterator[Piece]:
        yield f"In all, {count(self.raters, 'rater')} gave {count(self.ratings, 'rating')}."
        if not self.seconds:
            yield Gap("No times were recorded. Say how long the work took")
            return
        # A total of the times would count every tab that was left open.
        pace = median(self.seconds)
        timed = "" if len(self.seconds) == self.ratings else f" of the {len(self.seconds):,} timed"
        minutes = pace * self.ratings / self.raters / 60
        duration = f"{minutes / 60:.1f} hours" if minutes >= 90 else count(round(minutes), "minute")
        yield (
            f"The median time{timed} was {pace:.1f} seconds for a rating. At that pace, a rater "
            f"worked for {duration if minutes >= 1 else 'under a minute'} on average."
        )

    def _describe_practice(self) -> Iterator[Piece]:
        if not self.practice:
            yield "The workspace records no qualification test."
        for each in self.practice:
            language = f" for the language {each.language}" if each.language else ""
            yield (
                f"To qualify{language}, raters had to get {each.pass_mark:.0%} of "
                f"{count(each.items, 'practice item')} right."
            )
            if each.shares_correct:
                yield (
                    f"Of the {len(each.shares_correct):,} who finished them, {each.passed:,} "
                    f"passed, and the mean score was {fmean(each.shares_correct):.0%}."
                )
            if each.has_earlier_sets:
                yield "That mean includes earlier tries, on other practice items."
            if each.exempt:
                yield f"It was waived for {count(each.exempt, 'rater')} who had begun earlier."

    def _describe_gold(self) -> Iterator[Piece]:
        if not self.gold:
            yield "The workspace records no answers to gold items, whose labels are known."
            return
        correct, answers = map(sum, zip(*self.gold, strict=True))
        yield (
            f"On gold items, whose labels were known, {correct:,} of {count(answers, 'answer')} "
            f"were right ({correct / answers:.0%})."
        )
        if len(self.gold) > 1:
            shares = [right / total for right, total in self.gold]
            yield f"The raters' scores ranged from {min(shares):.0%} to {max(shares):.0%}."

    def _conduct(self, column: str) -> Iterator[Piece]:
        total = self.totals.get(column, Total())
        if total.counts:
            yield self._describe_total(column, total)
        if not total.counts:
            yield Gap(_QUESTIONS[column])
        elif total.known < self.raters:
            yield Gap(f"Complete this for {count(self.raters - total.known, 'more rater')}")

    def _demographics(self) -> Iterator[Piece]:
        totals = {name: total for name, total in self.totals.items() if name not in CONDUCT}
        shown = {name: total for name, total in totals.items() if total.counts or total.in_mean}
        yield from (self._describe_total(name, total) for name, total in shown.items())
        if hidden := [n.replace("_", " ") for n in totals if n not in shown and totals[n].known]:
            yield Gap(
                f"A total of the raters' {join_words(hidden)} would describe single people. Add "
                "what they agree to have published"
            )
        elif not shown:
            yield Gap("Describe the raters as a group, such as their first language and country")

    def _describe_total(self, column: str, total: Total) -> str:
        parts = [
            f"{value} ({'all ' if number == self.raters > 1 else ''}{count(number, 'rater')})"
            for value, number in total.counts.items()
        ]
        if total.mean is not None:
            parts.append(f"a mean of {total.mean:g} ({count(total.in_mean, 'rater')})")
        if total.withheld:
            parts.append(f"other ({count(total.withheld, 'rater')})")
        if total.known < self.raters:
            parts.append(f"not known ({count(self.raters - total.known, 'rater')})")
        return f"{column.replace('_', ' ').capitalize()}: {'; '.join(parts)}."

    def _guideline_parts(self) -> Iterator[tuple[list[Piece], str]]:
        """Yield each text's introduction, and the sections that no earlier text began with."""
        earlier: list[list[str]] = []
        for each in self.guidelines:
            sections = [section.strip() for section in _HEADING.split(each.text) if section.strip()]
            names = join_words(each.benchmarks)
            pieces: list[Piece] = [f"These guidelines were shown for {names}."]
            if not each.is_on_record:
                pieces = [
                    f"These are the workspace's guidelines for {names}.",
                    Gap("Nothing records that the raters saw this text. Confirm or replace it"),
                ]
            shared_counts = [_shared_start(sections, other) for other in earlier]
            shared = max(shared_counts, default=0)
            if shared:
                last_title = sections[shared - 1].splitlines()[0].lstrip("# ")
                ending = "and go on as follows" if sections[shared:] else "and end there"
                pieces.insert(
                    1,
                    f"They are the same as text {shared_counts.index(shared) + 1} up to the end of "
                    f"“{last_title}”, {ending}.",
                )
            earlier.append(sections)
            yield pieces, "\n\n".join(sections[shared:])


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    """Return how many sections two texts have in common at their start."""
    return sum(takewhile(bool, map(str.__eq__, first, second)))
