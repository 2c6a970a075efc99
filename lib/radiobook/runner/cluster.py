"""Connecting to a Dask scheduler."""

import logging
from typing import Any

from radiobook.errors import InputError

CONNECT_SECONDS = 5
WORKER_SECONDS = 600


def connect(address: str) -> Any:
    """A client of the scheduler at `address`, once it has a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. In the project's folder, run: pip install '.[dask]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at '{address}' ({error}). Start one with "
            "`dask scheduler`, and give the address that it prints."
        ) from None
    if not client.nthreads():
        print(f"The scheduler has no worker yet. Waiting up to {WORKER_SECONDS} s.", flush=True)
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"No worker joined '{address}'. Start one with `dask worker`."
            ) from None
    return client


def share_folds(address: str) -> None:
    """From here on, send the folds and shuffles of this process to the cluster."""
    from joblib import parallel_config

    connect(address)
    parallel_config(backend="dask", n_jobs=-1)
