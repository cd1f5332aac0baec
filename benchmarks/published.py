"""The published method's accuracy on fixed folds: mean, standard deviation and best fold.

    python benchmarks/published.py FOLDER [--placement even] [--seed N]

See datasets.py for the folder's layout.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from datasets import Dataset, load, markdown

import irin

PAPER_SETS = ["iris", "seeds", "ecoli", "glass", "diabetes", "bupa", "haberman"]


def summary(model: irin.IrinClassifier, dataset: Dataset) -> dict[str, float]:
    X, y, row = dataset.X, dataset.y, {}
    for protocol, inverse in (("five-fold", False), ("inverse", True)):
        splits = dataset.splits(inverse=inverse)
        scores = [100 * model.fit(X[rows], y[rows]).score(X[~rows], y[~rows]) for rows in splits]
        row[protocol] = float(np.mean(scores))
        row[f"{protocol} deviation"] = float(np.std(scores, ddof=1))
        row[f"{protocol} best"] = max(scores)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--placement", choices=["central", "even", "quantiles"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    model = irin.IrinClassifier("published", random_state=options.seed, placement=options.placement)
    datasets = load(options.folder, [*PAPER_SETS, "concrete"])
    table = pd.DataFrame({dataset.name: summary(model, dataset) for dataset in datasets}).T
    table.loc["mean of seven"] = table.loc[PAPER_SETS].mean()
    print(markdown(table.loc[[*PAPER_SETS, "mean of seven", "concrete"]], 1))


if __name__ == "__main__":
    main()
