"""The calculator sheet of an exported workbook, filled in and calculated by LibreOffice."""

import os
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from random_bases import (
    assert_decides_alike,
    assert_estimates_alike,
    awkward_base,
    base_of,
    random_cases,
    random_of,
    random_with_outcome,
)

import irin

pytestmark = pytest.mark.filterwarnings("ignore:.*the model has not seen")


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """A folder for LibreOffice's settings, so that it neither reads nor locks the user's."""
    if shutil.which("soffice") is None:
        give_up = pytest.fail if os.environ.get("IRIN_REQUIRE_OFFICE") else pytest.skip
        give_up("no spreadsheet program: install LibreOffice Calc")
    return tmp_path_factory.mktemp("office")


def recalculated(profile, paths):
    folder = paths[0].parent / "calculated"
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "xlsx"]
    subprocess.run([*command, "--outdir", folder, *paths], capture_output=True, timeout=300, check=True)
    return [openpyxl.load_workbook(folder / path.name, data_only=True) for path in paths]


def block(sheet, column):
    """The rows of the case or of the answer, each as its label's cell and the two beside it."""
    for row in sheet.iter_rows(min_row=5, min_col=column, max_col=column + 2):
        if row[0].value is None:
            return
        yield row


@pytest.fixture
def calculate(profile, tmp_path):
    """Types each case into a copy of its base's calculator, and gives the calculated copies."""

    def run(pairs):
        paths = [tmp_path / f"{number}.xlsx" for number in range(len(pairs))]
        for path, (base, X) in zip(paths, pairs, strict=True):
            base.save(path, force=True)
            workbook = openpyxl.load_workbook(path)
            for case in X.to_dict("records"):
                for name, cell, _ in block(workbook.copy_worksheet(workbook["Calculator"]), 1):
                    if not pd.isna(value := case[name.value]):
                        cell.value = value
                        cell.data_type = "s" if isinstance(value, str) else cell.data_type
            workbook.save(path)
        return [workbook.worksheets[3:] for workbook in recalculated(profile, paths)]

    return run


def answers_on(sheet):
    return [cell.value for _, cell, _ in block(sheet, 5)]


def assert_agree(calculate, pairs):
    answers = [[answers_on(sheet) for sheet in sheets] for sheets in calculate(pairs)]
    for (base, X), rows in zip(pairs, answers, strict=True):
        probabilities = [row[1 : 1 + len(base.classes)] for row in rows]
        np.testing.assert_allclose(probabilities, base.predict_proba(X), rtol=0, atol=1e-9)
        assert_decides_alike(base, X, [row[0] for row in rows])
    return answers


def test_learned_models_agree_with_gaps_and_new_categories(calculate, penguins, absolute):
    X = penguins[0].astype({"island": object})[::70]
    X = pd.concat(
        [X, X.mask(np.random.default_rng(0).random(X.shape) < 0.4), X[:1].assign(island="Atlantis")]
    )
    learned = [irin.IrinClassifier(method).fit(*penguins).rule_base_ for method in ["compact", "published"]]
    two = irin.IrinClassifier().fit(penguins[0], penguins[1] == "Adelie").rule_base_
    assert_agree(calculate, [(base, X) for base in [*learned, two, absolute]])


def test_experts_bases_agree(calculate):
    random = np.random.default_rng(0)
    kinds = ["points", "points", "absolute", "normalised"] * 2
    assert_agree(calculate, [(random_of(random, kind), random_cases(random, 10)) for kind in kinds])


def test_numbers_and_grades_agree(calculate):
    random = np.random.default_rng(0)
    kinds = ["grades", "linear", "doubling"]
    grades, *numbers = [(random_with_outcome(random, kind), random_cases(random, 10)) for kind in kinds]
    assert_agree(calculate, [grades])
    for (base, X), sheets in zip(numbers, calculate(numbers), strict=True):
        assert_estimates_alike(base, X, [prediction for sheet in sheets for prediction in answers_on(sheet)])


def test_a_classic_base_gives_its_utility(calculate, examples):
    base = irin.RuleBase.load(examples / "pipeline.toml")
    X = pd.DataFrame({"flow_diff": [-4.2, 0.3, np.nan], "pressure_diff": [-0.004, 0.001, 0.002]})
    [rows] = assert_agree(calculate, [(base, X)])
    np.testing.assert_allclose([row[-1] for row in rows], base.predict_utility(X).expected, rtol=0, atol=1e-9)


def test_names_and_categories_stay_text(calculate, tmp_path):
    base, X = awkward_base()
    assert_agree(calculate, [(base, X)])
    base.save(tmp_path / "awkward.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "awkward.xlsx")["Calculator"] for cell in row]
    assert {"=1+1", "=2*3", "=A1"} <= {cell.value for cell in cells if cell.data_type == "s"}
    assert not any(it in cell.value for cell in cells if cell.data_type == "f" for it in ["1+1", "Neil"])


def test_the_remarks_name_doubtful_values_and_text_for_a_number_gives_no_answer(calculate, diabetes):
    case = {"glucose": 500, "body mass": None, "smoker": "pipe", "relative": 1, "age": 40, "insulin": 80}
    [[doubtful, unreadable]] = calculate([(diabetes, pd.DataFrame([case, case | {"age": "<40"}]))])
    assert [remark.value for *_, remark in block(doubtful, 1)][:3] == [
        "outside 44 to 199, the range in training",
        "not known",
        "not in the list, so taken as not known",
    ]
    assert answers_on(unreadable) == ["#N/A"] * 3


def test_the_workbook_as_written_calculates_on_opening_and_still_imports(profile, diabetes, tmp_path):
    diabetes.save(tmp_path / "model.xlsx")
    [workbook] = recalculated(profile, [tmp_path / "model.xlsx"])
    blank = diabetes.predict_proba(dict.fromkeys(diabetes.attributes))[0]
    assert answers_on(workbook["Calculator"])[1:] == pytest.approx(blank, abs=1e-9)
    assert irin.RuleBase.load(tmp_path / "model.xlsx") == diabetes


def test_a_base_too_large_for_formulas_keeps_its_rules_and_says_so(tmp_path):
    base = base_of(*['if.x = "High", then.b = 2'] * 1000, activation="points")
    base.save(tmp_path / "large.xlsx")
    assert "too large" in openpyxl.load_workbook(tmp_path / "large.xlsx")["Calculator"]["A1"].value
    assert irin.RuleBase.load(tmp_path / "large.xlsx") == base
