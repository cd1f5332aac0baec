"""Each feature as a user calls it, start-up and reading included, on one thread and on two sizes of input.

The small table is the penguins, and the small assessment the motorcycles. The large table has 200,000 rows of
20 numbers, a twentieth of them missing. The large assessment has 1,000 criteria and 100 alternatives.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import made_up, run_parts, seconds, show

import irin

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
ROWS = 200_000
LINES = [
    "train TABLE.csv -o TABLE.toml",
    "rules TABLE.toml",
    "predict TABLE.toml TABLE.csv --plain -o out.csv",
    "predict TABLE.toml TABLE.parquet --plain -o out.parquet",
    "predict TABLE.toml TABLE.csv -o out.csv",
    "evaluate TABLE.csv --model TABLE.toml",
    "explain TABLE.toml TABLE.csv --row 4",
    "advise TABLE.toml TABLE.csv --row 4 --budget 3",
    "advise TABLE.toml TABLE.csv",
    "report TABLE.toml TABLE.csv -o out.html",
    "export TABLE.toml -o out.onnx",
    "assess TREE.toml",
    "assess TREE.toml --budget 3",
    "report TREE.toml -o out.html",
]


def write_inputs() -> None:
    X, y = made_up(ROWS)
    random = np.random.default_rng(0)
    large = pd.DataFrame(X.round(3)).mask(random.random(X.shape) < 0.05).add_prefix("x")
    tables = {
        "small": pd.read_csv(EXAMPLES / "penguins.csv"),
        "large": large.assign(kind=np.array([*"abc"])[y]),
    }
    for size, table in tables.items():
        table.to_csv(f"{size}.csv", index=False)
        table.to_parquet(f"{size}.parquet")

    criteria = {f"g{n}": {"weight": 1} for n in range(40)}
    leaves = {f"c{n}": {"parent": f"g{n % 40}", "weight": 1 + n % 3} for n in range(1000)}
    beliefs = (random.dirichlet(np.ones(6), (100, len(leaves)))[..., :5] * 1000 // 1 / 1000).tolist()
    alternatives = {
        f"a{n}": {leaf: dict(zip("ABCDE", it, strict=True)) for leaf, it in zip(leaves, own, strict=True)}
        for n, own in enumerate(beliefs)
    }
    tree = irin.evidence.Assessment(grades=[*"ABCDE"], criteria=criteria | leaves, alternatives=alternatives)
    tree.save("large-tree.toml")
    irin.evidence.Assessment.load(EXAMPLES / "motorcycle.toml").save("small-tree.toml")


def milliseconds(*command: object) -> float:
    def run() -> None:
        result = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if result.returncode:
            sys.exit(f"{command} failed: {result.stderr.decode()}")

    return 1e3 * seconds(run, 0.3)


def commands(options: argparse.Namespace) -> None:
    """The `irin` command."""
    write_inputs()

    def time(line: str, size: str) -> float:
        words = line.replace("TABLE", size).replace("TREE", f"{size}-tree").split()
        return milliseconds(options.irin, "--threads", 1, *words)

    show("irin, ms", {f"`{line}`": {size: time(line, size) for size in ("small", "large")} for line in LINES})


def starting(options: argparse.Namespace) -> None:
    """From a new process to being ready."""
    python = partial(milliseconds, sys.executable, "-c")
    times = {
        "`irin --version`": milliseconds(options.irin, "--version"),
        "The same, installed by pip": milliseconds(sys.executable, "-m", "irin", "--version"),
        "Python alone": python("pass"),
    }
    for code in [
        "from irin import RuleBase",
        "from irin import IrinClassifier",
        "import lightgbm",
        "import xgboost",
    ]:
        times[f"`{code}`"] = python(code)
    show("start-up", {name: {"ms": time} for name, time in times.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    home = Path.cwd()
    parser.add_argument("irin", type=lambda path: home / path, help="the command, built in release mode")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        run_parts(parser, [starting, commands])
