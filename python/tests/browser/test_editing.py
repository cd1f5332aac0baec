import re
import tomllib

from playwright.sync_api import expect

from .reading import download, enter, press, rows


def saved_rules(irin, name="model.toml"):
    return tomllib.loads((irin.folder / name).read_text())["rules"]


def test_an_edit_shows_what_diff_finds_and_is_saved_with_the_comments(irin, rules):
    original = (irin.folder / "model.toml").read_text()
    (irin.folder / "old.toml").write_text(original)
    press(rules, "Edit R3")
    enter(rules, "petal_width", "at least 1.35")
    enter(rules, "Belief in virginica", "0.99")
    expect(rules.locator("#preview")).to_contain_text("petal_width is at least 1.35")
    expect(rules.locator("#brief")).to_contain_text("The decision changes on")
    expect(rules.get_by_text("No unsaved changes")).to_be_visible()
    press(rules, "Apply")
    scores, flips = rows(rules, "scores"), rows(rules, "flips")
    assert (irin.folder / "model.toml").read_text() == original

    press(rules, "Save")
    expect(rules.get_by_text("No unsaved changes")).to_be_visible()
    diff = irin.json("diff", "old.toml", "model.toml", "iris.csv")
    assert {change["name"] for change in diff["changes"]} == {"R3"}
    assert scores[0][:3] == ["Accuracy", *(f"{diff['scores'][it]['accuracy']:.3f}" for it in ["old", "new"])]
    assert [int(row[0]) for row in flips] == [flip["row"] for flip in diff["flips"]] != []
    text = (irin.folder / "model.toml").read_text()
    assert "# Checked against the herbarium's key." in text
    assert "# The small ones." in text


def test_a_flipped_row_opens_as_a_case(rules):
    press(rules, "Delete R3")
    rules.get_by_role("link", name="Try row").first.click()
    expect(rules.get_by_label("petal_width")).not_to_have_value("")
    expect(rules.locator(".decision")).to_be_visible()


def test_rules_are_added_locked_and_deleted_and_each_step_undone(irin, rules):
    press(rules, "Add a rule")
    enter(rules, "sepal_length", "at least 7.1")
    enter(rules, "Belief in virginica", "0.8")
    enter(rules, "Lower end for virginica", "0.7")
    enter(rules, "Note", "None of the others grows so long.")
    press(rules, "Apply")
    expect(rules.locator(".rule", has_text="R4")).to_contain_text("0.7 to 0.8")
    press(rules, "Lock R4")
    press(rules, "Delete R2")
    press(rules, "Save")
    assert list(saved_rules(irin)) == ["R1", "R3", "R4"]
    assert saved_rules(irin)["R4"]["locked"]
    assert saved_rules(irin)["R4"]["note"] == "None of the others grows so long."

    for ids, locks in [("R1 R2 R3 R4", 1), ("R1 R2 R3 R4", 0), ("R1 R2 R3", 0)]:
        press(rules, "Undo")
        expect(rules.locator(".rule h3")).to_have_text(ids.split())
        expect(rules.get_by_text("Locked", exact=True)).to_have_count(locks)
    expect(rules.get_by_role("button", name="Undo")).to_be_disabled()


def test_retraining_mends_a_bad_rule_and_leaves_a_locked_one(irin, rules):
    press(rules, "Edit R3")
    enter(rules, "Belief in virginica", "0.2")
    enter(rules, "Belief in setosa", "0.7")
    press(rules, "Apply")
    assert "worse" in rows(rules, "scores")[0][3]
    expect(rules.locator("#effect")).to_contain_text("R3 says setosa")
    press(rules, "Lock R1")
    press(rules, "Retrain")
    assert float(rows(rules, "scores")[0][2]) > 0.9
    expect(rules.get_by_text("These are its training rows.")).to_be_visible()
    press(rules, "Save")
    assert (saved_rules(irin)["R1"]["weight"], saved_rules(irin)["R1"]["then"]) == (0.95, {"setosa": 0.98})


def test_a_refused_edit_stays_in_the_form_and_changes_nothing(rules):
    press(rules, "Edit R1")
    enter(rules, "Weight", "1")
    press(rules, "Apply")
    expect(rules.get_by_role("dialog").get_by_role("alert")).to_contain_text("below 1")
    press(rules, "Cancel")
    expect(rules.get_by_text("No unsaved changes")).to_be_visible()


def test_a_form_changes_only_the_field_that_was_typed_in(irin, page):
    irin.run("train", "penguins.csv", "--target", "species", "--method", "published", "-o", "old.toml")
    (irin.folder / "new.toml").write_bytes((irin.folder / "old.toml").read_bytes())
    page.goto(irin.serve("new.toml") + "rules")
    press(page, "Edit R1")
    enter(page, "Weight", "0.123")
    press(page, "Apply")
    press(page, "Save")
    assert [(it["name"], it["field"]) for it in irin.json("diff", "old.toml", "new.toml")["changes"]] == [
        ("R1", "weight")
    ]

    # An interval in a condition can be changed where it stands, in the form's own notation.
    press(page, "Edit R1")
    field = page.get_by_role("dialog").get_by_role("textbox", name=re.compile("_mm|_g")).first
    field.fill(re.sub(r"\[.*?\]", "[0.25, 0.5]", field.input_value(), count=1))
    press(page, "Apply")
    expect(page.locator(".changes")).to_contain_text("condition on")


def test_a_rule_is_edited_by_keyboard_and_the_focus_comes_back(rules):
    rules.get_by_role("button", name="Edit R1").press("Enter")
    expect(rules.get_by_role("textbox", name="petal_length")).to_be_focused()
    rules.keyboard.press("ControlOrMeta+A")
    rules.keyboard.type("at most 2.45")
    rules.keyboard.press("Enter")
    expect(rules.locator("main .rule").first).to_contain_text("at most 2.45")
    expect(rules.get_by_role("button", name="Edit R1")).to_be_focused()

    rules.keyboard.press("Enter")
    expect(rules.get_by_role("dialog")).to_be_visible()
    rules.keyboard.press("Escape")
    rules.keyboard.press("Tab")
    rules.keyboard.press("Space")
    expect(rules.get_by_role("button", name="Unlock R1")).to_be_focused()


def test_a_change_made_meanwhile_is_not_overwritten_and_the_edits_can_be_kept(irin, rules):
    press(rules, "Delete R3")
    theirs = (irin.folder / "model.toml").read_text() + "# A colleague was here.\n"
    (irin.folder / "model.toml").write_text(theirs)
    press(rules, "Save")
    expect(rules.get_by_role("alert")).to_contain_text("something else has changed model.toml")
    assert (irin.folder / "model.toml").read_text() == theirs

    copy = download(rules, "Download a copy")
    assert copy.suggested_filename == "model-edited.toml"
    copy.save_as(irin.folder / "copy.toml")
    assert list(saved_rules(irin, "copy.toml")) == ["R1", "R2"]


def test_a_tab_that_is_out_of_date_cannot_edit(rules):
    other = rules.context.new_page()
    other.goto(rules.url)
    press(other, "Delete R1")
    press(rules, "Delete R1")
    expect(rules.get_by_role("alert")).to_contain_text("a change in another tab")
    expect(rules.locator(".rule h3")).to_have_text(["R2", "R3"])
