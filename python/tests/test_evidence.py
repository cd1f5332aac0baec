import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irin import evidence
from irin.errors import EvidenceError, SettingError

VECTORS = Path(__file__).parents[2] / "vectors"
BELIEFS, WEIGHTS = [[0.5, 0.25, 0], [0, 0.5, 0.125]], [0.25, 0.5]


def cases(name):
    return json.loads((VECTORS / f"{name}.json").read_text())["cases"]


def by_hand(beliefs, weights, reliabilities):
    """The analytical ER rule, straight from its products."""
    assigned, rest = weights[:, None] * beliefs, 1 - reliabilities
    free = weights * (1 - beliefs.sum(axis=1)) + rest
    masses = np.append((assigned + free[:, None]).prod(axis=0) - free.prod(), free.prod() - rest.prod())
    return masses / masses.sum()


@pytest.fixture
def batch():
    random = np.random.default_rng(0)
    return random.dirichlet(np.ones(4), (21, 5))[..., :3], random.random((21, 5)), random.random((21, 5))


def test_combination_matches_the_formula(batch):
    for beliefs, weights, reliabilities in zip(*batch, strict=True):
        assert_allclose(np.append(*evidence.combine(beliefs, weights)), by_hand(beliefs, weights, weights))
        assert_allclose(
            np.append(*evidence.combine(beliefs, weights, reliabilities)),
            by_hand(beliefs, weights, reliabilities),
        )


@pytest.mark.parametrize("name", ["er_algorithm", "er_rule"])
def test_traces_match_exact_arithmetic(name):
    fields = {
        "beliefs": "combined",
        "ignorance": "ignorance",
        "d_weight": "d_weight",
        "d_ignorance": "d_ignorance_paper",
        "contribution": "ctr",
        "slope": "d_ignorance_feasible",
    } | ({"d_reliability": "d_reliability"} if name == "er_rule" else {})
    for case in cases(name):
        arguments = case["beliefs"], case["weights"], case.get("reliabilities")
        if case["status"] != "ok":
            with pytest.raises(EvidenceError):
                evidence.trace(*arguments)
            continue
        traced = evidence.trace(*arguments)
        for field, key in fields.items():
            assert_allclose(getattr(traced, field), case[key], rtol=1e-7, atol=1e-9, err_msg=case["name"])


def test_the_drop_is_what_completing_a_piece_gains():
    completed = [[2 / 3, 1 / 3, 0], BELIEFS[1]]
    before, after = (evidence.combine(it, WEIGHTS).ignorance for it in (BELIEFS, completed))
    assert evidence.trace(BELIEFS, WEIGHTS).drop[0] == pytest.approx(before - after)
    plan = evidence.plan(BELIEFS, WEIGHTS, budget=1, costs=[1, 2])
    assert (plan.chosen, plan.after) == ([0], pytest.approx(after))


@pytest.mark.parametrize("complete", [False, True])
def test_bounds_match_enumeration(complete):
    known = [(case, case["complete" if complete else "incomplete"]) for case in cases("interval_er")]
    exact = 0
    for case, truth in (it for it in known if it[1]):
        result = evidence.bounds(case["lower"], case["upper"], case["weights"], complete)
        beyond = np.concatenate([truth["lower"] - result.lower, result.upper - truth["upper"]])
        assert -1e-9 < beyond.min() <= beyond.max() < result.slack + 1e-9, case["name"]
        assert result.ignorance_lower - 1e-9 <= truth["ignorance"][0] <= result.ignorance_upper + 1e-9
        exact += result.exact
    assert exact > 10


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    "work",
    [
        lambda *arguments: tuple(evidence.combine(*arguments)),
        lambda *arguments: dataclasses.astuple(evidence.trace(*arguments)),
        lambda b, w, r: dataclasses.astuple(evidence.bounds(b * 0.9, b, w, reliabilities=r)),
    ],
    ids=["combine", "trace", "bounds"],
)
def test_a_batch_equals_its_cases(batch, work, shared):
    beliefs, weights, reliabilities = batch
    together = work(np.asfortranarray(beliefs), weights[0] if shared else weights, reliabilities)
    for case in range(len(beliefs)):
        alone = work(beliefs[case], weights[0 if shared else case], reliabilities[case])
        for field, expected in zip(together, alone, strict=True):
            assert_array_equal(field[case], expected)
    assert work(beliefs[:0], weights[0], reliabilities[0])[0].shape == (0, 3)


@pytest.mark.parametrize("form", [np.array, np.asfortranarray, np.float32, pd.DataFrame, tuple])
def test_beliefs_in_any_form(form):
    result = evidence.combine(form(BELIEFS), pd.Series(WEIGHTS))
    assert_array_equal(np.append(*result), np.append(*evidence.combine(BELIEFS, WEIGHTS)))


@pytest.mark.parametrize(
    ("beliefs", "weights", "message"),
    [
        ([[0.5, 0.5], [0.7, 0.4]], WEIGHTS, "piece 2: the beliefs sum to"),
        ([[0.5, 0.5], [np.nan, 0.4]], WEIGHTS, "piece 2: the belief in grade 1"),
        ([[0.5, 0.5], [None, 0.4]], WEIGHTS, "piece 2: the belief in grade 1"),
        ([BELIEFS, [[1, 1, 1]] * 2], WEIGHTS, "case 2, piece 1"),
        (BELIEFS, [0.5, -0.1], "piece 2: the weight"),
        (BELIEFS, [0, 0], "every weight is 0"),
        ([[1, 0], [0, 1]], [1, 1], "piece 2 is in total conflict"),
        (BELIEFS, [0.2, 0.2, 0.2], "weights must hold one number for each of the 2 pieces"),
        ([0.5, 0.5], WEIGHTS, "pieces by grades"),
        ([[0.5, 0.5], [1]], WEIGHTS, "rows of one length"),
        ([["a", "b"]], [1], "must be numbers"),
        ([[1j]], [1], "must be numbers"),
        ([[]], [1], "at least one"),
    ],
)
def test_bad_evidence(beliefs, weights, message):
    for work in (evidence.combine, evidence.trace):
        with pytest.raises(EvidenceError, match=message):
            work(beliefs, weights)


@pytest.fixture
def suppliers(examples):
    return evidence.Assessment.load(examples / "suppliers.toml")


@pytest.mark.parametrize("name", ["suppliers.toml", "motorcycle.toml", "sensors.csv", "panel.toml"])
def test_an_assessment_agrees_with_the_command(command, examples, name):
    printed = json.loads(command("assess", examples / name, "--budget", 3, "--format", "json"))
    assessment = evidence.Assessment.load(examples / name)
    assert assessment.plan(3) == printed.pop("plan")
    assert assessment.evaluate() == printed
    assert evidence.Assessment(**assessment.to_dict()).evaluate() == printed
    assert pickle.loads(pickle.dumps(assessment)).evaluate() == pickle.loads(
        pickle.dumps(assessment.evaluate())
    )


def test_an_assessment_from_arrays_is_their_combination():
    assessment = evidence.Assessment(
        np.array(["a", "b", "c"]),
        {piece: {"weight": np.float32(weight), "reliability": None} for piece, weight in enumerate(WEIGHTS)},
        {"only": dict(enumerate(np.array(BELIEFS)))},
        normalise_weights=False,
    )
    assert_allclose(assessment.evaluate().alternatives[0].beliefs, evidence.combine(BELIEFS, WEIGHTS).beliefs)


def test_edits_keep_comments_and_leave_the_original(suppliers, scratch):
    edited = suppliers.with_weight("price", 9).with_reliability("audit", None).with_cost("audit", 0.5)
    edited.save("edited.toml")
    assert "# per unit" in Path("edited.toml").read_text()
    assert evidence.Assessment.load("edited.toml").evaluate() == edited.evaluate() != suppliers.evaluate()
    assert {step.criterion for step in edited.only("North").plan(0.5).steps} == {"audit"}


def test_sweeps(suppliers, examples, scratch):
    sweep = suppliers.sweep("weight:price", "reliability:audit", x_range=(1, 9), steps=3)
    north = sweep.surfaces[0]
    point = suppliers.with_weight("price", north.x[2]).with_reliability("audit", north.y[1]).only("North")
    assert north.values[1, 2] == pytest.approx(point.evaluate().alternatives[0].ignorance)
    sweep.save("sweep.png")
    assert Path("sweep.png").read_bytes().startswith(b"\x89PNG")
    assert "South" in sweep._repr_svg_()
    assert evidence.Assessment.load(examples / "incompleteness.toml").sweep().surfaces


def test_a_sweep_along_one_axis_crosses_where_the_sensitivity_says(examples, scratch):
    panel = evidence.Assessment.load(examples / "panel.toml")
    sensitivity = panel.sensitivity()
    assert sensitivity.weights == panel.evaluate().sensitivity.weights
    [price] = (it for it in sensitivity.weights if it.criterion == "price")
    sweep = panel.sweep("weight:price", x_range=(30, 2 * price.upper.weight - 30), steps=3)
    axial, radial, _ = sweep.surfaces
    assert (sensitivity.best, price.upper.winner, axial.y) == ("Axial", "Radial", None)
    assert_array_equal(np.sign((axial.values - radial.values).round(9)), [1, 0, -1])
    assert "Radial" in sweep._repr_svg_()
    sensitivity.save("weights.svg")
    assert "Axial stays best" in Path("weights.svg").read_text()


def test_goals_and_seeds(command, examples, suppliers):
    printed = json.loads(
        command(
            *["assess", examples / "suppliers.toml", "--format", "json"],
            *["--budget", 4, "--goal", "ignorance", "--seed", 7],
        )
    )
    assert suppliers.plan(4, goal="ignorance") == printed.pop("plan")
    assert suppliers.evaluate(seed=7) == printed
    assert suppliers.evaluate().alternatives[0].chance != printed["alternatives"][0]["chance"]
    assert suppliers.plan(4).goal == "decision"
    for setting in [{"goal": "profit"}, {"seed": -1}, {"seed": 0.5}]:
        with pytest.raises(SettingError, match=next(iter(setting))):
            suppliers.plan(4, **setting)


def test_a_sheet_with_alternatives_across_equals_its_dicts(scratch):
    Path("bids.csv").write_text(
        "Criterion,Expert,A,B\nprice,,104,90-120\nfit,Ann,good,Fair\nfit,Bob,Poor to Fair,\n"
    )
    grades = ["Poor", "Fair", "Good"]
    with pytest.raises(EvidenceError, match=r'grades=\["Fair", "good"\]'):
        evidence.Assessment.load("bids.csv")
    with pytest.raises(EvidenceError, match=r'scales=\{"price": \(WORST, BEST\)\}'):
        evidence.Assessment.load("bids.csv", grades=grades)
    with pytest.raises(SettingError, match="list of names"):
        evidence.Assessment.load("bids.csv", grades="Poor,Fair,Good")
    expected = evidence.Assessment(
        grades,
        {"price": {"references": [130, 110, 90]}, "fit": {}},
        {
            "A": {"price": 104, "fit": {"Ann": "Good", "Bob": ("Poor", "Fair")}},
            "B": {"price": (90, 120), "fit": {"Ann": "Fair"}},
        },
        experts={"Ann": {}, "Bob": {}},
    )
    loaded = evidence.Assessment.load("bids.csv", grades=grades, scales={"price": (130, 90)})
    assert loaded.evaluate() == expected.evaluate()


def test_bad_assessments(suppliers):
    endless = []
    endless.append(endless)
    for work, message in [
        (lambda: suppliers.with_weight("prize", 1), 'nearest is "price"'),
        (lambda: suppliers.with_weight("price", -1), "weight"),
        (lambda: suppliers.plan(-1), "budget"),
        (lambda: suppliers.sweep(), "no saved sweeps"),
        (lambda: suppliers.sweep("w1", "r1", colour="red"), "colour"),
        (lambda: evidence.Assessment(["a", "b"], {"c": {}}, {"x": {"c": "z"}}), '^.*no grade "z"'),
        (lambda: evidence.Assessment(endless, {}, {}), "names, numbers"),
        (lambda: evidence.Assessment.from_toml("format = 2"), "line 1"),
    ]:
        with pytest.raises(EvidenceError, match=message):
            work()
