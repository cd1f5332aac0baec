import pytest
from playwright.sync_api import expect

from .reading import enter, overflows, press, rows, settle


def ranking(page):
    return [(row[0].split("\n")[0], row[1].split()[0]) for row in rows(page, "ranking")]


def assert_saves_what_it_shows(irin, page, file, chosen):
    shown, sources = ranking(page), [(row[0], row[3]) for row in rows(page, "sources")]
    press(page, "Save")
    alternatives = irin.json("assess", file)["alternatives"]
    assert shown == [(f"{it['rank']}{it['name']}", f"{it['utility']['mean']:.3f}") for it in alternatives]
    [own] = (it["sources"] for it in alternatives if it["name"] == chosen)
    assert sources == [(it["criterion"], f"{it['drop']:.4f}") for it in own if it["ignorance"] > 0]


def test_weights_reliabilities_and_beliefs_move_the_ranking_and_the_sources(irin, page):
    page.goto(irin.serve("motorcycle.toml"))
    assert ranking(page)[0][0] == "1Honda"
    page.get_by_role("link", name="Yamaha").click()
    seen = [ranking(page)]
    for label, text in [
        ("Weight of operation", "5"),
        ("Reliability of handling", "0.9"),
        ("Belief that steering is Good", "0.1"),
    ]:
        enter(page, label, text)
        assert ranking(page) not in seen
        seen.append(ranking(page))
    assert [name for name, _ in seen[1]] != [name for name, _ in seen[0]]
    expect(page.locator(".moved").first).to_contain_text("from")
    assert rows(page, "sources")[0][:2] == ["steering", "0.90"]

    assert_saves_what_it_shows(irin, page, "motorcycle.toml", "Yamaha")
    assert "# No weights are given" in (irin.folder / "motorcycle.toml").read_text()


def test_measurements_and_interval_beliefs_are_typed_as_ranges(irin, page):
    page.goto(irin.serve("suppliers.toml") + "alternatives/1")
    expect(page.get_by_label("price measured")).to_have_value("95 to 108")
    before = ranking(page)
    enter(page, "price measured", "<92")
    enter(page, "Belief that audit is Good", "0.2-0.4")
    assert ranking(page) != before
    assert_saves_what_it_shows(irin, page, "suppliers.toml", "South")
    assert "Fair = [0.4, 0.6], Good = [0.2, 0.4]" in (irin.folder / "suppliers.toml").read_text()


def test_an_experts_opinion_and_reliability_change_the_answer_and_are_saved(irin, page):
    page.goto(irin.serve("panel.toml"))
    expect(page.locator(".headline")).to_contain_text("Axial is best")
    assert rows(page, "conflicts") == [["Axial", "durability", "Bob: Fair", "Ann: Excellent"]]
    enter(page, "Weight of upkeep", "26")
    enter(page, "Reliability of durability by Ann", "0.3")
    expect(page.locator(".headline")).to_contain_text("Radial is best")
    enter(page, "upkeep by Bob graded", "poor to fair")
    press(page, "Save")
    saved = (irin.folder / "panel.toml").read_text()
    assert "Ann = { reliability = 0.3 }" in saved
    assert 'upkeep = { Ann = "Good", Bob = ["Poor", "Fair"] } # Cy gave no opinion' in saved
    best, *rest = irin.json("assess", "panel.toml")["summary"]
    expect(page.locator(".headline")).to_have_text(best)
    expect(page.locator(".outlook")).to_have_text(" ".join(rest))


def test_beliefs_that_sum_above_one_wait_until_they_are_mended(irin, page):
    page.goto(irin.serve("motorcycle.toml"))
    before = ranking(page)
    enter(page, "Belief that horn is Excellent", "1")
    expect(page.get_by_role("alert")).to_contain_text("more than 1")
    assert ranking(page) == before
    enter(page, "Belief that horn is Average", "")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert ranking(page) != before


@pytest.mark.parametrize("width", [360, 1280])
def test_a_slider_moves_by_keyboard_and_is_undone_in_one_step(irin, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(irin.serve("motorcycle.toml"))
    assert not overflows(page)
    before = ranking(page)
    for _ in range(3):
        page.get_by_role("slider", name="weight of engine").press("ArrowRight")
        settle(page)
    expect(page.get_by_role("textbox", name="Weight of engine")).to_have_value("1.3")
    assert ranking(page) != before
    press(page, "Undo")
    expect(page.get_by_role("textbox", name="Weight of engine")).to_have_value("1")
    assert ranking(page) == before
