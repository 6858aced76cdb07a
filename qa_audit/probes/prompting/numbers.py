"""Finding the number that a reply gives as its answer."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from qa_audit.probes.chatter import is_refusal
from qa_audit.probes.prompting.reply_lines import BOLD, ReplyLines, after_colon

# The digits, and then any Chinese or Japanese numeral that multiplies them, as in 7万.
# 千米 is a kilometre.
_NUMBER = re.compile(
    r"((?<![0-9A-Za-z)])-)?(\d{1,3}(?: \d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*)"
    r"(千(?![米克瓦卡])|[万萬億亿])?"
)
_COMMAS_GROUP_DIGITS = re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?")
_STOPS_GROUP_DIGITS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_ONE_DECIMAL_MARK = re.compile(r"\d+([.,]\d+)?")
_NUMBER_AND_UNIT = re.compile(r"[$€]?-?\d+([.,]\d+)* [^\W\d]+(\. |\.?$)")
_POWER_OF_A_UNIT = re.compile(r"(?<=[a-z])[²³]")
_LATEX_SPACE = re.compile(r"\\[, ;]")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(text).strip())) and bool(_values_in(text, whole=True))


def are_whole(numbers: Sequence[str]) -> bool:
    return all(value == int(value) for each in numbers for value in _values_in(each, whole=True))


def number_in(reply: ReplyLines, right_answers: Sequence[str], *, whole: bool) -> str:
    """Return the answer, or an empty text. A right one is spelt as the benchmark spells it.

    If all the benchmark's answers are `whole`, then 9.360 is read as 9360.
    """
    if is_refusal(reply.text) and not reply.announced:
        return ""
    if reply.announced:
        # The reply may go on to give its reasons.
        line = re.split(r"[.,] |。| (?:since|because) ", reply.announced)[0]
    elif is_number(reply.first.strip("*$€. ")):
        line = reply.first
    elif opening := _NUMBER_AND_UNIT.match(reply.first):
        line = opening[0]
    else:
        line = reply.headed or reply.last
    result = line.rpartition("=")[2]
    places = [result, " ".join(BOLD.findall(result)), after_colon(result)]
    if reply.last:
        places.append(reply.text)
    for place in places:
        if len(values := _values_in(place, whole=whole)) == 1:
            right = (each for each in right_answers if _values_in(each, whole=whole) == values)
            return next(right, f"{min(values).normalize():f}")
    return ""


def _values_in(text: str, *, whole: bool) -> set[Decimal]:
    values = set()
    for sign, digits, multiplier in _NUMBER.findall(_plain(text)):
        number = digits.replace(" ", "")
        if _COMMAS_GROUP_DIGITS.fullmatch(number):
            number = number.replace(",", "")
        elif _STOPS_GROUP_DIGITS.fullmatch(number) and (
            (whole and not multiplier) or not _ONE_DECIMAL_MARK.fullmatch(number)
        ):
            number = number.replace(".", "")
        if not _ONE_DECIMAL_MARK.fullmatch(number):
            # This is a list or a date, so the text has no single number.
            return set()
        factor = int(unicodedata.numeric(multiplier)) if multiplier else 1
        values.add(Decimal(sign + number.replace(",", ".")) * factor)
    return values


def _plain(text: str) -> str:
    """Write the digits of every script, and the marks between them, in ASCII."""
    text = _POWER_OF_A_UNIT.sub("", _LATEX_SPACE.sub(" ", re.sub(r"\{([.,])\}", r"\1", text)))
    # 2³ is not 23, and .5 is not 5.
    text = unicodedata.normalize("NFKC", re.sub(r"(?=[²³])", "^", text))
    text = re.sub(r"(?<![\w.)])\.(?=\d)", "0.", text.translate(str.maketrans("−–٫٬", "--.,")))
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)
