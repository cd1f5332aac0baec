"""Labels that scikit-learn has replaced with 0, 1, 2 and so on before it calls `fit`.

`cross_val_predict` and the voting, stacking and bagging ensembles do that, and pass on no sign of it. So the
label 1 in `monotone` or `positive` could mean the user's class 1 or the second class. Only the callers
can tell which, so this looks at them.
"""

import sys
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

from numpy.typing import NDArray
from sklearn.preprocessing import LabelEncoder

from irin._columns import name_of
from irin.errors import SettingError

# scikit-learn's functions that fit with positions for labels, and those that fit one class against others.
_POSITIONS = {"_fit_and_predict", "_fit_single_estimator", "_parallel_build_estimators"}
_BINARY = {"_fit_binary", "_fit_ovo_binary"}


def in_labels_of(parameters: dict[str, Any], classes: NDArray[Any]) -> dict[str, Any]:
    """The parameters, with `monotone` and `positive` in terms of `classes`, the labels that `fit` got."""
    monotone, positive = parameters.get("monotone"), parameters.get("positive")
    by_label = (
        [it for it in monotone.values() if isinstance(it, Mapping)] if isinstance(monotone, Mapping) else []
    )
    if not by_label and positive is None:
        return parameters
    own = _users_labels(by_label, classes) if classes.dtype.kind in "iu" else None
    names = None if own is None else [name_of(label) for label in own]

    def recoded(label: Any) -> Any:
        if names is not None and name_of(label) not in names:
            raise SettingError(f"monotone or positive names the label {label!r}, but the labels are {own}")
        return label if names is None else names.index(name_of(label))

    def restated(trends: Any) -> Any:
        if not isinstance(trends, Mapping):
            return trends
        # With two classes, opposite trends of both say one thing.
        is_pair = len(classes) == 2 and sorted(map(str, trends.values())) == ["falling", "rising"]
        return dict([(recoded(label), trend) for label, trend in trends.items()][: 1 if is_pair else None])

    return parameters | {
        "positive": None if positive is None else recoded(positive),
        "monotone": {key: restated(it) for key, it in monotone.items()}
        if isinstance(monotone, Mapping)
        else monotone,
    }


def _users_labels(trends: list[Mapping[Any, Any]], classes: NDArray[Any]) -> list[Any] | None:
    """The user's labels in sorted order, if scikit-learn has recoded them."""
    frames = list(_frames_of_scikit_learn())
    if any(frame.f_code.co_name in _BINARY for frame in frames):
        raise SettingError("monotone and positive name labels, which one-against-others wrappers replace")
    if not any(it.f_code.co_name in _POSITIONS and it.f_locals.get("method") != "predict" for it in frames):
        return None
    # The outermost caller has the user's own labels.
    for frame in reversed(frames):
        if (labels := _labels_in(frame)) is not None:
            return labels
    # In a worker of n_jobs, the callers are in another process.
    named = {label for trend in trends for label in trend}
    if len(named) == len(classes) == 2:
        return sorted(named)
    raise SettingError(
        "scikit-learn has recoded the labels, so it is not known which class monotone or positive names; "
        "use n_jobs=None there or, with two classes, give both trends, as in {1: 'rising', 2: 'falling'}"
    )


def _frames_of_scikit_learn() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_globals.get("__name__", "").startswith("sklearn."):
            yield frame
        frame = frame.f_back


def _labels_in(frame: FrameType) -> list[Any] | None:
    owner = frame.f_locals.get("self")
    if type(owner).__name__ == "BaggingClassifier" and hasattr(owner, "classes_"):
        return list(owner.classes_.tolist())  # type: ignore[union-attr]
    held = [*frame.f_locals.values(), *getattr(owner, "__dict__", {}).values()]
    encoder = next((it for it in held if isinstance(it, LabelEncoder) and hasattr(it, "classes_")), None)
    return None if encoder is None else list(encoder.classes_.tolist())
