"""A part or chapter over a grid of parameters, into one table of claims."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from radiobook.chapters import ChapterSource
from radiobook.datasets.registry import check_source, own_path
from radiobook.errors import InputError, RunFailed
from radiobook.parameters import checked, data_sources
from radiobook.records import CLAIM_COLUMNS, KEY, claim_rows, recorded_outputs
from radiobook.runner.cluster import connect
from radiobook.runner.kernel import Kernels
from radiobook.runner.output import OutputFolder
from radiobook.runner.results import MAIN_FILES, Notebook, provenance_file, run_provenance
from radiobook.runner.settings import Job, plan, read_mapping
from radiobook.runner.store import Failure, RunStore
from radiobook.spreadsheets import to_csv

MOST_POINTS = 10_000


@dataclass(frozen=True)
class Point:
    """One combination of the grid's values, and the jobs that it gives."""

    values: dict[str, Any]
    jobs: list[Job]


def grid_points(
    chapters: Sequence[ChapterSource],
    path: Path,
    edition: str,
    overrides: Sequence[Mapping[str, Any]],
) -> list[Point]:
    """Every combination of the values in a grid file, checked before any of them runs."""
    grid = {k: v if isinstance(v, list) else [v] for k, v in read_mapping(path).items()}
    if not grid or not all(grid.values()) or any(isinstance(v[0], dict) for v in grid.values()):
        raise InputError(f"'{path}' must give each parameter a list, as in `seed: [0, 1, 2]`.")
    if (size := math.prod(map(len, grid.values()))) > MOST_POINTS:
        raise InputError(f"'{path}' has {size:,} points, and the limit is {MOST_POINTS:,}.")
    if fixed := sorted(grid.keys() & {name for override in overrides for name in override}):
        raise InputError(f"'{fixed[0]}' is in the grid, so it cannot also be set by -p or -f.")
    base = plan(chapters, edition, *overrides, {name: values[0] for name, values in grid.items()})
    axes = []
    for name, values in grid.items():
        parameter = next(c.parameters[name] for c in chapters if name in c.parameters)
        typed = (checked(parameter, value) for value in values)
        axes.append(list({repr(value): value for value in typed}.values()))
    combinations = (dict(zip(grid, values, strict=True)) for values in product(*axes))
    return [Point(values, [_job_at(job, values) for job in base]) for values in combinations]


def sweep(points: Sequence[Point], out: Path, cores: int | None, scheduler: str | None) -> None:
    """Run the points that `out` does not hold yet, and write the table, provenance and page."""
    folder = OutputFolder(out, "sweep")
    store = RunStore(folder.state / "runs", trim=_records_only)
    keyed = [store.keyed(point.jobs) for point in points]
    # A chapter that lacks a parameter of the grid has one job for several points.
    jobs = {key: job for own in keyed for key, job in own.items()}
    with _workers(cores, scheduler) as workers, folder.locked():
        folder.refuse_foreign(MAIN_FILES)
        waiting = store.waiting(jobs)
        done = len(jobs) - len(waiting)
        print(f"{len(points)} points: {done} runs done, {len(waiting)} to go.", flush=True)
        failures = store.run(waiting, workers, shown=list(points[0].values))
        runs = {key: run for key, job in jobs.items() if (run := store.get(job.chapter.name, key))}
        if runs:
            folder.publish(_files(points, keyed, runs, failures, store.fingerprints.versions))
            print(f"The table is {out / 'claims.csv'}, and the page {out / 'html' / 'index.html'}")
    if failures:
        summary = f"{len(failures)} of {len(jobs)} runs failed."
        raise RunFailed("\n".join([summary, *map(str, failures[:20])]))


def _job_at(job: Job, values: Mapping[str, Any]) -> Job:
    known = job.chapter.parameters
    given = job.parameters | {k: checked(known[k], v) for k, v in values.items() if k in known}
    sources = Job(job.chapter, given).sources
    for source in sources:
        check_source(source)
    # A worker has its own working folder, so it needs whole paths.
    paths = {source: str(path) for source in sources if (path := own_path(source))}

    def resolved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolved(item) for key, item in value.items()}
        if isinstance(value, list):
            return [resolved(item) for item in value]
        return paths.get(value, value)

    data = {k: resolved(v) for k, v in given.items() if data_sources(known[k], v)}
    return replace(job, parameters=given | data, exercises=False)


@contextmanager
def _workers(cores: int | None, scheduler: str | None) -> Iterator[Kernels | Executor]:
    if scheduler:
        with connect(scheduler) as client:
            yield client.get_executor(pure=False)
    else:
        with closing(Kernels(cores)) as kernels:
            yield kernels


def _records_only(notebook: Notebook) -> Notebook:
    """Without its figures and files, which over thousands of points would fill a disk."""
    kept = (r for r, _ in recorded_outputs(notebook) if r["kind"] not in ("figure", "file", "text"))
    return {**notebook, "cells": [{"outputs": [{"metadata": {KEY: record}} for record in kept]}]}


def _files(
    points: Sequence[Point],
    keyed: Sequence[Mapping[str, Job]],
    runs: Mapping[str, Notebook],
    failures: Sequence[Failure],
    versions: dict[str, str],
) -> dict[str, bytes]:
    from radiobook.runner.sweep_page import sweep_page

    columns = {n: f"{n}_parameter" if n in CLAIM_COLUMNS else n for n in points[0].values}
    rows = [
        {columns[name]: _cell(value) for name, value in point.values.items()} | row
        for point, own in zip(points, keyed, strict=True)
        for key in own
        if key in runs
        for row in claim_rows(runs[key])
    ]
    table = pd.DataFrame(rows, columns=[*columns.values(), *CLAIM_COLUMNS])
    provenance = {
        key: run_provenance(runs[key]) | {"chapter": job.chapter.name, "edition": job.edition}
        for own in keyed
        for key, job in own.items()
        if key in runs
    }
    causes = [failure.cause for failure in failures]
    page = sweep_page(table, list(columns.values()), causes, points[0].jobs)
    return {
        "claims.csv": to_csv(table, index=False).encode(),
        "provenance.json": provenance_file(versions, runs=list(provenance.values())),
        "html/index.html": page.encode(),
    }


def _cell(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, list | dict | None) else value
