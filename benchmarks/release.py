"""Whole commands on simulated files, by the clock, beside the same commands of version 0.1.0."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.commands import watched
from benchmarks.files import SIZES, write_files
from benchmarks.harness import PeerRun, result_row
from radiobook.paths import CONTENT

RELEASE, COMMIT = "0.1.0", "6b3d270"
MAIN = "import sys; from radiobook.runner.cli import main; sys.exit(main())"
LINES = "-p expression expression.csv -p response response.csv"
# Each command, with the sizes at which it is timed.
COMMANDS = {
    "score expression.csv": SIZES,
    "audit --expression expression.csv --response response.csv": SIZES,
    "audit --expression expression.csv --response classes.csv": ["usual"],
    "audit --expression expression.csv --clinical clinical.csv": ["usual"],
    f"run zhang2014/01 {LINES}": ["usual"],
    f"run zhang2014/02 {LINES}": ["usual"],
    "run foundations/01 -p response response.csv": ["usual"],
}
TURNS = 3
# The paper's pool is noise in these files. With a signal, more calls are close and take longer.
WITH_SIGNAL = " -p genes pool.txt -p generations 10 -p subsets 10000"


@contextmanager
def _beside_the_release() -> Iterator[tuple[Path, list[Path]]]:
    """A folder to work in, and the two sources: the release's and ours."""
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.check_output(["git", "archive", "--prefix=old/", COMMIT], cwd=CONTENT)
        subprocess.run(["tar", "-x"], input=archive, cwd=name, check=True)
        yield Path(name), [Path(name, "old"), CONTENT]


def _timed(command: str, source: Path, folder: Path, cold: bool = False) -> tuple[float, float]:
    """Seconds and peak GB of a run with no parsed data, and if `cold`, no compiled kernels."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"PYTHONPATH": str(source / "lib"), "RADIOBOOK_CACHE": empty}
        environment |= {"NUMBA_CACHE_DIR": f"{empty}/numba"} if cold else {}
        out = Path(empty, "scores.csv" if command.startswith("score") else "out")
        arguments = ("-c", MAIN, *command.split(), "--out", out)
        return watched("python", *arguments, env=environment, cwd=folder)


def _row(job: str, what: str, size: str, goal: float, turns: list[Any]) -> dict[str, Any]:
    """Each turn has the release's seconds and memory, then ours."""
    (theirs, their_peak), (ours, peak) = (
        map(statistics.median, zip(*side, strict=True)) for side in zip(*turns, strict=True)
    )
    memory = f"largest process {peak:.1f} GB, the peer's {their_peak:.1f} GB"
    return result_row(
        job, PeerRun("radiobook", RELEASE, theirs, None), ours, goal, size, what, memory
    )


def release() -> Iterator[dict[str, Any]]:
    with _beside_the_release() as (folder, sources):
        for size, (samples, genes) in SIZES.items():
            write_files(folder, samples, genes, seed=1)
            for command in (command for command, sizes in COMMANDS.items() if size in sizes):
                # The median leaves out a first turn that compiles.
                turns = [[_timed(command, s, folder) for s in sources] for _ in range(TURNS)]
                what = f"`{command.replace(f' {LINES}', '')}`, samples {samples}, genes {genes}"
                yield _row("release", what, size, 2, turns)


def cold_build() -> Iterator[dict[str, Any]]:
    with _beside_the_release() as (folder, sources):
        for edition in ["offline", *["public"] * ("RADIOBOOK_DATA" in os.environ)]:
            command = f"build --edition {edition}"
            turn = [_timed(command, source, folder, cold=True) for source in sources]
            yield _row("cold_build", f"`{command}`", edition, 1, [turn])


def large_search() -> Iterator[dict[str, Any]]:
    with _beside_the_release() as (folder, sources):
        write_files(folder, *SIZES["samples"], seed=1)
        commands = [f"run wang2016/03 {LINES}{options}" for options in ("", WITH_SIGNAL)]
        ours, theirs = ([_timed(c, source, folder) for c in commands] for source in sources[::-1])
        for command, *turn in zip(commands, theirs, ours, strict=True):
            what = f"`{command.replace(f' {LINES}', '')}`, samples 600"
            yield _row("large_search", what, "samples", 5, [turn])
