"""Registry files on disk: shipped, in the read-only mirror, or downloaded into the cache."""

import csv
import fnmatch
import os
import zipfile
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from radiobook.checksums import checksum, git_blob_id
from radiobook.datasets.transfer import transfer
from radiobook.errors import InputError
from radiobook.paths import DATA, cache_folder

CELLMINER = "cellminer/"
ORIGINAL = "original/"
CELLMINER_URL = "https://discover.nci.nih.gov/cellminer/download/processeddataset"

# Raises an InputError unless the file is whole, and of the kind that was asked for.
Check = Callable[[Path], object]


class Pinned(NamedTuple):
    """A public file's address, and either the SHA-256 or the git blob id that it must have."""

    url: str
    sha256: str = ""
    git_blob_sha1: str = ""

    def matches(self, path: Path) -> bool:
        """Whether this is the very file."""
        if self.sha256:
            return checksum(path) == self.sha256
        return git_blob_id(path) == self.git_blob_sha1


@cache
def manifest() -> dict[str, Pinned]:
    """The pinned files of the `public` and `original` editions, by their path in a mirror."""
    return {
        row["file"]: Pinned(*(row.get(field, "") for field in Pinned._fields))
        for table in ("manifest.csv", "manifest_original.csv")
        for row in csv.DictReader((DATA / "registry" / table).read_text("utf-8").splitlines())
    }


def expand(pattern: str) -> list[str]:
    """The manifest's files that match a pattern with `*`; any other name stands for itself."""
    return sorted(fnmatch.filter(manifest(), pattern)) if "*" in pattern else [pattern]


def is_shipped(file: str) -> bool:
    """Whether the file comes with the book."""
    return file.startswith(("reference/", "papers/", "models/"))


def download_folder() -> Path:
    """Where downloads are kept. It is laid out as a mirror, so a copy of it can serve as one."""
    return cache_folder() / "downloads"


def obtain(file: str) -> Path:
    """The local path of a registry file, checked against the manifest where that pins it."""
    if is_shipped(file):
        return DATA / file
    if file.startswith(CELLMINER):
        server = (os.environ.get("RADIOBOOK_CELLMINER_URL") or CELLMINER_URL).rstrip("/")
        return unpinned(file, f"{server}/{file.removeprefix(CELLMINER)}", _check_archive)
    pinned = manifest()[file]
    mirror = _mirror()
    if mirror is None:
        return _download(file, pinned.url, partial(_check_pin, pinned))
    path = mirror / file
    way_out = "Copy it there again, or unset RADIOBOOK_DATA to download it."
    try:
        is_right = pinned.matches(path)
    except FileNotFoundError:
        raise InputError(f"{file} is missing from the mirror {mirror}. {way_out}") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. {way_out}") from None
    if not is_right:
        raise InputError(f"{file} in the mirror {mirror} has the wrong checksum. {way_out}")
    return path


def local_copy(file: str, check: Check) -> Path | None:
    """The mirror's or the cache's copy of a file that no checksum pins, if it passes `check`."""
    paths = (folder / file for folder in (_mirror(), download_folder()) if folder)
    return next((path for path in paths if _is_sound(path, check)), None)


def unpinned(file: str, url: str, check: Check) -> Path:
    """A sound copy of a file that its host may revise: the mirror's, the cache's, or a new one."""
    mirror = _mirror()
    if mirror and _is_sound(mirror / file, check):
        return mirror / file
    try:
        return _download(file, url, check)
    except InputError as error:
        for folder in (mirror, download_folder()):
            if folder and (folder / file).is_file():
                raise type(error)(f"The copy {folder / file} is damaged. {error}") from None
        raise


def _download(file: str, url: str, check: Check) -> Path:
    """Download `url` to `file` below the download folder, unless a sound copy is there already."""
    from filelock import FileLock

    path = download_folder() / file
    if _is_sound(path, check):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / "locks" / f"{file}.lock"):
            if not _is_sound(path, check):
                transfer(url, path, check)
    except OSError as error:
        raise InputError(
            f"Could not save {file} in {path.parent}: {error.strerror}. "
            "Set RADIOBOOK_CACHE to a folder that can be written."
        ) from None
    return path


def _is_sound(path: Path, check: Check) -> bool:
    if not path.is_file():
        return False
    try:
        check(path)
    except InputError:
        return False
    return True


def _check_pin(pinned: Pinned, path: Path) -> None:
    if not pinned.matches(path):
        raise InputError("It has the wrong checksum.")


def _check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            # Cut short, an archive can still open as the workbook that is stored inside it.
            from_the_start = any(member.header_offset == 0 for member in archive.infolist())
            if from_the_start and archive.testzip() is None:
                return
    except zipfile.BadZipFile, zlib.error, EOFError:
        pass
    raise InputError("It is damaged, cut short, or not a zip archive.")


def _mirror() -> Path | None:
    if not (value := os.environ.get("RADIOBOOK_DATA")):
        return None
    if not (folder := Path(value).expanduser().resolve()).is_dir():
        raise InputError(f"RADIOBOOK_DATA names {folder}, which is not a folder. Fix or unset it.")
    return folder
