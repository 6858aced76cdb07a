"""Every phrase that the source can show to an annotator, found by reading the source."""

import ast
import re

from qa_audit.portal.free_answers import Fault
from qa_audit.views.tag_meanings import all_meanings
from support import REPOSITORY

SOURCE = REPOSITORY / "qa_audit"


def phrases_by_file():
    found = {}
    for path in sorted(SOURCE.rglob("*")):
        if path.suffix in (".html", ".js"):
            phrases = re.findall(r'\bsay[ (]"([^"]+)"[ ,)]', path.read_text("utf-8"))
            # screen.js has a function of the same name, which takes the id of an element.
            found[path] = [] if path.name == "screen.js" else phrases
        elif path.suffix == ".py":
            found[path] = [
                node.args[0].value
                for node in ast.walk(ast.parse(path.read_text("utf-8")))
                if isinstance(node, ast.Call)
                and getattr(node.func, "attr", None) == "say"
                and isinstance(node.args[0], ast.Constant)
            ]
    found[SOURCE / "views/tag_meanings.py"] += all_meanings()
    found[SOURCE / "portal/free_answers.py"] += [fault.advice for fault in Fault]
    return {path.relative_to(SOURCE).as_posix(): each for path, each in found.items() if each}
