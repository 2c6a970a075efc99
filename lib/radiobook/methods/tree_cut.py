"""The hybrid dynamic tree cut of Langfelder, Zhang and Horvath (2008)."""

from dataclasses import dataclass, field

import numpy as np

# For deep_split 0 to 4: how loose a cluster's core may be, as a share of the tree's height range.
CORE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)


@dataclass(eq=False)
class _Branch:
    """A plain branch, which lists its leaves from the core outwards, or a fork above clusters."""

    size: int
    leaves: list[int] = field(default_factory=list)
    clusters: list[_Branch] = field(default_factory=list)


@dataclass(frozen=True)
class _Shape:
    """The tests that a plain branch must pass to count as a cluster."""

    distances: np.ndarray
    min_size: int
    max_scatter: float
    min_gap: float
    base_height: float

    def is_distinct(self, branch: _Branch, height: float) -> bool:
        """Is its core tight, and well below the height at which it meets the rest of the tree?"""
        least = self.min_size / 2 + 1
        core = branch.leaves[: int(least + np.sqrt(max(branch.size - least, 0)))]
        scatter = self.distances[np.ix_(core, core)].sum() / (len(core) * (len(core) - 1))
        return scatter <= self.max_scatter and height - scatter >= self.min_gap

    def stands_alone(self, branch: _Branch, height: float) -> bool:
        return bool(branch.clusters) or (
            branch.size >= max(self.min_size, 2)
            and height >= self.base_height
            and self.is_distinct(branch, height)
        )


def _climb(
    merges: np.ndarray, shape: _Shape, cut_height: float
) -> tuple[list[_Branch], dict[int, _Branch], np.ndarray]:
    """Follow the merges upwards, letting each branch that cannot stand alone be absorbed.

    Returns the clusters, the fork on which each stray leaf hangs, and a number for each leaf that
    it shares with the rest of a branch whose only fault was its size.
    """
    n = len(shape.distances)
    tops = {leaf: _Branch(1, [leaf]) for leaf in range(n)}
    fork_of: dict[int, _Branch] = {}
    party = np.arange(n)
    for node, (left, right, height, _) in enumerate(merges, start=n):
        pair = sorted([tops.pop(int(left)), tops.pop(int(right))], key=lambda branch: branch.size)
        weak = next((branch for branch in pair if not shape.stands_alone(branch, height)), None)
        if weak is None:
            clusters = [cluster for branch in pair for cluster in branch.clusters or [branch]]
            tops[node] = _Branch(pair[0].size + pair[1].size, clusters=clusters)
            continue
        host = tops[node] = pair[1] if weak is pair[0] else pair[0]
        if weak.size > 1 and shape.is_distinct(weak, height):
            party[weak.leaves] = node
        host.size += weak.size
        if host.clusters:
            fork_of.update(dict.fromkeys(weak.leaves, host))
        else:
            host.leaves += weak.leaves
    standing = [top for top in tops.values() if shape.stands_alone(top, cut_height)]
    return [cluster for top in standing for cluster in top.clusters or [top]], fork_of, party


def by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber clusters 1, 2, ... from the largest down. Zero, for no cluster, stays zero."""
    sizes = np.bincount(labels)[1:]
    return np.append(0, np.argsort(-sizes, kind="stable").argsort() + 1)[labels]


def hybrid_cut(
    tree: np.ndarray,
    distances: np.ndarray,
    deep_split: int = 2,
    min_size: int = 20,
    cut_height: float = 0.995,
) -> np.ndarray:
    r"""Label the leaves of a SciPy linkage: 1 for the largest cluster, and so on; 0 for none.

    A branch is a cluster if it has `min_size` leaves, and the mean distance d within its core (the
    leaves that merged first) and the height h at which it joins the tree satisfy

    .. math:: d \le h_5 + x (h_\text{cut} - h_5), \qquad
        h - d \ge \tfrac34 (1 - x)(h_\text{cut} - h_5)

    with h5 the 5th percentile of the merge heights and x rising with `deep_split`. Stray leaves
    then join the nearest cluster on their own side of the tree (the "PAM stage"). `distances` is
    the square matrix, with a zero diagonal, from which the tree was built.
    """
    if deep_split not in range(len(CORE_SCATTER)):
        raise ValueError(f"deep_split must be 0, 1, 2, 3 or 4, not {deep_split}.")
    heights = tree[:, 2]
    base = heights[max(round(0.05 * len(heights)), 1) - 1]
    cut_height = min(cut_height, heights[-1])
    share, span = CORE_SCATTER[int(deep_split)], cut_height - base
    shape = _Shape(distances, min_size, base + share * span, 0.75 * (1 - share) * span, base)
    clusters, fork_of, party = _climb(tree[heights <= cut_height], shape, cut_height)

    labels = np.zeros(len(distances), dtype=int)
    diameter = {}
    for label, cluster in enumerate(clusters, start=1):
        labels[cluster.leaves] = label
        inside = distances[np.ix_(cluster.leaves, cluster.leaves)]
        diameter[cluster] = inside.sum(axis=0).max() / (cluster.size - 1)
    parties: dict[int, list[int]] = {}
    for leaf in fork_of:
        parties.setdefault(party[leaf], []).append(leaf)
    for strays in parties.values():
        to_leaf = distances[strays].mean(axis=0)
        reach = {cluster: to_leaf[cluster.leaves].mean() for cluster in fork_of[strays[0]].clusters}
        nearest = min(reach, key=reach.__getitem__)
        if reach[nearest] < max(diameter[nearest], cut_height):
            labels[strays] = labels[nearest.leaves[0]]
    return by_size(labels)
