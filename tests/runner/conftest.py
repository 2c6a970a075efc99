import pytest

from radiobook import chapters
from radiobook.runner import book
from radiobook.runner.cli import main

HEAD = """# ---
# jupyter:
#   kernelspec: {{display_name: Python, language: python, name: python3}}
# ---

# %%
from __future__ import annotations

# %% tags=["parameters"]
{parameters}

# %%
import base64, hashlib, os, pathlib
from IPython.display import display

def record(**fields):
    display({{"text/plain": ""}}, raw=True, metadata={{"radiobook": fields}})

def read(source, origin="own"):
    content = pathlib.Path(source).read_bytes()
    files = {{str(pathlib.Path(source).resolve()): hashlib.sha256(content).hexdigest()}}
    record(kind="data", data=[{{"name": source, "origin": origin, "files": files}}])
    return content.decode().split()

def offer(name, lines):
    record(kind="file", name=name, base64=base64.b64encode("\\n".join(lines).encode()).decode())

record(kind="parameters", values={{name: globals()[name] for name in {names}}})
"""


@pytest.fixture
def no_sphinx(monkeypatch):
    """A site of one page, which lists the chapters and their notices."""

    def render(notebooks, notices, changed, renderer):
        return {"index.html": "\n".join([" ".join(notebooks), *notices.values()]).encode()}

    monkeypatch.setattr(book.site, "render", render)
    monkeypatch.setattr(book.Renderer, "start", lambda self: None)


@pytest.fixture
def stand_in(tmp_path, monkeypatch, no_sphinx):
    """Adds a tiny chapter, for a real kernel, to a book that has no others."""
    monkeypatch.setattr(chapters, "CONTENT", tmp_path / "content")
    monkeypatch.setattr(chapters, "NOTEBOOKS", tmp_path / "content" / "notebooks")
    monkeypatch.setattr("radiobook.runner.settings.read_edition", lambda edition: {})
    monkeypatch.chdir(tmp_path)

    def add(name, code, parameters=("seed: Seed = 0",)):
        script = chapters.ChapterSource(name).script
        script.parent.mkdir(parents=True, exist_ok=True)
        names = [parameter.partition(":")[0] for parameter in parameters]
        script.write_text(HEAD.format(parameters="\n".join(parameters), names=names) + code)
        with (tmp_path / "content" / "_toc.yml").open("a") as contents:
            contents.write(f"- file: notebooks/{name}.ipynb\n")

    return add


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `radiobook` in this process, checks its exit status, and gives what it printed."""
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments, expect=0):
        status = main([str(argument) for argument in arguments])
        printed = "".join(capsys.readouterr())
        assert status == expect, printed
        return printed

    return run
