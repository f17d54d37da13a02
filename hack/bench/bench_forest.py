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
class Result:
    """Seconds to fit, to predict the test rows and to predict one, and the predictions."""

    fit: float
    predict: float
    row: float
    guess: np.ndarray
    load: float = 0
    bytes: int = 0


def simulated(rows: int) -> pd.DataFrame:
    """Friedman's first problem: five of twelve uniform features matter, under unit noise."""
    rng = np.random.default_rng(1)
    x = rng.random((12, rows))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return pd.DataFrame(x.T).assign(target=10 + y + rng.normal(size=rows))


def prepare(name: str) -> tuple[pd.DataFrame, pd.DataFrame, list[int]]:
    """Training and test rows with text as codes, and each feature's number of categories."""
    if name == "million":
        table = simulated(1_200_000)
        return table[:1_000_000], table[1_000_000:], [0] * 12
    folder, drop = PUBLIC[name]
    table = pd.read_csv(data_file(f"{folder}/{name}.csv")).drop(columns=drop)
    categories = dict.fromkeys(table.columns[:-1], 0)
    for column in table.select_dtypes(exclude="number"):
        codes, values = pd.factorize(table[column], sort=True)
        table[column] = np.where(codes < 0, np.nan, codes)
        categories[column] = len(values)
    return *split(table, "random"), list(categories.values())


def onedal(train: pd.DataFrame, test: pd.DataFrame, runs: int) -> Result:
    """oneDAL knows neither gaps nor categories: it gets -1 for a gap and codes as numbers."""
    x, unseen = (part.iloc[:, :-1].fillna(-1).to_numpy(np.float32) for part in (train, test))
    y = train.iloc[:, -1].to_numpy(float)
    model = RandomForestRegressor(n_estimators=100, max_features=1 / 3, n_jobs=-1, random_state=0)
    _, fit = fastest(lambda: model.fit(x, y), runs)
    guess, predict = fastest(lambda: model.predict(unseen), runs)
    _, row = fastest(lambda: model.predict(unseen[:1]))
    return Result(fit, predict, row, guess)


def joulemap(binary: Path, categories: list[int], runs: int, max_bytes: int) -> Result:
    """Runs the Go side on the table that lies beside its binary."""
    flags = [f"-folder={binary.parent}", f"-categories={categories}", f"-runs={runs}", f"-max-bytes={max_bytes}"]
    timings = json.loads(subprocess.run([binary, *flags], check=True, stdout=subprocess.PIPE).stdout)
    return Result(guess=np.fromfile(binary.parent / "guess.f64", "<f8"), **timings)


def compare(name: str, binary: Path) -> tuple[list[str], list[str]]:
    """One set's line in the table of speed and in the table of size."""
    train, test, categories = prepare(name)
    for part, file in [(train, "train.f64"), (test, "test.f64")]:
        part.to_numpy("<f8").T.tofile(binary.parent / file)
    runs = 1 if name == "million" else 3
    ours, bounded = (joulemap(binary, categories, runs, limit) for limit in (0, BUDGET))
    peer = onedal(train, test, runs)
    truth = test.iloc[:, -1].to_numpy(float)

    def mae(result: Result) -> float:
        return float(np.abs(result.guess - truth).mean())

    def mape(result: Result) -> float:
        return float(100 * np.abs(result.guess / truth - 1).mean())

    def race(mine: float, theirs: float) -> str:
        return f"{1e3 * mine:,.1f} / {1e3 * theirs:,.1f} ({theirs / mine:.1f}x)"

    speed = [
        f"{len(train):,}",
        race(ours.fit, peer.fit),
        race(ours.predict, peer.predict),
        f"{1e6 * ours.row:.0f} / {1e6 * peer.row:.0f}",
        f"{mae(ours):.4g} / {mae(peer):.4g} ({mae(ours) / mae(peer) - 1:+.1%})",
        f"{mape(ours):.2f} / {mape(peer):.2f}",
    ]
    size = [f"{ours.bytes / 1024:,.0f}", f"{bounded.bytes / 1024:,.0f}", f"{mae(bounded) / mae(ours) - 1:+.1%}"]
    return [name, *speed], [name, *size, f"{1e3 * bounded.fit:,.0f}", f"{1e3 * bounded.load:.1f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        binary = go_build("./hack/bench/forest", Path(folder))
        speed, size = zip(*(compare(name, binary) for name in sys.argv[1:] or PUBLIC), strict=True)
    print("Joulemap / oneDAL\n")
    print_table(["Set", "Rows", "Fit, ms", "Predict, ms", "One row, µs", "MAE", "MAPE, %"], speed)
    print(f"\nJoulemap within {BUDGET // 1024} KiB\n")
    print_table(["Set", "Unbounded, KiB", "Bounded, KiB", "MAE", "Fit, ms", "Load, ms"], size)


if __name__ == "__main__":
    main()
