"""Notebooks run in our kernel as they would in Jupyter's."""

from contextlib import closing

import nbformat
import papermill
import pytest

from radiobook.chapters import find_chapters
from radiobook.runner import progress
from radiobook.runner.cells import read_source
from radiobook.runner.engine import execute
from radiobook.runner.kernel import Kernels
from radiobook.runner.settings import Job

EVERY_KIND = """
# %%
import sys
print("one")
print("two")
display(seed)
print("careful", file=sys.stderr)

# %%
import matplotlib.pyplot as plt
plt.plot([1, 2]);

# %%
%precision 2
1 / 3
"""
FIGURES = """
# %%
import matplotlib.pyplot as plt
from radiobook.report.figure_files import show_figure
for number, title in enumerate(["first", "second", TITLE]):
    figure = plt.figure(figsize=(1, 1))
    figure.suptitle(title)
    show_figure(figure, False, number, "<p></p>", title, "")
    plt.close(figure)
    display(number)
"""


def job(name="paper", **parameters):
    return Job(find_chapters(name)[0], parameters)


def shown(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [(o.output_type, o.get("text"), dict(o.get("data", {}))) for o in outputs]


def test_outputs_are_those_of_jupyters_own_kernel(stand_in):
    stand_in("paper/01_all", EVERY_KIND)
    ours = execute(job(seed=7)).notebook
    source = read_source(job().chapter)
    theirs = papermill.execute_notebook(source, None, {"seed": 7}, progress_bar=False)
    nbformat.validate(ours)
    assert shown(ours) == shown(theirs)
    assert {kind for kind, _, _ in shown(ours)} == {"stream", "display_data", "execute_result"}
    assert [cell.execution_count for cell in ours.cells] == list(range(1, len(ours.cells) + 1))
    assert ours.metadata.papermill.parameters == {"seed": 7}


def test_a_chapter_leaves_nothing_to_the_next(stand_in):
    stand_in("paper/01_untidy", "import numpy\nnumpy.left = left = 1\nraise KeyError('oops')")
    stand_in("other/01_next", "import numpy\nprint(hasattr(numpy, 'left'), 'left' in globals())")
    with closing(Kernels()) as kernels:
        assert execute(job(), kernels).failure == "KeyError in cell 3: 'oops'"
        assert shown(execute(job("other"), kernels).notebook)[-1][1] == "False False\n"


def test_figures_drawn_on_a_spare_core_keep_their_place(stand_in):
    stand_in("paper/01_figures", FIGURES, ['TITLE: str = "third"'])
    with closing(Kernels(1)) as one, closing(Kernels(2)) as two:
        assert shown(execute(job(), one).notebook) == shown(execute(job(), two).notebook)
        assert "nosuchsymbol" in execute(job(TITLE=r"$\nosuchsymbol$"), two).failure


@pytest.mark.parametrize("jobs", [1, 2])
def test_long_work_says_where_it_is(stand_in, command, monkeypatch, jobs):
    monkeypatch.setattr(progress, "FIRST_SECONDS", 0.05)
    monkeypatch.setattr(progress, "MOST_SECONDS", 0.05)
    code = "import time\nfrom radiobook import spread\nspread(time.sleep, [0.3] * 8)"
    stand_in("paper/01_slow", f"# %% [markdown]\n# ## Shuffles\n\n# %%\n{code}")
    printed = command("run", "paper", "--jobs", jobs, "--out", "out")
    assert "paper/01_slow: cell 4 of 4, Shuffles: 1 of 8 done" in printed
