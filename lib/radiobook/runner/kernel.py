"""The process in which chapters run. It starts early, and loads the libraries only once."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from radiobook.cores import CAN_FORK

# A sum's last digits depend on the number of threads, so cores are shared by `radiobook.cores`.
ONE_THREAD = {
    f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1", "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": "1"}
# Otherwise glibc returns each freed array to the system, and the next one faults in page by page.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


class KernelDied(Exception):
    """The process ended in the middle of a notebook."""


class Kernel:
    """This end of the pipes to `kernel_process`."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "radiobook.runner.kernel_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | KEEP_MEMORY,
            start_new_session=True,  # So that its helpers can be stopped with it.
        )

    def send(self, request: Any) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()
        except OSError, ValueError:
            raise KernelDied from None

    def receive(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except EOFError, ValueError, pickle.UnpicklingError:
            raise KernelDied from None

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            if CAN_FORK:
                os.killpg(self._process.pid, signal.SIGKILL)
            else:
                self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass


class Kernels:
    """The kernels of one command, which share `cores`."""

    def __init__(self, cores: int | None = None) -> None:
        self._idle, self._busy, self._cores = list[Kernel](), set[Kernel](), cores
        self._lock, self._stopped = threading.Lock(), False

    def start_one(self) -> None:
        """Let the first kernel load its libraries while the command loads its own."""
        self._idle.append(Kernel())

    @cached_property
    def cores(self) -> int:
        from joblib import cpu_count  # It knows a container's limit.

        return self._cores or int(cpu_count())

    @property
    def share(self) -> int:
        """The cores that each running chapter may use now."""
        return max(1, self.cores // max(1, len(self._busy)))

    @contextmanager
    def borrowed(self) -> Iterator[Kernel]:
        """A kernel for one notebook. Where it can fork, it stays clean, and is used again."""
        with self._lock:
            if self._stopped:
                raise KernelDied
            kernel = self._idle.pop() if self._idle else Kernel()
            self._busy.add(kernel)
        reusable = False
        try:
            yield kernel
            reusable = CAN_FORK
        finally:
            with self._lock:
                self._busy.remove(kernel)
                if reusable and not self._stopped:
                    self._idle.append(kernel)
                else:
                    kernel.close()

    def close(self) -> None:
        """End them all, so that any thread which waits on one returns."""
        with self._lock:
            self._stopped = True
            for kernel in self._busy:
                kernel.kill()
            while self._idle:
                self._idle.pop().close()
