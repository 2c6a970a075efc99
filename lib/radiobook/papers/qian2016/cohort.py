"""A cohort of scans, from a registry name or a user's table, and its shape features."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from radiobook.checksums import checksum, digest
from radiobook.cores import spread
from radiobook.datasets import registry
from radiobook.datasets.dataset import Dataset, Loaded
from radiobook.datasets.loading import resolve
from radiobook.datasets.parsed_cache import parse_once
from radiobook.errors import InputError, OtherKindOfTable, as_input_error
from radiobook.imaging import morphology
from radiobook.imaging.alignment import find_midline
from radiobook.imaging.labels import parse_label_map
from radiobook.imaging.visits import Outlined, Visit, outline_scan
from radiobook.io.headings import words
from radiobook.io.sheets import Source
from radiobook.io.tables import read_records
from radiobook.papers.qian2016 import scans
from radiobook.paths import PACKAGE
from radiobook.tidy.sheet_choice import Tidied, from_one_sheet
from radiobook.wording import counted, listing

_HEADINGS = {
    "patient": r"(patient|subject|case|sample)( ?id)?",
    "time_point": r"time( ?point)?|visit",
    "image": r"(image|scan)( file| path)?",
    "click": r"click",
    "i": r"(click )?i",
    "j": r"(click )?j",
    "k": r"(click )?k",
    "mask": r"(mask|segmentation)( file| path)?",
    "label_map": r"label ?map",
    "group": r"group",
}
_CODE = (
    "imaging",
    "io/dicom.py",
    "io/images.py",
    "papers/qian2016/cohort.py",
    "papers/qian2016/scans.py",
    "datasets/simulated/heads.py",
)


@dataclass(frozen=True)
class Shapes:
    """Shape features of every patient at every time point.

    Attributes:
        features: One row for each (patient, time_point), in order; 225 columns; no gaps.
        groups: Each patient's group, if the table gives one.
    """

    features: pd.DataFrame
    groups: pd.Series | None

    @property
    def patients(self) -> list[str]:
        return list(self.features.index.unique("patient"))

    @property
    def time_points(self) -> list[str]:
        return list(self.features.index.unique("time_point"))

    @property
    def tensor(self) -> np.ndarray:
        """Patients × time points × features."""
        return self.features.to_numpy().reshape(len(self.patients), len(self.time_points), -1)


def cohort_features(
    source: str | Path, label_map: str | None = None, sheet: str | None = None
) -> Dataset[Shapes]:
    """Outline and measure every scan of a cohort. Each scan's result is cached."""
    return measure(cohort_visits(source, label_map, sheet))


def cohort_visits(
    source: str | Path, label_map: str | None = None, sheet: str | None = None
) -> Dataset[list[Visit]]:
    """The visits of a cohort, by patient and then by time. No scan is opened yet.

    A user's table has the columns `patient` and `time_point`, and in each row either `image` and
    `click` or a `mask`, which takes precedence. `group` and `label_map` are optional.
    """
    raw = resolve(source, "scans")
    if raw.origin != "own":
        return raw
    (table, order), read_notes = from_one_sheet(raw.data, "scans", _read_visits, sheet)
    files = dict(raw.files)
    visits = []
    for place, row in table.iterrows():
        with as_input_error(f"{raw.name}, {place}"):
            visits.append(_visit(row, raw.data.parent, label_map, files))
    masks = int((table["mask"] != "").sum())
    maps = listing(table.loc[table["mask"] != "", "label_map"].replace("", label_map).unique())
    notes = [
        *read_notes,
        f"Read {counted(table['patient'].nunique(), 'patient')}. "
        f"Time points, in order: {listing(order, 12)}.",
        f"{counted(len(table) - masks, 'scan')} to segment from a click, and "
        f"{counted(masks, 'mask')}" + (f" with the label map {maps}." if masks else "."),
    ]
    return replace(raw, data=visits, notes=tuple(notes), files=files)


def _read_visits(source: Source) -> Tidied:
    records = read_records(source)
    table = _columns(records.cells, records.name)
    with as_input_error(records.name):
        return _in_order(table), records.notes


def measure(visits: Dataset[list[Visit]]) -> Dataset[Shapes]:
    """The 225 features of each visit, from the cache if its inputs and our code are unchanged."""
    code = [checksum(PACKAGE / path) for path in _CODE]

    def named(visit: Visit) -> str:
        return f"Patient {visit.patient}, time point {visit.time_point}"

    def cached(visit: Visit) -> Loaded:
        with as_input_error(named(visit)):
            return parse_once(digest([code, visit.inputs]), partial(_measured, visit))

    rows, notes = {}, list(visits.notes)
    for visit, measured in zip(visits.data, spread(cached, visits.data), strict=True):
        rows[visit.patient, visit.time_point] = measured.data.iloc[:, 0]
        notes += [f"{named(visit)}: {doubt}." for doubt in measured.notes]
    features = pd.DataFrame(rows).T.rename_axis(["patient", "time_point"])
    groups = pd.Series({visit.patient: visit.group for visit in visits.data}, name="group")
    cohort = Shapes(features, groups.rename_axis("patient") if groups.ne("").any() else None)
    return Dataset(**{**vars(visits), "data": cohort, "notes": tuple(notes)})


def _measured(visit: Visit) -> Loaded:
    outlined = visit.outline()
    features = morphology.features(outlined.mask, outlined.degrees)
    empty = () if features.any() else ("the mask is empty, so every feature is 0",)
    return Loaded(features.to_frame("value"), outlined.doubts + empty)


def _columns(cells: pd.DataFrame, file: str) -> pd.DataFrame:
    """The table under our own headings, with an empty column for each that it lacks."""
    table = pd.DataFrame("", cells.index, list(_HEADINGS))
    for name, pattern in _HEADINGS.items():
        found = [heading for heading in cells if re.fullmatch(pattern, words(heading))]
        found = [heading for heading in found if words(heading) == words(name)] or found
        if len(found) > 1:
            raise InputError(
                f"{file}: The columns {listing(found)} could each be '{name}'. Keep one."
            )
        if found:
            table[name] = cells[found[0]].str.strip()
    if table["patient"].eq("").all() or table[["image", "mask"]].eq("").all(axis=None):
        raise OtherKindOfTable(
            f"{file}: A cohort table needs the columns patient, time_point, and either image and "
            f"click, or mask. This one has {listing(cells.columns)}."
        )
    if table["time_point"].eq("").all() and table["patient"].is_unique:
        table["time_point"] = "1"
    for name in ("patient", "time_point"):
        if (blank := table[name].eq("")).any():
            raise InputError(f"{file}: The {words(name)} is missing on {blank.idxmax()}.")
    return table


def _in_order(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Rows by patient and time. Every patient must have every time point, once."""
    order = list(table["time_point"].unique())
    # "T2" comes before "T10". Names such as "baseline" keep the order of the table.
    number = re.compile(r"(?:^-)?\d+(?:\.\d+)?")
    if len({number.sub("#", name) for name in order}) == 1:
        order.sort(key=lambda name: [float(part) for part in number.findall(name)])
    rows = []
    for patient, own in table.groupby("patient", sort=False):
        times = own["time_point"]
        if len(twice := times[times.duplicated()]):
            raise ValueError(f"Patient '{patient}' has time point '{twice.iloc[0]}' twice.")
        if missing := [name for name in order if name not in set(times)]:
            raise ValueError(
                f"Patient '{patient}' is missing time point {listing(missing)}. Every patient "
                "needs the same time points, such as 1, 2, 3, 4: add the scan, or leave out the "
                "patient or the time point."
            )
        if len(groups := set(own["group"]) - {""}) > 1:
            raise ValueError(
                f"Patient '{patient}' is in several groups: {listing(sorted(groups))}."
            )
        ordered = own.loc[sorted(own.index, key=lambda place: order.index(times[place]))]
        rows.append(ordered.assign(group="".join(groups)))
    return pd.concat(rows), order


def _visit(row: pd.Series, folder: Path, label_map: str | None, files: dict[str, str]) -> Visit:
    """One row as a visit. The checksums of its files are added to `files`."""
    sources: dict[str, str | Path | None] = {"image": None, "mask": None}
    inputs: list[object] = []
    for column in sources:
        if text := row[column]:
            path = folder / Path(text.replace("\\", "/")).expanduser()
            if text not in registry.entries() and not registry.own_path(path):
                raise ValueError(
                    f"The {column} '{text}' does not exist. Paths start from the table's folder."
                )
            sources[column] = source = text if text in registry.entries() else path
            found = resolve(source, column)
            files |= found.files
            inputs.append([column, list(found.files.values()) or text])
    image, mask = sources["image"], sources["mask"]
    if mask is not None:
        if labels := row["label_map"] or label_map:
            parse_label_map(labels)
        inputs.append(labels)
        outline = partial(_given_mask, mask, labels, image)
    elif image is not None:
        click = _click(row["click"] or " ".join(row[["i", "j", "k"]]))
        inputs.append(click)
        outline = partial(_clicked_scan, image, click)
    else:
        raise ValueError(
            f"Patient '{row['patient']}' has neither an image nor a mask at time point "
            f"'{row['time_point']}'."
        )
    return Visit(row["patient"], row["time_point"], row["group"], tuple(inputs), outline)


def _click(text: str) -> list[int]:
    parts = re.findall(r"[^\s,;()\[\]]+", text)
    if len(parts) != 3 or not all(re.fullmatch(r"-?\d+(\.0*)?", part) for part in parts):
        raise ValueError(
            f"A scan without a mask needs a click: three voxel indices such as 103 158 78, "
            f"not '{text.strip()}'."
        )
    return [int(float(part)) for part in parts]


def _clicked_scan(image: str | Path, click: list[int]) -> Outlined:
    return outline_scan(scans.image(image).data, click)


def _given_mask(mask: str | Path, label_map: str | None, image: str | Path | None) -> Outlined:
    if image is None:
        return Outlined(scans.mask(mask, label_map).data)
    scan = scans.image(image).data
    return Outlined(scans.mask(mask, label_map, on=scan).data, find_midline(scan).degrees)
