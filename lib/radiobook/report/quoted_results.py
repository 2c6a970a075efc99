"""Sentences that quote a whole build's claims, so that no number in them is typed."""

import math
import re
from typing import Any

import pandas as pd

from radiobook.errors import InputError
from radiobook.report.findings import find

_OUTCOMES = {"yes": "**holds**", "no": "**does not hold**", "": "could not be tested"}
_PAPERS_NUMBER = {
    "yes": "lies outside our nested interval, so these data **exclude** it",
    "no": "lies inside our nested interval, so it is **unconfirmed**, not refuted",
    "": "cannot be set against a nested interval",
}


class _Quoted:
    """A claim in a template: `{id}`, or `{id[protocol]}`, or `{id[protocol|variant]}`."""

    def __init__(self, claims: pd.DataFrame, id: str, *where: str) -> None:
        self._claims, self._id, self._where = claims, id, where

    def __getitem__(self, where: str) -> _Quoted:
        protocol, _, variant = where.partition("|")
        return _Quoted(self._claims, self._id, protocol or "as_published", variant)

    def __getattr__(self, name: str) -> Any:
        """A column, `estimate`, or words: `outcome`, `shown`, `papers_number` or `gain`."""
        row = find(self._claims, self._id, *self._where)
        if math.isnan(row.value) or row.data_kind == "simulated":
            raise InputError(f"Real data gave no value for {self._id}.")
        words = {
            "outcome": _OUTCOMES[row.holds],
            "shown": {"yes": "**was shown**", "no": "**was not shown**"}.get(
                row.holds, "is untested"
            ),
            "papers_number": _PAPERS_NUMBER[row.excluded],
            "gain": "a clear gain"
            if row.low > 0
            else "a clear loss"
            if row.high < 0
            else "no clear gain",
        }
        return words[name] if name in words else row[name]

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)


def quote_results(claims: pd.DataFrame, template: str) -> str:
    """Fill in a Markdown list. An item whose rows are absent or simulated says so instead."""
    items, quoted = [], {id: _Quoted(claims, id) for id in re.findall(r"\{(\w+)", template)}
    for item in " ".join(template.split()).split("- **")[1:]:
        try:
            items.append("- **" + item.format_map(quoted))
        except InputError:
            items.append(f"- **{item.partition('**')[0]}** These results have no real data on it.")
    return "\n".join(items)
