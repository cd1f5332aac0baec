"""The main path, in Firefox."""

import os
import shutil

import pytest

from .firefox import Firefox
from .reading import share

ARROW_UP = "\ue013"


@pytest.fixture
def firefox(tmp_path):
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if binary is None:
        (pytest.fail if os.environ.get("IRIN_REQUIRE_BROWSER") else pytest.skip)("Firefox is not installed")
    firefox = Firefox(binary, tmp_path / "firefox")
    try:
        firefox.connect()
        yield firefox
    finally:
        firefox.close()


def test_a_table_is_learned_edited_tried_and_handed_over(irin, firefox):
    firefox.call("Navigate", url=irin.serve())
    firefox.type("#file", str(irin.folder / "iris.csv"))
    firefox.click("#trend-petal_width option[value='rising:virginica']")
    firefox.click("[name=full]")
    firefox.click("#train")
    assert "Accuracy on unseen rows" in firefox.text(".models")
    firefox.click("[aria-label^='Open Standard']")

    firefox.click("#edit-R1")
    firefox.type("#editor [name=note]", "Checked.")
    firefox.click("#editor .primary")
    firefox.click("#lock-R1")
    assert "note added: Checked." in firefox.text(".changes")

    firefox.click("nav [href='/curves']")
    firefox.drag(".handle.threshold", -12, 0)
    assert "condition on" in firefox.text(".changes")
    value = "return Number(arguments[0].getAttribute('aria-valuenow'))"
    before = firefox.run(value, firefox.find(".handle.height"))
    firefox.type(".handle.height", ARROW_UP)
    assert firefox.run(value, firefox.find(".handle.height")) == before + 1
    assert "stale" in firefox.text("#effect")
    firefox.click("nav [href='/rules']")
    firefox.click("#retrain")
    assert "Retrained" in firefox.text("#notice")
    firefox.click("#copy")
    model = firefox.downloaded("iris-standard.toml")
    assert irin.toml(model)["rules"]["R1"]["note"] == "Checked."

    firefox.click("nav [href='/']")
    firefox.type("#row", "71")
    firefox.click("#fill")
    firefox.find("#origin:not(:empty)")
    firefox.call("Refresh")
    answer = irin.json("predict", model, "iris.csv")[70]
    assert firefox.text("#origin") == "Row 71 of iris.csv"
    assert share(firefox.text(".probability")) == pytest.approx(
        max(answer["probability"].values()), abs=0.0051
    )

    firefox.click("nav [href='/outputs']")
    firefox.type("#file", str(irin.folder / "iris.csv"))
    firefox.click("#scored [value=csv]")
    assert firefox.downloaded("iris-answers.csv").read_text() == irin.run("predict", model, "iris.csv").stdout
