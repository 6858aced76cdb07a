"""Small parallel benchmarks, and made-up ratings of them."""

from support import cli, read_jsonl, write_csv, write_jsonl


def version(language, size=40, name="quiz"):
    rows = [
        {
            "id": f"q{n}",
            "question": f"{language} {name} {n}?",
            "answer": "x",
            "subject": "ab"[n % 2],
        }
        for n in range(size)
    ]
    return write_jsonl(f"{name}_{language}.jsonl", rows)


def rate(benchmark, label_of, raters=("rater_1", "rater_2")):
    """Import a label from each rater: `label_of(number, rater)` is None, `F` or `F:grammar`."""
    rows = [["item_id", "rater", "label", "error_types"]]
    for item in read_jsonl(f"samples/{benchmark}/items.jsonl"):
        for position, rater in enumerate(raters):
            if answer := label_of(int(item["fields"]["id"][1:]), position):
                label, _, errors = answer.partition(":")
                rows.append([item["item_id"], rater, label, errors])
    cli("import", write_csv("rated.csv", rows), "--name", benchmark)
