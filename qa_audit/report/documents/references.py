"""The works that the methods paragraph cites."""

from dataclasses import dataclass

_DETAIL_FORMS = {"edition": "{} edition", "doi": "doi:{}"}


@dataclass(frozen=True)
class Reference:
    # As in BibTeX: each author is "Family, Given", and " and " stands between them.
    authors: str
    year: int
    title: str
    # The type of the BibTeX entry, and its other fields.
    entry_type: str
    details: dict[str, str]

    @property
    def short_citation(self) -> str:
        """The authors and the year, as in "Regier et al., 2013"."""
        family_names = [author.partition(",")[0] for author in self.authors.split(" and ")]
        if len(family_names) > 2:
            return f"{family_names[0]} et al., {self.year}"
        return f"{' and '.join(family_names)}, {self.year}"

    @property
    def full_citation(self) -> str:
        """The entry for a list of references, as plain text."""
        authors = self.authors.replace(" and others", " et al.").replace(" and ", "; ")
        details = (
            _DETAIL_FORMS.get(field, "{}").format(value) for field, value in self.details.items()
        )
        return f"{authors} ({self.year}). {self.title}. {', '.join(details)}."

    def bibtex(self, key: str) -> str:
        fields = {
            "author": self.authors,
            "title": f"{{{self.title}}}",
            "year": str(self.year),
            **self.details,
        }
        lines = "".join(
            f"  {name} = {{{value.replace('–', '--')}}},\n" for name, value in fields.items()
        )
        return f"@{self.entry_type}{{{key},\n{lines}}}\n"


def _article(
    authors: str, year: int, title: str, journal: str, volume: int, pages: str
) -> Reference:
    details = {"journal": journal, "volume": str(volume), "pages": pages}
    return Reference(authors, year, title, "article", details)


_JASA = "Journal of the American Statistical Association"
REFERENCES = {
    "ingimundarson2026benchmarks": Reference(
        "Ingimundarson, Finnur Ágúst and Friðriksdóttir, Steinunn Rut and Ármannsson, Bjarki "
        "and Nowenstein, Iris and Steingrímsson, Steinþór",
        2026,
        "Who Benchmarks the Benchmarks? A Case Study of LLM Evaluation in Icelandic",
        "inproceedings",
        {
            "booktitle": "Proceedings of the Fifteenth Language Resources and Evaluation "
            "Conference (LREC 2026)",
            "pages": "4702–4715",
            "publisher": "ELRA",
            "doi": "10.63317/5nxcp3zw7vdz",
        },
    ),
    "krippendorff2018content": Reference(
        "Krippendorff, Klaus",
        2018,
        "Content Analysis: An Introduction to Its Methodology",
        "book",
        {"edition": "4th", "publisher": "SAGE"},
    ),
    "gwet2014handbook": Reference(
        "Gwet, Kilem L.",
        2014,
        "Handbook of Inter-Rater Reliability",
        "book",
        {"edition": "4th", "publisher": "Advanced Analytics"},
    ),
    "rubin1981bayesian": _article(
        "Rubin, Donald B.", 1981, "The Bayesian Bootstrap", "The Annals of Statistics", 9, "130–134"
    ),
    "efron1979bootstrap": _article(
        "Efron, Bradley",
        1979,
        "Bootstrap Methods: Another Look at the Jackknife",
        "The Annals of Statistics",
        7,
        "1–26",
    ),
    "efron1987better": _article(
        "Efron, Bradley", 1987, "Better Bootstrap Confidence Intervals", _JASA, 82, "171–185"
    ),
    "wilson1927probable": _article(
        "Wilson, Edwin B.",
        1927,
        "Probable Inference, the Law of Succession, and Statistical Inference",
        _JASA,
        22,
        "209–212",
    ),
    "regier2013dsm": _article(
        "Regier, Darrel A. and Narrow, William E. and Clarke, Diana E. and others",
        2013,
        "DSM-5 Field Trials in the United States and Canada, Part II: Test-Retest Reliability "
        "of Selected Categorical Diagnoses",
        "American Journal of Psychiatry",
        170,
        "59–70",
    ),
}
