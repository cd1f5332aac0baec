"""Expected utilities, and chains of rule bases."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from irin import _native
from irin._tables import as_frame
from irin._types import Data, Floats, Table
from irin.errors import DataError

if TYPE_CHECKING:
    from irin._rule_base import RuleBase


class Utility(NamedTuple):
    """For each row, the expected utility and how far ignorance could move it."""

    expected: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, slots=True)
class Stage:
    """The answers of one base in a chain."""

    classes: list[str]
    belief: Floats
    """Rows by classes."""
    ignorance: Floats
    utility: Utility | None
    """If the classes carry utilities. For a number, its estimate and its 90% prediction interval."""


class Chain:
    """Rule bases, in any order, where one's target is another's attribute.

    An answer passes on as a belief distribution, ignorance included. The chain holds the bases as they are
    when it is made, so later edits do not reach it.
    """

    def __init__(self, bases: Iterable["RuleBase"]) -> None:
        given = [base.copy() for base in bases]
        self._native = _native.Chain([base._native for base in given])
        self._bases = sorted(given, key=lambda base: self._native.targets.index(base.target))

    @property
    def targets(self) -> list[str]:
        """The bases' targets, each after all that feed it."""
        return self._native.targets

    @property
    def inputs(self) -> list[str]:
        """The columns that a table must have."""
        return self._native.inputs

    def infer(self, X: Data, *, n_jobs: int | None = None) -> dict[str, Stage]:
        """Every base's answers, by its target, for a table whose columns have names."""
        stages = zip(self._bases, self._native.infer(read_for_all(self._bases, X), n_jobs), strict=True)
        return {base.target: _stage(base, beliefs, worth) for base, (beliefs, worth) in stages}

    def __repr__(self) -> str:
        return f"<Chain from {self.inputs} to {self.targets}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._bases,)


def _stage(base: "RuleBase", beliefs: Floats, worth: Floats | None) -> Stage:
    classes = [] if base.outcome == "number" else base.classes
    return Stage(classes, beliefs[:, :-1], beliefs[:, -1], None if worth is None else Utility(*worth.T))


def read_for_all(bases: Iterable["RuleBase"], X: Data) -> Table:
    """Reads the columns that any of the bases has an attribute for."""
    frame = as_frame(X)
    if frame is None or not all(isinstance(name, str) for name in frame.names):
        raise DataError("the columns of X must have names, as in a data frame or a dict of columns")
    return frame.read({name: it for base in bases for name, it in base._readers_by_name.items()})
