from playwright.sync_api import expect

from irin import RuleBase
from irin.evidence import Assessment

STYLES = "it => [...getComputedStyle(it)].map(name => getComputedStyle(it).getPropertyValue(name))"
NEIGHBOURS = """<!doctype html><div id="cell"><h1>Notes</h1><p class="aside">Text</p><svg class="bar"></svg>
<div class="scroll"><table><tr><td class="number">1</td></tr></table></div></div><div id="output"></div>"""


def test_a_notebooks_display_is_the_report_and_leaves_its_neighbours_alone(irin, page):
    model = RuleBase.load(irin.folder / "model.toml")._repr_html_()
    assessment = Assessment.load(irin.folder / "motorcycle.toml")._repr_html_()
    page.set_content(NEIGHBOURS)
    before = [element.evaluate(STYLES) for element in page.locator("#cell *").all()]
    page.locator("#output").evaluate("(output, html) => output.innerHTML = html", model + assessment)

    assert [element.evaluate(STYLES) for element in page.locator("#cell *").all()] == before
    assert page.locator("script").count() == 0
    expect(page.locator(".ranking")).to_contain_text("Honda")
    shown = page.locator(".rules").inner_html()
    page.goto(irin.report("model.toml"))
    assert page.locator(".rules").inner_html() == shown
