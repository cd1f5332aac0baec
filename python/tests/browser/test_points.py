"""The report and the workbench on a base that gives points."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from .reading import enter, overflows, press, rows, share


@pytest.fixture(autouse=True)
def model(irin, diabetes):
    diabetes.save(irin.folder / "points.toml")


def number(text):
    return float(text.replace("\N{MINUS SIGN}", "-"))


def line(page, words):
    return page.locator("main .scorecard tr", has_text=words)


def saved(irin):
    return tomllib.loads((irin.folder / "points.toml").read_text())


def printed(page, words):
    return page.locator(".points tr", has_text=words)


def test_a_report_shows_the_page_that_rules_prints(irin, page):
    page.goto(irin.report("points.toml"))
    records = irin.json("rules", "points.toml")
    assert page.locator(".points tbody .id").all_inner_texts() == [it["id"] or "" for it in records]
    shown = page.locator(".points .given b").all_inner_texts()
    assert list(map(number, shown)) == [it["points"]["positive"] for it in records]
    expect(printed(page, "R1")).to_contain_text(
        re.compile(r"rising from 80 to 180.*up to \+55\s+\(46 to 64\)", re.S)
    )
    expect(printed(page, "R1")).to_contain_text("10 of 10")
    expect(printed(page, "insulin")).to_contain_text("the gap is itself evidence")
    expect(printed(page, "R6")).to_contain_text("matches 0.72 if not known")
    assert not re.search("belie|weight|ignorance", page.locator("article").inner_text(), re.I)

    steps = [step.split() for step in page.locator(".scale div").all_inner_texts()]
    assert len(steps) > 10
    for total, percent in steps:
        assert share(percent) == pytest.approx(1 / (1 + 2 ** (-number(total) / 10)), abs=0.005)
    page.set_viewport_size({"width": 360, "height": 700})
    assert not overflows(page)
    assert page.locator(".sheet .scroll").evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_case_adds_up_to_its_probability(irin, page):
    page.goto(irin.serve("points.toml"))
    enter(page, "glucose", "130")
    enter(page, "body mass", "45")
    page.get_by_text("Rule by rule").click()
    *added, total = rows(page, "firings")
    assert {row[0]: row[4] for row in added if row[0] in {"R1", "R3"}} == {"R1": "+27.5", "R3": "+31.0"}
    assert "insulin not known" in [row[1] for row in added]
    assert sum(number(row[4]) for row in added) == pytest.approx(number(total[4]), abs=0.11)
    assert [rows(page, "waterfall")[-1][3], rows(page, "waterfall")[0][0]] == [total[4], "Start"]
    risk = share(rows(page, "classes")[1][2])
    assert risk == pytest.approx(1 / (1 + 2 ** (-number(total[4]) / 10)), abs=0.007)


def test_points_are_edited_and_not_known_follows(irin, page):
    page.goto(irin.serve("points.toml") + "rules")
    press(page, "Edit R1")
    enter(page, "Points for positive", "-5")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("at least 0 points")
    enter(page, "Points for positive", "5")
    expect(page.locator("#preview .not-known .value")).to_have_text("+3")
    press(page, "Apply")
    expect(page.get_by_role("button", name="Edit R1")).to_be_focused()
    expect(line(page, "R1")).not_to_contain_text("46 to 64")
    expect(page.locator(".changes")).to_contain_text("when not known")

    press(page, "Edit smoker not known")
    enter(page, "Points for positive", "\N{MINUS SIGN}2")
    press(page, "Apply")
    press(page, "Add a rule")
    enter(page, "age", "rising from 60 to 80")
    enter(page, "Points for positive", "+12")
    enter(page, "Upper end for positive", "20")
    press(page, "Apply")
    press(page, "Lock R7")
    press(page, "Save")
    file = saved(irin)
    assert file["rules"]["R7"] == {
        "if": {"age": {"from": 60, "fully_from": 80}},
        "then": {"positive": 12},
        "interval": {"positive": [12, 20]},
        "locked": True,
    }
    assert [file["attributes"][it]["not_known"]["positive"] for it in ["glucose", "smoker"]] == [3, -2]


@pytest.mark.parametrize(
    "name", ["start", "R2", "R4", "R5", "R6", "body mass not known", "insulin not known"]
)
def test_a_form_that_is_left_alone_changes_nothing(irin, page, name):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(irin.serve("points.toml") + "rules")
    assert not overflows(page)
    press(page, f"Edit {name}")
    press(page, "Apply")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_learned_page_is_edited_and_retrained_around_a_locked_rule(irin, page):
    irin.run("train", "penguins.csv", "-o", "points.toml", "--force")
    learned = saved(irin)["rules"]
    page.goto(irin.serve("points.toml", "penguins.csv") + "rules")
    press(page, "Add a rule")
    enter(page, "sex", "male")
    enter(page, "Points for Chinstrap", "150")
    press(page, "Apply")
    assert "worse" in rows(page, "scores")[0][3]
    expect(page.locator("#effect")).to_contain_text("says 150 points for Chinstrap")
    press(page, "Lock R1")
    press(page, "Retrain")
    assert float(rows(page, "scores")[0][2]) > 0.95
    press(page, "Save")
    assert saved(irin)["rules"]["R1"] == learned["R1"] | {"locked": True}


def test_a_model_that_found_nothing_says_so(irin, page):
    lines = [f"{row // 2},{'ab'[row % 2]}" for row in range(200)]
    (irin.folder / "noise.csv").write_text("\n".join(["x,y", *lines]))
    irin.run("train", "noise.csv", "--numeric", "x", "-o", "points.toml", "--force")
    page.goto(irin.report("points.toml", "noise.csv"))
    expect(page.locator(".lede")).to_contain_text("Nothing was found")
    expect(page.locator(".points .id")).to_have_text(["start"])
    page.goto(irin.serve("points.toml", "noise.csv"))
    expect(page.locator(".probability")).to_have_text("50%")
