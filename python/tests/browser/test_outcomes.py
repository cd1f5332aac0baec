"""Numbers and grades, rules stated in words, and growing."""

import csv

import pytest
from playwright.sync_api import expect

from .reading import choose, download, enter, press, rows, settle, train, visit


def number(text):
    return float(text.replace("\N{MINUS SIGN}", "-"))


def test_a_number_is_learned_tried_edited_and_scored(irin, page):
    page.goto(irin.serve("mixes.csv"))
    choose(page, "Trend of water", "More only lowers the outcome")
    enter(page, "Possible values of air", "0 to 100")
    train(page)
    expect(page.locator("#effect .score")).to_contain_text("unseen rows")
    press(page, "Add a rule")
    enter(page, "air", "above 5")
    enter(page, "Its effect", "-2")
    expect(page.locator("#brief")).to_contain_text("the estimate of strength goes from")
    press(page, "Apply")
    expect(page.locator("#effect")).to_contain_text("The estimate changes on")
    visit(page, "Curves")
    page.get_by_role("slider", name="points for").first.press("ArrowUp")
    settle(page)
    download(page, "Download the model").save_as(irin.folder / "mixes.toml")

    visit(page, "Try a case")
    answers = irin.json("predict", "mixes.toml", "mixes.csv", "--limit", "30")
    enter(page, "Row of", "2")
    press(page, "Fill in")
    enter(page, "Chance that strength is above", "30")
    assert number(page.locator(".probability").inner_text()) == pytest.approx(
        answers[1]["prediction"], abs=0.051
    )
    expect(page.locator("#answer")).to_contain_text("The chance that it is above 30 is")
    assert rows(page, "waterfall")[0][0] == "Start"
    enter(page, "water", "")
    assert rows(page, "advice")[0][0] == "water"
    enter(page, "air", "101")
    expect(page.get_by_role("alert")).to_contain_text("air: ")

    visit(page, "Hand over")
    page.get_by_label("Choose a table").set_input_files(irin.folder / "new_mixes.csv")
    expected = irin.run("predict", "mixes.toml", "new_mixes.csv").stdout
    assert download(page, "Download as CSV").path().read_text() == expected


def test_grades_are_put_in_order_and_edited_by_their_step(irin, page):
    header, *mixes = csv.reader((irin.folder / "mixes.csv").read_text().splitlines())
    grade = ["weak", "fair", "strong"]
    graded = [[*mix[:-1], grade[sum(float(mix[-1].lstrip(">")) > it for it in [25, 40])]] for mix in mixes]
    irin.write("graded.csv", [header, *graded])
    page.goto(irin.serve("graded.csv"))
    choose(page, "Read strength as", "Ordered categories")
    expect(page.get_by_label("Order of strength")).to_have_value("fair; strong; weak")
    enter(page, "Order of strength", "; ".join(grade))
    train(page)
    press(page, "Edit cement not known")
    press(page, "Apply")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    press(page, "Edit R1")
    enter(page, "Points for step", "7")
    press(page, "Apply")
    visit(page, "Curves")
    page.get_by_role("slider", name="R1: points").press("ArrowUp")
    settle(page)
    download(page, "Download the model").save_as(irin.folder / "graded.toml")
    assert irin.toml("graded.toml")["rules"]["R1"]["then"] == {"step": 8}

    page.goto(page.url.replace("curves", "rows/3"))
    assert [row[0] for row in rows(page, "classes")] == grade
    assert rows(page, "firings")[-1][-1] == rows(page, "waterfall")[-1][-1]
    answer = irin.json("predict", "graded.toml", "graded.csv")[2]
    expect(page.locator(".decision .class")).to_have_text(answer["prediction"])
    visit(page, "Edit rules")
    for action, said in [
        ("Retrain", "Retrained on 400 rows"),
        ("Grow", "had already learned from these rows"),
    ]:
        press(page, action)
        expect(page.locator("#notice")).to_contain_text(said)


def test_an_experts_rules_are_grown_judged_and_added_to_in_words(irin, rules):
    press(rules, "Delete R2")
    press(rules, "Grow")
    expect(rules.locator("#notice")).to_contain_text("Grown on 150 rows")
    expect(rules.locator(".verdicts li").first).to_contain_text("R1: ")
    expect(rules.get_by_role("link", name="Curves")).to_be_visible()
    expect(rules.get_by_role("button", name="Edit R2", exact=True)).to_have_count(0)
    expect(rules.locator("#effect .score")).to_be_visible()

    for name, condition, field, words in [
        ("wide", "above 3.3", "Its effect", "doubles the odds"),
        ("narrow", "below 2.9", "Or its share of the cases", "about 40%"),
    ]:
        press(rules, "Add a rule")
        enter(rules, "Name of the rule", name)
        enter(rules, "sepal_width", condition)
        choose(rules, "Or say it in words", "virginica")
        enter(rules, field, words)
        press(rules, "Apply")
    press(rules, "Save")
    assert irin.toml()["rules"]["wide"]["then"] == {"virginica": 10}
    flowers = csv.DictReader((irin.folder / "iris.csv").read_text().splitlines())
    answers = zip(flowers, irin.json("predict", "model.toml", "iris.csv"), strict=True)
    risks = [it["probability"]["virginica"] for flower, it in answers if float(flower["sepal_width"]) < 2.9]
    assert sum(risks) / len(risks) == pytest.approx(0.4, abs=0.01)


def test_a_declared_trend_binds_edits_until_it_is_lifted(irin, page):
    irin.run("train", "mixes.csv", "--falling", "water", "-o", "mixes.toml")
    page.goto(irin.serve("mixes.toml") + "rules")
    for is_lifted in [False, True]:
        press(page, "Add a rule")
        enter(page, "water", "above 180")
        enter(page, "Points for strength", "50")
        expect(page.get_by_role("alert")).to_have_count(0 if is_lifted else 1)
        press(page, "Apply" if is_lifted else "Cancel")
        press(page, "Save" if is_lifted else "Lift the trend of water")
    assert "trend" not in irin.toml("mixes.toml")["attributes"]["water"]
