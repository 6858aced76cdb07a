"""Writes prose and figures as LaTeX."""

import re

from qa_audit.report.drawing import Drawing

_COLUMN_INCHES = 3.31
# A column of a two-column page holds a word of this many characters, even in capitals.
_LONGEST_WORD = 24
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After `\\`, a bracket or a star would be read as part of that command.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "α": r"$\alpha$",
    "κ": r"$\kappa$",
    "τ": r"$\tau$",
    "→": r"$\rightarrow$",
    "✓": r"$\bullet$",
    "−": "$-$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "–": "--",
    "⌘": "Cmd",
}
_GREEK_WORD = re.compile(r"([\u0370-\u03ff\u1f00-\u1fff]{2,})")
# The T1 font encoding has the characters up to the end of Latin Extended-A, with these exceptions.
_END_OF_LATIN_EXTENDED_A = "ſ"
_LATIN_NOT_IN_T1 = "ħĦĸŀĿŉŧŦſ"
_OTHERS_IN_T1 = "‘’“”„…—€șțȘȚ"


def escape(text: str) -> str:
    """Return LaTeX that prints the text as it is, on one line."""
    escapes = dict(_ESCAPES)
    if "--" in text:
        # LaTeX would join the hyphens into a dash.
        escapes["-"] = "-{}"
    translation = str.maketrans(escapes)
    # Inside a Greek word, α is a letter and not a symbol. The words are at the odd indexes.
    pieces = _GREEK_WORD.split(" ".join(text.split()))
    pieces[::2] = [piece.translate(translation) for piece in pieces[::2]]
    return "".join(pieces)


def characters_pdflatex_lacks(text: str) -> str:
    """Return the characters of the text that pdfLaTeX cannot print in the T1 font encoding."""
    return "".join(sorted(character for character in set(escape(text)) if not _in_t1(character)))


def _in_t1(character: str) -> bool:
    if character <= _END_OF_LATIN_EXTENDED_A:
        return character not in _LATIN_NOT_IN_T1
    return character in _OTHERS_IN_T1


def breakable(text: str, longest_word: int = _LONGEST_WORD) -> str:
    """Escape text, and let LaTeX break the words that are longer than `longest_word`.

    Such a word may break after a separator, and wherever it has gone on that long without one.
    """
    piece = re.compile(rf"[^_/.=|:-]{{1,{longest_word}}}[_/.=|:-]*|[_/.=|:-]+")
    return " ".join(
        r"\allowbreak{}".join(map(escape, piece.findall(word)))
        if len(word) > longest_word
        else escape(word)
        for word in text.split()
    )


def loose_paragraphs(latex: str) -> str:
    """Wrap prose so that long names widen its spaces, and do not run into the margin."""
    return f"{{\\sloppy\\emergencystretch=\\linewidth\n{latex}\\par}}"


def latex_figure(drawing: Drawing, signature: str, note: str | None) -> str:
    """Write a float that shows the figure's PDF, and shrinks it only if the page is too small."""
    environment = "figure" if drawing.width <= _COLUMN_INCHES else "figure*"
    path = f"figures/{drawing.name}.pdf"
    width = f"{drawing.width:.2f}in"
    size = (
        rf"width=\ifdim\linewidth<{width}\linewidth\else{width}\fi,"
        r"height=0.8\textheight,keepaspectratio"
    )
    caption = breakable(f"{drawing.caption} {note or ''}")
    lines = [
        f"% {signature}",
        r"% Needs \usepackage{graphicx}. If analysis/ is elsewhere, define \auditfolder.",
        rf"\begin{{{environment}}}[tp]",
        rf"\IfFileExists{{analysis/{path}}}{{\providecommand{{\auditfolder}}{{analysis}}}}"
        r"{\providecommand{\auditfolder}{.}}",
        r"\providecommand{\includegraphics}[2][]{\fbox{This needs the package graphicx.}}",
        r"\centering",
        rf"\includegraphics[{size}]{{\auditfolder/{path}}}",
        rf"\caption{{{caption}}}",
        rf"\label{{fig:audit-{drawing.name}}}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"
