"""A page acts only on the model, the version and the rule that it shows."""

import pytest
from playwright.sync_api import expect

from .reading import another_tab, enter, press


def ids(page):
    return page.locator("main .rule h3")


@pytest.mark.parametrize("in_a_form", [False, True])
def test_a_tab_that_outlives_its_server_changes_nothing(irin, rules, in_a_form):
    if in_a_form:
        press(rules, "Edit R2")
        enter(rules, "Weight", "0.5")
    irin.run("edit", "model.toml", "--remove", "R1")
    on_disk = (irin.folder / "model.toml").read_text()
    irin.restart(rules.url, "model.toml", "iris.csv")
    press(rules, "Apply" if in_a_form else "Delete R2")
    expect(rules.get_by_role("alert")).to_contain_text("started again")
    with rules.expect_navigation():
        rules.get_by_role("button", name="Reload").click()
    expect(ids(rules)).to_have_text(["R2", "R3"])
    expect(rules.get_by_text("No unsaved changes")).to_be_visible()
    assert (irin.folder / "model.toml").read_text() == on_disk


def test_an_old_tab_cannot_undo_a_change_to_an_assessment(irin, page):
    page.goto(irin.serve("motorcycle.toml"))
    enter(page, "Weight of engine", "2")
    irin.restart(page.url, "motorcycle.toml")
    other = another_tab(page)
    enter(other, "Weight of engine", "3")
    press(other, "Save")
    on_disk = (irin.folder / "motorcycle.toml").read_text()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("started again")
    enter(page, "Reliability of engine", "0.5")
    expect(page.get_by_role("alert")).to_contain_text("started again")
    other.reload()
    expect(other.get_by_text("No unsaved changes")).to_be_visible()
    assert (irin.folder / "motorcycle.toml").read_text() == on_disk


def test_an_old_tab_gets_no_answer_from_another_model(irin, page):
    page.goto(irin.serve("model.toml"))
    text = (irin.folder / "model.toml").read_text()
    (irin.folder / "fewer.toml").write_text(text.replace("sepal_length.range = [4.3, 7.9]\n", ""))
    irin.restart(page.url, "fewer.toml")
    enter(page, "petal_length", "5")
    expect(page.get_by_role("alert")).to_contain_text("started again")
    expect(page.get_by_role("status")).to_contain_text("No answer")


def test_a_file_that_has_changed_is_loaded_under_the_unsaved_work(irin, rules):
    press(rules, "Lock R3")
    irin.run("edit", "model.toml", "--remove", "R1")
    rules.reload()
    press(rules, "Load the file")
    expect(ids(rules)).to_have_text(["R2", "R3"])
    press(rules, "Save")
    assert {name: rule.get("locked") for name, rule in irin.toml()["rules"].items()} == {
        "R2": None,
        "R3": True,
    }


def test_work_that_clashes_with_the_changed_file_is_one_undo_away(irin, rules):
    press(rules, "Lock R3")
    irin.run("edit", "model.toml", "--remove", "R3")
    press(rules, "Save")
    press(rules, "Load the file")
    expect(ids(rules)).to_have_text(["R1", "R2"])
    expect(rules.locator("#notice")).to_contain_text("Undo brings back your version")
    press(rules, "Undo")
    expect(rules.get_by_role("button", name="Unlock R3")).to_be_visible()


def test_a_form_outlasts_changes_in_another_tab_unless_they_are_to_what_it_shows(irin, rules):
    other = another_tab(rules)
    press(rules, "Edit R3")
    enter(rules, "Weight", "0.5")
    press(other, "Lock R3")
    press(other, "Delete R1")
    press(rules, "Apply")
    expect(ids(rules)).to_have_text(["R2", "R3"])
    press(rules, "Save")
    assert [(it["weight"], "locked" in it) for it in irin.toml()["rules"].values()] == [
        (0.9, False),
        (0.5, True),
    ]

    press(other, "Edit R2")
    enter(other, "Note", "Kept")
    press(rules, "Edit R2")
    enter(rules, "Weight", "0.4")
    press(rules, "Apply")
    press(other, "Apply")
    expect(other.get_by_role("alert")).to_contain_text("R2 was changed")
    expect(other.get_by_role("textbox", name="Note")).to_have_value("Kept")


def test_a_rule_that_undo_brings_back_has_its_comments(irin, rules):
    original = (irin.folder / "model.toml").read_text()
    for name in ["Delete R1", "Save", "Undo", "Save"]:
        press(rules, name)
    assert (irin.folder / "model.toml").read_text() == original


def test_a_new_rule_takes_no_deleted_rules_id_or_comments(irin, page):
    file = irin.folder / "model.toml"
    file.write_text(file.read_text().replace("[rules.R3]", "[rules.R3] # The wide ones."))
    page.goto(irin.serve("model.toml") + "rules")
    press(page, "Delete R3")
    press(page, "Add a rule")
    expect(page.get_by_label("Name of the rule")).to_have_value("R4")
    enter(page, "Belief in setosa", "0.3")
    enter(page, "Name of the rule", "R3")
    expect(page.get_by_role("alert")).to_contain_text("would take its comments")
    enter(page, "Name of the rule", "R4")
    press(page, "Apply")
    press(page, "Save")
    assert list(irin.toml()["rules"]) == ["R1", "R2", "R4"]
    assert "The wide ones" in file.read_text().split("which was removed")[1]


def test_retraining_that_only_rewrites_the_supports_is_listed(irin, page):
    irin.run("train", "iris.csv", "--from", "model.toml", "-o", "model.toml")
    for rule in ["R1", "R2"]:
        irin.run("edit", "model.toml", rule, "--lock")
    lines = (irin.folder / "iris.csv").read_text().splitlines()
    (irin.folder / "two.csv").write_text("\n".join([*lines[:2], lines[60]]))
    page.goto(irin.serve("model.toml", "two.csv") + "rules")
    press(page, "Retrain")
    expect(page.locator(".changes")).to_contain_text("now come from 2 rows")
