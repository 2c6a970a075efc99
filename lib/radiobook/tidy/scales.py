"""Recognise the scale of a matrix, and convert it in place to the one that the book uses."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from radiobook.errors import InputError
from radiobook.wording import counted, listing

SCALES = ("log2", "log10", "ln", "linear", "counts")
TO_LOG2 = {"log2": 1.0, "log10": np.log2(10), "ln": np.log2(np.e)}
# The scale that a matrix was on, and what was done to it.
Converted = tuple[str, list[str]]
# No assay spans 2^40, so a larger value is not a logarithm.
LARGEST_LOG2 = 40
# Arrays and sequencing stay under this on a log2 scale.
USUAL_LOG2 = 22


def named(scale: str | None) -> str | None:
    """A user's `scale`, checked."""
    if scale is not None and str(scale).lower() not in SCALES:
        raise InputError(f"`scale` is '{scale}', but must be one of {listing(SCALES)}.")
    return scale and scale.lower()


def to_log2_expression(name: str, frame: pd.DataFrame, scale: str | None = None) -> Converted:
    """Take log2(x + 1) of counts and linear values. No sample's values affect another's."""
    values = frame.to_numpy()
    seen = _some(values)
    if scale in TO_LOG2:
        if np.quantile(seen, 0.9) * TO_LOG2[scale] > 2 * LARGEST_LOG2:
            raise InputError(
                f"{name}, {_place_of(frame, np.nanargmax)} cannot be on the scale {scale}. "
                "Correct `scale`, or leave it out."
            )
        _refuse_missing_codes(name, frame)
        values *= TO_LOG2[scale]
        return scale, [f"The values are {scale}, as you said: gave them as log2."]
    if scale is None and _are_logs(name, frame, seen):
        _refuse_missing_codes(name, frame)
        return "log2", [_describe_log(values, seen)]
    scale = scale or ("counts" if seen.min() >= 0 and (seen == seen.round()).all() else "linear")
    what = "counts" if scale == "counts" else "on a linear scale"
    notes = [f"The values are {what}: took log2(x + 1)."]
    if negative := int(np.count_nonzero(values < 0)):
        notes.append(f"Set {counted(negative, 'negative value')} to 0 first.")
    _take_log(values)
    return scale, notes


def each_to_log2(name: str, frame: pd.DataFrame) -> Converted:
    """As `to_log2_expression`, but no sample has a say in the scale of another."""
    values = frame.to_numpy()
    linear = np.fmax.reduce(values, axis=1) > USUAL_LOG2
    # The maximum is not enough: z-scores reach the hundreds where a gene is amplified.
    for sample in np.flatnonzero(linear):
        linear[sample] = np.nanquantile(values[sample], 0.99) > USUAL_LOG2
    if linear.all():
        return to_log2_expression(name, frame, "linear")
    if not linear.any():
        if np.nanmax(values) > LARGEST_LOG2:
            _are_logs(name, frame, _some(values))  # Refuses a code for missing, such as 9999.
        _refuse_missing_codes(name, frame)
        return "log2", [_describe_log(values, _some(values))]
    values[linear] = _take_log(values[linear])
    logged, left = listing(frame.index[linear], 3), listing(frame.index[~linear], 3)
    return "", [f"The samples are on two scales: logged {logged}, and left {left} as given."]


def to_log2_ratio(name: str, frame: pd.DataFrame, scale: str | None = None) -> Converted:
    """Copy number as log2(copies / 2)."""
    values = frame.to_numpy()
    seen = _some(values)
    centre = float(np.median(seen))
    if scale == "log2" or (scale is None and (np.nanmin(values) < 0 or centre < 0.7)):
        _refuse_missing_codes(name, frame)
        return "log2", ["Took the copy numbers as log2 ratios or calls, and left them as they are."]
    if centre > 8:
        raise InputError(
            f"{name}: the median value is {centre:g}, which is not a copy number. Give log2 "
            "ratios or numbers of copies."
        )
    normal = 2 if centre >= 1.5 else 1
    np.log2(np.maximum(values / normal, 0.125), out=values)
    what = "numbers of copies: took log2(x / 2)" if normal == 2 else "linear ratios: took log2"
    return "linear", [f"The values are {what}, with a floor of -3 for full deletions."]


def to_beta(name: str, frame: pd.DataFrame, scale: str | None = None) -> Converted:
    """Methylation as the methylated fraction; an M-value is log2(beta / (1 - beta))."""
    values = frame.to_numpy()
    low, high = np.nanmin(values), np.nanmax(values)
    if scale == "log2" or (scale is None and low < -1 and high <= LARGEST_LOG2):
        values[:] = 1 / (1 + np.exp2(-values))
        return "log2", ["The values are M-values: converted them to methylated fractions."]
    if high <= 1.1:
        return "linear", []
    if low >= 0 and high <= 100 and np.mean(_some(values) > 1) > 0.2:
        values /= 100
        return "linear", ["The values are percentages: divided them by 100."]
    raise InputError(
        f"{name}, {_place_of(frame, np.nanargmax)} is not a methylation level. Give fractions "
        "(0 to 1), percentages or M-values."
    )


def _take_log(values: np.ndarray) -> np.ndarray:
    np.maximum(values, 0, out=values)
    values += 1
    return np.log2(values, out=values)


def _some(values: np.ndarray) -> np.ndarray:
    """Up to about a million of the values that are present, taken evenly from the genes."""
    some = values[:, :: 1 + values.size // 1_000_000]
    return some[~np.isnan(some)]


def _are_logs(name: str, frame: pd.DataFrame, seen: np.ndarray) -> bool:
    tops = np.fmax.reduce(frame.to_numpy(), axis=1)
    top = tops.max()
    # Z-scores reach the hundreds where a gene is amplified.
    if np.mean(seen < 0) > 0.25 and np.quantile(np.abs(seen), 0.9) < USUAL_LOG2:
        return True
    if top <= LARGEST_LOG2:
        if len(seen) >= 10 and seen.min() == 0 and (seen == seen.round()).all():
            return False
        if top <= USUAL_LOG2 or seen.min() < 0 or np.median(seen) >= top / 6:
            return True
        # Logged counts also have many zeros, but a tenth of them come near the top.
        if top / 4 <= (upper := np.quantile(seen, 0.9)) <= top / 3:
            raise InputError(
                f"{name}: values from {seen.min():g} to {top:g}, most of them small, could be "
                "logarithms or not. Set `scale` to log2 or linear."
            )
        return bool(upper > top / 3)
    if len(seen) >= 100 and np.mean(seen > USUAL_LOG2) <= 0.01 and np.median(seen) > 3:
        raise InputError(
            f"{name}, {_place_of(frame, np.nanargmax)} is far above the rest, which look like log2 "
            "values. Correct it, leave the cell empty if it stands for a missing value, or set "
            "`scale` to linear."
        )
    logged = tops < USUAL_LOG2
    enough = frame.shape[1] >= 100 or (frame.shape[1] >= 5 and 2 * logged.sum() > len(logged))
    if enough and logged.any() and np.nanmedian(frame.to_numpy()[logged]) > 3:
        raise InputError(
            f"{name} mixes scales: {listing(frame.index[logged], 3)} look like log2 values, and "
            f"{listing(frame.index[~logged], 3)} like linear ones. Put all samples on one scale, "
            "remove what is no sample, or set `scale` if they are on one."
        )
    return False


def _refuse_missing_codes(name: str, frame: pd.DataFrame) -> None:
    """Stop at a number such as -999, which some programs write for a missing value."""
    lowest = np.fmin.reduce(frame.to_numpy(), axis=None)
    if lowest < -LARGEST_LOG2 and lowest.is_integer():
        raise InputError(
            f"{name}, {_place_of(frame, np.nanargmin)} is far below the "
            "rest, which look like log values. Leave the cell empty if the value is missing."
        )


def _describe_log(values: np.ndarray, seen: np.ndarray) -> str:
    if np.mean(seen < 0) <= 0.25:
        return "The values look log-transformed: took them as log2."
    genes = pd.DataFrame(values[:, :500])
    if len(genes) > 2 and genes.mean().abs().median() < 0.1 * genes.std().median():
        return (
            "Each gene is centred across the samples, as z-scores are: left as they are. Genes "
            "cannot be ranked within a sample on this scale."
        )
    return "The values look like log ratios or z-scores: left as they are."


def _place_of(frame: pd.DataFrame, find: Callable[[np.ndarray], np.intp]) -> str:
    values = frame.to_numpy()
    row, column = divmod(int(find(values)), values.shape[1])
    sample, gene = listing([frame.index[row]]), listing([frame.columns[column]])
    return f"sample {sample}, gene {gene}: {values[row, column]:g}"
