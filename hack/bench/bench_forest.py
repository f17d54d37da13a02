"""ml/forest beside oneDAL's random forest: hack/bench/run forest [SET...].

Both grow 100 full-depth trees on a third of the features a split, from parsed
columns in memory, on the same 70% of the rows. The set "million" is simulated,
takes minutes and runs only when named.
"""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from harness import data_file, fastest, go_build, print_table, split
from sklearnex.ensemble import RandomForestRegressor

# The folder of each public set and its columns that are not features. The target is the last column.
PUBLIC = {
    "sparecores-multicore": ("vm", ["instance_type", "family"]),
    "sparecores-singlethread": ("vm", ["instance_type", "family"]),
    "specpower": ("energy", ["machine"]),
    "kepler-nx12": ("energy", ["timestamp", "machine"]),
    "bsc-opteron-6140": ("energy", ["timestamp", "machine", "workload"]),
    "vu-trainticket": ("energy", ["run", "second"]),
}
BUDGET = 800 * 1024


@dataclass
class Problem:
    """Rows with text as codes and the target last, and each feature's number of categories."""

    name: str
    train: pd.DataFrame
    test: pd.DataFrame
    categories: list[int]
    runs: int = 3

    def mae(self, guess: np.ndarray) -> float:
        return float(np.abs(guess - self.test.iloc[:, -1].to_numpy(float)).mean())


@dataclass
class Result:
    """Seconds to fit, to predict the test rows and to predict one, and the test error."""

    fit: float
    predict: float
    row: float
    mae: float
    load: float = 0
    bytes: int = 0


def simulated(rows: int) -> pd.DataFrame:
    """Friedman's first problem: five of twelve uniform features matter, under unit noise."""
    rng = np.random.default_rng(1)
    x = rng.random((12, rows))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return pd.DataFrame(x.T).assign(target=10 + y + rng.normal(size=rows))


def prepare(name: str) -> Problem:
    if name == "million":
        table = simulated(1_200_000)
        return Problem(name, table[:1_000_000], table[1_000_000:], [0] * 12, runs=1)
    folder, drop = PUBLIC[name]
    table = pd.read_csv(data_file(f"{folder}/{name}.csv")).drop(columns=drop)
    categories = dict.fromkeys(table.columns[:-1], 0)
    for column in table.select_dtypes(exclude="number"):
        codes, values = pd.factorize(table[column], sort=True)
        table[column] = np.where(codes < 0, np.nan, codes)
        categories[column] = len(values)
    return Problem(name, *split(table, "random"), list(categories.values()))


def onedal(problem: Problem) -> Result:
    """oneDAL knows neither gaps nor categories: it gets -1 for a gap and codes as numbers."""
    x, unseen = (part.iloc[:, :-1].fillna(-1).to_numpy(np.float32) for part in (problem.train, problem.test))
    y = problem.train.iloc[:, -1].to_numpy(float)
    model = RandomForestRegressor(n_estimators=100, max_features=1 / 3, n_jobs=-1, random_state=0)
    _, fit = fastest(lambda: model.fit(x, y), problem.runs)
    guess, predict = fastest(lambda: model.predict(unseen), problem.runs)
    _, row = fastest(lambda: model.predict(unseen[:1]))
    return Result(fit, predict, row, problem.mae(guess))


def joulemap(binary: Path, problem: Problem, max_bytes: int) -> Result:
    """Hands the table to the Go side through the folder of its binary."""
    folder = binary.parent
    problem.train.to_numpy("<f8").T.tofile(folder / "train.f64")
    problem.test.to_numpy("<f8").T.tofile(folder / "test.f64")
    flags = [f"-folder={folder}", f"-categories={problem.categories}", f"-runs={problem.runs}", f"-max-bytes={max_bytes}"]
    timings = json.loads(subprocess.run([binary, *flags], check=True, stdout=subprocess.PIPE).stdout)
    return Result(mae=problem.mae(np.fromfile(folder / "guess.f64", "<f8")), **timings)


def speed_row(problem: Problem, ours: Result, peer: Result) -> list[str]:
    def race(mine: float, theirs: float) -> str:
        return f"{1e3 * mine:,.1f} / {1e3 * theirs:,.1f} ({theirs / mine:.1f}x)"

    return [
        problem.name,
        f"{len(problem.train):,}",
        race(ours.fit, peer.fit),
        race(ours.predict, peer.predict),
        f"{1e6 * ours.row:.0f} / {1e6 * peer.row:.0f}",
        f"{ours.mae:.4g} / {peer.mae:.4g} ({ours.mae / peer.mae - 1:+.1%})",
    ]


def size_row(problem: Problem, whole: Result, bounded: Result) -> list[str]:
    sizes = [f"{result.bytes / 1024:,.0f}" for result in (whole, bounded)]
    return [problem.name, *sizes, f"{bounded.mae / whole.mae - 1:+.1%}", f"{1e3 * bounded.fit:,.0f}", f"{1e3 * bounded.load:.1f}"]


def main() -> None:
    problems = [prepare(name) for name in sys.argv[1:] or PUBLIC]
    with tempfile.TemporaryDirectory() as folder:
        binary = go_build("./hack/bench/forest", Path(folder))
        runs = [(problem, joulemap(binary, problem, 0)) for problem in problems]
        print("Joulemap / oneDAL\n")
        print_table(
            ["Set", "Rows", "Fit, ms", "Predict, ms", "One row, µs", "MAE"],
            (speed_row(problem, ours, onedal(problem)) for problem, ours in runs),
        )
        print(f"\nJoulemap within {BUDGET // 1024} KiB\n")
        print_table(
            ["Set", "Unbounded, KiB", "Bounded, KiB", "MAE", "Fit, ms", "Load, ms"],
            (size_row(problem, ours, joulemap(binary, problem, BUDGET)) for problem, ours in runs),
        )


if __name__ == "__main__":
    main()
