"""Turn an item into the view that a person reads."""

from collections.abc import Sequence
from dataclasses import replace

from qa_audit.model.fields import leaves
from qa_audit.model.items import Fields
from qa_audit.model.media.markers import FilesByPath, holds_media, with_markers
from qa_audit.model.view import (
    Block,
    Code,
    ItemView,
    Listing,
    Mathematics,
    Passage,
    ViewSpec,
    texts_in,
    with_texts,
)
from qa_audit.model.words import ENGLISH, Words
from qa_audit.views.blocks import BlockBuilder
from qa_audit.views.check import view_spec_fault
from qa_audit.views.kinds import kind_of
from qa_audit.views.options import settle_keys
from qa_audit.views.recognise import recognise


def present(
    fields: Fields,
    layout: ViewSpec,
    class_names: dict[str, list[str]],
    words: Words = ENGLISH,
    media_files: FilesByPath | None = None,
) -> ItemView:
    """Return an item as blocks to read. `class_names` names the classes of integer columns."""
    item = BlockBuilder(with_markers(fields, media_files or {}), layout, class_names, words)
    styled_texts = {
        text: style(text)
        for style, paths in ((Mathematics, layout.math), (Code, layout.code))
        for path in paths
        for text in leaves(item.value(path))
        if type(text) is str and text
    }

    def finished(block: Block) -> Block:
        if styled_texts:
            block = with_texts(block, lambda text: styled_texts.get(text, text))
        if block.title in words.columns:
            block = replace(block, title=words.columns[block.title])
        return block

    blocks = _with_media_first(list(kind_of(layout).blocks(item)))
    return ItemView(tuple(map(finished, blocks)), tuple(map(finished, item.folded_blocks())))


def _with_media_first(blocks: list[Block]) -> list[Block]:
    """Move the pictures and sounds among the details to the top, since the item is about them."""

    def is_media_detail(block: Block) -> bool:
        is_detail = isinstance(block, Passage | Listing) and block.role == "detail"
        return is_detail and holds_media(list(texts_in([block])))

    return sorted(blocks, key=lambda block: not is_media_detail(block))


def original_view_spec(
    layout: ViewSpec, originals: Sequence[Fields], class_names: dict[str, list[str]]
) -> ViewSpec:
    """Return how originals are shown: like their translations, unless their columns differ."""
    originals = [with_markers(fields, {}) for fields in originals]
    if view_spec_fault(layout, originals) is None:
        return layout
    own_layout = recognise(originals, class_names)
    if own_layout.keys_unsettled:
        return replace(own_layout, keys=settle_keys(originals, own_layout))
    return own_layout
