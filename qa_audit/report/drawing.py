"""A finished figure. It is defined outside figures/, because matplotlib is slow to import."""

import base64
from dataclasses import dataclass

_MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}


@dataclass(frozen=True)
class Drawing:
    name: str
    caption: str
    # The content in each image format that was asked for: pdf, png or svg.
    images: dict[str, bytes]
    # In inches.
    width: float

    def url(self, image_format: str) -> str:
        """Return an image as a data URL, so that a page can hold it without another file."""
        content = base64.b64encode(self.images[image_format]).decode()
        return f"data:{_MEDIA_TYPES[image_format]};base64,{content}"
