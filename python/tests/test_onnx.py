"""Exported models, checked by the onnx package and run by onnxruntime."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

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
    assert prediction.tolist() == [base.classes[position] for position in probabilities.argmax(axis=1)]


@pytest.mark.filterwarnings("ignore:.*the model has not seen")
def test_a_learned_model_agrees_on_missing_unseen_and_far_values(penguins, learned):
    base, X = learned.rule_base_, penguins[0].astype({"island": object})
    holed = X.mask(np.random.default_rng(0).random(X.shape) < 0.3)
    far = X.assign(**{name: X[name] * 1e6 for name in X.select_dtypes("number")})
    assert_agrees(base, pd.concat([X, holed, far, X.assign(island="Atlantis")]))


def random_conditions(random):
    tests = {
        "u": ["Low", "Middle", "High", "at most 5"],
        "v": ["at least 3", "at most 6", "high (from 2, fully at 5)", "between 0 and 7 (fully from 1 to 4)"],
        "k": ["p", "q or r"],
        "m": ["q", "p or r"],
    }
    return {name: str(random.choice(own)) for name, own in tests.items() if random.random() < 0.5}


def random_points(random):
    """Two or three classes, and attributes with and without distributions and points for "not known"."""
    classes = list("abc"[: random.integers(2, 4)])
    base = irin.RuleBase.from_toml(f"""
        format = 2
        classes = {classes}
        activation = "points"
        attributes.u.levels = {{ Low = 0, Middle = 4, High = 9 }}
        attributes.v = {{ range = [0, 9], quantiles = [1, 3, 4, 4.5, 5, 6, 8] }}
        attributes.k.categories = ["p", "q", "r"]
        attributes.m = {{ categories = {{ p = 5, q = 1, r = 1 }}, not_known.a = 7, gaps.rows = 20 }}
        rules.start.then.a = -9
    """)
    scale = random.choice([20, 300])
    for _ in range(random.integers(0, 12)):
        base.add_rule(random_conditions(random), points={it: random.uniform(-scale, scale) for it in classes})
    for attribute in random.choice(list("uvk"), 2):
        base.set_not_known(attribute, {"b": random.uniform(-30, 30)})
    return base


def random_base(random, activation):
    """Every kind of plain condition, with and without distributions, weights and reliabilities."""
    weight = random.choice([0, 0.3, 1])
    lines = [
        f'format = 1\ntarget = "y"\nclasses = ["a", "b", "c"]\nactivation = "{activation}"',
        f"attributes.u = {{ levels = {{ Low = 0, Middle = 4, High = 9 }}, weight = {weight} }}",
        "attributes.v = { range = [0, 9], quantiles = [1, 3, 4, 8] }",
        'attributes.k = { categories = ["p", "q", "r"] }',
        "attributes.m = { categories = { p = 5, q = 2, r = 1 } }",
    ]
    base = irin.RuleBase.from_toml(
        "\n".join([*lines, 'rules.first = { if.u = "Low", then = { a = 0.9 }, weight = 0.5 }'])
    )
    for _ in range(random.integers(1, 9)):
        conditions = random_conditions(random)
        beliefs = np.eye(4)[random.integers(3)] if random.random() < 0.4 else random.dirichlet([1] * 4)
        rule = base.add_rule(
            conditions, dict(zip("abc", beliefs.tolist(), strict=False)), weight=random.uniform(0, 0.99)
        )
        if random.random() < 0.4:
            base.set_reliability(
                rule, float(random.choice([0.0, 0.6, 1.0 if activation == "normalised" else 0.99]))
            )
    return base


@pytest.mark.parametrize("activation", ["absolute", "normalised", "points"])
@pytest.mark.filterwarnings("ignore:.*the model has not seen")
def test_experts_bases_agree(activation):
    random = np.random.default_rng(0)
    numbers = [*range(-1, 11), 2 + 1e-13, 4 + 1e-9, 2.5, 6.75, np.nan, np.nan, 1e308, -1e308]
    texts = ["p", "q", "r", "new", None]
    choices = {"u": numbers, "v": numbers, "k": texts, "m": texts}
    for _ in range(25):
        X = pd.DataFrame({name: random.choice(cells, 300) for name, cells in choices.items()})
        assert_agrees(random_points(random) if activation == "points" else random_base(random, activation), X)


def base_of(*rules, attribute="x", activation="absolute"):
    version = 2 if activation == "points" else 1
    head = f'format = {version}\ntarget = "y"\nclasses = ["a", "b"]\nactivation = "{activation}"\n'
    head += f"attributes.{attribute}.levels = {{ Low = 0, High = 1 }}\n" if attribute else ""
    return irin.RuleBase.from_toml(
        head + "\n".join(f"rules.R{n} = {{ {rule} }}" for n, rule in enumerate(rules))
    )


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
