"""Audit a benchmark with native speakers: sample, label in Label Studio, score.

The names in `__all__` are the public API. Every subpackage is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from qa_audit.model.errors import AuditError, InputError
from qa_audit.model.version import __version__

if TYPE_CHECKING:
    from qa_audit.steps.card import card
    from qa_audit.steps.clean import clean
    from qa_audit.steps.coverage import coverage
    from qa_audit.steps.export import export
    from qa_audit.steps.impact import impact
    from qa_audit.steps.import_ratings import import_ratings
    from qa_audit.steps.init import init
    from qa_audit.steps.plan import plan
    from qa_audit.steps.pull import pull
    from qa_audit.steps.push import push
    from qa_audit.steps.review import review
    from qa_audit.steps.sample import sample
    from qa_audit.steps.score import score
    from qa_audit.steps.screen import screen
    from qa_audit.steps.server import server_env, server_status, start_server, stop_server
    from qa_audit.steps.status import status
    from qa_audit.steps.verify import verify

__all__ = [
    "AuditError",
    "InputError",
    "__version__",
    "card",
    "clean",
    "coverage",
    "export",
    "impact",
    "import_ratings",
    "init",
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


def __getattr__(name: str) -> Any:
    # Steps load on first use, so that a command pays only for the libraries that it needs.
    if name not in __all__:
        raise AttributeError(f"module 'qa_audit' has no attribute {name!r}")
    return getattr(import_module(f"qa_audit.steps.{'server' if 'server' in name else name}"), name)


def __dir__() -> list[str]:
    return __all__
