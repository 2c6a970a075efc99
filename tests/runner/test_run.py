import json
import os
import signal
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest

from radiobook.chapters import find_chapters
from radiobook.checksums import checksum
from radiobook.records import CLAIM_COLUMNS, records
from tests.runner.commands import published, read_until, run, start

FIRST = "foundations/01_radiosensitivity"
NAMES = ["<script>alert(1)</script>", "=1+1", "*a*", "$x^$", *"bcdefghi"]


@pytest.fixture
def response(tmp_path):
    path = tmp_path / "my {data}.csv"
    sf2 = [0.1, 0.9, *[0.3 + 0.04 * step for step in range(10)]]
    pd.DataFrame({"line": NAMES, "SF2": sf2, "tissue": NAMES[:4] * 3}).to_csv(path, index=False)
    return path


def test_help_and_list_load_no_science():
    code = (
        "import sys; from radiobook.runner.cli import main; main(['list', 'zhang2014']);"
        "print({'numpy', 'pandas', 'papermill', 'pydantic'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert "n_components: Count = 17" in output
    assert output.endswith("set()\n")


@pytest.mark.parametrize(
    "work",
    [
        "main(['score', 'nci60-u133a', '--out', 'scores.csv'])",
        "from radiobook.report import Chapter, plot_scores, verdict_text;"
        "from radiobook.validation.audit import audit; from radiobook.validation import lock",
    ],
)
def test_score_and_audit_load_no_slow_library(work, tmp_path):
    code = (
        f"import sys; from radiobook.runner.cli import main; {work};"
        "print({'sklearn', 'scipy.stats', 'lifelines', 'numba'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8", cwd=tmp_path)
    assert output.endswith("set()\n")


def test_list_survives_a_terminal_without_greek_letters():
    assert "\\u03" in run("list", "qian2016", env=os.environ | {"PYTHONIOENCODING": "ascii"})


def test_bad_input_is_refused_before_anything_is_written(tmp_path):
    output = run("run", FIRST, "-p", "respons", "x", "--out", tmp_path / "out", expect=2)
    assert "Did you mean 'response'" in output
    assert not (tmp_path / "out").exists()


def test_run_rerun_change_and_failure(tmp_path, response):
    out = tmp_path / "out"
    command = ("run", FIRST, "-p", "response", response.name, "--out", out)
    decoy = tmp_path / "jupyter" / "kernels" / "python3"
    decoy.mkdir(parents=True)
    (decoy / "kernel.json").write_text(
        '{"argv": ["false"], "display_name": "", "language": "python"}'
    )
    run(*command, cwd=tmp_path, env=os.environ | {"JUPYTER_PATH": str(tmp_path / "jupyter")})

    assert list(pd.read_csv(out / "claims.csv").columns) == CLAIM_COLUMNS
    provenance = json.loads((out / "provenance.json").read_text())["chapters"][FIRST]
    assert provenance["inputs"] == {str(response): checksum(response)}
    assert provenance["parameters"]["fractions"] == 30
    page = (out / "html" / "notebooks" / f"{FIRST}.html").read_text()
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page
    assert "Your own data" in page
    for shown in (out / "html").rglob("*.html"):
        assert "_static" in shown.parts or "Edition: offline" in shown.read_text(), shown
    assert "'=1+1" in (out / FIRST / "sf2.csv").read_text()

    assert "Running" not in run(*command, cwd=tmp_path)
    response.write_text(response.read_text().replace("0.9", "0.95"))
    assert "Running 1" in run(*command, cwd=tmp_path)
    assert "0.95" in (out / FIRST / "sf2.csv").read_text()

    before = published(out)
    response.write_text("line,SF2\n" + "".join(f"{name},0.5\n" for name in "abcdefghijkl"))
    output = run(*command, cwd=tmp_path, expect=1)
    assert f"{FIRST} failed" in output
    assert "Traceback" not in output
    assert nbformat.read(output.split("Partial notebook: ")[1].splitlines()[0], 4).cells
    assert published(out) == before


@pytest.mark.book
def test_two_runs_share_a_folder_and_ctrl_c_leaves_it_whole(tmp_path):
    both = [start("run", f"foundations/0{number}", "--out", tmp_path) for number in (1, 2)]
    assert [process.wait() for process in both] == [0, 0]
    assert len(json.loads((tmp_path / "provenance.json").read_text())["chapters"]) == 2

    before = published(tmp_path)
    endless = start("run", "foundations/02", "-p", "shuffles", 5000, "--out", tmp_path)
    read_until(endless, "Running")
    time.sleep(5)
    endless.send_signal(signal.SIGINT)
    assert "Traceback" not in endless.communicate(timeout=120)[0]
    assert endless.returncode == 130
    assert published(tmp_path) == before


@pytest.mark.book
def test_bare_papermill_reads_lists_given_as_text(tmp_path):
    notebook = find_chapters(FIRST)[0].notebook
    run(notebook, "out.ipynb", "-p", "alphas", "[0.2,0.4]", program="papermill", cwd=tmp_path)
    (given,) = records(nbformat.read(tmp_path / "out.ipynb", 4), "parameters")
    assert given["values"]["alphas"] == [0.2, 0.4]
    assert [file.name for file in tmp_path.iterdir()] == ["out.ipynb"]


@pytest.mark.book
def test_bare_jupyter_book_runs_a_chapter_and_radiobook_can_follow_it(tmp_path):
    root = find_chapters(FIRST)[0].script.parents[2]
    (tmp_path / "toc.yml").write_text(f"format: jb-book\nroot: notebooks/{FIRST}.ipynb\n")
    options = ("--toc", tmp_path / "toc.yml", "--path-output", tmp_path, "-W")
    run("build", root, *options, program="jupyter-book")
    page = (tmp_path / "_build" / "html" / "notebooks" / f"{FIRST}.html").read_text()
    assert "Guessing the mean gives an RMSE of <strong>0.215" in page
    assert "Edition: offline" in page
    assert 'alt="Survival against dose' in page
    run("run", FIRST, "--out", tmp_path / "_build")


def test_a_long_temporary_folder_does_not_disturb_a_run(tmp_path):
    (deep := tmp_path / ("x" * 110)).mkdir()
    output = run("run", FIRST, "--out", tmp_path / "out", env=os.environ | {"TMPDIR": str(deep)})
    assert "Warning" not in output
    assert (tmp_path / "out" / "html" / "index.html").exists()


@pytest.mark.book
def test_one_core_and_two_give_the_same_files(tmp_path):
    for cores in "12":
        run("run", "zhang2014/02", "-p", "repeats", 2, "--jobs", cores, "--out", tmp_path / cores)
    one, two = (published(tmp_path / cores) for cores in "12")
    results = [name for name in one if name.suffix in (".csv", ".svg", ".pdf")]
    assert len(results) > 10
    assert [name for name in results if one[name] != two[name]] == []
