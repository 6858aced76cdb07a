"""The ways in which people and programs write "no value" in a cell.

Every reader accepts the spellings in `_EVERYWHERE`. The lists differ beyond those, because a word
that means "no value" in one kind of table is a real value in another:

- "none", "unclear", "unknown" and "?" are labels that raters give and answers that models give.
  They are missing only in the catalogue, which holds facts about benchmarks.
- "." and "<NA>" are what SPSS, Stata and pandas write for a missing rating.
- "[]" and "{}" are what annotation tools export for an item that nobody labelled.
- A long dash or "#N/A" may be a model's answer, and in a column of scores it shows that a formula
  failed. It is reported there, since skipping it would change the model's mean without a word.
"""

_EVERYWHERE = frozenset({"", "-", "na", "n/a", "nan", "null"})
_FROM_SPREADSHEETS = frozenset({"–", "—", "#n/a"})
_EMPTY_LISTS = frozenset({"[]", "{}", '[""]', "['']", "[null]"})

# Each list is in lower case, without spaces around the words.
MISSING_SCORES = _EVERYWHERE
MISSING_RATINGS = _EVERYWHERE | _FROM_SPREADSHEETS | {".", "<na>"} | _EMPTY_LISTS
MISSING_FACTS = _EVERYWHERE | _FROM_SPREADSHEETS | {"?", "none", "unclear", "unknown"}
# Statistics programs and surveys write these for a missing value. Each may also be a real rating.
MISSING_CODES = frozenset({-9999, -999, -99, -98, -88, -77, -9, -8, -1, 98, 99, 999, 9999})


def is_missing(cell: str, spellings: frozenset[str]) -> bool:
    """Return whether a cell is one of `spellings`, in any letter case."""
    return cell.strip().lower() in spellings
