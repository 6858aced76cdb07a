"""A model-written paper about a benchmark that does not exist, and a scripted draft of it."""

import json

LINES = [
    "SagaQA: a reading benchmark.",
    "SagaQA has 900 questions in Icelandic and Faroese.",
    "All questions were written from scratch by na-",
    "tive speakers, who also checked each other's work.",
]


def fact(value, quotation):
    return {"value": value, "quotation": quotation, "confidence": "high"}


def draft(_prompt):
    dataset = {
        "name": "SagaQA",
        "language": fact(["Icelandic"], "900 questions in Icelandic"),
        "construction": fact("native", "written from scratch by native speakers"),
        "native_annotators": fact("yes", "also checked each other\u2019s work"),
        "culturally_grounded": fact("yes", "The questions are about local history."),
    }
    return (
        "Here it is:\n```json\n" + json.dumps({"datasets": [dataset, {"name": "Edda"}]}) + "\n```"
    )


def write_pdf(path="saga.pdf"):
    from matplotlib.figure import Figure

    figure = Figure()
    for number, line in enumerate(LINES):
        figure.text(0.05, 0.9 - number / 20, line)
    figure.savefig(path)
    return path
