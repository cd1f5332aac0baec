"""Reading and editing a base that gives points."""

import numpy as np
import pytest

import irin
from irin.errors import ModelError

CASE = {"glucose": 130, "body mass": 45, "smoker": "current", "relative": 0, "age": 60, "insulin": 90}


def total(base, **changes):
    """The total that the probability of a case stands for."""
    negative, positive = base.predict_proba(CASE | changes)[0]
    return pytest.approx(10 * np.log2(positive / negative))


def test_a_rule_has_points_and_no_beliefs_or_weight(diabetes):
    rule = diabetes.rules["R1"]
    assert rule.conditions == {"glucose": "rising from 80 to 180"}
    assert (rule.points, rule.intervals, rule.found) == ({"positive": 55}, {"positive": (46, 64)}, (10, 10))
    assert (rule.beliefs, rule.weight, rule.constraints) == ({}, None, {"positive": (0, np.inf)})
    assert diabetes.not_known["insulin"] == {diabetes.positive: -7}


def test_the_scorecard_is_the_page_as_data(diabetes, examples):
    page = diabetes.scorecard
    assert [group.attribute for group in page.attributes] == list(diabetes.not_known)
    assert page.together[0].conditions[0].if_not_known == 0.72
    assert {"points": 10, "value": pytest.approx(2 / 3)} in page.scale
    classic = irin.RuleBase.load(examples / "pipeline.toml")
    assert (classic.scorecard, classic.not_known, classic.rules["R1"].points) == (None, {}, {})


def test_edits_of_points_add_to_the_total(diabetes):
    assert total(diabetes) == -62 + 55 / 2 + 4.5 + 31
    diabetes.set_points("R3", np.int64(21))
    diabetes.set_points("start", {"negative": 60})
    rule = diabetes.add_rule({"age": "at least 55"}, points=7)
    assert total(diabetes) == -60 + 55 / 2 + 4.5 + 21 + 7
    diabetes.constrain_points(rule, at_least=10)
    diabetes.set_points_interval(rule, 10, 15)
    assert (diabetes.rules[rule].points, diabetes.rules[rule].intervals) == (
        {"positive": 10},
        {"positive": (10, 15)},
    )
    diabetes.set_not_known("glucose", 0)
    assert total(diabetes, glucose=None) == -60 + 21 + 10


def test_a_belief_and_a_weight_become_points_and_the_log_says_so(diabetes, caplog):
    rule = diabetes.add_rule({"site": "north"}, {"negative": 1}, weight=0.75)
    assert diabetes.rules[rule].points == {"positive": -20}
    assert "now reads: positive -20 points" in caplog.text
    diabetes.constrain(rule, "negative", at_least=8 / 9)
    assert diabetes.rules[rule].points == {"positive": -30}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda it: it.set_points("R1", -1), "change that constraint"),
        (lambda it: it.set_points("R3", np.nan), "finite"),
        (lambda it: it.set_not_known("sugar", 1), "not a declared attribute"),
        (lambda it: it.add_rule({"site": "north"}), "either points, or beliefs"),
        (lambda it: it.add_rule({"site": "north"}, weight=0.5, points=3), "either points, or beliefs"),
    ],
)
def test_a_refused_edit_of_points_changes_nothing(diabetes, edit, message):
    before = diabetes.copy()
    with pytest.raises(ModelError, match=message):
        edit(diabetes)
    assert diabetes == before
