"""Turn an item into the view that a person reads."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from qa_audit.model.items import Fields
from qa_audit.model.view import Block, ItemView, ViewSpec
from qa_audit.model.words import ENGLISH, Words
from qa_audit.views.blocks import BlockBuilder
from qa_audit.views.check import view_spec_fault
from qa_audit.views.kinds import kind_of
from qa_audit.views.options import settle_keys
from qa_audit.views.recognise import recognise


def present(
    fields: Fields, layout: ViewSpec, class_names: dict[str, list[str]], words: Words = ENGLISH
) -> ItemView:
    """Return an item as blocks to read. `class_names` names the classes of integer columns."""
    item = BlockBuilder(fields, layout, class_names, words)

    def with_titles(blocks: Iterable[Block]) -> tuple[Block, ...]:
        if not words.columns:
            return tuple(blocks)
        return tuple(replace(b, title=words.columns.get(b.title, b.title)) for b in blocks)

    return ItemView(with_titles(kind_of(layout).blocks(item)), with_titles(item.folded_blocks()))


def original_view_spec(
    layout: ViewSpec, originals: Sequence[Fields], class_names: dict[str, list[str]]
) -> ViewSpec:
    """Return how originals are shown: like their translations, unless their columns differ."""
    if view_spec_fault(layout, originals) is None:
        return layout
    own_layout = recognise(originals, class_names)
    if own_layout.keys_unsettled:
        return replace(own_layout, keys=settle_keys(originals, own_layout))
    return own_layout
