"""irin's speed through Python, beside its peers. All run on one thread, except in the part `threads`.

See datasets.py for the folder's layout. Models have their default settings and learn from the first split.
"""

import argparse
import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import accuracy
import numpy as np
from datasets import Dataset, load
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from timing import made_up, run_parts, seconds, show

import irin

BATCH = 10_000

Options = argparse.Namespace


def ebm_with(**settings: Any) -> Any:
    from interpret.glassbox import ExplainableBoostingClassifier

    return ExplainableBoostingClassifier(n_jobs=1, **settings)


class Trial:
    """A model of one data set, and a batch drawn from the rows that it has not seen."""

    def __init__(self, dataset: Dataset) -> None:
        self.frame, self.matrix, self.is_numeric = dataset.encoded()
        self.trained = next(dataset.splits())
        self.y = np.unique(dataset.y[self.trained], return_inverse=True)[1]
        self.drawn = np.random.default_rng(0).choice(np.flatnonzero(~self.trained), BATCH)
        self.model = irin.IrinClassifier(n_jobs=1).fit(self.rows(self.trained), self.y)

    def rows(self, chosen: NDArray[Any]) -> Any:
        """As irin takes them: categories stay categories, which needs a frame."""
        return self.matrix[chosen] if self.is_numeric else self.frame.iloc[chosen]

    def peers(self) -> Iterator[tuple[str, Callable[[Any], Any], NDArray[Any]]]:
        """Each peer's quickest documented call, and the batch already in the type that it likes best."""
        X, batch = self.matrix[self.trained], self.matrix[self.drawn]
        booster = accuracy.lightgbm().fit(X, self.y).booster_
        yield "LightGBM", partial(booster.predict, num_threads=1), batch
        booster = accuracy.xgboost().fit(X, self.y).get_booster()
        yield "XGBoost", partial(booster.inplace_predict, validate_features=False), batch.astype(np.float32)
        # A brief fit gives as many terms as the default one, and so the same time to predict.
        brief = ebm_with(outer_bags=1, max_rounds=2, smoothing_rounds=0, interaction_smoothing_rounds=0)
        yield "EBM", brief.fit(X, self.y).predict_proba, batch


def trials(options: Options) -> Iterator[tuple[str, Trial]]:
    return ((dataset.name, Trial(dataset)) for dataset in load(options.folder, options.sets))


def against_the_best(times: dict[str, float]) -> dict[str, float]:
    return times | {"ratio": min(time for name, time in times.items() if name != "irin") / times["irin"]}


def predict(options: Options) -> None:
    """Probabilities for a batch and for one row."""
    batches, singles = {}, {}
    for name, trial in trials(options):
        rows = trial.rows(trial.drawn)
        row = rows[:1] if trial.is_numeric else rows.iloc[0].to_dict()
        calls = {"irin": (trial.model.predict_proba, rows, row)}
        calls |= {peer: (call, batch, batch[:1]) for peer, call, batch in trial.peers()}
        batches[name] = against_the_best(
            {who: 1e9 * seconds(partial(call, batch), 0.1) / BATCH for who, (call, batch, _) in calls.items()}
        )
        singles[name] = against_the_best(
            {who: 1e6 * seconds(partial(call, one), 0.05) for who, (call, _, one) in calls.items()}
        )
    show("batch, ns a row", batches, mean=True)
    show("one row, µs", singles, mean=True)


def answers(options: Options) -> None:
    """Bounds and advice, beside plain probabilities."""
    figures = {}
    for name, trial in trials(options):
        model, exact = trial.model, trial.rows(trial.drawn[~np.isnan(trial.matrix[trial.drawn]).any(axis=1)])
        some = exact[: BATCH // 10]
        hidden = np.random.default_rng(0).random(some.shape) < 0.3
        holed = np.where(hidden, np.nan, some) if trial.is_numeric else some.mask(hidden)
        plain, full = (
            seconds(partial(call, exact)) / len(exact) for call in (model.predict_proba, model.infer)
        )
        figures[name] = {
            "plain, ns": 1e9 * plain,
            "full, ns": 1e9 * full,
            "full / plain": full / plain,
            "30% missing: full, µs": 1e6 * seconds(partial(model.infer, holed)) / len(holed),
            "advise, µs": 1e6 * seconds(partial(model.advise, holed)) / len(holed),
            "explain, ms": 1e3 * seconds(partial(model.explain, holed[:1])),
        }
    show("for each row", figures, mean=True)


def fitting(peer: str, make: Callable[[], Any], datasets: list[Dataset]) -> None:
    """The peer's table is encoded before its clock starts."""
    figures = {}
    for dataset in datasets:
        trained = next(dataset.splits())
        X, y = dataset.X[trained], dataset.y[trained]
        own = seconds(partial(irin.IrinClassifier(n_jobs=1).fit, X, y), 0.5)
        other = seconds(partial(make().fit, accuracy.encoder(peer).fit_transform(X), y), 0.5)
        figures[dataset.name] = against_the_best({"irin": 1e3 * own, peer: 1e3 * other})
    show("fit, ms", figures, mean=True)


def forest(options: Options) -> None:
    """Fitting, beside scikit-learn's random forest."""
    fitting("forest", accuracy.TREES["forest"], load(options.folder, options.sets))


def ebm(options: Options) -> None:
    """Fitting, beside EBM. That is slow, so the default is the three smallest sets of two classes."""
    datasets = load(options.folder, options.sets)
    if not options.sets:
        datasets = sorted((it for it in datasets if len(set(it.y)) == 2), key=lambda it: it.X.size)[:3]
    fitting("EBM", ebm_with, datasets)


def pieces(cases: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Five incomplete pieces of evidence on five grades for each case, and their weights."""
    random = np.random.default_rng(0)
    return random.dirichlet(np.ones(6), (cases, 5))[..., :5].copy(), random.dirichlet(np.ones(5))


def evidence(_: Options) -> None:
    """Combining five pieces, beside ertool, which has no batch call."""
    from ertool.er import er_algorithm

    batch, weights = pieces(BATCH)
    ours, theirs = (
        partial(irin.evidence.combine, batch[0], weights),
        partial(er_algorithm, weights, batch[0], 5, 5),
    )
    np.testing.assert_allclose(ours().beliefs, theirs()[:5], atol=1e-4)
    other = 1e9 * seconds(theirs, 1)
    times = {
        "one call": seconds(ours, 1),
        "a batch": seconds(partial(irin.evidence.combine, batch, weights, n_jobs=1), 1) / BATCH,
    }
    figures = {name: against_the_best({"irin": 1e9 * time, "ertool": other}) for name, time in times.items()}
    show("five pieces, ns a case", figures)


def threads(_: Options) -> None:
    """Two threads against one, on large work."""
    X, y = made_up(1_000_000)
    holed = np.where(np.random.default_rng(0).random((20_000, X.shape[1])) < 0.3, np.nan, X[:20_000])
    model, (batch, weights) = irin.IrinClassifier().fit(X[:20_000], y[:20_000]), pieces(1_000_000)
    works: dict[str, Callable[[int], object]] = {
        "fit, 100,000 rows": lambda jobs: irin.IrinClassifier(n_jobs=jobs).fit(X[:100_000], y[:100_000]),
        "fit, published, 5,000 rows": lambda jobs: irin.IrinClassifier(
            "published", n_jobs=jobs, epochs=10
        ).fit(X[:5000], y[:5000]),
        "probabilities, 1,000,000 rows": lambda jobs: model.set_params(n_jobs=jobs).predict_proba(X),
        "full answers, 1,000,000 rows": lambda jobs: model.set_params(n_jobs=jobs).infer(X),
        "advice, 20,000 rows": lambda jobs: model.set_params(n_jobs=jobs).advise(holed),
        "evidence, 1,000,000 cases": lambda jobs: irin.evidence.combine(batch, weights, n_jobs=jobs),
    }
    figures = {}
    for name, work in works.items():
        one, two = (1e3 * seconds(partial(work, jobs), 2) for jobs in (1, 2))
        figures[name] = {"one thread": one, "two": two, "ratio": one / two}
    show("ms", figures, mean=True)


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def million(_: Options) -> None:
    """One fit of a million rows by 20 attributes. Its peak memory includes the data, and needs Linux."""
    X, y = made_up(1_100_000)
    (X, new), (y, truth) = np.split(X, [1_000_000]), np.split(y, [1_000_000])
    models = {"irin": irin.IrinClassifier(n_jobs=1), "LightGBM": accuracy.lightgbm()}
    figures, size = {}, X.nbytes / 1e6
    for name, model in models.items():
        # This resets the peak.
        Path("/proc/self/clear_refs").write_text("5")
        before, time = megabytes("VmRSS"), seconds(partial(model.fit, X, y), 0)
        peak = size + megabytes("VmHWM") - before
        figures[name] = {"fit, s": time, "peak, MB": peak, "peak / data": peak / size}
        figures[name]["accuracy, %"] = 100 * model.score(new, truth)
    show("a million rows", figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", default=[], metavar="NAME")
    warnings.filterwarnings("ignore", module="interpret")
    with threadpool_limits(1):
        run_parts(parser, [predict, answers, forest, ebm, evidence, threads, million])
