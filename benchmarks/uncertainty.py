"""Measures the bounds, the handling of hidden cells and intervals, and the advice.

    python benchmarks/uncertainty.py FOLDER [STUDY ...]

FOLDER is laid out as `datasets.py` describes, and also holds `interval/NAME.csv`, whose cells are written
[lower, upper]. Every model has the default settings and one thread.
"""

import argparse
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GroupKFold, KFold

import irin

MOST_ROWS = 7_000
FOLDS = 5
# Each of this set's stations gives so many consecutive rows, which must not fall on both sides of a split.
RUNS = {"china_temp": 15}
SEARCHED_ROWS = 6
SEARCHED_POINTS = 2_500

Figures = dict[str, float]


def fit(X: Any, y: Any) -> irin.IrinClassifier:
    return irin.IrinClassifier(n_jobs=1).fit(X, y)


def forest(X: Any, y: Any) -> RandomForestClassifier:
    return RandomForestClassifier(random_state=0).fit(X, y)


def percent(hits: Any) -> float:
    return 100 * float(np.mean(hits)) if len(hits) else np.nan


@dataclass
class Split:
    """One data set, with one fold held out."""

    X: pd.DataFrame
    y: NDArray[Any]
    folds: NDArray[np.int64]
    fold: int

    def __post_init__(self) -> None:
        self.trained = self.folds != self.fold
        self.test, self.truth = self.X[~self.trained], self.y[~self.trained]

    @cached_property
    def model(self) -> irin.IrinClassifier:
        return fit(self.X[self.trained], self.y[self.trained])

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.fold)

    def hidden(self, share: float) -> pd.DataFrame:
        """The test rows with cells hidden. A greater share hides the same cells and more."""
        return self.test.mask(self.random().random(self.test.shape) < share)

    def accuracy(self, X: pd.DataFrame) -> float:
        return percent(self.model.predict(X) == self.truth)


def width(answer: irin.Answer) -> float:
    """The mean width of the bounds on the most probable class."""
    leader = answer.probability.argmax(axis=1, keepdims=True)
    return float(np.take_along_axis(answer.upper - answer.lower, leader, axis=1).mean())


def settled(split: Split) -> Figures:
    complete = split.test.notna().all(axis=1).to_numpy()
    answer = split.model.infer(split.test[complete])
    wrong = answer.prediction != split.truth[complete]
    return {
        "settled %": percent(answer.settled),
        "error if settled %": percent(wrong[answer.settled]),
        "error if not %": percent(wrong[~answer.settled]),
        "conflict %": percent(answer.flags["conflict"]),
        "out of range %": percent(answer.flags["out_of_range"]),
    }


def growth(split: Split) -> Figures:
    fifth = split.folds == (split.fold + 1) % FOLDS
    few, many = fit(split.X[fifth], split.y[fifth]).infer(split.test), split.model.infer(split.test)
    return {
        "width, 1/5": width(few),
        "width, 4/5": width(many),
        **{f"{share:.0%} hidden": width(split.model.infer(split.hidden(share))) for share in (0.1, 0.3)},
    }


def hidden(split: Split) -> Figures:
    def encoded(X: pd.DataFrame) -> NDArray[np.float64]:
        columns = [X.select_dtypes("number")]
        for name in X.select_dtypes(exclude="number"):
            categories = split.X[name][split.trained].dropna().unique()
            columns += [(X[name] == category).astype(float).mask(X[name].isna()) for category in categories]
        return pd.concat(columns, axis=1).to_numpy(float)

    peer, X = forest(encoded(split.X[split.trained]), split.y[split.trained]), split.hidden(0.3)
    return {"irin": split.accuracy(X), "forest": percent(peer.predict(encoded(X)) == split.truth)}


def advice(split: Split) -> Figures:
    test, training, rows = split.test, split.X[split.trained], np.arange(len(split.test))
    advised = np.zeros(test.shape, bool)
    for _ in range(2):
        gain = split.model.advise(test.where(advised))
        advised[rows, np.where(advised, -1, gain).argmax(axis=1)] = True

    def only(X: pd.DataFrame, columns: list[int]) -> pd.DataFrame:
        return X.where(np.broadcast_to(np.isin(np.arange(X.shape[1]), columns), X.shape))

    def in_training(columns: list[int]) -> float:
        return percent(split.model.predict(only(training, columns)) == split.y[split.trained])

    # No rule reads the other columns, so measuring one changes nothing.
    used = np.flatnonzero(split.model.advise(only(test.head(1), []))[0]).tolist()
    fixed: list[int] = []
    for _ in range(min(2, len(used))):
        fixed = max(([*fixed, column] for column in used if column not in fixed), key=in_training)
    draws = split.random().random((10, *test.shape)).argsort(axis=2).argsort(axis=2) < 2
    return {
        "advised": split.accuracy(test.where(advised)),
        "random": np.mean([split.accuracy(test.where(known)) for known in draws]),
        "best fixed order": split.accuracy(only(test, fixed)),
        "all known": split.accuracy(test),
    }


def looseness(split: Split) -> Figures:
    """The bounds against the widest that exact values reach on a grid of the hidden cells."""
    base, random = split.model.rule_base_, split.random()
    figures = {}
    complete = split.test.dropna()
    rows = complete.iloc[random.permutation(len(complete))[:SEARCHED_ROWS]]
    used = sorted({name for rule in base.rules.values() for name in rule.conditions})

    def values(name: str, count: int) -> NDArray[Any]:
        seen = split.X[name][split.trained].dropna()
        if not pd.api.types.is_numeric_dtype(seen):
            return seen.unique()
        return np.unique(
            [seen.quantile(np.linspace(0, 1, count // 2)), np.linspace(seen.min(), seen.max(), count // 2)]
        )

    for count in range(1, 4):
        claimed, found = [], []
        for position in range(len(rows)):
            row, unknown = rows.iloc[[position]], random.permutation(used)[:count].tolist()
            grid = row.drop(columns=unknown)
            for name in unknown:
                steps = round(SEARCHED_POINTS ** (1 / count))
                grid = grid.merge(pd.DataFrame({name: values(name, steps)}), how="cross")
            answer = base.infer(row.assign(**dict.fromkeys(unknown, np.nan)))
            exact = base.infer(grid)
            reached = exact.probability
            if (reached < answer.lower - 1e-9).any() or (reached > answer.upper + 1e-9).any():
                raise AssertionError(f"a probability escaped the bounds of {row}")
            claimed.append(width(answer))
            leader = answer.probability.argmax()
            found.append(exact.upper[:, leader].max() - exact.lower[:, leader].min())
        figures |= {f"{count} hidden: bounds": np.mean(claimed), f"{count}: search": np.mean(found)}
    return figures


def intervals(path: Path) -> Figures:
    cells = pd.read_csv(path)
    y = cells.pop(cells.columns[-1]).to_numpy()
    ends = np.array([[cell.strip("[]").split(",") for cell in row] for row in cells.to_numpy()], float)
    lower, upper = ends[..., 0], ends[..., 1]
    methods = {
        "intervals": (fit, irin.intervals(lower, upper)),
        "spreads": (irin.IrinClassifier(n_jobs=1, spreads=True).fit, irin.intervals(lower, upper)),
        "midpoints": (fit, (lower + upper) / 2),
        "ends as columns": (fit, np.hstack([lower, upper])),
        "forest on ends": (forest, np.hstack([lower, upper])),
    }
    runs = np.arange(len(y)) // RUNS[path.stem] if path.stem in RUNS else None
    splitter = KFold if runs is None else GroupKFold
    splits = [
        it
        for seed in range(3)
        for it in splitter(FOLDS, shuffle=True, random_state=seed).split(y, groups=runs)
    ]
    return {
        name: percent(np.hstack([learn(X[seen], y[seen]).predict(X[new]) == y[new] for seen, new in splits]))
        for name, (learn, X) in methods.items()
    }


def splits_of(dataset: datasets.Dataset) -> list[Split]:
    """The folds of its first repeat."""
    X = dataset.X.astype(dict.fromkeys(dataset.X.select_dtypes("number"), float))
    return [Split(X, dataset.y, dataset.folds.iloc[:, 0].to_numpy(), fold) for fold in range(FOLDS)]


# Each study, and the number of folds that it runs on.
STUDIES = {settled: FOLDS, growth: FOLDS, hidden: FOLDS, advice: FOLDS, looseness: 1}


def show(title: str, figures: dict[str, Any]) -> None:
    table = pd.DataFrame(figures).T
    table.loc["mean"] = table.mean()
    digits = {column: 1 if table[column].max() > 5 else 4 for column in table}
    print(f"\n{datasets.markdown(table.rename_axis(title), digits)}", flush=True)


def main() -> None:
    names = [*(study.__name__ for study in STUDIES), "intervals"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("studies", nargs="*", default=names, help=f"any of {', '.join(names)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies).difference(names):
        parser.error(f"there is no study {unknown.pop()!r}")
    sets = {it.name: splits_of(it) for it in datasets.load(arguments.folder) if len(it.y) < MOST_ROWS}
    for study, folds in STUDIES.items():
        if study.__name__ in arguments.studies:
            means = {name: pd.DataFrame(map(study, splits[:folds])).mean() for name, splits in sets.items()}
            show(study.__name__, means)
    if "intervals" in arguments.studies:
        show(
            "intervals",
            {path.stem: intervals(path) for path in sorted(arguments.folder.glob("interval/*.csv"))},
        )


if __name__ == "__main__":
    main()
