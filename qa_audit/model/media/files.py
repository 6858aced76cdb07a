"""A picture or a sound: what kind of file it is, whether it can be decoded, and a smaller copy."""

import base64
import hashlib
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

LARGEST_FILE = 10_000_000
# The formats that browsers can show or play, by their usual ending. TIFF is converted for them.
MIME_TYPES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
    "avif": "image/avif",
    "bmp": "image/bmp",
    "tif": "image/tiff",
    "wav": "audio/wav",
    "mp3": "audio/mpeg",
    "ogg": "audio/ogg",
    "flac": "audio/flac",
}
FORMAT_NAMES = "PNG, JPEG, GIF, WebP, AVIF, BMP, TIFF, WAV, MP3, Ogg and FLAC"
# The ending for each name that Pillow or libsndfile gives a format.
_PICTURE_ENDINGS = {
    "PNG": "png",
    "JPEG": "jpg",
    "GIF": "gif",
    "WEBP": "webp",
    "AVIF": "avif",
    "BMP": "bmp",
    "TIFF": "tif",
}
_PLACEHOLDER_SIZE = 2_000_000_000
_SOUND_ENDINGS = {"WAV": "wav", "WAVEX": "wav", "MP3": "mp3", "OGG": "ogg", "FLAC": "flac"}


@dataclass(frozen=True)
class MediaFile:
    content: bytes = field(repr=False)
    # A key of MIME_TYPES.
    ending: str

    @classmethod
    def of(cls, content: bytes) -> "MediaFile | None":
        """Return the file if its header is that of a known format."""
        ending = _picture_ending(content) or _sound_ending(content)
        return cls(content, ending) if ending else None

    @cached_property
    def name(self) -> str:
        """The name that it is stored and served under."""
        return f"{hashlib.sha256(self.content).hexdigest()}.{self.ending}"

    @property
    def is_picture(self) -> bool:
        return MIME_TYPES[self.ending].startswith("image/")

    @property
    def data_uri(self) -> str:
        return f"data:{MIME_TYPES[self.ending]};base64,{base64.b64encode(self.content).decode()}"

    def can_be_decoded(self) -> bool:
        return _is_whole_picture(self.content) if self.is_picture else _is_whole_sound(self.content)

    def resized(
        self, longest_side: int, ending: str = "jpg"
    ) -> "tuple[MediaFile, int, int] | None":
        """Return a picture that is upright and fits the size, with its width and its height."""
        from PIL import Image, ImageOps

        if not _is_whole_picture(self.content):
            return None
        with _opened_picture(self.content) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
        upright.thumbnail((longest_side, longest_side))
        on_white = Image.new("RGB", upright.size, "white")
        on_white.paste(upright, mask=upright)
        content = io.BytesIO()
        on_white.save(content, "JPEG" if ending == "jpg" else "PNG", quality=85)
        return MediaFile(content.getvalue(), ending), *on_white.size

    def for_browsers(self) -> "MediaFile":
        converted = self.resized(4000, "png") if self.ending == "tif" else None
        return converted[0] if converted else self


@contextmanager
def _opened_picture(content: bytes) -> Iterator[Any]:
    from PIL import Image

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # A small file can claim a size that would fill the memory.
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        with Image.open(io.BytesIO(content), formats=list(_PICTURE_ENDINGS)) as image:
            yield image


def _picture_ending(content: bytes) -> str | None:
    # Pillow's decoders raise errors of many types.
    with suppress(Exception), _opened_picture(content) as image:
        # Some cameras' JPEG files are reported as MPO.
        return _PICTURE_ENDINGS.get(image.format, "jpg")
    return None


def _is_whole_picture(content: bytes) -> bool:
    with suppress(Exception), _opened_picture(content) as image:
        image.load()
        return True
    return False


def _sound_ending(content: bytes) -> str | None:
    import soundfile

    with suppress(soundfile.SoundFileError), soundfile.SoundFile(io.BytesIO(content)) as sound:
        return _SOUND_ENDINGS.get(sound.format)
    return None


def _is_whole_sound(content: bytes) -> bool:
    import soundfile

    with suppress(soundfile.SoundFileError), soundfile.SoundFile(io.BytesIO(content)) as sound:
        if _ends_too_early(sound.extra_info):
            return False
        block_sizes = iter(lambda: len(sound.read(1 << 16, dtype="int16")), 0)
        # The length that an MP3 file states may be an estimate.
        return bool(sum(block_sizes) > 0.95 * sound.frames)
    return False


def _ends_too_early(log: str) -> bool:
    """libsndfile reads what there is of a cut WAV or Ogg file, and only logs that it is cut."""
    if sizes := re.search(r"^data : (\d+) \(should be (\d+)\)", log, re.MULTILINE):
        stated, present = map(int, sizes.groups())
        # A recorder that writes to a pipe states the largest size that it can.
        return present < 0.95 * stated and stated < _PLACEHOLDER_SIZE
    return "lacks an end-of-stream bit" in log and "Junk after the last page" in log
