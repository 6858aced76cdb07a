"""Keeps the report, which holds its pictures and sounds itself, small enough to open."""

from dataclasses import replace

from qa_audit.model.media.files import MediaFile
from qa_audit.model.media.markers import Media, holds_media
from qa_audit.model.notices import warn
from qa_audit.model.view import ItemView, texts_in, with_texts
from qa_audit.workspace.media import MEDIA_FOLDER

_ROOM = 60_000_000
# A picture of more bytes than this is made smaller, to this many pixels on its longer side.
_SMALL_PICTURE = 100_000
_LONGEST_SIDE = 800


class ReportMedia:
    """The files that are asked for first get the room. The worst items are asked for first."""

    def __init__(self) -> None:
        self._room = _ROOM
        self._texts: dict[str, str] = {}

    def fitted(self, view: ItemView) -> ItemView:
        if not any(map(holds_media, texts_in(view.blocks))):
            return view
        return replace(view, blocks=tuple(with_texts(block, self._text) for block in view.blocks))

    def _text(self, text: str) -> str:
        if not isinstance(text, Media) or text.file is None:
            return text
        if text.file.name not in self._texts:
            self._texts[text.file.name] = self._fit(text.file)
        return self._texts[text.file.name]

    def _fit(self, file: MediaFile) -> str:
        # A smaller picture's real size depends on the machine, and must not decide what is shown.
        size = min(len(file.content), _SMALL_PICTURE) if file.is_picture else len(file.content)
        if 0 <= self._room < size:
            warn(
                f"The report has room for {_ROOM / 1e6:g} MB of pictures and sounds. For the "
                f"others, it names the file in {MEDIA_FOLDER}/."
            )
        self._room -= size
        if self._room < 0:
            return f"The report has no room for this file: {MEDIA_FOLDER}/{file.name}"
        smaller = file.resized(_LONGEST_SIDE) if len(file.content) > size else None
        return Media.of(smaller[0] if smaller else file)
