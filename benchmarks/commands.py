"""Whole commands, timed by the clock on the wall. They need an otherwise idle machine."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import PeerRun, result_row
from tests.runner.commands import BIN, run

# Run from a fresh interpreter: this one's children include the R peers, and copies of itself.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
UNUSUAL_SETTINGS = ("_NUM_THREADS", "PYTHONDONTWRITEBYTECODE")


def _wall_seconds(*arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    run(*arguments, **options)
    return time.perf_counter() - start


def watched(program: str, *arguments: Any, **options: Any) -> tuple[float, float]:
    """The seconds that a program takes, and the peak memory of its largest process in GB."""
    settings = options.get("env", os.environ).items()
    options["env"] = {k: v for k, v in settings if not k.endswith(UNUSUAL_SETTINGS)}
    start = time.perf_counter()
    output = run("-c", PEAK_MEMORY, BIN / program, *arguments, program="python", **options)
    return time.perf_counter() - start, int(output.split()[-1]) / 2**20


def rebuild() -> Iterator[dict[str, Any]]:
    """A build with nothing changed, against one with no compiled code and no parsed data."""
    for edition in ["offline", *["public"] * ("RADIOBOOK_DATA" in os.environ)]:
        with tempfile.TemporaryDirectory() as folder:
            empty = {"RADIOBOOK_CACHE": f"{folder}/data", "NUMBA_CACHE_DIR": f"{folder}/numba"}
            command = ("build", "--edition", edition, "--out", folder)
            environment = os.environ | empty
            cold, peak = watched("radiobook", *command, env=environment)
            again = _wall_seconds(*command, env=environment)
            chapters = json.loads(Path(folder, "provenance.json").read_text())["chapters"]
        slowest = max(chapters, key=lambda name: chapters[name]["seconds"])
        facts = (
            f"slowest chapter {slowest}, {chapters[slowest]['seconds']:.0f} s; "
            f"largest process {peak:.1f} GB"
        )
        peer = PeerRun("a cold build", "", cold, None)
        yield result_row("rebuild", peer, again, 10, edition, f"{edition} edition", facts)


def sweep() -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        grid = Path(folder, "grid.yml")
        grid.write_text("fdr: [0.01, 0.05]\nseed: [0, 1, 2, 3]\n")
        command = ("sweep", "zhang2014/01_select_genes", grid)
        one, two = (_wall_seconds(*command, "--jobs", n, "--out", f"{folder}/{n}") for n in (1, 2))
        same = len({Path(folder, n, "claims.csv").read_bytes() for n in "12"}) == 1
    peer = PeerRun("one worker", "", one, None)
    tables = "identical tables" if same else "THE TABLES DIFFER"
    yield result_row("sweep", peer, two, 1.7, "paper", "8 points, two workers", tables)


def startup() -> Iterator[dict[str, Any]]:
    theirs = min(_wall_seconds("--help", program="papermill") for _ in range(3))
    for argument in ("--help", "list"):
        ours = min(_wall_seconds(argument) for _ in range(3))
        peer = PeerRun("`papermill --help`", "", theirs, None)
        yield result_row("startup", peer, ours, 2, "paper", f"`radiobook {argument}`", "")
