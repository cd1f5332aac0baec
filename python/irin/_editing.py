"""Reading and changing the rules of a `RuleBase`."""

import logging
import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal, Self, TypeAlias

from irin import _native
from irin._columns import name_of
from irin._knowledge import (
    Condition,
    Monotone,
    Ordered,
    Possible,
    Spreads,
    Terms,
    condition_text,
    knowledge_settings,
)
from irin._native import Base
from irin._types import Data, Table
from irin.errors import ModelError

Points: TypeAlias = Mapping[Any, float] | float
"""Points for each label or, with two classes, one number for the positive class."""

Words: TypeAlias = Mapping[Any, str | float] | str | float
"""An effect or a rate for a label or, where a rule has one figure, by itself."""

_LOG = logging.getLogger("irin")


@dataclass(frozen=True, slots=True)
class Rule:
    """One rule, as it stood when it was read. `str()` gives it in words."""

    id: str
    conditions: dict[str, str]
    """What it asks of each attribute, in words."""
    points: dict[str, float]
    """What it adds at a full match, to the positive class of two or else to each. Empty for beliefs."""
    beliefs: dict[str, float]
    """Empty if it gives points."""
    intervals: dict[str, tuple[float, float]]
    """Around each class's points or belief."""
    constraints: dict[str, tuple[float, float]]
    """The least and the most allowed, for each class that has limits."""
    weight: float | None
    """None if it gives points."""
    reliability: float | None
    support: float | None
    """The training rows that it matches."""
    precision: float | None
    found: tuple[int, int] | None
    """How many refits found it, and how many there were."""
    rate: tuple[str, float] | None
    """The class and the rate that were stated for its cases."""
    locked: bool
    note: str
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


class Editing:
    """The editing methods of `RuleBase`.

    Each changes the base in place, so an estimator that holds it answers accordingly; use `copy` to keep the
    old one. One that raises `ModelError` changes nothing. A class may be given by its label or its name.

    Where the rules give points, beliefs and a weight become the points with the same odds at a full match,
    and the logger `irin` says what they became.

    Each change to the answers returns a sentence on what it does to the rule's cases. That is also kept
    as `last_edit`.
    """

    _native: Base
    last_edit: str = ""

    def _table(self, X: Data) -> Table:
        raise NotImplementedError

    @property
    def rules(self) -> dict[str, Rule]:
        """The rules by id, in order."""
        return {fields["id"]: Rule(**fields) for fields in _native.rules(self._native)}

    @property
    def not_known(self) -> dict[str, dict[str, float]]:
        """Each attribute's points for a missing value, by class. Empty unless the rules give points."""
        return _native.not_known(self._native)

    def copy(self) -> Self:
        """A base that later edits to this one do not touch."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def set_points(self, rule: str, points: Points) -> str:
        """Sets a rule's points, which then have no interval. Classes left out keep theirs."""
        return self._edit("some_points", rule, _named_points(points))

    def set_effect(self, rule: str, effect: Words) -> str:
        """Sets a rule's points from words such as "doubles the odds" or, for a number, "adds 5"."""
        return self._edit("effect", rule, None, _named_words(effect))

    def set_rate(self, rule: str, rate: Words, X: Data = None) -> str:
        """States the share of a rule's cases that are of one class, as in `{"died": 0.4}`, or their average.

        Its points are solved against the table `X`, or else estimated until the next training.
        """
        return self._edit("rate", rule, None, _one_rate(rate), X=X)

    def declare(
        self,
        *,
        monotone: Monotone | None = None,
        ordered: Ordered | None = None,
        terms: Terms | None = None,
        possible: Possible | None = None,
        spreads: Spreads | None = None,
    ) -> None:
        """Declares facts about attributes, as for `IrinClassifier`. The rules must already keep to them."""
        given = {
            "monotone": monotone,
            "ordered": ordered,
            "terms": terms,
            "possible": possible,
            "spreads": spreads,
        }
        self._edit("declare", "", knowledge_settings(given, [name for name, _ in self._native.attributes]))

    def forget(self, attribute: str, kind: Literal["trend", "ordered", "terms", "possible"]) -> None:
        """Lifts one kind of thing that is declared of an attribute."""
        self._edit("forget", attribute, kind)

    def set_points_interval(self, rule: str, lower: float, upper: float, label: object = None) -> str:
        """Sets the least and the most that a rule's points could be. With two classes it needs no label."""
        return self._edit("points_interval", rule, _name_if_any(label), lower, upper)

    def constrain_points(
        self, rule: str, label: object = None, *, at_least: float = -math.inf, at_most: float = math.inf
    ) -> str:
        """Limits points, now and in training, and moves them if need be. No limits lifts the old ones."""
        return self._edit("constrain_points", rule, _name_if_any(label), at_least, at_most)

    def set_not_known(self, attribute: str, points: Points) -> str:
        """Sets the points that take the place of an attribute's own rules when its value is missing."""
        return self._edit("not_known", attribute, _named_points(points))

    def set_belief(self, rule: str, label: object, belief: float) -> str:
        """Sets one belief. The rule's other beliefs and its ignorance share the rest in proportion."""
        return self._edit("belief", rule, name_of(label), belief)

    def set_beliefs(self, rule: str, beliefs: Mapping[Any, float]) -> str:
        """Replaces all of a rule's beliefs, and their intervals, with exact ones. Classes left out get 0."""
        return self._edit("beliefs", rule, _named(beliefs))

    def set_interval(self, rule: str, label: object, lower: float, upper: float) -> str:
        """Sets the least and the most that one belief could be."""
        return self._edit("interval", rule, name_of(label), lower, upper)

    def constrain(self, rule: str, label: object, *, at_least: float = 0, at_most: float = 1) -> str:
        """Limits a belief, now and in training, and moves it if need be. No limits lifts the old ones."""
        return self._edit("constrain", rule, name_of(label), at_least, at_most)

    def set_weight(self, rule: str, weight: float) -> str:
        """Sets how much a rule counts."""
        return self._edit("weight", rule, weight)

    def set_reliability(self, rule: str, reliability: float | None) -> str:
        """Sets how far a rule is trusted, or with None returns it to the default."""
        return self._edit("reliability", rule, reliability)

    def set_threshold(
        self,
        rule: str,
        attribute: str,
        threshold: Literal["from", "fully_from", "fully_to", "to"],
        value: float,
    ) -> str:
        """Moves one threshold of a rule's range, named as in the model file."""
        return self._edit("threshold", rule, attribute, threshold, value)

    def set_condition(self, rule: str, attribute: str, condition: Condition | None) -> str:
        """Gives a rule a condition on an attribute in place of any that it has. None takes it away."""
        if condition is None:
            return self._edit("remove_condition", rule, attribute)
        return self._edit("condition", rule, attribute, condition_text(condition))

    def set_attribute_weight(self, attribute: str, weight: float) -> str:
        """Sets an attribute's weight, for every rule that does not override it."""
        return self._edit("attribute_weight", attribute, weight)

    def add_rule(
        self,
        conditions: Mapping[str, Condition],
        beliefs: Mapping[Any, float] | None = None,
        weight: float | None = None,
        *,
        points: Points | None = None,
        effect: Words | None = None,
        rate: Words | None = None,
        X: Data = None,
        id: str | None = None,
    ) -> str:
        """Adds a rule, and returns its id. The defaults are a free id and a median weight.

        Give it one of `beliefs`, `points`, an `effect` and a `rate`, which is solved against the table `X`.
        """
        free_id, median = _native.new_rule_defaults(self._native)
        id = free_id if id is None else id
        texts = [(attribute, condition_text(condition)) for attribute, condition in conditions.items()]
        ways = sum(it is not None for it in (beliefs, points, effect, rate))
        if ways != 1 or (weight is not None and beliefs is None):
            raise ModelError(
                "give a new rule either points, or beliefs and perhaps a weight, or an effect or a rate"
            )
        if beliefs is not None:
            self._edit("add", id, texts, _named(beliefs), median if weight is None else weight, X=X)
        elif points is not None:
            self._edit("add_points", id, texts, _named_points(points), X=X)
        elif effect is not None:
            self._edit("effect", id, texts, _named_words(effect), X=X)
        elif rate is not None:
            self._edit("rate", id, texts, _one_rate(rate), X=X)
        return id

    def remove_rule(self, rule: str) -> str:
        """Removes a rule. The others keep their ids."""
        return self._edit("remove", rule)

    def lock(self, rule: str) -> None:
        """Makes training leave a rule exactly as it is."""
        self._edit("lock", rule)

    def unlock(self, rule: str) -> None:
        """Lets training change a rule again."""
        self._edit("unlock", rule)

    def annotate(self, rule: str, note: str) -> None:
        """Replaces a rule's note."""
        self._edit("note", rule, note)

    def import_rules(self, path: str | PathLike[str], *, sheet: str | None = None) -> None:
        """Takes the rules from a spreadsheet, which need not declare the classes and attributes.

        Unlike `RuleBase.load`, this keeps the comments of the model file that the base was read from.
        """
        native, notices = _native.read_rules(self._native, path, sheet)
        if (native.classes, native.attributes) != (self._native.classes, self._native.attributes):
            raise ModelError("the sheet declares other classes or attributes; open it with RuleBase.load")
        self._replace(native)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)

    def _edit(self, operation: str, *arguments: object, X: Data = None) -> str:
        table = None if X is None else self._table(X)
        native, notices, self.last_edit = _native.edit(self._native, operation, table, *arguments)
        self._replace(native)
        for notice in notices:
            # Nothing is amiss, so this must not fail a program that turns warnings into errors.
            _LOG.warning("%s", notice)
        return self.last_edit

    def _replace(self, native: Base) -> None:
        self._native = native
        # Which attributes the rules use, and how they are read, is cached and may have changed.
        for cached in ("_used", "_pairs", "_readers_by_name", "_readers"):
            vars(self).pop(cached, None)


def _named(beliefs: Mapping[Any, float]) -> list[tuple[str, float]]:
    return [(name_of(label), belief) for label, belief in beliefs.items()]


def _named_points(points: Points) -> list[tuple[str | None, float]]:
    return [*_named(points)] if isinstance(points, Mapping) else [(None, points)]


def _named_words(words: Words) -> list[tuple[str | None, str]]:
    given = words.items() if isinstance(words, Mapping) else [(None, words)]
    return [(_name_if_any(label), str(said)) for label, said in given]


def _one_rate(rate: Words) -> list[tuple[str | None, str]]:
    if len(named := _named_words(rate)) != 1:
        raise ModelError(f"a rate is of one class, as in {{'died': 0.4}}, not {rate!r}")
    return named


def _name_if_any(label: object) -> str | None:
    return None if label is None else name_of(label)
