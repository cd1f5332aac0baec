"""One model file, shared with the command."""

import copy
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from irin import IrinClassifier, RuleBase, __version__
from irin.errors import DataError, ModelError

pytestmark = pytest.mark.usefixtures("scratch")


def assert_agrees_with_command(command, model, X, data):
    rows = json.loads(command("predict", "model.toml", data, "--format", "json"))
    probabilities = [[row["probability"][name] for name in model.rule_base_.classes] for row in rows]
    assert_array_equal(model.predict_proba(X), probabilities)
    assert [str(label) for label in model.predict(X)] == [row["prediction"] for row in rows]


def test_the_command_reads_a_model_from_python(command, examples, penguins, method):
    model = IrinClassifier(method).fit(*penguins)
    model.save("model.toml")
    assert_agrees_with_command(command, model, penguins[0], examples / "penguins.csv")
    assert command("rules", "model.toml").strip() == str(model).strip()


def test_python_reads_a_model_from_the_command_and_learns_the_same(command, examples, penguins, method):
    command("train", examples / "penguins.csv", "--method", method, "--seed", 3, "-o", "model.toml")
    model = IrinClassifier.load(Path("model.toml"))
    assert_agrees_with_command(command, model, penguins[0], examples / "penguins.csv")
    assert IrinClassifier(method, random_state=3).fit(*penguins).rule_base_ == model.rule_base_


def test_truth_values_keep_the_files_spelling(command):
    Path("data.csv").write_text("smoker,risk\n" + "TRUE,high\nFALSE,low\n" * 20)
    command("train", "data.csv", "-o", "model.toml")
    assert_agrees_with_command(
        command, IrinClassifier.load("model.toml"), pd.read_csv("data.csv"), "data.csv"
    )


@pytest.mark.parametrize(
    "pair", [(2, 10), ("2", "10"), ("07", "7"), (1.0, 2.0), (False, True), ("False", "True")]
)
def test_labels_keep_their_type_and_order(command, pair):
    X, y = np.arange(20.0)[:, None], np.repeat(pair, 10)
    model = IrinClassifier().fit(X, y)
    model.save("model.toml")
    loaded = IrinClassifier.load("model.toml")
    assert loaded.classes_.dtype == y.dtype
    assert_array_equal(loaded.predict(X), y)
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    Path("data.csv").write_text("x0\n3\n")
    command("predict", "model.toml", "data.csv")


@pytest.mark.parametrize("name", ["rules.xlsx", "rules.csv"])
def test_a_spreadsheet_of_rules_gives_the_same_answers(penguins, name):
    model = IrinClassifier().fit(*penguins)
    model.save(name)
    assert_array_equal(RuleBase.load(name).predict_proba(penguins[0]), model.predict_proba(penguins[0]))


def test_comments_survive_copying_and_saving(examples):
    copy.deepcopy(RuleBase.load(examples / "pipeline.toml")).save("model.toml")
    assert "#" in Path("model.toml").read_text() == (examples / "pipeline.toml").read_text()


def test_a_base_describes_itself_and_answers_alone(iris):
    X, y = iris
    model = IrinClassifier("published", max_rules=5).fit(X, y)
    base = model.rule_base_
    assert (base.n_rules, base.n_conditions, base.target, base.attributes) == (5, 20, "species", list(X))
    assert_array_equal(base.predict(X.to_numpy()), model.predict(X))
    with pytest.raises(DataError, match="3 columns"):
        base.predict(np.zeros((1, 3)))


def test_a_notebook_shows_the_rules_with_names_as_text(iris):
    model = IrinClassifier().fit(iris[0].add_prefix("<script>"), iris[1])
    page = model.rule_base_._repr_html_()
    assert "<script>" not in page
    assert "script" in page
    assert page in model._repr_mimebundle_()["text/html"]


def test_files_that_cannot_be_used(iris):
    model = IrinClassifier().fit(*iris)
    with pytest.raises(FileNotFoundError, match=r"absent\.toml"):
        IrinClassifier.load("absent.toml")
    with pytest.raises(FileNotFoundError, match="absent"):
        model.save("absent/model.toml")
    Path("later.toml").write_text(model.rule_base_.to_toml().replace("format = ", "format = 9", 1))
    with pytest.raises(ModelError, match=r"later\.toml: line \d+: .*format"):
        IrinClassifier.load("later.toml")
    Path("binary.toml").write_bytes(b"\x80\x04\xff")
    with pytest.raises(ModelError, match="not a text file"):
        RuleBase.load("binary.toml")


def test_the_command_gives_its_version_and_exit_codes(run_python, command):
    assert command("--version") == f"irin {__version__}\n"
    assert "absent.csv" in run_python("-m", "irin", "train", "absent.csv", code=1).stderr
    assert "Usage: irin" in run_python("-m", "irin", "--wrong", code=2).stderr
