"""Exported models, checked by the onnx package and run by onnxruntime."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from random_bases import (
    assert_decides_alike,
    assert_estimates_alike,
    base_of,
    random_cases,
    random_of,
    random_with_outcome,
)

import irin
from irin.errors import ModelError


def run(model, X):
    onnx.checker.check_model(model, full_check=True)
    session = onnxruntime.InferenceSession(model)
    feed = {}
    for it in session.get_inputs():
        is_text = it.type == "tensor(string)"
        feed[it.name] = X[it.name].to_numpy(object, na_value="") if is_text else X[it.name].to_numpy(float)
    return session.run(None, feed)


def assert_agrees(base, X):
    probabilities, prediction = run(base.to_onnx(), X)
    np.testing.assert_allclose(probabilities, base.predict_proba(X), rtol=0, atol=1e-9)
    assert_decides_alike(base, X, prediction)


@pytest.mark.filterwarnings("ignore:.*the model has not seen")
def test_a_learned_model_agrees_on_missing_unseen_and_far_values(penguins, learned):
    base, X = learned.rule_base_, penguins[0].astype({"island": object})
    holed = X.mask(np.random.default_rng(0).random(X.shape) < 0.3)
    far = X.assign(**{name: X[name] * 1e6 for name in X.select_dtypes("number")})
    assert_agrees(base, pd.concat([X, holed, far, X.assign(island="Atlantis")]))


@pytest.mark.parametrize("activation", ["absolute", "normalised", "points"])
@pytest.mark.filterwarnings("ignore:.*the model has not seen")
def test_experts_bases_agree(activation):
    random = np.random.default_rng(0)
    for _ in range(25):
        assert_agrees(random_of(random, activation), random_cases(random, 300))


@pytest.mark.filterwarnings("ignore:.*the model has not seen")
def test_numbers_and_grades_agree():
    random = np.random.default_rng(0)
    for _ in range(5):
        X = random_cases(random, 300)
        assert_agrees(random_with_outcome(random, "grades"), X)
        for base in (random_with_outcome(random, scale) for scale in ["linear", "doubling"]):
            [prediction] = run(base.to_onnx(), X)
            assert_estimates_alike(base, X, prediction)


def test_many_strong_opposed_rules_and_one_faint_rule_keep_their_digits():
    opposed = [f'if.x = "High", then.{name} = 1, weight = 0.99' for name in "ab" * 600]
    X = pd.DataFrame({"x": [0, 1e-200, 1e-14, 0.5, 1]})
    assert_agrees(base_of(*opposed, opposed[0]), X)
    assert_agrees(base_of('if.x = "High", then = { a = 0.7, b = 0.1 }, weight = 0.5'), X)


def test_total_conflict_gives_even_probabilities():
    rules = [f'if.x = "High", then.{name} = 1, reliability = 1' for name in "aab"]
    probabilities, _ = run(base_of(*rules, activation="normalised").to_onnx(), pd.DataFrame({"x": [0.5]}))
    assert probabilities.tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize("rows", [0, 1, 3])
@pytest.mark.parametrize("condition", ["", 'if.{} = "Low",'])
@pytest.mark.parametrize("name", ["probabilities", "t1"])
def test_any_name_any_number_of_rows_and_no_conditions(name, condition, rows):
    base = base_of(condition.format(name) + "then.b = 0.8, weight = 0.5", attribute=name)
    points = base_of(condition.format(name) + "then.b = 8", "then.a = 3", attribute=name, activation="points")
    for it in base, points:
        assert_agrees(it, pd.DataFrame({name: np.linspace(0, 1, rows)}))


def test_a_base_without_attributes_is_refused():
    with pytest.raises(ModelError, match="cannot export a rule base with no attribute"):
        base_of("then.a = 1, weight = 0.5", attribute=None).to_onnx()


def test_the_command_and_save_write_the_same_model(command, examples):
    command("export", examples / "pipeline.toml", "-o", "command.onnx")
    base = irin.RuleBase.load(examples / "pipeline.toml")
    base.save("python.onnx")
    assert Path("command.onnx").read_bytes() == Path("python.onnx").read_bytes() == base.to_onnx()
    metadata = {entry.key: entry.value for entry in onnx.load("command.onnx").metadata_props}
    assert json.loads(metadata["classes"]) == base.classes
    assert_agrees(
        base,
        pd.DataFrame(np.random.default_rng(0).normal(0, 1, (200, 2)) * [4, 0.01], columns=base.attributes),
    )
