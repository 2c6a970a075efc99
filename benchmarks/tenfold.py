"""Every chapter and command at the usual size, and with ten times the samples or the genes."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radiobook.chapters import ChapterSource, all_chapters
from radiobook.runner.engine import execute
from radiobook.runner.kernel import Kernels
from radiobook.runner.settings import Job

SIZES = ("usual", "samples", "genes")
COLUMNS = ["name", *(f"{size}_{what}" for size in SIZES for what in ("seconds", "gb"))]
# These make their own data, or read none that has samples or genes.
OWN_SIZES: dict[str, dict[str, dict[str, Any]]] = {
    "foundations/01_radiosensitivity": {"samples": {}},
    "foundations/02_validation": {"samples": {"n_samples": 600}, "genes": {"n_genes": 100_000}},
    "qian2016/01_segmentation": {},
    "qian2016/02_morphology": {"samples": {}},
    "verdict/03_findings": {},
    "your_data/04_colonies": {"samples": {}},
    "your_data/05_plan": {},
}


@dataclass(frozen=True)
class Watched(ChapterSource):
    """A chapter between a cell that enlarges its data and one that reports its memory."""

    copy: Path

    @property
    def script(self) -> Path:
        return self.copy


def chapter_cost(chapter: ChapterSource, size: str, folder: Path) -> tuple[float, float]:
    """Seconds and peak GB at the default counts, without the exercises or the site."""
    text = chapter.script.read_text(encoding="utf-8").partition("# %% [markdown]\n# ## Exercises")[
        0
    ]
    head, mark, rest = text.partition('# %% tags=["parameters"]')
    start = f"import sys\nsys.path.append({str(Path(__file__).parents[1])!r})\n"
    start += "from benchmarks import enlarged\n" + f"enlarged.enlarge({size!r})" * (size != "usual")
    script = folder / "chapter.py"
    script.write_text(f"{head}# %%\n{start}\n\n{mark}{rest}\n# %%\nenlarged.report()\n", "utf-8")
    job = Job(Watched(chapter.name, script), OWN_SIZES.get(chapter.name, {}).get(size, {}))
    began = time.perf_counter()
    with closing(Kernels()) as kernels:
        outcome = execute(job, kernels)
    if outcome.failure:
        raise RuntimeError(f"{chapter.name}, {size}: {outcome.failure}")
    enlarging, peak = map(float, outcome.notebook.cells[-1].outputs[0].text.split())
    return time.perf_counter() - began - enlarging, peak


def chapter_rows(wanted: str = "") -> Iterator[dict[str, Any]]:
    """The chapters share one cache, as in a build, so only the first to need a scan outlines it."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RADIOBOOK_CACHE"] = folder
        for chapter in (c for c in all_chapters() if c.name.startswith(wanted)):
            sizes = ["usual", *OWN_SIZES.get(chapter.name, SIZES[1:])]
            yield row(chapter.name, {s: chapter_cost(chapter, s, Path(folder)) for s in sizes})


def row(name: str, costs: dict[str, tuple[float, float]]) -> dict[str, Any]:
    cells = {"name": name}
    for size, (seconds, peak) in costs.items():
        cells |= {f"{size}_seconds": f"{seconds:.1f}", f"{size}_gb": f"{peak:.1f}"}
    return cells
