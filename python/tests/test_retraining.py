import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV

import irin
from irin.errors import DataError, SettingError

EXPERT = """
format = 1
target = "wear"
classes = { sound = 0, worn = 10 }
attributes.temperature.levels = { Normal = 60, Hot = 100 }

# From the handbook.
[rules.cool]
if.temperature = "Normal"
then = { sound = 1 }

[rules.hot]
if.temperature = "Hot"
then = { worn = 1 }
locked = true
"""


@pytest.fixture
def expert():
    return irin.RuleBase.from_toml(EXPERT)


def test_a_new_base_keeps_locks_and_comments_and_the_old_is_untouched(expert):
    new = expert.retrain({"temperature": [60, 100]}, ["worn", "sound"], sample_weight=[9, 9])
    np.testing.assert_allclose(new.predict_proba([[60], [100]]), [[0.25, 0.75], [0, 1]], atol=1e-3)
    assert "# From the handbook." in new.to_toml()
    assert expert.to_toml() == EXPERT


def test_numbers_are_a_target_where_classes_have_utilities(expert):
    new = expert.retrain(np.full((5, 1), 60.0), np.full(5, 2.5), caution=0)
    np.testing.assert_allclose(new.predict_proba([[60]]), [[0.75, 0.25]], atol=1e-3)


def test_the_package_and_the_command_give_one_model(iris, method, examples, command):
    X, y = iris
    start = irin.IrinClassifier(method).fit(X[::3], y[::3]).rule_base_
    start.save("start.toml")
    command("train", examples / "iris.csv", "--from", "start.toml", "-o", "new.toml")
    assert start.retrain(X, y).rules == irin.RuleBase.load("new.toml").rules != start.rules


def test_an_estimator_starts_from_a_base_and_keeps_the_labels_type(iris):
    X, y = iris[0].to_numpy(), pd.factorize(iris[1])[0] + 5.0
    start = irin.IrinClassifier("published", epochs=0).fit(X[::5], y[::5]).rule_base_
    before = start.copy()
    search = GridSearchCV(irin.IrinClassifier(start=start), {"caution": [0.1, 1e6]}, scoring="neg_log_loss")
    model = search.fit(X, y).best_estimator_
    assert model.caution == 0.1
    assert model.predict(X).dtype == y.dtype
    assert model.score(X, y) > 0.9
    assert start == before != model.rule_base_


def test_classes_that_the_rows_lack_remain(expert):
    model = irin.IrinClassifier(start=expert).fit(pd.DataFrame({"temperature": [70]}), ["sound"])
    assert model.predict(pd.DataFrame({"temperature": [60, 100]})).tolist() == ["sound", "worn"]


def test_mistakes_are_named(expert):
    with pytest.raises(DataError, match="no class"):
        expert.retrain([[60]], ["wron"])
    with pytest.raises(ValueError, match="expected 1"):
        expert.retrain([[60]], ["worn", "worn"])
    with pytest.raises(SettingError, match="caution"):
        expert.retrain([[60]], ["worn"], caution=-1)
    with pytest.raises(SettingError, match="start must be"):
        irin.IrinClassifier(start="model.toml").fit([[60]], ["worn"])
    with pytest.raises(SettingError, match="monotone"):
        irin.IrinClassifier(start=expert, monotone={0: {"worn": "rising"}}).fit([[60]], ["worn"])
    with pytest.warns(UserWarning, match="max_rules: ignored"):
        irin.IrinClassifier(start=expert, max_rules=1).fit([[60]], ["worn"])
    with pytest.warns(UserWarning, match="caution: ignored"):
        irin.IrinClassifier("published", caution=1).fit([[60]], ["worn"])
