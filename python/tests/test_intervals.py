import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_score

from irin import IrinClassifier, intervals
from irin.errors import CellError, DataError


@pytest.fixture
def ends(iris):
    """With one open end of each kind, and one missing cell."""
    lower, upper = iris[0] - 0.25, iris[0] + 0.125
    lower.iloc[[0, 2], 2:], upper.iloc[[1, 2], 2:] = np.nan, np.nan
    return lower, upper


def pairs(lower, upper):
    return {name: list(zip(lower[name], upper[name], strict=True)) for name in lower}


FORMS = {
    "pandas": intervals,
    "columns in another order": lambda lower, upper: intervals(lower, upper.iloc[:, ::-1]),
    "columns of other names": lambda lower, upper: intervals(lower, upper.add_suffix("_max")),
    "an array of upper ends": lambda lower, upper: intervals(lower, upper.to_numpy()),
    "Interval objects": lambda *ends: intervals(*ends).astype(object),
    "polars": lambda *ends: intervals(*map(pl.from_pandas, ends)),
    "arrow": lambda *ends: intervals(*map(pa.Table.from_pandas, ends)),
    "dicts": lambda *ends: intervals(*(end.to_dict("list") for end in ends)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_equals_pairs_of_ends(ends, iris, form):
    model, X = IrinClassifier().fit(pairs(*ends), iris[1]), FORMS[form](*ends)
    assert IrinClassifier().fit(X, iris[1]).rule_base_ == model.rule_base_
    # Whole columns of intervals are matched by vector code, which rounds differently.
    np.testing.assert_allclose(model.predict_proba(X), model.predict_proba(pairs(*ends)), rtol=0, atol=1e-14)


def test_arrays_and_frames_cross_validate_alike(ends, iris, method):
    forms = (pd.DataFrame, pd.DataFrame.to_numpy, pl.from_pandas)
    scores = [
        cross_val_score(IrinClassifier(method), intervals(*map(form, ends)), iris[1], cv=2) for form in forms
    ]
    assert scores[0].mean() > 0.85
    assert_array_equal(scores[1:], scores[:2])


def test_a_point_is_a_number_and_width_matters(iris):
    X, y = iris[0].to_numpy(), iris[1]
    model = IrinClassifier().fit(X, y)
    assert_allclose(model.predict_proba(intervals(X, X)), model.predict_proba(X), rtol=1e-12)
    assert (
        model.predict_proba(intervals(X - 2, X + 2)).max(axis=1).mean()
        < model.predict_proba(X).max(axis=1).mean()
    )


def test_categories_pass_through(penguins):
    X, y = penguins
    upper = X.assign(body_mass_g=X["body_mass_g"] + 50)
    table = intervals(X, upper)
    assert table["island"].equals(X["island"])
    assert table["body_mass_g"][0] == pd.Interval(3750, 3800, closed="both")
    assert IrinClassifier().fit(table, y).score(table, y) > 0.9
    with pytest.raises(DataError, match="'sex' does not hold numbers"):
        intervals(X, upper.assign(sex="male"))


def test_ends_that_do_not_pair_up_are_refused(ends):
    lower, upper = ends
    with pytest.raises(CellError, match=r"row 0 .*'sepal_length'.*lower end"):
        intervals(upper, lower)
    with pytest.raises(DataError, match="shape"):
        intervals(lower.to_numpy(), upper.to_numpy()[1:])
    with pytest.raises(DataError, match="index"):
        intervals(lower, upper[::-1])
    with pytest.raises(DataError, match="differ in their columns"):
        intervals(lower, upper.iloc[:, ::-1].rename(columns={"sepal_length": "other"}))
