"""Each chapter as a student meets it: blanks, wrong answers, solutions, and cells run again.

Running a chapter is the slow part, so all of this shares one session, at low counts.
"""

import ast
import re
from dataclasses import fields, is_dataclass
from functools import partial
from itertools import islice
from numbers import Number
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from radiobook.chapters import all_chapters
from radiobook.records import records
from radiobook.report.figure_files import figure_files
from radiobook.runner.course import course_notebook
from tests.cells import Session, claims, shown, text

ANSWERS = yaml.safe_load(Path(__file__).with_name("answers.yml").read_text(encoding="utf-8"))
# Any chapter that has one of these parameters gets this value.
LOW = {
    "assays": 20,
    "costs": [256.0],
    "directions": 100,
    "gammas": [0.001],
    "generations": 2,
    "grid_shuffles": 1,
    "inner_folds": 2,
    "lists_per_round": 1,
    "n_folds": 3,
    "n_genes": 2000,
    "n_random": 5,
    "penalty_folds": 2,
    "plantings": 2,
    "population": 10,
    "random_lists": 3,
    "random_signatures": 10,
    "resamples": 3,
    "ridge_shuffles": 9,
    "rounds": 2,
    "shuffles": 2,
    "sizes": [2, 5],
    "studies": 50,
    "subsets": 50,
    "thetas": [1, 10],
}
# No exercise may pass these, or fail with a traceback.
NONSENSE = ["-12345.6", "'wrong'"]
RIGHT = "Correct."

each_chapter = pytest.mark.parametrize("chapter", all_chapters(), ids=lambda chapter: chapter.name)


def answers_for(chapter):
    """For each exercise, pairs of an answer's source and words that the reply must have."""
    exercises = ANSWERS.get(chapter.name, [])
    return [[line.split("  # ") for line in block.splitlines()] for block in exercises]


def tagged(session, tag):
    return [place for place, tags in enumerate(session.tags) if tag in tags]


@each_chapter
def test_every_exercise_has_two_wrong_answers(chapter):
    wrong = [sum(words != RIGHT for _, words in tried) for tried in answers_for(chapter)]
    assert len(wrong) == len(tagged(Session(chapter.name), "check")), "Add them to answers.yml."
    assert min(wrong) >= 2


@each_chapter
def test_a_student_gets_every_code_cell_but_the_solutions(chapter):
    session = Session(chapter.name)
    given = [cell for cell in course_notebook(chapter, False).cells if cell.cell_type == "code"]
    due = [
        pair for pair in zip(session.cells, session.tags, strict=True) if "solution" not in pair[1]
    ]
    for cell, (source, tags) in zip(given, due, strict=True):
        # The session adds its low counts to the parameters.
        assert cell.source == source or "parameters" in tags
        assert "check" not in tags or cell.metadata["jupyter"]["source_hidden"]


@pytest.mark.book
@each_chapter
def test_exercises_are_marked_truly_and_any_cell_can_be_run_again(chapter, monkeypatch):
    # The SVG and PDF would repeat the PNG, at twice its cost.
    only_png = partial(figure_files, formats=["png"])
    monkeypatch.setattr("radiobook.report.figure_files.figure_files", only_png)
    low = {name: value for name, value in LOW.items() if name in chapter.parameters}
    with Session(chapter.name, **low) as session:
        starters, checks = tagged(session, "starter"), tagged(session, "check")
        places = range(len(session.cells))

        # No solution has run yet, so no check can lean on one.
        outputs, made = {}, {}
        for place in sorted(set(places) - set(tagged(session, "solution"))):
            outputs[place], made[place] = run_and_watch(session, place)
        assert [results(outputs[place]) for place in checks] == [["unanswered"]] * len(checks)

        misjudged = [
            complaint
            for exercise in zip(starters, checks, answers_for(chapter), strict=True)
            for complaint in try_answers(session, *exercise)
        ]
        assert not misjudged, "\n".join(misjudged)

        for place in places[starters[0] :]:
            outputs[place], made[place] = run_and_watch(session, place)
        assert [results(outputs[place]) for place in checks] == [["passed"]] * len(checks)

        numbers = re.findall(r"<b>Figure (\d+)\.", str([shown(outputs[p]) for p in places]))
        assert len(set(numbers)) == len(numbers), "two figures have the same caption and alt text"

        # Going up, each cell meets what it and all the later ones left.
        recorded = claims([outputs[place] for place in places])
        for place in reversed(places):
            source = session.cells[place]
            again, remade = run_and_watch(session, place)
            is_same = shown(again) == shown(outputs[place])
            assert is_same, f"This cell shows something else when run again:\n{source}"
            # The cells that would show the harm have had their turn, so look at the variables.
            drifted = [name for name, mark in remade.items() if made[place].get(name, mark) != mark]
            assert not drifted, f"This cell leaves another {drifted} when run again:\n{source}"
            for key, row in claims([again]).items():
                assert row | {"excluded": ""} == recorded[key] | {"excluded": ""}


def results(outputs):
    return [check["result"] for check in records({"cells": [{"outputs": outputs}]}, "check")]


def try_answers(session, starter, check, answers):
    """A complaint for each answer that gets the wrong mark or the wrong hint."""
    blank = session.cells[starter]
    function = re.search(r"def (\w+)\(.*\n +return None", blank)
    name = (function or re.search(r"(\w+) = None", blank))[1]
    nonsense = [(f"lambda *_: {value}" if function else value, "Not yet") for value in NONSENSE]

    # The cell works out the truth and then calls `check`. Only the call needs repeating.
    truth, opening, rest = session.cells[check].rpartition("check(")
    session.run(f"{blank}\n{truth}")
    for answer, words in [*nonsense, *answers]:
        reply = session.run(f"{name} = {answer}\n{opening}{rest}")
        due = "passed" if words == RIGHT else "failed"
        if results(reply) != [due] or words not in text([reply]):
            yield f"{answer}: expected {words!r}, got {text([reply])!r}"


def run_and_watch(session, place):
    """A cell's outputs, and a fingerprint of each variable that it made or changed."""
    nodes = ast.walk(ast.parse(session.cells[place]))
    names = {node.id for node in nodes if isinstance(node, ast.Name)} - {"_"}
    before = fingerprints(session, names)
    outputs = session.run(session.cells[place])
    after = fingerprints(session, names)
    return outputs, {name: mark for name, mark in after.items() if mark != before.get(name)}


def fingerprints(session, names):
    variables = session.shell.user_ns
    return {name: fingerprint(variables[name]) for name in names if name in variables}


def fingerprint(value):
    """A sample of the data in a value, small enough to take for every cell."""
    if isinstance(value, np.random.Generator):
        return value.bit_generator.state
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        array = np.asarray(value)
        return array.shape, str(array.flat[:: 1 + array.size // 500].tolist())
    if is_dataclass(value) and not isinstance(value, type):
        return [fingerprint(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return len(value), [fingerprint(part) for part in islice(parts, 10)]
    return str(value) if isinstance(value, Number | str) else type(value).__name__
