"""What a build publishes, with stand-ins for the kernel and for Sphinx."""

import json

import nbformat
import pytest

from radiobook.chapters import all_chapters
from radiobook.errors import InputError
from radiobook.records import KEY, file_record
from radiobook.runner import book, pool, store
from radiobook.runner.engine import Outcome
from radiobook.runner.kernel import Kernels
from radiobook.runner.output import OutputFolder
from radiobook.runner.results import notebook_name
from radiobook.runner.settings import plan
from tests.runner.commands import published

FIRST, SECOND = all_chapters()[:2]


def build(jobs, out):
    book.build(jobs, out, Kernels())


@pytest.fixture(autouse=True)
def stand_ins(monkeypatch, no_sphinx):
    def execute(job, *_):
        output = nbformat.v4.new_output("display_data", metadata={KEY: file_record("a.csv", b"1")})
        cells = [nbformat.v4.new_code_cell(outputs=[output])]
        return Outcome(
            nbformat.v4.new_notebook(cells=cells, metadata={"papermill": {"duration": 0}})
        )

    monkeypatch.setattr(pool, "execute", execute)


def test_a_site_that_bare_jupyter_book_replaced_is_rendered_again(tmp_path, capsys):
    index = tmp_path / "html" / "index.html"
    for _ in range(2):
        build(plan([FIRST]), tmp_path)
    assert capsys.readouterr().out.count("Rendering") == 1
    index.write_text("another edition")
    OutputFolder(tmp_path, "book").adopt([index])
    build(plan([FIRST]), tmp_path)
    assert index.read_text().splitlines()[0] == FIRST.name


def test_a_chapter_that_left_the_book_leaves_the_site(tmp_path, monkeypatch):
    build(plan([FIRST, SECOND]), tmp_path)
    monkeypatch.setattr(book, "all_chapters", lambda: [SECOND])
    build(plan([SECOND]), tmp_path)
    assert (tmp_path / "html" / "index.html").read_text().splitlines()[0] == SECOND.name
    assert list(json.loads((tmp_path / "provenance.json").read_text())["chapters"]) == [SECOND.name]


DAMAGE = {
    "truncated": lambda text: text[:-40],
    "empty": lambda text: "",
    "a list": lambda text: "[]",
    "no cells": lambda text: json.dumps(json.loads(text) | {"cells": []}),
    "cells of numbers": lambda text: json.dumps(json.loads(text) | {"cells": [1]}),
    "no metadata": lambda text: json.dumps(json.loads(text) | {"metadata": None}),
    "another value": lambda text: text.replace("MQ==", "Mg=="),
}


def damage(out, how):
    (stored,) = (out / ".radiobook").glob(f"book/runs/{FIRST.name}/*")
    stored.write_text(DAMAGE[how](stored.read_text()))


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_run_is_run_again(tmp_path, capsys, how):
    build(plan([FIRST]), tmp_path)
    damage(tmp_path, how)
    build(plan([FIRST]), tmp_path)
    assert capsys.readouterr().out.count("Running 1") == 2
    assert (tmp_path / FIRST.name / "a.csv").read_text() == "1"


def test_a_damaged_run_of_an_earlier_command_keeps_its_results(tmp_path):
    build(plan([FIRST]), tmp_path)
    damage(tmp_path, "truncated")
    build(plan([SECOND]), tmp_path)
    assert (tmp_path / FIRST.name / "a.csv").read_text() == "1"

    damage(tmp_path, "empty")
    (tmp_path / notebook_name(FIRST.name)).unlink()
    before = published(tmp_path)
    with pytest.raises(InputError, match=f"Run {FIRST.name} into"):
        build(plan([SECOND]), tmp_path)
    assert published(tmp_path) == before
    build(plan([FIRST]), tmp_path)
    assert (tmp_path / notebook_name(FIRST.name)).exists()


def test_a_stored_run_is_parsed_once(tmp_path, monkeypatch):
    build(plan([FIRST]), tmp_path)
    read, paths = store.read_run, []
    monkeypatch.setattr(store, "read_run", lambda path: paths.append(path) or read(path))
    build(plan([FIRST, SECOND]), tmp_path)
    assert len(paths) == len(set(paths)) == 2


def test_each_chapter_keeps_the_edition_that_it_was_run_in(tmp_path):
    index = tmp_path / "html" / "index.html"
    build(plan([FIRST]), tmp_path)
    assert index.read_text().count("Edition: offline") == 2
    build(plan([FIRST], "public"), tmp_path)
    assert index.read_text().count("Edition: public") == 2

    build(plan([SECOND], "offline", {"seed": 1}), tmp_path)
    _, first, second, rest = index.read_text().splitlines()
    assert "Edition: public" in first
    assert "Edition: offline</b>, with your own" in second
    assert "Editions: offline, public" in rest
    chapters = json.loads((tmp_path / "provenance.json").read_text())["chapters"]
    assert [chapter["edition"] for chapter in chapters.values()] == ["public", "offline"]
