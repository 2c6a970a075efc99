"""Run the chapters that have changed, render the site, and publish both."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from radiobook.atomic import write_atomically
from radiobook.chapters import AUDIT, VALIDATE, all_chapters
from radiobook.checksums import checksum, digest
from radiobook.errors import InputError, RunFailed
from radiobook.paths import CONTENT
from radiobook.records import KEY
from radiobook.runner import site, standalone
from radiobook.runner.chain import check_chain, selection_of, takes_genes
from radiobook.runner.kernel import Kernels
from radiobook.runner.notices import site_notices
from radiobook.runner.output import OutputFolder, read_state
from radiobook.runner.renderer import Renderer
from radiobook.runner.results import MAIN_FILES, Notebook, notebook_name, result_files
from radiobook.runner.settings import Job
from radiobook.runner.store import RunStore, read_run
from radiobook.wording import counted

# A chapter with a command of its own: its report's title, and the file that goes beside it.
REPORTS = {
    AUDIT: ("Signature audit", "model.json"),
    VALIDATE: ("Validation in other cohorts", "validation.csv"),
}

Keyed = dict[str, Job]


def build(
    jobs: Sequence[Job],
    out: Path,
    kernels: Kernels,
    scheduler: str | None = None,
    chain: bool = False,
) -> None:
    """Bring `out` up to date with `jobs`. Chapters that earlier runs left there stay."""
    if chain:
        check_chain(jobs)
    folder = OutputFolder(out, "book")
    store = RunStore(folder.state / "runs")
    with folder.locked(), closing(Renderer(kernels.cores)) as renderer:
        update = partial(_update, store, kernels, scheduler, renderer)
        folder.refuse_foreign([*MAIN_FILES, *(notebook_name(job.chapter.name) for job in jobs)])
        done, stop = _in_turn(jobs, update, store, out) if chain else (update(jobs), "")
        _publish(folder, store, done, renderer)
    print(f"The site is at {out / 'html' / 'index.html'}")
    if stop:
        raise RunFailed(stop)


def _update(
    store: RunStore,
    kernels: Kernels,
    scheduler: str | None,
    renderer: Renderer,
    jobs: Sequence[Job],
) -> Keyed:
    """Run the jobs that the store lacks."""
    keyed = store.keyed(jobs)
    waiting = store.waiting(keyed)
    if unchanged := len(jobs) - len(waiting):
        print(f"{unchanged} of {counted(len(jobs), 'chapter')} unchanged.", flush=True)
    if waiting:
        import_module("papermill")  # The renderer needs much of it too, so it is loaded first.
        renderer.start()
        print(f"Running {counted(len(waiting), 'chapter')}.", flush=True)
        if failures := store.run(waiting, kernels, scheduler=scheduler):
            raise RunFailed("\n".join([*map(str, failures), "Earlier output is unchanged."]))
    return keyed


def _in_turn(
    jobs: Sequence[Job], update: Callable[[Sequence[Job]], Keyed], store: RunStore, out: Path
) -> tuple[Keyed, str]:
    """Run a chain. Gives the jobs as they were run, and the reason if it stopped early."""
    done: Keyed = {}
    selection = None
    for job in jobs:
        name, taken = job.chapter.name, ""
        if selection and takes_genes(job):
            if not selection.size:
                return done, (
                    f"{selection.chapter} selected no genes, so the chain stops before {name}. "
                    "Its page shows why. Any later chapter in this folder is from an earlier run."
                )
            job = selection.handed_to(job, out)
            taken = f" takes {counted(selection.size, 'gene')} from {selection.chapter}"
        print(f"{name}{taken}:", flush=True)
        (key,) = finished = update([job])
        done |= finished
        selection = selection_of(name, store.get(name, key) or {}) or selection
    return done, ""


def _publish(folder: OutputFolder, store: RunStore, jobs: Keyed, renderer: Renderer) -> None:
    record = folder.state / "published.json"
    before = read_state(record)
    named = {job.chapter.name: (key, job) for key, job in jobs.items()}
    known = before.get("keys", {}) | {name: key for name, (key, _) in named.items()}
    # In reading order, and without a chapter that has since been renamed or removed.
    keys = {c.name: known[c.name] for c in all_chapters() if c.name in known}
    editions = before.get("editions", {}) | {n: job.edition for n, (_, job) in named.items()}
    changed = before.get("changed", {}) | {n: list(job.changed) for n, (_, job) in named.items()}
    now: dict[str, Any] = {"keys": keys, "editions": editions, "changed": changed}
    # The report is of the latest command, so that a validation can follow an audit in its folder.
    latest = [*named, before.get("report"), *keys]
    now["report"] = reported = next((n for n in latest if n in REPORTS and n in keys), None)
    notebooks = _stored_runs(folder, store, keys)
    if lost := [name for name in keys if name not in notebooks]:
        write_atomically(record, json.dumps(now).encode())  # So that the reruns add up.
        raise InputError(
            f"An earlier run in '{folder.root}' is damaged beyond repair. "
            f"Run {' and '.join(lost)} into that folder again, or choose another --out."
        )
    sources = [store.path(name, key) for name, key in keys.items()]
    sources += [CONTENT / "book", CONTENT / "_config.yml", CONTENT / "_toc.yml"]
    now["sources"] = digest([store.fingerprints.code, *map(checksum, sources)])
    if before == now | {"written": folder.signature()}:
        return
    print("Rendering the site.", flush=True)
    files = result_files(notebooks, store.fingerprints.versions, editions)
    pages = site.render(notebooks, site_notices(list(keys), editions, changed), changed, renderer)
    files |= {f"html/{name}": content for name, content in pages.items()}
    if reported:
        report = standalone.notebook_report(notebooks[reported], reported, REPORTS[reported][0])
        files["report.html"] = report.encode()
    for name, (_, file) in REPORTS.items():
        if content := files.get(f"{name}/{file}"):  # An audit by 0.1.0 has no model.
            files[file] = content
    folder.publish(files)
    write_atomically(record, json.dumps(now | {"written": folder.signature()}).encode())
    for name, key in keys.items():
        store.keep_only(name, key)


def _stored_runs(
    folder: OutputFolder, store: RunStore, keys: Mapping[str, str]
) -> dict[str, Notebook]:
    """Each chapter's run. An earlier one that is damaged is restored from its published copy."""
    for name, key in keys.items():
        copy = notebook_name(name)
        restorable = not store.get(name, key) and folder.is_unedited(copy)
        if restorable and (run := read_run(folder.root / copy)):
            store.put(name, key, run, run["metadata"][KEY]["versions"])
    return {name: run for name, key in keys.items() if (run := store.get(name, key))}
