"""The named datasets, described in `data/registry/*.yml`.

An entry:

    gse4271:
      title: Glioma cohort GSE4271      # a few words, for the badge
      origin: real                      # or simulated
      original_for: [zhang2014]         # papers that used this very study and platform
      study: Phillips et al. 2006       # these five are shown on the data page
      size: 100 tumours
      source: GlioVis
      terms: CC BY-NC 4.0
      differs: Summarised by gene.
      files: [gse4271/Phillips.Rds]
      options: {}                       # keyword arguments of every loader of the entry
      roles:
        expression: real.glioma:expression
        clinical: {loader: real.glioma:clinical, files: [...], options: {...}}

A *role* is what a chapter asks of the data: `expression`, `copy_number`, `methylation`,
`response`, `clinical`, `samples`, `genes`, `gene_sets`, `regulons`, or any other word that is
passed to `datasets.load`. A role's `files` replace the entry's, and its `options` add to them.

`files` are rows of `manifest.csv` (`*` matches several) or `manifest_original.csv`, CellMiner
archives (`cellminer/...`), or shipped tables (`reference/...`, `papers/...`).

A *loader* is `module:function` below `radiobook.datasets`. It is called as
`function(*paths, **options)` and returns `Loaded(data, notes, truth)`, with samples in rows. The
data then pass the same checks as a user's own. A role without a loader hands its one file to those
checks directly.

An entry named by a GEO accession, in capitals, tells how to read that series. Its loaders are given
the series matrix, of its `platform` if it has several.

A *simulation* is an entry with `origin: simulated` and no files. Its loader takes the seed from
`options` and returns what it planted as `truth`:

    simulated-cohort:
      title: Simulated cohort
      origin: simulated
      size: 80 patients
      options: {seed: 1}
      roles:
        expression: simulated.cohort:expression
        clinical: simulated.cohort:clinical

    def expression(seed: int) -> Loaded:
        cohort = _simulate(seed)
        return Loaded(cohort.expression, truth={"genes": cohort.planted})
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from radiobook.checksums import refuse_oversized
from radiobook.datasets import downloads, geo_series
from radiobook.datasets.dataset import Origin
from radiobook.errors import InputError, suggestion
from radiobook.paths import DATA

ACCESSION = re.compile(r"(GSE[1-9]\d*)(?:-(GPL[1-9]\d*))?", re.IGNORECASE)


@dataclass(frozen=True)
class Role:
    """How one kind of data is made from an entry's files."""

    loader: str | None
    files: tuple[str, ...]
    options: dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """One named dataset. The fields are described at the top of this module."""

    name: str
    title: str
    origin: Origin
    roles: dict[str, Role]
    original_for: tuple[str, ...] = ()
    study: str = ""
    size: str = ""
    source: str = ""
    terms: str = ""
    differs: str = ""
    platform: str = ""

    @property
    def files(self) -> tuple[str, ...]:
        """Every file that any role reads."""
        return tuple(dict.fromkeys(file for role in self.roles.values() for file in role.files))

    @property
    def edition(self) -> str:
        """The first edition that can have this dataset: `offline`, `public` or `original`."""
        if self.name.startswith("GSE"):
            return "original"
        if any(file.startswith((downloads.CELLMINER, downloads.ORIGINAL)) for file in self.files):
            return "original"
        return "offline" if all(map(downloads.is_shipped, self.files)) else "public"


@cache
def entries() -> dict[str, Entry]:
    """Every registered dataset, by name."""
    return {
        name: _entry(name, **fields)
        for file in sorted((DATA / "registry").glob("*.yml"))
        for name, fields in yaml.load(file.read_bytes(), yaml.CSafeLoader).items()
    }


def is_accession(value: str) -> bool:
    """Whether `value` has the form `GSE4271`, or `GSE4271-GPL96` for one of its platforms."""
    return ACCESSION.fullmatch(value) is not None


def own_path(value: str | Path) -> Path | None:
    """The user's file or folder that `value` names. A registry name or an accession wins."""
    if isinstance(value, str) and (not value.strip() or value in entries() or is_accession(value)):
        return None
    try:
        path = Path(value).expanduser()
        return path.resolve() if path.exists() else None
    except OSError, RuntimeError:  # too long for a path, or ~ of an unknown user
        return None


def check_source(value: str | Path) -> None:
    """Refuse what is not a registry name, an existing path or an accession. Uses no network."""
    if own := own_path(value):
        refuse_oversized(own)
    if own or (isinstance(value, str) and (value in entries() or is_accession(value))):
        return
    text = str(value)
    if "://" in text:
        raise InputError(f"'{text}' is a web address. Download the file, and give its path.")
    if re.fullmatch(r"(GSM|GPL|GDS)\d+", text, re.IGNORECASE):
        raise InputError(f"'{text}' is not a GEO series. Give the accession that starts with GSE.")
    path = Path(value)
    if path.suffix or len(path.parts) > 1:
        folder = own_path(path.parent)
        siblings = (str(path.parent / file.name) for file in folder.glob("*")) if folder else ()
        raise InputError(f"The file '{text}' does not exist.{suggestion(text, siblings)}")
    raise InputError(
        f"'{text}' is not a dataset of the book, a file or a GEO accession."
        + (suggestion(text, entries()) or " The book's data page lists the names.")
    )


def fetch(source: str) -> list[Path]:
    """Make a registry name or an accession available offline, and return its checked files.

    A simulation and a user's own file need nothing, and give an empty list.
    """
    check_source(source)
    entry = entries().get(source)
    if entry and entry.files:
        return [downloads.obtain(file) for file in entry.files]
    if not is_accession(source):
        return []
    from radiobook.datasets.platforms import annotation_files  # which imports this module

    matrix = series_matrix(source)
    return [matrix, *annotation_files(matrix)]


def series_matrix(accession: str) -> Path:
    """An accession's matrix file, on the platform that it names or that its entry prefers."""
    series, _, platform = accession.upper().partition("-")
    entry = entries().get(series)
    return geo_series.series_matrix(series, platform or (entry.platform if entry else ""))


def _entry(
    name: str,
    roles: dict[str, Any],
    files: list[str] | None = None,
    options: dict[str, Any] | None = None,
    original_for: list[str] | None = None,
    **description: Any,
) -> Entry:
    def role(fields: str | dict[str, Any] | None) -> Role:
        given: dict[str, Any] = fields if isinstance(fields, dict) else {"loader": fields}
        patterns = given.get("files", files or [])
        return Role(
            loader=given.get("loader"),
            files=tuple(file for pattern in patterns for file in downloads.expand(pattern)),
            options=(options or {}) | given.get("options", {}),
        )

    return Entry(
        name=name,
        roles={key: role(fields) for key, fields in roles.items()},
        original_for=tuple(original_for or ()),
        **description,
    )
