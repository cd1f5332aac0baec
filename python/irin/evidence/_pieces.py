"""Functions of a set of pieces, or of a batch of such sets."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from irin import _native
from irin._records import Record
from irin._types import Floats


class Combined(NamedTuple):
    """The result of combining evidence. A batch adds a first axis of cases."""

    beliefs: Floats
    """The belief in each grade."""
    ignorance: Any
    """What the beliefs leave of 1: a float, or in a batch an array."""


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    """A combination, and each piece's effect on its ignorance. A batch adds a first axis of cases.

    To complete a piece is to share its ignorance among the grades in proportion to its beliefs.
    """

    beliefs: Floats
    """The combined belief in each grade."""
    ignorance: Any
    """The combined ignorance."""
    d_weight: Floats
    """Its derivative by each piece's weight."""
    d_reliability: Floats | None
    """Its derivative by each piece's reliability, or None if no reliabilities were given."""
    d_ignorance: Floats
    """Its derivative by each piece's ignorance, with the piece's beliefs held fixed, as in the paper."""
    contribution: Floats
    """The paper's contribution: 1 less the product of 1 less each derivative above."""
    slope: Floats
    """Its derivative by each piece's ignorance when the beliefs give way, so that they stay valid."""
    drop: Floats
    """How far it falls if that piece alone is completed in proportion to its beliefs."""


@dataclass(frozen=True, slots=True, eq=False)
class Bounds:
    """Limits that no beliefs within the intervals can pass. A batch adds a first axis of cases."""

    lower: Floats
    """The lower bound on the combined belief in each grade."""
    upper: Floats
    """The upper bound."""
    exact: Any
    """Whether all those bounds are reached. Otherwise some may be wider than the true range."""
    slack: Any
    """The most that any of them can lie beyond the true range."""
    ignorance_lower: Any
    """The lower bound on the combined ignorance."""
    ignorance_upper: Any
    """The upper bound on it."""


def combine(
    beliefs: ArrayLike,
    weights: ArrayLike,
    reliabilities: ArrayLike | None = None,
    *,
    n_jobs: int | None = None,
) -> Combined:
    """Combines pieces of evidence. Their order does not matter.

    Parameters
    ----------
    beliefs : array-like of shape (pieces, grades) or (cases, pieces, grades)
        Each piece's beliefs, which sum to at most 1.
    weights, reliabilities : array-like of shape (pieces,) or (cases, pieces)
        Numbers from 0 to 1.
    n_jobs : int, optional
        The threads for a batch, as for `IrinClassifier`.

    Raises
    ------
    irin.errors.EvidenceError
        For a number out of range, all weights 0, or total conflict. Its message counts pieces from 1.

    Examples
    --------
    >>> result = combine([[0.5, 0.0], [0.5, 0.0]], [0.5, 0.5])
    >>> result.beliefs.round(3), round(result.ignorance, 3)
    (array([0.583, 0.   ]), 0.417)
    """
    # `Combined(...)` would run a constructor written in Python, which takes as long as the combining.
    return tuple.__new__(Combined, _native.combine(beliefs, weights, reliabilities, n_jobs))


def trace(
    beliefs: ArrayLike,
    weights: ArrayLike,
    reliabilities: ArrayLike | None = None,
    *,
    n_jobs: int | None = None,
) -> Trace:
    """Traces the combined ignorance to the pieces. The arguments are those of `combine`.

    The derivatives and the contribution are those of "Investigations of Symmetrical Incomplete Information
    Spreading in the Evidential Reasoning Algorithm and the Evidential Reasoning Rule via Partial Derivative
    Analysis".

    Examples
    --------
    Which piece is most worth completing?

    >>> traced = trace([[0.6, 0.3], [0.2, 0.2], [0.5, 0.5]], [0.3, 0.4, 0.3])
    >>> int(traced.drop.argmax())
    1
    """
    return Trace(**_native.trace(beliefs, weights, reliabilities, n_jobs))


def plan(
    beliefs: ArrayLike,
    weights: ArrayLike,
    reliabilities: ArrayLike | None = None,
    *,
    budget: float,
    costs: ArrayLike | None = None,
) -> Record:
    """Chooses the pieces to complete that leave the least ignorance, at a total cost within `budget`.

    Each costs 1 unless `costs` says otherwise. The result has the positions `chosen`, their `cost`, the
    ignorance `before` and `after`, and `exact`: whether no other plan is better.

    Examples
    --------
    >>> plan([[0.6, 0.3], [0.2, 0.2], [0.4, 0.2]], [0.3, 0.4, 0.3], budget=2, costs=[1, 5, 2]).chosen
    [2]
    """
    return _native.plan(beliefs, weights, reliabilities, costs, budget)


def bounds(
    lower: ArrayLike,
    upper: ArrayLike,
    weights: ArrayLike,
    complete: bool = False,
    *,
    reliabilities: ArrayLike | None = None,
    n_jobs: int | None = None,
) -> Bounds:
    """Bounds the combination of beliefs that are known only to intervals.

    `lower` and `upper` are shaped as the beliefs of `combine`. A piece's beliefs may be any within its
    intervals that sum to at most 1 or, if `complete`, to exactly 1.

    Examples
    --------
    >>> result = bounds([[0.6, 0.2], [0.5, 0.3]], [[0.8, 0.4], [0.7, 0.5]], [0.5, 0.5], complete=True)
    >>> result.lower.round(2), result.upper.round(2), result.exact
    (array([0.56, 0.21]), array([0.79, 0.44]), True)
    """
    return Bounds(**_native.bounds(lower, upper, weights, bool(complete), reliabilities, n_jobs))
