"""Workbooks as openpyxl, XlsxWriter, pandas and polars write them, and one table in every format."""

import io
from datetime import date, datetime
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from irin import IrinClassifier, RuleBase

ENGINES = ["openpyxl", "xlsxwriter"]
WELLS = pd.DataFrame(
    {
        "site": ["north"] * 8 + ["south"] * 8,
        "bed": ["clay"] * 4 + ["sand"] * 8 + ["clay"] * 4,
        "share": [0.07, 0.29, 0.575, 0.71] * 4,
        "y": ["dry", "dry", "wet", "wet"] * 4,
    }
)


@pytest.fixture
def model_text(command):
    def train(path, *options):
        command("train", path, "-o", "model.toml", *options)
        return Path("model.toml").read_text()

    return train


@pytest.mark.parametrize("engine", ENGINES)
def test_the_merged_cells_of_a_multi_index(model_text, engine):
    WELLS.to_csv("clean.csv", index=False)
    WELLS.set_index(["site", "bed", "share"]).to_excel("merged.xlsx", engine=engine)
    assert openpyxl.load_workbook("merged.xlsx").active.merged_cells.ranges
    assert model_text("merged.xlsx") == model_text("clean.csv")


def test_percentages_from_polars_and_a_total_row(model_text, command):
    WELLS.assign(share=["7%", "29%", "57.5%", "71%"] * 4).to_csv("clean.csv", index=False)
    options = {"column_formats": {"share": "0%"}, "column_totals": ["share"], "position": "C3"}
    pl.from_pandas(WELLS).write_excel("shown.xlsx", **options)
    assert model_text("shown.xlsx") == model_text("clean.csv")
    assert command("predict", "model.toml", "shown.xlsx") == command("predict", "model.toml", "clean.csv")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("column", ["share", "y"])
def test_a_formula_that_was_never_calculated_is_refused_only_where_it_is_needed(run_python, engine, column):
    WELLS.assign(**{column: "=1+1"}).to_excel("formulas.xlsx", engine=engine, index=False)
    refusal = run_python("-m", "irin", "train", "formulas.xlsx", code=1).stderr
    assert f'line 2 (row 1), column "{column}"' in refusal
    assert "never calculated" in refusal
    run_python("-m", "irin", "train", "formulas.xlsx", "--ignore", column)


def test_carried_cells_keep_their_types(command, model_text):
    WELLS[["share", "y"]].to_csv("clean.csv", index=False)
    model_text("clean.csv")
    cells = (12, 1.5, "007", True, datetime(2024, 5, 1), datetime(2024, 5, 1, 9, 30), 0.25, 2134)
    workbook = openpyxl.Workbook()
    workbook.active.append([*"abcdefgh", "share"])
    workbook.active.append([*cells, 0.5])
    workbook.active["G2"].number_format, workbook.active["H2"].number_format = "0%", "00000"
    workbook.save("cases.xlsx")
    for name in ("out.xlsx", "out.parquet"):
        command("predict", "model.toml", "cases.xlsx", "-o", name)
    written = openpyxl.load_workbook("out.xlsx").active[2][:8]
    assert tuple(cell.value for cell in written) == cells
    assert [cell.number_format for cell in written[6:]] == ["0%", "00000"]
    assert pl.read_parquet("out.parquet").row(0)[:8] == (
        *cells[:4],
        date(2024, 5, 1),
        cells[5],
        "25%",
        "02134",
    )


def random_table(seed):
    """Columns of every kind that all three formats hold, with gaps, and a label that depends on two."""
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(30, 80))
    words = ["red", "dark, blue", 'the "old" one', "Tromsø", "a;b", "µ", "[sic", "very high"]
    makers = {
        "decimals": lambda: (rng.normal(size=rows) * 10.0 ** rng.integers(-1, 5)).round(rng.integers(2, 5)),
        "counts": lambda: rng.integers(-5, rng.integers(2, 900), rows).astype(float),
        "words": lambda: rng.choice(rng.choice(words, rng.integers(2, 5), replace=False), rows),
    }
    kinds = ["decimals", *rng.choice(list(makers), rng.integers(1, 5))]
    X = pd.DataFrame({f"{kind} {at}": makers[kind]() for at, kind in enumerate(kinds)})
    score = X.iloc[:, 0].rank(pct=True) + (X.iloc[:, 1] == X.iloc[0, 1]) / 2 + rng.normal(size=rows) / 8
    y = pd.qcut(score, 3, labels=["low", "middle", "high"]).astype(str).rename("outcome")
    return X.mask(rng.random(X.shape) < rng.choice([0, 0.15])), y


@pytest.mark.parametrize("seed", range(8))
def test_one_table_in_every_format_gives_one_model_and_one_set_of_answers(command, model_text, seed):
    X, y = random_table(seed)
    frame = X.assign(outcome=y)
    writers = {
        "csv": [
            lambda path: frame.to_csv(path, index=False),
            lambda path: frame.to_csv(path, index=False, sep=";", decimal=","),
            pl.from_pandas(frame).write_csv,
            duckdb.from_df(frame).write_csv,
        ],
        "xlsx": [
            *(lambda path, it=it: frame.to_excel(path, index=False, engine=it) for it in ENGINES),
            lambda path: frame.to_excel(path, index=False, startrow=2, startcol=1),
            pl.from_pandas(frame).write_excel,
        ],
        "parquet": [
            frame.to_parquet,
            frame.set_axis(frame.index[::-1].to_list()).to_parquet,
            pl.from_pandas(frame).write_parquet,
            duckdb.from_df(frame).write_parquet,
        ],
    }
    model = IrinClassifier().fit(X, y)
    for extension, each in writers.items():
        each[seed % 4](path := f"table.{extension}")
        assert RuleBase.from_toml(model_text(path)) == model.rule_base_, path
        printed = io.StringIO(command("predict", "model.toml", path))
        answers = pd.read_csv(printed)
        assert_array_equal(answers.filter(like="probability_"), model.predict_proba(X))
    for table in (pd.read_parquet(path), pl.read_parquet(path), duckdb.read_parquet(path)):
        assert_array_equal(model.predict_proba(table), model.predict_proba(X))
