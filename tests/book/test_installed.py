"""The package as a user installs it, away from the checkout and the mirror."""

import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from radiobook.chapters import all_chapters
from radiobook.paths import CONTENT
from tests.book.test_results import check_build
from tests.runner.commands import run

pytestmark = pytest.mark.book


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps"], check=True)


def installed(requirement, folder):
    """Install into `folder`, which then shadows the checkout, and return options for `run`."""
    pip("install", "--target", folder / "site", requirement)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("RADIOBOOK")}
    environment |= {"PYTHONPATH": str(folder / "site"), "RADIOBOOK_CACHE": str(folder / "cache")}
    options = {"cwd": folder, "env": environment}
    where = "from radiobook.paths import CONTENT; print(CONTENT)"
    assert run("-c", where, program="python", **options).startswith(str(folder))
    return options


def test_wheel_builds_the_offline_book_and_the_course(tmp_path):
    pip("wheel", "--wheel-dir", tmp_path, CONTENT)
    options = installed(next(tmp_path.glob("*.whl")), tmp_path)
    run("build", **options)
    check_build(tmp_path / "_build")
    assert (tmp_path / "_build" / "html" / "book" / "guide" / "install.html").exists()
    assert "Running" not in run("build", **options)

    run("course", "--out", "course", **options)
    for audience in ("student", "instructor"):
        assert len(list(tmp_path.glob(f"course/{audience}/*/*.ipynb"))) == len(all_chapters())

    run("score", "nci60-u133a", "--out", "scores.csv", **options)
    assert (tmp_path / "scores.csv").read_text().startswith("sample,rsi")
    run("audit", "--expression", "nci60-u133a", "--response", "nci60-sf2", "--out", "a", **options)
    assert "audit_performance" in (tmp_path / "a" / "claims.csv").read_text()


@pytest.mark.skipif(not (CONTENT / ".git").exists(), reason="needs a git checkout")
def test_a_git_url_installs_the_files_of_the_wheel_and_runs_a_chapter(tmp_path):
    pip("wheel", "--wheel-dir", tmp_path, CONTENT)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = [name for name in wheel.namelist() if name.startswith("radiobook/")]
    options = installed(f"git+{CONTENT.as_uri()}", tmp_path)
    assert packed and not [name for name in packed if not (tmp_path / "site" / name).exists()]
    run("run", "foundations/01", "--out", "out", **options)
    assert (tmp_path / "out" / "html" / "index.html").exists()
