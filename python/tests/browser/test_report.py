import pytest
from playwright.sync_api import expect

from .reading import overflows, rows, share


def figure(page, label):
    return (
        page.locator(".figures div", has=page.get_by_text(label, exact=True)).locator(".value").inner_text()
    )


def test_a_model_report_draws_each_rule_and_agrees_with_evaluate(irin, page):
    page.goto(irin.report("model.toml", "iris.csv"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Rules for species")
    assert page.locator("script").count() == 0

    rule = page.locator(".rule", has_text="R2")
    expect(rule).to_contain_text("petal_width is low (below 1.8, fully at 1.5)")
    assert rule.locator("svg.condition").count() == 2
    filled, whole = (rule.locator(f".bar .{it}").first.bounding_box()["width"] for it in ["fill", "track"])
    assert filled / whole == pytest.approx(0.9, abs=0.01)

    scores = irin.json("evaluate", "iris.csv", "--model", "model.toml")
    assert [list(map(int, row[1:])) for row in rows(page, "matrix")] == scores["confusion"]
    assert share(figure(page, "Accuracy on this table")) == pytest.approx(scores["accuracy"], abs=0.005)
    assert page.locator(".plot .point").count() == sum(it["rows"] > 0 for it in scores["calibration"]["bins"])

    surest = [max(it["probability"].values()) for it in irin.json("predict", "model.toml", "iris.csv")]
    listed = [surest[int(row[0]) - 1] for row in rows(page, "cases")]
    assert listed == pytest.approx(sorted(surest)[:10])


def test_importance_goes_to_the_attribute_that_decides(irin, page):
    model = (irin.folder / "model.toml").read_text()
    (irin.folder / "light.toml").write_text(model.replace("weight = 0.95", "weight = 0.01"))
    page.goto(irin.report("light.toml", "iris.csv"))
    importance = rows(page, "importance")
    assert [row[0] for row in importance] == ["petal_width", "petal_length"]
    assert sum(share(row[2]) for row in importance) == pytest.approx(1, abs=0.011)
    expect(page.get_by_text("The rules leave out sepal_length and sepal_width.")).to_be_visible()


@pytest.mark.parametrize("method", ["compact", "published"])
def test_a_report_says_whether_its_rows_were_trained_on(irin, page, method):
    header, *lines = (irin.folder / "penguins.csv").read_text().splitlines()
    for name, part in [("seen.csv", lines[::2]), ("unseen.csv", lines[1::2])]:
        (irin.folder / name).write_text("\n".join([header, *part]))
    irin.run("train", "seen.csv", "--target", "species", "--method", method, "-o", "learned.toml")

    page.goto(irin.report("learned.toml", "seen.csv"))
    expect(page.get_by_text("These are its training rows.")).to_be_visible()
    assert page.locator("svg.condition").count() == page.locator(".conditions b").count()
    assert page.locator("svg.condition, .curve").count() > 0
    page.goto(irin.report("learned.toml", "unseen.csv"))
    expect(page.get_by_text("This is not the table that the model was trained on")).to_be_visible()
    expect(page.get_by_text("These are its training rows.")).to_have_count(0)


def test_a_classic_base_is_scored_on_numbers_or_not_at_all(irin, page):
    (irin.folder / "leaks.csv").write_text("flow_diff,pressure_diff,leak_size\n-10,-0.01,7\n-10,-0.005,7.4\n")
    page.goto(irin.report("pipeline.toml", "leaks.csv"))
    assert page.locator(".rule").count() == 56
    # The first two rules say 8 and 0.3 * 6 + 0.7 * 8.
    assert figure(page, "RMSE on this table") == "0.707"
    assert rows(page, "errors")[1][:2] == ["Mean absolute error", "0.5"]

    (irin.folder / "leaks.csv").write_text("flow_diff,pressure_diff\n-10,-0.01\n-4,\n")
    page.goto(irin.report("pipeline.toml", "leaks.csv"))
    expect(page.get_by_role("heading", name="How well it does")).to_have_count(0)
    assert [row[0] for row in rows(page, "cases")] == ["2", "1"]


@pytest.mark.parametrize("file", ["motorcycle.toml", "suppliers.toml", "sensors.csv"])
def test_an_assessment_report_agrees_with_assess(irin, page, file):
    page.goto(irin.report(file))
    results = irin.json("assess", file)
    alternatives = results["alternatives"]
    assert page.locator(".lede").inner_text() == " ".join(results["summary"])
    for row, it in zip(rows(page, "ranking"), alternatives, strict=True):
        floor, ceiling = map(float, row[3].split(" to "))
        assert floor <= it["utility"]["floor"] < floor + 0.001
        assert ceiling - 0.001 < it["utility"]["ceiling"] <= ceiling
    expected = [[f"{it['rank']}{it['name']}", f"{it['utility']['mean']:.3f}"] for it in alternatives]
    assert [row[:2] for row in rows(page, "ranking")] == expected
    for row, it in zip(rows(page, "beliefs"), alternatives, strict=True):
        assert [cell.split()[0] for cell in row[1:]] == [
            f"{x:.3f}" for x in [*it["beliefs"], it["ignorance"]]
        ]
    sources = [source for it in alternatives for source in it["sources"] if source["ignorance"] > 0]
    assert [(row[0], row[3]) for row in rows(page, "sources")] == [
        (it["criterion"], f"{it['drop']:.4f}") for it in sources
    ]
    assert [row[0] for row in rows(page, "tree")] == [it["name"] for it in alternatives[0]["criteria"]]


def test_a_report_on_close_bids_names_the_runner_up_and_shows_the_measurements(irin, page):
    prices = ",".join(f"{100 + bid}-{104 + bid}" for bid in range(9))
    names = ",".join(f"Bid {bid + 1}" for bid in range(9))
    (irin.folder / "bids.csv").write_text(f"Criterion,Worst,Best,{names}\nprice,130,90,{prices}\n")
    page.goto(irin.report("bids.csv", "--grades", "Poor,Fair,Good"))
    best, change, investigate = page.locator(".lede").inner_text().split(". ")
    assert best.startswith("Bid 1 is best")
    assert change.startswith("Bid 2 could win instead")
    assert investigate.startswith(("Investigate price for Bid 1", "Investigate price for Bid 2"))
    assert rows(page, "tree")[0][2] == "100 to 104"
    assert [row[4] for row in rows(page, "ranking")][4:] == ["0%"] * 5


@pytest.mark.parametrize("files", [("model.toml", "iris.csv"), ("motorcycle.toml",)])
def test_a_report_fits_a_phone_and_a_few_sheets_of_paper(irin, page, files):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(irin.report(*files))
    assert not overflows(page)
    assert 1 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 4


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["model.toml", "-o", "model.toml"], 1, "the command's own input"),
        (["model.toml", "-o", "report.pdf"], 2, "end its name in .html"),
        (["motorcycle.toml", "iris.csv", "-o", "report.html"], 2, "takes no table"),
        (["iris.csv", "-o", "report.html"], 1, "neither a model nor an assessment"),
        (["model.toml", "penguins.csv", "-o", "report.html"], 1, "petal_length"),
    ],
)
def test_a_report_that_cannot_be_made_says_why_and_writes_nothing(irin, arguments, code, message):
    before = sorted(irin.folder.iterdir())
    assert message in irin.run("report", *arguments, code=code).stderr
    assert sorted(irin.folder.iterdir()) == before
