"""The saved score, prediction sets, saved error costs, and values unlike those of training."""

import io
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

import irin
from irin.errors import DataError, ModelError, SettingError


def patients(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {"age": rng.uniform(26, 84, rows).round(1), "bilirubin": rng.lognormal(0.5, 1, rows).round(2)}
    )
    log_odds = (X.age - 55) / 15 + np.log(X.bilirubin) - 2.2
    return X, pd.Series(np.where(rng.logistic(size=rows) < log_odds, "died", "lived"), name="fate")


@pytest.fixture
def model():
    return irin.IrinClassifier().fit(*patients(1500))


def write(name, X, y):
    X.assign(fate=y).to_csv(name, index=False)


def test_the_saved_score_is_that_of_new_rows_and_leads_the_page(method):
    X, y = patients(500)
    model = irin.IrinClassifier(method).fit(X, y)
    saved = model.validation_
    assert saved.accuracy == pytest.approx(cross_val_score(model, X, y).mean(), abs=0.025)
    assert saved.accuracy_interval[0] < model.score(*patients(20_000, seed=1)) < saved.accuracy_interval[1]
    assert saved.baseline_accuracy == pytest.approx((y == "lived").mean(), abs=2e-3)
    assert str(model).splitlines()[1].startswith("On unseen rows: ")
    assert "for always guessing the commonest class" in " ".join(str(model).split())


@pytest.mark.parametrize("name", ["model.toml", "rules.xlsx", "rules.csv"])
def test_the_score_and_the_costs_survive_every_form(scratch, model, name):
    base = model.rule_base_
    base.set_error_costs({"died": 4})
    base.save(name)
    for again in irin.RuleBase.load(name), pickle.loads(pickle.dumps(base)):
        assert again.validation == base.validation
        assert (again.validation.stale, again.error_costs) == (False, {"died": 4})


def test_any_change_to_the_answers_makes_the_score_stale(model):
    base, (X, _) = model.rule_base_, patients(5)
    base.annotate("R1", "agreed")
    base.lock("R1")
    assert not base.validation.stale
    by_hand = irin.RuleBase.from_toml(
        re.sub(r"(?m)^then = .*\ninterval = .*", "then = {}", base.to_toml(), count=1)
    )
    base.remove_rule("R1")
    for changed in by_hand, base:
        assert changed.validation.stale
        assert "Its saved score is stale" in str(changed)
        assert "On unseen rows" not in str(changed)
        with pytest.warns(UserWarning, match="the sets may cover less"):
            changed.predict_set(X)


def test_new_rows_give_a_changed_model_a_score_and_its_own_rows_do_not(model):
    base, new = model.rule_base_, patients(600, seed=1)
    base.remove_rule("R1")
    scored = base.validate(*new)
    assert scored.validation.accuracy == pytest.approx(model.score(*new), abs=1e-4)
    assert (scored.validation.stale, base.validation.stale) == (False, True)
    assert "cases from another table" in " ".join(str(scored).split())
    with pytest.raises(DataError, match="trained on 1500 of these rows"):
        base.validate(*(pd.concat(parts) for parts in zip(new, patients(1500), strict=True)))


def test_a_model_remembers_every_table(run_python):
    for seed in range(4):
        write(f"{seed}.csv", *patients(200, seed))

    def run(line, code=0):
        return run_python("-m", "irin", *line.split(), code=code)

    run("train 0.csv -o model.toml")
    for seed in 1, 2:
        assert "stale" in run(f"train {seed}.csv --from model.toml -o model.toml").stdout
    for seed in range(4):
        assert ("scores below flatter it" in run(f"evaluate {seed}.csv --model model.toml").stdout) == (
            seed < 3
        )
    before = Path("model.toml").read_text()
    run("evaluate 0.csv --model model.toml --save", code=1)
    assert Path("model.toml").read_text() == before
    run("evaluate 3.csv --model model.toml --save")
    assert "On unseen rows" in run("rules model.toml").stdout


@pytest.mark.parametrize("coverage", [0.7, 0.9, 0.95])
def test_sets_cover_what_they_say_overall_or_in_each_class(model, coverage):
    X, y = patients(20_000, seed=1)
    actual = y.to_numpy()[:, None] == model.classes_
    assert model.predict_set(X, coverage)[actual].mean() == pytest.approx(coverage, abs=0.03)
    each = (model.predict_set(X, coverage, by_class=True) & actual).sum(axis=0) / actual.sum(axis=0)
    assert each == pytest.approx([coverage] * 2, abs=0.05)


def test_the_command_gives_the_same_sets(command, penguins):
    X, y = penguins
    model = irin.IrinClassifier(detail="short").fit(X, y)
    model.save("model.toml")
    X.to_csv("cases.csv", index=False)
    table = pd.read_csv(
        io.StringIO(command("predict", "model.toml", "cases.csv", "--coverage=0.99", "--by-class"))
    )
    expected = ["; ".join(model.classes_[row]) for row in model.predict_set(X, 0.99, by_class=True)]
    assert table.set.fillna("").tolist() == expected


def test_sets_need_a_share_and_a_saved_score(model, absolute, penguins):
    for coverage in 0, 1, 90, np.nan, "most":
        with pytest.raises(SettingError, match="coverage must"):
            model.predict_set(patients(1)[0], coverage)
    with pytest.raises(ModelError, match="need a saved score"):
        absolute.predict_set(penguins[0])


def test_every_interface_decides_by_the_saved_costs(command):
    X, y = patients(500)
    write("patients.csv", X, y)
    page = command("train", "patients.csv", "--error-cost", "died=4", "-o", "model.toml")
    assert "decides on fate = died where the risk is above 20%" in " ".join(page.split())
    model = irin.IrinClassifier.load("model.toml")
    risk = model.predict_proba(X)[:, 0]
    expected, doubtful = np.where(risk > 0.2, "died", "lived"), np.flatnonzero((risk > 0.2) & (risk < 0.5))[0]
    printed = (command("predict", "model.toml", "patients.csv", *plain) for plain in ([], ["--plain"]))
    by_matrix = irin.IrinClassifier(error_costs=[[0, 4], [1, 0]]).fit(X, y)
    decisions = [
        model.predict(X),
        model.infer(X).prediction,
        model.rule_base_.predict(X),
        by_matrix.predict(X),
    ]
    for decided in decisions + [pd.read_csv(io.StringIO(text)).prediction for text in printed]:
        assert list(decided) == list(expected)
    assert model.explain(X, doubtful).prediction == model.plan(X, doubtful).prediction == "died"
    assert model.decide(X, {"died": 1})[doubtful] == "lived"


def test_training_over_a_model_says_that_its_costs_are_gone(run_python):
    write("patients.csv", *patients(100))
    train = ["-m", "irin", "train", "patients.csv", "-o", "model.toml"]
    assert "had error costs" not in run_python(*train, "--error-cost=died=4").stderr
    assert "had error costs" in run_python(*train).stderr


def test_a_terminal_shows_the_risk_of_the_class_of_interest(command, model):
    model.save("model.toml")
    Path("case.csv").write_text("age,bilirubin\n30,0.5\n")
    risk = model.predict_proba({"age": 30, "bilirubin": 0.5})[0, 0]
    header, _, row = map(
        str.split, command("predict", "model.toml", "case.csv", "--format=table").splitlines()
    )
    assert (header[2], row[1:3]) == ("probability_died", ["lived", f"{risk:.3f}"])
    assert f"The probability of died is {risk:.3f}" in command("explain", "model.toml", "case.csv")


def test_a_strange_value_is_named_and_is_not_settled(command, method):
    model = irin.IrinClassifier(method).fit(*patients(400))
    cases = pd.DataFrame({"age": [5, 30, 24, -1], "bilirubin": [0.5, -0.1, 0.01, 900]})
    answer = model.infer(cases)
    assert {name: rows.tolist() for name, rows in answer.unfamiliar.items()} == {
        "age": [True, False, False, True],
        "bilirubin": [False, True, False, True],
    }
    assert not answer.settled[[0, 1, 3]].any()
    assert model.infer(patients(5000, seed=1)[0]).flags["out_of_range"].mean() < 0.005
    model.save("model.toml")
    cases.to_csv("cases.csv", index=False)
    table = pd.read_csv(io.StringIO(command("predict", "model.toml", "cases.csv"))).fillna("")
    assert table.unfamiliar.tolist() == ["age", "bilirubin", "", "age; bilirubin"]
