"""Finds the text of the items that the report shows."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache

from qa_audit.audit.item_view import usable_view_spec
from qa_audit.audit.load import Audit
from qa_audit.model.consensus import RatedItem
from qa_audit.model.errors import InputError
from qa_audit.model.fields import as_text
from qa_audit.model.items import Fields, Item, Sample
from qa_audit.model.notices import warn
from qa_audit.model.view import ItemView, ViewSpec
from qa_audit.publishing.report_media import ReportMedia
from qa_audit.report.documents.report import ItemContent
from qa_audit.views.html import brief_item_html, report_blocks_html
from qa_audit.views.present import original_view_spec, present
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.samples import read_originals

# Such as id, idx, ind, qid, question_id and pairID.
_ID_COLUMN = re.compile(r"(?i:(^|[\W_])(u|q|gu|uu)?id|^(idx|ind|index))$|[a-z]I[Dd]$")


class ReportItems:
    def __init__(
        self,
        audits: Mapping[str, Audit],
        config: Config,
        workspace: Workspace,
        rater_names: Collection[str],
    ) -> None:
        self._config = config
        self._rater_names = rater_names
        self._samples = {name: audit.sample for name, audit in audits.items() if audit.sample}
        self._views = {name: self._view_spec(sample) for name, sample in self._samples.items()}
        self._id_columns = {name: self._id_column(sample) for name, sample in self._samples.items()}
        self._items: dict[tuple[str, str], Item] = {
            (name, item.item_id): item
            for name, sample in self._samples.items()
            for item in sample.items
        }
        self._media = ReportMedia()
        self._originals = cache(
            lambda name: read_originals(workspace, self._samples[name].manifest)
        )

    def content_of(self, rated: RatedItem) -> ItemContent:
        name = rated.benchmark
        item = self._items.get((name, rated.item))
        if item is None:
            return ItemContent()
        view = self._view(name, item.fields, self._views[name])
        source_id = as_text(item.fields.get(self._id_columns[name] or ""))
        return ItemContent(report_blocks_html(view), source_id or None)

    def original_html(self, benchmark: str, item_id: str) -> str:
        """Return an item's original, or else the item itself."""
        item = self._items[benchmark, item_id]
        class_names = self._samples[benchmark].manifest.class_names
        fields = self._originals(benchmark).get(item.row)
        view_spec = self._views[benchmark]
        if fields is None:
            fields = item.fields
        else:
            view_spec = original_view_spec(view_spec, [fields], class_names)
        return brief_item_html(self._view(benchmark, fields, view_spec))

    def _view(self, benchmark: str, fields: Fields, view_spec: ViewSpec) -> ItemView:
        sample = self._samples[benchmark]
        view = present(
            fields, view_spec, sample.manifest.class_names, media_files=sample.media_files
        )
        return self._media.fitted(view)

    def _view_spec(self, sample: Sample) -> ViewSpec:
        """Return how the report shows a benchmark's items, without columns that name a rater."""
        try:
            view_spec = usable_view_spec(self._config, sample)
        except InputError as error:
            warn(
                f"The view of {sample.manifest.name} cannot be used, so the report shows its items "
                f"as plain fields. {error}"
            )
            view_spec = ViewSpec(show=tuple(sample.items[0].fields))
        # A file may have been sampled with its raters' columns still in it.
        columns = [column for column in view_spec.show if not self._names_a_rater(column)]
        return replace(view_spec, show=tuple(columns))

    def _id_column(self, sample: Sample) -> str | None:
        """Return the column that is named as an id and tells the most items apart."""
        names = [name for name in sample.items[0].fields if _ID_COLUMN.search(name)]
        distinct = {
            name: len({as_text(item.fields.get(name)) for item in sample.items}) for name in names
        }
        usable = [name for name in names if distinct[name] > len(sample.items) / 2]
        return max(usable, key=lambda name: (name.lower() == "id", distinct[name]), default=None)

    def _names_a_rater(self, column: str) -> bool:
        words = {column.casefold(), *re.findall(r"\w+", column.casefold())}
        return not words.isdisjoint(self._rater_names)
