"""The models' counts on the items of an audit."""

from collections import Counter
from dataclasses import replace

import numpy as np

from qa_audit.model.errors import InputError
from qa_audit.model.impact import ModelScores
from qa_audit.model.notices import note
from qa_audit.model.results import Parameters
from qa_audit.readers.runs import Run
from qa_audit.stats.leaderboard import Leaderboard
from qa_audit.stats.patterns import Floats
from qa_audit.steps.judged import Judged
from qa_audit.steps.marking import marked, own_questions


def model_scores(
    run: Run,
    judged: Judged,
    matches: dict[str, int],
    scoring: str | None,
    keys: str | None,
    average: str,
    keep: list[str],
    drawing: Parameters,
) -> ModelScores:
    sizes = Counter(item.language for item in run.items)
    if average != "pooled" and (len(sizes) < 2 or "" in sizes):
        raise InputError(
            "--average needs several languages, and one for every item.",
            place=run.place,
            fix="Name their column with --language.",
        )
    counts: Floats
    if run.measure is not None:
        values = np.array(list(run.values.values()), float).T
        scoring, counts = "score", np.stack([values, np.ones_like(values)], axis=-1)
    elif all(item.gold is not None for item in run.items):
        scoring, counts = marked(run, own_questions(run, keys), scoring)
    elif judged.questions:
        note("The results lack the right answers, so only the sample's items can be marked.")
        rows = dict(zip(judged.wanted, judged.questions.rows, strict=True))
        said = {model: [own[at] for at in matches.values()] for model, own in run.values.items()}
        run = replace(run, items=[run.items[at] for at in matches.values()], values=said)
        scoring, counts = marked(
            run, replace(judged.questions, rows=[rows[key] for key in matches]), scoring
        )
        matches = {key: at for at, key in enumerate(matches)}
    else:
        raise InputError(
            "These are predictions, but the right answers are not given.",
            place=run.place,
            fix="Add a column of them, and name it with --gold.",
        )
    languages = [item.language for item in run.items]
    whole = Leaderboard.of(scoring, counts, average, languages, sizes).scores(np.ones(len(counts)))
    return ModelScores(
        scoring=scoring,
        measure=run.measure or scoring,
        average=average,
        models=list(run.values),
        whole=whole[0].tolist(),
        whole_items=len(counts),
        counts={key: counts[at].tolist() for key, at in sorted(matches.items())},
        languages={
            key: languages[at] for key, at in sorted(matches.items()) if average != "pooled"
        },
        language_sizes=dict(sizes) if average != "pooled" else {},
        keep=keep,
        resamples=drawing.resamples,
        seed=drawing.seed,
    )
