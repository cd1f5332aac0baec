"""What a person can see and do, on a large model and on a phone."""

import pytest
from playwright.sync_api import expect

from . import wide
from .reading import enter, overflows, press, settle, visit

# The tables that would have to be scrolled sideways.
CLIPPED = """() => [...document.querySelectorAll("main .scroll")]
  .filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.firstChild.className)"""


def test_every_fired_rule_flipped_row_and_change_can_be_opened(irin, page):
    wide.write(irin, "absolute")
    page.goto(irin.serve("wide.toml", "wide.csv"))
    page.locator("#more-rules summary").click()
    enter(page, wide.NAMES[0], "50")
    expect(page.locator(".firings tbody tr:visible")).to_have_count(30)

    visit(page, "Edit rules")
    for rule in range(1, 14):
        page.locator(f"#delete-R{rule}").dispatch_event("click")
    settle(page)
    flipped = int(page.get_by_role("status").inner_text().split("changes on ")[1].split()[0])
    for name in ["flips", "changes"]:
        page.locator(f"#more-{name} summary").click()
    expect(page.locator(".changes li:visible")).to_have_count(13)
    expect(page.locator(".flips tbody tr:visible")).to_have_count(flipped)


def test_the_answer_stays_in_view_down_a_long_form(irin, page):
    wide.write(irin)
    page.set_viewport_size({"width": 1280, "height": 700})
    page.goto(irin.serve("wide.toml"))
    page.get_by_role("textbox").first.focus()
    for _ in wide.NAMES:
        page.keyboard.press("Tab")
    expect(page.get_by_role("combobox")).to_be_focused()
    expect(page.get_by_role("combobox")).to_be_in_viewport()
    expect(page.locator(".decision")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("combobox").bounding_box()["width"] > 300


@pytest.mark.parametrize("width", [375, 1280])
def test_an_assessments_grades_stay_named(irin, page, width):
    page.set_viewport_size({"width": width, "height": 600})
    page.goto(irin.serve("motorcycle.toml"))
    page.get_by_role("textbox", name="Belief that").last.focus()
    expect(page.locator(".columns-named")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("activation", ["points", "absolute"])
def test_no_figure_is_pushed_off_a_phone(irin, page, activation):
    wide.write(irin, activation)
    page.set_viewport_size({"width": 375, "height": 700})
    address = irin.serve("wide.toml", "wide.csv")
    page.goto(address + "rules")
    press(page, "Delete R1")
    for path in ["rules", "curves", "data", "outputs", "rows/1"]:
        page.goto(address + path)
        page.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
        assert (overflows(page), page.evaluate(CLIPPED)) == (False, []), path
    assert "from 10" in page.locator(".firings .premise").first.inner_text()


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("above 5", [0, 0, 1]),
        (">5", [0, 0, 1]),
        ("< 5", [1, 0, 0]),
        ("4.95 to 5", [0, 1, 0]),
        (">= 5", [0, 1, 1]),
    ],
)
def test_everyday_conditions_mean_what_they_say(irin, rules, text, matches):
    press(rules, "Add a rule")
    enter(rules, "sepal_length", text)
    enter(rules, "Belief in setosa", "0.5")
    enter(rules, "Name of the rule", "long sepals")
    press(rules, "Apply")
    expect(rules.get_by_role("button", name="Edit long sepals")).to_be_focused()
    expect(rules.get_by_role("button", name="Edit long sepals")).to_be_in_viewport()
    press(rules, "Save")
    shape = irin.toml()["rules"]["long sepals"]["if"]["sepal_length"]
    assert [shape.get("from", 0) <= value <= shape.get("to", 9) for value in [4.9, 5, 5.1]] == matches


def test_errors_name_their_field_and_a_remedy_that_the_form_has(irin, page, diabetes):
    diabetes.save(irin.folder / "points.toml")
    page.goto(irin.serve("points.toml"))
    enter(page, "glucose", "1,040")
    expect(page.get_by_role("alert")).to_contain_text('glucose: "1,040" could have a decimal comma')
    expect(page.get_by_role("alert")).not_to_contain_text("--")
    enter(page, "glucose", "9000")
    expect(page.locator("#answer .notice")).to_contain_text("(glucose)")

    visit(page, "Edit rules")
    press(page, "Edit R1")
    enter(page, "Points for positive", "-5")
    expect(page.get_by_role("alert")).to_contain_text("Points for positive: ")
    expect(page.get_by_role("alert")).to_contain_text("untick “Keep its limits”")
    page.get_by_label("Keep its limits").uncheck()
    settle(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    enter(page, "glucose", "sweet")
    expect(page.get_by_role("alert")).to_contain_text("glucose: ")


def test_an_empty_form_adds_no_rule_and_a_published_base_takes_a_valid_one(irin, page):
    irin.run("train", "iris.csv", "--method", "published", "--epochs", "2", "-o", "published.toml")
    page.goto(irin.serve("published.toml") + "rules")
    before = page.locator("main .rule").count()
    press(page, "Add a rule")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("would say nothing")
    enter(page, "petal_length", "above 6")
    enter(page, "Belief in virginica", "0.8")
    enter(page, "Upper end for virginica", "0.9")
    press(page, "Apply")
    expect(page.locator("main .rule")).to_have_count(before + 1)
    expect(page.locator("main .rule").last).to_contain_text("0.8 to 0.9")
