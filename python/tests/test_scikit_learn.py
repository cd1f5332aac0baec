import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from irin import IrinClassifier


def expected_failures(estimator):
    reason = "repeating a row adds evidence and chances of being sampled, and weighting it does not"
    return (
        {"check_sample_weight_equivalence_on_dense_data": reason} if estimator.method == "published" else {}
    )


@parametrize_with_checks(
    [IrinClassifier(), IrinClassifier(method="published")],
    expected_failed_checks=expected_failures,
    xfail_strict=False,
)
@pytest.mark.filterwarnings("default")
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_clone_keeps_the_options_and_forgets_the_fit(penguins, method):
    X, y = penguins
    model = IrinClassifier(method, max_rules=7, class_weight={"Adelie": 2}).fit(X, y)
    twin = clone(model)
    assert twin.get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        twin.predict(X)
    assert twin.fit(X, y).rule_base_ == model.rule_base_


def test_cross_validation(penguins, method):
    assert cross_val_score(IrinClassifier(method), *penguins, cv=3, error_score="raise").mean() > 0.9


def test_a_pipeline_passes_categories_and_missing_cells_through(penguins, method):
    X, y = penguins
    scale = ColumnTransformer(
        [("scale", StandardScaler(), X.select_dtypes("number").columns)], remainder="passthrough"
    )
    for output in ("default", "pandas"):
        assert (
            make_pipeline(scale.set_output(transform=output), IrinClassifier(method)).fit(X, y).score(X, y)
            > 0.9
        )


def test_grid_search_in_worker_processes(penguins, scratch):
    grid = {"method": ["compact", "published"], "max_rules": [2, 12]}
    here, there = (
        GridSearchCV(IrinClassifier(), grid, cv=2, n_jobs=jobs, error_score="raise").fit(*penguins)
        for jobs in (1, 2)
    )
    assert there.best_params_["max_rules"] == 12
    assert_array_equal(here.cv_results_["mean_test_score"], there.cv_results_["mean_test_score"])


def test_calibration(penguins, method):
    X, y = penguins
    calibrated = CalibratedClassifierCV(IrinClassifier(method), cv=2).fit(X, y)
    assert_allclose(calibrated.predict_proba(X).sum(axis=1), 1)
    assert calibrated.score(X, y) > 0.9


def test_a_pickle_changes_no_bit(penguins, method):
    X, y = penguins
    model = IrinClassifier(method).fit(X, y)
    twin = pickle.loads(pickle.dumps(model))
    assert twin.rule_base_ == model.rule_base_
    assert_array_equal(twin.predict_proba(X), model.predict_proba(X))
    assert_array_equal(twin.predict(X), model.predict(X))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_row_of_weight_zero_changes_nothing(penguins, method, class_weight):
    X, y = penguins
    weights = np.random.default_rng(0).integers(0, 3, len(X))
    counted = weights > 0
    # Not even with a class, a category and a number of its own.
    X, y = X.assign(sex=X["sex"].where(counted, "other")), y.where(counted, "Emperor")
    X.loc[~counted, X.select_dtypes("float").columns] = 1e6
    model = IrinClassifier(method, class_weight=class_weight)
    padded = clone(model).fit(X, y, sample_weight=weights)
    model.fit(X[counted], y[counted], sample_weight=weights[counted])
    assert padded.rule_base_ == model.rule_base_
    assert_array_equal(padded.classes_, model.classes_)


def test_class_weights_are_row_weights(iris, method):
    X, y = iris[0][:120], iris[1][:120]
    by_class = IrinClassifier(method, class_weight="balanced").fit(X, y)
    by_row = IrinClassifier(method).fit(X, y, sample_weight=40 / y.map(y.value_counts()))
    assert by_class.rule_base_ == by_row.rule_base_ != IrinClassifier(method).fit(X, y).rule_base_
