"""joulemap train and predict as whole processes, with defaults, on simulated files of many shapes.

hack/bench/run command [KIND...]   all kinds by default

The peer reads the same files with pandas, fits one model, and then writes its answers
as CSV. Its imports and its start are not counted, and it stores and loads no model.
"""

import json
import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Joulemap, Spec, fastest, go_build, print_table, run
from hmmlearn.hmm import CategoricalHMM
from sklearnex.cluster import KMeans
from sklearnex.ensemble import RandomForestRegressor
from threadpoolctl import threadpool_limits

type Predictor = Callable[[pd.DataFrame], np.ndarray]


def machines(rows: int, columns: int, categories: int) -> pd.DataFrame:
    """Noisy counters of three loads in eight regimes, and watts that bend with the loads."""
    rng = np.random.default_rng(7)
    loads = (rng.random((8, 3))[rng.integers(8, size=rows)] + rng.normal(0, 0.05, (rows, 3))).clip(0, 1)
    table = pd.DataFrame(100 * loads @ rng.dirichlet([0.4] * 3, columns).T + rng.normal(0, 1, (rows, columns))).round(2).add_prefix("counter")
    watts = 80 + 150 * loads[:, 0] ** 0.8 + 40 * loads[:, 1] * loads[:, 2] + rng.normal(0, 2, rows)
    if categories:
        codes = rng.integers(categories, size=rows)
        table["model"], watts = np.char.add("type-", codes.astype(str)), watts * rng.uniform(0.7, 1.3, categories)[codes]
    return table.assign(power_w=watts.round(1))


def requests(rows: int, columns: int, _categories: int) -> pd.DataFrame:
    """Counts for each second, at rates that change now and then."""
    rng = np.random.default_rng(7)
    regimes = rng.integers(4, size=rows)[np.cumsum(rng.random(rows) < 0.02)]
    counts = rng.poisson(rng.lognormal(3, 1.5, (4, 2 if columns < 100 else 16))[regimes])
    return pd.DataFrame(counts).add_prefix("queue").rename_axis("second").reset_index()


def numbers(table: pd.DataFrame) -> np.ndarray:
    features = table.drop(columns=["power_w", "second"], errors="ignore")
    if "model" in features:
        features["model"] = pd.factorize(features.model, sort=True)[0]
    return features.to_numpy(np.float32)


def forest(table: pd.DataFrame, _size: int, cores: int) -> Predictor:
    fitted = RandomForestRegressor(max_features=1 / 3, n_jobs=cores, random_state=0).fit(numbers(table), table.power_w)
    return lambda rows: fitted.predict(numbers(rows))


def search(table: pd.DataFrame, clusters: int, _cores: int) -> Predictor:
    x = numbers(table)
    fitted = [KMeans(k, n_init=1, random_state=0).fit(x) for k in range(2, clusters + 1)][-1]
    return lambda rows: fitted.predict(numbers(rows))


def markov(table: pd.DataFrame, states: int, _cores: int) -> Predictor:
    codebook = KMeans(11, n_init=1, random_state=0).fit(numbers(table))
    fitted = CategoricalHMM(states, n_iter=100, random_state=0, implementation="scaling").fit(codebook.labels_.reshape(-1, 1))
    return lambda rows: fitted.predict(codebook.predict(numbers(rows)).reshape(-1, 1))


@dataclass(frozen=True)
class Kind:
    spec: Spec
    simulate: Callable[[int, int, int], pd.DataFrame]
    # peer is told the status field named by size, which Joulemap has to find.
    peer: Callable[[pd.DataFrame, int, int], Predictor]
    size: str = ""


KINDS = {
    "EnergyModel": Kind({}, machines, forest),
    "VMPerformanceModel": Kind({"target": "power_w"}, machines, forest),
    "EdgeClusterJob": Kind({"ignore": ["power_w"]}, machines, search, "clusters"),
    "WorkloadTrace": Kind({"joinFiles": True}, requests, markov, "states"),
}


@dataclass(frozen=True)
class Shape:
    rows: int = 20_000
    columns: int = 16
    categories: int = 0
    files: int = 1
    suffix: str = ".csv"
    cores: int = len(os.sched_getaffinity(0))


SHAPES = {
    "500 rows": Shape(rows=500),
    "20,000 rows": Shape(),
    "200,000 rows": Shape(rows=200_000),
    "wide": Shape(rows=4000, columns=400),
    "2,000 categories": Shape(categories=2000),
    "200 files": Shape(files=200),
    "gzip": Shape(suffix=".csv.gz"),
    "one CPU": Shape(cores=1),
}


def save(table: pd.DataFrame, directory: Path, files: int = 1, suffix: str = ".csv") -> list[Path]:
    paths = [directory / f"rows-{i:03}{suffix}" for i in range(files)]
    for path, rows in zip(paths, np.array_split(np.arange(len(table)), files)):
        table.iloc[rows].to_csv(path, index=False)
    return paths


def race(binary: Path, name: str, shape: Shape) -> list[str]:
    kind, runs = KINDS[name], 1 if shape.rows * shape.columns > 10**6 else 2
    files = save(kind.simulate(shape.rows, shape.columns, shape.categories), binary.parent, shape.files, shape.suffix)
    joulemap = Joulemap(binary, ("taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[: shape.cores]))))
    train = min(joulemap.train(name, kind.spec, *files) for _ in range(runs))
    predict = min(joulemap.predict(*files) for _ in range(runs))
    size = json.loads(train.stdout)["status"].get(kind.size, 0)

    def read() -> pd.DataFrame:
        return pd.concat(map(pd.read_csv, files))

    with threadpool_limits(shape.cores):
        predictor, fitting = fastest(lambda: kind.peer(read(), size, shape.cores), runs)
        _, answering = fastest(lambda: pd.Series(predictor(read())).to_csv(binary.with_name("answers.csv"), index=False), runs)
    times = [f"{ours:.2f} / {theirs:.2f} ({theirs / ours:.1f}x)" for ours, theirs in [(train.seconds, fitting), (predict.seconds, answering)]]
    return [times[0], f"{train.peak_mib:.0f}", times[1]]


def streaming(binary: Path, name: str) -> list[str]:
    """One model, of 2,000 rows, answers files of very different lengths."""
    kind, joulemap = KINDS[name], Joulemap(binary)
    joulemap.train(name, kind.spec, *save(kind.simulate(2000, 16, 0), binary.parent))
    table = kind.simulate(200_000, 16, 0)
    one = save(table[:1], binary.parent)
    cells = [f"{1e3 * min(joulemap.predict(*one) for _ in range(10)).seconds:.0f}"]
    for copies in (1, 10):
        longer = pd.concat([table] * copies, ignore_index=True)
        process = joulemap.predict(*save(longer.assign(second=longer.index), binary.parent))
        cells.append(f"{process.seconds:.2f} s, {process.peak_mib:.0f} MiB")
    return [name, *cells]


def races(binary: Path, names: list[str]) -> Iterator[list[str]]:
    for name in names:
        for label, shape in SHAPES.items():
            if name == "VMPerformanceModel" or not shape.categories:  # the others learn from no text
                yield [name, label, *race(binary, name, shape)]


def main() -> None:
    warnings.filterwarnings("ignore")
    logging.disable(logging.WARNING)
    names = sys.argv[1:] or list(KINDS)
    with tempfile.TemporaryDirectory() as directory:
        binary = go_build("./cmd/joulemap", Path(directory))
        print(f"joulemap --help: {1e3 * min(run(binary, '--help') for _ in range(10)).seconds:.0f} ms\n")
        print_table(["predict", "One row, ms", "200,000 rows", "2,000,000 rows"], (streaming(binary, name) for name in names))
        print("\nSeconds, Joulemap / peer\n")
        print_table(["Kind", "Shape", "train", "Its peak, MiB", "predict"], races(binary, names))


if __name__ == "__main__":
    main()
