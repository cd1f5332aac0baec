"""Alternatives judged on a tree of criteria."""

import tomllib
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Self

from irin import _native
from irin._records import Record
from irin.errors import SettingError
from irin.evidence._sweep import Sensitivity, Sweep


class Assessment:
    """Alternatives judged on a tree of criteria. It never changes: each `with_` method gives a new one.

    The arguments are the keys of the TOML file that `irin assess` reads, and hold the same things.

    Parameters
    ----------
    grades : list of str
        The scale, worst first.
    criteria : dict
        For each criterion, a dict with any of `parent`, `weight`, `reliability`, `cost` and `references`.
    alternatives : dict
        For each alternative, what is known on each leaf: a grade's name, a dict of beliefs, or a measurement.
        A pair of ends may stand for a grade, a belief or a measurement. A dict by experts' names holds any of
        those for each expert.
    **options
        Any of `experts`, `utilities`, `normalise_weights`, `title` and `sweeps`.

    Examples
    --------
    >>> assessment = Assessment(
    ...     grades=["Poor", "Good"],
    ...     criteria={"price": {"weight": 2}, "service": {}},
    ...     alternatives={
    ...         "Acme": {"price": "Good", "service": {"Poor": 0.2, "Good": 0.3}},
    ...         "Bolt": {"price": "Poor", "service": "Good"},
    ...     },
    ... )
    >>> decision = assessment.evaluate().decision
    >>> decision.best, decision.settled
    (['Acme'], True)
    """

    def __init__(
        self,
        grades: Sequence[str],
        criteria: Mapping[str, Mapping[str, Any]],
        alternatives: Mapping[str, Mapping[str, Any]],
        **options: Any,
    ) -> None:
        fields = {
            "format": 1,
            "grades": grades,
            **options,
            "criteria": criteria,
            "alternatives": alternatives,
        }
        self._native = _native.Assessment.from_dict(fields)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        *,
        grades: Sequence[str] | None = None,
        scales: Mapping[str, Sequence[float]] | None = None,
    ) -> Self:
        """Reads a `.toml` file, or a table of evidence in CSV, xlsx or Parquet.

        A sheet with criteria down and alternatives across needs its `grades`, worst first. For each criterion
        that holds numbers, `scales` gives the values of the worst grade and the best, or of every grade.
        """
        if isinstance(grades, str):
            raise SettingError(f"grades must be a list of names, not {grades!r}")
        names = [] if grades is None else [str(grade) for grade in grades]
        try:
            values = [(str(name), [float(it) for it in scale]) for name, scale in (scales or {}).items()]
        except (AttributeError, TypeError, ValueError):
            raise SettingError(
                f"scales must be a dict such as {{'Price': (130, 90)}}, not {scales!r}"
            ) from None
        return cls._wrap(_native.Assessment.read(path, names, values))

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Reads the text of an assessment's file."""
        return cls._wrap(_native.Assessment.parse(text))

    @classmethod
    def _wrap(cls, native: _native.Assessment) -> Self:
        assessment = cls.__new__(cls)
        assessment._native = native
        return assessment

    def save(self, path: str | PathLike[str]) -> None:
        """Writes its TOML file, with the comments of the text that it was read from."""
        self._native.write(path)

    def to_toml(self) -> str:
        """The text of its file."""
        return self._native.text

    def to_dict(self) -> dict[str, Any]:
        """Its file as a dict. Change anything there, and `Assessment(**changed)` checks the result."""
        return tomllib.loads(self.to_toml())

    def with_weight(self, criterion: str, weight: float) -> Self:
        """A copy in which a criterion has this weight."""
        return self._edited("weight", criterion, weight)

    def with_reliability(self, criterion: str, reliability: float | None) -> Self:
        """A copy in which a criterion has this reliability or, with None, one that follows its weight."""
        return self._edited("reliability", criterion, reliability)

    def with_cost(self, criterion: str, cost: float) -> Self:
        """A copy in which a leaf costs this much to investigate."""
        return self._edited("cost", criterion, cost)

    def _edited(self, field: str, criterion: str, value: float | None) -> Self:
        return self._wrap(self._native.edited({"set": field, "criterion": criterion, "value": value}))

    def only(self, alternative: str) -> Self:
        """The assessment of one alternative alone."""
        return self._wrap(self._native.only(alternative))

    def evaluate(self, *, seed: int = 0, n_jobs: int | None = None) -> Record:
        """Says which alternative is best, whether that could change, and what to investigate first.

        The result is that of `irin assess --format json`. Its `summary` says those three things in words, and
        its `decision` in values. Its `alternatives` come best first, each with its `utility` (a `mean`
        between a `floor` and a `ceiling`), its `chance` of being best, its `beliefs` and the `sources` of its
        `ignorance`. It also has the `conflicts`, the winner without each of the `experts`, and the
        `sensitivity` to weights. `seed` fixes the draws of the unknowns.
        """
        return self._native.evaluate(seed, n_jobs)

    def plan(
        self,
        budget: float,
        *,
        goal: Literal["decision", "ignorance"] | None = None,
        seed: int = 0,
        n_jobs: int | None = None,
    ) -> Record:
        """Chooses what to investigate, within a total cost of `budget`.

        The goal `"decision"` cuts the expected loss from choosing wrongly, and is the default where there are
        several alternatives. `"ignorance"` cuts their mean ignorance. The result has the `steps`, their
        `cost`, that measure `before` and `after`, and `exact`: whether every affordable plan was tried.
        """
        return self._native.plan(budget, goal, seed, n_jobs)

    def sensitivity(self, *, n_jobs: int | None = None) -> Sensitivity:
        """How far each weight can move, by itself, before the winner changes."""
        return Sensitivity(self._native.sensitivity(n_jobs))

    def sweep(
        self, x: str | None = None, y: str | None = None, *, n_jobs: int | None = None, **options: Any
    ) -> Sweep:
        """One quantity over one or two parameters, for each alternative. With none, the saved sweeps.

        A parameter is `"weight:NAME"`, `"reliability:NAME"` or `"ignorance:NAME"`. The options are those of
        `irin sweep`: `show`, `x_range`, `y_range`, `set`, `alternative` and `steps`.
        """
        if x is None and y is None and not options:
            return Sweep(self._native.sweep(None, n_jobs))
        if x is None:
            raise SettingError("a sweep needs x")
        chosen = options.pop("alternative", None)
        names = self._native.alternatives if chosen is None else [chosen]
        return Sweep(
            self._native.sweep([{"x": x, "y": y, "alternative": it, **options} for it in names], n_jobs)
        )

    def __str__(self) -> str:
        return self.to_toml()

    def _repr_html_(self) -> str:
        return self._native.html()

    def __repr__(self) -> str:
        return f"<Assessment of {self._native.alternatives}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_toml, (self.to_toml(),)
