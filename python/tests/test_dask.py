"""A real cluster of two worker processes on loopback, against the result of this process alone."""

import os
import signal

import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_validate

import irin.dask
from irin.errors import DataError, SettingError


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def step(client, tmp_path):
    """For tasks to call. It kills the first worker to call it twice, which then has work to lose."""
    client.wait_for_workers(2)
    tester, workers = os.getpid(), set(client.run(os.getpid).values())

    def step():
        assert os.getpid() != tester
        visited = tmp_path / str(os.getpid())
        if visited.exists():
            try:
                with (tmp_path / "killed").open("x") as record:
                    record.write(str(os.getpid()))
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)
        visited.touch()

    yield step
    assert int((tmp_path / "killed").read_text()) in workers - set(client.run(os.getpid).values())


def test_scoring_parquet_survives_the_death_of_a_worker(penguins, step, tmp_path):
    X, y = penguins
    model = irin.IrinClassifier().fit(X, y)
    cases = X.sample(6000, replace=True, random_state=0, ignore_index=True).assign(case=range(6000))
    dd.from_pandas(cases, npartitions=4).to_parquet(tmp_path / "cases", partition_on=["island"])

    answers = irin.dask.predict(model, tmp_path / "cases", keep=["case"])
    answers.map_partitions(lambda rows: step() or rows, meta=answers._meta).to_parquet(tmp_path / "answers")

    written = pd.read_parquet(tmp_path / "answers").sort_values("case")
    assert written.columns.tolist() == ["case", "prediction", *(f"probability_{it}" for it in model.classes_)]
    assert written["prediction"].tolist() == model.predict(cases).tolist()
    np.testing.assert_array_equal(written.iloc[:, 2:], model.predict_proba(cases))


def accuracy_after(step):
    return lambda model, X, y: step() or model.score(X, y)


def test_cross_validation_survives_the_death_of_a_worker(penguins, step):
    alone = cross_validate(irin.IrinClassifier(), *penguins, return_estimator=True)
    with irin.dask.workers():
        shared = cross_validate(
            irin.IrinClassifier(), *penguins, return_estimator=True, scoring=accuracy_after(step)
        )
    assert shared["test_score"].tolist() == alone["test_score"].tolist()
    assert [it.rule_base_ for it in shared["estimator"]] == [it.rule_base_ for it in alone["estimator"]]


def test_a_search_survives_the_death_of_a_worker(penguins, client, step):
    search = GridSearchCV(irin.IrinClassifier(), {"max_rules": [2, 3, 6]}, cv=3)
    alone = search.fit(*penguins).cv_results_["mean_test_score"]
    with irin.dask.workers(client):
        search.set_params(scoring=accuracy_after(step)).fit(*penguins)
    assert search.cv_results_["mean_test_score"].tolist() == alone.tolist()


def test_a_workers_error_is_raised_here(iris, client):
    with irin.dask.workers(client), pytest.raises(SettingError, match="max_rules"):
        cross_validate(irin.IrinClassifier(max_rules=0), *iris, error_score="raise")


def test_labels_keep_their_type_and_later_edits_change_nothing(iris, client):
    X, y = iris[0], iris[1].factorize()[0]
    model = irin.IrinClassifier().fit(X, y)
    answers, expected = irin.dask.predict(model, dd.from_pandas(X, npartitions=3)), model.predict(X)
    model.rule_base_.add_rule({}, {0: 1}, weight=0.999999)
    assert answers.compute()["prediction"].tolist() == expected.tolist() != model.predict(X).tolist()


def test_a_wrong_column_is_refused_before_any_work(examples):
    base = irin.RuleBase.load(examples / "pipeline.toml")
    frame = dd.from_pandas(pd.DataFrame({name: [0.0] for name in [*base.attributes, "prediction"]}))
    with pytest.raises(DataError, match="which a rule uses"):
        irin.dask.predict(base, frame[["prediction"]])
    with pytest.raises(DataError, match="no column 'case' to keep"):
        irin.dask.predict(base, frame, keep=["case"])
    with pytest.raises(DataError, match="'prediction' cannot be kept"):
        irin.dask.predict(base, frame, keep=["prediction"])
