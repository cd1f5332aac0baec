"""Loads a folder of data sets with fixed folds.

Each set is `SUITE/NAME.csv`, with its label last, beside `SUITE/NAME.folds.csv`, which has one column for
each repeat and gives each row's fold.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Larger sets vary little between repeats, so they get one.
MOST_REPEATED_ROWS = 5_000
SUITES = ("paper", "dev")


@dataclass(frozen=True)
class Dataset:
    name: str
    X: pd.DataFrame
    y: NDArray[Any]
    folds: pd.DataFrame

    def encoded(self) -> tuple[pd.DataFrame, NDArray[np.float64], bool]:
        """`X` as floats and categoricals, as a matrix with codes for categories, and whether it has none."""
        texts = self.X.select_dtypes(exclude="number").columns
        frame = self.X.astype({name: "category" if name in texts else float for name in self.X})
        codes = {name: frame[name].cat.codes.replace(-1, np.nan) for name in texts}
        return frame, np.ascontiguousarray(frame.assign(**codes), float), texts.empty

    def splits(self, *, inverse: bool = False, repeats: int | None = None) -> Iterator[NDArray[np.bool_]]:
        """For each split, which rows are trained on: all folds but one or, if `inverse`, one."""
        most = 1 if len(self.y) > MOST_REPEATED_ROWS else repeats
        for repeat in self.folds.columns[:most]:
            folds = self.folds[repeat].to_numpy()
            for fold in np.unique(folds):
                yield (folds == fold) == inverse


def load(folder: Path, names: Collection[str] = (), suites: Collection[str] = SUITES) -> list[Dataset]:
    """The sets with these names, or else those of these suites, smallest first."""
    found = []
    for folds in folder.glob("*/*.folds.csv"):
        name = folds.name.removesuffix(".folds.csv")
        if name in names if names else folds.parent.name in suites:
            table = pd.read_csv(folds.with_name(f"{name}.csv"), keep_default_na=False, na_values=[""])
            found.append(Dataset(name, table.iloc[:, :-1], table.iloc[:, -1].to_numpy(), pd.read_csv(folds)))
    if absent := set(names) - {dataset.name for dataset in found} or not found:
        raise SystemExit(f"{folder} lacks {absent if names else 'any SUITE/NAME.folds.csv'}")
    return sorted(found, key=lambda dataset: (len(dataset.y), dataset.name))


def markdown(table: pd.DataFrame, digits: dict[str, int] | int) -> str:
    """A table as the docs show it. `digits` are decimal places, for all columns or for each."""

    def cell(column: str, value: float) -> str:
        places = digits if isinstance(digits, int) else digits[column]
        return "" if np.isnan(value) else f"{value:,.{places}f}"

    header = [str(table.index.name or ""), *table.columns]
    rows = [[str(name), *(cell(*item) for item in row.items())] for name, row in table.iterrows()]
    rule = ["---", *["---:"] * len(table.columns)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])
