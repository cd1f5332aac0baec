"""The form for a case reads and answers as `irin predict` does."""

import random

import pytest
from playwright.sync_api import expect

from .reading import another_tab, assert_shows, choose, enter, press, settle, visit

HEADER = ["pressure", "count", "ward", "shoe", "site", "outcome"]
# No rule reads the last two attributes.
MODEL = """\
format = 2
target = "outcome"
classes = ["well", "ill"]
activation = "points"
positive = "ill"
reading = { decimal = "comma", missing = "-9", units = ["pressure", "mmHg"] }
rules.start.then.ill = -20
rules.R1 = { if.pressure = "rising from 110 to 180", then.ill = 30, interval.ill = [22, 38] }
rules.R2 = { if.count = "rising from 3000 to 9000", then.ill = 25 }
rules.R3 = { if.ward = "east", then.ill = -12 }

[attributes]
pressure = { range = [90, 200], quantiles = [100, 120, 140, 170] }
count = { range = [1, 12000], quantiles = [2000, 4000, 6000, 9000] }
ward.categories = { east = 1, west = 2 }
shoe.range = [35, 48]
site.categories = ["A", "B"]
"""
CELLS = [
    ["160 mmHg", "125,5", "-9", "-", "unknown", "", "120 to 150", ">170", "95", "NA", "140 ± 5"],
    ["5.200", "5,200", "7000", "-9", "-9,0", "", "<4000", "1.234,5", "8 400", "90000"],
    ["east", "west", ""],
    ["40", "41,5", "", "-9", "900", "big"],
    ["A", "B", ""],
]


@pytest.fixture
def clinic(irin):
    (irin.folder / "clinic.toml").write_text(MODEL)
    return irin


def fill(page, row):
    enter(page, "Row of", str(row))
    press(page, "Fill in")


def test_random_typed_cases_get_the_answers_of_predict(clinic, page):
    chance = random.Random(0)
    # Each text is typed at least once, beside a random choice of the others.
    columns = [chance.sample(cells * 24, 24 - len(cells)) + cells for cells in CELLS]
    cases = list(zip(*(chance.sample(column, 24) for column in columns), strict=True))
    page.goto(clinic.serve("clinic.toml"))
    page.get_by_text("2 that no rule reads").click()
    for case in cases:
        # One file for each, since one bad cell makes predict pass over a column that no rule reads.
        clinic.write("case.csv", [["id", *HEADER[:-1]], ["a", *case]], ";")
        [answer] = clinic.json("predict", "clinic.toml", "case.csv", "--all-rows")
        for name, text in zip(HEADER, case, strict=False):
            field = page.locator(f"[name=value-{name}]")
            field.select_option(text) if name in {"ward", "site"} else field.fill(text)
        settle(page)
        assert_shows(page, answer)
        assert ("far outside" in page.locator("#answer").inner_text()) == ("out_of_range" in answer["flags"])


def test_every_row_fills_the_form_as_predict_reads_it(clinic, page):
    chance = random.Random(1)
    cells = [*CELLS[:2], ["east", "West", "north"], CELLS[3][:-1], ["A", "B", "C"], ["well", "ill", ""]]
    table = [[chance.choice(column) for column in cells] for _ in range(14)]
    table += [["150", "5,200", "east", "900", "A", ""], ["150", "7000", "east", "40", "C", "ill"]]
    clinic.write("rows.csv", [HEADER, *table], ";")
    page.goto(clinic.serve("clinic.toml", "rows.csv"))
    for row, answer in enumerate(clinic.json("predict", "clinic.toml", "rows.csv"), 1):
        fill(page, row)
        assert_shows(page, answer)
        # What was filled in reads back the same when the form is sent.
        page.get_by_label("pressure").dispatch_event("input")
        settle(page)
        assert_shows(page, answer)
        expect(page.locator("#origin")).to_have_text(f"Row {row} of rows.csv")
    expect(page.locator("#answer")).to_contain_text("a category is new to the model (site)")


def test_a_surprising_reading_is_spelled_out(clinic, page):
    page.goto(clinic.serve("clinic.toml"))
    enter(page, "count", "5.200")
    enter(page, "pressure", "-9")
    expect(page.locator(".readings")).to_contain_text(
        "“-9” is read as not known. For count, “5.200” is read as 5200."
    )


def test_each_tab_keeps_its_own_case_and_names_its_row(irin, page):
    page.goto(irin.serve("model.toml", "iris.csv") + "rows/8")
    enter(page, "petal_width", "1.9")
    fill(another_tab(page), 120)
    for step in [page.reload, lambda: (visit(page, "Edit rules"), visit(page, "Try a case"))]:
        step()
        expect(page.locator("#origin")).to_have_text("Row 8 of iris.csv, with petal_width changed")
        expect(page.get_by_label("petal_length")).to_have_value("1.5")
        expect(page.get_by_label("petal_width")).to_have_value("1.9")


def test_undo_brings_back_a_cleared_case(clinic, page):
    page.goto(clinic.serve("clinic.toml"))
    enter(page, "pressure", "170")
    choose(page, "ward", "west")
    answer = page.get_by_role("status").inner_text()
    press(page, "Clear")
    expect(page.get_by_label("pressure")).to_have_value("")
    press(page, "Undo")
    expect(page.get_by_label("ward")).to_have_value("west")
    expect(page.get_by_role("status")).to_have_text(answer)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
