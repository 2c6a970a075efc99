"""One job through papermill, in a kernel of the running interpreter."""

import ast
import logging
import platform
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

import nbformat
import papermill
from papermill.engines import Engine

from radiobook.errors import OUT_OF_MEMORY, USE_LESS
from radiobook.runner.cells import headed, read_source
from radiobook.runner.kernel import KernelDied, Kernels
from radiobook.runner.settings import Job

Report = Callable[[str], None]

LANGUAGE = {
    "name": "python",
    "version": platform.python_version(),
    "file_extension": ".py",
    "mimetype": "text/x-python",
    "pygments_lexer": "ipython3",
}


@dataclass(frozen=True)
class Outcome:
    """A notebook as far as it ran, and the cause if it stopped."""

    notebook: nbformat.NotebookNode
    failure: str = ""


def execute(
    job: Job,
    kernels: Kernels | None = None,
    scheduler: str | None = None,
    report: Report | None = None,
) -> Outcome:
    """Run the job, and `report` where it is.

    Without `kernels` it gets a new one, and one core. With a Dask `scheduler`, its folds and
    shuffles go to that cluster.
    """
    if kernels is None:
        with closing(Kernels(cores=1)) as own:
            return execute(job, own, scheduler, report)
    # papermill warns of parameters that its own inspection misses; ours has checked them.
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    notebook = papermill.execute_notebook(
        read_source(job.chapter, job.exercises), None, job.parameters, prepare_only=True
    )
    for no_path in ("input_path", "output_path"):
        del notebook.metadata.papermill[no_path]
    options = {"kernels": kernels, "scheduler": scheduler, "report": report or (lambda _: None)}
    try:
        KernelEngine.execute_notebook(notebook, "python3", progress_bar=False, **options)
    except KernelDied:
        cause = f"The kernel was stopped from outside, or ran out of memory. {USE_LESS}"
        return Outcome(notebook, cause)
    return Outcome(notebook, _failure(notebook))


class KernelEngine(Engine):
    """Hands a notebook's cells to one of our kernels, until one fails."""

    @classmethod
    def execute_managed_notebook(cls, nb_man: Any, kernel_name: str, **options: Any) -> None:
        kernels, report, notebook = options["kernels"], options["report"], nb_man.nb
        notebook.metadata["language_info"] = dict(LANGUAGE)
        code = [pair for pair in headed(notebook) if pair[1].cell_type == "code"]
        start = _imports(code[0][1].source) if code else ""
        with kernels.borrowed() as kernel:
            kernel.send((start, options["scheduler"]))
            kernel.receive()
            for count, (heading, cell) in enumerate(code, 1):
                place = f"cell {count} of {len(code)}{heading and ', '}{heading}"
                report(place)
                nb_man.cell_start(cell)
                cell.execution_count = count
                kernel.send((cell.source, kernels.share))
                while isinstance(reply := kernel.receive(), tuple):
                    report(f"{place}: {reply[0]:,} of {reply[1]:,} done")
                if not reply:
                    nb_man.cell_exception(cell)
                nb_man.cell_complete(cell)
                if not reply:
                    break
            kernel.send(None)
            for (_, cell), outputs in zip(code, kernel.receive(), strict=False):
                cell.outputs = nbformat.from_dict(outputs)


def _imports(source: str) -> str:
    """The import statements of a cell."""
    with suppress(SyntaxError):
        found = (s for s in ast.parse(source).body if isinstance(s, ast.Import | ast.ImportFrom))
        return "\n".join(map(ast.unparse, found))
    return ""


def _failure(notebook: nbformat.NotebookNode) -> str:
    for cell in notebook.cells:
        for error in (o for o in cell.get("outputs", []) if o.output_type == "error"):
            if error.ename.endswith("MemoryError"):  # NumPy and Arrow have kinds of their own.
                return OUT_OF_MEMORY
            cause = "\n".join(error.evalue.strip().splitlines()[:3])
            own_words = error.ename in ("InputError", "ValueError")
            return cause if own_words else f"{error.ename} in cell {cell.execution_count}: {cause}"
        if cell.metadata.papermill.get("exception"):
            return f"Cell {cell.execution_count} failed."
    return ""
