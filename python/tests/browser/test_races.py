"""Double clicks, clicks while the server is busy, lost replies and half-typed values."""

import pytest
from playwright.sync_api import expect

from .reading import enter, press, rows, settle


def click_twice(page, name):
    """A double click slow enough that the page answers the first click before the second."""
    button = page.get_by_role("button", name=name, exact=True)
    button.hover()
    for count in [1, 2]:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page)


class Delay:
    """Holds back the requests for one action until it is released."""

    def __init__(self, page, action):
        self.page, self.held, self.is_holding = page, [], True
        page.route(
            f"**/actions/{action}", lambda it: self.held.append(it) if self.is_holding else it.continue_()
        )

    def release(self):
        self.is_holding = False
        for route in self.held:
            route.continue_()
        settle(self.page)


def test_a_double_click_deletes_one_rule(rules):
    click_twice(rules, "Delete R1")
    expect(rules.locator(".rule h3")).to_have_text(["R2", "R3"])
    delay = Delay(rules, "delete")
    rules.get_by_role("button", name="Delete R2").dblclick()
    rules.get_by_role("button", name="Delete R2").press("Enter")
    delay.release()
    expect(rules.locator(".rule h3")).to_have_text(["R3"])
    expect(rules.get_by_role("alert")).to_have_count(0)


def test_apply_pressed_again_while_it_is_out_makes_one_edit(irin, rules):
    press(rules, "Edit R2")
    enter(rules, "Belief in virginica", "0.5")
    delay = Delay(rules, "apply")
    rules.get_by_role("button", name="Apply").dblclick()
    rules.get_by_role("textbox", name="Weight").press("Enter")
    delay.release()
    expect(rules.get_by_role("alert")).to_have_count(0)
    press(rules, "Save")
    assert irin.toml()["rules"]["R2"]["then"] == {"versicolor": 0.45, "virginica": 0.5}
    press(rules, "Undo")
    expect(rules.get_by_role("button", name="Undo")).to_be_disabled()


def test_clicks_during_retraining_wait_for_it(irin, rules):
    delay = Delay(rules, "retrain")
    for name in ["Retrain", "Lock R2", "Save"]:
        rules.get_by_role("button", name=name).click(force=True)
    delay.release()
    assert irin.toml()["rules"]["R2"]["locked"]
    assert irin.toml()["trained_on"]["rows"] == 150


def test_save_is_heard_when_a_reply_comes_while_it_is_held_down(irin, page):
    page.goto(irin.serve("motorcycle.toml"))
    delay = Delay(page, "criterion")
    page.get_by_role("textbox", name="Weight of engine").fill("7")
    page.get_by_role("button", name="Save").hover()
    page.mouse.down()
    delay.release()
    page.mouse.up()
    settle(page)
    assert irin.toml("motorcycle.toml")["criteria"]["engine"]["weight"] == 7


def test_the_page_is_visibly_held_while_work_is_under_way(rules):
    delay = Delay(rules, "progress")
    rules.get_by_role("button", name="Retrain").click()
    expect(rules.get_by_role("progressbar")).to_be_visible()
    assert rules.locator("#job").evaluate("it => it.matches(':modal')")
    delay.release()
    expect(rules.locator("#notice")).to_contain_text("Retrained on 150 rows")


@pytest.mark.parametrize("losses", [1, 2])
def test_an_action_whose_reply_is_lost_is_done_once(rules, faults, losses):
    press(rules, "Delete R1")
    press(rules, "Delete R2")
    rules.route("**/actions/undo", lambda route: (route.fetch(), route.abort()), times=losses)
    press(rules, "Undo")
    if losses == 2:
        expect(rules.get_by_role("alert")).to_contain_text("may not have been done")
        press(rules, "Undo")
        expect(rules.get_by_role("alert")).to_contain_text("now shows how things stand")
    expect(rules.locator(".rule h3")).to_have_text(["R2", "R3"])
    faults[:] = [fault for fault in faults if "ERR_FAILED" not in fault]


@pytest.mark.parametrize(
    ("file", "label", "text"),
    [
        ("suppliers.toml", "price measured", "1,040"),
        ("motorcycle.toml", "Belief that horn is Excellent", "0.8"),
    ],
)
def test_the_keystrokes_before_a_refused_value_are_never_saved(irin, page, file, label, text):
    original = (irin.folder / file).read_text()
    page.goto(irin.serve(file))
    before = rows(page, "ranking")
    for length in range(1, len(text) + 1):
        enter(page, label, text[:length])
    assert rows(page, "ranking") == before
    expect(page.get_by_text("No unsaved changes")).to_be_visible()
    assert "--" not in page.get_by_role("alert").inner_text()

    page.get_by_role("textbox", name="Weight of").first.fill("7")
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    page.get_by_role("button", name="Save").click(force=True)
    expect(page.locator("#problem")).to_contain_text("Nothing was saved")
    assert (irin.folder / file).read_text() == original


def test_a_phones_bottom_bar_gives_no_answer_for_a_bad_value(irin, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(irin.serve("model.toml"))
    enter(page, "petal_length", "1")
    expect(page.get_by_role("status")).to_contain_text("setosa")
    enter(page, "petal_length", "1x")
    expect(page.get_by_role("status")).to_have_text(
        'No answer. petal_length: "1x" is not a number or a range.'
    )
    enter(page, "petal_length", "1")
    expect(page.get_by_role("status")).to_contain_text("setosa")
