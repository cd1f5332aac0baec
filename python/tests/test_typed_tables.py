"""What Parquet, Arrow and Dask say about their columns, to the command and to Python alike."""

import io
import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import dask
import dask.dataframe as dd
import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_array_equal

import irin
import irin.dask
from irin import IrinClassifier, RuleBase
from irin.errors import CellError, DataTypeError

ROWS = 40
Y = pd.Series(["a", "a", "b", "b"] * (ROWS // 4), name="y")
EXPERT = """
format = 1
classes = ["a", "b"]
attributes.x.levels = { Low = 0, High = 10 }
attributes.g.categories = ["red", "blue", "9007199254740993"]
rules.low = { if.x = "Low", then = { a = 0.9 } }
rules.high = { if.x = "High", then = { b = 0.8 } }
rules.red = { if.g = "red", then = { a = 0.7 } }
rules.blue = { if.g = ["blue", "9007199254740993"], then = { b = 0.6 } }
"""


@pytest.fixture(autouse=True)
def no_cluster():
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.fixture
def trained(command):
    """The model that the command learns from a file."""

    def train(path, *options):
        command("train", path, "-o", "model.toml", *options)
        return RuleBase.load("model.toml")

    return train


@pytest.fixture
def expert(scratch):
    Path("expert.toml").write_text(EXPERT)
    return RuleBase.load("expert.toml")


def probabilities(printed):
    return pd.read_csv(io.StringIO(printed)).filter(like="probability_")


def cycled(cells):
    return cells * (ROWS // len(cells))


@pytest.mark.parametrize("name", [None, "visit"])
@pytest.mark.parametrize("writer", ["pandas", "dask"])
def test_a_stored_index_is_never_learned_from(iris, trained, name, writer):
    X, y = iris
    frame = X.assign(species=y).set_axis(pd.Index(y.factorize()[0] + 0.5, name=name))
    if writer == "pandas":
        frame.to_parquet("data.parquet")
    else:
        dd.from_pandas(frame, npartitions=3).to_parquet("data.parquet")
    expected = IrinClassifier().fit(X, y).rule_base_
    assert trained("data.parquet") == expected
    loaded = [pq.read_table("data.parquet").drop_columns("species")]
    if name is None:
        # polars keeps only the index's name.
        loaded.append(pl.from_arrow(loaded[0]))
    for table in loaded:
        assert IrinClassifier().fit(table, y).rule_base_ == expected


def ends(names, kind=None):
    cells = [(1, 2), (2, 3), (7, 8), (8, None)]
    return pa.array([dict(zip(names, it, strict=True)) for it in cells], kind)


PAIRS = [(1, 2), (2, 3), (7, 8), (8, np.inf)]
BELIEFS = [{"red": 1.0}, {"red": 0.5, "blue": 0.25}, {"blue": 1.0}, None]
# An Arrow column, and the same cells as plain Python values.
COLUMNS = {
    "lower and upper": (ends(["lower", "upper"]), PAIRS),
    "left and right": (ends(["left", "right"]), PAIRS),
    "upper first": (ends(["lower", "upper"], pa.struct({"upper": pa.int8(), "lower": pa.int8()})), PAIRS),
    "pandas intervals": (pa.array(pd.arrays.IntervalArray.from_tuples(PAIRS)), PAIRS),
    "lists": (pa.array([[1, 2], [2, 3], [7, 8], None]), [*PAIRS[:3], None]),
    "structs of beliefs": (pa.array(BELIEFS), BELIEFS),
    "maps of beliefs": (pa.array(BELIEFS, pa.map_(pa.string(), pa.float64())), BELIEFS),
    "binary": (pa.array([b"\xc3\xa9", b"b", None, b"c"]), ["é", "b", None, "c"]),
    "text": (pa.array(["NA", "EU", None, "APAC"]), ["NA", "EU", None, "APAC"]),
    "integer dictionary": (pa.array([30, 10, 20, None]).dictionary_encode(), ["30", "10", "20", None]),
    "truths": (pa.array([True, None, False, False]), [True, None, False, False]),
    "single precision": (pa.array([0.1, 5.1, 7.3, None], pa.float32()), [0.1, 5.1, 7.3, None]),
    "decimals": (pa.array([*map(Decimal, ["0.10", "5.1", "7.3"]), None]), [0.1, 5.1, 7.3, None]),
    "long integers": (pa.array([1, 2, 2**53 + 1, 2**62 + 1]), [1.0, 2.0, 2.0**53, 2.0**62]),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_type_means_one_thing_to_the_command_and_to_every_library(trained, command, kind):
    array, cells = COLUMNS[kind]
    X = pa.table({"v": pa.concat_arrays(cycled([array] * 4)[: ROWS // 4])})
    model = IrinClassifier().fit({"v": cycled(cells)}, Y)
    expected = model.predict_proba({"v": cycled(cells)})
    pq.write_table(X.append_column("y", pa.array(Y)), "data.parquet")
    assert trained("data.parquet") == model.rule_base_
    assert_array_equal(probabilities(command("predict", "model.toml", "data.parquet")), expected)
    tables = [X, X.to_batches()[0], X.to_pandas(), X.to_pandas(types_mapper=pd.ArrowDtype)]
    if kind != "integer dictionary":
        tables.append(pl.from_arrow(X))
    for table in tables:
        assert IrinClassifier().fit(table, Y).rule_base_ == model.rule_base_
        assert_array_equal(model.predict_proba(table), expected)
    assert_array_equal(irin.dask.predict(model, "data.parquet").compute().iloc[:, 1:], expected)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        (pl.Series([None] * 4), [None] * 4),
        (pl.Series([{"lower": 1.5, "upper": None}] * 4), [(1.5, None)] * 4),
        (pl.Series([1, 2, 7, 8], dtype=pl.Int128), [1, 2, 7, 8]),
        (pa.RunEndEncodedArray.from_arrays([2, 4], [1.5, 7.5]), [1.5, 1.5, 7.5, 7.5]),
        (pd.Series(pd.arrays.SparseArray(np.float32([0, 0.1, 5.1, 7.3]))), [0, 0.1, 5.1, 7.3]),
    ],
)
def test_types_that_only_one_library_has(expert, column, cells):
    given, plain = ({"x": it, "g": ["red"] * 4} for it in (column, cells))
    assert_array_equal(expert.predict_proba(given), expert.predict_proba(plain))


def test_what_irin_intervals_makes_survives_parquet(iris, trained):
    X, y = iris
    for library in (pd.DataFrame, pl.from_pandas, pa.Table.from_pandas):
        table = irin.intervals(library(X - 0.25), library(X + 0.25))
        pq.write_table(pa.table(table).append_column("species", pa.array(y)), "data.parquet")
        assert trained("data.parquet") == IrinClassifier().fit(table, y).rule_base_


def test_a_pandas_category_of_numbers_stays_one(trained):
    frame = pd.DataFrame({"ward": pd.Categorical(cycled([30, 10, 20, 20])), "y": Y})
    frame.to_parquet("data.parquet")
    expected = IrinClassifier().fit(frame[["ward"]], Y).rule_base_
    assert trained("data.parquet") == expected
    assert IrinClassifier().fit(pq.read_table("data.parquet", columns=["ward"]), Y).rule_base_ == expected


def test_times_and_nested_values_are_left_out_by_the_command_and_refused_by_python(run_python):
    moments = pd.date_range("2024-03-30", periods=4, tz="Europe/Oslo")
    others = {
        "month": pd.PeriodIndex(cycled(["2024-01", "2024-02"]), freq="M"),
        "wait": pd.to_timedelta(cycled([1, 2]), unit="h"),
        "visits": cycled([[moment] for moment in moments]),
    }
    table = pa.Table.from_pandas(pd.DataFrame({**others, "x": cycled([1.5, 2, 7, 8]), "y": Y}))
    pq.write_table(table, "data.parquet")
    summary = run_python("-m", "irin", "train", "data.parquet").stderr
    assert "month (dates or times), wait (dates or times), visits (nested values)" in summary
    for name in others:
        with pytest.raises(DataTypeError, match=f"'{name}' holds"):
            IrinClassifier().fit(table.select([name]), Y)


FOLDERS = {
    "pandas": lambda frame: frame.to_parquet("parts", partition_cols=["island"]),
    "polars": lambda frame: pl.from_pandas(frame).write_parquet("parts", partition_by="island"),
    "duckdb": lambda frame: duckdb.from_df(frame).write_parquet("parts", partition_by=["island"]),
    "dask": lambda frame: dd.from_pandas(frame, npartitions=12).to_parquet("parts"),
}


@pytest.mark.parametrize("writer", FOLDERS)
def test_a_folder_of_parts_is_one_table(penguins, command, run_python, writer):
    X, y = penguins
    X = X.assign(island=X["island"].astype(str).replace("Dream", "Dream/Isle 2%"))
    model = IrinClassifier().fit(X, y)
    model.save("model.toml")
    FOLDERS[writer](X.assign(bird=range(len(X))))
    printed = command("predict", "model.toml", "parts")
    birds = pd.read_csv(io.StringIO(printed))["bird"].tolist()
    assert (birds if writer == "dask" else sorted(birds)) == list(range(len(X)))
    assert_array_equal(probabilities(printed), model.predict_proba(X)[birds])
    refusal = run_python("-m", "irin", "predict", "model.toml", "parts", "-o", "parts/out.parquet", code=1)
    assert "inside the folder" in refusal.stderr


def test_parts_are_united_by_name_and_type(expert, command, run_python):
    Path("parts").mkdir()
    parts = [{"x": [1, 9], "g": [None, None]}, {"g": ["red"], "x": [2.5]}, {"x": [4.0]}]
    for number, part in enumerate(parts):
        pq.write_table(pa.table(part), f"parts/{number}.parquet")
    expected = expert.predict_proba({"x": [1, 9, 2.5, 4], "g": [None, None, "red", None]})
    assert_array_equal(probabilities(command("predict", "expert.toml", "parts")), expected)
    pq.write_table(pa.table({"x": ["high"]}), "parts/3.parquet")
    assert "3.parquet" in run_python("-m", "irin", "predict", "expert.toml", "parts", code=1).stderr


def test_any_table_with_names_is_matched_by_name(iris):
    X, y = iris
    model, turned = IrinClassifier().fit(X, y), X[X.columns[::-1]]
    batch = pa.RecordBatch.from_pandas(turned)
    for table in (batch, pa.table(batch).to_reader(), dd.from_pandas(turned, 3), duckdb.from_df(turned)):
        assert_array_equal(model.predict_proba(table), model.predict_proba(X))


def test_a_long_code_keeps_its_last_digit(expert, command):
    cases = {"x": [5], "g": [2**53 + 1]}
    expected = expert.predict_proba({"x": [5], "g": ["blue"]})
    for library in (dict, pd.DataFrame, pl.DataFrame, pa.table):
        assert_array_equal(expert.predict_proba(library(cases)), expected)
    pq.write_table(pa.table(cases), "cases.parquet")
    assert_array_equal(probabilities(command("predict", "expert.toml", "cases.parquet")), expected)


@pytest.mark.parametrize(
    "cases",
    [
        {"x": [1.0, 2, 3, 4], "g": ["red", {"red": 0.25, "blue": np.float64(0.5)}, None, "blue"]},
        {"x": [Decimal("1.5"), Decimal(7), None, Decimal("2.25")], "g": ["red"] * 4},
        {"x": [(1.0, 4.0), (None, 2), 7.5, (np.float64(3), np.inf)], "g": ["red"] * 4},
        {"x": [[1, 4], np.array([2.0, 3.5]), pd.Interval(1, 2), {"Low": 0.5}], "g": ["red"] * 4},
        {"x": [{"lower": 1, "upper": 4}, {"lower": None, "upper": 2}, None, None], "g": ["red"] * 4},
    ],
)
def test_dask_answers_as_this_process_does_although_it_makes_text_of_objects(expert, cases):
    frame = pd.DataFrame(cases)
    expected, lazy = expert.predict_proba(frame), dd.from_pandas(frame, npartitions=2)
    assert_array_equal(irin.dask.predict(expert, lazy).compute().iloc[:, 1:], expected)
    assert_array_equal(expert.predict_proba(lazy), expected)


def test_dask_matches_a_model_of_an_array_by_position(iris):
    X, y = iris
    model = IrinClassifier().fit(X.to_numpy(), y)
    expected = model.predict_proba(X.to_numpy())
    numbered = dd.from_pandas(pd.DataFrame(X.to_numpy()).assign(plant=range(150)), npartitions=2)
    assert_array_equal(irin.dask.predict(model, numbered, keep=["plant"]).compute().iloc[:, 2:], expected)
    with pytest.warns(UserWarning, match="fitted without feature names"):
        answers = irin.dask.predict(model, dd.from_pandas(X, npartitions=2))
    assert_array_equal(answers.compute().iloc[:, 1:], expected)


def test_many_unseen_categories_are_told_of(expert, run_python):
    cases = pd.DataFrame({"x": 5, "g": cycled(["red", "green", "blue", "teal"])})
    with pytest.warns(UserWarning, match=r'20 cells of column "g" .* "green"'):
        expert.predict(cases)
    cases.to_csv("cases.csv", index=False)
    notes = run_python("-m", "irin", "predict", "expert.toml", "cases.csv", "--plain").stderr
    assert (
        'in g, a category that the model has not seen, such as "green", counts as missing (20 rows)' in notes
    )


def test_fractions_are_not_taken_for_the_percentages_that_a_model_learned(trained):
    Path("data.csv").write_text("ef,y\n" + "20%,a\n35%,a\n60%,b\n80%,b\n" * 10)
    base = trained("data.csv")
    with pytest.raises(CellError, match=r"0\.71% or 71%.*multiply"):
        base.predict({"ef": [0.71, 0.3]})
    assert base.predict({"ef": [71, "30%"]}).tolist() == ["b", "a"]


CARRIED = pa.Table.from_pandas(
    pd.DataFrame(
        {
            "case": pd.array([7, None], "Int64"),
            "card": [2**62 + 1, 5],
            "name": ["007", None],
            "cost": [Decimal("1.50"), None],
            "done": [True, False],
            "day": [date(2024, 5, 1), None],
            "seen": pd.to_datetime(["2024-05-01 09:30", None]).tz_localize("Europe/Oslo"),
            "month": pd.PeriodIndex(["2024-05", None], freq="M"),
            "ward": pd.Categorical(["north", None]),
            "tags": [["p", "q"], None],
            "x": [1.0, 9.0],
            "g": ["red", "blue"],
        }
    )
)


def test_carried_columns_come_out_of_parquet_as_they_went_in(expert, command):
    pq.write_table(CARRIED, "cases.parquet")
    for name in ("out.parquet", "out.xlsx", "out.json", "out.csv"):
        command("predict", "expert.toml", "cases.parquet", "-o", name)
    given = pq.read_table("cases.parquet").drop_columns(["x", "g"])
    assert pq.read_table("out.parquet").select(given.column_names).equals(given)

    seen, texts = "2024-05-01T09:30:00+02:00", ["2024-05", "north", "[p, q]"]
    _, first, second = openpyxl.load_workbook("out.xlsx").active.iter_rows(max_col=10, values_only=True)
    assert first == (7, str(2**62 + 1), "007", 1.5, True, datetime(2024, 5, 1), seen, *texts)
    assert second == (None, 5, None, None, False, *[None] * 5)
    first, second = (list(row.values())[:10] for row in json.loads(Path("out.json").read_text()))
    assert first == [7, 2**62 + 1, "007", 1.5, True, "2024-05-01", seen, *texts]
    assert second == [None, 5, None, None, False, *[None] * 5]
    line = Path("out.csv").read_text().splitlines()[1]
    assert line.startswith(f'7,{2**62 + 1},007,1.50,true,2024-05-01,{seen},2024-05,north,"[p, q]",')


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "W", "D", "h", "min", "s"])
def test_a_period_is_carried_under_the_name_that_pandas_gives_it(expert, command, frequency):
    periods = pd.PeriodIndex(["1969-02-03 04:05:06", "2024-05-01 09:30:15"], freq=frequency)
    pd.DataFrame({"when": periods, "x": 1, "g": "red"}).to_parquet("cases.parquet")
    printed = pd.read_csv(io.StringIO(command("predict", "expert.toml", "cases.parquet")), dtype=str)
    assert printed["when"].tolist() == list(map(str, periods))


def test_carried_text_is_typed_only_where_its_whole_column_loses_nothing(expert, command):
    rows = "".join(f"{row},{row},00{row % 7},1.{row % 11},2.{row % 10}0,,5,red\n" for row in range(80_000))
    Path("cases.csv").write_text(f"case,late,zip,clause,cost,note,x,g\n{rows},A7,001,1.1,2.25,,5,red\n")
    command("predict", "expert.toml", "cases.csv", "--plain", "-o", "out.parquet")
    written = pq.read_table("out.parquet").select(range(6))
    assert list(written.slice(10, 1).to_pylist()[0].values()) == [10, "10", "003", "1.10", 2.0, None]
    assert list(written.slice(80_000).to_pylist()[0].values()) == [None, "A7", "001", "1.1", 2.25, None]

    Path("cases.csv").write_text("case;zip;cost;x;g\n1;007;2,50;5;red\n2;120;3,25;5;red\n")
    command("predict", "expert.toml", "cases.csv", "-o", "out.xlsx")
    rows = openpyxl.load_workbook("out.xlsx").active.iter_rows(min_row=2, max_col=3, values_only=True)
    assert list(rows) == [(1, "007", 2.5), (2, "120", 3.25)]


@pytest.mark.parametrize("kind", [object, "string", "category"])
def test_blank_text_is_missing_in_training_as_an_empty_cell_is(penguins, kind):
    X, y = penguins
    gaps = X.assign(sex=X["sex"].mask(X.index % 3 == 0).astype(object))
    blanks = gaps.assign(sex=gaps["sex"].fillna("").mask(X.index % 6 == 0, " ").astype(kind))
    mixed = blanks.assign(body_mass_g=X["body_mass_g"].astype(object).fillna(""))
    expected = irin.IrinClassifier().fit(gaps, y).rule_base_
    assert irin.IrinClassifier().fit(blanks, y).rule_base_ == expected
    assert irin.IrinClassifier().fit(mixed, y).rule_base_ == expected
