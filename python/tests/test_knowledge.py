"""Knowledge about columns, and rules that are stated by their effect or their rate."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

import irin
from irin.errors import DataError, ModelError, SettingError

STAGES = ["none", "mild", "severe"]


@pytest.fixture
def clinic():
    rng = np.random.default_rng(0)
    age, stage, low, swing = (rng.integers(*ends, 600) for ends in [(20, 90), (0, 3), (30, 40), (0, 7)])
    X = pd.DataFrame(
        {
            "age": age.astype(float),
            "temperature": pd.arrays.IntervalArray.from_arrays(low, low + swing),
            "stage": pd.Categorical.from_codes(stage, STAGES, ordered=True),
        }
    )
    risk = 1 / (1 + np.exp(7 - 0.04 * age - stage - 0.6 * swing))
    return X, np.where(rng.random(600) < risk, "died", "alive")


def test_knowledge_is_kept_in_the_model(clinic):
    X, y = clinic
    model = irin.IrinClassifier(
        monotone={"stage": {"died": "rising"}},
        terms={"age": {"old": {"from": 40, "fully_from": 80}}},
        possible={0: (0, None)},
        spreads=["temperature"],
    ).fit(X, y)
    page = str(pickle.loads(pickle.dumps(model)))
    for line in ["none < mild < severe", "never falls", "old (rising from 40 to 80)", "width of temperature"]:
        assert line in page
    with pytest.raises(DataError, match="-3 is not possible"):
        model.predict(X.assign(age=-3.0))
    with pytest.raises(ModelError, match="may only rise"):
        model.rule_base_.add_rule({"stage": "severe"}, points={"died": -90})
    model.rule_base_.forget("stage", "trend")
    model.rule_base_.add_rule({"stage": "severe"}, points={"died": -90})


def test_a_spread_stays_one_column(clinic):
    X, y = clinic
    model = irin.IrinClassifier(spreads=True).fit(X, y)
    assert model.feature_names_in_.tolist() == model.rule_base_.attributes == list(X)
    assert model.feature_importances_.shape == (3,)
    assert model.feature_importances_[1] > 0.3
    by_name = model.predict_proba(X)
    assert np.array_equal(model.rule_base_.predict_proba(X.to_numpy()), by_name)
    assert np.array_equal(model.rule_base_.retrain(X, y, epochs=0).predict_proba(X), by_name)
    gains = model.advise({"age": 50.0, "temperature": None, "stage": "mild"})
    assert gains.shape == (1, 3)
    assert gains[0, 1] > 0
    with pytest.raises(DataError, match="no column 'temperature'"):
        model.predict(X.drop(columns="temperature"))


def test_the_published_method_passes_over_a_categoricals_order(clinic):
    X, y = clinic
    assert "in the order" not in str(irin.IrinClassifier("published", epochs=1).fit(X, y))
    with pytest.raises(SettingError, match="ordered"):
        irin.IrinClassifier("published", ordered={"stage": STAGES}).fit(X, y)


@pytest.mark.parametrize(
    "options",
    [{"ordered": {"stage": "abc"}}, {"possible": {"age": 3}}, {"terms": {"age": 5}}, {"spreads": "age"}],
    ids=str,
)
def test_a_malformed_fact_names_its_option(clinic, options):
    with pytest.raises(SettingError, match=next(iter(options))):
        irin.IrinClassifier(**options).fit(*clinic)


def test_effects_and_rates(clinic):
    X, y = clinic
    model = irin.IrinClassifier().fit(X, y)
    base, old = model.rule_base_, X.age >= 80
    rule = base.add_rule({"age": "at least 80"}, effect={"died": "doubles the odds"})
    assert base.rules[rule].points == {"died": 10}
    assert "the probability of died goes from" in base.last_edit
    answer = base.set_rate(rule, {"died": "about 80%"}, X)
    assert model.predict_proba(X[old])[:, 1].mean() == pytest.approx(0.8, abs=0.01)
    assert answer.startswith(f"In the {old.sum()} rows that {rule} matches")
    assert base.rules[rule].rate == ("died", 0.8)
    with pytest.raises(ModelError, match="not an effect"):
        base.set_effect(rule, "makes it worse")


@pytest.fixture
def falling():
    """The chance of the label 1 falls as x rises, and that of 2 rises."""
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (300, 1))
    return X, np.where(rng.random(300) < 1 / (1 + np.exp(4 * X[:, 0])), 1, 2)


@pytest.mark.parametrize("trends", [{1: "falling"}, {2: "rising"}, {1: "falling", 2: "rising"}], ids=str)
def test_a_trend_keeps_its_class_when_labels_are_recoded(falling, trends):
    X, y = falling
    model = irin.IrinClassifier(monotone={0: trends})
    # On the wrong class the trend would go against the data, and leave the answer flat.
    answers = [cross_val_predict(model, X, y, method="predict_proba"), model.fit(X, y).predict_proba(X)]
    ensembles = [VotingClassifier([("irin", model)], voting="soft"), StackingClassifier([("irin", model)])]
    answers += [
        it.fit(X, y).predict_proba(X) for it in [*ensembles, BaggingClassifier(model, 2, random_state=0)]
    ]
    assert all(np.corrcoef(X[:, 0], answer[:, 0])[0, 1] < -0.9 for answer in answers)
    assert (cross_val_predict(model, X, y) == y).mean() > 0.75


def test_a_trend_is_refused_where_the_labels_cannot_be_traced(falling):
    def predict(trends):
        model = irin.IrinClassifier(monotone={0: trends})
        return cross_val_predict(model, *falling, method="predict_proba", cv=2, n_jobs=2)

    with pytest.raises(SettingError, match="recoded"):
        predict({1: "falling"})
    assert np.corrcoef(falling[0][:, 0], predict({1: "falling", 2: "rising"})[:, 0])[0, 1] < -0.9
    with pytest.raises(SettingError, match="one-against-others"):
        OneVsRestClassifier(irin.IrinClassifier(monotone={0: {1: "falling"}})).fit(*falling)
