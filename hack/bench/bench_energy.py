"""EnergyModel beside its peers, through the command line: hack/bench/run energy [PART...].

Parts: auto (default training against the usual models, and its confidence),
dpmmspfa (that algorithm against the RBF SVM) and speed. The part week
(two million simulated rows, sampled and whole) runs only when named.

Peers learn and are scored on the level thresholds that Joulemap reports.
"""

import io
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Joulemap, Spec, data_file, fastest, go_build, print_table, split
from lightgbm import LGBMRegressor
from sklearn.base import BaseEstimator, is_classifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

BSC = ["bsc-opteron-6140", "bsc-xeon-e5-2640", "bsc-xeon-x5650"]
SERIES = [*BSC, "kepler-nx12", "vu-trainticket"]
UCI = ["breast-cancer-ida", "diabetes", "german-ida", "heart", "splice-ida", "waveform-ida", "waveform"]
NOT_FEATURES = ["timestamp", "machine", "workload", "run", "second", "power_w", "label"]
PEERS: dict[str, Callable[[], BaseEstimator]] = {
    "Linear SVM": lambda: make_pipeline(StandardScaler(), LinearSVC()),
    "RBF SVM": lambda: make_pipeline(StandardScaler(), SVC()),
    "Forest classifier": lambda: RandomForestClassifier(n_jobs=-1, random_state=0),
    "Linear regression": lambda: make_pipeline(StandardScaler(), LinearRegression()),
    "Forest regressor": lambda: RandomForestRegressor(max_features=1 / 3, n_jobs=-1, random_state=0),
    "LightGBM": lambda: LGBMRegressor(verbose=-1),
}
SEED = int(os.environ.get("SEED", "1"))

@dataclass
class Trained:
    """What joulemap train printed, and what the whole process took."""

    algorithm: str
    thresholds: list[float]
    fit_seconds: float
    model_bytes: int
    seconds: float
    peak_mib: float


@dataclass
class Energy:
    """The command line, on one split at a time."""

    joulemap: Joulemap

    def path(self, name: str) -> Path:
        return self.joulemap.binary.with_name(name)

    def save(self, train: pd.DataFrame, test: pd.DataFrame) -> None:
        train.to_csv(self.path("train.csv"), index=False)
        test.to_csv(self.path("test.csv"), index=False)

    def train(self, spec: Spec) -> Trained:
        process = self.joulemap.train("EnergyModel", {**spec, "training": {"seed": SEED}}, self.path("train.csv"))
        status = json.loads(process.stdout)["status"]
        model = status["model"]
        return Trained(status["algorithm"], status.get("thresholdsWatts", []), model["fitSeconds"], model["bytes"], process.seconds, process.peak_mib)

    def predict(self) -> bytes:
        return self.joulemap.predict(self.path("test.csv")).stdout

    def answers(self) -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(self.predict()))


def features(table: pd.DataFrame) -> np.ndarray:
    return table.drop(columns=NOT_FEATURES, errors="ignore").to_numpy(np.float32)


def levels(watts: pd.Series | np.ndarray, thresholds: list[float]) -> np.ndarray:
    return 1 + np.digitize(watts, thresholds)


def fit_peer(name: str, train: pd.DataFrame, thresholds: list[float]) -> BaseEstimator:
    peer = PEERS[name]()
    return peer.fit(features(train), levels(train.power_w, thresholds) if is_classifier(peer) else train.power_w)


def score_peer(name: str, train: pd.DataFrame, test: pd.DataFrame, thresholds: list[float]) -> tuple[float, float]:
    """Percent of levels right, and the error in watts: NaN for a classifier."""
    peer, truth = fit_peer(name, train, thresholds), levels(test.power_w, thresholds)
    guess = peer.predict(features(test))
    if is_classifier(peer):
        return 100 * np.mean(guess == truth), np.nan
    return 100 * np.mean(levels(guess, thresholds) == truth), np.mean(np.abs(guess - test.power_w))


def splits(jm: Energy, folder: str, names: list[str], how: str) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    for name in names:
        train, test = split(pd.read_csv(data_file(f"{folder}/{name}.csv")), how)
        jm.save(train, test)
        yield name, train, test


def print_means(title: str, names: list[str], scores: dict[str, list[float]], digits: int = 1) -> None:
    print(f"\n{title}\n")
    rows = ([who, *(f"{v:.{digits}f}" for v in values), f"{np.mean(values):.2f}"] for who, values in scores.items())
    print_table(["Model", *names, "Mean"], (row for row in rows if row[-1] != "nan"))


def auto(jm: Energy) -> None:
    confidence: list[list[str]] = []
    for how, names in [("paper", SERIES), ("blocks", SERIES), ("by:workload", BSC)]:
        scores: dict[str, list[tuple[float, float]]] = {who: [] for who in ["Joulemap", *PEERS]}
        for name, train, test in splits(jm, "energy", names, how):
            trained, answers = jm.train({}), jm.answers()
            assert (levels(answers.watts, trained.thresholds) == answers.level).all(), "watts outside their level"
            right, sure = answers.level == levels(test.power_w, trained.thresholds), answers.confidence >= 0.9
            scores["Joulemap"].append((100 * right.mean(), np.mean(np.abs(answers.watts - test.power_w.to_numpy()))))
            shares = [right.mean(), answers.confidence.mean(), sure.mean(), right[sure].mean()]
            confidence.append([how, name, trained.algorithm, *(f"{100 * share:.1f}" for share in shares)])
            for peer in PEERS:
                scores[peer].append(score_peer(peer, train, test, trained.thresholds))
        for i, title in enumerate(["levels right, %", "mean absolute error, W"]):
            print_means(f"{how}: {title}", names, {who: [pair[i] for pair in pairs] for who, pairs in scores.items()})
    print("\nConfidence, %\n")
    print_table(["Split", "Set", "Chosen", "Right", "Mean confidence", "Rows at 0.9 or more", "Right among those"], confidence)


def dpmmspfa(jm: Energy) -> None:
    ours, theirs = [], []
    for _, train, test in splits(jm, "energy", SERIES, "paper"):
        thresholds = jm.train({"algorithm": "DPMMSPFA"}).thresholds
        ours.append(100 * np.mean(jm.answers().level == levels(test.power_w, thresholds)))
        theirs.append(score_peer("RBF SVM", train, test, thresholds)[0])
    print_means("paper: levels right, %", SERIES, {"DPMMSPFA": ours, "RBF SVM": theirs})
    scores: dict[str, list[float]] = {who: [] for who in ["DPMMSPFA", "RBF SVM", "Auto", "Forest classifier"]}
    for _, train, test in splits(jm, "uci", UCI, "random"):
        for who, values in scores.items():
            if who in PEERS:
                guess = PEERS[who]().fit(features(train), train.label).predict(features(test))
            else:
                jm.train({"algorithm": who, "classColumn": "label"})
                guess = jm.answers().level.to_numpy()
            values.append(100 * np.mean(guess == test.label.to_numpy()))
    print_means("random: classes right, %", UCI, scores)


def speed_row(jm: Energy, how: str, name: str, train: pd.DataFrame, test: pd.DataFrame) -> list[str]:
    trained = min((jm.train({}) for _ in range(2)), key=lambda t: t.seconds)
    _, predicting = fastest(jm.predict, 2)
    fits = [fastest(lambda: fit_peer(peer, train, trained.thresholds), 1)[1] for peer in ("Forest classifier", "Forest regressor", "LightGBM")]
    times = [f"{seconds:.2f}" for seconds in (trained.seconds, trained.fit_seconds, *fits)]
    return [f"{name}, {how}", f"{len(train):,}", *times, f"{len(test):,} in {predicting:.2f}", f"{trained.model_bytes / 1024:.0f}"]


def speed(jm: Energy) -> None:
    print("\nSeconds. train and predict are whole processes; the others are fits of parsed rows.\n")
    print_table(
        ["Set", "Rows", "train", "fitSeconds", "Forest classifier", "Forest regressor", "LightGBM", "predict", "Model, KiB"],
        (speed_row(jm, how, *parts) for how in ("paper", "blocks") for parts in splits(jm, "energy", SERIES, how)),
    )


def simulated(steps: int, seed: int) -> pd.DataFrame:
    """100 nodes every 30 s: four drifting loads, 20 noisy counters of them, and watts that bend with them."""
    nodes, rng = 100, np.random.default_rng(seed)
    phase = np.cumsum(rng.normal(0, 0.08, (4, steps, nodes)), axis=1) + rng.uniform(0, 7, (4, 1, nodes))
    cpu, memory, disk, network = loads = ((1 + np.sin(phase)) / 2).reshape(4, -1)
    rows = len(cpu)
    table = {"timestamp": 1_700_000_000 + 30 * (np.arange(rows) // nodes), "node": np.char.add("n", (np.arange(rows) % nodes).astype(str))}
    table["cpu_busy_percent"] = np.clip(100 * cpu + rng.normal(0, 1.5, rows), 0, 100).round(2)
    for i, mix in enumerate(np.random.default_rng(0).dirichlet([0.3] * 4, 19)):
        table[f"counter_{i}"] = (10 ** (2 + i % 6) * (mix @ loads) * rng.lognormal(0, 0.1, rows)).round(2)
    watts = 90 + 170 * cpu**0.8 + 40 * cpu * memory + 20 * disk + 10 * network + 15 * (cpu > 0.7)
    return pd.DataFrame(table).assign(power_w=(watts + rng.normal(0, 3, rows)).round(1))


def week(jm: Energy, *specs: Spec) -> None:
    train, test = simulated(7 * 2880, 1), simulated(1000, 2)
    jm.save(train, test)

    def row(spec: Spec) -> list[str]:
        trained, answers = jm.train(spec), jm.answers()
        right, error = np.mean(answers.level == levels(test.power_w, trained.thresholds)), np.mean(np.abs(answers.watts - test.power_w))
        return [json.dumps(spec), f"{trained.seconds:.1f}", f"{trained.peak_mib:,.0f}", f"{100 * right:.2f}", f"{error:.2f}"]

    print(f"\n{len(train):,} simulated rows, scored on {len(test):,} others\n")
    print_table(["Spec", "train, s", "Peak, MiB", "Levels right, %", "Error, W"], map(row, specs))


def main() -> None:
    parts: dict[str, Callable[[Energy], None]] = {
        "auto": auto,
        "dpmmspfa": dpmmspfa,
        "speed": speed,
        "week": lambda jm: week(jm, {}, {"maxRows": 50_000_000}),
    }
    with tempfile.TemporaryDirectory() as folder:
        jm = Energy(Joulemap(go_build("./cmd/joulemap", Path(folder))))
        for part in sys.argv[1:] or ["auto", "dpmmspfa", "speed"]:
            parts[part](jm)


if __name__ == "__main__":
    main()
