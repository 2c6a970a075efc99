"""The book's chapters and their parameters, read from the sources without running them."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from radiobook.errors import InputError, suggestion
from radiobook.paths import CONTENT, NOTEBOOKS

AUDIT, VALIDATE = "your_data/01_audit", "your_data/03_validate"


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    default: Any
    meaning: str


@dataclass(frozen=True)
class ChapterSource:
    """One notebook, named as PART/CHAPTER."""

    name: str

    @property
    def script(self) -> Path:
        return NOTEBOOKS / f"{self.name}.py"

    @property
    def notebook(self) -> Path:
        return NOTEBOOKS / f"{self.name}.ipynb"

    @property
    def _text(self) -> str:
        return self.script.read_text(encoding="utf-8")

    @property
    def title(self) -> str:
        return next(iter(re.findall(r"(?m)^# # (.*)", self._text)), self.name)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The `parameters` cell, with the comment above each line as its meaning."""
        cells = re.split(r"^# %%", self._text, flags=re.MULTILINE)
        cell = next((c for c in cells if '"parameters"' in c.partition("\n")[0]), "")
        lines = cell.splitlines()[1:]
        found, previous_end = {}, 0
        for node in ast.parse("\n".join(lines)).body:
            if not isinstance(node, ast.AnnAssign) or node.value is None:
                raise InputError(f"{self.name}: write each parameter as `name: type = value`.")
            comment = " ".join(line.lstrip("# ") for line in lines[previous_end : node.lineno - 1])
            name = ast.unparse(node.target)
            default = ast.literal_eval(node.value)
            found[name] = Parameter(name, ast.unparse(node.annotation), default, comment.strip())
            previous_end = node.end_lineno or node.lineno
        return found


def all_chapters() -> list[ChapterSource]:
    """Every chapter, in reading order."""
    contents = (CONTENT / "_toc.yml").read_text(encoding="utf-8")
    names = re.findall(r"file: notebooks/(\S+)\.ipynb", contents)
    return [chapter for chapter in map(ChapterSource, names) if chapter.script.exists()]


def find_chapters(selection: str) -> list[ChapterSource]:
    """The chapters that PART, PART/CHAPTER, PART/NN or a notebook's path names."""
    wanted = re.sub(r"^(\./)?notebooks/|\.(py|ipynb)$|/$", "", selection.replace("\\", "/"))
    chapters = all_chapters()
    found = [c for c in chapters if re.match(rf"{re.escape(wanted)}($|/|(?<=/\d\d)_)", c.name)]
    if not found:
        names = [name for c in chapters for name in (c.name, c.name.partition("/")[0])]
        hint = suggestion(wanted, names)
        raise InputError(f"There is no chapter '{selection}'.{hint} See `radiobook list`.")
    return found
