"""The transparency score of models' releases (Uppadhyay et al.): a point for each disclosure."""

from collections.abc import Sequence
from statistics import fmean

from qa_audit.model.outcomes.transparency import ReleaseGroup, ScoredRelease, Transparency
from qa_audit.model.releases import DISCLOSURES, ModelRelease


def transparency(releases: Sequence[ModelRelease]) -> Transparency:
    models = [
        ScoredRelease(**vars(each), score=sum(each.disclosures.values())) for each in releases
    ]
    models.sort(key=lambda model: (-model.score, model.model))
    members = {name: [m for m in models if m.access == name] for name in ("open", "closed")}
    groups = tuple(
        ReleaseGroup(
            name=name,
            models=len(group),
            rates={key: fmean(model.disclosures[key] for model in group) for key in DISCLOSURES},
            mean_score=fmean(model.score for model in group),
        )
        for name, group in (members | {"all": models}).items()
        if group
    )
    reported = [{name.casefold() for name in model.benchmarks or ()} for model in models]
    cells = len(models) * len(set().union(*reported))
    return Transparency(
        tuple(models), groups, 1 - sum(map(len, reported)) / cells if cells else None
    )
