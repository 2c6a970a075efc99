"""IPython, with what each cell shows kept as the outputs of a notebook."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets import Type
from traitlets.config import Config

from radiobook.cores import CAN_FORK, Fork, allowance

Output = dict[str, Any]
# A helper catches every error, so one that gives nothing was killed for want of memory.
_LOST: Output = {"output_type": "error", "ename": "MemoryError", "evalue": "", "traceback": []}


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        shown = {"output_type": "display_data", "data": data, "metadata": metadata or {}}
        self.shell.cells[-1].append(shown)


class _LastValue(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """A notebook has its own."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        shown = {"output_type": "execute_result", "data": format_dict, "metadata": md_dict or {}}
        self.shell.cells[-1].append(shown | {"execution_count": len(self.shell.cells)})


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, cells: list[list[Any]]) -> None:
        self._name, self._cells = name, cells

    def write(self, text: str) -> int:
        outputs = self._cells[-1]
        if outputs and isinstance(outputs[-1], dict) and outputs[-1].get("name") == self._name:
            outputs[-1]["text"] += text
        elif text:
            outputs.append({"output_type": "stream", "name": self._name, "text": text})
        return len(text)


class RecordingShell(InteractiveShell):
    """Runs the cells of one notebook."""

    display_pub_class = Type(_Publisher)
    displayhook_class = Type(_LastValue)

    def __init__(self) -> None:
        self.cells: list[list[Any]] = []
        self._streams: Any = [_Stream(name, self.cells) for name in ("stdout", "stderr")]
        self._drawing: list[tuple[list[Any], Fork[list[Output]]]] = []
        super().__init__(config=Config(HistoryManager={"enabled": False}))

    def run(self, source: str) -> bool:
        """Run the next cell, and say whether it ran to its end."""
        self.cells.append([])
        with redirect_stdout(self._streams[0]), redirect_stderr(self._streams[1]):
            return bool(self.run_cell(source, store_history=True).success)

    def show_meanwhile(self, show: Callable[[], None]) -> None:
        """Let a spare core do `show`, and go on. What it displays takes this place in the cell."""
        if not CAN_FORK or (allowance.cores or 1) == 1:
            show()
            return

        def shown() -> list[Output]:
            self.cells.append([])
            try:
                show()
            except Exception:
                self.showtraceback()
            return self.cells[-1]

        self._collect(leave=(allowance.cores or 1) - 1)
        self._drawing.append((self.cells[-1], fork := Fork(shown)))
        self.cells[-1].append(fork)

    def finish(self) -> list[list[Output]]:
        """The outputs of each cell."""
        self._collect(leave=0)
        return self.cells

    def enable_gui(self, gui: Any = None) -> None:
        """Figures are inline, so there is no event loop."""

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        error = {"ename": etype.__name__, "evalue": str(evalue), "traceback": stb}
        self.cells[-1].append({"output_type": "error"} | error)

    def _collect(self, leave: int) -> None:
        while len(self._drawing) > leave:
            outputs, fork = self._drawing.pop(0)
            place = outputs.index(fork)
            outputs[place : place + 1] = fork.result() or [_LOST]
