"""Pictures and sounds on a server that we did not start, where they stay inside their tasks.

Label Studio drops a `data:` address from a `src` in an item's HTML. So a picture is drawn by a
style, and a sound goes to one of Label Studio's own players, which stand below the item.
"""

import re
from html import escape
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from qa_audit.labelstudio.label_config import literal_text
from qa_audit.labelstudio.media import EMBEDDED_FILE
from qa_audit.labelstudio.tasks import TaskData
from qa_audit.model.errors import InputError
from qa_audit.model.words import Words

LARGEST_EMBEDDED = 2_000_000
_PICTURE = re.compile(r'<img src="(data:image/[^"]*)"')
_PLAYER = re.compile(r'<audio src="(data:audio/[^"]*)"[^>]*></audio>')
# Every task must give every player something. This is a WAV file of four silent samples.
_SILENCE = "data:audio/wav;base64,UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQQAAACAgICA"


def check_can_be_embedded(html: str, place: str) -> None:
    size = sum(len(file[3]) * 3 // 4 for file in EMBEDDED_FILE.finditer(html))
    if size > LARGEST_EMBEDDED:
        raise InputError(
            f"The pictures and sounds of this item have {size / 1e6:.1f} MB. On a server that "
            f"qa-audit did not start, the limit is {LARGEST_EMBEDDED / 1e6:g} MB for an item.",
            place=place,
            fix="Use the server of `qa-audit server start`, or sample from smaller files.",
        )


def sound_count(html: str) -> int:
    return len(_PLAYER.findall(html))


def with_media_embedded(data: TaskData, player_count: int, words: Words) -> TaskData:
    sounds: TaskData = {}

    def pointer_to_player(player: re.Match[str]) -> str:
        number = len(sounds) + 1
        sounds[f"sound_{number}"] = player[1]
        return (
            f'<span class="qa-aside qa-sound-{number}">↓ {escape(_caption(number, words))}</span>'
        )

    html = _PLAYER.sub(pointer_to_player, data.get("html", ""))
    html = _PICTURE.sub(r'<img style="content:url(\1)"', html)
    silence = {f"sound_{number}": _SILENCE for number in range(1, player_count + 1)}
    return silence | data | sounds | {"html": html}


def with_players(label_config: str, player_count: int, words: Words) -> str:
    """Add players to a screen. Each is hidden unless the item points to it."""
    if not player_count:
        return label_config
    root = fromstring(label_config)
    item = next(view for view in root if view.get("className") == "qa-item")
    style = SubElement(root, "Style")
    style.text = ""
    for number in range(1, player_count + 1):
        view = Element("View", className=f"qa-player-{number}")
        SubElement(view, "Header", value=literal_text(_caption(number, words)), size="5")
        # The decoder that draws a waveform cannot load a `data:` address.
        SubElement(
            view,
            "Audio",
            name=f"sound_{number}",
            value=f"$sound_{number}",
            height="50",
            decoder="none",
        )
        item.append(view)
        style.text += (
            f".qa-item:not(:has(.qa-sound-{number})) .qa-player-{number} {{ display: none; }}"
        )
    return tostring(root, encoding="unicode")


def _caption(number: int, words: Words) -> str:
    return words.say("Sound {number}", number=number)
