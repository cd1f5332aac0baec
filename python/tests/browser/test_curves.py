"""Moving a handle on a curve edits its rule."""

import pytest
from playwright.sync_api import expect

from .reading import press, settle


@pytest.fixture
def curves(irin, page, diabetes):
    diabetes.save(irin.folder / "points.toml")
    page.goto(irin.serve("points.toml") + "curves")
    return page


def handle(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def centre(handle):
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(handle, x, y):
    """Leaves the button down."""
    handle.hover()
    handle.page.mouse.down()
    handle.page.mouse.move(x, y, steps=4)
    settle(handle.page)


def test_a_threshold_goes_where_it_is_dropped_in_one_step_of_undo(irin, curves):
    first, last = handle(curves, "R1: glucose from"), handle(curves, "R1: glucose fully from")
    (left, y), (right, _) = centre(first), centre(last)
    drag(first, left + 0.4 * (right - left), y)
    curves.mouse.up()
    press(curves, "Save")
    assert irin.toml("points.toml")["rules"]["R1"]["if"]["glucose"] == {
        "from": pytest.approx(120, abs=1),
        "fully_from": 180,
    }
    press(curves, "Undo")
    expect(first).to_have_attribute("aria-valuenow", "80")
    expect(curves.get_by_role("button", name="Undo")).to_be_disabled()

    drag(first, right + 30, y)
    assert 170 < float(first.get_attribute("aria-valuenow")) < 180
    curves.keyboard.press("Escape")
    curves.mouse.up()
    expect(first).to_have_attribute("aria-valuenow", "80")
    expect(curves.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_height_follows_the_pointer_and_stops_at_its_rules_limit(irin, curves):
    height = handle(curves, "R1: points for positive")
    x, y = centre(height)
    drag(height, x, y + 30)
    assert centre(height)[1] == pytest.approx(y + 30, abs=2)
    points = float(height.get_attribute("aria-valuenow"))
    assert 0 < points < 55
    curves.mouse.move(x, y + 300)
    curves.mouse.up()
    expect(curves.get_by_role("alert")).to_contain_text("at least 0 points")
    press(curves, "Save")
    assert irin.toml("points.toml")["rules"]["R1"]["then"] == {"positive": points}


def test_handles_move_by_keyboard_and_keep_the_focus(irin, curves):
    before = irin.toml("points.toml")
    for name, keys in [
        ("R1: glucose fully from", ["ArrowLeft"] * 3),
        ("R3: points for positive", ["PageUp", "ArrowDown"]),
        ("smoker not known: points for positive", ["ArrowUp"]),
    ]:
        handle(curves, name).focus()
        for key in keys:
            curves.keyboard.press(key)
        settle(curves)
        expect(handle(curves, name)).to_be_focused()
    press(curves, "Save")
    after = irin.toml("points.toml")
    assert after["rules"]["R1"]["if"]["glucose"]["fully_from"] == 177
    assert after["rules"]["R3"]["then"]["positive"] == before["rules"]["R3"]["then"]["positive"] + 9
    gaps = [file["attributes"]["smoker"]["not_known"]["positive"] for file in [before, after]]
    assert gaps[1] == gaps[0] + 1
