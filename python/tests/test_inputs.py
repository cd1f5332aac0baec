"""Every form of a table gives what its plainest form gives."""

import datetime
import enum
import pickle
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from irin import IrinClassifier
from irin.errors import CellError, DataError, DataTypeError, LimitError


def misaligned(X):
    array = np.zeros(X.nbytes + 1, np.uint8)[1:].view(np.float64).reshape(X.shape)
    array[:] = X
    return array


MATRICES = {
    "fortran": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=1)[:, ::2],
    "reversed": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "misaligned": misaligned,
    "read-only": lambda X: np.broadcast_to(X, X.shape),
    "masked": np.ma.masked_invalid,
    "lists": lambda X: X.tolist(),
    "integer lists": lambda X: X.astype(int).tolist(),
    "rows": list,
    "tuples": lambda X: tuple(map(tuple, X)),
    "decimals": lambda X: [[Decimal(cell) for cell in row] for row in X],
    "unnamed frame": pd.DataFrame,
    **{dtype: lambda X, dtype=dtype: X.astype(dtype) for dtype in ("f2", "f4", ">f8", "g", "i1", "u8", "O")},
}


def with_none(X):
    return X.astype(object).where(X.notna(), None)


FRAMES = {
    "objects": with_none,
    "objects with NaN": lambda X: X.astype(object),
    "nullable": lambda X: X.convert_dtypes(),
    "nullable objects": lambda X: X.convert_dtypes().astype(object),
    "arrow-backed": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "categoricals": lambda X: X.astype({"sex": pd.CategoricalDtype(["male", "unused", "female"])}),
    "polars": pl.from_pandas,
    "polars enum": lambda X: pl.from_pandas(X).cast({"sex": pl.Enum(["male", "female"])}),
    "arrow": pa.Table.from_pandas,
    "record array": lambda X: X.to_records(index=False),
    "dict of series": lambda X: dict(X.items()),
    "dict of lists": lambda X: X.to_dict("list"),
    "dicts": lambda X: X.to_dict("records"),
}


@pytest.fixture
def numbers(iris):
    return (iris[0].to_numpy() * 10).round().copy(order="C"), iris[1].to_numpy()


def assert_same(X, other, y):
    model, twin = IrinClassifier().fit(X, y), IrinClassifier().fit(other, y)
    assert twin.rule_base_ == model.rule_base_
    assert_array_equal(model.predict_proba(other), model.predict_proba(X))


@pytest.mark.parametrize("form", MATRICES)
def test_a_matrix_in_any_form(numbers, form):
    X, y = numbers
    assert_same(X, MATRICES[form](X), y)


@pytest.mark.parametrize("form", FRAMES)
def test_a_frame_in_any_form(penguins, form):
    X, y = penguins
    assert_same(X, FRAMES[form](X), y)


def test_none_and_masks_are_missing(numbers):
    X, y = numbers
    gaps = np.random.default_rng(0).random(X.shape) < 0.2
    for other in (np.where(gaps, None, X).tolist(), np.ma.array(X.astype(int), mask=gaps)):
        assert_same(np.where(gaps, np.nan, X), other, y)


def test_lists_keep_numbers_and_text_apart(penguins):
    X, y = penguins
    assert_same(X.set_axis(range(X.shape[1]), axis=1), with_none(X).to_numpy().tolist(), y)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("wrap", [np.asarray, lambda X: pd.DataFrame(X, copy=False)])
def test_large_tables_are_borrowed_and_match_row_by_row(numbers, order, wrap):
    model = IrinClassifier().fit(*numbers)
    X = wrap(np.tile(numbers[0], (1000, 1)).copy(order))
    tracemalloc.start()
    probabilities = model.predict_proba(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < probabilities.nbytes + 8 * X.size / 10
    assert_array_equal(probabilities[-150:], [model.predict_proba(row[None])[0] for row in numbers[0]])


def test_columns_are_matched_by_name(penguins, method):
    X, y = penguins
    model = IrinClassifier(method).fit(X, y)
    shuffled = X[X.columns[::-1]].assign(seen=pd.Timestamp("2020-01-01"), species=y)
    for frame in (shuffled, pl.from_pandas(shuffled)):
        assert_array_equal(model.predict_proba(frame), model.predict_proba(X))
    assert_array_equal(model.predict_proba(X.iloc[3].to_dict()), model.predict_proba(X.iloc[[3]]))


def test_only_a_column_that_a_rule_uses_is_needed(iris):
    X, y = iris[0][["petal_width"]], iris[1]
    model = IrinClassifier().fit(X.assign(constant=1.0), y)
    assert model.score(X, y) > 0.9
    with pytest.raises(DataError, match=r"no column 'petal_width'.*nearest is 'Petal Width'"):
        model.predict(X.set_axis(["Petal Width"], axis=1))


def test_gaining_or_losing_names_is_worth_a_warning(iris):
    X, y = iris
    named, unnamed = IrinClassifier().fit(X, y), IrinClassifier().fit(X.to_numpy(), y)
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        assert_array_equal(named.predict_proba(X.to_numpy()), named.predict_proba(X))
    with pytest.warns(UserWarning, match="fitted without feature names"):
        assert_array_equal(unnamed.predict_proba(X), named.predict_proba(X))
    assert not hasattr(named.fit(X.to_numpy(), y), "feature_names_in_")


def test_codes_stay_the_same_categories_as_floats():
    X, y = pd.DataFrame({"ward": pd.Categorical([3, 1, 2] * 20)}), ["a", "b", "a"] * 20
    model = IrinClassifier().fit(X, y)
    for ward in ([1, 2], [1.0, 2.0], ["1", "2"], pd.Categorical([1.0, 2.0])):
        assert model.predict({"ward": ward}).tolist() == ["b", "a"]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_numbers_that_arrive_as_text_are_worth_a_warning(iris, library):
    text, y = [*map(str, iris[0]["petal_width"][1:]), "?"], iris[1]
    with pytest.warns(UserWarning, match="'width' holds text such as '0.1'"):
        IrinClassifier().fit(library({"width": text}), y)
    for declared in (pd.Categorical(text), pl.Series(text, dtype=pl.Categorical)):
        IrinClassifier().fit({"width": declared}, y)


def test_truth_values_are_categories_in_any_form():
    truths, y = [True, False] * 20, ["a", "b"] * 20
    for form in (truths, pd.array(truths), pl.Series(truths), ["True", "False"] * 20):
        assert_same({"smoker": np.array(truths)}, {"smoker": form}, y)
    by_number = IrinClassifier().fit({"smoker": np.array(truths, float)}, y)
    assert by_number.predict({"smoker": np.array([False, True])}).tolist() == ["b", "a"]


def test_an_unseen_category_counts_as_missing(penguins):
    X, y = penguins
    model = IrinClassifier().fit(X[["island"]], y)
    unseen, missing, known = model.predict_proba({"island": ["Atlantis", None, "Dream"]}).tolist()
    assert unseen == missing != known


def test_a_belief_lies_between_its_categories():
    model = IrinClassifier().fit({"colour": ["red", "blue"] * 20}, [0, 1] * 20)
    cells = ["red", {"red": 1}, {"red": 0.5, "blue": 0.5}, "blue"]
    red, certain, mixed, blue = model.predict_proba({"colour": cells})[:, 0]
    assert red == certain > mixed > blue


def test_empty_columns_and_no_rows(iris, method):
    X, y = iris
    model = IrinClassifier(method).fit(X.assign(text=None, numbers=np.nan), y)
    assert model.score(X.assign(text="new", numbers=1.0), y) > 0.9
    assert model.predict_proba(X.assign(text="new", numbers=1.0)[:0]).shape == (0, 3)


class Grade(enum.Enum):
    LOW, HIGH = "low", "high"


@pytest.mark.parametrize(
    "pair",
    [
        (10, 2),
        (True, False),
        (1.0, -1.0),
        ("b", "a"),
        (b"b", b"a"),
        (1, "one"),
        (2**70, 1),
        (Grade.LOW, Grade.HIGH),
        (datetime.date(2020, 1, 2), datetime.date(2020, 1, 1)),
    ],
    ids=str,
)
@pytest.mark.parametrize("wrap", [list, pd.Series, pd.Categorical])
def test_labels_of_any_type_come_back(pair, wrap):
    y = [pair[0]] * 10 + [pair[1]] * 10
    predicted = IrinClassifier().fit(np.arange(20)[:, None], wrap(y)).predict([[0], [19]]).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in pair]


def test_a_class_with_one_row_is_kept(iris, method):
    model = IrinClassifier(method).fit(iris[0][:101], pl.from_pandas(iris[1][:101]))
    assert model.classes_.tolist() == model.rule_base_.classes == ["setosa", "versicolor", "virginica"]


def test_one_attribute_is_enough_to_beat_the_majority(iris, method):
    X, y = iris[0][["petal_width"]], iris[1]
    assert IrinClassifier(method).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.85


@pytest.mark.parametrize(
    "cell", [np.inf, "1.2.3", (5, 1), (1, 2, 3), {"High": 2}, 1j, 10**400, object()], ids=type
)
def test_a_bad_cell_is_named(iris, cell):
    X, y = iris[0][["petal_width"]], iris[1]
    model, bad = IrinClassifier().fit(X, y), X["petal_width"].tolist()
    bad[7] = cell
    for call in (model.predict, lambda X: model.fit(X, y)):
        with pytest.raises(CellError, match=r"row 7 \(from 0\), column 'petal_width'") as raised:
            call({"petal_width": bad})
        assert pickle.loads(pickle.dumps(raised.value)).row == 7
    assert model.score(X, y) > 0.9


@pytest.mark.parametrize(
    ("X", "y", "error", "message"),
    [
        ([[1], [2, 3]], [0, 1], DataError, "row 1 .* has 2 cells"),
        ([1, 2], [0, 1], DataError, "Reshape"),
        ("table.csv", [0, 1], DataError, "rows by columns"),
        ([[1], [2]], [0], DataError, "2 rows, but y has 1"),
        ([[1], [2]], ["a", None], DataError, "missing label, in row 1"),
        ([[1], [2]], [0.0, np.nan], DataError, "missing label, in row 1"),
        ([[1], [2]], [0.1, 0.7], DataError, "continuous"),
        (np.eye(50), np.linspace(0, 9, 50), DataError, "continuous"),
        ([[1], [2]], [1, "1"], DataError, "named more than once"),
        ({"a": [1, 2], "b": [1]}, [0, 1], DataError, "one length"),
        (pd.DataFrame([[1, 2]] * 2, columns=["a", "a"]), [0, 1], DataError, "more than once"),
        (pd.DataFrame([[1, 2]] * 2, columns=["a", 0]), [0, 1], DataTypeError, "named by strings"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=2)}), [0, 1], DataTypeError, "'day' holds"),
        (pl.DataFrame({"day": [datetime.date.min] * 2}), [0, 1], DataTypeError, "'day' holds"),
        (pl.LazyFrame({"a": [1, 2]}), [0, 1], DataTypeError, "collect"),
        (sparse.eye_array(2), [0, 1], DataTypeError, "sparse"),
        (np.zeros((2, 20_001)), [0, 1], LimitError, "too many columns"),
        (np.zeros((1001, 1)), range(1001), LimitError, "too many classes"),
    ],
)
def test_bad_training_data(X, y, error, message):
    with pytest.raises(error, match=message):
        IrinClassifier().fit(X, y)


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, np.nan], [0, 0], ["a", "b"], [[1, 1]]], ids=str)
def test_bad_row_weights(weights):
    with pytest.raises(DataError, match="weight"):
        IrinClassifier().fit([[1], [2]], [0, 1], sample_weight=weights)


def test_a_dict_for_one_case_reads_as_its_row_does(penguins):
    X, y = penguins
    model = IrinClassifier().fit(X, y)
    cases = [{**case, "note": "seen"} for case in X.to_dict("records")]
    assert (np.vstack([model.predict_proba(case) for case in cases]) == model.predict_proba(X)).all()
