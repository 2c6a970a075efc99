"""The run store of an output folder: each job is run once, for a build or a sweep."""

import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radiobook.atomic import write_atomically
from radiobook.checksums import digest
from radiobook.datasets.registry import fetch
from radiobook.records import KEY, inputs_of, recorded_outputs, records
from radiobook.runner.fingerprints import Fingerprints
from radiobook.runner.kernel import Kernels
from radiobook.runner.progress import Progress
from radiobook.runner.results import Notebook, output_html, run_provenance
from radiobook.runner.settings import Job, sources_of


@dataclass(frozen=True)
class Failure:
    """Why a job stopped, and its notebook as far as it ran."""

    cause: str
    partial: Path

    def __str__(self) -> str:
        return f"{self.cause}\nPartial notebook: {self.partial}"


class RunStore:
    """Executed notebooks, as `CHAPTER/KEY.ipynb`. Each is parsed at most once.

    Args:
        folder: Where they lie.
        trim: Cuts a notebook down to what is worth keeping.
    """

    def __init__(self, folder: Path, trim: Callable[[Notebook], Notebook] = dict) -> None:
        self.fingerprints = Fingerprints()
        self._folder, self._trim = folder, trim
        self._parsed: dict[Path, Notebook | None] = {}

    def path(self, chapter: str, key: str) -> Path:
        return self._folder / chapter / f"{key}.ipynb"

    def get(self, chapter: str, key: str) -> Notebook | None:
        """A finished run, or None if it is absent or damaged."""
        path = self.path(chapter, key)
        if path not in self._parsed:
            self._parsed[path] = read_run(path)
        return self._parsed[path]

    def put(self, chapter: str, key: str, notebook: Notebook, versions: dict[str, str]) -> None:
        kept, path = dict(self._trim(notebook)), self.path(chapter, key)
        stamp = {"versions": versions, "digest": digest(kept["cells"])}
        kept["metadata"] = {**kept["metadata"], KEY: stamp}
        write_atomically(path, json.dumps(kept).encode())
        self._parsed[path] = kept

    def keyed(self, jobs: Sequence[Job]) -> dict[str, Job]:
        """The jobs by their keys, each once."""
        return {self.fingerprints.key(job): job for job in jobs}

    def waiting(self, jobs: Mapping[str, Job]) -> dict[str, Job]:
        """The jobs that have no sound run on the files as they are now."""
        return {
            key: job
            for key, job in jobs.items()
            if not (run := self.get(job.chapter.name, key))
            or not self.fingerprints.unchanged(inputs_of(run))
        }

    def run(
        self,
        jobs: Mapping[str, Job],
        workers: Kernels | Executor,
        shown: Sequence[str] = (),
        scheduler: str | None = None,
    ) -> list[Failure]:
        """Run the jobs, store each as it finishes, and give those that fail.

        Progress names each job by its chapter and by the parameters in `shown`.
        """
        # Imported here, so that a command with nothing to run does not load papermill.
        from radiobook.runner.pool import outcomes

        for source in sources_of(jobs.values()):
            fetch(source)  # Here a download's progress and errors reach the terminal.
        failures, progress = [], Progress()
        labels = {key: _label(job, shown) for key, job in jobs.items()}
        with closing(outcomes(workers, jobs, labels, progress, scheduler)) as finished:
            for done, (key, outcome) in enumerate(finished, 1):
                chapter, label = jobs[key].chapter.name, labels[key]
                if outcome.failure:
                    self._parsed[self.path(chapter, key)] = None
                    partial = self.path(chapter, f"{key}-partial")
                    write_atomically(partial, json.dumps(outcome.notebook).encode())
                    ending = "FAILED"
                    failures.append(Failure(f"{label} failed: {outcome.failure}", partial))
                else:
                    self.put(chapter, key, outcome.notebook, self.fingerprints.versions)
                    ending = f"{outcome.notebook.metadata.papermill.duration:.0f} s"
                progress.say(f"[{done}/{len(jobs)}] {label}  {ending}")
        return failures

    def keep_only(self, chapter: str, key: str) -> None:
        """Remove the chapter's other runs."""
        path = self.path(chapter, key)
        for superseded in set(path.parent.iterdir()) - {path}:
            superseded.unlink()


def _label(job: Job, shown: Sequence[str]) -> str:
    given = job.parameters
    return " ".join([job.chapter.name, *(f"{n}={given[n]}" for n in shown if n in given)])


def read_run(path: Path) -> Notebook | None:
    """The executed notebook at `path`, or None unless it is whole."""
    try:
        notebook = json.loads(path.read_bytes())
        stamp = notebook["metadata"][KEY]
        run_provenance(notebook)  # Fails on any other shape.
        if "digest" not in stamp:
            return _from_first_release(notebook)
        return notebook if stamp["digest"] == digest(notebook["cells"]) else None
    except FileNotFoundError, ValueError, LookupError, TypeError, AttributeError:
        return None


def _from_first_release(notebook: dict[str, Any]) -> Notebook | None:
    """0.1.0 stored no digest, and kept a file only in the link that ends its output."""
    for record, output in recorded_outputs(notebook):
        if record["kind"] == "file":
            record["base64"] = output_html(output).rpartition(";base64,")[2].partition('"')[0]
    return notebook if records(notebook, "parameters") else None
