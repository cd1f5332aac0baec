"""Measures irin on numeric and graded outcomes, at its defaults and on one thread.

It reads the suite `numbers`; see datasets.py for the folder's layout. Scores are of the first repeat's folds.

  R²         1 less the test folds' mean squared error over the whole table's variance
  stability  the Dice overlap between the rules of two folds. A rule counts by its sign, its attributes, and
             each one's direction or categories; its numbers do not count
  coverage   the share of test outcomes inside their 90% prediction intervals
"""

import argparse
import tomllib
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import accuracy
import numpy as np
import pandas as pd
from datasets import Dataset, load, markdown
from sklearn.ensemble import RandomForestRegressor
from speed import BATCH, Options, against_the_best
from threadpoolctl import threadpool_limits
from timing import run_parts, seconds, show

import irin


def datasets(options: Options) -> list[Dataset]:
    return load(options.folder, options.sets, ["numbers"])


def regressor() -> irin.IrinRegressor:
    return irin.IrinRegressor(n_jobs=1)


def shapes(base: irin.RuleBase) -> set[object]:
    """Each rule that has conditions, without its numbers."""

    def shape(written: Any) -> object:
        if isinstance(written, dict):
            return bool({"from", "fully_from"} & set(written)), bool({"to", "fully_to"} & set(written))
        return frozenset([written] if isinstance(written, str) else written)

    rules = (rule for rule in tomllib.loads(base.to_toml())["rules"].values() if "if" in rule)
    return {
        (
            max(rule["then"].values(), key=abs) > 0,
            frozenset((name, shape(it)) for name, it in rule["if"].items()),
        )
        for rule in rules
    }


def measure(dataset: Dataset) -> dict[str, float]:
    X, y, folds, pages = dataset.X, dataset.y, [], []
    for trained in dataset.splits(repeats=1):
        model, truth = regressor().fit(X[trained], y[trained]), y[~trained]
        lower, upper = model.predict_interval(X[~trained], 0.9)
        pages.append(shapes(model.rule_base_))
        folds.append(
            {
                "R²": 1 - np.mean((model.predict(X[~trained]) - truth) ** 2) / y.var(),
                "conditions": model.rule_base_.n_conditions,
                "coverage, %": 100 * np.mean((lower <= truth) & (truth <= upper)),
            }
        )
    overlaps = [2 * len(a & b) / (len(a) + len(b)) if a or b else 1 for a, b in combinations(pages, 2)]
    return pd.DataFrame(folds).mean().to_dict() | {"stability": np.mean(overlaps)}


def scores(options: Options) -> None:
    """Accuracy, length, coverage and stability."""
    table = pd.DataFrame({dataset.name: measure(dataset) for dataset in datasets(options)}).T
    table = pd.concat([table, table.agg(["mean", "median"])]).rename_axis("five-fold")
    print(f"\n{markdown(table, {'R²': 3, 'conditions': 1, 'coverage, %': 1, 'stability': 2})}", flush=True)


def forest(options: Options) -> None:
    """Fitting, beside scikit-learn's random forest, whose table is encoded before its clock starts."""
    figures = {}
    for dataset in datasets(options):
        trained = next(dataset.splits())
        X, y = dataset.X[trained], dataset.y[trained]
        encoded = accuracy.encoder("forest").fit_transform(X)
        own = seconds(partial(regressor().fit, X, y), 0.5)
        other = seconds(partial(RandomForestRegressor(random_state=0).fit, encoded, y), 0.5)
        figures[dataset.name] = against_the_best({"irin": 1e3 * own, "forest": 1e3 * other})
    show("fit, ms", figures, mean=True)


def predict(options: Options) -> None:
    """A batch of unseen rows, beside each peer's quickest documented call on the type that it likes best."""
    from lightgbm import LGBMRegressor
    from xgboost import XGBRegressor

    figures = {}
    for dataset in datasets(options):
        frame, matrix, is_numeric = dataset.encoded()
        trained, y = next(dataset.splits()), dataset.y
        drawn = np.random.default_rng(0).choice(np.flatnonzero(~trained), BATCH)
        rows = matrix if is_numeric else frame.iloc
        light = LGBMRegressor(n_jobs=1, verbose=-1, random_state=0).fit(matrix[trained], y[trained]).booster_
        boosted = XGBRegressor(n_jobs=1, random_state=0).fit(matrix[trained], y[trained]).get_booster()
        calls = {
            "irin": partial(regressor().fit(rows[trained], y[trained]).predict, rows[drawn]),
            "LightGBM": partial(light.predict, matrix[drawn], num_threads=1),
            "XGBoost": partial(
                boosted.inplace_predict, matrix[drawn].astype(np.float32), validate_features=False
            ),
        }
        figures[dataset.name] = against_the_best(
            {who: 1e9 * seconds(call, 0.1) / BATCH for who, call in calls.items()}
        )
    show("batch, ns a row", figures, mean=True)


def limits(_: Options) -> None:
    """The error on new outcomes, after learning from 500 generated ones whose lowest 40% are hidden."""
    errors = []
    for seed in range(10):
        random = np.random.default_rng(seed)
        X = random.uniform(size=(2500, 6))
        mean = 10 + 8 * X[:, 0] - 5 * X[:, 1] + 6 * np.maximum(X[:, 2] - 0.5, 0)
        y, new = np.split(mean + random.normal(0, 0.5, len(X)), [500])
        limit = np.quantile(y, 0.4)
        targets = {
            "nothing hidden": y,
            "as <limit": [f"<{limit}" if it < limit else it for it in y.tolist()],
            "the limit substituted": np.maximum(y, limit),
        }
        estimates = {name: regressor().fit(X[:500], it).predict(X[500:]) for name, it in targets.items()}
        errors.append({name: np.sqrt(np.mean((it - new) ** 2)) for name, it in estimates.items()})
    means = pd.DataFrame(errors).mean()
    show(
        "detection limit",
        {name: {"RMSE": it, "of substituting": it / means.iloc[-1]} for name, it in means.items()},
    )


def grades(options: Options) -> None:
    """The set `strength` cut into five grades of equal size, learned with and without their order."""
    [dataset] = load(options.folder, ["strength"])
    X, ordered = dataset.X, pd.Series(pd.qcut(dataset.y, 5, labels=range(5)))
    truth, figures = ordered.to_numpy(int), {}
    for name, y in {"ordered": ordered, "unordered": truth}.items():
        folds = []
        for trained in dataset.splits(repeats=1):
            model = irin.IrinClassifier(n_jobs=1).fit(X[trained], y[trained])
            steps = np.abs(model.predict(X[~trained]) - truth[~trained])
            folds.append({"conditions": model.rule_base_.n_conditions, "mean error in steps": steps.mean()})
        figures[name] = pd.DataFrame(folds).mean().to_dict()
    show("five grades", figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", default=[], metavar="NAME")
    with threadpool_limits(1):
        run_parts(parser, [scores, limits, grades, forest, predict])
