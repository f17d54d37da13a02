"""Times ml/kmeans beside scikit-learn, oneDAL and faiss.

hack/bench/run kmeans [SET...]   Lloyd from one start, and a search for K; all sets by default
hack/bench/run kmeans scaling    speed-up, efficiency and energy by threads and kernel
hack/bench/run kmeans command    time and peak memory of joulemap train, from a CSV file
"""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import faiss
import numpy as np
import pandas as pd
from harness import Joulemap, Spec, data_file, fastest, go_build, print_table
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearnex.cluster import KMeans as OneDAL

type Rows = NDArray[np.float32]

CLUSTERS = {"letters": 26, "wines": 11, "cardio": 10, "clients": 2, "million": 10}

# GODEBUG settings that hide instruction sets, to reach the narrower kernels.
KERNEL_SETTINGS = ["", "cpu.avx512f=off", "cpu.avx2=off"] if platform.machine() == "x86_64" else [""]


@dataclass(frozen=True)
class Timing:
    name: str
    seconds: float
    inertia: float


def load(name: str) -> Rows:
    """A public set without its label, or a million rows drawn from overlapping normal clusters."""
    if name != "million":
        return np.ascontiguousarray(pd.read_csv(data_file(f"cluster/{name}.csv")).drop(columns="label"), np.float32)
    rng = np.random.default_rng(0)
    centres = rng.normal(scale=2, size=(CLUSTERS[name], 8))
    return (rng.choice(centres, 10**6) + rng.normal(size=(10**6, 8))).astype(np.float32)


def pause() -> None:
    """Lets the OpenMP threads of the last peer stop spinning, so that they slow nobody."""
    time.sleep(0.25)


def runs_for(x: Rows) -> int:
    return 3 if len(x) <= 10**5 else 1


def joulemap(binary: Path, x: Rows, arguments: list[str], settings: dict[str, str]) -> tuple[Timing, float]:
    """Our best time, named after the kernel that ran, and the CPU seconds of that run."""
    data = binary.with_name("rows")
    x.tofile(data)
    command = [str(binary), "-data", str(data), "-cols", str(x.shape[1]), "-runs", str(runs_for(x)), *arguments]
    pause()
    report = json.loads(subprocess.check_output(command, env=os.environ | settings))
    return Timing(report["kernel"], report["seconds"], report["inertia"]), report["cpuSeconds"]


def peer(name: str, x: Rows, fit: Callable[[], Rows]) -> Timing:
    """Times a peer, then scores its centroids in float64: its own float32 total drifts on long inputs."""
    pause()
    centroids, seconds = fastest(fit, runs_for(x))
    squares = [np.square(x - centroid).sum(axis=1) for centroid in centroids.astype(np.float64)]
    return Timing(name, seconds, float(np.min(squares, axis=0).sum()))


def lloyd(binary: Path, x: Rows, k: int) -> tuple[Timing, list[Timing]]:
    """Everyone starts from the first k distinct rows and runs until no row moves."""
    start = pd.DataFrame(x[: 50 * k]).drop_duplicates().to_numpy()[:k]
    start.tofile(binary.with_name("start"))
    ours, _ = joulemap(binary, x, ["-start", str(binary.with_name("start"))], {})

    exact = {"n_clusters": k, "init": start, "n_init": 1, "tol": 0, "max_iter": 1000}
    plain = KMeans(algorithm="lloyd", **exact)
    peers = [
        peer("scikit-learn", x, lambda: plain.fit(x).cluster_centers_),
        peer("scikit-learn (Elkan)", x, lambda: KMeans(algorithm="elkan", **exact).fit(x).cluster_centers_),
        peer("oneDAL", x, lambda: OneDAL(**exact).fit(x).cluster_centers_),
    ]
    # faiss has no stopping rule, so it gets the passes that scikit-learn needed, on every row.
    index = faiss.Kmeans(x.shape[1], k, niter=plain.n_iter_, max_points_per_centroid=len(x))

    def train() -> Rows:
        index.train(x, init_centroids=start)
        return index.centroids

    return ours, [*peers, peer("faiss", x, train)]


def sweep(model: type[KMeans], x: Rows, k: int) -> Rows:
    return [model(n, n_init=1, random_state=0).fit(x) for n in range(2, k + 1)][-1].cluster_centers_


def search(binary: Path, x: Rows, k: int) -> tuple[Timing, list[Timing]]:
    """We grow to k clusters; a peer fits every count from 2 to k, with its default tolerance."""
    ours, _ = joulemap(binary, x, ["-k", str(k)], {})
    return ours, [peer("scikit-learn", x, lambda: sweep(KMeans, x, k)), peer("oneDAL", x, lambda: sweep(OneDAL, x, k))]


def compare(binary: Path, names: list[str]) -> None:
    for title, contest in [("Lloyd", lloyd), ("Search for K", search)]:
        rows: list[list[str]] = []
        ratios: list[float] = []
        for name in names:
            x, k = load(name), CLUSTERS[name]
            ours, peers = contest(binary, x, k)
            best = min(peers, key=lambda timing: timing.seconds)
            ratios.append(best.seconds / ours.seconds)
            rows.append([
                f"{name} ({len(x)} x {x.shape[1]}, K={k})",
                f"{1000 * ours.seconds:.1f}",
                f"{1000 * best.seconds:.1f} ({best.name})",
                f"{ratios[-1]:.1f}x",
                f"{ours.inertia / min(timing.inertia for timing in peers):.4f}",
            ])
        print_table([title, "Joulemap, ms", "Fastest peer, ms", "Speed-up", "Inertia / best peer's"], rows)
        print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x\n")


def scaling(binary: Path) -> None:
    """Energy is time x TDP, as in the paper, so it is shown relative to one portable thread."""
    x, arguments = load("letters"), ["-k", str(CLUSTERS["letters"])]
    results: dict[tuple[str, int], tuple[float, float]] = {}
    # Rounds take turns, so that a busy moment does not fall on one row of the table.
    for setting in 5 * KERNEL_SETTINGS:
        for threads in range(1, len(os.sched_getaffinity(0)) + 1):
            timing, cpu = joulemap(binary, x, arguments, {"GODEBUG": setting, "GOMAXPROCS": str(threads)})
            key = timing.name, threads
            results[key] = min(results.get(key, (timing.seconds, cpu)), (timing.seconds, cpu))
    slowest = max(seconds for (_, threads), (seconds, _) in results.items() if threads == 1)
    rows: list[list[str]] = []
    for (kernel, threads), (seconds, cpu) in results.items():
        speedup = results[kernel, 1][0] / seconds
        rows.append([
            kernel,
            str(threads),
            f"{1000 * seconds:.1f}",
            f"{1000 * cpu:.1f}",
            f"{speedup:.2f}",
            f"{speedup / threads:.2f}",
            f"{seconds / slowest:.3f}",
        ])
    print_table(["Kernel", "Threads", "Time, ms", "CPU time, ms", "Speed-up", "Efficiency", "Relative energy"], rows)


def command(directory: Path) -> None:
    """The whole job from a CSV file, beside pandas and oneDAL with their imports already done."""
    commands, data = Joulemap(go_build("./cmd/joulemap", directory)), directory / "rows.csv"
    rows: list[list[str]] = []
    for name, copies in [("letters", 1), ("million", 1), ("million", 4)]:
        x, k = load(name), CLUSTERS[name]
        header, lines = pd.DataFrame(x).add_prefix("x").to_csv(index=False).split("\n", 1)
        data.write_text(f"{header}\n{copies * lines}")
        spec: Spec = {"standardize": False, "clusters": {"min": k, "max": k}}
        pause()
        ours = min(commands.train("EdgeClusterJob", spec, data) for _ in range(runs_for(x)))
        _, peers = fastest(lambda: sweep(OneDAL, pd.read_csv(data, dtype=np.float32).to_numpy(), k), runs_for(x))
        size = copies * x.nbytes / 2**20
        rows.append([f"{copies * len(x)} x {x.shape[1]}", f"{ours.seconds:.2f}", f"{peers:.2f}", f"{size:.0f}", f"{ours.peak_mib:.0f}", f"{1.5 * size + 50:.0f}"])
    print_table(["Rows", "Joulemap, s", "pandas and oneDAL, s", "float32 data, MiB", "Peak, MiB", "1.5 x data + 50"], rows)


def main() -> None:
    warnings.filterwarnings("ignore")
    with tempfile.TemporaryDirectory() as directory:
        binary = go_build("./hack/bench/kmeans", Path(directory))
        if sys.argv[1:] == ["scaling"]:
            scaling(binary)
        elif sys.argv[1:] == ["command"]:
            command(Path(directory))
        else:
            compare(binary, sys.argv[1:] or list(CLUSTERS))


if __name__ == "__main__":
    main()
