"""Parsed tables, kept as Parquet so that a slow format is read once."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pandas as pd
from filelock import FileLock

from radiobook.atomic import write_atomically
from radiobook.datasets.dataset import Loaded
from radiobook.paths import cache_folder


def parse_once(key: str, parse: Callable[[], Loaded]) -> Loaded:
    """The table stored under `key`, or else `parse()`, which parallel callers run only once."""
    path = cache_folder() / "parsed" / f"{key}.parquet"
    lock = FileLock(f"{path}.lock")
    if stored := _read(path):
        return stored
    try:
        lock.acquire()
    except OSError:  # a cache that cannot be written only costs time
        return parse()
    try:
        if stored := _read(path):
            return stored
        loaded = parse()
        if isinstance(loaded.data, pd.DataFrame):
            with suppress(OSError):
                _write(loaded, path)
        return loaded
    finally:
        lock.release()


def _write(loaded: Loaded, path: Path) -> None:
    # Parquet is slow with tens of thousands of columns, so a matrix is stored genes in rows.
    is_matrix = all(dtype.kind == "f" for dtype in set(loaded.data.dtypes))
    table = loaded.data.T if is_matrix else loaded.data.copy()
    table.attrs = {"transposed": is_matrix, "notes": list(loaded.notes)}
    write_atomically(path, table.to_parquet())


def _read(path: Path) -> Loaded | None:
    try:
        table = pd.read_parquet(path)
    except OSError, ValueError:  # absent or damaged
        return None
    attrs, table.attrs = table.attrs, {}
    return Loaded(table.T if attrs["transposed"] else table, attrs["notes"])
