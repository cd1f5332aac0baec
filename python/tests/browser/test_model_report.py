"""The report on a learned model, as a reviewer reads and prints it."""

import json
import re
import tomllib

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import binomtest

from .conftest import ROOT
from .reading import overflows, rows, share
from .test_report import figure

PRINTED_WIDTH = 680
"""The width of an A4 page inside its margins, in pixels."""


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def noise(irin, name, rows, seed):
    """Many attributes, few rows and a weak signal, so that a model fits its own rows better than new ones."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(rows, 12)).round(2), columns=[f"x{n}" for n in range(12)])
    X["y"] = np.where(X["x0"] + X["x1"] + random.normal(size=rows) > 1.2, "died", "survived")
    X.to_csv(irin.folder / name, index=False)
    return X


def large_model(irin, classes):
    """A base with 30 attributes, 36 rules and long names, and a table for it."""
    random, quote = np.random.default_rng(0), json.dumps
    names = [f"building_windows_float_processed_{n}" for n in range(classes)]
    columns = [f"concentration_of_dissolved_substance_{n}" for n in range(30)]
    lines = [f'format = 2\ntarget = "kind"\nactivation = "points"\nclasses = {quote(names)}']
    for n in range(36):
        name, column = names[n % classes], columns[n % 30]
        lines += [
            f'[rules.R{n + 1}]\nif.{column} = "rising from {n % 5} to 9"\nthen.{name} = {n + 4}',
            f"interval.{name} = [{n}, {n + 8}]\nfound = [{n % 10 + 1}, 10]",
            "support = { rows = 120, precision = 0.4 }",
        ]
    lines += [f"[attributes.{column}]\nrange = [0, 10]\nnot_known.{names[0]} = 3" for column in columns]
    (irin.folder / "large.toml").write_text("\n".join(lines))
    X = pd.DataFrame(random.uniform(0, 10, (300, 30)).round(1), columns=columns)
    X.assign(kind=random.choice(names, 300)).to_csv(irin.folder / "large.csv", index=False)
    return irin.report("large.toml", "large.csv")


def test_the_score_on_unseen_rows_leads_and_that_on_training_rows_is_marked(irin, page):
    noise(irin, "train.csv", 160, 0)
    irin.run("train", "train.csv", "--evaluate", "-o", "learned.toml")
    saved = tomllib.loads((irin.folder / "learned.toml").read_text())["validation"]
    page.goto(irin.report("learned.toml", "train.csv"))
    assert share(figure(page, "Accuracy on unseen rows")) == pytest.approx(saved["accuracy"], abs=0.0051)
    expect(page.locator(".figures")).not_to_contain_text("on this table")
    unseen = section(page, "How well it does on unseen rows")
    assert sum(int(row[1]) for row in rows(unseen, "calibration")) == 160
    expect(section(page, "How closely it fits rows that it has seen")).to_contain_text("its training rows")

    irin.run("edit", "learned.toml", "R1", "--points", "3")
    page.goto(irin.report("learned.toml"))
    assert figure(page, "Score on unseen rows") == "Stale"
    expect(page.locator(".plot")).to_have_count(0)
    expect(page.get_by_text("Written or changed by hand: R1.")).to_be_visible()


def test_a_score_on_held_out_rows_has_its_margin_and_its_baseline(irin, page):
    noise(irin, "train.csv", 160, 0)
    X = noise(irin, "test.csv", 77, 1)
    X.assign(y=X["y"].sample(frac=1, random_state=0).to_numpy()).to_csv(irin.folder / "test.csv", index=False)
    irin.run("train", "train.csv", "-o", "learned.toml")
    page.goto(irin.report("learned.toml", "test.csv"))
    verdict = section(page, "How well it does on this table").locator(".verdict").inner_text()
    accuracy, _, lower, upper, baseline = map(share, re.findall(r"\d+%", verdict))
    right = irin.json("evaluate", "test.csv", "--model", "learned.toml")["accuracy"] * 77
    expected = binomtest(round(right), 77).proportion_ci(method="wilson")
    assert [accuracy, lower, upper] == pytest.approx([right / 77, *expected], abs=0.011)
    assert baseline == pytest.approx((X["y"] == "survived").mean(), abs=0.005)
    assert "for always saying survived. That is no better than the guess." in verdict


def test_rows_that_were_learned_from_before_retraining_are_still_training_rows(irin, page):
    both = pd.concat(
        [noise(irin, "first.csv", 160, 0), noise(irin, "later.csv", 54, 1), noise(irin, "new.csv", 9, 2)]
    )
    both.to_csv(irin.folder / "all.csv", index=False)
    irin.run("train", "first.csv", "-o", "first.toml")
    irin.run("train", "later.csv", "--from", "first.toml", "-o", "later.toml")
    for table, words in [
        ("first.csv", "These are its training rows"),
        ("all.csv", "learned from 214 of the 223"),
    ]:
        page.goto(irin.report("later.toml", table))
        expect(page.locator(".notice", has_text=words)).to_be_visible()
        expect(page.locator(".figures")).not_to_contain_text("on this table")
    expect(page.get_by_text("Trained on 160 rows, and then on 54 rows.")).to_be_visible()


@pytest.mark.parametrize("classes", [2, 6, 10])
def test_a_large_report_fits_a_laptop_a_phone_and_paper(irin, page, classes):
    page.goto(large_model(irin, classes))
    spills = (
        "all => all.filter(it => it.scrollWidth > it.parentElement.clientWidth + 1).map(it => it.className)"
    )
    for width, medium in [(1280, "screen"), (375, "screen"), (PRINTED_WIDTH, "print")]:
        page.emulate_media(media=medium)
        page.set_viewport_size({"width": width, "height": 900})
        assert not overflows(page)
        assert [len(row) for row in rows(page, "matrix")] == [classes + 1] * classes
        assert page.locator("table").evaluate_all(spills) == []
    # US Letter is the shorter paper: 279 mm, less the margins.
    assert section(page, "The points").bounding_box()["height"] < 247 / 25.4 * 96


def plotted(svg, points):
    """The values and the points that a polyline's corners stand for."""
    left, right, bottom, top = (
        float(svg.get_attribute(f"data-{it}")) for it in ["left", "right", "bottom", "top"]
    )
    x, y = np.array([pair.split(",") for pair in points.get_attribute("points").split()], float).T
    return left + x / 1000 * (right - left), top - y / svg.bounding_box()["height"] * (top - bottom)


def test_a_curve_is_what_the_model_does_and_the_waterfall_ends_at_its_answer(irin, page, diabetes):
    diabetes.save(irin.folder / "points.toml")
    case = {"glucose": 130, "body mass": 33.5, "smoker": "current", "relative": 0, "age": 40, "insulin": None}
    pd.DataFrame([case]).to_csv(irin.folder / "case.csv", index=False)
    page.goto(irin.report("points.toml", "case.csv"))

    svg = page.locator('svg.effect[data-attribute="glucose"]')
    values = [50, 100, 125, 127, 160, 190]
    risks = diabetes.predict_proba(pd.DataFrame([case | {"glucose": it} for it in values]))[:, 1]
    totals = 10 * np.log2(risks / (1 - risks))
    assert np.interp(values, *plotted(svg, svg.locator(".trace"))) == pytest.approx(
        totals - totals[0], abs=0.2
    )
    x, y = plotted(svg, svg.locator(".band"))
    assert [y[x > 190].min(), y[x > 190].max()] == pytest.approx([46 + 4.5, 64 + 4.5], abs=0.2)

    steps = [[row[0], row[2].replace("\N{MINUS SIGN}", "-")] for row in rows(page, "waterfall")]
    assert steps[:3] == [["Start", "-62.0"], ["glucose 130 R1, R2", "+32.0"], ["body mass 33.5 R3", "+15.5"]]
    total, risk = sum(float(points) for _, points in steps[:-1]), diabetes.predict_proba(case)[0, 1]
    assert 1 / (1 + 2 ** (-total / 10)) == pytest.approx(risk)
    assert steps[-1][0] == f"diabetes = positive: {risk:.0%}"


def test_it_says_what_a_person_set_and_when_not_to_trust_it(irin, page, diabetes):
    text = diabetes.to_toml().replace("found = [7, 10]", "found = [3, 10]").replace("rows = 90", "rows = 6")
    text = text.replace("[attributes.age]", '[attributes.age]\npossible = "at least 0"')
    (irin.folder / "points.toml").write_text(text + "\n[error_costs]\npositive = 4\n")
    page.goto(irin.report("points.toml"))
    for words in [
        "leaves them alone: R2.",
        "limits in training: R1.",
        "age: can only be at least 0",
        "above 20%",
    ]:
        expect(page.locator(".part", has_text="Set by a person")).to_contain_text(words)
    expect(page.get_by_text("Fitted to the data: start, R1, R3, R4, R5 and R6.")).to_be_visible()
    for words in ["refits found R4,", "training rows match R6.", "a gap in insulin", "glucose: 44 to 199"]:
        expect(section(page, "When not to trust it")).to_contain_text(words)

    signed = section(page, "Review").inner_text()
    (irin.folder / "points.toml").write_text(text.replace("positive = 31", "positive = 32"))
    page.goto(irin.report("points.toml"))
    assert section(page, "Review").inner_text() != signed


def mixes(irin, name, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {"cement": random.uniform(100, 500, 300), "water": random.uniform(120, 240, 300)}
    ).round()
    X["strength"] = (40 + X["cement"] / 10 - X["water"] / 6 + random.normal(0, 3, 300)).round(1)
    X.to_csv(irin.folder / f"{name}.csv", index=False)
    grades = pd.cut(X["strength"], [0, 32, 48, 99], labels=["weak", "fair", "strong"])
    X.assign(strength=grades).to_csv(irin.folder / f"{name}_grades.csv", index=False)
    return X


def worked_row(page):
    return int(page.get_by_role("heading", name="from the start to its answer").inner_text().split()[1][:-1])


def test_a_report_on_a_number_is_in_its_units(irin, page):
    mixes(irin, "train", 0)
    actual = mixes(irin, "test", 1)["strength"]
    irin.run("train", "train.csv", "-o", "number.toml")
    answers = pd.DataFrame(irin.json("predict", "number.toml", "test.csv"))
    page.goto(irin.report("number.toml", "test.csv"))
    error = np.sqrt(np.mean((answers["prediction"] - actual) ** 2))
    assert float(figure(page, "RMSE on this table")) == pytest.approx(error, abs=0.005)
    assert float(figure(page, "RMSE on unseen rows")) == pytest.approx(3, abs=0.6)
    held = actual.between(answers["interval_lower"], answers["interval_upper"]).mean()
    expect(page.locator(".verdict").last).to_contain_text(f"intervals hold {held:.0%} of the outcomes")
    estimate = float(rows(page, "waterfall")[-1][0].removeprefix("strength: "))
    assert estimate == pytest.approx(answers["prediction"][worked_row(page) - 1], abs=0.06)
    assert page.locator(".curve").count() == 2
    assert not re.search("odds|probabilit|settled", page.locator("article").inner_text())


def test_a_report_on_grades_has_one_figure_a_rule_and_a_table_to_look_the_total_up_in(irin, page):
    mixes(irin, "train", 0)
    mixes(irin, "test", 1)
    irin.run("train", "train_grades.csv", "--ordered", "strength=weak,fair,strong", "-o", "grades.toml")
    page.goto(irin.report("grades.toml", "test_grades.csv"))
    expect(page.locator(".lede")).to_contain_text("from weak up to strong")
    expect(page.locator(".verdict").last).to_contain_text("Its mean error is 0.")
    assert page.locator(".points thead .given").count() == 1
    assert page.locator("svg.effect .trace").count() == 2

    def number(text):
        return float(text.replace("\N{MINUS SIGN}", "-").strip("<>%"))

    totals, *grades = np.array([list(map(number, row)) for row in rows(page, "lookup")]).T
    total = number(rows(page, "waterfall")[-1][3])
    answer = irin.json("predict", "grades.toml", "test_grades.csv")[worked_row(page) - 1]
    looked_up = [np.interp(total, totals, grade) / 100 for grade in grades]
    assert looked_up == pytest.approx(list(answer["probability"].values()), abs=0.04)


def test_an_open_interval_is_shown_as_measured_and_is_something_to_investigate(irin, page):
    page.goto(irin.report(ROOT / "crates/irin-cli/tests/cli/assessments/open_interval.toml"))
    assert "Every judgement is complete" not in page.locator("article").inner_text()
    expect(section(page, "What to investigate")).to_contain_text("price")
    assert {"104", "90 to 130"} <= set(rows(page, "tree")[0])
