import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import irin


@pytest.fixture
def model(iris):
    return irin.IrinClassifier().fit(*iris)


def test_the_full_answer_agrees_with_the_plain_one(penguins, method):
    X, y = penguins
    model = irin.IrinClassifier(method).fit(X, y)
    answer = model.infer(X)
    assert_array_equal(answer.probability, model.predict_proba(X))
    assert_array_equal(answer.prediction, model.predict(X))
    assert_allclose(answer.belief.sum(axis=1) + answer.ignorance, 1)
    assert (answer.lower <= answer.probability).all()
    assert (answer.probability <= answer.upper).all()
    assert (answer.possible[answer.settled].sum(axis=1) == 1).all()
    blank = X.select_dtypes("number").isna().all(axis=1).to_numpy()
    assert answer.flags["missing_input"][blank].all()


def test_exact_values_stay_within_the_bounds_of_their_intervals(model, iris):
    X = iris[0]
    answer, random = model.infer(irin.intervals(X - 0.3, X + 0.3)), np.random.default_rng(0)
    assert 0 < answer.settled.mean() < 1
    for _ in range(50):
        exact = X + random.uniform(-0.3, 0.3, X.shape)
        probability = model.predict_proba(exact)
        assert ((answer.lower <= probability) & (probability <= answer.upper)).all()
        assert (model.predict(exact) == answer.prediction)[answer.settled].all()


def test_a_value_far_out_of_range_is_flagged_and_not_settled(model, iris):
    for column in iris[0]:
        answer = model.infer(iris[0].head(1).assign(**{column: 1e6}))
        assert answer.flags["out_of_range"].tolist() == [True]
        assert answer.settled.tolist() == [False]


def test_every_form_of_error_costs_gives_the_least_expected_cost(model, iris):
    X, labels = iris[0], model.classes_
    matrix = 1 - np.eye(3)
    matrix[2] *= 20
    expected = labels[(model.predict_proba(X) @ matrix).argmin(axis=1)]
    [row, *_] = np.flatnonzero(expected != model.predict(X))
    for costs in (matrix, {labels[2]: 20}, {(labels[2], other): 20 for other in labels[:2]}):
        assert_array_equal(model.decide(X, costs), expected)
        assert_array_equal(model.infer(X, error_costs=costs).prediction, expected)
        assert model.explain(X, row, error_costs=costs).prediction == expected[row]


def test_an_explanation_is_the_commands_and_rebuilds_the_probability(model, iris, examples, command):
    explanation = model.explain(iris[0], row=70)
    shifts = pd.DataFrame(rule.shift for rule in explanation.rules).sum()
    assert_allclose(1 / 3 + shifts, model.predict_proba(iris[0])[70], atol=1e-12)
    model.save("model.toml")
    arguments = ("explain", "model.toml", examples / "iris.csv", "--row", 71)
    assert str(explanation) == command(*arguments)
    assert explanation == json.loads(command(*arguments, "--format", "json"))
    assert str(pickle.loads(pickle.dumps(explanation))) == str(explanation)


def test_gains_are_zero_where_exact_and_divided_by_costs(model, iris):
    X = iris[0].head(2).copy()
    X.iloc[0] = np.nan
    gain = model.advise(X)
    assert gain.shape == (2, 4)
    assert gain[0].max() > 0.1
    assert not gain[1].any()
    costs = pd.Series([1, 2, 4, 8], index=X.columns)
    for form in (costs.to_list(), costs.to_dict(), costs[::-1], dict(enumerate(costs))):
        assert_allclose(model.advise(X, form), gain / costs.to_numpy())
    best = X.columns[gain[0].argmax()]
    # A plan's gains are sampled, so it may take either of two that nearly tie.
    [planned] = model.plan(X, budget=1).plan.attributes
    assert gain[0, X.columns.get_loc(planned)] > 0.98 * gain[0].max()
    assert model.survey(X).attributes[0].attribute == best


def test_a_rule_base_answers_alone_and_with_utilities(examples):
    base = irin.RuleBase.load(examples / "pipeline.toml")
    answer = base.infer([[-3.0, -0.005]])
    assert answer.utility_lower[0] <= answer.utility[0] <= answer.utility_upper[0]
    assert answer.utility[0] == base.explain([[-3.0, -0.005]]).utility.expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model, X: model.explain(X, row=150), "150 rows"),
        (lambda model, X: model.advise(X, [1, 2]), r"shape \(4,\)"),
        (lambda model, X: model.advise(X, [1, 1, 0, 1]), "above 0"),
        (lambda model, X: model.advise(X, {"petal": 1}), "no attribute"),
        (lambda model, X: model.plan(X, budget=-1), "at least 0"),
        (lambda model, X: model.infer(X, error_costs={"rose": 2}), "no class"),
        (lambda model, X: model.infer(X, error_costs=np.ones((2, 2))), r"shape \(3, 3\)"),
        (lambda _, X: irin.IrinClassifier().infer(X), "not fitted"),
    ],
)
def test_bad_requests_are_value_errors(model, iris, call, message):
    with pytest.raises(ValueError, match=message):
        call(model, iris[0])
