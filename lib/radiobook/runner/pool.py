"""Many jobs at once, on this machine's cores or on a Dask cluster."""

from collections.abc import Generator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from queue import Empty, SimpleQueue

import nbformat

from radiobook.errors import OUT_OF_MEMORY
from radiobook.runner.engine import Outcome, execute
from radiobook.runner.kernel import Kernels
from radiobook.runner.progress import Progress
from radiobook.runner.settings import Job


def outcomes(
    workers: Kernels | Executor,
    jobs: Mapping[str, Job],
    labels: Mapping[str, str],
    progress: Progress,
    scheduler: str | None = None,
) -> Generator[tuple[str, Outcome]]:
    """Each job's key and outcome, as it finishes. Leaving early stops the rest.

    `workers` are this machine's kernels, or a cluster's executor.
    """
    futures: dict[Future[Outcome], str] = {}
    finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
    local = workers if isinstance(workers, Kernels) else None
    # Each thread only waits on a kernel.
    executor = ThreadPoolExecutor(workers.cores) if isinstance(workers, Kernels) else workers
    try:
        for key, job in jobs.items():
            report = partial(progress.places.__setitem__, labels[key]) if local else None
            futures[future := executor.submit(execute, job, local, scheduler, report)] = key
            future.add_done_callback(finished.put)
        while futures:
            try:
                future = finished.get(timeout=progress.seconds_to_next)
            except Empty:
                progress.say_places()
                continue
            key = futures.pop(future)
            progress.places.pop(labels[key], None)
            if error := future.exception():  # The kernel did not start, or the worker was lost.
                cause = f"{type(error).__name__}: {error}"
                failure = OUT_OF_MEMORY if isinstance(error, MemoryError) else cause
                yield key, Outcome(nbformat.v4.new_notebook(), failure)
            else:
                yield key, future.result()
    finally:
        for future in futures:
            future.cancel()
        if local:
            if futures:
                local.close()
            executor.shutdown()
