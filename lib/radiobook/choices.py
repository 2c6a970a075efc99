"""Sets of choices that both a parameters cell and the library take. This loads nothing else."""

from typing import Literal

Level = Literal["probe", "gene"]
WeightSummary = Literal["signed", "magnitude"]
