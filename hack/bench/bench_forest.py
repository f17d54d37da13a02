"""The random forest beside its peers: hack/bench/run forest [--only PART] [SET...].

speed     ml/forest and oneDAL grow 100 full-depth trees on a third of the features
          a split, from parsed columns in memory, on the same 70% of the rows.
size      ml/forest with and without a bound on its stored form.
command   `joulemap train` and `predict` on those rows, from CSV.
accuracy  those commands with defaults, and four peers, on groups that training never saw.

The set "million" is simulated, takes minutes and runs only when named.
"""

import argparse
import io
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Joulemap, Process, Spec, data_file, fastest, go_build, print_table, split
from lightgbm import LGBMRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearnex.ensemble import RandomForestRegressor as OneDAL

# The folder of each public set and its columns that are not features. The target is the last column.
PUBLIC = {
    "sparecores-multicore": ("vm", ["instance_type", "family"]),
    "sparecores-singlethread": ("vm", ["instance_type", "family"]),
    "specpower": ("energy", ["machine"]),
    "kepler-nx12": ("energy", ["timestamp", "machine"]),
    "bsc-opteron-6140": ("energy", ["timestamp", "machine", "workload"]),
    "vu-trainticket": ("energy", ["run", "second"]),
}
# The column whose values are held out whole for the accuracy figures.
GROUPS = {"sparecores-multicore": "family", "sparecores-singlethread": "family", "specpower": "machine"}
SAME_FOREST = {"max_features": 1 / 3, "n_jobs": -1, "random_state": 0}
COMMAND_SPECS: dict[str, Spec] = {
    "None, no validation": {"forest": {"transform": "None"}, "validation": {"fraction": 0}},
    "None": {"forest": {"transform": "None"}},
    "defaults": {},
}
BUDGET = 800 * 1024


@dataclass
class Problem:
    """Rows with text as codes and the target last, and each feature's number of categories."""

    name: str
    train: pd.DataFrame
    test: pd.DataFrame
    categories: list[int]
    # The same rows as the file has them, and its columns that are not features.
    raw: tuple[pd.DataFrame, pd.DataFrame]
    ignore: list[str]
    runs: int = 3

    def matrices(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Training features, their targets and test features for a peer: -1 for a gap, and codes as numbers."""
        x, unseen = (part.iloc[:, :-1].fillna(-1).to_numpy(np.float32) for part in (self.train, self.test))
        return x, self.train.iloc[:, -1].to_numpy(float), unseen

    def truth(self) -> np.ndarray:
        return self.test.iloc[:, -1].to_numpy(float)

    def mae(self, guess: np.ndarray) -> float:
        return float(np.abs(guess - self.truth()).mean())

    def mape(self, guess: np.ndarray) -> float:
        return float(np.abs(guess / self.truth() - 1).mean())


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
    return pd.DataFrame(x.T).add_prefix("x").assign(target=10 + y + rng.normal(size=rows))


def prepare(name: str, how: str = "random") -> Problem:
    if name == "million":
        table = simulated(1_200_000)
        parts = table[:1_000_000], table[1_000_000:]
        return Problem(name, *parts, [0] * 12, parts, [], runs=1)
    folder, drop = PUBLIC[name]
    raw = pd.read_csv(data_file(f"{folder}/{name}.csv"))
    table = raw.drop(columns=drop)
    categories = dict.fromkeys(table.columns[:-1], 0)
    for column in table.select_dtypes(exclude="number"):
        codes, values = pd.factorize(table[column], sort=True)
        table[column] = np.where(codes < 0, np.nan, codes)
        categories[column] = len(values)
    train, test = split(raw, how)
    return Problem(name, table.loc[train.index], table.loc[test.index], list(categories.values()), (train, test), drop)


def onedal(problem: Problem) -> Result:
    x, y, unseen = problem.matrices()
    model = OneDAL(**SAME_FOREST)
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


class Commands:
    """The command line, on a problem's rows as CSV files."""

    def __init__(self, binary: Path, problem: Problem) -> None:
        self.joulemap, self.problem = Joulemap(binary), problem
        self.train_file, self.test_file = binary.with_name("train.csv"), binary.with_name("test.csv")
        for part, file in zip(problem.raw, (self.train_file, self.test_file)):
            part.to_csv(file, index=False, float_format="%.9g")

    def train(self, spec: Spec) -> Process:
        return self.joulemap.train("VMPerformanceModel", {"target": self.problem.train.columns[-1], "ignore": self.problem.ignore, **spec}, self.train_file)

    def predict(self) -> bytes:
        return self.joulemap.predict(self.test_file).stdout


def command_rows(binary: Path, problem: Problem) -> list[list[str]]:
    commands, rows = Commands(binary, problem), []
    for name, spec in COMMAND_SPECS.items():
        train = min(commands.train(spec) for _ in range(problem.runs))
        model = json.loads(train.stdout)["status"]["model"]
        printed, predict = fastest(commands.predict, problem.runs)
        mae = problem.mae(pd.read_csv(io.BytesIO(printed))["value"].to_numpy())
        sizes = [f"{train.peak_mib:,.0f}", f"{model['bytes'] / 2**20:.1f}"]
        rows.append([problem.name, name, *(f"{1e3 * seconds:,.0f}" for seconds in (model["fitSeconds"], train.seconds, predict)), *sizes, f"{mae:.4g}"])
    return rows


def accuracy_row(binary: Path, problem: Problem) -> list[str]:
    x, y, unseen = problem.matrices()
    peers = [
        RandomForestRegressor(**SAME_FOREST),
        OneDAL(**SAME_FOREST),
        RandomForestRegressor(n_jobs=-1, random_state=0),
        LGBMRegressor(verbose=-1),
    ]
    theirs = [problem.mape(peer.fit(x, y).predict(unseen)) for peer in peers]
    commands = Commands(binary, problem)
    commands.train({})
    answers = pd.read_csv(io.BytesIO(commands.predict()))
    ours = problem.mape(answers["value"].to_numpy())
    covered = ((answers["low"] <= problem.truth()) & (problem.truth() <= answers["high"])).mean()
    return [problem.name, *(f"{mape:.2%}" for mape in (ours, *theirs)), f"{ours / min(theirs):.2f}", f"{covered:.1%}"]


def speed(folder: Path, names: list[str]) -> None:
    binary = go_build("./hack/bench/forest", folder)
    print("Joulemap / oneDAL\n")
    print_table(
        ["Set", "Rows", "Fit, ms", "Predict, ms", "One row, µs", "MAE"],
        (speed_row(problem, joulemap(binary, problem, 0), onedal(problem)) for problem in map(prepare, names)),
    )


def size(folder: Path, names: list[str]) -> None:
    binary = go_build("./hack/bench/forest", folder)
    print(f"Joulemap within {BUDGET // 1024} KiB\n")
    print_table(
        ["Set", "Unbounded, KiB", "Bounded, KiB", "MAE", "Fit, ms", "Load, ms"],
        (size_row(problem, joulemap(binary, problem, 0), joulemap(binary, problem, BUDGET)) for problem in map(prepare, names)),
    )


def command(folder: Path, names: list[str]) -> None:
    binary = go_build("./cmd/joulemap", folder)
    print("The command line\n")
    print_table(
        ["Set", "Spec", "fitSeconds, ms", "train, ms", "predict, ms", "train's peak, MiB", "Model, MiB", "MAE"],
        (row for name in names for row in command_rows(binary, prepare(name))),
    )


def accuracy(folder: Path, names: list[str]) -> None:
    binary = go_build("./cmd/joulemap", folder)
    print("MAPE on unseen groups\n")
    print_table(
        ["Set", "Joulemap", "scikit-learn", "oneDAL", "scikit-learn defaults", "LightGBM", "Of the best peer's", "Covered"],
        (accuracy_row(binary, prepare(name, f"by:{GROUPS[name]}")) for name in names if name in GROUPS),
    )


def main() -> None:
    parts = {part.__name__: part for part in (speed, size, command, accuracy)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join([*PUBLIC, "million"]))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [arguments.only] if arguments.only else parts:
            parts[name](Path(folder), arguments.sets or list(PUBLIC))
            print()


if __name__ == "__main__":
    main()
