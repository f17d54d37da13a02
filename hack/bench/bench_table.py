"""Reading a CSV file into typed columns, beside pandas."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import data_file, fastest, go_build, print_table


def files(directory: Path) -> dict[str, Path]:
    """Public files as they are, and larger or odder ones made from them or at random."""
    server = data_file("energy/bsc-xeon-x5650.csv")
    rng = np.random.default_rng(0)
    long = pd.concat([pd.read_csv(server)] * 20)
    made = {
        "long.csv": long,
        "long.csv.gz": long,
        "wide.csv": pd.DataFrame(rng.normal(100, 30, (3000, 2000)).round(3)).add_prefix("c"),
        "digits.csv": pd.DataFrame(rng.normal(size=(100_000, 16))).add_prefix("c"),
    }
    for name, table in made.items():
        table.to_csv(directory / name, index=False)
    return {
        "bsc-xeon-x5650": server,
        "sparecores-multicore (text and gaps)": data_file("vm/sparecores-multicore.csv"),
        "bsc-xeon-x5650, 20 times over": directory / "long.csv",
        "the same, gzip": directory / "long.csv.gz",
        "random, 2,000 columns": directory / "wide.csv",
        "random, 17 digits": directory / "digits.csv",
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        reader = go_build("./hack/bench/table", Path(scratch))
        rows: list[list[str]] = []
        for name, path in files(Path(scratch)).items():
            ours = float(subprocess.run([reader, path], check=True, capture_output=True).stdout)
            _, theirs = fastest(lambda: pd.read_csv(path))
            rows.append([name, f"{path.stat().st_size / 1e6:.1f}", f"{1e3 * ours:.1f}", f"{1e3 * theirs:.1f}", f"{theirs / ours:.1f}x"])
    print_table(["File", "MB", "Joulemap, ms", "pandas, ms", "Ratio"], rows)


main()
