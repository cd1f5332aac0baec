"""Measures how often the bounds hold the true probability, on generated tables whose truth is known.

    python benchmarks/bounds.py

Each table has six independent standard normal columns, and the truth reads at most four.
"""

from collections.abc import Callable

import datasets
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

import irin

Array = NDArray[np.float64]
# The scores of all classes but the first, from the columns.
TRUTHS: dict[str, Callable[[Array], list[Array]]] = {
    "logistic": lambda x: [x[0] - 0.8 * x[1] + 0.5 * x[2] + 0.25 * x[3]],
    "rare": lambda x: [-3.3 + 0.9 * x[0] + 0.6 * x[1] - 0.4 * x[2]],
    "smooth": lambda x: [1.5 * np.sin(1.5 * x[0]) + 0.6 * x[1] ** 2 - 0.6 + 0.4 * x[2]],
    "stepped": lambda x: [2.0 * (x[0] > 0.3) - 1.5 * (x[1] < -0.5) + (x[2] > 0) - 0.8],
    "product": lambda x: [1.2 * x[0] * x[1] + 0.7 * x[2]],
    "conjunction": lambda x: [-1 + 2.5 * ((x[0] > 0) & (x[1] > 0)) + 0.5 * x[2]],
    "four classes": lambda x: [1.2 * x[0] + 0.4 * x[2], x[1] - 0.6 * x[0], 0.8 * x[2] - 0.5],
}
LOGISTIC = ("logistic", "rare")
# Each number of rows, with the tables drawn of that size.
SIZES = {150: 40, 600: 20, 2000: 10, 5000: 10}
FRESH_ROWS = 1000
NORMAL_QUANTILE = 1.645


def draw(truth: str, rows: int, random: np.random.Generator) -> tuple[Array, NDArray[np.int64], Array]:
    X = random.standard_normal((rows, 6))
    probabilities = softmax(np.column_stack([np.zeros(rows), *TRUTHS[truth](X.T)]), axis=1)
    return X, (probabilities.cumsum(axis=1) < random.random((rows, 1))).sum(axis=1), probabilities


def logistic_width(X: Array, y: NDArray[np.int64], fresh: Array) -> float:
    """The mean width of logistic regression's own 90% Wald interval for the probability."""
    model = LogisticRegression(C=1e6).fit(X, y)
    design, new = (np.column_stack([np.ones(len(rows)), rows]) for rows in (X, fresh))
    information = design.T @ (design * model.predict_proba(X).prod(axis=1, keepdims=True))
    reach = NORMAL_QUANTILE * np.sqrt((new * np.linalg.solve(information, new.T).T).sum(axis=1))
    scores = model.decision_function(fresh)
    return float(np.mean(expit(scores + reach) - expit(scores - reach)))


def measure(truth: str, rows: int, seed: int) -> dict[str, float]:
    random = np.random.default_rng([seed, rows])
    (X, y, _), (fresh, _, wanted) = draw(truth, rows, random), draw(truth, FRESH_ROWS, random)
    answer = irin.IrinClassifier(n_jobs=1).fit(X, y).infer(fresh)
    return {
        "held": 100 * float(np.mean((answer.lower <= wanted) & (wanted <= answer.upper))),
        "width": float(np.mean(answer.upper - answer.lower)),
        "peer": logistic_width(X, y, fresh) if truth in LOGISTIC else np.nan,
    }


def main() -> None:
    runs = pd.DataFrame(
        {"truth": truth, "rows": rows, **measure(truth, rows, seed)}
        for truth in TRUTHS
        for rows, tables in SIZES.items()
        for seed in range(tables)
    )
    means = runs.groupby(["truth", "rows"], sort=False).mean()
    held = means["held"].unstack(sort=False)
    held["mean"] = held.mean(axis=1)
    held.loc["mean"] = held.mean()
    print(
        datasets.markdown(held.rename_axis("held, %").rename(columns=str), dict.fromkeys(map(str, held), 0))
    )
    ratios = (means["width"] / means["peer"]).dropna().unstack(sort=False).rename(columns=str)
    print(f"\n{datasets.markdown(ratios.rename_axis('width over logistic'), dict.fromkeys(ratios, 2))}")


if __name__ == "__main__":
    main()
