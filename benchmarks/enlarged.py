"""Makes every shipped or simulated dataset ten times as large, in the kernel that imports this."""

import resource
import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from radiobook.datasets import current_symbols, loading

TIMES, FEW = 10, 30
MATRICES = {"expression", "copy_number", "methylation", "arrays"}
# Columns that say who a row belongs to, and those that two people never share exactly.
PEOPLE, MEASURED = {"donor", "patient", "line"}, {"SF2", "response", "months", "time_days"}

_seconds_enlarging, _loaded = 0.0, set()


def enlarge(axis: str, new_scans: bool) -> None:
    """`axis` is "samples" or "genes". A simulation still starts from the usual data.

    Without `new_scans`, further patients share the outlines that are already in the cache.
    """
    usual = loading._from_entry

    def larger(entry: Any, role: str) -> Any:
        global _seconds_enlarging
        loading._from_entry = usual
        try:
            dataset = usual(entry, role)
        finally:
            loading._from_entry = larger
        if role == "arrays":
            if "arrays" in _loaded:  # The chapter's second copy is its own fixed experiment.
                return dataset
            _loaded.add(role)
        start = time.perf_counter()
        data = (_more_samples if axis == "samples" else _more_genes)(dataset.data, role)
        if role == "scans" and new_scans:
            data = [replace(visit, inputs=(*visit.inputs, visit.patient)) for visit in data]
        _seconds_enlarging += time.perf_counter() - start
        # Nothing was planted in the further lines.
        return replace(dataset, data=data, truth={} if role == "colonies" else dataset.truth)

    loading._from_entry = larger


def report() -> None:
    """Print the seconds that enlarging took, and the peak memory of the largest process in GB."""
    kinds = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    print(_seconds_enlarging, max(resource.getrusage(kind).ru_maxrss for kind in kinds) / 2**20)


def _more_samples(data: Any, role: str) -> Any:
    if role == "scans":
        return [
            replace(visit, patient=_name(visit.patient, k)) for k in range(TIMES) for visit in data
        ]
    if not isinstance(data, pd.DataFrame):
        return data
    rng, copies = np.random.default_rng(0), [data]
    for k in range(1, TIMES):
        if role in (*MATRICES, "shapes"):
            # Part of its own profile and part of another's, so that it is no replicate.
            values = data.to_numpy()
            mixed = 0.4 * values + 0.6 * values[rng.permutation(len(values))]
            if len(values) < FEW:  # Too few to mix, so each gene also borrows from others.
                mixed = 0.4 * mixed + 0.6 * rng.permuted(values, axis=0)
            copy = pd.DataFrame(mixed, data.index, data.columns, copy=False)
        else:
            copy = data.copy()
            for column in PEOPLE & set(copy):
                copy[column] = [_name(person, k) for person in copy[column]]
            for column in MEASURED & set(copy):
                copy[column] *= rng.uniform(0.9, 1, len(copy))
        copies.append(copy.rename(index=lambda sample, k=k: _name(sample, k)))
    return pd.concat(copies, ignore_index=isinstance(data.index, pd.RangeIndex))


def _more_genes(data: Any, role: str) -> Any:
    if role not in MATRICES or not isinstance(data, pd.DataFrame):
        return data
    rng, values = np.random.default_rng(0), data.to_numpy()
    copies = [values, *(values[rng.permutation(len(values))] for _ in range(1, TIMES))]
    if data.columns.str.isdigit().all():  # Among other names, a number is no Entrez id.
        data = data.set_axis([symbol or "" for symbol in current_symbols(data.columns)], axis=1)
    codes = pd.factorize(data.columns)[0]  # The probes of one set share a name.
    names = [f"FEATURE{k}{code:06}" for k in range(1, TIMES) for code in codes]
    return pd.DataFrame(np.hstack(copies), data.index, [*data.columns, *names], copy=False)


def _name(name: Any, copy: int) -> Any:
    if not copy:
        return name
    return name + 100_000 * copy if isinstance(name, int) else f"C{copy}x{name}"
