"""Noise scores at chance, however its rows repeat, and rows in order of time are tested on the future."""

import json

import numpy as np
import pandas as pd
import pytest

import irin
from irin.errors import DataError


def noise(rows, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 8)).round(3)).add_prefix("x")
    return table.assign(y=rng.permutation(np.arange(rows) % 2))


def visits(subjects, times):
    """Noise in which each subject comes back with nearly the same values, and the same class."""
    table = noise(subjects).loc[np.repeat(range(subjects), times)]
    table.iloc[:, :-1] += np.random.default_rng(1).normal(0, 0.01, (len(table), 8)).round(4)
    return table


@pytest.fixture
def evaluate(command):
    def run(table, *options):
        table.to_csv("table.csv", index=False)
        return json.loads(command("evaluate", "table.csv", "--format=json", *options))

    return run


def is_chance(interval):
    return interval[0] < 0.5


def test_copied_noise_scores_at_chance(evaluate, method):
    table = pd.concat([noise(100)] * 3)
    result = evaluate(table, "--method", method)
    assert result["splitting"]["copies"] == 200
    assert is_chance(result["intervals"]["accuracy"])
    saved = irin.IrinClassifier(method).fit(table.iloc[:, :-1], table.y).validation_
    assert saved.cases == 100
    assert is_chance(saved.accuracy_interval)


def test_copies_are_found_among_few_values_and_common_rows_are_not_copies(evaluate):
    coarse = (noise(100) > 0).astype(int)
    assert evaluate(pd.concat([coarse] * 3))["splitting"]["copies"] >= 200
    tables = (pd.concat([noise(100, seed) > 0] * 3) for seed in range(12))
    saved = [irin.IrinClassifier().fit(table.iloc[:, :-1], table.y).validation_.accuracy for table in tables]
    assert np.mean(saved) < 0.53
    either = pd.concat([coarse, noise(101, seed=1) > 0]).astype(int).assign(y=lambda it: it.x0 | it.x1)
    result = evaluate(either[["x0", "x1", "y"]])
    assert (result["splitting"]["copies"], result["accuracy"]) == (0, 1)


@pytest.mark.parametrize(("name", "subjects"), [("patient_id", 60), ("subject", 16), ("Patient No", 60)])
def test_an_identifier_that_repeats_becomes_the_groups(run_python, evaluate, name, subjects):
    table = visits(subjects, 300 // subjects)
    table.insert(0, name, table.index + 1)
    result = evaluate(table)
    assert result["splitting"]["groups"] == subjects
    assert is_chance(result["intervals"]["accuracy"])
    assert evaluate(table, "--no-groups")["accuracy"] > 0.75
    trained = run_python("-m", "irin", "train", "table.csv", "-o", "model.toml")
    assert f"{name} repeats, so splits keep each of its {subjects} groups whole" in trained.stderr
    base = irin.RuleBase.load("model.toml")
    assert name not in base.attributes
    assert base.validation.groups == subjects
    assert is_chance(base.validation.accuracy_interval)


def test_python_keeps_groups_together(method):
    table = visits(120, 2)
    X, y, names = table.iloc[:, :-1], table.y, [f"P{number}" for number in table.index]
    grouped = irin.IrinClassifier(method).fit(X, y, groups=names).validation_
    assert grouped.groups == 120
    assert is_chance(grouped.accuracy_interval)
    with pytest.raises(DataError, match=r"groups must have the shape \(240,\)"):
        irin.IrinClassifier().fit(X, y, groups=names[1:])


def test_named_groups_are_not_learned_from_and_limit_the_folds(evaluate, command):
    table = noise(90).assign(site=["north", "south", None] * 2 + ["east", "north", "south"] * 28)
    assert evaluate(table.dropna(), "--groups", "site")["splitting"]["folds"] == 3
    assert evaluate(table, "--groups", "site")["splitting"]["groups"] == 5
    command("train", "table.csv", "--groups", "site", "-o", "model.toml")
    assert "site" not in irin.RuleBase.load("model.toml").attributes


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y %I:%M %p", "%d %b %Y", "%Y%m%d"])
def test_a_relation_that_reverses_is_found_out_in_order_of_time(evaluate, spelling):
    table = noise(360)[["x0"]].assign(y=lambda it: (it.x0 > 0) ^ (it.index >= 300))
    table.insert(0, "day", pd.date_range("2020-01-01", periods=360).strftime(spelling))
    result = evaluate(table.sample(frac=1, random_state=0), "--time", "day")
    assert result["splitting"]["tested_rows"] in range(280, 301)
    assert [round(fold["accuracy"]) for fold in result["folds"]] == [1, 1, 1, 1, 0]


@pytest.mark.parametrize(
    ("days", "problem"),
    [
        (["01/02/2020", "02/01/2020", "03/01/2020"], "could have the day or the month first"),
        (["2020-01-01", "2020-01-02", None], "every row needs a time"),
        (["2020-01-01", "2020-01-02", "soon"], '"soon" is not a number, or a date'),
        ([7, 7, 7], "every row has the same time"),
    ],
)
def test_times_that_give_no_order_are_refused(run_python, days, problem):
    noise(30).assign(day=days * 10).to_csv("table.csv", index=False)
    assert problem in run_python("-m", "irin", "evaluate", "table.csv", "--time", "day", code=1).stderr
