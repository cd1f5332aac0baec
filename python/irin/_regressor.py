"""The scikit-learn estimator for numbers."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils.validation import column_or_1d

from irin import _native
from irin._estimator import Estimator
from irin._knowledge import Monotone, Ordered, Possible, Spreads, Terms
from irin._labels import row_weights, target_name
from irin._numbers import NumericAnswering, read_ends
from irin._rule_base import RuleBase
from irin._settings import declared_in, retraining_settings
from irin._types import Data, Floats
from irin.errors import DataError, ModelError


class IrinRegressor(RegressorMixin, Estimator, NumericAnswering):  # type: ignore[misc]
    """Learns a page of rules whose points add up to a number, and gives it with a prediction interval.

    `X` is as for `IrinClassifier`. An outcome may be a number, an interval such as `(3, 5)` or one of
    pandas', or text such as `"<0.05"`, `">60"` and `"3 to 5"`.

    Parameters
    ----------
    max_rules : int, optional
        The most rules to learn. By default the data decide.
    random_state : int, RandomState, Generator or None, default=0
        The seed. A whole number gives the same model as the command's `--seed`.
    n_jobs : int, optional
        The number of threads, as for `IrinClassifier`. It never changes a result.
    detail : {"short", "standard", "full"}, default="standard"
        A score of about six rules, the usual page, or the most accurate rules.
    max_conditions : int, optional
        The most attributes that one rule may mention.
    monotone : dict, optional
        Trends of the outcome that must hold, as in `{"water": "falling"}`.
    ordered, terms, possible, spreads : optional
        What else is known of the columns, as for `IrinClassifier`.
    start : RuleBase, optional
        Go on learning from a copy of this base, as `RuleBase.retrain` does. It must predict a number, or
        have classes that carry utilities.
    grow : bool, default=False
        With `start`: keep its rules, learn more around them from every column, and judge each given rule.
    caution : float, optional
        With `start` and without `grow`: how many rows each rule's present values count as.
    overrule : bool, default=False
        With `start` and without `grow`: let the data reverse points that were set by hand.

    Attributes
    ----------
    rule_base_ : RuleBase
        The rules. Assign an edited base here to predict with it.
    validation_ : dict
        The score on unseen rows that is saved in the model, with `rmse`, `mae` and `baseline_rmse`.
    verdicts_ : dict
        With `grow`: what the rows said of each given rule, as `RuleBase.verdicts` has it.
    feature_importances_ : ndarray
        Each column's share of how far shuffling it moved the training rows' estimates.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray of str
        Their names, if they had any. Otherwise the rules call them x0, x1 and so on.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> model = IrinRegressor(monotone={"bmi": "rising"}).fit(X[:300], y[:300])
    >>> model.score(X[300:], y[300:]) > 0.4
    True
    >>> lower, upper = model.predict_interval(X[300:], coverage=0.9)
    >>> bool(y[300:].between(lower, upper).mean() > 0.85)
    True
    """

    def __init__(
        self,
        max_rules: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 0,
        n_jobs: int | None = None,
        *,
        detail: Literal["short", "standard", "full"] = "standard",
        max_conditions: int | None = None,
        monotone: Monotone | None = None,
        ordered: Ordered | None = None,
        terms: Terms | None = None,
        possible: Possible | None = None,
        spreads: Spreads | None = None,
        start: RuleBase | None = None,
        grow: bool = False,
        caution: float | None = None,
        overrule: bool = False,
    ) -> None:
        self.max_rules = max_rules
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.detail = detail
        self.max_conditions = max_conditions
        self.monotone = monotone
        self.ordered = ordered
        self.terms = terms
        self.possible = possible
        self.spreads = spreads
        self.start = start
        self.grow = grow
        self.caution = caution
        self.overrule = overrule

    def fit(
        self, X: Data, y: Any, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Learns the rules. `sample_weight` and `groups` are as for `IrinClassifier.fit`."""
        training, ends = self._training(X), _read_target(y)
        if len(ends[0]) != training.rows:
            raise DataError(f"X has {training.rows} rows, but y has {len(ends[0])} outcomes")
        weights = None if sample_weight is None else row_weights(sample_weight, training.rows)
        parameters, start = self.get_params(deep=False), self.start
        if start is not None and not self.grow:
            _check_gives_numbers(start)
            settings = retraining_settings(parameters, start.attributes)
            base = declared_in(start, parameters)._retrain(X, ends, weights, groups, **settings)
        else:
            name = target_name(y, "outcome" if start is None else start.target, training.names)
            base = self._learn(training, (name, ends, weights), groups, parameters, [])
        return self._hold(base, named=training.named)

    def predict(self, X: Data) -> Floats:
        """Each row's estimate."""
        table = self._table(X)
        return _native.estimates(self.rule_base_._native, table, self.n_jobs)

    def score(self, X: Data, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """R². An interval in `y` counts by its distance from the estimate, which is 0 inside it."""
        ends = lower, upper = _read_target(y)
        if np.array_equal(lower, upper):
            return float(super().score(X, lower, sample_weight))
        if sample_weight is not None:
            raise DataError("sample_weight cannot be used in scoring outcomes that are intervals")
        table = self._table(X)
        r2 = _native.r2(self.rule_base_._native, table, ends, self.n_jobs)
        return np.nan if r2 is None else r2

    @classmethod
    def from_rule_base(cls, base: RuleBase) -> Self:
        """A fitted estimator that answers with `base`: with its number, or with its expected utility."""
        _check_gives_numbers(base)
        return super().from_rule_base(base)

    def _rules_and_jobs(self) -> tuple[_native.Base, int | None]:
        return self.rule_base_._native, self.n_jobs


def _read_target(y: Any) -> tuple[Floats, Floats]:
    if y is None:
        raise DataError("fitting requires y to be passed, but the target y is None")
    is_column = getattr(y, "shape", ())[1:] == (1,)
    return read_ends(column_or_1d(y, warn=True) if is_column else y)


def _check_gives_numbers(base: RuleBase) -> None:
    if base.outcome != "number" and not _native.has_utilities(base._native):
        raise ModelError("the model predicts classes, which carry no utilities; use IrinClassifier")
