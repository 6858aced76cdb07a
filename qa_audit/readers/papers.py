"""Reading the text of a paper, from a PDF or a text file."""

import logging
from pathlib import Path

from qa_audit.model.errors import InputError, shorten
from qa_audit.readers.files.text import TextFile, first_bytes

_LONGEST_PAPER = 2_000_000


def read_paper(path: Path) -> str:
    """Return the text on one line."""
    if first_bytes(path) == b"%PDF":
        text = _pdf_text(path)
    else:
        text = TextFile.open(path, None, judged=False).head(_LONGEST_PAPER + 1)
    if len(text) > _LONGEST_PAPER:
        raise InputError(
            f"The paper is over the limit of {_LONGEST_PAPER:,} characters.",
            place=path,
            fix="Give only the part that describes the datasets.",
        )
    if not text.strip():
        raise InputError(
            "The file has no text.", place=path, fix="If it is a scan, run OCR on it first."
        )
    return " ".join(text.replace("\0", "").encode(errors="replace").decode().split())


def _pdf_text(path: Path) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        return "\n".join(page.extract_text() for page in PdfReader(path).pages)
    # A damaged PDF leads to errors of many types.
    except Exception as error:
        raise InputError(
            f"The PDF cannot be read: {shorten(str(error), 120)}",
            place=path,
            fix="Download it again, or save its text in a file.",
        ) from error
