"""Drives the real `irin` binary, and opens what it makes in headless Chromium."""

import csv
import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[3]
BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"

# Written by hand, so that no test depends on what a learner makes of the data.
IRIS_MODEL = """\
# Checked against the herbarium's key.
format = 1
target = "species"
classes = ["setosa", "versicolor", "virginica"]
activation = "absolute"

[rules.R1] # The small ones.
if.petal_length = "below 3, fully at 2"
then = { setosa = 0.98 }
weight = 0.95

[rules.R2]
if.petal_length = "at least 2.5"
if.petal_width = "below 1.8, fully at 1.5"
then = { versicolor = 0.9 }
weight = 0.9

[rules.R3]
if.petal_width = "from 1.5, fully at 1.8"
then = { virginica = 0.9 }
weight = 0.9

[attributes]
sepal_length.range = [4.3, 7.9]
sepal_width.range = [2, 4.4]
petal_length = { range = [1, 6.9], quantiles = [1.4, 1.6, 4.1, 4.6, 5.1, 5.9] }
petal_width = { range = [0.1, 2.5], quantiles = [0.2, 0.4, 1.2, 1.5, 1.9, 2.3] }
"""


class Irin:
    """The binary, run in a scratch folder that holds the examples and `model.toml`."""

    def __init__(self, folder):
        target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
        self.binary = os.environ.get("IRIN_BINARY") or target / "debug" / "irin"
        self.folder = folder
        self.servers = []
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
        (folder / "model.toml").write_text(IRIS_MODEL)

    def run(self, *arguments, code=0):
        result = subprocess.run(
            [self.binary, *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert result.returncode == code, result.stderr
        return result

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json").stdout)

    def report(self, *arguments):
        """Writes a report and returns its address."""
        self.run("report", *arguments, "-o", "report.html")
        return (self.folder / "report.html").as_uri()

    def serve(self, *arguments):
        """Starts the workbench and returns its address."""
        command = [self.binary, "serve", *arguments]
        server = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.servers.append(server)
        address = server.stdout.readline().strip()
        assert address.startswith("http://127.0.0.1:")
        return address

    def stop(self):
        for server in self.servers:
            server.terminate()
            server.communicate()
        self.servers.clear()

    def restart(self, address, *arguments):
        """Stops the workbench, and starts another on its port."""
        self.stop()
        self.serve(*arguments, "--port", str(urlsplit(address).port))

    def write(self, name, rows, delimiter=","):
        with (self.folder / name).open("w", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)

    def toml(self, name="model.toml"):
        return tomllib.loads((self.folder / name).read_text())


@pytest.fixture
def irin(tmp_path):
    irin = Irin(tmp_path)
    yield irin
    irin.stop()


@pytest.fixture(scope="package")
def browser():
    named = [os.environ["IRIN_BROWSER"]] if "IRIN_BROWSER" in os.environ else [*BROWSERS, MAC_CHROME]
    path = next(filter(None, map(shutil.which, named)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("IRIN_REQUIRE_BROWSER") else pytest.skip
        give_up("no browser: install Chromium or Chrome, or name one in IRIN_BROWSER")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def faults():
    """What has gone wrong in the browser. A test that breaks the connection takes out what it expects."""
    return []


@pytest.fixture
def rules(irin, page):
    """The page for editing the hand-written iris model."""
    page.goto(irin.serve("model.toml", "iris.csv") + "rules")
    return page


@pytest.fixture
def page(irin, browser, faults):
    """A page on which any error, dialog or request to the outside fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})

    def check_request(request):
        address = urlsplit(request.url)
        if address.hostname != "127.0.0.1" and request.url != (irin.folder / "report.html").as_uri():
            faults.append(f"request for {request.url}")

    context.on("request", check_request)
    context.on("console", lambda it: faults.append(it.text) if it.type in {"error", "warning"} else None)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield context.new_page()
    context.close()
    assert faults == []
