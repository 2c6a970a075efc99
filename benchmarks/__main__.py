"""Time each job beside its peer: `python -m benchmarks [JOB...] [--sizes paper]`."""

import argparse
import csv
import importlib
import os
import pkgutil
import statistics
import subprocess
from pathlib import Path
from types import ModuleType
from typing import Any

# Set before NumPy loads, and inherited by R. Whole commands are given the usual settings back.
for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{pool}_NUM_THREADS"] = "1"

from benchmarks.commands import rebuild, startup, sweep  # noqa: E402
from benchmarks.harness import result_row, timed  # noqa: E402
from benchmarks.release import cold_build, large_search, release  # noqa: E402
from benchmarks.tenfold import tenfold  # noqa: E402
from radiobook.errors import InputError  # noqa: E402

COMMANDS = {
    job.__name__: job for job in (startup, sweep, rebuild, release, cold_build, large_search)
}
JOBS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "jobs")])]
COLUMNS = [
    "job",
    "peer",
    "peer_seconds",
    "seconds",
    "ratio",
    "target",
    "size",
    "input",
    "version",
    "agreement",
    "growth",
]


def time_ours(job: ModuleType, data: Any) -> tuple[float, Any]:
    """Median of three calls after a first that compiles; a slow job is called only twice."""
    first, answer = timed(lambda: job.ours(data))
    calls = 3 if first < 3 else 1
    return statistics.median(timed(lambda: job.ours(data))[0] for _ in range(calls)), answer


def measure(name: str, sizes: list[str]) -> list[dict[str, Any]]:
    job = importlib.import_module(f"benchmarks.jobs.{name}")
    rows = []
    for size in (size for size in sizes if size != "tenfold"):
        data = job.make_input(**job.SIZES[size])
        seconds, answer = time_ours(job, data)
        peer = job.peer(data)
        described = ", ".join(f"{key} {value}" for key, value in job.SIZES[size].items())
        agreement = job.agreement(answer, peer.answer)
        rows.append(result_row(name, peer, seconds, job.TARGET, size, described, agreement))
    if "tenfold" in sizes and rows:
        data = job.make_input(**job.SIZES["tenfold"])
        changed = [k for k, v in job.SIZES["tenfold"].items() if v != job.SIZES["paper"].get(k)]
        growth = timed(lambda: job.ours(data))[0] / rows[0]["seconds"]
        rows[0]["growth"] = f"{growth:.1f}× ({' and '.join(changed)})"
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=[*JOBS, *COMMANDS, "tenfold"], metavar="JOB")
    parser.add_argument("--sizes", nargs="+", default=["paper", "second", "tenfold"])
    parser.add_argument("--out", type=Path, default=Path("_build/benchmarks.csv"))
    arguments = parser.parse_args()
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    unmeasured = []
    with arguments.out.open("w", newline="", buffering=1) as stream:
        writer = csv.DictWriter(stream, COLUMNS, lineterminator="\n")
        writer.writeheader()
        for name in (name for name in arguments.jobs if name != "tenfold"):
            try:
                for row in COMMANDS[name]() if name in COMMANDS else measure(name, arguments.sizes):
                    writer.writerow(row)
                    print(" | ".join(f"{key}: {value}" for key, value in row.items()), flush=True)
            except (OSError, subprocess.CalledProcessError, InputError) as error:
                unmeasured.append(f"{name} was not measured; its peer or data is missing: {error}")
    if "tenfold" in arguments.jobs:
        tenfold(arguments.out.with_name("tenfold.csv"))
    if unmeasured:
        raise SystemExit("\n".join(unmeasured))


if __name__ == "__main__":
    main()
