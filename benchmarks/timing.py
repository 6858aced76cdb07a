"""Time and peak memory of whole processes, ours and a peer's in turn."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

QA_AUDIT = [sys.executable, "-m", "qa_audit"]
REPOSITORY = Path(__file__).parents[1]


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


def release(folder: str, commit: str = "ab31c14") -> list[str]:
    """Unpack an earlier commit, by default release 0.1, and return the command that runs it."""
    archive = subprocess.run(
        ["git", "archive", commit, "qa_audit"], cwd=REPOSITORY, capture_output=True, check=True
    )
    subprocess.run(["tar", "x", "-C", folder], input=archive.stdout, check=True)
    compileall.compile_dir(folder, quiet=1)
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m", "qa_audit"]


def cost_with_helpers(command: list[str], cwd: str | None = None) -> Cost:
    """As `cost`, but the memory is that of all the command's processes together.

    It is the highest sum of their proportional set sizes, which are read twice a second.
    """
    started = time.perf_counter()
    process = psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.5):
                raise SystemExit(f"{command} failed.")
            return Cost(time.perf_counter() - started, peak / 1e6, "")
