"""Samples that come from one source, found from their profiles and from the sample table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform
from scipy.special import ndtri

from radiobook.io.headings import words
from radiobook.methods.folds import group_codes
from radiobook.methods.scaling import standardised
from radiobook.validation.nuisances import find_nuisances, marks_nuisance
from radiobook.wording import counted

SOURCE = re.compile(
    r"(patient|donor|subject|participant|individual|animal|mouse)( ?(id|no|number|name))?"
)
# A few lines are a design, and many are the sources.
LINE, FEWEST_LINES = re.compile(r"((cell )?line|clone|xenograft|organoid)( ?(id|name))?"), 5
KIND = re.compile(r"type|histolog|class|cluster|stage|grade")
# Likeness is judged on the most variable genes. With fewer than the second number, it is chance.
MOST_GENES, FEWEST_GENES = 5000, 200
# A source has at most this many samples, or up to twice as many in a large study. Sets of
# twins may be larger, while there is room for seven: fewer are subtypes or batches.
LARGEST_SET = 6
# A set stands apart if the distance within it is this share of that to its nearest outsiders.
TWINS = 0.3
# Two lines of one rare cancer can be ALIKE. If MANY samples are, the study has replicates by
# design, and a FAINT likeness is enough.
ALIKE, MANY, FAINT = 0.67, 0.4, 0.8
# A set also stands apart if its correlations exceed theirs by this many robust standard deviations.
GAP = 5.0


@dataclass(frozen=True)
class Replicates:
    """Which samples share a source.

    Attributes:
        groups: A code for each sample, from 0. Samples of one source share theirs.
        reasons: What showed it, such as "the column 'patient'". Empty if no source repeats.
    """

    groups: np.ndarray
    reasons: tuple[str, ...] = ()

    @property
    def sources(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def note(self) -> str:
        """One sentence for a page."""
        if self.sources == len(self.groups):
            return "Every sample is taken to come from a different source."
        return (
            f"The {len(self.groups):,} samples come from {counted(self.sources, 'source')}, "
            f"going by {' and '.join(self.reasons)}."
        )


def find_replicates(X: Any, y: Any = None, table: pd.DataFrame | None = None) -> Replicates:
    """Group the samples of one patient or line, so that they can share a fold and a shuffle.

    Samples are joined if their profiles are far more alike than other pairs (the idea of
    doppelgangR: Waldron et al. 2016, JNCI 108:djw146), if they share a patient or donor, or if
    they share a label that repeats along with both the outcome and the profile.

    Args:
        X: Samples x genes, normalised, on a log scale and without gaps.
        y: The outcome, of one or two columns, in the same order.
        table: Any other columns about the samples, in the same order.
    """
    columns = pd.DataFrame(index=range(len(X))) if table is None else table
    likeness = _likeness(np.asarray(X, dtype=float))
    found = {
        f"the column '{name}'": _codes(column)
        for name, column in columns.items()
        if SOURCE.fullmatch(words(str(name)))
        or (LINE.fullmatch(words(str(name))) and column.nunique() >= FEWEST_LINES)
        or (marks_nuisance(name) and column.nunique() > len(column) / 2 and _is_label(column))
    }
    found = {reason: codes for reason, codes in found.items() if codes.any()}
    if likeness is not None:
        batches = [_codes(column) for _, column in find_nuisances(columns).items()]
        found["the likeness of their profiles"] = _lookalikes(likeness, batches)
    if y is not None:
        outcome = pd.DataFrame(np.asarray(y)).apply(_as_numbers).to_numpy()
        for reason, codes in _labels(X, outcome, columns):
            if _repeats_with(codes, outcome) and _has_like_profiles(codes, likeness):
                # Two sources that are known already may have one outcome by chance.
                alone = ~_is_shared(_joined(found, len(X)).groups)
                if (alone & _is_shared(codes)).any():
                    found.setdefault(reason, codes)
    return _joined(found, len(X))


def _joined(found: dict[str, np.ndarray], samples: int) -> Replicates:
    """Every link at once, with the reasons that added one."""
    linked, groups, reasons = np.eye(samples, dtype=bool), np.arange(samples), []
    for reason, codes in found.items():
        linked |= codes[:, None] == codes
        before, groups = groups, connected_components(linked, directed=False)[1]
        reasons += [reason] * int(groups.max() < before.max())
    return Replicates(groups.astype(int), tuple(reasons))


def _likeness(values: np.ndarray) -> np.ndarray | None:
    """Correlations between the samples, once each gene is standardised."""
    spread = values.std(axis=0)
    genes = np.argsort(-spread)[: min(MOST_GENES, np.count_nonzero(spread > 1e-9))]
    if len(genes) < FEWEST_GENES or len(values) < 4:
        return None
    return np.atleast_2d(np.corrcoef(standardised(values[:, genes])))


def _lookalikes(likeness: np.ndarray, batches: list[np.ndarray]) -> np.ndarray:
    """Codes for the small branches of the samples' tree that stand apart from all the rest."""
    samples = len(likeness)
    distances = squareform(1 - likeness, checks=False).clip(0)
    deviations = np.abs(likeness - np.median(likeness, axis=1, keepdims=True))
    spread = np.median(np.median(deviations, axis=1)) / ndtri(0.75)
    largest = min(np.clip(samples / 10, LARGEST_SET, 2 * LARGEST_SET), samples / 3)
    most_twins = max(largest, min(samples / 7, 2 * LARGEST_SET))
    sure, likely, closest = np.arange(samples), np.arange(samples), np.full(samples, FAINT)
    # A parent comes after its children, so a larger set replaces those inside it.
    for parent in to_tree(linkage(distances, "average"), rd=True)[1][samples:]:
        for branch in (b for b in (parent.left, parent.right) if 1 < b.count <= most_twins):
            share = branch.dist / parent.dist if parent.dist > 1e-9 else 1
            if share >= TWINS and branch.count > largest:
                continue
            members = np.isin(np.arange(samples), branch.pre_order())
            if any((members == (batch == batch[members][0])).all() for batch in batches):
                continue
            if share < TWINS or parent.dist - branch.dist > GAP * spread:
                sure[members] = likely[members] = members.argmax()
                closest[members] = 0
            elif share < closest[members].min():
                likely[members], closest[members] = members.argmax(), share
    return likely if np.mean(closest < ALIKE) > MANY else sure


def _labels(X: Any, outcome: np.ndarray, table: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """Everything that could name a source: a column, the stem of a sample's name, the outcome."""
    for name, column in table.items():
        if not marks_nuisance(name) and not KIND.search(words(str(name))):
            yield f"the column '{name}'", _codes(column)
    if isinstance(X, pd.DataFrame):
        yield (
            "their names",
            _codes(X.index.astype(str).str.replace(r"[-_. ][^-_. ]*$", "", regex=True)),
        )
    yield "their equal outcomes", np.unique(outcome, axis=0, return_inverse=True)[1].ravel()


def _repeats_with(codes: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether a label has many values, some of which repeat, and each has much the same outcome."""
    samples, levels = len(codes), codes.max() + 1
    values = len(np.unique(outcome, axis=0))
    # A measurement that repeats exactly is rarely chance, but a subtype may share a class.
    fewest = 5 if values > 4 else min(10, samples / LARGEST_SET)
    if not max(fewest, 3) <= levels < samples:
        return False
    means = pd.DataFrame(outcome).groupby(codes).transform("mean").to_numpy()
    within = ((outcome - means) ** 2).sum(axis=0) / (samples - levels)
    # Many small sets are no subtypes, so their outcome may be as noisy as a repeated assay's.
    share = 0.5 if levels >= max(15, samples / LARGEST_SET) else 0.2
    return bool((within <= share * outcome.var(axis=0)).all())


def _has_like_profiles(codes: np.ndarray, likeness: np.ndarray | None) -> bool:
    """Whether most samples that share their label find their likest profile under it."""
    shared = _is_shared(codes)
    if likeness is None:
        return bool(shared.mean() > 0.9)
    nearest = (likeness - 2 * np.eye(len(codes))).argmax(axis=1)
    return bool((codes[nearest] == codes)[shared].mean() > 2 / 3)


def _is_shared(codes: np.ndarray) -> np.ndarray:
    return np.bincount(codes)[codes] > 1


def _codes(labels: Any) -> np.ndarray:
    return group_codes(labels, len(labels))


def _is_label(column: pd.Series) -> bool:
    return column.dtype.kind != "f"


def _as_numbers(column: pd.Series) -> pd.Series:
    return (
        column if column.dtype.kind == "f" else pd.Series(pd.factorize(column, sort=True)[0] * 1.0)
    )
