"""Time and peak memory of whole processes, ours and a peer's in turn."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from statistics import median

QA_AUDIT = [sys.executable, "-m", "qa_audit"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


def cost(command: list[str], cwd: str | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        if status:
            raise SystemExit(f"{command} failed: {err.read()}")
        return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, out.read())


def side_by_side(commands: list[list[str]], runs: int, cwd: str | None = None) -> list[Cost]:
    """For each command, the median time and the highest peak of alternating runs."""
    rounds = [[cost(command, cwd) for command in commands] for _ in range(runs)]
    return [
        Cost(median(c.seconds for c in own), max(c.megabytes for c in own), own[-1].output)
        for own in zip(*rounds, strict=True)
    ]


def script(code: str, *arguments: object) -> list[str]:
    return [sys.executable, "-c", code, *map(str, arguments)]
