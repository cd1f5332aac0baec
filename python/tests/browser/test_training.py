"""From a file to a hand-over, with no terminal."""

import csv
import random
import re

import pytest
from playwright.sync_api import expect

from .reading import another_tab, choose, download, enter, open_model, press, rows, settle, train, visit

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def drop(page, file):
    page.evaluate(DROP, [file.name, file.read_text()])
    settle(page)


def column(page, name):
    return page.locator(".column-list li", has=page.get_by_text(name, exact=True))


def model_of(irin, page, name="downloaded.toml"):
    download(page, "Download the model").save_as(irin.folder / name)
    return irin.toml(name)


def test_a_dropped_table_becomes_the_model_that_train_makes_and_is_handed_over(irin, page):
    page.goto(irin.serve())
    drop(page, irin.folder / "penguins.csv")
    choose(page, "Outcome", "species")
    expect(column(page, "species")).to_contain_text("Adelie (152), Chinstrap (68), Gentoo (124)")
    expect(column(page, "body_mass_g")).to_contain_text("Numbers from 2700 to 6300; 2 not known")
    choose(page, "Read island as", "Leave out")
    choose(page, "Trend of body_mass_g", "More only raises the chance of Gentoo")
    press(page, "Train")
    expect(page.locator(".models .score")).to_have_text(
        [re.compile(r"\d+(\.\d)?% Accuracy on unseen rows")] * 3
    )

    open_model(page, "Short")
    options = [
        "--target",
        "species",
        "--ignore",
        "island",
        "--rising",
        "body_mass_g=Gentoo",
        "--detail",
        "short",
    ]
    irin.run("train", "penguins.csv", *options, "-o", "short.toml")
    assert model_of(irin, page)["rules"] == irin.toml("short.toml")["rules"]
    expect(page.locator("#effect .score")).to_be_visible()
    press(page, "Delete R1")
    expect(page.locator("#effect")).to_contain_text("Its saved score is stale")
    expect(page.locator("#effect .score")).to_have_count(0)
    press(page, "Retrain")

    visit(page, "Hand over")
    model_of(irin, page)
    for label, name in [("SQL", "a.sql"), ("Rules as CSV", "a.csv"), ("ONNX", "a.onnx")]:
        irin.run("export", "downloaded.toml", "-o", name)
        assert download(page, label).path().read_bytes() == (irin.folder / name).read_bytes()
    assert download(page, "Workbook").path().read_bytes().startswith(b"PK")
    assert "Rules for species" in download(page, "Report").path().read_text()

    drop(page, irin.folder / "penguins.csv")
    expected = irin.run("predict", "downloaded.toml", "penguins.csv").stdout
    assert download(page, "Download as CSV").path().read_text() == expected
    header, *answers = csv.reader(expected.splitlines())
    at = header.index("prediction")
    assert [row[at + 1] for row in rows(page, "answers")] == [row[at] for row in answers[:20]]
    drop(page, irin.folder / "iris.csv")
    expect(page.get_by_role("alert")).to_contain_text("no column")
    expect(page.get_by_role("button", name="Download as CSV")).to_have_count(0)


def test_what_was_misunderstood_is_corrected_in_the_page(irin, page):
    chance, stages = random.Random(0), ["mild", "moderate", "severe"]
    cases = [(chance.randrange(3), chance.randrange(20, 90)) for _ in range(120)]
    table = [[stages[stage], age, age + 3, ["no", "yes"][stage * 30 + age > 85]] for stage, age in cases]
    table[3][1:3], table[4][1:3] = ["refused"] * 2, [-999] * 2
    irin.write("ward.csv", [["stage", "from", "to", "died"], *table])
    page.goto(irin.serve("ward.csv"))
    expect(page.locator("#columns .notice")).to_contain_text("“Words for not known”")
    expect(page.locator("#columns")).not_to_contain_text("--")
    page.get_by_text("How the file is read").click()
    enter(page, "Words for not known", "refused; -999")
    page.keyboard.press("Tab")
    expect(column(page, "from")).to_contain_text("2 not known")
    choose(page, "Read from as", "Lower end, with the next column as upper")
    expect(column(page, "from")).to_contain_text("118 given as ranges")
    choose(page, "Read stage as", "Ordered categories")
    expect(page.get_by_label("Order of stage")).to_have_value("mild; moderate; severe")
    choose(page, "Trend of stage", "More only raises the chance of yes")
    train(page)
    model = model_of(irin, page)
    assert list(model["attributes"]) == ["stage", "from to to"]
    assert model["attributes"]["stage"]["ordered"]
    assert "trend" in model["attributes"]["stage"]
    assert model["reading"]["missing"] == ["refused", "-999"]


def test_typing_outlasts_the_reply_to_an_earlier_choice(irin, page):
    page.goto(irin.serve("iris.csv"))
    held = []
    page.route("**/actions/columns", lambda route: held.append(route), times=1)
    with page.expect_request("**/actions/columns"):
        page.get_by_label("Read sepal_width as").select_option(label="Leave out")
    page.get_by_label("Possible values of petal_width").press_sequentially("0 to")
    held[0].continue_()
    expect(column(page, "sepal_width")).to_contain_text("Left out")
    page.keyboard.type(" 9")
    expect(page.get_by_label("Possible values of petal_width")).to_have_value("0 to 9")


def test_training_is_cancelled_and_holds_other_tabs_meanwhile(irin, page):
    chance = random.Random(0)
    values = [[chance.randrange(1000) for _ in range(30)] for _ in range(20_000)]
    header = [*(f"x{at}" for at in range(30)), "y"]
    irin.write("long.csv", [header, *([*row, f"c{row.index(max(row[:10]))}"] for row in values)])
    page.goto(irin.serve("long.csv", "--target", "y"))
    other = another_tab(page)
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(other, "Train")
    expect(other.get_by_role("alert")).to_contain_text("training is under way")
    page.reload()
    press(page, "Cancel")
    expect(page.locator("#notice")).to_contain_text("Cancelled")
    expect(page.locator(".models")).to_have_count(0)


def test_opening_another_model_loses_no_edit_and_stops_old_tabs(irin, rules):
    press(rules, "Lock R2")
    other = another_tab(rules)
    visit(rules, "Data")
    train(rules, "Short")
    press(other, "Delete R1")
    expect(other.get_by_role("alert")).to_contain_text("another model was opened")
    visit(rules, "Data")
    open_model(rules, "model.toml")
    press(rules, "Save")
    assert [rule.get("locked") for rule in irin.toml()["rules"].values()] == [None, True, None]


def test_a_downloaded_model_is_taken_up_again_with_a_table(irin, page):
    page.goto(irin.serve())
    with page.expect_navigation():
        page.get_by_label("Choose a table or a model").set_input_files(irin.folder / "model.toml")
    visit(page, "Data")
    drop(page, irin.folder / "iris.csv")
    with page.expect_navigation():
        page.get_by_role("button", name="Try the open model on it").click()
    press(page, "Delete R3")
    assert "worse" in rows(page, "scores")[0][3]
    assert "# The small ones." in download(page, "Download a copy").path().read_text()


@pytest.mark.parametrize(
    ("name", "contents", "problem"),
    [
        ("empty.csv", b"", "no table in it"),
        ("broken.xlsx", b"PK\x03\x04 and no more", "roken.xlsx"),
        ("notes.toml", b"format = 1\nclasses = 3", "is not a model"),
        ("large.csv", None, "limit of 100 MB"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_in_words(irin, page, name, contents, problem):
    with (irin.folder / name).open("wb") as file:
        file.truncate(101 * 2**20) if contents is None else file.write(contents)
    page.goto(irin.serve())
    page.get_by_label("Choose a table or a model").set_input_files(irin.folder / name)
    expect(page.locator("main")).to_contain_text(problem)
