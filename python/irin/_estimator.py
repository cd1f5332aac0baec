"""What the scikit-learn estimators share."""

import warnings
from dataclasses import dataclass
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from irin import _native
from irin._columns import ColumnReader
from irin._records import Record
from irin._rule_base import RuleBase, is_plain_matrix
from irin._scores import read_groups
from irin._settings import learning_settings, with_table_order
from irin._tables import (
    Frame,
    as_table,
    default_names,
    names_of,
    notice_doubtful_text,
    read_in_order,
    shape_of,
)
from irin._types import Data, Floats, Outcomes, Reading, Table
from irin.errors import DataError, SettingError


@dataclass(frozen=True, slots=True)
class Training:
    """A table to learn from, before its cells are read."""

    table: Frame | NDArray[Any]
    rows: int
    names: list[str]
    """The attributes' names, which are the columns' own if they have any."""
    named: bool


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Reads tables as scikit-learn expects, and holds the fitted rules."""

    n_jobs: int | None
    start: RuleBase | None
    grow: bool
    rule_base_: RuleBase
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    @property
    def validation_(self) -> Record | None:
        """The saved score on unseen rows."""
        check_is_fitted(self)
        return self.rule_base_.validation

    @property
    def verdicts_(self) -> dict[str, Record]:
        """What the rows said of each given rule, as `RuleBase.verdicts` has it."""
        check_is_fitted(self)
        return self.rule_base_.verdicts

    @property
    def feature_importances_(self) -> Floats:
        """The importances that the rules record, which sum to 1 unless no column matters."""
        check_is_fitted(self)
        recorded = self.rule_base_._native.importances
        if all(share is None for share in recorded):
            raise AttributeError(
                "only the compact method records feature_importances_; "
                "use sklearn.inspection.permutation_importance"
            )
        shares: Floats = np.array([share or 0.0 for share in recorded])
        shares /= shares.sum() or 1.0
        return shares

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Writes the model file that the `irin` command reads, or another form as `RuleBase.save` does."""
        check_is_fitted(self)
        self.rule_base_.save(path, force=force)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A fitted estimator from a model file, whoever wrote it.

        The file holds the rules and not the options that found them, so those are the defaults.
        """
        return cls.from_rule_base(RuleBase.load(path))

    @classmethod
    def from_rule_base(cls, base: RuleBase) -> Self:
        """A fitted estimator that answers with `base`."""
        return cls()._hold(base, named=base.attributes != default_names(len(base.attributes)))

    def _training(self, X: Data) -> Training:
        table = as_table(X)
        shape = rows, width = shape_of(table)
        if 0 in shape:
            lacking = "feature(s)" if rows else "sample(s)"
            raise DataError(f"X has 0 {lacking} (shape={shape}) while a minimum of 1 is required.")
        if self.start is not None and not isinstance(self.start, RuleBase):
            raise SettingError(f"start must be None or a RuleBase, as from RuleBase.load, not {self.start!r}")
        given = [] if self.start is None else self.start.attributes
        own_names = names_of(table)
        names = own_names or (given if len(given) == width else default_names(width))
        return Training(table, rows, names, named=own_names is not None)

    def _learn(
        self,
        training: Training,
        outcomes: Outcomes,
        groups: ArrayLike | None,
        parameters: dict[str, Any],
        reading: Reading,
    ) -> RuleBase:
        """New rules, around those of `start` if there is one. `reading` is for the model file."""
        table, names, start = training.table, training.names, self.start
        given = {} if start is None else start._readers_by_name
        cells = read_in_order(table, [given.get(name, ColumnReader(name)) for name in names])
        settings = learning_settings(
            with_table_order(parameters, table, names), names, grows=start is not None
        )
        kept = [] if start is None else [it for it in start._native.reading if it[0] not in dict(reading)]
        source = None if start is None else start._native, kept + reading
        native = _native.fit(
            cells, outcomes, settings, source, read_groups(groups, training.rows), self.n_jobs
        )
        base = RuleBase(native) if start is None else start._successor(native)
        notice_doubtful_text(table, [base._readers_by_name.get(name, ColumnReader(name)) for name in names])
        return base

    def _hold(self, base: RuleBase, *, named: bool) -> Self:
        self.rule_base_, self.n_features_in_ = base, len(base.attributes)
        if named:
            self.feature_names_in_ = np.array(base.attributes, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def _table(self, X: Data) -> Table:
        """Checks for a fit, and reads cases with scikit-learn's warnings and errors."""
        if not hasattr(self, "rule_base_"):
            check_is_fitted(self)
        base, named = self.rule_base_, hasattr(self, "feature_names_in_")
        if not named and is_plain_matrix(X, len(base._readers)):
            return None, X, len(X)
        if named and (case := base._plain_case(X)):
            return case
        table = as_table(X)
        names, own_name = names_of(table), type(self).__name__
        if isinstance(table, Frame) and names is not None:
            if named or set(names).issuperset(base.attributes):
                return base._read_by_name(table)
            warnings.warn(
                f"X has feature names, but {own_name} was fitted without feature names", stacklevel=3
            )
        elif named:
            message = f"X does not have valid feature names, but {own_name} was fitted with feature names"
            warnings.warn(message, stacklevel=3)
        if (width := shape_of(table)[1]) != (expected := len(base._readers)):
            raise DataError(
                f"X has {width} features, but {own_name} is expecting {expected} features as input"
            )
        return read_in_order(table, base._readers)

    def __str__(self) -> str:
        return str(self.rule_base_) if hasattr(self, "rule_base_") else repr(self)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        bundle: dict[str, str] = super()._repr_mimebundle_(**options)
        if "text/html" in bundle and hasattr(self, "rule_base_"):
            bundle["text/html"] += self.rule_base_._repr_html_()
        return bundle

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
