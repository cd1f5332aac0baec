"""Time and memory of reading and writing tables, beside pandas and polars.

    python benchmarks/files.py target/release/irin speed|formats|scaling|limits

`speed` predicts ten million CSV rows. Each peer reads the same file and writes the same columns, which it
is given ready-made: its time has no inference in it, and irin's has.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from timing import seconds

GIGABYTE = 1 << 30


def table(rows: int, columns: int) -> pl.DataFrame:
    """Measurements with two decimals, and three classes that depend on the first two."""
    cells = np.random.default_rng(0).uniform(0, 10, (rows, columns)).round(2)
    classes = pl.Series(["low", "middle", "high"]).gather(np.digitize(cells[:, :2].sum(axis=1), [8, 12]))
    return pl.DataFrame(cells, schema=[f"x{n}" for n in range(columns)]).with_columns(kind=classes)


def model(rules: int, columns: int) -> str:
    """A rule base whose rules each test two attributes, taken in turn."""
    lines = ['format = 1\ntarget = "kind"\nclasses = ["low", "middle", "high"]\nactivation = "absolute"']
    for n in range(rules):
        lines += [
            f"[rules.R{n}]\nif.x{2 * n % columns} = {{ from = {n % 5}, fully_from = 9 }}",
            f"if.x{(2 * n + 1) % columns} = {{ fully_to = 1, to = {10 - n % 3} }}",
            f"then = {{ {('low', 'middle', 'high')[n % 3]} = 0.9 }}\nweight = 0.5",
        ]
    return "\n".join(lines + [f"[attributes.x{n}]\nrange = [0, 10]" for n in range(columns)])


def run(*command: str, cap: int = resource.RLIM_INFINITY) -> tuple[float, float, str]:
    """The seconds, the peak megabytes and the last message of a command, with its memory capped."""
    start = time.perf_counter()
    with subprocess.Popen(
        ["sh", "-c", f'ulimit -v {"unlimited" if cap < 0 else cap // 1024}; exec "$@"', "sh", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as child:
        # The system's own figure for a child includes the size of its parent at the fork.
        status, peak = Path(f"/proc/{child.pid}/status"), 0
        while child.poll() is None:
            sizes = [line.split()[1] for line in status.read_text().splitlines() if line.startswith("VmHWM")]
            peak = max([peak, *map(int, sizes)])
            time.sleep(0.002)
        message = child.communicate()[1].strip().rpartition("\n")[2]
    if child.returncode != (0 if cap < 0 else 1):
        sys.exit(f"{command} ended with {child.returncode}: {message}")
    return time.perf_counter() - start, peak / 1024, message


def speed(irin: str) -> None:
    """Ten million rows in and out."""
    table(10_000_000, 4).write_csv("in.csv")
    Path("model.toml").write_text(model(6, 4))
    predict = (irin, "predict", "model.toml", "in.csv")
    print("irin, with bounds: {:.2f} s, {:.0f} MB".format(*run(*predict)))
    print("irin --plain: {:.2f} s, {:.0f} MB".format(*min(run(*predict, "--plain") for _ in range(2))))
    print("irin --plain, to a file: {:.2f} s, {:.0f} MB".format(*run(*predict, "--plain", "-o", "out.csv")))

    answers = pl.read_csv("out.csv")
    reading = seconds(lambda: pl.read_csv("in.csv"), 3)
    writing = seconds(lambda: answers.write_csv(os.devnull), 3)
    print(f"polars: {reading + writing:.2f} s (reading {reading:.2f})")
    tenth = answers.head(1_000_000).to_pandas()
    reading = seconds(lambda: pd.read_csv("in.csv"), 0)
    writing = 10 * seconds(lambda: tenth.to_csv(os.devnull, index=False), 0)
    print(f"pandas: {reading + writing:.2f} s (reading {reading:.2f}; writing scaled up from a tenth)")


def formats(irin: str) -> None:
    """The processor time to predict one table from each format, with and without a column to carry."""

    def processor_seconds(*command: str) -> float:
        before = os.times()
        run(*command)
        return sum(os.times()[2:4]) - sum(before[2:4])

    for rows, columns, carried in [(4_000_000, 4, False), (4_000_000, 4, True), (1_000_000, 20, False)]:
        frame = table(rows, columns).with_row_index("case") if carried else table(rows, columns)
        frame.write_csv("in.csv")
        frame.write_parquet("in.parquet")
        Path("model.toml").write_text(model(10, columns))
        csv, parquet = (
            min(processor_seconds(irin, "predict", "model.toml", name, "--plain") for _ in range(5))
            for name in ("in.csv", "in.parquet")
        )
        print(f"{frame.shape}: CSV {csv:.2f} s, Parquet {parquet:.2f} s, {parquet / csv:.2f} times as long")


def scaling(irin: str) -> None:
    """Ten times the rows, the columns and the rules."""
    sizes = [(100_000, 20, 100), (1_000_000, 20, 100), (100_000, 200, 100), (100_000, 20, 1000)]
    for rows, columns, rules in sizes:
        table(rows, columns).write_csv("in.csv")
        Path("model.toml").write_text(model(rules, columns))
        streamed = run(irin, "predict", "model.toml", "in.csv", "--plain")
        whole = run(irin, "evaluate", "in.csv", "--model", "model.toml")
        print(
            f"{rows:>9,} rows {columns:>4} columns {rules:>5} rules:",
            "predict {:5.2f} s {:4.0f} MB,".format(*streamed),
            "evaluate {:5.2f} s {:4.0f} MB".format(*whole),
        )


def limits(irin: str) -> None:
    """Inputs past each limit, with a gigabyte of address space."""
    Path("columns.csv").write_text(",".join(f"c{n}" for n in range(1_000_000)) + "\n")
    Path("classes.csv").write_text("x,y\n" + "".join(f"0.5,c{n // 2}\n" for n in range(1_000_000)))
    Path("categories.csv").write_text("x,y\n" + "".join(f"c{n // 2},a\n" for n in range(1_000_000)))
    Path("row.csv").write_text("x,y\n" + "1," * 50_000_000)
    Path("rules.toml").write_text(model(100_001, 4))
    criteria = "".join(f"c{n} = {{ weight = 1 }}\n" for n in range(200_001))
    Path("criteria.toml").write_text(f'format = 1\ngrades = ["a", "b"]\n[criteria]\n{criteria}')
    with zipfile.ZipFile("packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as workbook:
        workbook.writestr("xl/sharedStrings.xml", b" " * GIGABYTE)
    pl.DataFrame({"x": pl.repeat(True, 300_000_000, eager=True)}).with_columns(y="x").write_parquet(
        "cells.parquet"
    )
    for path in sorted(Path().iterdir()):
        result = run(
            irin, {"rules": "rules", "criteria": "assess"}.get(path.stem, "train"), path.name, cap=GIGABYTE
        )
        print("{:5.2f} s {:4.0f} MB  {}".format(*result))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, formats, scaling, limits)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irin", type=Path)
    parser.add_argument("part", choices=parts)
    arguments = parser.parse_args()
    binary = str(arguments.irin.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        parts[arguments.part](binary)
