"""Model-written texts to build benchmarks from, and answers as Label Studio stores them."""

from datetime import UTC, datetime

from qa_audit.audit.building.draft_set import read_draft_set
from qa_audit.model.building.spans import Span
from qa_audit.model.log import Entry
from qa_audit.workspace.config import read_config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.ratings_log import append_log
from support import cli, write_jsonl

PEOPLE = ["--annotator", "a@building.example.org", "--annotator", "b@building.example.org"]
DECLINE = [
    {
        "from_name": "decline",
        "to_name": "item",
        "type": "choices",
        "value": {"choices": ["declined"]},
    }
]


def paragraphs(size):
    return [
        {
            "title": f"Article {n // 2}",
            "text": f"Lighthouse {n} 🌊 stands in Reykjavík. It was built in {1900 + n}.",
        }
        for n in range(size)
    ]


def sample_texts(task, rows, *flags):
    tags = ["--tags", "PER,ORG,LOC"] if task == "spans" else []
    return cli("sample", write_jsonl("wiki.jsonl", rows), "--task", task, *tags, "--all", *flags)


def region(text, words, tag):
    start = text.index(words)
    value = {"start": start, "end": start + len(words), "text": words, "labels": [tag]}
    return {"from_name": "spans", "to_name": "text", "type": "labels", "value": value}


def typed(**boxes):
    return [
        {"from_name": name, "to_name": "item", "type": "textarea", "value": {"text": [text]}}
        for name, text in boxes.items()
    ]


def draft(name="wiki"):
    workspace = Workspace.open(None)
    return read_draft_set(workspace, read_config(workspace), name)


def log(file, item, rater, **content):
    """Store an answer as `pull` would."""
    at = datetime.now(UTC).isoformat()
    entry = Entry(
        item, rater, "given" if content else "declined", "rated", f"test/{rater}", at, **content
    )
    append_log(Workspace.open(None), "wiki", [entry], file)


def span(text, words, tag):
    return Span(text.index(words), text.index(words) + len(words), tag, words)


def finish_questions(unanswerable=0, *, with_options=True):
    """Give every paragraph a question, and all but the first few an answer and options."""
    for item in draft().texts:
        log("questions.jsonl", item, "a", edits=(("question", "When was it built?"),))
    texts = draft().texts
    for number, question in enumerate(draft().questions):
        text = texts[question.item].text
        spans = {"spans": (span(text, text[-5:-1], "answer"),)} if number >= unanswerable else {}
        log("answers.jsonl", question.key, "b", **spans)
    for question in draft().questions:
        if question.answer and with_options:
            options = tuple((f"option_{n}", f"180{n}") for n in (1, 2, 3))
            log("options.jsonl", question.options_key, "a", edits=options)
