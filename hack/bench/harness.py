"""What the side-by-side benchmarks share: data, splits, timing and tables."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]


def data_file(name: str) -> Path:
    """A public data set, by its path under JOULEMAP_DATA."""
    return Path(os.environ["JOULEMAP_DATA"]).resolve() / name


def split(table: pd.DataFrame, how: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training and test rows under a named rule; docs/benchmarks.md describes each."""
    rows = len(table)
    chance = np.random.default_rng(0).random(rows)
    match how.split(":"):
        case ["paper"]:
            trains = chance < 0.075
        case ["random"]:
            trains = chance >= 0.3
        case ["blocks"]:
            trains = (40 * np.arange(rows) // rows) % 4 != 2
        case ["by", column]:
            trains = chance[pd.factorize(table[column])[0]] >= 0.3
        case _:
            raise ValueError(f"unknown split {how!r}")
    return table[trains], table[~trains]


def fastest[T](work: Callable[[], T], runs: int = 3) -> tuple[T, float]:
    """The last result of several runs of work, and the shortest time in seconds."""
    times: list[float] = []
    for _ in range(runs):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return result, min(times)


def go_build(package: str, directory: Path) -> Path:
    """Builds a main package of this repository into directory."""
    binary = directory / Path(package).name
    subprocess.run(["go", "build", "-o", binary, package], cwd=ROOT, check=True)
    return binary


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table."""
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(cells) + " |", flush=True)
