"""Finding a model's quotation in a paper."""

import unicodedata

_SHORTEST_QUOTATION = 12
_AROUND = 350


class Paper:
    """Only letters, marks and digits are compared, since a PDF breaks words and changes quotes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._offsets = [offset for offset, each in enumerate(text) for _ in _letters(each)]
        self._letters = "".join(map(_letters, text))

    def find(self, quotation: str, shortest: int = _SHORTEST_QUOTATION) -> tuple[int, int] | None:
        """Return where the paper has it. A few letters could stand anywhere, and prove nothing."""
        letters = "".join(map(_letters, quotation))
        start = self._letters.find(letters) if len(letters) >= shortest else -1
        if start < 0:
            return None
        return self._offsets[start], self._offsets[start + len(letters) - 1] + 1

    def around(self, place: tuple[int, int]) -> str:
        start, end = max(0, place[0] - _AROUND), place[1] + _AROUND
        return ("…" if start else "") + self.text[start:end] + ("…" if end < len(self.text) else "")


def _letters(character: str) -> str:
    plain = unicodedata.normalize("NFKD", character).casefold()
    return "".join(each for each in plain if unicodedata.category(each)[0] in "LMN")
