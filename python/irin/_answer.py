"""How sure each answer is, why, and what to measure next."""

import html
import operator
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from irin import _native
from irin._columns import name_of
from irin._records import Record
from irin._types import Data, Errors, Floats, Query, Table, Terms
from irin.errors import SettingError

ErrorCosts: TypeAlias = Mapping[Any, float] | ArrayLike | None
"""The cost of missing a label, or of an (actual, decided) pair; or a matrix of actual by decided."""

Costs: TypeAlias = Mapping[Any, float] | ArrayLike | None
"""What attributes cost to measure: some by name or position, or all in order."""

_BY_CLASS = ("probability", "belief", "lower", "upper", "possible")


@dataclass(frozen=True, slots=True, eq=False)
class Answer:
    """The full answer for each row of a table. Arrays of two axes are rows by classes."""

    prediction: NDArray[Any]
    """The label to decide on: the most probable, or the one of least expected cost."""
    probability: Floats
    """Belief, plus an equal share of the ignorance."""
    belief: Floats
    ignorance: Floats
    """The belief that is assigned to no class."""
    lower: Floats
    """No exact inputs, and no beliefs inside the rules' intervals, give less probability than this."""
    upper: Floats
    settled: NDArray[np.bool_]
    """Whether the prediction is the only class still possible, and no input is unfamiliar."""
    possible: NDArray[np.bool_]
    """Whether each class is the prediction or might overtake it."""
    flags: dict[str, NDArray[np.bool_]]
    """For each reason to be careful, such as "out_of_range", the rows that have it."""
    unfamiliar: dict[str, NDArray[np.bool_]]
    """For each column with a value out of range or of an unseen category, the rows that have one."""
    utility: Floats | None = None
    """The expected utility, where the classes carry utilities."""
    utility_lower: Floats | None = None
    utility_upper: Floats | None = None


class Account(Record):
    """The fields that the command prints as JSON. It prints, and displays, as the command's text."""

    __slots__ = ("_text",)

    def __init__(self, fields: Mapping[str, Any], text: str) -> None:
        super().__init__(fields)
        self._text = text

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"


class Answering:
    """The methods that an estimator and a rule base share."""

    def _table(self, X: Data) -> Table:
        raise NotImplementedError

    def _answerer(self) -> tuple[_native.Base, NDArray[Any], int | None]:
        """The rules, the labels of their classes, and the number of threads."""
        raise NotImplementedError

    def _class_order(self) -> list[int] | None:
        """For each class of the results, its position in the rules, if those orders differ."""
        return None

    def _errors(self, costs: ErrorCosts) -> Errors:
        if costs is None:
            return []
        return read_error_costs(costs, self._class_order() or list(range(len(self._answerer()[1]))))

    def infer(self, X: Data, *, error_costs: ErrorCosts = None) -> Answer:
        """The full answer for each row: probabilities with guaranteed bounds, ignorance and flags.

        `error_costs` makes the decision the one of least expected cost. `{"sick": 5}` says that missing a
        sick case costs 5, and `{("sick", "well"): 5}` that taking it for a well one does. Others cost 1.
        A matrix gives every cost, with a row for each actual class. By default they are the model's own.
        """
        table, (base, labels, n_jobs) = self._table(X), self._answerer()
        fields = _native.infer(base, table, self._errors(error_costs), n_jobs)
        if order := self._class_order():
            fields.update({name: fields[name][:, order] for name in _BY_CLASS})
        return Answer(labels.take(fields.pop("prediction")), **fields)

    def decide(self, X: Data, error_costs: ErrorCosts) -> NDArray[Any]:
        """The label of least expected cost for each row, as in `infer` but at the speed of `predict`."""
        table, (base, labels, n_jobs) = self._table(X), self._answerer()
        return labels.take(_native.decide(base, table, self._errors(error_costs), n_jobs))

    def predict_set(self, X: Data, coverage: float = 0.9, *, by_class: bool = False) -> NDArray[np.bool_]:
        """Whether each class is in each row's prediction set, as rows by classes.

        Over cases like those of the saved score, about this share of the sets hold the right class. With
        `by_class` that holds within each class, so that a rare one is not the one left out. A set is empty
        where no class is probable enough. It warns if the rules have changed since they were scored.
        """
        table, (base, _, n_jobs) = self._table(X), self._answerer()
        [share] = read_numbers("coverage", coverage, ())
        members = _native.prediction_sets(base, table, share, bool(by_class), n_jobs)
        if _native.validation_is_stale(base):
            remedy = "score them on new rows with RuleBase.validate"
            warnings.warn(f"the rules have changed, so the sets may cover less; {remedy}", stacklevel=2)
        return members[:, order] if (order := self._class_order()) else members

    def explain(self, X: Data, row: int = 0, *, error_costs: ErrorCosts = None) -> Account:
        """Why the row at this position gets its answer. Print it, or read its fields, such as `rules`."""
        table, base = self._table(X), self._answerer()[0]
        return Account(*_native.explain(base, table, read_position(row, table), self._errors(error_costs)))

    def advise(self, X: Data, costs: Costs = None) -> Floats:
        """The information, in bits for each unit of cost, that measuring each cell exactly should give.

        The result is rows by attributes, in the order of training. It is 0 where a value is exact, or no rule
        reads it. An attribute with no cost here has the one in the model file, or else 1.
        """
        table, (base, _, n_jobs) = self._table(X), self._answerer()
        return _native.gains(base, table, read_terms(base, costs, None, []), n_jobs)

    def plan(
        self,
        X: Data,
        row: int = 0,
        *,
        budget: float | None = None,
        costs: Costs = None,
        error_costs: ErrorCosts = None,
    ) -> Account:
        """One row's ranked measurements, which could change the decision, and a set within `budget`."""
        table, base = self._table(X), self._answerer()[0]
        terms = read_terms(base, costs, budget, self._errors(error_costs))
        return Account(*_native.advise(base, table, read_position(row, table), terms))

    def survey(self, X: Data, costs: Costs = None, *, error_costs: ErrorCosts = None) -> Account:
        """Which attributes and rules leave the table most in doubt, and so where to collect more data."""
        table, (base, _, n_jobs) = self._table(X), self._answerer()
        return Account(
            *_native.survey(base, table, read_terms(base, costs, None, self._errors(error_costs)), n_jobs)
        )


def read_error_costs(costs: ErrorCosts, order: list[int]) -> Errors:
    """Costs for the native module. `order` gives each class of a matrix its position in the rules."""
    if costs is None:
        return []
    if isinstance(costs, Mapping):
        amounts = read_numbers("error_costs", list(costs.values()), (len(costs),))
        return [(*_error(key), cost) for key, cost in zip(costs, amounts, strict=True)]
    cells, places = read_numbers("error_costs", costs, (len(order), len(order))), np.argsort(order)
    return [cells[actual * len(order) + decided] for actual in places for decided in places]


def read_position(row: int, table: Table) -> int:
    """A row of the table, which may be counted from its end."""
    rows = table[2]
    if not (isinstance(row, int | np.integer) and -rows <= row < rows):
        raise SettingError(f"row must be a position among the {rows} rows of X, counted from 0, not {row!r}")
    return operator.index(row) % rows


def read_numbers(name: str, given: Any, shape: tuple[int, ...]) -> list[float]:
    """The numbers of a setting that must have this shape."""
    try:
        numbers = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise SettingError(f"{name} must hold numbers ({error})") from None
    if numbers.shape != shape:
        raise SettingError(f"{name} must have the shape {shape}, not {numbers.shape}")
    return [float(number) for number in numbers.flat]


def _error(key: object) -> tuple[str, str | None]:
    if isinstance(key, tuple) and len(key) == 2:
        return name_of(key[0]), name_of(key[1])
    return name_of(key), None


def read_terms(
    base: _native.Base, costs: Any, budget: float | None, errors: Errors, query: Query | None = None
) -> Terms:
    """The terms of advice, for the native module."""
    names = [name for name, _ in base.attributes]
    if hasattr(costs, "keys"):
        # A pandas Series counts too, so that its index is not ignored.
        by_position = {position: name for position, name in enumerate(names) if str(position) not in names}
        given = dict(costs)
        names, costs = [by_position.get(key, name_of(key)) for key in given], list(given.values())
    priced = (
        [] if costs is None else list(zip(names, read_numbers("costs", costs, (len(names),)), strict=True))
    )
    return priced, None if budget is None else read_numbers("budget", budget, ())[0], errors, query
