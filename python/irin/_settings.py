"""An estimator's options for learning, in the form that the native module takes and checks."""

import sys
import warnings
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from irin import _native
from irin._columns import name_of
from irin._knowledge import OPTIONS, by_attribute, knowledge_settings, ordered_categoricals
from irin._rule_base import RuleBase
from irin._tables import Frame
from irin.errors import ModelError, SettingError


def learning_settings(parameters: dict[str, Any], names: list[str], *, grows: bool) -> dict[str, Any]:
    """The settings for learning from columns with these names, around the rules of `start` if it `grows`."""
    # To the native module None is an option left out, which this one never is.
    chosen = {
        "method": str(parameters.get("method", "compact")),
        "random_state": _seed(parameters["random_state"]),
    }
    return _checked(parameters | chosen, names, has_start=grows)


def retraining_settings(parameters: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The arguments of `RuleBase.retrain`."""
    _checked(parameters | {"method": None, "random_state": None}, names, has_start=True)
    return {
        option: parameters.get(option)
        for option in ("caution", "rate", "epochs", "error_target", "overrule", "n_jobs")
    }


def with_table_order(parameters: dict[str, Any], table: object, names: list[str]) -> dict[str, Any]:
    """The parameters, with each ordered categorical of a table among `ordered` unless that already has it."""
    if not isinstance(table, Frame) or parameters.get("method", "compact") != "compact":
        return parameters
    own = ordered_categoricals((name, table.column(at)) for at, name in enumerate(names))
    return parameters | {"ordered": own | dict(by_attribute("ordered", parameters, names))}


def declared_in(start: RuleBase, parameters: dict[str, Any]) -> RuleBase:
    """A copy of a base to retrain, with what the parameters declare of its columns."""
    given = {option: parameters[option] for option in OPTIONS if parameters[option] is not None}
    start = start.copy()
    try:
        start.declare(**given)
    except ModelError as error:
        raise SettingError(f"start cannot keep to {', '.join(given)}: {error}") from None
    return start


def _checked(parameters: dict[str, Any], names: list[str], *, has_start: bool) -> dict[str, Any]:
    """The parameters with names for columns and labels, after a warning of those that will be ignored."""
    settings = parameters | {
        "detail": None if str(parameters["detail"]) == "standard" else parameters["detail"],
        "positive": None if parameters.get("positive") is None else name_of(parameters["positive"]),
        "reference_values": by_attribute("reference_values", parameters, names),
        **knowledge_settings(parameters, names),
    }
    for warning in _native.unused_options(settings, has_start):
        warnings.warn(warning, stacklevel=_depth())
    return settings


def _depth() -> int:
    """The stack level, for the caller's warning, of the first frame outside this package."""
    level = 1
    while sys._getframe(level).f_globals.get("__name__", "").startswith("irin._"):
        level += 1
    return level


def _seed(random_state: Any) -> Any:
    """A whole number is the seed itself, as it is for the command."""
    if isinstance(random_state, np.random.Generator):
        return random_state.integers(2**32)
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return check_random_state(random_state).randint(2**32, dtype=np.uint32)
    return random_state
