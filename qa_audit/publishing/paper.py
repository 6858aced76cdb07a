"""Produces an audit's files for a paper: tables, figures, the methods paragraph and the report."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from qa_audit.audit.item_view import usable_view_spec
from qa_audit.audit.load import Audit
from qa_audit.audit.weights import suspects_weights
from qa_audit.model.consensus import RatedItem
from qa_audit.model.errors import InputError
from qa_audit.model.items import Sample
from qa_audit.model.notices import warn
from qa_audit.model.outcomes.results import Results
from qa_audit.model.ratings import KEY_JOINT
from qa_audit.model.view import ViewSpec
from qa_audit.publishing.files import ExportFile, figure_files, image_formats_for, table_files
from qa_audit.report.anonymous import People, anonymise, assign_pseudonyms, pseudonym_number
from qa_audit.report.documents.methods import write_methods
from qa_audit.report.documents.report import report_page
from qa_audit.report.drawing import Drawing
from qa_audit.report.formats.latex import characters_pdflatex_lacks
from qa_audit.report.formats.spreadsheets import csv_table, xlsx_workbook
from qa_audit.report.tables.index import all_tables
from qa_audit.report.tables.languages import language_grid
from qa_audit.report.tables.ratings import ratings_table
from qa_audit.report.tables.table import Table
from qa_audit.views.html import brief_item_html, item_css
from qa_audit.views.present import original_view_spec, present
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_originals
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
        # Only the first language's originals are needed, for the items that are flawed in all.
        first_languages = (self.audits[each.benchmarks[0]].sample for each in results.parallel)
        self.originals = {
            sample.manifest.name: read_originals(workspace, sample.manifest)
            for sample in first_languages
            if sample
        }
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

    def files(self, formats: Sequence[str], for_comparison: bool) -> Iterator[ExportFile]:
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
            yield ExportFile("methods.tex", encode(self.methods.latex()))
            yield ExportFile("references.bib", encode(self.methods.bibtex()))
        if "markdown" in formats:
            yield ExportFile("methods.md", encode(self.methods.markdown()))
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
            yield from figure_files(drawings)
        if language_grid(self.results) is None:
            for suffix in set(image_formats) - {"svg"}:
                yield ExportFile(f"figures/languages.{suffix}", None)
        if "html" in formats:
            yield ExportFile("report.html", encode(self.report_page(drawings)))

    def _warn_if_pdflatex_lacks_characters(self) -> None:
        names = "".join(
            benchmark.shown_name + "".join(part.value for part in benchmark.by)
            for benchmark in self.results.benchmarks
        )
        characters = characters_pdflatex_lacks(self.methods.latex() + names)
        if characters:
            warn(
                f"pdfLaTeX cannot print these characters in the LaTeX files: {characters}. "
                "Compile with XeLaTeX or LuaLaTeX, and choose a font that has them."
            )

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

    def report_page(self, drawings: Sequence[Drawing]) -> str:
        samples = {name: audit.sample for name, audit in self.audits.items() if audit.sample}
        view_specs = {name: self._view_spec(name, sample) for name, sample in samples.items()}
        fields_by_item = {
            (name, item.item_id): item.fields
            for name, sample in samples.items()
            for item in sample.items
        }

        def item_html(item: RatedItem) -> str:
            fields = fields_by_item.get((item.benchmark, item.item))
            if fields is None:
                return ""
            class_names = samples[item.benchmark].manifest.class_names
            return brief_item_html(present(fields, view_specs[item.benchmark], class_names))

        def original_html(benchmark: str, item: str) -> str:
            """Return an item's original, or else the item in the first language."""
            sample = samples[benchmark]
            row = next(each.row for each in sample.items if each.item_id == item)
            fields = self.originals.get(benchmark, {}).get(row)
            view_spec = view_specs[benchmark]
            if fields is None:
                fields = fields_by_item[benchmark, item]
            else:
                view_spec = original_view_spec(view_spec, [fields], sample.manifest.class_names)
            return brief_item_html(present(fields, view_spec, sample.manifest.class_names))

        return report_page(
            self.results,
            self.scale,
            tables=self.tables,
            drawings=drawings,
            methods=self.methods,
            items=self._items,
            item_html=item_html,
            original_html=original_html,
            item_css=item_css(),
        )

    def _view_spec(self, benchmark: str, sample: Sample) -> ViewSpec:
        """Return how the report shows a benchmark's items, without columns that name a rater."""
        try:
            view_spec = usable_view_spec(self.config, sample)
        except InputError as error:
            warn(
                f"The view of {benchmark} cannot be used, so the report shows its items as plain "
                f"fields. {error}"
            )
            view_spec = ViewSpec(show=tuple(sample.items[0].fields))
        # A file may have been sampled with its raters' columns still in it.
        columns = [column for column in view_spec.show if not self._names_a_rater(column)]
        return replace(view_spec, show=tuple(columns))

    def _names_a_rater(self, column: str) -> bool:
        words = {column.casefold(), *re.findall(r"\w+", column.casefold())}
        return not words.isdisjoint(self._rater_names)
