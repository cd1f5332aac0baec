"""Readable rules and defensible decisions from small, imprecise, incomplete data.

`IrinClassifier` and `IrinRegressor` learn a `RuleBase` as any scikit-learn estimator would. `intervals`
makes a table of imprecise measurements. `irin.evidence` combines evidence on its own, and `irin.errors`
holds the exceptions.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from irin._native import __version__

if TYPE_CHECKING:
    from irin import errors, evidence
    from irin._answer import Answer
    from irin._chain import Chain
    from irin._classifier import IrinClassifier
    from irin._editing import Rule
    from irin._intervals import intervals
    from irin._numbers import NumericAnswer
    from irin._regressor import IrinRegressor
    from irin._rule_base import RuleBase

__all__ = [
    "Answer",
    "Chain",
    "IrinClassifier",
    "IrinRegressor",
    "NumericAnswer",
    "Rule",
    "RuleBase",
    "__version__",
    "errors",
    "evidence",
    "intervals",
]

# Names load on first use, so that only the estimator pays for importing scikit-learn.
_HOMES = {
    "Answer": "_answer",
    "Chain": "_chain",
    "IrinClassifier": "_classifier",
    "IrinRegressor": "_regressor",
    "NumericAnswer": "_numbers",
    "Rule": "_editing",
    "RuleBase": "_rule_base",
    "intervals": "_intervals",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'irin' has no attribute {name!r}")
        module = import_module(f"irin.{_HOMES.get(name, name)}")
        globals()[name] = value = getattr(module, name) if name in _HOMES else module
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
