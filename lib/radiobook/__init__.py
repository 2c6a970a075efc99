"""The library behind the radiobook chapters."""

from radiobook.cores import spread
from radiobook.errors import InputError, require, suggestion
from radiobook.wording import counted, listing

__all__ = ["InputError", "counted", "listing", "require", "spread", "suggestion"]
__version__ = "0.2.0"
