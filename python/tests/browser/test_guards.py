import csv
import json
import re
import uuid
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from .reading import enter, press, visit

MARKUP = "<img src=x onerror=alert(1)>\"'&lt</style></textarea>"


def fetch(address, path, body=None, **headers):
    """Sends one request to the test's own server, and returns the status and the body."""
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    result = response.status, response.read().decode()
    connection.close()
    return result


def request(address, fields):
    """What a page that has just been opened would send."""
    document, revision = re.search(r'document="(.*?)" data-revision="(.*?)"', fetch(address, "/")[1]).groups()
    version = {"document": document, "revision": int(revision)}
    return json.dumps({"id": str(uuid.uuid4()), "page": "/", **version, "fields": fields})


def ask(address, path="/", fields=None, **headers):
    return fetch(address, path, None if fields is None else request(address, fields), **headers)


def upload(address, name, contents, kind="application/octet-stream"):
    body = request(address, {"file": name}).encode() + b"\n" + contents
    return fetch(address, "/uploads/upload", body, **{"Content-Type": kind})


def test_foreign_hosts_and_origins_are_refused(irin):
    address = irin.serve("model.toml")
    port = urlsplit(address).port
    copy, _ = json.loads(ask(address, "/actions/copy", {})[1])["download"]
    foreign = [{"Host": it} for it in [f"example.com:{port}", f"localhost.example.com:{port}", "localhost"]]
    foreign += [{"Origin": it} for it in ["http://example.com", "null", f"http://127.0.0.1:{port + 1}"]]
    for headers in foreign:
        for path, fields in [("/rules", None), (copy, None), ("/actions/delete", {"rule": "R1"})]:
            assert ask(address, path, fields, **headers)[0] == 403
    # A form on another site can post without asking first, but never as JSON.
    assert ask(address, "/actions/delete", {"rule": "R1"}, **{"Content-Type": "text/plain"})[0] == 415
    assert upload(address, "a.csv", b"x,y\n1,a\n", "text/plain")[0] == 415

    status, text = ask(address, copy, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")
    assert (status, text) == (200, (irin.folder / "model.toml").read_text())


def test_only_the_workbenchs_own_file_is_read_or_written(irin):
    address = irin.serve("model.toml", "iris.csv")
    before = {path: path.read_bytes() for path in irin.folder.rglob("*") if path.is_file()}
    assert [ask(address, path)[0] for path in ["/iris.csv", "/../iris.csv", "/rows/0"]] == [404] * 3
    ask(address, "/actions/delete", {"rule": "R1"})
    ask(address, "/actions/save", {"path": "other.toml"})
    changed = [
        path for path in irin.folder.rglob("*") if path.is_file() and path.read_bytes() != before.get(path)
    ]
    assert changed == [irin.folder / "model.toml"]


def test_an_upload_has_a_size_limit_and_writes_nothing(irin):
    address = irin.serve()
    before = {path: path.read_bytes() for path in irin.folder.rglob("*") if path.is_file()}
    for name in ["iris.csv", "../iris.csv", "new.csv"]:
        assert json.loads(upload(address, name, b"x,y\n1,a\n2,b\n")[1])["refusal"] is None
    assert "limit of 100 MB" in upload(address, "large.csv", b"1" * (100 * 2**20 + 1))[1]
    assert "What was understood of new.csv" in ask(address)[1]
    assert {path: path.read_bytes() for path in irin.folder.rglob("*") if path.is_file()} == before


def test_a_spreadsheet_is_never_overwritten(irin):
    original = (irin.folder / "sensors.csv").read_bytes()
    address = irin.serve("sensors.csv")
    assert "cannot write sensors.csv" in ask(address, "/actions/save", {})[1]
    assert (irin.folder / "sensors.csv").read_bytes() == original


@pytest.mark.parametrize("file", ["model.toml", "suppliers.toml"])
def test_a_request_for_what_is_not_there_is_refused_in_words(irin, file):
    address = irin.serve(file)
    for action in ["open", "lock", "delete", "apply", "row", "criterion", "nonsense"]:
        status, text = ask(address, f"/actions/{action}", {"rule": "99", "criterion": "-1", "row": "x"})
        assert status == 200
        assert " no " in json.loads(text)["refusal"]["problem"]


def test_a_port_that_is_taken_is_named(irin):
    port = str(urlsplit(irin.serve("model.toml")).port)
    assert f"cannot listen on port {port}" in irin.run("serve", "model.toml", "--port", port, code=1).stderr


def assert_stays_text(page):
    assert page.locator("img").count() == 0
    assert MARKUP in page.locator("body").inner_text()


def test_markup_in_a_table_stays_text(irin, page):
    with (irin.folder / "marked.csv").open("w", newline="") as file:
        cases = [[f"{MARKUP}{row % 2}", f"{row % 2}{MARKUP}"] for row in range(40)]
        csv.writer(file).writerows([[f"a{MARKUP}", f"b{MARKUP}"], *cases])
    irin.run("train", "marked.csv", "-o", "marked.toml")
    page.goto(irin.report("marked.toml", "marked.csv"))
    assert_stays_text(page)

    page.goto(irin.serve("marked.toml", "marked.csv"))
    page.get_by_role("combobox").select_option(f"{MARKUP}1")
    expect(page.locator(".decision .class")).to_have_text(f"1{MARKUP}")
    assert_stays_text(page)
    for name in ["Data", "Curves", "Edit rules"]:
        visit(page, name)
        assert_stays_text(page)
    press(page, "Edit R1")
    enter(page, "Note", MARKUP)
    press(page, "Apply")
    press(page, "Edit R1")
    expect(page.get_by_role("textbox", name="Note")).to_have_value(MARKUP)
    assert_stays_text(page)
    press(page, "Cancel")
    press(page, f"Edit a{MARKUP} not known")
    assert_stays_text(page)


def test_markup_in_an_assessment_stays_text(irin, page):
    name = json.dumps(MARKUP)
    text = f"format = 1\ntitle = {name}\ngrades = [{name}, 'b']\ncriteria.{name} = {{}}\n"
    (irin.folder / "marked.toml").write_text(f"{text}alternatives.{name}.{name} = {{ {name} = 0.5 }}\n")
    page.goto(irin.report("marked.toml"))
    assert_stays_text(page)
    page.goto(irin.serve("marked.toml"))
    enter(page, "Reliability of", MARKUP)
    expect(page.get_by_role("alert")).to_contain_text("is not a number")
    assert_stays_text(page)
