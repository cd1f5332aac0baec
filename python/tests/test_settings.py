import numpy as np
import pytest

from irin import IrinClassifier
from irin.errors import SettingError


@pytest.mark.parametrize(
    ("method", "option", "value"),
    [
        ("compact", "detail", "short"),
        ("compact", "max_rules", 2),
        ("compact", "max_conditions", 1),
        ("compact", "monotone", {"bill_length_mm": {"Adelie": "rising"}}),
        ("compact", "class_weight", {"Adelie": 20}),
        ("published", "max_rules", np.int64(5)),
        ("published", "random_state", 1),
        ("published", "levels", 4),
        ("published", "placement", "quantiles"),
        ("published", "reference_values", {1: np.array([30, 45, 60])}),
        ("published", "width", 1),
        ("published", "rate", 0.5),
        ("published", "epochs", 0),
        ("published", "error_target", 10),
    ],
)
def test_each_option_changes_the_rules(penguins, method, option, value):
    usual = IrinClassifier(method).fit(*penguins)
    assert IrinClassifier(method, **{option: value}).fit(*penguins).rule_base_ != usual.rule_base_


@pytest.mark.parametrize(
    "options",
    [
        {"method": "forest"},
        {"method": None},
        {"detail": "long"},
        {"detail": 3},
        {"positive": "setosa"},
        {"max_rules": 0},
        {"max_rules": -1},
        {"max_rules": 2.5},
        {"max_rules": True},
        {"max_rules": 10**30},
        {"max_conditions": "3"},
        {"random_state": -1},
        {"n_jobs": 0},
        {"n_jobs": 10**6},
        {"n_jobs": "all"},
        {"class_weight": "heavy"},
        {"class_weight": {"Setosa": 2}},
        {"class_weight": {"setosa": -1}},
        {"monotone": [1, 0, 0, 0]},
        {"monotone": {"petal_width": "rising"}},
        {"monotone": {"petal_width": {"setosa": "up"}}},
        {"monotone": {"petal_width": {"setosa": "rising"}}, "method": "published"},
        {"placement": "middle", "method": "published"},
        {"width": np.nan, "method": "published"},
        {"reference_values": {"petal_width": "low"}, "method": "published"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(iris, options):
    with pytest.raises(SettingError, match=next(iter(options))):
        IrinClassifier(**options).fit(*iris)


def test_the_points_speak_of_the_rarer_label_unless_another_is_named(penguins):
    X, y = penguins[0], (penguins[1] == "Chinstrap").astype(int)
    rarer, named = (IrinClassifier(positive=label).fit(X, y) for label in (None, 0))
    assert (rarer.rule_base_.positive, named.rule_base_.positive) == ("1", "0")
    np.testing.assert_allclose(rarer.predict_proba(X), named.predict_proba(X), atol=0.05)


def test_another_methods_option_is_worth_a_warning(iris):
    with pytest.warns(UserWarning, match="levels: ignored unless method='published'"):
        IrinClassifier(levels=5).fit(*iris)
    with pytest.warns(UserWarning, match="detail, positive: ignored unless method='compact'") as caught:
        IrinClassifier("published", epochs=0, detail="short", positive="setosa").fit(*iris)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("make", [np.random.RandomState, np.random.default_rng])
def test_a_generator_supplies_the_seed(iris, make):
    a, b, c = (
        IrinClassifier("published", random_state=make(seed)).fit(*iris).rule_base_ for seed in (1, 1, 2)
    )
    assert a == b != c
