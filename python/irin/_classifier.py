"""The scikit-learn estimator for classes and grades."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin

from irin import _native
from irin._answer import Answering, ErrorCosts, read_error_costs
from irin._estimator import Estimator, Training
from irin._knowledge import Monotone, Ordered, Possible, Spreads, Terms
from irin._labels import Labels, are_positions, read_labels, sorted_labels, target_name
from irin._recoding import in_labels_of
from irin._rule_base import RuleBase
from irin._settings import declared_in, retraining_settings
from irin._types import Data, Floats
from irin.errors import ModelError


class IrinClassifier(ClassifierMixin, Estimator, Answering):  # type: ignore[misc]
    """Learns a page of belief rules from numbers, intervals, categories and missing cells.

    `X` may be an array, a list of rows, a pandas, polars or Arrow frame, or a dict of columns. It needs no
    scaling, encoding or imputing. Named columns are matched by name. If `y` is an ordered categorical, or
    `ordered` names it, its classes are learned as grades.

    Parameters
    ----------
    method : {"compact", "published"}, default="compact"
        A few short rules in the data's own units, or the interval rule inference network of [1]_.
    max_rules : int, optional
        The most rules to learn. By default the data decide.
    random_state : int, RandomState, Generator or None, default=0
        The seed. A whole number gives the same model as the command's `--seed`.
    n_jobs : int, optional
        The number of threads, which never changes a result. -1 is every core. So is None, unless
        `RAYON_NUM_THREADS` or `OMP_NUM_THREADS` is set, as it is in joblib's and Dask's worker processes.
    class_weight : dict or "balanced", optional
        Multiplies the weight of each class's rows.
    error_costs : dict or array, optional
        What errors cost, as in `{"sick": 5}`; see `infer`. They are saved in the model, and `predict`
        gives the label of least expected cost. Unlike `class_weight`, they leave the probabilities true.
    detail : {"short", "standard", "full"}, default="standard"
        Compact method: a score of about six rules, the usual page, or the most accurate rules.
    positive : label, optional
        Compact method, with two classes: the one that the points speak of. By default it is the rarer.
    max_conditions : int, optional
        Compact method: the most attributes that one rule may mention.
    monotone : dict, optional
        Compact method: trends that must hold, as in `{"glucose": {"diabetic": "rising"}}`.
    ordered : dict, optional
        Compact method: categories from the lowest to the highest, as in `{"stage": ["I", "II", "III"]}`. An
        ordered categorical of pandas needs no entry.
    terms : dict, optional
        Compact method: named ranges, as in `{"age": {"old": "rising from 60 to 75"}}`. A column that has
        any gets no other thresholds.
    possible : dict, optional
        Compact method: the values that a column can take, as in `{"age": (0, 120), "mass": (0, None)}`.
    spreads : list or True, optional
        Compact method: the columns whose intervals are real spreads, so that their ends and width count.
    levels : int, optional
        Published method: the number of reference values for each numeric attribute.
    placement : {"central", "even", "quantiles"}, optional
        Published method: where the reference values go.
    reference_values : dict, optional
        Published method: some attributes' own reference values, as in `{"glucose": [70, 120, 200]}`.
    width : float, optional
        Published method: the factor that widens training numbers into intervals.
    rate : float, optional
        Published method: the learning rate.
    epochs : int, optional
        Published method: the most passes over the rows.
    error_target : float, optional
        Published method: training stops once its error is below this.
    start : RuleBase, optional
        Go on learning from a copy of this base, as `RuleBase.retrain` does, whatever the `method`. It takes
        `rate`, `epochs` and `error_target` too.
    grow : bool, default=False
        With `start`: keep its rules, learn more around them from every column, and judge each given rule.
    caution : float, optional
        With `start`: how many rows each rule's present values count as.
    overrule : bool, default=False
        With `start`: let the data give a rule a class that it does not name, or reverse points set by hand.

    Attributes
    ----------
    rule_base_ : RuleBase
        The rules. Assign an edited base here to predict with it.
    classes_ : ndarray
        The labels, sorted. Every result for each class is in this order, whatever the model file's own.
    validation_ : dict
        The score on unseen rows that is saved in the model, as `RuleBase.validation` gives it.
    verdicts_ : dict
        With `grow`: what the rows said of each given rule, as `RuleBase.verdicts` has it.
    feature_importances_ : ndarray
        Compact method: each column's share of how far shuffling it moved the training rows' probabilities.
    n_features_in_ : int
        The number of columns in training.
    feature_names_in_ : ndarray of str
        Their names, if they had any. Otherwise the rules call them x0, x1 and so on.

    References
    ----------
    .. [1] "A Classification Model Based on Interval Rule Inference Network with Interpretability".

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> model = IrinClassifier(max_rules=6).fit(X, y)
    >>> model.predict(X.iloc[[0, 60, 120]])
    array([0, 1, 2])
    >>> model.rule_base_.n_rules <= 6
    True
    """

    classes_: NDArray[Any]

    def __init__(
        self,
        method: Literal["compact", "published"] = "compact",
        max_rules: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 0,
        n_jobs: int | None = None,
        *,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        error_costs: ErrorCosts = None,
        detail: Literal["short", "standard", "full"] = "standard",
        positive: object = None,
        max_conditions: int | None = None,
        monotone: Monotone | None = None,
        ordered: Ordered | None = None,
        terms: Terms | None = None,
        possible: Possible | None = None,
        spreads: Spreads | None = None,
        levels: int | None = None,
        placement: Literal["central", "even", "quantiles"] | None = None,
        reference_values: Mapping[Any, Sequence[float]] | None = None,
        width: float | None = None,
        rate: float | None = None,
        epochs: int | None = None,
        error_target: float | None = None,
        start: RuleBase | None = None,
        grow: bool = False,
        caution: float | None = None,
        overrule: bool = False,
    ) -> None:
        self.method = method
        self.max_rules = max_rules
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.class_weight = class_weight
        self.error_costs = error_costs
        self.detail = detail
        self.positive = positive
        self.max_conditions = max_conditions
        self.monotone = monotone
        self.ordered = ordered
        self.terms = terms
        self.possible = possible
        self.spreads = spreads
        self.levels = levels
        self.placement = placement
        self.reference_values = reference_values
        self.width = width
        self.rate = rate
        self.epochs = epochs
        self.error_target = error_target
        self.start = start
        self.grow = grow
        self.caution = caution
        self.overrule = overrule

    def fit(
        self, X: Data, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Learns the rules. Ctrl-C stops it, and a fit that fails leaves the estimator as it was.

        `sample_weight` says how much each row counts against the others, or counts identical cases. Weight
        zero changes nothing. Rows with the same value in `groups`, such as one patient's, stay on one side of
        every split, so that the saved score is one on new patients.
        """
        training, parameters, start = self._training(X), self.get_params(deep=False), self.start
        target = target_name(y, "class" if start is None else start.target, training.names)
        ordered = dict(self.ordered) if isinstance(self.ordered, Mapping) else {}
        if (order := ordered.pop(target, None)) is not None:
            parameters["ordered"] = ordered
        labels = read_labels(y, sample_weight, self.class_weight, training.rows, target, order)
        if start is None:
            parameters = in_labels_of(parameters, labels.classes)
            base = self._learn(training, labels.native(), groups, parameters, labels.reading())
            fitted = base, labels.classes, labels.names
        else:
            fitted = self._go_on(start, X, training, labels, groups, parameters)
        return self._adopt(*self._with_costs(*fitted), named=training.named)

    def predict(self, X: Data) -> NDArray[Any]:
        """Each row's most probable label or, if the model has error costs, the one of least expected cost."""
        table = self._table(X)
        base, labels, n_jobs = self._answerer()
        return labels.take(base.predict(table, n_jobs))

    def predict_proba(self, X: Data) -> Floats:
        """Each class's probability, as rows by classes: its belief, plus an equal share of the ignorance."""
        table = self._table(X)
        probabilities = self.rule_base_._native.probabilities(table, self.n_jobs)
        return probabilities.take(order, axis=1) if (order := self._class_order()) else probabilities

    @classmethod
    def from_rule_base(cls, base: RuleBase) -> Self:
        """A fitted estimator that answers with `base`. Its labels are numbers, truth values or text."""
        if base.outcome == "number":
            raise ModelError("the model predicts a number; use IrinRegressor")
        model = super().from_rule_base(base)
        model.classes_, model._class_names = sorted_labels(base.classes, base._native.reading)
        return model

    def _go_on(
        self,
        start: RuleBase,
        X: Data,
        training: Training,
        labels: Labels,
        groups: ArrayLike | None,
        parameters: dict[str, Any],
    ) -> tuple[RuleBase, NDArray[Any], list[str]]:
        """What `start` learns from these rows, its sorted labels, and their classes' names."""
        if start.outcome == "number":
            raise ModelError("start predicts a number; use IrinRegressor")
        names = labels.names
        if are_positions(labels.classes, start.classes):
            # cross_val_predict and the voting and stacking ensembles encode y before they fit.
            names = sorted_labels(start.classes, start._native.reading)[1]
            message = f"y holds 0 to {len(names) - 1}, which are taken for start's sorted classes, {names}"
            warnings.warn(message, stacklevel=3)
        if self.grow:
            reading = labels.reading() if names == labels.names else []
            base = self._learn(training, labels.native(names), groups, parameters, reading)
        else:
            settings = retraining_settings(parameters, start.attributes)
            y = np.array(names).take(labels.codes)
            base = declared_in(start, parameters).retrain(X, y, labels.weights, groups=groups, **settings)
        if sorted(names) == sorted(base.classes):
            return base, labels.classes, names
        return base, *sorted_labels(base.classes, labels.reading() or base._native.reading)

    def _with_costs(
        self, base: RuleBase, classes: NDArray[Any], names: list[str]
    ) -> tuple[RuleBase, NDArray[Any], list[str]]:
        """The same base, labels and names of classes, with `error_costs` saved in the base."""
        if self.error_costs is not None:
            errors = read_error_costs(self.error_costs, [base.classes.index(name) for name in names])
            base._replace(_native.with_error_costs(base._native, errors))
        return base, classes, names

    def _adopt(self, base: RuleBase, classes: NDArray[Any], names: list[str], *, named: bool) -> Self:
        self.classes_, self._class_names = classes, names
        return self._hold(base, named=named)

    def _answerer(self) -> tuple[_native.Base, NDArray[Any], int | None]:
        order = self._class_order()
        labels = self.classes_.take(np.argsort(order)) if order else self.classes_
        return self.rule_base_._native, labels, self.n_jobs

    def _class_order(self) -> list[int] | None:
        # Worked out each time, since another base may have been assigned to rule_base_.
        own = self.rule_base_._classes
        if own == self._class_names:
            return None
        if sorted(own) != sorted(self._class_names):
            raise ModelError(
                f"rule_base_ has the classes {own}, and the estimator has {self._class_names}; "
                "use IrinClassifier.from_rule_base"
            )
        return [own.index(name) for name in self._class_names]
