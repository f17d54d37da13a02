"""What the side-by-side benchmarks share: data, splits, timing and tables."""

import itertools
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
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
    """Builds a main package of this repository into directory, as a release is built."""
    binary = directory / Path(package).name
    subprocess.run(["go", "build", "-ldflags=-s -w", "-o", binary, package], cwd=ROOT, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return binary


@dataclass(frozen=True, order=True)
class Process:
    """What a whole process took, and printed."""

    seconds: float
    peak_mib: float
    stdout: bytes


def run(*command: str | Path, stdin: bytes = b"") -> Process:
    """Runs a command under GNU time, since the peak memory of Python's own child starts at Python's."""
    with tempfile.TemporaryFile() as stdout:
        began = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", *command], input=stdin, stdout=stdout, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            raise RuntimeError(done.stderr.decode())
        stdout.seek(0)
        return Process(seconds, int(done.stderr.split()[-1]) / 1024, stdout.read())


type Json = str | float | Sequence[Json] | Mapping[str, Json]
type Spec = Mapping[str, Json]


@dataclass(frozen=True)
class Joulemap:
    """The command line. It keeps its latest model beside its binary, and prefix goes in front of it."""

    binary: Path
    prefix: tuple[str, ...] = ()

    @property
    def model(self) -> Path:
        return self.binary.with_name("model.joulemap")

    def train(self, kind: str, spec: Spec, *files: Path) -> Process:
        """Its output is the resource, as JSON."""
        manifest = json.dumps({"apiVersion": "joulemap.dev/v1alpha1", "kind": kind, "metadata": {"name": "bench"}, "spec": spec})
        arguments = ["train", "-f", "-", f"--model={self.model}", "-o", "json", *(f"--data={file}" for file in files)]
        return run(*self.prefix, self.binary, *arguments, stdin=manifest.encode())

    def predict(self, *files: Path) -> Process:
        return run(*self.prefix, self.binary, "predict", self.model, *(f"--data={file}" for file in files))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table."""
    for cells in itertools.chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(cells) + " |", flush=True)
