"""Outcomes that are numbers: reading them, and the answers for them."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from irin import _native
from irin._answer import Account, Costs, read_numbers, read_position, read_terms
from irin._columns import ColumnReader
from irin._types import Data, Floats, Query, Table
from irin.errors import DataError, ModelError

_REMEDY = "score it on new rows with RuleBase.validate"


class Interval(NamedTuple):
    """For each row, the two ends of its prediction interval."""

    lower: Floats
    upper: Floats


@dataclass(frozen=True, slots=True, eq=False)
class NumericAnswer:
    """The full answer for each row of a table, in the outcome's own units."""

    prediction: Floats
    """The estimate, which is the mean outcome of such cases."""
    total: Floats
    """The total of the points, from which the estimate follows."""
    lower: Floats
    """With `upper`, bounds on the estimate: for what training left uncertain, and any exact inputs."""
    upper: Floats
    interval_lower: Floats | None
    """With `interval_upper`, the prediction interval. None if the model does not know its errors."""
    interval_upper: Floats | None
    chance_above: Floats | None
    """The chance that the outcome is above the limit, if one was given."""
    flags: dict[str, NDArray[np.bool_]]
    """For each reason to be careful, such as "out_of_range", the rows that have it."""
    unfamiliar: dict[str, NDArray[np.bool_]]
    """For each column with a value out of range or of an unseen category, the rows that have one."""


class NumericAnswering:
    """The methods that an estimator and a rule base share, where the outcome is a number."""

    def _table(self, X: Data) -> Table:
        raise NotImplementedError

    def _rules_and_jobs(self) -> tuple[_native.Base, int | None]:
        raise NotImplementedError

    def predict_interval(self, X: Data, coverage: float = 0.9) -> Interval:
        """For each row, the lower and the upper end of a range that should hold this share of outcomes.

        It is wider where the noise is greater, and where inputs are imprecise or missing.
        """
        answer = self._answer(X, coverage, None)
        return Interval(*self._needing_errors(answer.interval_lower, answer.interval_upper))

    def predict_above(self, X: Data, limit: float) -> Floats:
        """For each row, the chance that the outcome is above `limit`."""
        [amount] = read_numbers("limit", limit, ())
        return self._needing_errors(self._answer(X, 0.9, amount).chance_above)[0]

    def infer(self, X: Data, *, coverage: float = 0.9, limit: float | None = None) -> NumericAnswer:
        """The full answer for each row: its estimate, bounds, prediction interval and flags."""
        return self._answer(X, coverage, limit)

    def explain(self, X: Data, row: int = 0, *, coverage: float = 0.9, limit: float | None = None) -> Account:
        """Why the row at this position gets its number. Print it, or read its fields, such as `rules`."""
        table, (base, _) = self._table(X), self._rules_and_jobs()
        return Account(
            *_native.explain_number(base, table, read_position(row, table), _query(coverage, limit))
        )

    def advise(
        self, X: Data, costs: Costs = None, *, coverage: float = 0.9, limit: float | None = None
    ) -> Floats:
        """How far, for each unit of cost, measuring each cell exactly should narrow the prediction interval.

        With a `limit`, it is instead the information in bits about which side of it the outcome is on. The
        result is rows by attributes, and is 0 where a value is exact or no rule reads it.
        """
        table, (base, n_jobs) = self._table(X), self._rules_and_jobs()
        return _native.gains(base, table, read_terms(base, costs, None, [], _query(coverage, limit)), n_jobs)

    def plan(
        self,
        X: Data,
        row: int = 0,
        *,
        budget: float | None = None,
        costs: Costs = None,
        coverage: float = 0.9,
        limit: float | None = None,
    ) -> Account:
        """One row's ranked measurements, and the best set within `budget`."""
        table, (base, _) = self._table(X), self._rules_and_jobs()
        terms = read_terms(base, costs, budget, [], _query(coverage, limit))
        return Account(*_native.advise(base, table, read_position(row, table), terms))

    def survey(
        self, X: Data, costs: Costs = None, *, coverage: float = 0.9, limit: float | None = None
    ) -> Account:
        """Which attributes and rules leave the table most in doubt, and so where to collect more data."""
        table, (base, n_jobs) = self._table(X), self._rules_and_jobs()
        terms = read_terms(base, costs, None, [], _query(coverage, limit))
        return Account(*_native.survey(base, table, terms, n_jobs))

    def _answer(self, X: Data, coverage: float, limit: float | None) -> NumericAnswer:
        table, (base, n_jobs) = self._table(X), self._rules_and_jobs()
        return NumericAnswer(**_native.infer_numbers(base, table, _query(coverage, limit), n_jobs))

    def _needing_errors(self, *columns: Floats | None) -> list[Floats]:
        """Columns that rest on the model's errors, after a warning if those are out of date."""
        known = [column for column in columns if column is not None]
        if not known:
            raise ModelError(
                f"the model does not know its errors, so it gives no interval or chance; {_REMEDY}"
            )
        if _native.validation_is_stale(self._rules_and_jobs()[0]):
            warnings.warn(f"the rules have changed, so the intervals may cover less; {_REMEDY}", stacklevel=3)
        return known


def _query(coverage: float, limit: float | None) -> Query:
    return read_numbers("coverage", coverage, ())[0], None if limit is None else read_numbers(
        "limit", limit, ()
    )[0]


def read_ends(y: Any) -> tuple[Floats, Floats]:
    """The least and the most that each outcome could be. It may be a number, an interval or text."""
    is_arrow = hasattr(y, "__arrow_c_array__") and not hasattr(y, "columns")
    if isinstance(y, list | tuple):
        y = list(y)
    elif not (nw.dependencies.is_into_series(y) or is_arrow or isinstance(y, np.ndarray)):
        y = np.asarray(y)
    if isinstance(y, np.ndarray) and y.ndim != 1:
        raise DataError(
            f"y should be a 1d array, but its shape is {y.shape}; give an interval as a tuple or as text"
        )
    return _native.outcome_ends((["y"], [ColumnReader("y", numeric=True).read(y)], len(y)))
