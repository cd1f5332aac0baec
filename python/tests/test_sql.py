"""Exported queries, run by SQLite and DuckDB."""

import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from random_bases import (
    assert_decides_alike,
    assert_estimates_alike,
    awkward_base,
    base_of,
    random_cases,
    random_of,
    random_with_outcome,
)

import irin
from irin.errors import ModelError

pytestmark = pytest.mark.filterwarnings("ignore:.*the model has not seen")


def in_sqlite(query, X):
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("cases", database, index=False)
        return pd.read_sql(query, database)


def in_duckdb(query, X):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("cases", X)
        return database.execute(query).df()


@pytest.fixture(params=[in_sqlite, in_duckdb])
def run(request):
    return request.param


def assert_agrees(run, base, X):
    answers = run(base.to_sql(), X)
    probabilities = answers[[f"probability_{name}" for name in base.classes]]
    np.testing.assert_allclose(probabilities.astype(float), base.predict_proba(X), rtol=0, atol=1e-9)
    assert_decides_alike(base, X, answers["prediction"])
    return answers


def test_a_learned_model_agrees_and_keeps_the_rows_and_their_columns(run, penguins, learned):
    base, X = learned.rule_base_, penguins[0].astype({"island": object})
    holed = X.mask(np.random.default_rng(0).random(X.shape) < 0.3)
    far = X.assign(**{name: X[name] * 1e6 for name in X.select_dtypes("number")})
    X = pd.concat([X, holed, far, X.assign(island="Atlantis")], ignore_index=True)
    answers = assert_agrees(run, base, X)
    assert list(answers) == ["irin_row", *X, "prediction", *(f"probability_{it}" for it in base.classes)]


@pytest.mark.parametrize("activation", ["absolute", "normalised", "points"])
def test_experts_bases_agree(run, activation):
    random = np.random.default_rng(0)
    for _ in range(12):
        assert_agrees(run, random_of(random, activation), random_cases(random, 300))


def test_numbers_and_grades_agree(run):
    random = np.random.default_rng(0)
    for _ in range(5):
        X = random_cases(random, 300)
        assert_agrees(run, random_with_outcome(random, "grades"), X)
        for base in (random_with_outcome(random, scale) for scale in ["linear", "doubling"]):
            answers = run(base.to_sql(), X)
            assert list(answers) == ["irin_row", *X, "prediction"]
            assert_estimates_alike(base, X, answers["prediction"])


def test_strong_opposed_rules_a_faint_rule_and_total_conflict(run):
    opposed = [f'if.x = "High", then.{name} = 1, weight = 0.99' for name in "ab" * 200]
    firm = [f'if.x = "High", then.{name} = 1, reliability = 1' for name in "aab"]
    X = pd.DataFrame({"x": [0, 1e-200, 1e-14, 0.5, 1]})
    assert_agrees(run, base_of(*opposed, opposed[0]), X)
    assert_agrees(run, base_of('if.x = "High", then = { a = 0.7, b = 0.1 }, weight = 0.5'), X)
    assert_agrees(run, base_of(*firm, activation="normalised"), X)
    assert_agrees(run, base_of('if.x = "High", then.b = 1e9', "then.a = 4e8", activation="points"), X)
    assert_agrees(run, base_of("then.a = 3", activation="points"), X)


def test_a_classic_base_gives_its_utility(run, examples):
    base = irin.RuleBase.load(examples / "pipeline.toml")
    X = pd.DataFrame(np.random.default_rng(0).normal(0, 1, (200, 2)) * [4, 0.01], columns=base.attributes)
    X.iloc[::7, 0] = np.nan
    utility = assert_agrees(run, base, X)["utility"]
    np.testing.assert_allclose(utility, base.predict_utility(X).expected, rtol=0, atol=1e-9)


def test_names_and_categories_stay_text(run):
    assert_agrees(run, *awkward_base())


CODED = """
format = 2
classes = ["a", "b"]
activation = "points"
attributes.x = { not_known.b = -10, possible = "at least 0" }
attributes.code.categories = ["1", "2"]
attributes.flag.categories = ["False", "True"]
rules.R1 = { if.x = "rising from 0 to 40", then.b = 40 }
rules.R2 = { if.code = "2", then.b = 10 }
rules.R3 = { if.flag = "True", then.b = 10 }
reading.missing = ["-999"]
"""


def test_cells_count_as_they_do_in_a_file_and_a_row_that_irin_refuses_gets_no_answer(run):
    x = ["100e-1", " 10.0", "", "NA", "-999", "<5", "-", "-1", "3-5", "1..3"]
    X = pd.DataFrame({"x": x, "code": 2.0, "flag": True})
    answers = run(irin.RuleBase.from_toml(CODED).to_sql(), X)
    np.testing.assert_allclose(answers["probability_b"], [8 / 9] * 2 + [2 / 3] * 3 + [np.nan] * 5)
    assert answers["prediction"].isna().tolist() == [False] * 5 + [True] * 5


def test_a_column_that_is_not_there_is_an_error(run):
    with pytest.raises((pd.errors.DatabaseError, duckdb.BinderException), match="flag"):
        run(irin.RuleBase.from_toml(CODED).to_sql(), pd.DataFrame({"x": [1], "code": [1]}))


def test_what_sql_cannot_hold_is_refused():
    with pytest.raises(ModelError, match="only in letter case"):
        irin.RuleBase.from_toml(CODED.replace("flag", "Code")).to_sql()
    with pytest.raises(ModelError, match="the limit is 1590; use ONNX"):
        base_of(*['if.x = "High", then.b = 1'] * 1600, activation="points").to_sql()


def test_the_command_and_save_write_the_query_and_spare_other_sql(run_python, diabetes):
    diabetes.save("model.toml")
    for _ in range(2):
        run_python("-m", "irin", "export", "model.toml", "-o", "command.sql")
        diabetes.save("python.sql")
    assert Path("command.sql").read_text() == Path("python.sql").read_text() == diabetes.to_sql()

    Path("mine.sql").write_text("SELECT 1")
    assert "--force" in run_python("-m", "irin", "export", "model.toml", "-o", "mine.sql", code=1).stderr
    with pytest.raises(FileExistsError, match="not a query that irin wrote"):
        diabetes.save("mine.sql")
    assert Path("mine.sql").read_text() == "SELECT 1"
