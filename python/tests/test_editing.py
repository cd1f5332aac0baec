import json
import pickle

import numpy as np
import pandas as pd
import pytest

import irin
from irin.errors import DataError, ModelError

TEXT = """
format = 1
target = "grade"
classes = ["good", "fair", "bad"]
attributes.strength.range = [0, 80]
attributes.mix.categories = ["lean", "rich", "a, b"]

# From the standard.
[rules.R1]
if.strength = "from 20, fully at 40"
then = { good = 0.5, fair = 0.3, bad = 0.2 }

[rules.R2]
if.strength = "below 40, fully at 20"
then = { bad = 1 }
"""


@pytest.fixture
def base():
    return irin.RuleBase.from_toml(TEXT)


@pytest.mark.parametrize(
    ("edit", "field", "expected"),
    [
        (lambda it: it.set_belief("R1", "good", 0), "beliefs", {"good": 0, "fair": 0.6, "bad": 0.4}),
        (lambda it: it.set_beliefs("R1", {"fair": 0.9}), "beliefs", {"good": 0, "fair": 0.9, "bad": 0}),
        (lambda it: it.constrain("R1", "good", at_least=0.8), "constraints", {"good": (0.8, 1)}),
        (
            lambda it: it.constrain("R1", "bad", at_most=0),
            "beliefs",
            {"good": 0.625, "fair": 0.375, "bad": 0},
        ),
        (lambda it: it.set_weight("R1", np.float32(0.5)), "weight", 0.5),
        (lambda it: it.set_reliability("R1", 0.9), "reliability", 0.9),
        (lambda it: it.lock("R1"), "locked", True),
        (lambda it: it.annotate("R1", "Checked."), "note", "Checked."),
        (lambda it: it.set_condition("R1", "strength", None), "conditions", {}),
        (lambda it: it.set_condition("R1", "strength", {"to": 9}), "conditions", {"strength": "at most 9"}),
        (
            lambda it: it.set_threshold("R1", "strength", "from", 30),
            "conditions",
            {"strength": "high (from 30, fully at 40)"},
        ),
        (
            lambda it: it.set_interval("R1", "good", 0.4, 0.7),
            "intervals",
            {"good": (0.4, 0.7), "fair": (0.3, 0.3), "bad": (0.2, 0.2)},
        ),
    ],
)
def test_an_edit_changes_the_base_and_not_its_copy(base, edit, field, expected):
    old = base.copy()
    edit(base)
    assert getattr(base.rules["R1"], field) == expected
    assert old == irin.RuleBase.from_toml(TEXT) != base
    assert "# From the standard.\n[rules.R1]" in base.to_toml()


def test_a_new_rule_makes_its_column_needed(base):
    assert base.predict({"strength": 60}) == ["good"]
    assert base.add_rule({"mix": ["lean", "a, b"]}, {"bad": 1}, 5) == "R3"
    assert base.predict({"strength": [60, 60], "mix": ["a, b", "rich"]}).tolist() == ["bad", "good"]
    with pytest.raises(DataError, match="no column 'mix'"):
        base.predict({"strength": 60})


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda it: it.remove_rule("R7"), "not the id of a rule"),
        (lambda it: it.set_belief("R1", "god", 0.5), "not a class"),
        (lambda it: it.set_weight("R1", -1), "at least 0"),
        (lambda it: it.add_rule({"mix": "thin"}, {"bad": 1}), "not a category"),
        (lambda it: it.set_condition("R1", "strength", (1, 5)), "from 1 to 5"),
    ],
)
def test_a_refused_edit_changes_nothing(base, edit, message):
    with pytest.raises(ModelError, match=message):
        edit(base)
    assert base.to_toml() == TEXT


@pytest.mark.parametrize("name", ["model.toml", "rules.xlsx", "rules.csv"])
def test_an_edited_estimator_gives_the_same_answers_everywhere(penguins, learned, tmp_path, name):
    X, model = penguins[0], learned
    before = model.predict_proba(X)
    first, second, *_ = model.rule_base_.rules
    model.rule_base_.set_belief(first, "Gentoo", 0.5)
    model.rule_base_.remove_rule(second)
    after = model.predict_proba(X)
    assert not np.array_equal(before, after)
    model.save(tmp_path / name)
    assert np.array_equal(irin.IrinClassifier.load(tmp_path / name).predict_proba(X), after)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), after)


def test_a_sheet_of_rules_alone_is_imported_with_the_comments_kept(base, tmp_path):
    sheet = pd.DataFrame({"Rule": ["R1"], "Strength": [">= 35"], "good": [0.9]})
    sheet.to_csv(tmp_path / "rules.csv", index=False)
    base.import_rules(tmp_path / "rules.csv")
    assert [rule.conditions for rule in base.rules.values()] == [{"strength": "at least 35"}]
    assert "# From the standard." in base.to_toml()


def test_diff_agrees_with_the_command(base, command):
    data = pd.DataFrame({"strength": [10, 50, 60], "grade": ["bad", "good", "fair"]})
    new = base.copy()
    new.set_belief("R1", "fair", 0.8)
    found = base.diff(new, data[["strength"]], data["grade"])
    assert [(flip["row"], flip["old"], flip["new"]) for flip in found.flips] == [
        (1, "good", "fair"),
        (2, "good", "fair"),
    ]
    assert "1 became right, and 1 became wrong" in str(found)
    base.save("old.toml")
    new.save("new.toml")
    data.to_csv("data.csv", index=False)
    printed = json.loads(command("diff", "old.toml", "new.toml", "data.csv", "--format", "json"))
    assert (printed["changes"], printed["scores"]) == (found.changes, found.scores)
    assert str(base.diff(base)) == "Nothing changed."
    assert base.diff(new, data[["strength"]]).scores is None


def test_utilities_are_scored_against_numbers(examples):
    pipeline = irin.RuleBase.load(examples / "pipeline.toml")
    X = np.array([[-10, -0.01], [-10, -0.005]])
    assert pipeline.predict_utility(X).expected == pytest.approx([8, 7.4])
    scores = pipeline.diff(pipeline, X, [7, 7.4]).scores
    assert scores["new"]["mean_squared_error"] == pytest.approx(0.5)


def test_the_graphite_chain_gives_the_published_scores(examples):
    """Yang, Liu, Wang, Sii and Wang (2006), pages 278 to 282."""
    chain = irin.Chain(irin.RuleBase.load(path) for path in (examples / "graphite").glob("*.toml"))
    cases = {"X1": [0.8, 0.8], "X3": [0.98, 0.98], "X5": [0.2, {"L": 0.8}], "X7": [0.8, 0.8]}
    last = pickle.loads(pickle.dumps(chain)).infer(cases)["X9"]
    assert last.utility.expected == pytest.approx([0.6071, 0.2576], abs=1e-4)
    assert last.ignorance == pytest.approx([0, 0.0371], abs=1e-4)
    with pytest.raises(DataError, match="X7"):
        chain.infer({"X1": 1, "X3": 1, "X5": 1})
