"""Measures WorkloadTrace beside hmmlearn, on the traces under JOULEMAP_DATA.

hack/bench/run hmm [PART...]   all parts by default:
  fidelity  moments and autocorrelation of `joulemap generate`, and of hmmlearn with two states
  queue     the model's mean wait over the replay's
  speed     a Baum-Welch iteration, and a slide at two windows
  fleet     a thousand traces through `joulemap train`
  parse     ten million requests in each format that lists requests; parse:FORMAT runs one
"""

import io
import json
import logging
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Joulemap, Spec, data_file, fastest, go_build, print_table
from hmmlearn.hmm import CategoricalHMM
from numpy.typing import NDArray
from sklearn.cluster import KMeans

type Counts = NDArray[np.float64]

LAGS, SYMBOLS, ITERATIONS = 100, 11, 20
UTILIZATIONS = [0.1, 0.3, 0.5, 0.7, 0.9]


@dataclass(frozen=True)
class Trained:
    model: Path
    states: int
    fit_seconds: float
    seconds: float
    peak_mib: float
    wait_ratios: list[float]


@dataclass(frozen=True)
class Tools:
    directory: Path

    @cached_property
    def joulemap(self) -> Joulemap:
        return Joulemap(go_build("./cmd/joulemap", self.directory))

    @cached_property
    def driver(self) -> Path:
        return go_build("./hack/bench/hmm", self.directory)

    def time(self, *arguments: str | Path) -> float:
        return float(subprocess.check_output([self.driver, *arguments]))

    def train(self, files: Sequence[Path], spec: Spec | None = None) -> Trained:
        process = self.joulemap.train("WorkloadTrace", spec or {}, *files)
        status = json.loads(process.stdout)["status"]
        ratios = [answer["meanWaitSeconds"] / answer["replayMeanWaitSeconds"] for answer in status.get("queue", [])]
        return Trained(self.joulemap.model, status["states"], status["model"]["fitSeconds"], process.seconds, process.peak_mib, ratios)

    def generate(self, model: Path, bins: int) -> Counts:
        return counts_of(io.BytesIO(subprocess.check_output([self.joulemap.binary, "generate", model, f"--bins={bins}"])))


def traces() -> list[Path]:
    return sorted(data_file("traces").glob("*.csv"))


def counts_of(file: Path | io.BytesIO) -> Counts:
    return pd.read_csv(file).drop(columns="second").to_numpy(float)


def codebook(counts: Counts) -> KMeans:
    return KMeans(SYMBOLS, n_init=1, random_state=0).fit(counts)


def moments(x: Counts) -> Counts:
    return np.array([x.mean(), x.std(), np.mean((x - x.mean()) ** 3) / x.std() ** 3])


def autocorrelation(x: Counts) -> Counts:
    z = x - x.mean()
    return np.array([z[:-lag] @ z[lag:] for lag in range(1, LAGS + 1)]) / max(z @ z, 1e-300)


def autocorrelation_error(real: Counts, synthetic: Counts) -> float:
    """Cuts the synthetic totals into traces as long as the real one, and averages their autocorrelations."""
    runs = synthetic[: len(synthetic) // len(real) * len(real)].reshape(-1, len(real))
    return float(np.abs(np.mean([autocorrelation(run) for run in runs], axis=0) - autocorrelation(real)).mean())


def hmmlearn_totals(counts: Counts, bins: int) -> Counts:
    """The likeliest of three fits with two states. Each symbol it draws becomes a random real bin of that symbol."""
    symbols, rng = codebook(counts).labels_.reshape(-1, 1), np.random.default_rng(0)
    fits = [CategoricalHMM(2, n_iter=200, random_state=seed, implementation="scaling").fit(symbols) for seed in range(3)]
    best = max(fits, key=lambda fit: fit.score(symbols))
    # This is CategoricalHMM.sample for all runs at once, which takes minutes one bin at a time.
    states = np.empty((len(counts), bins // len(counts)), int)
    states[0] = rng.random(states.shape[1]) < best.startprob_[1]
    for t, chance in enumerate(rng.random(states[1:].shape)):
        states[t + 1] = chance < best.transmat_[states[t], 1]
    hidden, totals = states.T.ravel(), np.empty(states.size)
    for state, emission in enumerate(best.emissionprob_):
        odds = (emission / np.bincount(symbols[:, 0]))[symbols[:, 0]]
        totals[hidden == state] = rng.choice(counts.sum(axis=1), np.sum(hidden == state), p=odds / odds.sum())
    return totals


def fidelity(tools: Tools) -> None:
    rows: list[list[str]] = []
    ours: list[float] = []
    theirs: list[float] = []
    for file in traces():
        counts, trained = counts_of(file), tools.train([file])
        # Whole windows have the real moments by construction, so half of one is added.
        real, bins = counts.sum(axis=1), int(len(counts) * (200.5 if len(counts) < 10**4 else 40.5))
        synthetic = tools.generate(trained.model, bins).sum(axis=1)
        ours.append(autocorrelation_error(real, synthetic))
        theirs.append(autocorrelation_error(real, hmmlearn_totals(counts, bins)))
        errors = [f"{100 * error:.2f}" for error in np.abs(moments(synthetic) / moments(real) - 1)]
        rows.append([file.stem, str(len(real)), str(trained.states), f"{trained.fit_seconds:.2f}", *errors, f"{ours[-1]:.3f}", f"{theirs[-1]:.3f}"])
    rows.append(["Mean", *[""] * 6, f"{np.mean(ours):.3f}", f"{np.mean(theirs):.3f}"])
    print_table(["Trace", "Bins", "States", "Fit, s", "Mean, %", "Deviation, %", "Skewness, %", "Autocorrelation", "hmmlearn's"], rows)


def queue(tools: Tools) -> None:
    ratios = {file.stem: tools.train([file], {"queue": {"utilizations": UTILIZATIONS}}).wait_ratios for file in traces()}
    factors = np.exp(np.abs(np.log(list(ratios.values()))))
    rows = [[name, *(f"{ratio:.2f}" for ratio in row)] for name, row in ratios.items()]
    rows.append(["Median factor", *(f"{factor:.2f}" for factor in np.median(factors, axis=0))])
    print_table(["Model / replay", *map(str, UTILIZATIONS)], rows)
    print(f"\nMedian factor {np.median(factors):.2f}, worst {factors.max():.1f}; {np.sum(factors <= 2)} of {factors.size} within 2")


def speed(tools: Tools) -> None:
    rows: list[list[str]] = []
    file = tools.directory / "symbols"
    for name in ["cloudphysics", "worldcup98"]:
        symbols = codebook(counts_of(data_file(f"traces/{name}.csv"))).labels_.reshape(-1, 1)
        symbols.astype(np.uint8).tofile(file)
        for states in [2, 8]:
            peers: dict[str, float] = {}
            for way in ["scaling", "log"]:
                model = partial(CategoricalHMM, states, n_iter=ITERATIONS, tol=-np.inf, random_state=0, implementation=way)
                peers[way] = fastest(lambda: model().fit(symbols), 3 if way == "scaling" else 1)[1] / ITERATIONS / len(symbols)
            ours, way = tools.time("-task=iterate", f"-states={states}", file), min(peers, key=lambda way: peers[way])
            rows.append([f"{name} ({len(symbols)})", str(states), f"{1e9 * ours:.1f}", f"{1e9 * peers[way]:.1f} ({way})", f"{peers[way] / ours:.1f}x"])
    print_table(["Baum-Welch", "States", "Joulemap, ns a bin", "hmmlearn", "Speed-up"], rows)
    print()
    rows = []
    for mode, flags in [("Smoothed", []), ("Filtered", ["-filtered"])]:
        for states in [2, 8]:
            costs = [tools.time("-task=slide", f"-states={states}", f"-window={window}", "-runs=9", *flags, file) for window in [1000, 100000]]
            rows.append([mode, str(states), *(f"{1e9 * cost:.0f}" for cost in costs)])
    print_table(["Slide, ns a bin", "States", "Window of 1,000", "Window of 100,000"], rows)


def fleet(tools: Tools) -> None:
    """Each trace is an hour from a random place in a real one."""
    rng, sources = np.random.default_rng(0), [pd.read_csv(file) for file in traces()]
    files = [tools.directory / f"disk-{number}.csv" for number in range(1000)]
    for number, file in enumerate(files):
        source = sources[number % len(sources)]
        hour = source.iloc[(rng.integers(len(source)) + np.arange(3600)) % len(source)]
        hour.assign(second=np.arange(3600)).to_csv(file, index=False)
    trained = tools.train(files)
    print(f"1,000 traces of 3,600 bins: fit {trained.fit_seconds:.2f} s, whole command {trained.seconds:.2f} s, {trained.peak_mib:.0f} MiB")


@dataclass(frozen=True)
class Layout:
    header: str
    # line writes a request from its microsecond, whether it reads, and its sectors.
    line: Callable[[int, bool, int], str]


def date(us: int) -> str:
    return f"2026-01-01 {us // 3_600_000_000:02}:{us // 60_000_000 % 60:02}:{us // 10**6 % 60:02}.{us % 10**6:06}"


LAYOUTS = {
    "Events": Layout("timestamp,op,size\n", lambda us, r, n: f"{1767225600 + us // 10**6}.{us % 10**6:06},{'WR'[r]},{512 * n}\n"),
    "Events-dates": Layout("timestamp,op,size\n", lambda us, r, n: f"{date(us)},{'WR'[r]},{512 * n}\n"),
    "Events-times-only": Layout("second\n", lambda us, r, n: f"{us // 10**6}.{us % 10**6:06}\n"),
    "MSR": Layout("", lambda us, r, n: f"{128166372000000000 + 10 * us},hm,0,{'Read' if r else 'Write'},{4096 * (us % 10**6)},{512 * n},{us % 5000}\n"),
    "Blkparse": Layout("", lambda us, r, n: f"  8,0    1 {us % 10**7:8} {us // 10**6:5}.{us % 10**6:06}000  4242  D {'WR'[r]:>3} {8 * (us % 10**6)} + {n} [db]\n"),
    "FioLog": Layout("", lambda us, r, n: f"{us // 1000}, {20000 + us % 10**5}, {int(not r)}, {512 * n}, 0\n"),
    "FioIOLog": Layout("fio version 3 iolog\n", lambda us, r, n: f"{us} /mnt/t {'read' if r else 'write'} {4096 * (us % 10**6)} {512 * n}\n"),
}


def parse(tools: Tools, names: Sequence[str]) -> None:
    """Simulated requests: about three hours, in bursts."""
    rng, requests, rows = np.random.default_rng(0), 10**7, list[list[str]]()
    times = np.cumsum(rng.exponential(np.repeat(rng.choice([200, 1800], 1000), requests // 1000))).astype(int)
    columns = np.stack([times, rng.random(requests) < 0.7, 8 << rng.integers(6, size=requests)])
    for name in names:
        file, layout = tools.directory / "requests", LAYOUTS[name]
        with file.open("w") as out:
            out.write(layout.header)
            for chunk in np.split(columns, 100, axis=1):
                out.write("".join(map(layout.line, *chunk.tolist())))
            out.flush()
            os.fsync(out.fileno())
        megabytes, seconds, trained = file.stat().st_size / 1e6, tools.time("-task=parse", "-runs=2", file), tools.train([file])
        rows.append([name, f"{megabytes:.0f}", f"{megabytes / seconds:.0f}", f"{trained.seconds:.2f}", f"{trained.peak_mib:.0f}"])
    print_table(["Ten million requests", "MB", "Parsing, MB/s", "`joulemap train`, s", "Its peak, MiB"], rows)


def main() -> None:
    warnings.filterwarnings("ignore")
    logging.disable(logging.WARNING)
    parts = {part.__name__: part for part in [fidelity, queue, speed, fleet]}
    with tempfile.TemporaryDirectory() as directory:
        tools = Tools(Path(directory))
        for part in sys.argv[1:] or [*parts, "parse"]:
            match part.split(":"):
                case ["parse", *names]:
                    parse(tools, names or list(LAYOUTS))
                case _:
                    parts[part](tools)
            print()


if __name__ == "__main__":
    main()
