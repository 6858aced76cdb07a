"""Audit a benchmark with native speakers: sample, label in Label Studio, score.

The names in `__all__` are the public API: a function for each command, the type of what it
returns, and two errors. Every subpackage is private.
"""

# This file runs before the command line can take care of Ctrl-C, so it imports nothing, not even
# `typing`. Type checkers take this name to be true.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any

    from qa_audit.campaign.server.local import ServerStatus
    from qa_audit.model.errors import AuditError, InputError
    from qa_audit.model.outcomes.across import Comparison
    from qa_audit.model.outcomes.building import TaskResults
    from qa_audit.model.outcomes.checks import ScreenResult
    from qa_audit.model.outcomes.coverage import Coverage
    from qa_audit.model.outcomes.estimate import Estimate
    from qa_audit.model.outcomes.probes import (
        ContaminationResult,
        DeviationResult,
        JudgeResult,
        ParityResult,
        RunResult,
    )
    from qa_audit.model.outcomes.results import BenchmarkResult, Results
    from qa_audit.model.outcomes.sampled import SampleResult
    from qa_audit.model.version import __version__
    from qa_audit.steps.build import BuildResult, build
    from qa_audit.steps.card import CardResult, card
    from qa_audit.steps.clean import CleanResult, clean
    from qa_audit.steps.compare import compare
    from qa_audit.steps.coverage import coverage
    from qa_audit.steps.export import ExportResult, export
    from qa_audit.steps.fix import FixResult, fix
    from qa_audit.steps.impact import ImpactResult, impact
    from qa_audit.steps.import_ratings import ImportResult, import_ratings
    from qa_audit.steps.init import InitResult, init
    from qa_audit.steps.models.contamination import model_contamination
    from qa_audit.steps.models.deviation import model_deviation
    from qa_audit.steps.models.extract import ExtractResult, model_extract
    from qa_audit.steps.models.judge import model_judge
    from qa_audit.steps.models.parity import model_parity
    from qa_audit.steps.models.run import model_run
    from qa_audit.steps.models.stamp import StampResult, model_stamp
    from qa_audit.steps.plan import PlanResult, plan
    from qa_audit.steps.pull import PullResult, pull
    from qa_audit.steps.push import PushResult, push
    from qa_audit.steps.review import ReviewResult, review
    from qa_audit.steps.sample import sample
    from qa_audit.steps.score import score
    from qa_audit.steps.screen import screen
    from qa_audit.steps.server import server_env, server_status, start_server, stop_server
    from qa_audit.steps.status import StatusResult, status
    from qa_audit.steps.verify import VerifyResult, verify

__all__ = [
    "AuditError",
    "BenchmarkResult",
    "BuildResult",
    "CardResult",
    "CleanResult",
    "Comparison",
    "ContaminationResult",
    "Coverage",
    "DeviationResult",
    "Estimate",
    "ExportResult",
    "ExtractResult",
    "FixResult",
    "ImpactResult",
    "ImportResult",
    "InitResult",
    "InputError",
    "JudgeResult",
    "ParityResult",
    "PlanResult",
    "PullResult",
    "PushResult",
    "Results",
    "ReviewResult",
    "RunResult",
    "SampleResult",
    "ScreenResult",
    "ServerStatus",
    "StampResult",
    "StatusResult",
    "TaskResults",
    "VerifyResult",
    "__version__",
    "build",
    "card",
    "clean",
    "compare",
    "coverage",
    "export",
    "fix",
    "impact",
    "import_ratings",
    "init",
    "model_contamination",
    "model_deviation",
    "model_extract",
    "model_judge",
    "model_parity",
    "model_run",
    "model_stamp",
    "plan",
    "pull",
    "push",
    "review",
    "sample",
    "score",
    "screen",
    "server_env",
    "server_status",
    "start_server",
    "status",
    "stop_server",
    "verify",
]

# Each module is imported when one of its names is first used, so that a command loads only the
# libraries that it needs.
_NAMES_BY_MODULE = {
    "campaign.server.local": ["ServerStatus"],
    "model.outcomes.across": ["Comparison"],
    "model.outcomes.building": ["TaskResults"],
    "model.outcomes.checks": ["ScreenResult"],
    "model.outcomes.coverage": ["Coverage"],
    "model.errors": ["AuditError", "InputError"],
    "model.outcomes.estimate": ["Estimate"],
    "model.outcomes.results": ["BenchmarkResult", "Results"],
    "model.outcomes.sampled": ["SampleResult"],
    "model.version": ["__version__"],
    "steps.build": ["BuildResult", "build"],
    "steps.card": ["CardResult", "card"],
    "steps.clean": ["CleanResult", "clean"],
    "steps.compare": ["compare"],
    "steps.coverage": ["coverage"],
    "steps.export": ["ExportResult", "export"],
    "steps.fix": ["FixResult", "fix"],
    "steps.impact": ["ImpactResult", "impact"],
    "steps.import_ratings": ["ImportResult", "import_ratings"],
    "steps.init": ["InitResult", "init"],
    "model.outcomes.probes": [
        "ContaminationResult",
        "DeviationResult",
        "JudgeResult",
        "ParityResult",
        "RunResult",
    ],
    "steps.models.contamination": ["model_contamination"],
    "steps.models.deviation": ["model_deviation"],
    "steps.models.extract": ["ExtractResult", "model_extract"],
    "steps.models.judge": ["model_judge"],
    "steps.models.parity": ["model_parity"],
    "steps.models.run": ["model_run"],
    "steps.models.stamp": ["StampResult", "model_stamp"],
    "steps.plan": ["PlanResult", "plan"],
    "steps.pull": ["PullResult", "pull"],
    "steps.push": ["PushResult", "push"],
    "steps.review": ["ReviewResult", "review"],
    "steps.sample": ["sample"],
    "steps.score": ["score"],
    "steps.screen": ["screen"],
    "steps.server": ["server_env", "server_status", "start_server", "stop_server"],
    "steps.status": ["StatusResult", "status"],
    "steps.verify": ["VerifyResult", "verify"],
}


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"qa_audit.{module}"), name)
    raise AttributeError(f"module 'qa_audit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
