"""A chapter's source as a notebook, whole or in part."""

import json
from collections.abc import Iterator

import jupytext
from nbformat import NotebookNode

from radiobook.chapters import ChapterSource
from radiobook.errors import InputError


def tags(cell: NotebookNode) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def read_source(chapter: ChapterSource, exercises: bool = True) -> NotebookNode:
    """The notebook of the chapter's script, which is the side of the pair that counts."""
    notebook = jupytext.read(chapter.script)
    # Without this, Jupyter would pair a copy of the notebook with a script of its own.
    notebook.metadata.pop("jupytext", None)
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
    if not exercises:
        notebook.cells = [c for name, c in headed(notebook) if not name.startswith("Exercises")]
    return notebook


def headed(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    """Each cell, with the heading of the section that it is in."""
    heading = ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            heading = cell.source.partition("\n")[0].removeprefix("## ")
        yield heading, cell


def content(notebook: NotebookNode) -> list[tuple[str, str, list[str]]]:
    """What the two files of a pair must agree on."""
    return [(c["cell_type"], "".join(c["source"]), tags(c)) for c in notebook["cells"]]


def refuse_unsynced(chapter: ChapterSource) -> None:
    """Stop if the .ipynb was edited after its script, since the edit would be ignored."""
    twin = chapter.notebook
    newer = twin.exists() and twin.stat().st_mtime > chapter.script.stat().st_mtime
    if newer and content(json.loads(twin.read_bytes())) != content(read_source(chapter)):
        raise InputError(f"{twin} has edits that its .py lacks. Run: jupytext --sync {twin}")
