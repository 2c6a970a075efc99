"""The process in which jupyter-book renders a site. Started early, it loads while chapters run."""

import gc
import io
import multiprocessing
import os
import signal
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from radiobook.cores import CAN_FORK

_LOADED_EARLY = (
    "myst_nb.sphinx_ext",
    "radiobook.runner.sphinx_extension",
    "sphinx.ext.napoleon",
    "sphinx_book_theme",
    "sphinx_design",
    "sphinx_external_toc.events",
)


class Renderer:
    """Renders one site, on up to `cores` cores."""

    def __init__(self, cores: int = 1) -> None:
        self._cores = cores
        self._process: Any = None

    def start(self) -> None:
        """Call this before any thread starts, since the process is a fork where it can be."""
        if not self._process:
            context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
            self._pipe, far = context.Pipe()
            self._process = context.Process(target=_serve, args=(far, self._pipe, self._cores))
            self._process.start()
            far.close()

    def render(self, source: Path) -> str | None:
        """Build `source/_build/html`. Gives the errors, if any, or None if the process was lost."""
        self.start()
        with suppress(EOFError, OSError):
            self._pipe.send(source)
            return str(self._pipe.recv())
        return None

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()


def _serve(pipe: Any, near: Any, cores: int) -> None:
    near.close()  # Or this process would outlive a command that is killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.disable()
    from jupyter_book.sphinx import build_sphinx
    from pygments.lexers import get_lexer_by_name
    from sphinx.application import builtin_extensions

    from radiobook.runner import links

    for module in (*builtin_extensions, *_LOADED_EARLY):
        import_module(module)
    get_lexer_by_name("ipython3")
    links.terms_taught()
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    with suppress(EOFError, OSError):
        source = pipe.recv()
        os.chdir(source)
        with redirect_stdout(io.StringIO()), redirect_stderr(errors := io.StringIO()):
            status = build_sphinx(
                source,
                source / "_build" / "html",
                noconfig=True,
                path_config=source / "_config.yml",
                confoverrides={
                    "external_toc_path": (source / "_toc.yml").as_posix(),
                    "latex_individualpages": False,
                    "adopt_output": False,
                },
                warningiserror=True,
                keep_going=True,
                quiet=True,
                jobs=cores if CAN_FORK else 1,
            )
        pipe.send(errors.getvalue() or repr(status) if status else "")
