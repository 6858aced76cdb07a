"""The names of methods, as captions and the methods paragraph give them."""

from collections.abc import Sequence

from qa_audit.model.results import Parameters

_METRICS = {
    "ordinal": "the rank-based ordinal metric",
    "ordinal-gwet": "Gwet's ordinal weights",
    "nominal": "the nominal metric",
    "interval": "the interval metric",
    "ratio": "the ratio metric",
}
_BOOTSTRAPS = {
    "bootstrap": "a smoothed Bayesian bootstrap",
    "percentile": "a percentile bootstrap",
    "bca": "a bias-corrected and accelerated bootstrap",
}


def metric_name(parameters: Parameters) -> str:
    return _METRICS[parameters.metric]


def interval_name(parameters: Parameters) -> str:
    if parameters.ci == "analytic":
        return "Gwet's linearised variance and a t distribution"
    settings = f"{parameters.resamples:,} resamples, seed {parameters.seed}"
    return f"{_BOOTSTRAPS[parameters.ci]} over items ({settings})"


def joined(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
