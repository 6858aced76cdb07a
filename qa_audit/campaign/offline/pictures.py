"""Pictures in a workbook, each in a column beside its item. A workbook cannot play sound."""

import io
from dataclasses import replace
from typing import Any

from qa_audit.model.media.files import MediaFile
from qa_audit.model.media.markers import Media
from qa_audit.model.view import ItemView, texts_in, with_texts
from qa_audit.model.words import Words

# The width of a picture's column in characters, and what fits into it in pixels.
COLUMN_WIDTH = 60
_SHOWN_SIDE = 410
# A picture keeps more pixels than are shown, so that zooming in reveals more.
_STORED_SIDE = 1000
_MARGIN = 4
_POINTS_PER_PIXEL = 0.75


def with_pictures_apart(view: ItemView, words: Words) -> tuple[ItemView, list[MediaFile]]:
    """Return the view with words in place of its media, and its pictures in order."""
    pictures: list[MediaFile] = []

    def in_words(text: str) -> str:
        if not isinstance(text, Media):
            return text
        if text.file and not text.file.is_picture:
            return words.say("[A sound belongs here, but a workbook cannot play it.]")
        if text.file is None or not text.file.can_be_decoded():
            return words.say("The file that belongs here is missing or damaged.")
        if text.file not in pictures:
            pictures.append(text.file)
        return f"→ {picture_heading(pictures.index(text.file) + 1, words)}"

    blocks = tuple(with_texts(block, in_words) for block in view.blocks)
    original = tuple(with_texts(block, in_words) for block in view.original)
    return replace(view, blocks=blocks, original=original), pictures


def has_sound(view: ItemView) -> bool:
    files = (text.file for text in texts_in(view.blocks) if isinstance(text, Media))
    return any(file and not file.is_picture for file in files)


def picture_heading(number: int, words: Words) -> str:
    return words.say("Picture {number}", number=number)


def insert_picture(sheet: Any, row: int, column: int, picture: MediaFile) -> float:
    """Put a picture into a cell, and return the height in points that its row needs."""
    resized = picture.resized(_STORED_SIDE)
    assert resized is not None
    copy, width, height = resized
    scale = min(1, _SHOWN_SIDE / max(width, height))
    options = {
        "image_data": io.BytesIO(copy.content),
        "x_scale": scale,
        "y_scale": scale,
        "x_offset": _MARGIN,
        "y_offset": _MARGIN,
        # It moves with its cell.
        "object_position": 2,
    }
    sheet.insert_image(row, column, copy.name, options)
    return (height * scale + 2 * _MARGIN) * _POINTS_PER_PIXEL
