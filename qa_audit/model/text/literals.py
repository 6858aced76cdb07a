"""Parsing lists and dicts that Python, NumPy or JSON printed into a text cell.

`ast.literal_eval` cannot do this: it rejects `array(...)`, and reads NumPy's `['a' 'b']` as
the single string `'ab'`. The text is never run as code.
"""

import json
import pickle
import re
from functools import lru_cache
from typing import Any

_MAX_DEPTH = 50
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<string>'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")
      | (?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?![\w.-])
      | (?P<name>[A-Za-z_][\w.]*)
      | (?P<mark>[][(){},:=])
    )""",
    re.VERBOSE | re.ASCII,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_CONSTANTS = {"True": True, "False": False, "None": None, "nan": None}
_CONSTANTS |= {"np.True_": True, "np.False_": False}
_FUNCTION_NAME = re.compile(r"(np\.|numpy\.)?array|list|np\.(str_|u?int\d+|float\d+)")
_CLOSING_BRACKETS = {"[": "]", "(": ")"}
_LONGEST_CACHED = 4000


def parse_printed(text: str) -> list[Any] | dict[str, Any] | None:
    """Return the list or dict that is printed in `text`, or None if the text is something else.

    An array that NumPy shortened with `...` is not parsed, because its middle is missing.
    """
    text = text.strip()
    if not text.startswith(("[", "{", "array(", "np.array(")):
        return None
    try:
        value = json.loads(text, parse_float=_parse_number, parse_constant=str)
    except (ValueError, RecursionError):
        is_short = len(text) <= _LONGEST_CACHED
        value = pickle.loads(_pickled_value(text)) if is_short else _parsed_value(text)
    return value if isinstance(value, list | dict) else None


def _parsed_value(text: str) -> Any:
    try:
        return _Parser(text).parse()
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=1024)
def _pickled_value(text: str) -> bytes:
    """Our parser is slow, and a sample's cells are read often. Each caller needs its own copy."""
    return pickle.dumps(_parsed_value(text))


class _Parser:
    """A parser of Python's and NumPy's notation. It raises ValueError on anything else."""

    def __init__(self, text: str) -> None:
        tokens = []
        position = 0
        while position < len(text):
            match = _TOKEN.match(text, position)
            if match is None or match.lastgroup is None:
                raise ValueError(position)
            tokens.append((match.lastgroup, match[match.lastgroup]))
            position = match.end()
        # Reversed, so that `pop` gives the next token.
        self._tokens = tokens[::-1]

    def parse(self) -> Any:
        value = self._read_value(0)
        if self._tokens:
            raise ValueError("text after the value")
        return value

    def _next_token(self) -> tuple[str, str]:
        if not self._tokens:
            raise ValueError("unexpected end")
        return self._tokens.pop()

    def _accept(self, mark: str) -> bool:
        """Skip the next token if it is this mark, and return whether it was."""
        is_next = bool(self._tokens) and self._tokens[-1] == ("mark", mark)
        if is_next:
            self._tokens.pop()
        return is_next

    def _expect(self, mark: str) -> None:
        if not self._accept(mark):
            raise ValueError(mark)

    def _read_value(self, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise ValueError("nested too deeply")
        kind, token = self._next_token()
        if kind == "string":
            return _ESCAPE.sub(_unescape, token[1:-1])
        if kind == "number":
            return _parse_number(token)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if token in _CLOSING_BRACKETS:
            return self._read_sequence(_CLOSING_BRACKETS[token], depth + 1)
        if token == "{":
            return self._read_mapping(depth + 1)
        if _FUNCTION_NAME.fullmatch(token):
            return self._read_call(depth + 1)
        raise ValueError(token)

    def _read_sequence(self, closing: str, depth: int) -> list[Any]:
        values = []
        while not self._accept(closing):
            values.append(self._read_value(depth))
            self._accept(",")
        return values

    def _read_mapping(self, depth: int) -> dict[str, Any]:
        mapping = {}
        while not self._accept("}"):
            key = self._read_value(depth)
            self._expect(":")
            mapping[str(key)] = self._read_value(depth)
            self._accept(",")
        return mapping

    def _read_call(self, depth: int) -> Any:
        """Return the first argument of a call such as `array(...)`. Skip `dtype` and `shape`."""
        self._expect("(")
        value = self._read_value(depth)
        while self._accept(","):
            if self._next_token()[1] not in ("dtype", "shape"):
                raise ValueError("unknown argument")
            self._expect("=")
            if self._accept("("):
                self._read_sequence(")", depth)
            else:
                self._next_token()
        self._expect(")")
        return value


def _parse_number(token: str) -> int | float | str:
    """Return the number, or its text if converting would change it, as with `1.10` and `007`."""
    number = int(token) if token.lstrip("+-").isdigit() else float(token)
    return number if repr(number) == token else token


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    return _ESCAPED.get(code, match[0])
