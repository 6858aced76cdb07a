"""Installed fonts for the characters that matplotlib's own lacks."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

BASE = "DejaVu Sans"


@dataclass(frozen=True)
class Fonts:
    families: tuple[str, ...]
    # The characters that none of them has.
    missing: str
    all_truetype: bool


@cache
def fonts_for(text: str) -> Fonts:
    base = FT2Font(font_manager.findfont(BASE))
    missing = {c for c in text if c.isprintable() and not base.get_char_index(ord(c))}
    families, all_truetype = [BASE], True
    # The system is asked afresh, since matplotlib's cache misses fonts installed after it.
    for path in sorted(font_manager.findSystemFonts() if missing else (), key=_preference):
        try:
            font = FT2Font(path)
            covered = {c for c in missing if font.get_char_index(ord(c))}
            if covered and font.scalable and "Emoji" not in font.family_name:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= covered
                all_truetype &= _is_truetype(path)
        except (OSError, RuntimeError, TTLibError):
            continue
        if not missing:
            break
    return Fonts(tuple(families), "".join(sorted(missing)), all_truetype)


def _is_truetype(path: str) -> bool:
    with TTFont(path, fontNumber=0, lazy=True) as font:
        return "glyf" in font


def _preference(path: str) -> tuple[bool, bool, bool, str]:
    name = Path(path).name.lower()
    styled = any(word in name for word in ("bold", "italic", "light", "black", "thin", "medium"))
    return styled, "sans" not in name, "noto" not in name, name
