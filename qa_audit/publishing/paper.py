"""Produces an audit's files for a paper: tables, figures, the methods paragraph and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from qa_audit.audit.load import Audit
from qa_audit.audit.weights import suspects_weights
from qa_audit.model.consensus import RatedItem
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.probes import Findings
from qa_audit.model.outcomes.results import Results
from qa_audit.model.ratings import KEY_JOINT
from qa_audit.publishing.appendix import gather_appendix
from qa_audit.publishing.files import ExportFile, figure_files, image_formats_for, table_files
from qa_audit.publishing.report_items import ReportItems
from qa_audit.report.anonymous import People, anonymise, assign_pseudonyms, pseudonym_number
from qa_audit.report.documents.appendix import Appendix
from qa_audit.report.documents.methods import write_methods
from qa_audit.report.documents.report import report_page
from qa_audit.report.drawing import Drawing
from qa_audit.report.formats.latex import characters_pdflatex_lacks
from qa_audit.report.formats.spreadsheets import csv_table, xlsx_workbook
from qa_audit.report.tables.index import all_tables
from qa_audit.report.tables.languages import language_grid
from qa_audit.report.tables.ratings import ratings_table
from qa_audit.report.tables.table import Table
from qa_audit.views.html import item_css
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import encode

# The figures of an audit as a whole.
FIGURE_FILES = tuple(
    f"figures/{name}.{suffix}"
    for name in ("proportions", "raters", "alpha", "languages")
    for suffix in ("pdf", "png")
)


def people_of(audits: Sequence[Audit]) -> People:
    return {audit.ratings.benchmark: audit.people() for audit in audits}


class Publication:
    """An audit's results with anonymous raters, ready to be written in any format."""

    def __init__(
        self, results: Results, audits: Sequence[Audit], config: Config, workspace: Workspace
    ) -> None:
        people = people_of(audits)
        by_person = assign_pseudonyms(results, people)
        self.pseudonyms = {
            benchmark: {rater: by_person[person] for rater, person in raters.items()}
            for benchmark, raters in people.items()
        }
        self._rater_names = {name.casefold() for name, _ in by_person}
        self.results = anonymise(results, self.pseudonyms)
        self.audits = {audit.ratings.benchmark: audit for audit in audits if audit.entries}
        self.config = config
        self.workspace = workspace
        self.scale = audits[0].ratings.scale
        self.tables = all_tables(self.results)
        origins = (entry.origin for audit in audits for entry in audit.entries)
        self.methods = write_methods(
            self.results,
            self.scale,
            manifests=[audit.sample.manifest for audit in self.audits.values() if audit.sample],
            in_label_studio=all(origin.startswith("label-studio/") for origin in origins),
            blind_benchmarks=[name for name, audit in self.audits.items() if audit.blind],
            pilot_sizes=[pilot.items for pilot in results.pilots if pilot.items],
            pass_marks=[b.pass_mark for b in config.benchmarks.values() if b.pass_mark is not None],
            all_were_guarded=all(map(config.practice_benchmark, self.audits)),
        )

    def files(
        self,
        formats: Sequence[str],
        for_comparison: bool,
        findings: Findings | None,
        findings_drawings: Sequence[Drawing],
    ) -> Iterator[ExportFile]:
        """Yield the files in the given formats.

        With `for_comparison`, no figures are drawn, and there is no warning about fonts.
        """
        signature = self.results.signature
        note = self.results.note
        for table in self.tables:
            yield from table_files(table, formats, signature, note)
        if "latex" in formats:
            if not for_comparison:
                self._warn_if_pdflatex_lacks_characters()
            yield ExportFile("appendix.tex", encode(self._appendix.latex()))
            yield ExportFile("methods.tex", encode(self.methods.latex()))
            yield ExportFile("references.bib", encode(self.methods.bibtex()))
        if "markdown" in formats:
            yield ExportFile("methods.md", encode(self.methods.markdown()))
            yield ExportFile("appendix.md", encode(self._appendix.markdown()))
        if "csv" in formats:
            yield ExportFile("ratings.csv", encode(csv_table(self._ratings_table, signature)))
        if "xlsx" in formats:
            sheets = [*(table for table in self.tables if table.shown), self._ratings_table]
            yield ExportFile("tables.xlsx", xlsx_workbook(sheets, signature, note))
        drawings = []
        image_formats = image_formats_for(formats)
        if image_formats and not for_comparison:
            from qa_audit.report.figures.plots import draw_figures

            drawings = list(draw_figures(self.results, image_formats))
            yield from figure_files(drawings, formats, signature, note)
        if language_grid(self.results) is None:
            for suffix in ("pdf", "png", "tex"):
                yield ExportFile(f"figures/languages.{suffix}", None)
        if "html" in formats:
            yield ExportFile(
                "report.html", encode(self.report_page(drawings, findings, findings_drawings))
            )

    def _warn_if_pdflatex_lacks_characters(self) -> None:
        names = "".join(
            benchmark.shown_name + "".join(part.value for part in benchmark.by)
            for benchmark in self.results.benchmarks
        )
        prose = self.methods.latex() + self._appendix.latex()
        characters = characters_pdflatex_lacks(prose + names)
        if characters:
            warn(
                f"pdfLaTeX cannot print these characters in the LaTeX files: {characters}. "
                "Compile with XeLaTeX or LuaLaTeX, and choose a font that has them."
            )

    @cached_property
    def _appendix(self) -> Appendix:
        return gather_appendix(self.workspace, self.config, self.results, self.audits)

    @cached_property
    def _items(self) -> list[RatedItem]:
        """Every rated item, with anonymous raters."""
        return [
            self._anonymise_item(item)
            for audit in self.audits.values()
            for item in audit.rated_items()
        ]

    @cached_property
    def _ratings_table(self) -> Table:
        weights = {name: suspects_weights(audit) for name, audit in self.audits.items()}
        return ratings_table(self._items, weights)

    def _anonymise_item(self, item: RatedItem) -> RatedItem:
        pseudonyms = self.pseudonyms[item.benchmark]
        ratings = [replace(entry, rater=pseudonyms[entry.rater]) for entry in item.ratings]
        ratings.sort(key=lambda entry: pseudonym_number(entry.rater))
        return replace(item, item=item.item.replace(KEY_JOINT, " / "), ratings=tuple(ratings))

    def report_page(
        self,
        drawings: Sequence[Drawing],
        findings: Findings | None = None,
        findings_drawings: Sequence[Drawing] = (),
    ) -> str:
        items = ReportItems(self.audits, self.config, self.workspace, self._rater_names)
        return report_page(
            self.results,
            self.scale,
            tables=self.tables,
            drawings=drawings,
            methods=self.methods,
            items=self._items,
            content_of=items.content_of,
            original_html=items.original_html,
            item_css=item_css(),
            findings=findings,
            findings_drawings=findings_drawings,
        )
