"""Write an item's view as HTML for the labelling screen and the report. All text is escaped."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path

from qa_audit.model.media.markers import Media
from qa_audit.model.view import (
    Block,
    Code,
    ItemView,
    Listing,
    Mathematics,
    Option,
    Options,
    Passage,
    Tokens,
)
from qa_audit.model.words import ENGLISH, Words
from qa_audit.views.excerpts import excerpt_spans, is_long_context, shorten_context
from qa_audit.views.formulas import typeset
from qa_audit.views.spans import Span
from qa_audit.views.tag_meanings import meaning_of

# No right-to-left letter comes before Hebrew.
_BEYOND_LEFT_TO_RIGHT = re.compile("[^\0-\u058f\u2010-\u2027]")
_LONGEST_CHIP = 30
_FENCED_CODE = re.compile(r"(^```.*?^```)", re.DOTALL | re.MULTILINE)
_EMPTY_TAGS = ("O", "_", "")
_OMISSION_HTML = '<span class="qa-aside"> […] </span>'


def item_css() -> str:
    return Path(__file__).with_name("item.css").read_text("utf-8")


def item_html(view: ItemView, words: Words = ENGLISH) -> str:
    """Return the whole item, with its other columns and its original folded away."""
    blocks_html = [_block_html(block, words) + _legend_html(block, words) for block in view.blocks]
    html = _beside_original(view, blocks_html, words) if view.original else "".join(blocks_html)
    if view.other:
        other_html = "".join(_block_html(block, words) for block in view.other)
        html += _folded_html(words.say("Other columns"), other_html)
    return html


def _beside_original(view: ItemView, blocks_html: Sequence[str], words: Words) -> str:
    """Put each block in a pair with the original's. item.css shows those when a switch is open."""
    originals = list(view.original)
    pairs: list[tuple[str, Block | None]] = []
    for block, html in zip(view.blocks, blocks_html, strict=True):
        # Where the two have the same number of parts, their columns may have different names.
        matches = originals
        if len(view.original) != len(view.blocks):
            matches = [original for original in originals if original.title == block.title]
        pairs.append((html, matches[0] if matches else None))
        if matches:
            originals.remove(matches[0])
    pairs += [("", original) for original in originals]
    summary = _escape(words.say("Show the original"))
    pieces = [f'<details class="qa-show-original"><summary>{summary}</summary></details>']
    for html, original in pairs:
        original_html = ""
        if original:
            title = words.say("{title} (original)", title=original.title)
            original_html = _block_html(replace(original, title=title), words)
        pieces.append(
            f'<section class="qa-pair"><section>{html}</section>'
            f'<section class="qa-original">{original_html}</section></section>'
        )
    return "".join(pieces)


def report_blocks_html(view: ItemView) -> list[str]:
    """Return each part of an item but its other columns. Tokens are also given as a sentence."""
    blocks = list(view.blocks)
    has_sentence = any(isinstance(block, Passage) and block.role == "main" for block in blocks)
    tokens = next((block for block in blocks if isinstance(block, Tokens)), None)
    if tokens and not has_sentence:
        sentence = " ".join(token for token, _ in tokens.tokens)
        blocks.insert(blocks.index(tokens), Passage("Sentence", sentence, "main"))
    return [_block_html(block, ENGLISH) for block in blocks]


def brief_item_html(view: ItemView) -> str:
    """Return the item without its other columns, and with only an excerpt of a long context."""
    return "".join(_block_html(shorten_context(block), ENGLISH) for block in view.blocks)


def opinions_html(opinions: Sequence[tuple[str, Sequence[str], str]], words: Words) -> str:
    """Return each rater's label, error types and comment, for an adjudicator to read."""
    rows = "".join(_opinion_html(*opinion) for opinion in opinions)
    title = _escape(words.say("The raters said"))
    return f'<div class="qa-block qa-opinions"><div class="qa-title">{title}</div>{rows}</div>'


def _opinion_html(label: str, error_types: Sequence[str], comment: str) -> str:
    comment_html = _text_html(comment) if comment else ""
    return (
        f'<div class="qa-option"><span class="qa-key">{_escape(label)}</span><div>'
        f'<div class="qa-title">{_escape("; ".join(error_types))}</div>{comment_html}</div></div>'
    )


def _block_html(block: Block, words: Words) -> str:
    if isinstance(block, Passage):
        body = _passage_html(block, words)
    elif isinstance(block, Listing):
        body = _listing_html(block, words)
    elif isinstance(block, Options):
        body = _options_html(block, words)
    else:
        body = _tokens_html(block)
    role = block.role if isinstance(block, Passage | Listing) else "main"
    title = f'<div class="qa-title">{_escape(block.title)}</div>'
    return f'<div class="qa-block qa-{role}">{title}{body}</div>'


def _passage_html(passage: Passage, words: Words) -> str:
    text = passage.text
    if not text or _is_special(text):
        return _text_html(text, words)
    text_html = _highlighted_html(text, passage.marks, 0, len(text))
    if not is_long_context(passage):
        return text_html
    scrolling_html = f'<div class="qa-scroll" tabindex="0">{text_html}</div>'
    if not passage.marks:
        return scrolling_html
    # The page cannot run a script that scrolls to the answer, so the text around it comes first.
    excerpts_html = "".join(
        _highlighted_html(text, passage.marks, start, end) for start, end in excerpt_spans(passage)
    )
    summary = words.say("Whole context ({length} characters)", length=f"{len(text):,}")
    return excerpts_html + _folded_html(summary, scrolling_html)


def _highlighted_html(text: str, marks: tuple[Span, ...], start: int, end: int) -> str:
    """Return `text[start:end]` with its marks highlighted, and […] where text is left out."""
    pieces = []
    if start > 0:
        pieces.append(_OMISSION_HTML)
    position = start
    for mark_start, mark_end in marks:
        if start <= mark_start and mark_end <= end:
            pieces.append(_escape(text[position:mark_start]))
            pieces.append(f"<mark>{_escape(text[mark_start:mark_end])}</mark>")
            position = mark_end
    pieces.append(_running_text_html(text[position:end]))
    if end < len(text):
        pieces.append(_OMISSION_HTML)
    return f'<div class="qa-text" dir="{writing_direction(text)}">{"".join(pieces)}</div>'


def _running_text_html(text: str) -> str:
    """Return a text in which Markdown's blocks of code are shown as code, with their fences."""
    pieces = _FENCED_CODE.split(text) if "```" in text else [text]
    return "".join(
        f'<span class="qa-code" dir="ltr">{_escape(piece)}</span>' if number % 2 else _escape(piece)
        for number, piece in enumerate(pieces)
    )


def _listing_html(listing: Listing, words: Words) -> str:
    """Return short entries side by side, and answers or long entries one below another."""
    entries = listing.entries
    if not entries:
        return _text_html("", words)
    is_long = max(map(len, entries)) > _LONGEST_CHIP
    if listing.role == "answer" or is_long or any(map(_is_special, entries)):
        return "".join(
            f'<div class="qa-entry">{_text_html(entry, words)}</div>' for entry in entries
        )
    chips = "".join(f'<div class="qa-chip">{_text_html(entry, words)}</div>' for entry in entries)
    return f'<div class="qa-chips" dir="{writing_direction(" ".join(entries))}">{chips}</div>'


def _options_html(block: Options, words: Words) -> str:
    direction = writing_direction(" ".join(option.text for option in block.options))
    return "".join(_option_html(option, direction, words) for option in block.options)


def _option_html(option: Option, direction: str, words: Words) -> str:
    classes = "qa-option"
    body = f'<span class="qa-key">{_escape(option.key)}</span>{_text_html(option.text, words)}'
    if option.gold:
        classes += " qa-gold"
        badge = words.say("marked as right")
        body += f'<span class="qa-badge" dir="{writing_direction(badge)}">✓ {_escape(badge)}</span>'
    return f'<div class="{classes}" dir="{direction}">{body}</div>'


def _tokens_html(block: Tokens) -> str:
    chips = "".join(_token_html(token, tags) for token, tags in block.tokens)
    direction = writing_direction(" ".join(token for token, _ in block.tokens))
    return f'<div class="qa-chips" dir="{direction}">{chips}</div>'


def _token_html(token: str, tags: tuple[str, ...]) -> str:
    classes = "qa-chip"
    if any(tag not in _EMPTY_TAGS for tag in tags):
        classes += " qa-tagged"
    tags_html = "".join(f'<div class="qa-tag" dir="auto">{_escape(tag)}</div>' for tag in tags)
    return f'<div class="{classes}">{_text_html(token)}{tags_html}</div>'


def _legend_html(block: Block, words: Words) -> str:
    """Return what the tags in a block of tokens mean. Other blocks have no legend."""
    if not isinstance(block, Tokens):
        return ""
    lines = []
    for tag in sorted({tag for _, tags in block.tokens for tag in tags}):
        meaning = meaning_of(tag, words)
        if meaning:
            lines.append(f"<div><b>{_escape(tag)}</b>: {_escape(meaning)}</div>")
    return f'<section class="qa-legend">{"".join(lines)}</section>' if lines else ""


def _text_html(text: str, words: Words = ENGLISH) -> str:
    if not text:
        empty = _escape(words.say("(empty)"))
        return f'<div class="qa-text"><span class="qa-aside">{empty}</span></div>'
    if isinstance(text, Media):
        return _media_html(text, words)
    if isinstance(text, Code):
        return f'<div class="qa-text qa-code" dir="ltr">{_escape(text)}</div>'
    plain_html = _highlighted_html(text, (), 0, len(text))
    if isinstance(text, Mathematics) and (typeset_html := typeset(text, _escape)):
        return (
            f'<div class="qa-math"><div class="qa-typeset" dir="{writing_direction(text)}">'
            f"{typeset_html}</div>{_folded_html(words.say('Show the source'), plain_html)}</div>"
        )
    return plain_html


def _is_special(text: str) -> bool:
    return isinstance(text, Media | Code | Mathematics)


def _media_html(marker: Media, words: Words) -> str:
    """Return a picture or a player with the file inside it. An upload may take the file out."""
    if marker.file is None:
        fault = _escape(words.say("The file that belongs here is missing or damaged."))
        return f'<div class="qa-text qa-fault">{fault}</div>'
    source = marker.file.for_browsers().data_uri
    if marker.file.is_picture:
        description = _escape(words.say("The item's picture"))
        return f'<div class="qa-media"><img src="{source}" alt="{description}"></div>'
    return f'<div class="qa-media"><audio src="{source}" controls="controls"></audio></div>'


def _folded_html(summary: str, body: str) -> str:
    return f"<details><summary>{_escape(summary)}</summary>{body}</details>"


def writing_direction(text: str) -> str:
    """Return "rtl" or "ltr", whichever most of the letters have.

    HTML's `dir="auto"` looks only at the first letter, which often belongs to a Latin name.
    """
    if not _BEYOND_LEFT_TO_RIGHT.search(text, 0, 2000):
        return "ltr"
    directions = [unicodedata.bidirectional(character) for character in text[:2000]]
    right_to_left_count = directions.count("R") + directions.count("AL")
    return "rtl" if right_to_left_count > directions.count("L") else "ltr"


def _escape(text: str) -> str:
    # A database can store neither NUL nor half a surrogate pair, so they are shown as signs.
    storable_text = text.replace("\0", "␀").encode(errors="backslashreplace").decode()
    return escape(storable_text)
