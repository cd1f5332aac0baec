"""The rule base as Python sees it."""

import logging
import warnings
from difflib import get_close_matches
from functools import cached_property
from os import PathLike, fspath
from os.path import realpath
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from irin import _native
from irin._answer import Account, Answering, Costs, ErrorCosts
from irin._chain import Utility
from irin._columns import ColumnReader
from irin._diff import Diff, diff, read_outcomes
from irin._editing import Editing
from irin._numbers import NumericAnswering
from irin._records import Record
from irin._scores import read_groups, saved_score
from irin._tables import Frame, as_table, names_of, read_in_order, shape_of
from irin._types import Data, Floats, Known, Table
from irin.errors import DataError


class RuleBase(Answering, NumericAnswering, Editing):
    """Rules that answer for new cases. Get one from an estimator's `rule_base_`, `load` or `from_toml`.

    `str()` gives the rules in plain words, and a notebook displays them. Nothing here needs scikit-learn.

    Examples
    --------
    >>> base = RuleBase.from_toml('''
    ...     format = 1
    ...     target = "bearing"
    ...     classes = ["sound", "worn"]
    ...     attributes.temperature.levels = { Normal = 60, Hot = 95 }
    ...     rules.cool = { if.temperature = "Normal", then = { sound = 1 } }
    ...     rules.hot = { if.temperature = "Hot", then = { sound = 0.1, worn = 0.9 } }
    ... ''')
    >>> base.n_rules, base.classes
    (2, ['sound', 'worn'])
    >>> base.predict_proba({"temperature": 95}).round(2)
    array([[0.1, 0.9]])
    """

    def __init__(self, native: _native.Base, source: str | None = None) -> None:
        if not isinstance(native, _native.Base):
            raise TypeError("make a RuleBase with RuleBase.load, RuleBase.from_toml or IrinClassifier.fit")
        self._native = native
        # The text that it was read from, whose comments are kept on saving.
        self._source = source
        # The text last read from or saved to each file. What they hold and it lacks was taken out on purpose.
        self._saved: dict[str, str] = {}

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Reads a model file, or a spreadsheet of rules, and warns of anything that had to be adjusted."""
        (native, notices), source = _native.Base.read(path)
        _warn(notices)
        base = cls(native, source)
        base._saved = {} if source is None else {realpath(path): source}
        return base

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Reads the text of a model file, and warns of anything that had to be adjusted."""
        native, notices = _native.Base.parse(text)
        _warn(notices)
        return cls(native, text)

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Writes the model file that the command reads, a spreadsheet (`.xlsx`, `.csv`), `.sql` or `.onnx`.

        Without `force`, it raises `FileExistsError` rather than replace a spreadsheet, a file that is not a
        model, locked rules, constraints, notes or comments that this base has never had, or a file that
        something else has changed since this base was read from it or saved to it.
        """
        text = self.to_toml()
        carried = [text, *self._saved.values(), *filter(None, [self._source])]
        guard = None if force else (carried, self._saved.get(realpath(path)))
        if loss := self._native.write(path, text, guard):
            raise FileExistsError(f"{fspath(path)}: {loss}; choose another name, or pass force=True")
        self._saved = {**self._saved, realpath(path): text}

    def to_toml(self) -> str:
        """The text of its model file, with the comments of the text that it was read from."""
        return self._native.to_toml(self._source)

    def to_onnx(self) -> bytes:
        """An ONNX model of its probabilities, with one input for each attribute that it uses."""
        return self._native.to_onnx()

    def to_sql(self) -> str:
        """One query that gives the prediction and probabilities for each row of a table called `cases`."""
        return self._native.to_sql()

    @property
    def target(self) -> str:
        """The name of what is predicted."""
        return self._native.target

    @property
    def outcome(self) -> Literal["classes", "grades", "number"]:
        """The kind of thing that it predicts. The `classes` of grades run from the lowest to the highest."""
        return self._native.outcome

    @property
    def verdicts(self) -> dict[str, Record]:
        """By id, what the rows said of each given rule when the base was grown.

        Each has `verdict` ("supported", "stronger", "weaker", "contradicted" or "too_few_rows"), the `stated`
        points, the rows' own `estimate` of them, and all that as `text`.
        """
        return {review.rule: Record(review, text=text) for review, text in self._native.reviews()}

    @property
    def classes(self) -> list[str]:
        """The classes' names, in the order of the probabilities."""
        return self._native.classes

    @property
    def positive(self) -> str | None:
        """With two classes, the name of the one that the points speak of."""
        return self._native.positive

    @property
    def scorecard(self) -> Record | None:
        """The page that `str()` gives, as dicts and lists. It is None unless the rules give points."""
        return self._native.scorecard()

    @property
    def validation(self) -> Record | None:
        """Its saved score on unseen rows, if any, with fields such as `accuracy` and `baseline_accuracy`.

        `stale` is true if the rules have changed since it was measured.
        """
        return saved_score(self._native)

    @property
    def error_costs(self) -> dict[str | tuple[str, str], float]:
        """Its saved costs of missing a class, or of an (actual, decided) pair. Other errors cost 1."""
        entries = _native.error_costs(self._native)
        return {actual if taken is None else (actual, taken): cost for actual, taken, cost in entries}

    def set_error_costs(self, error_costs: ErrorCosts) -> None:
        """Saves costs, as `infer` takes them, for every decision and export to follow. None removes them."""
        self._replace(_native.with_error_costs(self._native, self._errors(error_costs)))

    def validate(
        self, X: Data, y: ArrayLike, groups: ArrayLike | None = None, *, n_jobs: int | None = None
    ) -> Self:
        """A copy whose saved score, sets and intervals rest on these rows, which must be new to it."""
        table, scored = self._table(X), self.copy()
        grouped = read_groups(groups, table[2])
        scored._replace(_native.validate(self._native, table, read_outcomes(self, y), grouped, n_jobs))
        return scored

    @property
    def attributes(self) -> list[str]:
        """The attributes' names, in the order of an unnamed table's columns."""
        return list(self._names)

    @property
    def n_rules(self) -> int:
        """The number of rules."""
        return self._native.n_rules

    @property
    def n_conditions(self) -> int:
        """The number of conditions, counting once each attribute that a rule mentions."""
        return self._native.n_conditions

    def predict_proba(self, X: Data, *, n_jobs: int | None = None) -> Floats:
        """Each class's probability, as rows by classes. `X` and `n_jobs` are as for `IrinClassifier`."""
        return self._native.probabilities(self._table(X), n_jobs)

    def predict(self, X: Data, *, n_jobs: int | None = None) -> NDArray[Any]:
        """The name of each row's most probable class or, with `error_costs`, of the least costly.

        For a number, it is the estimate.
        """
        if self.outcome == "number":
            return _native.estimates(self._native, self._table(X), n_jobs)
        return np.array(self.classes).take(self._native.predict(self._table(X), n_jobs))

    def infer(self, X: Data, **options: Any) -> Any:
        """As `IrinClassifier.infer` or, for a number, `IrinRegressor.infer`."""
        return self._answering.infer(self, X, **options)

    def explain(self, X: Data, row: int = 0, **options: Any) -> Account:
        """As `IrinClassifier.explain` or, for a number, `IrinRegressor.explain`."""
        return self._answering.explain(self, X, row, **options)

    def advise(self, X: Data, costs: Costs = None, **options: Any) -> Floats:
        """As `IrinClassifier.advise` or, for a number, `IrinRegressor.advise`."""
        return self._answering.advise(self, X, costs, **options)

    def plan(self, X: Data, row: int = 0, **options: Any) -> Account:
        """As `IrinClassifier.plan` or, for a number, `IrinRegressor.plan`."""
        return self._answering.plan(self, X, row, **options)

    def survey(self, X: Data, costs: Costs = None, **options: Any) -> Account:
        """As `IrinClassifier.survey` or, for a number, `IrinRegressor.survey`."""
        return self._answering.survey(self, X, costs, **options)

    def predict_utility(self, X: Data, *, n_jobs: int | None = None) -> Utility:
        """Each row's expected utility and its range, if the classes carry utilities."""
        return Utility(*_native.utilities(self._native, self._table(X), n_jobs).T)

    def diff(self, new: "RuleBase", X: Data = None, y: Any = None, *, n_jobs: int | None = None) -> Diff:
        """What changed from this base to `new`.

        With `X`, also the rows whose decision flipped and the rules that no row reaches. With `y` too, both
        bases' scores and the rules that the data contradicts.
        """
        return diff(self, new, X, y, n_jobs)

    def retrain(
        self,
        X: Data,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        caution: float | None = None,
        rate: float | None = None,
        epochs: int | None = None,
        error_target: float | None = None,
        overrule: bool = False,
        n_jobs: int | None = None,
    ) -> Self:
        """A new base, whose points, or beliefs and weights, have gone on learning from these rows.

        Conditions, locked rules, constraints, trends, notes and comments are kept. `y` names classes or, if
        the classes carry utilities, may hold numbers. `caution` is how many rows each rule's present values
        count as, 3 by default. The other options are as for `IrinClassifier`.
        """
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64).ravel()
        settings = {"caution": caution, "rate": rate, "epochs": epochs, "error_target": error_target}
        known = read_outcomes(self, y)
        return self._retrain(X, known, weights, groups, n_jobs=n_jobs, overrule=overrule, **settings)

    def _retrain(
        self,
        X: Data,
        known: Known,
        weights: Floats | None,
        groups: Any,
        *,
        n_jobs: int | None,
        **settings: Any,
    ) -> Self:
        table = self._table(X)
        weights_and_groups = weights, read_groups(groups, table[2])
        return self._successor(
            _native.retrain(self._native, table, known, weights_and_groups, settings, n_jobs)
        )

    def _successor(self, native: _native.Base) -> Self:
        """A base that was learned from this one, and keeps its comments and its right to replace files."""
        for change in _native.overruled(self._native, native):
            logging.getLogger("irin").warning("%s", change)
        base = type(self)(native, self._source)
        base._saved = self._saved
        return base

    @property
    def _answering(self) -> type[Answering] | type[NumericAnswering]:
        return NumericAnswering if self.outcome == "number" else Answering

    def _rules_and_jobs(self) -> tuple[_native.Base, int | None]:
        return self._native, None

    def _answerer(self) -> tuple[_native.Base, NDArray[Any], int | None]:
        return self._native, np.array(self.classes), None

    def _table(self, X: Data) -> Table:
        """Reads cases for this base: by name if their columns have names, and otherwise by position."""
        if is_plain_matrix(X, len(self._readers)):
            return None, X, len(X)
        if case := self._plain_case(X):
            return case
        table = as_table(X)
        if isinstance(table, Frame) and names_of(table) is not None:
            return self._read_by_name(table)
        if (width := shape_of(table)[1]) != len(self._readers):
            raise DataError(f"X has {width} columns, but the rule base has {len(self._readers)} attributes")
        return read_in_order(table, self._readers)

    def _plain_case(self, X: Data) -> Table | None:
        """One case, if `X` is a dict of plain cells. Taking it directly spares it most of its cost."""
        if type(X) is not dict or not _PLAIN_CELLS.issuperset(map(type, X.values())):
            return None
        if not X or not self._names or not self._used <= X.keys() or self._pairs:
            return None
        return None, tuple(map(X.get, self._names)), 1

    def _read_by_name(self, frame: Frame) -> Table:
        paired = [name for name, ends in self._pairs.items() if ends.issubset(frame.names)]
        if absent := self._used.difference(frame.names, paired):
            name = next(name for name in self.attributes if name in absent)
            spellings = {other.lower(): other for other in frame.names if other not in self.attributes}
            nearest = get_close_matches(name.lower(), spellings, n=1)
            hint = f"; the nearest is {spellings[nearest[0]]!r}" if nearest else ""
            raise DataError(f"X has no column {name!r}, which a rule uses{hint}")
        return frame.read(self._readers_by_name)

    @cached_property
    def _readers(self) -> list[ColumnReader]:
        return [ColumnReader(name, known is None, known or ()) for name, known in self._native.attributes]

    @cached_property
    def _names(self) -> list[str]:
        return [reader.name for reader in self._readers]

    @cached_property
    def _classes(self) -> list[str]:
        return self._native.classes

    @cached_property
    def _pairs(self) -> dict[str, set[str]]:
        """The attributes that the command made of two columns, and the names of those columns."""
        return {name: {lower, upper} for name, lower, upper in self._native.pairs}

    @cached_property
    def _readers_by_name(self) -> dict[str, ColumnReader]:
        ends = [ColumnReader(end, numeric=True) for ends in self._pairs.values() for end in ends]
        return {reader.name: reader for reader in ends + self._readers}

    @cached_property
    def _used(self) -> set[str]:
        return {name for name, used in zip(self.attributes, self._native.used, strict=True) if used}

    def __str__(self) -> str:
        return str(self._native)

    def __repr__(self) -> str:
        return f"<RuleBase for {self.target!r}: n_rules={self.n_rules}, n_conditions={self.n_conditions}>"

    def _repr_html_(self) -> str:
        return self._native.html()

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, RuleBase) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        # The model file is the one saved form, so a pickle lasts as long as that format does.
        return type(self).from_toml, (self.to_toml(),)


_FLOAT64 = np.dtype(np.float64)
_PLAIN_CELLS = frozenset([float, np.float64, int, str, type(None)])


def is_plain_matrix(X: Data, width: int) -> bool:
    """Whether `X` can go to the native module as it is, which spares one row most of its cost."""
    return type(X) is np.ndarray and X.dtype is _FLOAT64 and X.shape[1:] == (width,) and X.flags.aligned


def _warn(notices: list[str]) -> None:
    for notice in notices:
        warnings.warn(notice, stacklevel=3)
