"""Every command and chapter at the usual size, and with ten times the samples or the genes."""

import csv
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count

from benchmarks.commands import watched
from benchmarks.files import SIZES, write_files
from radiobook.chapters import ChapterSource, all_chapters
from radiobook.runner.engine import execute
from radiobook.runner.kernel import Kernels
from radiobook.runner.settings import Job

LIMIT_SECONDS = 900
COLUMNS = ["name", *(f"{size}_{what}" for size in SIZES for what in ("seconds", "gb"))]
COMMANDS = {
    "score expression.csv --out OUT.csv": SIZES,
    "audit --expression expression.csv --response response.csv --out OUT": SIZES,
    "validate --model paik-16 --cohorts cohorts.csv --out OUT": SIZES,
    "run zhang2014/01 -p expression expression.csv -p response response.csv --out OUT": SIZES,
    "sweep foundations/02 grid.yml --out OUT": ["usual"],
    "course --out OUT": ["usual"],
    "fetch --edition offline": ["usual"],
    "list": ["usual"],
}
# These make their own data, or read none that has samples or genes.
OWN_SIZES: dict[str, dict[str, dict[str, Any]]] = {
    "foundations/01_radiosensitivity": {"samples": {}},
    "foundations/02_validation": {"samples": {"n_samples": 600}, "genes": {"n_genes": 100_000}},
    "qian2016/01_segmentation": {},
    "qian2016/02_morphology": {"samples": {}},
    "verdict/03_findings": {},
    "your_data/04_colonies": {"samples": {}},
    "your_data/05_plan": {},
    # The job `large_search` times it on ten times the samples.
    "wang2016/03_genetic_search": {"genes": {}},
}


@dataclass(frozen=True)
class Watched(ChapterSource):
    """A chapter between a cell that enlarges its data and one that reports its memory."""

    copy: Path

    @property
    def script(self) -> Path:
        return self.copy


def tenfold(out: Path) -> None:
    """Write the table to `out`, a row at a time. A chapter that fails is an error at the end."""
    failed = []
    with tempfile.TemporaryDirectory() as name, out.open("w", newline="", buffering=1) as stream:
        os.environ["RADIOBOOK_CACHE"] = name
        writer = csv.DictWriter(stream, COLUMNS, lineterminator="\n")
        writer.writeheader()
        for rows in (_command_rows(Path(name)), _chapter_rows()):
            for row in rows:
                writer.writerow(row)
                print(*row.values(), flush=True)
                if "failed" in row.values():
                    failed.append(row["name"])
    if failed:
        raise SystemExit(f"These failed: {', '.join(failed)}.")


def _command_rows(folder: Path) -> Iterator[dict[str, str]]:
    for size, shape in SIZES.items():
        (folder / size).mkdir()
        write_files(folder / size, *shape, seed=2)
        cohorts = "cohort,expression,clinical\nA,expression.csv,clinical.csv\n"
        (folder / size / "cohorts.csv").write_text(cohorts)
        (folder / size / "grid.yml").write_text("seed: [0, 1, 2, 3]\n")
    for command, sizes in COMMANDS.items():
        words = command.replace("OUT", command.split()[0]).split()
        costs = {size: watched("radiobook", *words, cwd=folder / size) for size in sizes}
        yield _row(" ".join(words[: 1 + (words[0] in ("run", "sweep"))]), costs)


def _chapter_rows() -> Iterator[dict[str, str]]:
    """Chapters run side by side as in a build, one on each core, and share one cache."""

    def chapter_row(chapter: ChapterSource) -> dict[str, str]:
        sizes = ["usual", *OWN_SIZES.get(chapter.name, list(SIZES)[1:])]
        return _row(chapter.name, {size: chapter_cost(chapter, size) for size in sizes})

    # The chapter that outlines the scans goes first, so that the later ones find them done.
    chapters = sorted(all_chapters(), key=lambda chapter: "morphology" not in chapter.name)
    with ThreadPoolExecutor(cpu_count()) as threads:
        rows = {chapter: threads.submit(chapter_row, chapter) for chapter in chapters}
        yield from (rows[chapter].result() for chapter in all_chapters())


def chapter_cost(chapter: ChapterSource, size: str) -> tuple[float, float] | str:
    """Seconds and peak GB at the default counts, without exercises. Or why there are none."""
    text = chapter.script.read_text("utf-8").partition("# %% [markdown]\n# ## Exercises")[0]
    head, mark, rest = text.partition('# %% tags=["parameters"]')
    start = f"import sys\nsys.path.append({str(Path(__file__).parents[1])!r})\n"
    start += "from benchmarks import enlarged\n"
    if size != "usual":
        start += f"enlarged.enlarge({size!r}, new_scans={'morphology' in chapter.name})"
    with tempfile.TemporaryDirectory() as folder, closing(Kernels(cores=1)) as kernels:
        script = Path(folder, "chapter.py")
        script.write_text(f"{head}# %%\n{start}\n\n{mark}{rest}\n# %%\nenlarged.report()", "utf-8")
        job = Job(Watched(chapter.name, script), OWN_SIZES.get(chapter.name, {}).get(size, {}))
        began, limit = time.perf_counter(), threading.Timer(LIMIT_SECONDS, kernels.close)
        limit.start()
        outcome = execute(job, kernels)
        limit.cancel()
    if (seconds := time.perf_counter() - began) >= LIMIT_SECONDS:
        return f"over {LIMIT_SECONDS}"
    if outcome.failure:
        print(f"{chapter.name}, {size}: {outcome.failure}", file=sys.stderr, flush=True)
        return "failed"
    enlarging, peak = map(float, outcome.notebook.cells[-1].outputs[0].text.split())
    return seconds - enlarging, peak


def _row(name: str, costs: dict[str, Any]) -> dict[str, str]:
    cells = {"name": name}
    for size, cost in costs.items():
        shown = [cost, ""] if isinstance(cost, str) else [f"{value:.1f}" for value in cost]
        cells |= dict(zip((f"{size}_seconds", f"{size}_gb"), shown, strict=True))
    return cells
