"""Sharing work between this process and a helper on each other core."""

import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Starting the helpers takes as long as this many tasks do.
_TASKS_BEFORE_HELPERS = 8
# A helper gets this many tasks ahead, so that it does not wait while this process works.
_TASKS_PER_HELPER = 3
_MAX_FINISHED_TASKS = 50
# This is set in a helper only.
_helper_work: Callable[[Any], Any]


def map_on_every_core(work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
    """Yield `work(task)` for each task, in order, with only a few tasks in memory."""
    tasks = iter(tasks)
    yield from map(work, islice(tasks, _TASKS_BEFORE_HELPERS))
    next_task = next(tasks, None)
    if next_task is None:
        return
    # Unlike multiprocessing, loky does not run the caller's script again in each helper.
    import loky

    tasks = chain([next_task], tasks)
    helper_count = loky.cpu_count() - 1
    if not helper_count:
        yield from map(work, tasks)
        return
    jobs: deque[Future[Outcome]] = deque()
    # `work` may change as it runs, so it is copied now and not by loky's threads.
    start = partial(_start_helper, pickle.dumps(work), os.getpid())
    with loky.ProcessPoolExecutor(helper_count, initializer=start) as helpers:
        for task in tasks:
            if sum(not job.done() for job in jobs) < _TASKS_PER_HELPER * helper_count:
                jobs.append(helpers.submit(_work_in_helper, task))
            else:
                jobs.append(Future())
                jobs[-1].set_result(work(task))
            while jobs and (jobs[0].done() or len(jobs) > _MAX_FINISHED_TASKS * helper_count):
                yield jobs.popleft().result()
        yield from (job.result() for job in jobs)


def _start_helper(pickled_work: bytes, parent: int) -> None:
    global _helper_work
    _helper_work = pickle.loads(pickled_work)
    # The main process takes care of Ctrl-C. However it ends, its helpers must end too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=[parent], daemon=True).start()


def _exit_after(parent: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)


def _work_in_helper(task: Any) -> Any:
    return _helper_work(task)
