"""An estimator's options for learning, in the form that the native module takes and checks."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from irin import _native
from irin._columns import name_of
from irin.errors import SettingError


def learning_settings(parameters: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The settings for learning from columns with these names."""
    # To the native module None is an option left out, which this one never is.
    chosen = {"method": str(parameters["method"]), "random_state": _seed(parameters["random_state"])}
    return _checked(parameters | chosen, names, has_start=False)


def retraining_settings(parameters: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The arguments of `RuleBase.retrain`."""
    _checked(parameters | {"method": None, "random_state": None}, names, has_start=True)
    return {option: parameters[option] for option in ("caution", "rate", "epochs", "error_target", "n_jobs")}


def _checked(parameters: dict[str, Any], names: list[str], *, has_start: bool) -> dict[str, Any]:
    """The parameters with names for columns and labels, after a warning of those that will be ignored."""
    settings = parameters | {
        "detail": None if str(parameters["detail"]) == "standard" else parameters["detail"],
        "positive": None if parameters["positive"] is None else name_of(parameters["positive"]),
        "reference_values": _by_attribute("reference_values", parameters, names),
        "monotone": [
            (attribute, name_of(label), trend)
            for attribute, trends in _by_attribute("monotone", parameters, names)
            for label, trend in _items("each entry of monotone", trends, "a dict such as {'ill': 'rising'}")
        ],
    }
    for warning in _native.unused_options(settings, has_start):
        warnings.warn(warning, stacklevel=5 if has_start else 4)
    return settings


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
