"""Independent pieces of work, spread over the cores that a chapter is given.

A helper is a fork, so it has the data already, and it does each piece just as this process would.
The results therefore do not depend on the number of cores.
"""

import os
import pickle
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

# macOS's system libraries are not safe in a fork, and Windows has none.
CAN_FORK = sys.platform == "linux"
# The seconds of work for which it pays to start one more helper.
WORTH_A_FORK = 0.08


@dataclass
class Allowance:
    """What the runner grants this process.

    Attributes:
        cores: How many it may use, or None without the runner and on a cluster.
        report: Told how many pieces are done, and of how many.
    """

    cores: int | None = None
    report: Callable[[int, int], None] | None = None


allowance = Allowance()


def use_one_thread() -> None:
    """In Jupyter too, do linear algebra as the runner does. On small matrices it is quicker."""
    if allowance.cores is None:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1, "blas")


def fork() -> int:
    """`os.fork`, without its warning: the only other threads are Arrow's, which allow for forks."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return os.fork()


class Fork[Result]:
    """`work` in a copy of this process, which starts at once."""

    def __init__(self, work: Callable[[], Result]) -> None:
        reading, writing = os.pipe()
        self._pid = fork()
        if not self._pid:
            try:
                os.close(reading)
                allowance.cores, allowance.report = 1, None
                with os.fdopen(writing, "wb") as pipe:
                    pipe.write(pickle.dumps(work(), pickle.HIGHEST_PROTOCOL))
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writing)
        self._pipe = os.fdopen(reading, "rb")

    def result(self) -> Result | None:
        """What it gave, once it is done. None if it failed."""
        with self._pipe:
            content = self._pipe.read()
        return None if os.waitpid(self._pid, 0)[1] else pickle.loads(content)

    def stop(self) -> None:
        if not self._pipe.closed:
            os.kill(self._pid, signal.SIGKILL)
            self.result()


def spread[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of each item, in order, on the cores that `radiobook run` grants.

    The function may run in another process, so it must show nothing, and change nothing that is
    used afterwards.
    """
    pieces = list(items)
    if allowance.cores is None:
        return [function(piece) for piece in pieces]
    outer = allowance.report
    report, allowance.report = outer or _unheard, None
    try:
        return _spread(function, pieces, allowance.cores, report)
    finally:
        allowance.report = outer


def spread_or_send[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """`spread`, for work that is worth sending to other processes or machines if joblib says so."""
    if allowance.cores is not None:
        return spread(function, items)
    from joblib import Parallel, delayed

    return list(Parallel()(delayed(function)(item) for item in items))


def _spread(
    function: Callable[[Any], Any], pieces: list[Any], cores: int, report: Callable[..., None]
) -> list[Any]:
    # The first pieces are done here. They compile what is needed, and show what the rest will cost.
    done: list[Any] = []
    start = time.perf_counter()
    for piece in pieces:
        done.append(function(piece))
        report(len(done), len(pieces))
        left = len(pieces) - len(done)
        seconds_left = (time.perf_counter() - start) * left / len(done)
        ways = min(cores, left, 1 + int(seconds_left / WORTH_A_FORK))
        if CAN_FORK and ways > 1:
            break
    else:
        return done

    rest = pieces[len(done) :]
    helpers: list[Fork[Any]] = [
        Fork(partial(list, map(function, rest[k::ways]))) for k in range(1, ways)
    ]
    results: list[Any] = [None] * len(rest)
    allowance.cores = 1
    try:
        for place in range(0, len(rest), ways):
            results[place] = function(rest[place])
            report(min(len(done) + place + ways, len(pieces)), len(pieces))
        for k, helper in enumerate(helpers, 1):
            # The share of a helper that failed is done again here, where its error can be seen.
            results[k::ways] = helper.result() or map(function, rest[k::ways])
    finally:
        allowance.cores = cores
        for helper in helpers:
            helper.stop()
    return done + results


def _unheard(done: int, total: int) -> None:
    """Only the outermost work reports its progress."""
