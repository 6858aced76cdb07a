"""The places in a reply where a model puts its answer."""

import re
from dataclasses import dataclass

from qa_audit.probes.chatter import without_chatter

# A model that only continues text goes on to make up further items.
_NEXT_ITEM = re.compile(r"\n(Question|Passage): ")
_STATEMENT = re.compile(
    r"\b(?:answer|option|(?:best|correct|final) choice)(?: is\b:?|\**:)\**\s*([^\n]+)"
    r"|^#### *(-?\d[\d.,]*)$",
    re.IGNORECASE | re.MULTILINE,
)
# "Answer" in MGSM's languages and some others. A model that continues text may write it too.
_HEADING = re.compile(
    r"^\W*(?:Antwort|Réponse|Respuesta|Resposta|Risposta|Svar|Cevap|Jibu|Ответ|答案|答え|정답|คำตอบ"
    r"|উত্তর|उत्तर|సమాధానం|الإجابة)[ *]*[:：][ *]*(.+)",
    re.MULTILINE,
)
_JSON = re.compile(r'\A\W*(?:json\s*)?\{\s*"answer"\s*:\s*"?([^"\n}]*)"?\s*[,}]', re.IGNORECASE)
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})+)\}")
_LATEX_TEXT = re.compile(r"\\(?:text|textbf|mathbf)\{([^{}]*)\}")
BOLD = re.compile(r"(?<!not )\*\*(\w[^*\n]*|[-$€(][^*\n]+)\*\*")


@dataclass(frozen=True)
class ReplyLines:
    text: str
    # What follows the last announcement, such as "The answer is". Empty if there is none.
    announced: str
    first: str
    # What follows the last heading such as "Antwort:". Empty if there is none.
    headed: str
    # Empty if the reply was cut off, since the model had not come to its conclusion.
    last: str

    @classmethod
    def of(cls, reply: str, *, is_cut_off: bool) -> "ReplyLines":
        own_part, *made_up = _NEXT_ITEM.split(reply)
        is_cut_off = is_cut_off and not made_up
        if is_cut_off:
            # The 276 at its end may have been the start of 276000.
            own_part = re.sub(r"\d[\d.,]*\Z", "", own_part)
        text = without_chatter(own_part)
        boxed = [_LATEX_TEXT.sub(r"\1", each) for each in _BOXED.findall(text)]
        headed = _HEADING.findall(text)
        statements = ["".join(groups) for groups in _STATEMENT.findall(text)]
        announced = boxed or _JSON.findall(text) or statements
        return cls(
            text,
            announced=without_chatter(announced[-1]) if announced else "",
            first=without_chatter(text.partition("\n")[0]),
            headed=headed[-1] if headed else "",
            last="" if is_cut_off else text.rpartition("\n")[2],
        )


def after_colon(line: str) -> str:
    """Return what follows a heading such as "Antwort:", in any language, or an empty text."""
    *heading, rest = re.split(r"[:：]", line)
    return rest.strip(" *") if heading else ""
