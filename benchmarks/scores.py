"""Measures the saved score, prediction sets, flags on ordinary rows, and the scores of noise.

    python benchmarks/scores.py FOLDER [STUDY ...]

FOLDER is laid out as `datasets.py` describes. Every model has the default settings and one thread.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from datasets import SUITES, Dataset, load, markdown
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

import irin

COVERAGE = 0.9
NOISE_TABLES = 20

Figures = dict[str, float]


def refits(data: Dataset) -> Iterator[tuple[irin.IrinClassifier, NDArray[np.bool_]]]:
    """For each of the first five folds, a model that has not seen it, and its rows."""
    for trained in data.splits(repeats=1):
        yield irin.IrinClassifier(n_jobs=1).fit(data.X[trained], data.y[trained]), ~trained


def saved(data: Dataset) -> Figures:
    """The saved accuracy against an outer cross-validation's, and how many of that one's rows are flagged."""
    own = irin.IrinClassifier(n_jobs=1).fit(data.X, data.y).validation_
    right = flagged = 0
    for model, tested in refits(data):
        answer = model.infer(data.X[tested])
        right += (answer.prediction == data.y[tested]).sum()
        flagged += answer.flags["out_of_range"].sum()
    outer = right / len(data.y)
    return {
        "saved": 100 * own.accuracy,
        "outer": 100 * outer,
        "difference": 100 * (own.accuracy - outer),
        "its size": 100 * abs(own.accuracy - outer),
        "out of range": 100 * flagged / len(data.y),
    }


def sets(data: Dataset) -> Figures:
    """Sets overall and by class, and MAPIE's cross-conformal ones around a forest."""
    from mapie.classification import CrossConformalClassifier

    classes, codes = np.unique(data.y, return_inverse=True)
    actual, numbers = data.y[:, None] == classes, pd.get_dummies(data.X).to_numpy(float)
    overall, by_class, peer = (np.zeros_like(actual) for _ in range(3))
    for model, tested in refits(data):
        overall[tested] = model.predict_set(data.X[tested], COVERAGE)
        by_class[tested] = model.predict_set(data.X[tested], COVERAGE, by_class=True)
        forest = CrossConformalClassifier(RandomForestClassifier(random_state=0), COVERAGE, random_state=0)
        peer[tested] = forest.fit_conformalize(numbers[~tested], codes[~tested]).predict_set(numbers[tested])[
            1
        ][..., 0]
    rarest = actual.sum(axis=0).argmin()
    return {
        "coverage": 100 * overall[actual].mean(),
        "size": overall.sum(axis=1).mean(),
        "empty": 100 * (~overall.any(axis=1)).mean(),
        "MAPIE's coverage": 100 * peer[actual].mean(),
        "MAPIE's size": peer.sum(axis=1).mean(),
        "rarest": 100 * overall[actual[:, rarest], rarest].mean(),
        "rarest, by class": 100 * by_class[actual[:, rarest], rarest].mean(),
        "size, by class": by_class.sum(axis=1).mean(),
    }


def noise_tables(seed: int) -> Iterator[tuple[str, pd.DataFrame, list[str]]]:
    """Tables of 100 cases whose two classes are drawn at random, each with its name and options."""
    rng = np.random.default_rng(seed)
    cases = pd.DataFrame(rng.normal(size=(100, 8)).round(3)).add_prefix("x")
    cases["y"] = rng.permutation(np.arange(100) % 2)
    thrice = pd.concat([cases] * 3)
    visits = thrice + np.c_[rng.normal(0, 0.01, (300, 8)), np.zeros(300)].round(4)
    visits.insert(0, "patient_id", visits.index + 1)
    yield "listed once", cases, []
    yield "listed three times", thrice, []
    yield "yes-or-no columns, listed three times", (thrice > 0).astype(int), []
    yield "three visits of each patient", visits, []
    yield "the same, with --no-groups", visits, ["--no-groups"]


def noise() -> pd.DataFrame:
    def run(command: str, table: pd.DataFrame, options: list[str]) -> str:
        line = [sys.executable, "-m", "irin", command, "-", "--threads=1", *options]
        return subprocess.run(
            line, input=table.to_csv(index=False), capture_output=True, text=True, check=True
        ).stdout

    rows = []
    with TemporaryDirectory() as folder:
        model = f"{folder}/model.toml"
        for name, table, options in (it for seed in range(NOISE_TABLES) for it in noise_tables(seed)):
            run("train", table, [*options, "-o", model])
            outer = json.loads(run("evaluate", table, [*options, "--format=json"]))["accuracy"]
            own = irin.RuleBase.load(model).validation.accuracy
            rows.append({"noise": name, "saved": 100 * own, "evaluate": 100 * outer})
    return pd.DataFrame(rows).groupby("noise", sort=False).mean()


def main() -> None:
    studies = {"saved": (saved, (*SUITES, "field")), "sets": (sets, ("field",))}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("studies", nargs="*", default=[*studies, "noise"], help="any of saved, sets, noise")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies).difference(studies, ["noise"]):
        parser.error(f"there is no study {unknown.pop()!r}")
    for name in arguments.studies:
        if name == "noise":
            table = noise()
        else:
            study, suites = studies[name]
            table = pd.DataFrame({it.name: study(it) for it in load(arguments.folder, suites=suites)}).T
            table.loc["mean"] = table.mean()
        print(f"\n{markdown(table.rename_axis(name), 2)}", flush=True)


if __name__ == "__main__":
    main()
