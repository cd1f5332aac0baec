"""Scores irin and its peers on the same folds, each at its defaults and on one thread.

    python benchmarks/accuracy.py FOLDER [--models irin forest ...] [--sets NAME ...] [--each]

See datasets.py for the folder's layout. Precision, recall and F1 are means over the classes.
"rarest" is the expected count of the rarest class in the test rows, over its true count.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from datasets import SUITES, Dataset, load, markdown
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import irin

DIGITS = {"accuracy": 1, "log loss": 3, "precision": 1, "recall": 1, "F1": 1}
DIGITS |= {"rules": 1, "conditions": 1, "rarest": 3, "fit, s": 3}


def lightgbm() -> Any:
    from lightgbm import LGBMClassifier

    return LGBMClassifier(n_jobs=1, verbose=-1, random_state=0)


def xgboost() -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(n_jobs=1, random_state=0)


def svc() -> Any:
    # Two folds, since a small class may have no more rows than that.
    return CalibratedClassifierCV(SVC(), cv=2, ensemble=False)


OURS: dict[str, Callable[[], Any]] = {
    "irin": lambda: irin.IrinClassifier(n_jobs=1),
    "short": lambda: irin.IrinClassifier(detail="short", n_jobs=1),
    "full": lambda: irin.IrinClassifier(detail="full", n_jobs=1),
    "published": lambda: irin.IrinClassifier(method="published", n_jobs=1),
}
TREES: dict[str, Callable[[], Any]] = {
    "forest": lambda: RandomForestClassifier(random_state=0),
    "lightgbm": lightgbm,
    "xgboost": xgboost,
    "tree": lambda: DecisionTreeClassifier(random_state=0),
}
NEED_SCALING: dict[str, Callable[[], Any]] = {
    "logistic": lambda: LogisticRegression(max_iter=1000),
    "svc": svc,
    "knn": KNeighborsClassifier,
    "mlp": lambda: MLPClassifier(random_state=0),
}
MODELS = OURS | TREES | NEED_SCALING


def encoder(model: str) -> Any:
    """What a peer needs before it can read a table. Its time is not counted against the peer."""
    numbers = [SimpleImputer(strategy="median", keep_empty_features=True)]
    numbers += [StandardScaler()] if model in NEED_SCALING else []
    return make_column_transformer(
        (make_pipeline(*numbers), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )


def score(model: str, dataset: Dataset, trained: Any) -> dict[str, float]:
    train, test, truth = dataset.X[trained], dataset.X[~trained], dataset.y[~trained]
    classes, codes = np.unique(dataset.y[trained], return_inverse=True)
    if model not in OURS:
        encode = encoder(model)
        train, test = encode.fit_transform(train), encode.transform(test)
    estimator = MODELS[model]()
    start = time.process_time()
    estimator.fit(train, codes)
    seconds = time.process_time() - start

    probabilities = estimator.predict_proba(test)
    predicted = classes[probabilities.argmax(axis=1)]
    of_truth = (probabilities * (classes == truth[:, None])).sum(axis=1)
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, predicted, average="macro", zero_division=0
    )
    rarest = np.bincount(codes).argmin()
    return {
        "accuracy": 100 * np.mean(predicted == truth),
        "log loss": -np.log(of_truth.clip(1e-15)).mean(),
        "precision": 100 * precision,
        "recall": 100 * recall,
        "F1": 100 * f1,
        "rarest": probabilities[:, rarest].mean() / np.mean(dataset.y == classes[rarest]),
        "rules": estimator.rule_base_.n_rules if model in OURS else np.nan,
        "conditions": estimator.rule_base_.n_conditions if model in OURS else np.nan,
        "fit, s": seconds,
    }


def summarise(by_set: pd.DataFrame) -> pd.DataFrame:
    """Over the sets: the mean of each score, the median size and the geometric mean time."""
    by_model = by_set.groupby("model", sort=False)
    summary = by_model.mean()
    summary[["rules", "conditions"]] = by_model[["rules", "conditions"]].median()
    summary["fit, s"] = by_model["fit, s"].agg(lambda seconds: np.exp(np.log(seconds).mean()))
    return summary.dropna(axis="columns", how="all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--models", nargs="+", choices=MODELS, default=["irin", "forest", "lightgbm", "logistic"]
    )
    parser.add_argument("--suites", nargs="+", default=SUITES, metavar="SUITE")
    parser.add_argument("--sets", nargs="+", default=[], metavar="NAME")
    parser.add_argument(
        "--protocols", nargs="+", choices=["five-fold", "inverse"], default=["five-fold", "inverse"]
    )
    parser.add_argument("--repeats", type=int, help="use only the first so many")
    parser.add_argument("--each", action="store_true", help="also show each set")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)

    datasets = load(options.folder, options.sets, options.suites)
    for protocol in options.protocols:
        with threadpool_limits(1):
            scores = pd.DataFrame(
                {"set": dataset.name, "model": model, **score(model, dataset, trained)}
                for dataset in datasets
                for trained in dataset.splits(inverse=protocol == "inverse", repeats=options.repeats)
                for model in options.models
            )
        by_set = scores.groupby(["set", "model"], sort=False).mean()
        print(
            f"\n{protocol}, {len(datasets)} sets\n\n{markdown(summarise(by_set), DIGITS | {'accuracy': 2})}"
        )
        if options.each:
            table = by_set["accuracy"].unstack("model", sort=False)
            first = by_set.xs(options.models[0], level="model")[["log loss", "rarest", "rules", "conditions"]]
            digits = DIGITS | dict.fromkeys(options.models, 1)
            print(f"\n{markdown(table.join(first.dropna(axis='columns')), digits)}", flush=True)


if __name__ == "__main__":
    main()
