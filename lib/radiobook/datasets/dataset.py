"""What every loader returns: the data, and an account of where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Origin = Literal["real", "simulated", "own"]


@dataclass(frozen=True)
class Dataset[Content]:
    """Checked data with its origin.

    Attributes:
        data: The content. In a table, samples are rows.
        name: The registry name, the accession, or the file's name without its folder.
        title: A few words for the badge.
        origin: `real` public data, `simulated`, or the user's `own`.
        original_for: The papers for which this is the very study and platform they used.
        notes: What was read, converted and dropped, and why: one plain sentence each.
        files: SHA-256 of each input, by absolute path for a user's file, else by registry path.
        truth: What a simulation planted.
        headings: The file's own heading for each column that was given a standard name, such as
            `{"time": "OS.time"}`.
        coding: How the outcome's columns were read, such as `{"time": "in days"}`.
        scale: The scale on which the file held expression, such as `counts`. Empty for other data.
        rsi_offsets: How far RSI's ten probe sets lie from their genes' averages, if it had them.
    """

    data: Content
    name: str
    title: str
    origin: Origin
    original_for: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)
    truth: dict[str, Any] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)
    coding: dict[str, str] = field(default_factory=dict)
    scale: str = ""
    rsi_offsets: Any = None


def columns_used(outcomes: Dataset[Any]) -> str:
    """One sentence that names the columns behind an outcome, to stand beside a verdict.

    For example: "Time is 'OS.time' (in days); the event is 'OS' ('1' against '0')." It holds the
    user's own text, which a page must escape.
    """
    labels = {"time": "time", "event": "the event", "response": "the response"}
    said = "; ".join(
        f"{label} is '{outcomes.headings[name]}'"
        + (f" ({outcomes.coding[name]})" if outcomes.coding.get(name) else "")
        for name, label in labels.items()
        if name in outcomes.headings
    )
    return f"{said[0].upper()}{said[1:]}." if said else ""


@dataclass(frozen=True)
class Loaded:
    """What a registry entry's loader returns: data, what was done to it, and what was planted."""

    data: Any
    notes: Sequence[str] = ()
    truth: dict[str, Any] = field(default_factory=dict)
