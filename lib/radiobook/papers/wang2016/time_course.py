"""Arrays taken at known times after irradiation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from radiobook import datasets
from radiobook.choices import Level
from radiobook.datasets import registry
from radiobook.datasets.dataset import Dataset
from radiobook.errors import InputError
from radiobook.wording import counted, listing


def load_time_course(
    expression: Any,
    design: Any,
    hours: Sequence[float],
    level: Level,
    *,
    sheet: str | None = None,
    scale: str | None = None,
) -> tuple[Dataset[pd.DataFrame], Dataset[pd.DataFrame]]:
    """Complete expression and its design, matched by sample, with an array at each of `hours`.

    The design has a column `hours`. If it is None, it comes from the same source as the expression.
    """
    if design is None:
        if not isinstance(expression, str) or registry.own_path(expression):
            raise InputError(
                "Your expression needs a design. Give `design`: a table with a column of sample "
                "names and a column 'hours'."
            )
        design = expression
    times = _timed(datasets.samples(design, sheet=sheet))
    times = replace(times, title=f"{times.title}: the time of each array")
    arrays = datasets.complete(datasets.expression(expression, level, scale=scale, sheet=sheet))
    arrays, times = datasets.align(arrays, times)

    counts = times.data["hours"].value_counts().sort_index()
    if len(set(hours)) < 2:
        raise InputError("`hours` must list at least two times: the baseline and a later one.")
    if absent := sorted(set(hours) - set(counts.index)):
        raise InputError(
            f"{times.name} has no array at {', '.join(f'{hour:g}' for hour in absent)} h. Set "
            f"`hours` to times that it has: {', '.join(f'{hour:g}' for hour in counts.index)}."
        )
    return arrays, times


def scarcity_warning(hour_of: pd.Series) -> str:
    """Markdown on what times with a single array mean for the tests; empty if there is none."""
    counts = hour_of.value_counts().sort_index()
    if counts.max() == 1:
        return (
            "**There is only one sample at each time**, so noise cannot be told from change. No "
            "test can be run, and nothing is a responder. At least one time needs replicates."
        )
    if counts.min() > 1:
        return ""
    lone = " and at ".join(f"{hour:g} h" for hour in counts.index[counts == 1])
    return (
        f"**There is only one sample at {lone}.** The tests still run, by taking the noise from "
        "the times that have replicates. But a fault in a lone array would look just like a "
        "response, so treat the results as leads."
    )


def _timed(design: Dataset[pd.DataFrame]) -> Dataset[pd.DataFrame]:
    if "hours" not in design.data:
        raise InputError(
            f"{design.name} has no column 'hours' (its columns: {listing(design.data.columns)}). "
            "Add one with each sample's time after irradiation."
        )
    untimed = design.data.index[design.data["hours"].isna()]
    if untimed.empty:
        return design
    note = f"Dropped {counted(len(untimed), 'sample')} without a time: {listing(untimed)}."
    return replace(design, data=design.data.drop(untimed), notes=(*design.notes, note))
