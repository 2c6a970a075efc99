"""Where GEO keeps a series' matrix and a platform's annotation, and local copies of them."""

import gzip
import os
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from radiobook.datasets.downloads import local_copy, unpinned
from radiobook.datasets.transfer import Forbidden, NotOnServer
from radiobook.errors import InputError

FILES_URL = "https://ftp.ncbi.nlm.nih.gov/geo"
QUERY_URL = "https://www.ncbi.nlm.nih.gov/geo"


def series_matrix(series: str, platform: str = "") -> Path:
    """The matrix file of a series. One with several platforms has a file for each."""
    folder = f"{_folder('series', series)}/matrix/"
    stems = [f"{series}-{platform}", series] if platform else [series]
    names = [f"{stem}_series_matrix.txt.gz" for stem in stems]
    path = _first_available({name: folder + name for name in names}, outline)
    if path and (not platform or platform == outline(path)[0]):
        return path
    platforms = [outline(path)[0]] if path else _listed_platforms(series, folder)
    if not platforms:
        raise InputError(
            f"GEO has no series matrix for {series} at {folder} (404, not found). "
            "Check the accession, and that the series is public."
        )
    choices = ", ".join(f"{series}-{listed}" for listed in platforms)
    problem = f"has no samples on {platform}" if platform else "has a matrix for each platform"
    raise InputError(f"{series} {problem}. Give one of: {choices}.")


def platform_file(platform: str) -> Path:
    """GEO's own annotation of a platform, or where it has made none, the submitter's table."""
    from radiobook.io.geo import read_platform  # slow to import

    query = f"acc={platform}&targ=self&view=data&form=text"
    path = _first_available(
        {
            f"{platform}.annot.gz": f"{_folder('platforms', platform)}/annot/{platform}.annot.gz",
            f"{platform}.soft": f"{_server(QUERY_URL)}/query/acc.cgi?{query}",
        },
        read_platform,
    )
    if path is None:
        raise InputError(
            f"GEO has no annotation for the platform {platform} (404, not found). "
            "Give a table whose rows are named by gene."
        )
    return path


def outline(matrix: Path) -> tuple[str, list[str]]:
    """The platform and the probes of a downloaded series matrix, which must be whole."""
    rows: list[str] = []
    platform, ended = "", False
    try:
        with gzip.open(matrix, "rt", encoding="latin-1", newline="\n") as lines:
            for line in lines:
                if match := re.match(r'!Sample_platform_id\s+"?(GPL\d+)', line):
                    platform = match[1]
                elif line.startswith("!series_matrix_table_end"):
                    ended = True
                elif not ended and (rows or line.startswith("!series_matrix_table_begin")):
                    rows.append(line.partition("\t")[0].strip('" \r\n'))
    except OSError, EOFError, zlib.error:
        ended = False
    if not (platform and ended):
        raise InputError(f"{matrix.name} is damaged, cut short, or not a series matrix.")
    return platform, rows[2:]  # after the opening line and the headings


def _first_available(urls: dict[str, str], parse: Callable[[Path], object]) -> Path | None:
    """The first of these files that is sound on disk already, or else the first that GEO has."""
    for name in urls:
        if path := local_copy(f"geo/{name}", parse):
            return path
    for name, url in urls.items():
        try:
            return unpinned(f"geo/{name}", url, parse)
        except NotOnServer:
            continue
        except Forbidden:
            if not name.endswith(".annot.gz"):  # GEOquery, too, goes on to the SOFT file
                raise
    return None


def _listed_platforms(series: str, folder: str) -> list[str]:
    parse = partial(_platforms_in_listing, series)
    listing = _first_available({f"{series}_files.html": folder}, parse)
    return parse(listing) if listing else []


def _platforms_in_listing(series: str, listing: Path) -> list[str]:
    text = listing.read_text(encoding="latin-1")
    platforms = sorted(set(re.findall(rf"{series}-(GPL\d+)_series_matrix", text)))
    if not platforms or "</html>" not in text.lower():
        raise InputError("It is not a whole list of the series' matrices. Check the accession.")
    return platforms


def _folder(kind: str, accession: str) -> str:
    # GSE17536 lies in GSE17nnn, and GPL96 in GPLnnn.
    return f"{_server(FILES_URL)}/{kind}/{accession[:3]}{accession[3:-3]}nnn/{accession}"


def _server(default: str) -> str:
    return (os.environ.get("RADIOBOOK_GEO_URL") or default).rstrip("/")
