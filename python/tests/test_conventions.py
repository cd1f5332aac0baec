"""A model file means the same to Python as to the command, and to scikit-learn whatever its order."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_predict

from irin import Chain, IrinClassifier, RuleBase
from irin.errors import DataError, ModelError

UNSORTED = """
format = 1
classes = ["z", "a", "m"]
attributes.u.levels = { Low = 0, Mid = 5, High = 10 }
rules.low = { if.u = "Low", then = { z = 0.8, a = 0.1 } }
rules.mid = { if.u = "Mid", then = { a = 0.8, m = 0.1 } }
rules.high = { if.u = "High", then = { m = 0.8, z = 0.1 } }
"""
X, y = pd.DataFrame({"u": [0.5, 5.0, 9.5] * 10}), np.array(["z", "a", "m"] * 10)


def test_classes_are_sorted_and_every_result_follows_them(scratch):
    base = RuleBase.from_toml(UNSORTED)
    model = IrinClassifier.from_rule_base(base)
    assert model.classes_.tolist() == ["a", "m", "z"]
    assert model.predict(X).tolist() == model.infer(X).prediction.tolist() == y.tolist()
    assert get_scorer("roc_auc_ovr")(model, X, y) == 1
    for field in ("probability", "belief", "lower", "upper", "possible"):
        assert (getattr(model.infer(X), field) == getattr(base.infer(X), field)[:, [1, 2, 0]]).all()
    missing_a_is_dear = [[0, 99, 99], [1, 0, 1], [1, 1, 0]]
    assert model.decide(X[:2], missing_a_is_dear).tolist() == ["a", "a"]
    model.save("model.toml")
    assert RuleBase.load("model.toml").classes == ["z", "a", "m"]
    model.rule_base_ = RuleBase.from_toml(UNSORTED.replace('"z", "a", "m"', '"m", "z", "a"'))
    assert get_scorer("roc_auc_ovr")(model, X, y) == 1
    model.rule_base_ = RuleBase.from_toml(UNSORTED.replace('"m"]', '"m", "q"]'))
    with pytest.raises(ModelError, match="from_rule_base"):
        model.predict(X)


def test_an_unsorted_start_works_inside_scikit_learn():
    model = IrinClassifier(start=RuleBase.from_toml(UNSORTED))
    assert get_scorer("roc_auc_ovr")(model.fit(X, y), X, y) == 1
    assert CalibratedClassifierCV(model, cv=2).fit(X, y).score(X, y) == 1
    with pytest.warns(UserWarning, match="sorted classes"):
        probabilities = cross_val_predict(model, X, y, cv=2, method="predict_proba")
    assert (np.unique(y)[probabilities.argmax(axis=1)] == y).all()


@pytest.mark.parametrize(
    ("header", "cells", "options"),
    [
        ("g", ["1", "2", "-999", "8", "9"], ["--missing=-999"]),
        ("g", ["1", "2", "ND", "8", "9"], ["--missing", "ND"]),
        ("g", ["1%", "2%", "3%", "8%", "9%"], []),
        ("g", ["01", "01", "02", "02", "03"], ["--categorical", "g"]),
        ("g", ["Yes", "yes", "No", "No", "NO"], []),
        ("g", ["TRUE", "TRUE", "FALSE", "FALSE", "FALSE"], []),
        ("lo,hi", ["1,2", "2,3", "7,-999", "8,9", "7,9"], ["--interval", "g=lo,hi", "--missing=-999"]),
    ],
)
def test_a_file_read_by_pandas_gets_the_commands_numbers(scratch, command, header, cells, options):
    rows = "".join(f"{cell},{label}\n" for cell, label in zip(cells, "aabbb", strict=True))
    (scratch / "data.csv").write_text(f"{header},y\n" + rows * 20)
    command("train", "data.csv", "-o", "model.toml", *options)
    printed = pd.read_csv(io.StringIO(command("predict", "model.toml", "data.csv", "--plain")))
    expected = pytest.approx(printed[["probability_a", "probability_b"]].to_numpy(), abs=1e-4)
    model, frame = IrinClassifier.load("model.toml"), pd.read_csv("data.csv").drop(columns="y")
    assert model.predict_proba(frame) == expected
    assert np.vstack([model.predict_proba(row) for row in frame.to_dict("records")]) == expected
    assert Chain([model.rule_base_]).infer(frame)["y"].belief == pytest.approx(model.infer(frame).belief)
    if header == "g":
        assert model.rule_base_.predict_proba(frame.to_numpy()) == expected


def test_truth_values_may_come_as_numbers():
    frame = pd.DataFrame({"g": [True, False] * 20})
    model = IrinClassifier().fit(frame, frame["g"])
    expected = model.predict_proba(frame)
    assert (model.predict_proba(frame.astype(float)) == expected).all()
    assert (model.rule_base_.predict_proba(frame.to_numpy(float)) == expected).all()


def test_a_column_of_only_unseen_categories_is_warned_of():
    model = IrinClassifier().fit({"g": ["01", "001"] * 20}, [0, 1] * 20)
    with pytest.warns(UserWarning, match='no cell of column "g"'):
        model.predict({"g": [1, None]})
    model.predict({"g": ["other", "01"]})
    model.predict({"g": [None, None]})


def test_saving_replaces_anothers_work_only_when_forced(scratch, iris):
    model, other = IrinClassifier().fit(*iris), IrinClassifier().fit(*iris)
    for note in ("first thoughts", "keep"):
        model.rule_base_.annotate("R1", note)
        model.save("model.toml")
    with pytest.raises(FileExistsError, match=r"notes.*force=True"):
        other.save("model.toml")
    loaded = RuleBase.load("model.toml")
    assert "keep" in loaded.to_toml()
    loaded.annotate("R1", "second thoughts")
    loaded.save("model.toml")
    other.save("model.toml", force=True)
    assert RuleBase.load("model.toml") == other.rule_base_
    iris[0].to_csv("data.csv")
    with pytest.raises(FileExistsError, match="may hold data"):
        other.save("data.csv")


def test_a_column_that_names_the_rows_is_warned_of_and_kept():
    with pytest.warns(UserWarning, match="'tag' has 30 different values in 30 rows"):
        model = IrinClassifier().fit(X.assign(tag=[f"P{row}" for row in range(30)]), y)
    assert model.n_features_in_ == 2


def test_importances_go_to_the_column_that_decides():
    model = IrinClassifier().fit(X.assign(same=1.0)[["same", "u"]], y)
    assert model.feature_importances_.tolist() == [0, 1]
    assert not hasattr(IrinClassifier(), "feature_importances_")
    assert not hasattr(IrinClassifier.from_rule_base(RuleBase.from_toml(UNSORTED)), "feature_importances_")


def test_a_series_is_refused_with_advice_that_works():
    model = IrinClassifier().fit(X, y)
    with pytest.raises(DataError, match=r"to_dict\(\)"):
        model.predict(X.iloc[0])
    assert model.predict(X.iloc[0].to_dict()).tolist() == ["z"]
