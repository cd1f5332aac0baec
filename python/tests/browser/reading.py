"""Reads a page as its user would."""


def rows(scope, table):
    """The text of each cell in the body of the table with this class."""
    script = (
        "rows => rows.map(row => [...row.cells].map(cell => (cell.innerText || cell.textContent).trim()))"
    )
    return scope.locator(f"table.{table} tbody tr").evaluate_all(script)


def settle(page):
    """Waits until the server has answered everything that was typed or pressed."""
    page.locator("body:not([aria-busy])").wait_for()


def press(scope, name):
    button = scope.get_by_role("button", name=name, exact=True)
    button.click()
    settle(button.page)


def enter(scope, label, text):
    field = scope.get_by_role("textbox", name=label)
    field.fill(text)
    settle(field.page)


def share(text):
    """The share that a whole percentage stands for."""
    return {"<1%": 0.0025, ">99%": 0.9975}.get(text) or float(text.removesuffix("%")) / 100


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def bound(text):
    return float(text.removesuffix("%")) / 100


def assert_shows(page, answer):
    """The page gives this answer of `irin predict`, with its bounds rounded outward."""
    shown = rows(page, "classes")
    assert page.locator(".decision .class").inner_text() == answer["prediction"]
    assert page.locator(".decision .badge").inner_text() == (
        "✓ Settled" if answer["settled"] else "Not settled"
    )
    assert [row[0] for row in shown] == list(answer["probability"])
    for name, _, probability, bounds in shown:
        ends = bounds.split(" to ")
        assert abs(share(probability) - answer["probability"][name]) < 0.0051
        assert -1e-6 < answer["lower"][name] - bound(ends[0]) < 0.0101
        assert -1e-6 < bound(ends[-1]) - answer["upper"][name] < 0.0101


def choose(scope, label, choice):
    field = scope.get_by_role("combobox", name=label)
    field.select_option(label=choice)
    settle(field.page)


def visit(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def download(page, name):
    """The file that a button hands over."""
    with page.expect_download() as started:
        press(page, name)
    return started.value


def another_tab(page, address=None):
    other = page.context.new_page()
    other.goto(address or page.url)
    return other


def open_model(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=f"Open {name}").click()


def train(page, size="Standard"):
    for other in {"Short", "Standard", "Full"} - {size}:
        page.get_by_role("checkbox", name=other).uncheck()
    press(page, "Train")
    open_model(page, size)
