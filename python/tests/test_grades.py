import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_array_equal

from irin import IrinClassifier, RuleBase
from irin.errors import DataError

GRADES = ["poor", "fair", "good", "best"]


@pytest.fixture
def rated():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(size=(400, 3)).round(3), columns=list("abc"))
    score = 3 * X["a"] - 2 * X["b"] + random.normal(0, 0.3, len(X))
    return X, pd.qcut(score, 4, labels=GRADES).rename("rating")


def test_an_ordered_categorical_of_any_library_is_learned_as_grades(rated):
    X, y = rated
    model = IrinClassifier().fit(X, y)
    assert (model.rule_base_.outcome, model.rule_base_.classes) == ("grades", GRADES)
    assert model.classes_.tolist() == sorted(GRADES)
    assert model.score(X, y) > 0.7
    assert_array_equal(model.classes_[model.predict_proba(X).argmax(axis=1)], model.predict(X))
    arrow = pa.array(y)
    for other in (
        IrinClassifier().fit(X, y.array),
        IrinClassifier().fit(X, pl.Series(y.tolist(), dtype=pl.Enum(GRADES))),
        IrinClassifier().fit(X, arrow),
        IrinClassifier().fit(X, pa.chunked_array([arrow[:100], arrow[100:]])),
        IrinClassifier().fit(X, pd.Series(arrow, dtype=pd.ArrowDtype(arrow.type))),
        IrinClassifier(ordered={"rating": GRADES}).fit(X, y.astype(str)),
    ):
        assert_array_equal(other.predict_proba(X), model.predict_proba(X))
    assert IrinClassifier().fit(X, y.cat.as_unordered()).rule_base_.outcome == "classes"


def test_a_grade_with_no_rows_keeps_its_place(rated):
    X, y = rated
    model = IrinClassifier().fit(X[y != "fair"], y[y != "fair"])
    assert model.rule_base_.classes == GRADES
    assert model.predict_proba(X)[:, sorted(GRADES).index("fair")].mean() < 0.05
    with pytest.raises(DataError, match="'best', which is not among the grades"):
        IrinClassifier(ordered={"rating": GRADES[:3]}).fit(X, y.astype(str))


@pytest.mark.parametrize("writer", ["pandas", "row groups", "polars", "codes"])
def test_the_command_takes_the_order_from_parquet(rated, command, writer):
    X, y = rated
    table, grades = X.assign(rating=y), GRADES
    if writer == "polars":
        columns = {name: X[name].to_numpy() for name in X}
        pl.DataFrame(columns | {"rating": pl.Series(y.tolist(), dtype=pl.Enum(GRADES))}).write_parquet(
            "t.parquet"
        )
    elif writer == "codes":
        table.assign(rating=y.cat.rename_categories([1, 2, 3, 10])).to_parquet("t.parquet")
        grades = ["1", "2", "3", "10"]
    else:
        pq.write_table(pa.table(table), "t.parquet", row_group_size=3 if writer == "row groups" else None)
    command("train", "t.parquet", "-o", "m.toml")
    base = RuleBase.load("m.toml")
    assert (base.outcome, base.classes) == ("grades", grades)


@pytest.mark.parametrize("ordered", [False, True])
def test_a_classifier_grows_from_an_experts_rule(rated, ordered):
    X, y = rated
    start = RuleBase.from_toml("""
        format = 1
        target = "rating"
        classes = ["best", "good", "fair", "poor"]
        attributes.a.levels = { Low = 0, High = 1 }
        # The foreman's rule.
        rules.high = { if.a = "High", then = { best = 0.6, good = 0.4 } }
    """)
    model = IrinClassifier(start=start, grow=True).fit(X, y if ordered else y.astype(str))
    base = model.rule_base_
    assert base.outcome == ("grades" if ordered else "classes")
    assert model.verdicts_["high"].verdict in ("supported", "stronger")
    assert "# The foreman's rule." in base.to_toml()
    assert model.score(X, y) > 0.7
    assert start.n_rules == 1
