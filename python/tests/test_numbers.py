import io
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import irin
from irin import IrinClassifier, IrinRegressor, RuleBase
from irin.errors import CellError, DataError, ModelError, SettingError


def generated(rows, seed=0):
    """Inputs, outcomes and their true means. The noise is four times as large at one site."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.uniform(size=(rows, 4)).round(3), columns=list("abcd"))
    X["site"] = random.choice(["calm", "rough"], rows)
    mean = 10 + 8 * X["a"] - 5 * X["b"] + 3 * X["c"]
    return X, (mean + random.normal(0, np.where(X["site"] == "calm", 0.25, 1))).rename("load"), mean


@pytest.fixture(scope="module")
def model():
    return IrinRegressor().fit(*generated(600)[:2])


@parametrize_with_checks([IrinRegressor()])
@pytest.mark.filterwarnings("default")
def test_estimator_checks(estimator, check):
    check(estimator)


def test_estimates_intervals_and_chances_fit_the_truth(model):
    X, y, mean = generated(4000, seed=1)
    assert root_mean_squared_error(mean, model.predict(X)) < 0.25
    for coverage in (0.5, 0.9):
        lower, upper = model.predict_interval(X, coverage)
        assert y.between(lower, upper).groupby(X["site"]).mean().tolist() == pytest.approx(
            [coverage] * 2, abs=0.07
        )
    widths = pd.Series(upper - lower).groupby(X["site"]).mean()
    assert widths["rough"] > 2.5 * widths["calm"]
    assert model.predict_above(X, 14).mean() == pytest.approx((y > 14).mean(), abs=0.02)
    assert model.predict_above(X[:1], upper[0]) == pytest.approx(0.05)


@pytest.mark.parametrize("hidden", [["a"], ["a", "b", "c"]])
def test_intervals_keep_their_coverage_where_inputs_are_missing(model, hidden):
    X, y, _ = generated(4000, seed=1)
    assert 0.85 < y.between(*model.predict_interval(X.assign(**dict.fromkeys(hidden, np.nan)))).mean() < 0.96


def test_bounds_hold_every_exact_value_of_an_imprecise_input(model):
    case = {"b": 0.5, "c": 0.5, "d": 0.5, "site": "calm"}
    answer = model.infer(case | {"a": (0.2, 0.7)})
    exact = model.predict([case | {"a": a} for a in np.linspace(0.2, 0.7, 51)])
    assert answer.lower <= exact.min() < answer.prediction < exact.max() <= answer.upper
    assert answer.chance_above is None
    assert list(model.infer(case | {"a": 50}).unfamiliar) == ["a"]


def test_explanations_and_advice(model):
    case = {"a": None, "b": None, "c": 0.9, "d": None, "site": "calm"}
    explained = model.explain(case, limit=12)
    assert sum(rule.adds for rule in explained.rules) == pytest.approx(explained.total)
    assert explained.typical_total + sum(it.points for it in explained.departures) == pytest.approx(
        explained.total
    )
    assert [explained.prediction, explained.chance_above] == pytest.approx(
        [*model.predict(case), *model.predict_above(case, 12)]
    )
    for limit in (None, 12):
        [(a, b, c, d, site)] = model.advise(case, limit=limit)
        assert a > b > c == d == site == 0
    assert model.plan(case, budget=2, costs={"a": 3}).plan.attributes == ["b"]
    assert model.survey(case).attributes[0].attribute == "a"
    assert str(model.rule_base_.explain(case, limit=12)) == str(explained)


def test_the_command_and_the_package_agree(model, command):
    X, y, _ = generated(600)
    X.assign(load=y).to_csv("t.csv", index=False)
    command("train", "t.csv", "-o", "m.toml")
    loaded = IrinRegressor.load("m.toml")
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_interval(X), model.predict_interval(X))

    X, y, _ = generated(300, seed=2)
    X.assign(load=y).to_csv("new.csv", index=False)
    written, answer = (
        pd.read_csv(io.StringIO(command("predict", "m.toml", "new.csv", "--limit", 12))),
        model.infer(X, limit=12),
    )
    for field in ("prediction", "lower", "upper", "interval_lower", "interval_upper", "chance_above"):
        assert_allclose(written[field], getattr(answer, field), atol=1e-12)
    scores = json.loads(command("evaluate", "new.csv", "--model", "m.toml", "--format", "json"))
    for name, score in [
        ("r2", r2_score),
        ("root_mean_squared_error", root_mean_squared_error),
        ("mean_absolute_error", mean_absolute_error),
    ]:
        assert scores[name] == pytest.approx(score(y, answer.prediction))
        draws = np.random.default_rng(0).integers(300, size=(400, 300))
        ends = np.quantile([score(y.to_numpy()[it], answer.prediction[it]) for it in draws], [0.025, 0.975])
        assert scores["intervals"][name] == pytest.approx(ends, abs=0.2 * np.ptp(ends))


def test_outcomes_behind_a_limit_are_learned_in_any_form():
    X, y, mean = generated(400)
    limit = round(y.quantile(0.4), 2)
    y, is_hidden = y.round(2), y < limit
    lower, upper = y.mask(is_hidden, -np.inf), y.mask(is_hidden, limit)
    text = y.astype(str).mask(is_hidden, f"<{limit}")
    forms = [
        text,
        pl.Series(text.tolist()),
        text.to_numpy(str),
        list(zip(lower, upper, strict=True)),
        pd.arrays.IntervalArray.from_arrays(lower, upper, closed="both"),
        pa.array([{"lower": a, "upper": b} for a, b in zip(lower, upper, strict=True)]),
    ]
    first, *others = (IrinRegressor().fit(X, form).predict(X) for form in forms)
    for other in others:
        assert_array_equal(other, first)
    substituted = IrinRegressor().fit(X, upper).predict(X)
    assert root_mean_squared_error(mean, first) < root_mean_squared_error(mean, substituted) / 2
    assert cross_val_score(IrinRegressor(), X, text, cv=2, error_score="raise").min() > 0.8


@pytest.mark.parametrize(
    ("cell", "problem"), [(None, "missing"), (np.inf, "infinity"), ("high", "IrinClassifier"), ((5, 3), "")]
)
def test_a_bad_outcome_is_refused_with_its_row(cell, problem):
    X, y, _ = generated(20)
    with pytest.raises(CellError, match=problem or None) as caught:
        IrinRegressor().fit(X, [*y[:7], cell, *y[8:]])
    assert caught.value.row == 7


def test_a_trend_holds_even_against_the_data():
    X, y, _ = generated(300)
    model = IrinRegressor(monotone={"a": "rising", "b": "rising"}).fit(X, y)
    along = {
        name: np.diff(model.predict(X.iloc[[0] * 50].assign(**{name: np.linspace(0, 1, 50)})))
        for name in "ab"
    }
    assert along["a"].sum() > 6
    assert min(along["a"].min(), along["b"].min()) >= 0


def test_weights_and_groups_count():
    X, y, mean = generated(300)
    spoiled = y.where(y.index >= 100, 40 - y)
    model = IrinRegressor().fit(X, spoiled, sample_weight=y.index >= 100, groups=y.index // 5)
    assert root_mean_squared_error(mean, model.predict(X)) < 0.4
    assert model.validation_.groups == 40


def test_an_edit_makes_intervals_stale_until_new_rows_score_it(model):
    X, y, _ = generated(1000, seed=3)
    base = model.rule_base_.copy()
    base.remove_rule(next(id for id, rule in base.rules.items() if "a" in rule.conditions))
    with pytest.warns(UserWarning, match="may cover less"):
        assert y.between(*base.predict_interval(X)).mean() < 0.7
    base = base.validate(*generated(1000, seed=4)[:2])
    assert y.between(*base.predict_interval(X)).mean() == pytest.approx(0.9, abs=0.04)


def test_retraining_follows_a_shift(model):
    X, y, mean = generated(400, seed=5)
    retrained = IrinRegressor(start=model.rule_base_).fit(X, y + 3)
    assert retrained.rule_base_.rules.keys() == model.rule_base_.rules.keys()
    assert np.mean(retrained.predict(X) - mean) == pytest.approx(3, abs=0.3)


def test_growing_keeps_and_judges_given_rules():
    start = RuleBase.from_toml("""
        format = 2
        target = "load"
        activation = "points"
        outcome.kind = "number"
        attributes = { a = {}, b = {} }
        rules.right = { if.a = { from = 0, fully_from = 1 }, then = { load = 8 }, locked = true }
        rules.wrong = { if.b = { from = 0, fully_from = 1 }, then = { load = 5 } }
    """)
    X, y, mean = generated(500)
    model = IrinRegressor(start=start, grow=True).fit(X, y)
    assert {id: it.verdict for id, it in model.verdicts_.items()} == {
        "right": "supported",
        "wrong": "contradicted",
    }
    assert model.verdicts_["wrong"].text.startswith("The data contradicts it")
    assert model.rule_base_.rules["right"].points == {"load": 8}
    assert any("c" in rule.conditions for rule in model.rule_base_.rules.values())
    assert list(model.feature_names_in_) == list(X)
    assert np.corrcoef(model.predict(X), mean)[0, 1] > 0.8


def test_each_estimator_refuses_the_other_kind_of_model(model, diabetes, examples):
    with pytest.raises(ModelError, match="IrinRegressor"):
        IrinClassifier.from_rule_base(model.rule_base_)
    with pytest.raises(ModelError, match="IrinClassifier"):
        IrinRegressor.from_rule_base(diabetes)
    X = generated(5)[0]
    with pytest.raises(DataError, match="predicts a number"):
        model.rule_base_.predict_proba(X)
    with pytest.raises(SettingError, match="coverage"):
        model.predict_interval(X, 90)
    leaks = IrinRegressor.load(examples / "pipeline.toml")
    case = dict.fromkeys(leaks.rule_base_.attributes, -0.001)
    assert leaks.predict(case) == leaks.rule_base_.predict_utility(case).expected


def test_dask_and_chains_give_the_same_numbers(model):
    dd = pytest.importorskip("dask.dataframe")
    from irin.dask import predict

    X = generated(200, seed=6)[0]
    answers = predict(model, dd.from_pandas(X, 3), keep=["site"], coverage=0.8).compute()
    assert list(answers) == ["site", "prediction", "interval_lower", "interval_upper"]
    assert_array_equal(answers.iloc[:, 1:].T, [model.predict(X), *model.predict_interval(X, 0.8)])
    stage = irin.Chain([model.rule_base_]).infer(X)["load"]
    assert_allclose(stage.utility, [model.predict(X), *model.predict_interval(X)])
