"""What the speed benchmarks share: a clock, a large table, and a way to choose parts by name."""

import argparse
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from datasets import markdown
from numpy.typing import NDArray

# A shorter stretch than this says more about the clock than about the work.
SHORTEST = 0.002


def seconds(work: Callable[[], object], patience: float = 0.2) -> float:
    """The least time of one call, in as many tries as fit in `patience` seconds, and at least one."""
    calls, least, end = 1, np.inf, time.perf_counter() + patience
    while least == np.inf or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(calls):
            work()
        taken = time.perf_counter() - start
        if taken < SHORTEST:
            calls *= 2
        else:
            least = min(least, taken / calls)
    return least


def made_up(rows: int, attributes: int = 20) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Normal numbers, and three classes that depend on eight of them, with interactions and noise."""
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, attributes))
    a, b, c, d, e, f, g, h = X.T[:8]
    scores = [a + b * c + np.abs(d), 2 * np.sin(e) + (f > 0.5) - a * g, h**2 + b - 0.5 * f]
    return X, np.argmax(scores + random.gumbel(0, 0.3, (3, rows)), axis=0)


def show(title: str, figures: dict[str, dict[str, float]], *, mean: bool = False) -> None:
    """Prints a row for each name, to at least three significant figures in each column's median."""
    table = pd.DataFrame(figures).T.rename_axis(title)
    if mean:
        table.loc["geometric mean"] = np.exp(np.log(table).mean())
    digits = {name: max(0, 2 - int(np.floor(np.log10(table[name].median())))) for name in table}
    print(f"\n{markdown(table, digits)}", flush=True)


def run_parts(parser: argparse.ArgumentParser, parts: Sequence[Callable[[Any], None]]) -> None:
    """Calls the parts that the command line names, or all of them, with its options."""
    by_name = {part.__name__: part for part in parts}
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(by_name)}")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts).difference(by_name):
        parser.error(f"there is no part {unknown.pop()!r}")
    for name in options.parts or by_name:
        by_name[name](options)
