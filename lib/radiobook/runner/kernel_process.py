"""The far end of a `Kernel`. It imports what each notebook needs, and runs it in a fork.

For each notebook it is sent the import statements, then each cell, then None. It answers a cell
with any reports of progress and then whether it ran, and None with the outputs of all the cells.
"""

import gc
import os
import pickle
import signal
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, BinaryIO

from radiobook.cores import CAN_FORK, allowance, fork

SECONDS_BETWEEN_REPORTS = 0.5


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What compiled code prints must not get among the replies.
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    gc.disable()  # Imports make many objects, and no garbage.
    from radiobook.runner.shell import RecordingShell

    shell = RecordingShell.instance()
    import_module("radiobook.report.chapter")  # While the command is still planning.
    is_reused = False
    while True:
        imports, scheduler = pickle.load(requests)
        with suppress(Exception):  # The notebook's own cell will say what is wrong.
            exec(imports, {})
        if is_reused:
            _warm_up()
        gc.freeze()
        _reply(replies, None)
        if not CAN_FORK or not (child := fork()):
            _run_notebook(shell, scheduler, requests, replies)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            return
        is_reused = True


@cache
def _warm_up() -> None:
    """Do once what most chapters do first: name genes, draw, and call compiled code."""
    import numpy as np
    from matplotlib.figure import Figure

    from radiobook.datasets.gene_ids import current_symbols
    from radiobook.methods.concordance import harrell_c
    from radiobook.report.figure_files import figure_files

    current_symbols(["P53", "7157", "201746_at"])
    harrell_c(*np.ones((3, 2)))
    figure_files(Figure(), simulated=True)


def _run_notebook(shell: Any, scheduler: str | None, requests: BinaryIO, replies: BinaryIO) -> None:
    last_report = 0.0

    def report(done: int, total: int) -> None:
        nonlocal last_report
        if (now := time.monotonic()) - last_report > SECONDS_BETWEEN_REPORTS:
            last_report = now
            _reply(replies, (done, total))

    gc.set_threshold(50_000)
    gc.enable()
    allowance.report = report
    if scheduler:
        from radiobook.runner.cluster import share_folds

        share_folds(scheduler)
    while request := pickle.load(requests):
        source, cores = request
        allowance.cores = None if scheduler else cores
        _reply(replies, shell.run(source))
    _reply(replies, shell.finish())


def _reply(replies: BinaryIO, message: Any) -> None:
    replies.write(pickle.dumps(message))
    replies.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # The command has ended.
        serve()
    if CAN_FORK:
        os.killpg(0, signal.SIGKILL)  # Its helpers must not outlive a notebook that was lost.
