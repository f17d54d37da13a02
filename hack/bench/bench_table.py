"""Reading a CSV file into typed columns, beside pandas."""

import csv
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import data_file, fastest, go_build, print_table


def files(directory: Path) -> dict[str, list[Path]]:
    """Public files as they are, and larger or odder ones made from them or at random."""
    server, machines = data_file("energy/bsc-xeon-x5650.csv"), data_file("vm/sparecores-multicore.csv")
    rng = np.random.default_rng(0)
    rows = pd.read_csv(server)
    long = pd.concat([rows] * 20)
    dated = long.assign(timestamp=pd.date_range("2026-01-01", periods=len(long), freq="30s"))
    categories = pd.DataFrame(rng.integers(0, 5000, (200_000, 10))).add_prefix("c").map(lambda n: f"kind-{n}")

    def save(name: str, table: pd.DataFrame, quoting: int = csv.QUOTE_MINIMAL) -> Path:
        table.to_csv(directory / name, index=False, quoting=quoting)
        return directory / name

    return {
        "bsc-xeon-x5650": [server],
        "sparecores-multicore (text and gaps)": [machines],
        "bsc-xeon-x5650, 20 times over": [save("long.csv", long)],
        "the same, gzip": [save("long.csv.gz", long)],
        "the same, with dates and quoted text": [save("dated.csv", dated, csv.QUOTE_NONNUMERIC)],
        "bsc-xeon-x5650 in 200 files": [save(f"part{i}.csv", rows[i::200]) for i in range(200)],
        "random, 2,000 columns": [save("wide.csv", pd.DataFrame(rng.normal(100, 30, (3000, 2000)).round(3)).add_prefix("c"))],
        "random, 17 digits": [save("digits.csv", pd.DataFrame(rng.normal(size=(100_000, 16))).add_prefix("c"))],
        "random, 5,000 categories a column": [save("categories.csv", categories)],
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        reader = go_build("./hack/bench/table", Path(scratch))
        rows: list[list[str]] = []
        for name, paths in files(Path(scratch)).items():
            ours, alone = (float(subprocess.check_output([*pin, reader, *paths])) for pin in ([], ["taskset", "-c", "0"]))
            _, theirs = fastest(lambda: [pd.read_csv(path) for path in paths], runs=5)
            size = sum(path.stat().st_size for path in paths)
            rows.append([name, f"{size / 1e6:.1f}", f"{1e3 * ours:.1f}", f"{1e3 * theirs:.1f}", f"{theirs / ours:.1f}x", f"{theirs / alone:.1f}x"])
    print_table(["File", "MB", "Joulemap, ms", "pandas, ms", "Ratio", "Ratio on one core"], rows)


main()
