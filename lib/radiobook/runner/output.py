"""An output folder in which radiobook replaces only what it wrote itself."""

import hashlib
import json
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from radiobook.atomic import write_atomically
from radiobook.checksums import checksum, digest
from radiobook.errors import InputError
from radiobook.paths import STATE, cache_folder


class OutputFolder:
    """One kind of output (book, sweep or course) in a folder.

    `.radiobook/KIND/written.json` lists the checksums of the files that were written. Any other
    file, or one that has been edited since, is the user's.
    """

    def __init__(self, root: Path, kind: str) -> None:
        self.root = root
        self.state = root / STATE / kind
        self._manifest = self.state / "written.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder. A second run waits for its turn."""
        try:
            self.state.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to '{self.root}': {error.strerror}.") from None
        lock = FileLock(self.root / STATE / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print(f"Waiting for another run in {self.root}", file=sys.stderr, flush=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def signature(self) -> str | None:
        """A digest of the files that were written, or None if any is gone or has been edited."""
        written = self._written()
        return digest(written) if all(self._is_ours(name, written) for name in written) else None

    def is_unedited(self, name: str) -> bool:
        """Whether this file is still as it was written."""
        return self._is_ours(name, self._written())

    def refuse_foreign(self, names: Iterable[str]) -> None:
        """Stop if writing these files would replace one of the user's."""
        written = self._written()
        for name in names:
            path = self.root / name
            blocked = next((parent for parent in path.parents if parent.is_file()), None)
            if blocked or (path.exists() and not self._is_ours(name, written)):
                cause = "has been edited" if name in written else "was not written by this command"
                raise InputError(
                    f"'{blocked or path}' {cause}, so it will not be replaced. "
                    "Move it away, or choose another --out."
                )

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Write `files`, and remove our earlier files that are not among them."""
        before = self._written()
        after = {name: [hashlib.sha256(content).hexdigest()] for name, content in files.items()}
        changed = [name for name in files if not self._is_ours(name, after)]
        self.refuse_foreign(changed)
        # Written in full first, so that a full disk leaves the earlier output whole.
        staged = {name: self.state / "staged" / str(number) for number, name in enumerate(changed)}
        for name, path in staged.items():
            write_atomically(path, files[name])
        with _uninterrupted():
            # Both versions count as ours until the end, in case the process is killed.
            self._save({n: before.get(n, []) + after.get(n, []) for n in before | after})
            for name, path in staged.items():
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                path.replace(self.root / name)
            for name in before.keys() - after.keys():
                if self._is_ours(name, before):
                    (self.root / name).unlink()
            self._save(after)

    def adopt(self, paths: Iterable[Path]) -> None:
        """Count files as ours that a bare `jupyter-book build` has just written."""
        found = {path.relative_to(self.root).as_posix(): [checksum(path)] for path in paths}
        self._save(self._written() | found)

    def _written(self) -> dict[str, list[str]]:
        return read_state(self._manifest)

    def _save(self, written: Mapping[str, list[str]]) -> None:
        write_atomically(self._manifest, json.dumps(written).encode())

    def _is_ours(self, name: str, written: Mapping[str, list[str]]) -> bool:
        path = self.root / name
        return name in written and path.is_file() and checksum(path) in written[name]


def read_state(path: Path) -> dict[str, Any]:
    """One of an output folder's own lists, which is empty at first."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except ValueError, TypeError:
        raise InputError(f"'{path}' is damaged. Choose another --out.") from None


def write_single_file(path: Path, content: bytes) -> None:
    """Write a result that has no folder of its own. The cache remembers which bytes were ours."""
    ours = cache_folder() / "written"
    if path.exists() and not (path.is_file() and (ours / checksum(path)).exists()):
        raise InputError(
            f"'{path}' exists, and is not as radiobook wrote it, so it will not be replaced. "
            "Move it away, or choose another --out."
        )
    with suppress(OSError):  # A cache that cannot be written only forbids replacing the file later.
        write_atomically(ours / hashlib.sha256(content).hexdigest(), b"")
    write_atomically(path, content)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    handlers = {
        stop: signal.signal(stop, signal.SIG_IGN) for stop in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
