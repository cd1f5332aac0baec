"""An estimator's options for learning, in the form that the native module takes and checks."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from irin._columns import name_of
from irin.errors import SettingError

_DESCENT = ("rate", "epochs", "error_target")
_OWN_OPTIONS = {
    "compact": ("max_conditions", "monotone"),
    "published": ("levels", "placement", "reference_values", "width", *_DESCENT),
}


def learning_settings(parameters: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The settings for learning from columns with these names."""
    _notice_unused(parameters)
    settings = parameters | {"random_state": _seed(parameters["random_state"])}
    settings["reference_values"] = _by_attribute("reference_values", parameters, names)
    settings["monotone"] = [
        (attribute, name_of(label), trend)
        for attribute, trends in _by_attribute("monotone", parameters, names)
        for label, trend in _items("each entry of monotone", trends, "a dict such as {'ill': 'rising'}")
    ]
    return settings


def retraining_settings(parameters: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `RuleBase.retrain`."""
    if parameters["monotone"]:
        raise SettingError("learning from `start` cannot keep to a monotone trend")
    unused = {"max_rules"}.union(*_OWN_OPTIONS.values()).difference(_DESCENT)
    if given := sorted(option for option in unused if parameters[option] is not None):
        warnings.warn(f"{', '.join(given)}: ignored when learning from `start`", stacklevel=4)
    return {option: parameters[option] for option in ("caution", *_DESCENT, "n_jobs")}


def _notice_unused(parameters: dict[str, Any]) -> None:
    method = parameters["method"]
    if not isinstance(method, str) or method not in _OWN_OPTIONS:
        return
    if parameters["monotone"] and method != "compact":
        raise SettingError("only method='compact' can keep to a monotone trend")
    if parameters["caution"] is not None:
        warnings.warn("caution: ignored unless `start` is given", stacklevel=4)
    for owner, options in _OWN_OPTIONS.items():
        given = [option for option in options if parameters[option] is not None]
        if given and owner != method:
            # This is no error, so that one grid search can cover both methods.
            warnings.warn(f"{', '.join(given)}: ignored unless method={owner!r}", stacklevel=4)


def _seed(random_state: Any) -> Any:
    """A whole number is the seed itself, as it is for the command."""
    if isinstance(random_state, np.random.Generator):
        return random_state.integers(2**32)
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return check_random_state(random_state).randint(2**32, dtype=np.uint32)
    return random_state


def _by_attribute(option: str, parameters: dict[str, Any], names: list[str]) -> list[tuple[Any, Any]]:
    """The entries of a dict whose keys are the names or the positions of columns."""
    given = {} if parameters[option] is None else parameters[option]
    by_position = dict(enumerate(names))
    return [(by_position.get(key, key), value) for key, value in _items(option, given, "a dict by attribute")]


def _items(what: str, value: Any, allowed: str) -> list[tuple[Any, Any]]:
    if not isinstance(value, Mapping):
        raise SettingError(f"{what} must be {allowed}, not {value!r}")
    return list(value.items())
