"""Simulated files, as an analyst would give them to the commands."""

from pathlib import Path

import numpy as np
import pandas as pd

from radiobook import datasets

SIZES = {"usual": (60, 13_000), "samples": (600, 13_000), "genes": (60, 130_000)}


def write_files(folder: Path, samples: int, genes: int, seed: int) -> None:
    """Real gene names, so that the built-in scores apply, and a signal in the first 50."""
    rng = np.random.default_rng(seed)
    known = list(datasets.expression("nci60-u133a").data.columns)
    names = [*known, *(f"FEATURE{number}" for number in range(genes))][:genes]
    trait = rng.normal(size=samples)
    values = rng.normal(size=(len(names), samples)) + rng.uniform(5, 11, (len(names), 1))
    values[:50] += trait
    (folder / "pool.txt").write_text("\n".join(names[40:81]))  # Ten of the 41 have the signal.
    lines = pd.Index([f"S{number}" for number in range(samples)], name="sample")
    matrix = pd.DataFrame(values, pd.Index(names, name="gene"), lines)
    matrix.round(3).to_csv(folder / "expression.csv")
    sf2 = pd.Series(1 / (1 + np.exp(-(trait + rng.normal(size=samples)) / 2)), lines, name="SF2")
    sf2.round(3).to_csv(folder / "response.csv")
    (1 * (sf2 > 0.5)).rename("response").to_csv(folder / "classes.csv")
    death, seen = rng.exponential(30 * np.exp(-trait)), rng.uniform(12, 96, samples)
    clinical = {"months": np.minimum(death, seen).round(1) + 0.1, "event": 1 * (death < seen)}
    pd.DataFrame(clinical, lines).to_csv(folder / "clinical.csv")
