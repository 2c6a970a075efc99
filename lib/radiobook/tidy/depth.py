"""Remove from a log2 expression table what depends on how much of each sample was measured."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from radiobook.errors import InputError
from radiobook.methods.counts import effective_depth, expressed, log_cpm
from radiobook.methods.ranks import sorted_medians
from radiobook.tidy.scales import LARGEST_LOG2
from radiobook.wording import counted, listing

# A table with fewer genes is a panel, or has been cut down: most of them may truly change together.
WHOLE_ASSAY = 1500
# With fewer genes, not even counts tell a sample's depth from its biology.
FEWEST_COUNTED = 20
# A gene is kept if it can be measured in a subgroup of this share. The outcome plays no part.
SMALLEST_GROUP = 0.2
# A depth that varies by less, in log2, does no harm, and may only echo the genes that change.
STEADY = {"sequencing depth": 0.05, "genes detected": 0.015}


@dataclass(frozen=True)
class Normalised:
    """A table whose samples can be compared.

    Attributes:
        data: Samples x genes, in log2.
        levels: By how much each sample was lowered, in log2.
        depth: For sequencing, each sample's depth and genes detected, in log2, where they vary.
        measured: The number of genes before any was dropped.
        note: What was done, if anything.
    """

    data: pd.DataFrame
    levels: np.ndarray
    depth: pd.DataFrame
    measured: int
    note: str = ""


def holds_counts(table: pd.DataFrame) -> bool:
    """Whether the values are log2(x + 1) of whole numbers, allowing for a file's rounding."""
    values = table.to_numpy(dtype=float)[:, :: 1 + table.size // 200_000]
    values = values[np.isfinite(values)]
    if not len(values) or not 0 <= values.min() < values.max() < LARGEST_LOG2:
        return False
    counts = np.exp2(values) - 1
    error = np.abs(counts - counts.round())
    low = (counts > 1.5) & (counts < 20)
    rounded = len(np.unique(counts[low].round())) > 10 and error[low].max() < 0.08
    return bool(rounded or error.max() < 1e-3) and not (values == values.round()).all()


def is_normalised(table: pd.DataFrame) -> bool:
    """Whether the table is, or was cut from, one that `normalise` made."""
    return "depth" in table.attrs


def normalise(table: pd.DataFrame, counts: bool, tolerance: float = 0) -> Normalised:
    """Counts become log2 CPM by TMM, less the genes too low to measure. Others are levelled.

    Args:
        table: Samples x genes without gaps: log2(x + 1), or any other log2 values.
        counts: Whether x is a count.
        tolerance: Levels whose standard deviation is no larger are left alone.
    """
    if is_normalised(table):
        return _recalled(table)
    counts = counts and table.shape[1] >= FEWEST_COUNTED
    result = _from_counts(table) if counts else _levelled(table, tolerance)
    if result.note:
        # As text, which pandas hands on to every slice at no cost.
        depth = result.depth.set_axis(table.index.astype(str)).to_dict()
        record = {"depth": depth, "kept": result.data.shape[1], "measured": result.measured}
        result.data.attrs["depth"] = json.dumps(record | {"note": result.note})
    return result


def _recalled(table: pd.DataFrame) -> Normalised:
    record = json.loads(table.attrs["depth"])
    depth = pd.DataFrame(record["depth"]).reindex(table.index.astype(str)).set_axis(table.index)
    measured = record["measured"] if table.shape[1] == record["kept"] else table.shape[1]
    return Normalised(table, np.zeros(len(table)), depth.dropna(axis=1), measured, record["note"])


def _from_counts(table: pd.DataFrame) -> Normalised:
    counts = (np.exp2(table.to_numpy(dtype=float)) - 1).round()
    _refuse_empty(table.index[~counts.any(axis=1)])
    kept = expressed(counts, max(1, round(SMALLEST_GROUP * len(counts))))
    if not kept.any():
        raise InputError("No gene has enough reads to be measured. Give each sample's raw counts.")
    _refuse_empty(table.index[~counts[:, kept].any(axis=1)])
    depth = effective_depth(counts[:, kept])
    data = pd.DataFrame(log_cpm(counts[:, kept], depth), table.index, table.columns[kept])
    levels = np.log2(depth) - np.log2(depth).mean()
    note = "Normalised the counts for depth and composition (TMM), as log2 counts per million."
    if not kept.all():
        note += f" Dropped {counted((~kept).sum(), 'gene')} with too few reads to measure."
    return Normalised(data, levels, _depth(table, np.log2(depth)), len(kept), note)


def _levelled(table: pd.DataFrame, tolerance: float) -> Normalised:
    """Subtract each sample's median difference from the mean sample, if it is more than noise."""
    values, genes = table.to_numpy(dtype=float), table.shape[1]
    unchanged = Normalised(table, np.zeros(len(table)), table.iloc[:, :0], genes)
    if genes < WHOLE_ASSAY:
        return unchanged
    means, floors = values.mean(axis=0), _floors(values)
    floored = np.count_nonzero(values == floors) > len(values)
    judged = (values > floors).all(axis=0) & (means >= np.median(means) if floored else True)
    if not judged.any():
        return unchanged
    differences = np.subtract(values, means, order="C").compress(judged, axis=1)
    some = differences[:, :: 1 + differences.size // 200_000].copy()
    levels = sorted_medians(differences)
    levels -= levels.mean()
    # The standard error of a median, from the median absolute deviation.
    noise = 1.86 * np.median(np.abs(some - levels[:, None])) / np.sqrt(judged.sum())
    depth = _depth(table, levels - (floors.ravel() - floors.min())) if floored else unchanged.depth
    if levels.std() <= max(1.5 * noise, tolerance):
        return Normalised(table, unchanged.levels, depth, genes)
    data = pd.DataFrame(lowered(values, levels), table.index, table.columns)
    note = "The samples' overall levels differ, so they were evened out by the median gene."
    return Normalised(data, levels, depth, genes, note)


def lowered(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Each sample's log2 values less its level. In log2(x + 1), a zero stays a zero."""
    if np.nanmin(values) == 0:
        return np.log2((np.exp2(values) - 1) / np.exp2(levels)[:, None] + 1)
    return values - levels[:, None]


def _floors(values: np.ndarray) -> np.ndarray:
    """The value that a gene without a read has in each sample, as a column.

    It is the table's lowest, unless a count was raised before dividing by the depth, as voom
    does. Then each sample has its own, which many genes share, and it is lower in a deeper one.
    """
    lowest = values.min(axis=1, keepdims=True)
    shared = np.median(np.count_nonzero(values == lowest, axis=1)) >= FEWEST_COUNTED
    return (
        lowest
        if shared and np.median(lowest) > lowest.min()
        else np.full_like(lowest, lowest.min())
    )


def _depth(table: pd.DataFrame, levels: np.ndarray) -> pd.DataFrame:
    values = table.to_numpy()
    detected = np.log2(1 + (values > _floors(values)).sum(axis=1))
    depth = pd.DataFrame(np.column_stack([levels, detected]), table.index, list(STEADY))
    return depth.loc[:, depth.std() > pd.Series(STEADY)]


def _refuse_empty(samples: pd.Index) -> None:
    if len(samples):
        raise InputError(
            f"There are almost no reads in {listing(samples)}. Leave such samples out."
        )
