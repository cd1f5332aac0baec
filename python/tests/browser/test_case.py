import re

import pytest
from playwright.sync_api import expect

from .reading import assert_shows, enter, overflows, press, rows, share


def test_numbers_ranges_and_blanks_get_the_engines_answer(irin, page):
    cases = [("1.4", "0.2"), ("4 to 5", "1.4 to 1.9"), ("5", ""), ("", ">2"), ("900", "2")]
    lines = ["petal_length,petal_width", *map(",".join, cases)]
    (irin.folder / "cases.csv").write_text("\n".join(lines))
    page.goto(irin.serve("model.toml"))
    for (length, width), answer in zip(cases, irin.json("predict", "model.toml", "cases.csv"), strict=True):
        enter(page, "petal_length", length)
        enter(page, "petal_width", width)
        assert_shows(page, answer)
    expect(page.locator("#answer")).to_contain_text("far outside the range")


def test_a_case_shows_the_rules_that_fire_and_what_to_measure(irin, page):
    page.goto(irin.serve("model.toml"))
    enter(page, "petal_length", "5")
    assert [(row[0], row[3] != "no") for row in rows(page, "advice")] == [("petal_width", True)]

    enter(page, "petal_width", "1.6")
    assert {row[0]: row[3] for row in rows(page, "firings")} == {"R2": "67%", "R3": "33%"}
    expect(page.get_by_text("every input that the rules read is exact")).to_be_visible()
    effects = sum(float(row[5].replace("\N{MINUS SIGN}", "-")) for row in rows(page, "firings"))
    assert 1 / 3 + effects / 100 == pytest.approx(share(page.locator(".probability").inner_text()), abs=0.007)


@pytest.mark.parametrize(("text", "problem"), [("wide", "not a number"), ("[5, 1]", "lower end is above")])
def test_a_bad_value_is_named_until_it_is_mended(irin, page, text, problem):
    page.goto(irin.serve("model.toml"))
    enter(page, "petal_length", "5")
    enter(page, "petal_width", text)
    expect(page.get_by_role("alert")).to_contain_text(problem)
    expect(page.get_by_label("petal_width")).to_have_attribute("aria-invalid", "true")
    enter(page, "petal_width", "2,1")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".decision .class")).to_have_text("virginica")


def test_a_row_of_the_table_fills_the_form(irin, page, learned):
    learned.save(irin.folder / "learned.toml")
    answers = irin.json("predict", "learned.toml", "penguins.csv")
    page.goto(irin.serve("learned.toml", "penguins.csv"))
    for row in [4, 200, 300]:
        enter(page, "Row of penguins.csv", str(row))
        press(page, "Fill in")
        assert_shows(page, answers[row - 1])
    enter(page, "Row of penguins.csv", "9999")
    press(page, "Fill in")
    expect(page.get_by_role("alert")).to_contain_text("no row")


def test_a_case_is_tried_by_keyboard_on_a_phone_and_survives_a_visit_to_the_rules(irin, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(irin.serve("model.toml", "iris.csv"))
    page.get_by_label("petal_length").focus()
    page.keyboard.type("5.5")
    page.keyboard.press("Tab")
    page.keyboard.type("2.2")
    expect(page.get_by_role("status")).to_have_text(re.compile(r"virginica \d+%, settled"))
    assert not overflows(page)

    page.get_by_role("link", name="Edit rules").press("Enter")
    expect(page.locator(".rule")).to_have_count(3)
    assert not overflows(page)
    page.get_by_role("link", name="Try a case").press("Enter")
    expect(page.get_by_label("petal_width")).to_have_value("2.2")
