"""Reads a page as its user would."""


def rows(scope, table):
    """The text of each cell in the body of the table with this class."""
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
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
