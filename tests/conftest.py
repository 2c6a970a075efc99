import os
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import settings

from radiobook.atomic import write_atomically
from radiobook.chapters import find_chapters
from radiobook.errors import RunFailed
from radiobook.records import KEY
from radiobook.runner.engine import execute
from radiobook.runner.kernel import Kernels
from radiobook.runner.results import result_files
from radiobook.runner.settings import plan

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")

MIRROR = os.environ.get("RADIOBOOK_DATA")


def pytest_runtest_setup(item):
    if item.get_closest_marker("mirror") and not MIRROR:
        pytest.skip("RADIOBOOK_DATA is not set")


@pytest.fixture(scope="session")
def samples():
    """The folder of real files in users' formats, which lies beside the mirror."""
    if not MIRROR or not (folder := Path(MIRROR).resolve().parent / "samples").is_dir():
        pytest.skip("no samples folder beside RADIOBOOK_DATA")
    return folder


@pytest.fixture(scope="session")
def kernels():
    """Gives warm kernels that have the present folder and settings."""
    kept = {}

    def current():
        settings = (pair for pair in os.environ.items() if pair[0].startswith("RADIOBOOK"))
        if (key := (Path.cwd(), *settings)) not in kept:
            close()
            kept[key] = Kernels(cores=1)
        return kept[key]

    def close():
        while kept:
            kept.popitem()[1].close()

    yield current
    close()


@pytest.fixture
def run_chapter(tmp_path_factory, kernels):
    """Run a chapter in a kernel, without the site. A failing cell raises `RunFailed`."""

    def run(name, edition="offline", **parameters):
        given = {k: str(v) if isinstance(v, Path) else v for k, v in parameters.items()}
        (job,) = plan(find_chapters(name), edition, given)
        outcome = execute(job, kernels())
        if outcome.failure:
            raise RunFailed(outcome.failure)
        outcome.notebook.metadata[KEY] = {"versions": {}}
        out = tmp_path_factory.mktemp("run")
        for file, content in result_files({job.chapter.name: outcome.notebook}, {}).items():
            write_atomically(out / file, content)
        outputs = [output for cell in outcome.notebook.cells for output in cell.get("outputs", [])]
        return SimpleNamespace(
            claims=pd.read_csv(out / "claims.csv").fillna({"variant": "", "note": "", "holds": ""}),
            folder=out / job.chapter.name,
            text="\n".join(output.get("data", {}).get("text/plain", "") for output in outputs),
        )

    return run
