"""Labels of any type, the class names that stand for them in a rule base, and the weights of rows."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import column_or_1d

from irin import _native
from irin._columns import is_missing, name_of
from irin._types import Floats, Outcomes, Reading
from irin.errors import DataError, SettingError

_TYPES: dict[str, Callable[[str], object]] = {
    "integers": int,
    "truths": lambda name: {"true": True, "false": False}[name.lower()],
    "floats": float,
    "text": str,
}
_KINDS = {"i": "integers", "u": "integers", "b": "truths", "f": "floats"}


@dataclass(frozen=True, slots=True)
class Labels:
    """The outcomes of training rows."""

    target: str
    classes: NDArray[Any]
    codes: NDArray[np.intp]
    weights: Floats | None
    order: list[int] | None
    """If the classes are grades, their positions from the lowest to the highest."""

    @property
    def names(self) -> list[str]:
        return [name_of(label) for label in self.classes.tolist()]

    def native(self, names: list[str] | None = None) -> Outcomes:
        """For the native module, with other names for the classes if any are given."""
        names, codes = names or self.names, self.codes
        if self.order is not None:
            names, codes = [names[it] for it in self.order], np.argsort(self.order)[codes]
        return self.target, (names, codes.astype(np.uint32), self.order is not None), self.weights

    def reading(self) -> Reading:
        """The labels' type, for the model file, where their names would suggest another."""
        kind = _KINDS.get(self.classes.dtype.kind, "text")
        return [] if kind == _suggested_type(self.names) else [("labels", [kind])]


def read_labels(y: Any, sample_weight: Any, class_weight: Any, rows: int, target: str, grades: Any) -> Labels:
    """Checks the labels and weights of so many rows. `grades` is None, or the labels from the lowest up."""
    if y is None:
        raise DataError("fitting requires y to be passed, but the target y is None")
    classes, codes = _encode(_as_array(y))
    if len(codes) != rows:
        raise DataError(f"X has {rows} rows, but y has {len(codes)} labels")
    weights = None if sample_weight is None else row_weights(sample_weight, rows)
    if class_weight is not None and (weights is None or weights.any()):
        each = _class_weights(class_weight, classes, codes, weights)[codes]
        weights = each if weights is None else each * weights
    if weights is not None and weights.any():
        # A row of weight zero changes nothing, so it cannot add a class.
        kept = np.bincount(codes, weights) > 0
        classes, codes = classes[kept], np.maximum(np.cumsum(kept) - 1, 0)[codes]
    grades = _own_order(y) if grades is None else grades
    if grades is None:
        return Labels(target, classes, codes, weights, None)
    # Every grade is a class, even with no rows, as the steps between grades count.
    all_classes, order = _encode(_as_array(list(grades) if isinstance(grades, Iterable) else [grades]))
    if isinstance(grades, str) or len(order) != len(all_classes):
        raise SettingError(f"the grades of {target!r} must be a list that names each once, not {grades!r}")
    places = {name_of(label): place for place, label in enumerate(all_classes.tolist())}
    if stray := [label for label in classes.tolist() if name_of(label) not in places]:
        raise DataError(f"y holds {stray[0]!r}, which is not among the grades {list(grades)}")
    recode = np.array([places[name_of(label)] for label in classes.tolist()], dtype=np.intp)
    return Labels(target, all_classes, recode[codes], weights, order.tolist())


def target_name(y: Any, default: str, columns: list[str]) -> str:
    """What the rules call the outcome, which must differ from every column's name."""
    name = getattr(y, "name", None)
    target = name if isinstance(name, str) and name.strip() else default
    while target in columns:
        target += "_"
    return target


def _own_order(y: Any) -> list[Any] | None:
    """The categories of an ordered categorical of pandas, polars or Arrow, unless they are too many."""
    kind = getattr(y, "dtype", getattr(y, "type", None))
    if getattr(kind, "pyarrow_dtype", None) is not None:
        return _own_order(getattr(y, "array", y).__arrow_array__())
    if nw.dependencies.is_polars_series(y):
        grades = y.dtype.categories.to_list() if nw.from_native(y, series_only=True).dtype == nw.Enum else []
    elif getattr(kind, "ordered", None) is not True:
        return None
    elif hasattr(kind, "categories"):
        grades = y.dtype.categories.tolist()
    else:
        grades = (y.combine_chunks() if hasattr(y, "chunks") else y).dictionary.to_pylist()
    return grades if 2 <= len(grades) <= _native.MOST_GRADES else None


def sorted_labels(names: list[str], reading: Reading) -> tuple[NDArray[Any], list[str]]:
    """The labels that a saved model's classes stand for, sorted as scikit-learn needs, and their names."""
    [kind] = dict(reading).get("labels") or [_suggested_type(names)]
    labels = np.array(_parse(names, kind) or names)
    order = np.argsort(labels)
    return labels[order], [names[position] for position in order]


def are_positions(labels: NDArray[Any], names: list[str]) -> bool:
    """Whether sorted labels count from 0 through as many classes as are named, and are not those names."""
    is_count = labels.dtype.kind in "iu" and labels.tolist() == list(range(len(names)))
    return is_count and not set(names).issuperset(map(name_of, labels.tolist()))


def _parse(names: list[str], kind: str) -> list[object] | None:
    try:
        labels = [_TYPES[kind](name) for name in names]
    except (KeyError, ValueError):
        return None
    # A name such as "007" is not what its number would be called.
    same = all(name_of(label).lower() == name.lower() for label, name in zip(labels, names, strict=True))
    return labels if same and len(set(labels)) == len(labels) else None


def _suggested_type(names: list[str]) -> str:
    return next((kind for kind in ("integers", "truths") if _parse(names, kind)), "text")


def _as_array(y: Any) -> NDArray[Any]:
    is_mixed = isinstance(y, list | tuple) and len(set(map(type, y))) > 1
    labels = np.asarray(y, dtype=object if is_mixed else None)
    if labels.dtype.kind == "c":
        raise DataError("Complex data not supported: the labels are complex numbers")
    return labels if labels.ndim == 1 else np.asarray(column_or_1d(labels, warn=True))


def _encode(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct labels in order, and each row's position among them."""
    if labels.dtype.kind == "O":
        classes, codes = _encode_objects(labels.tolist())
    else:
        classes, codes = np.unique(labels, return_inverse=True)
    for position, label in enumerate(classes):
        if is_missing(label):
            row = np.argmax(codes == position)
            raise DataError(f"y contains NaN or a missing label, in row {row} (from 0); leave such rows out")
    if classes.dtype.kind == "f" and not (np.isfinite(classes) & (classes == np.round(classes))).all():
        raise DataError("Unknown label type: y holds continuous numbers or infinity, and not classes")
    return classes, codes


def _encode_objects(labels: list[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    try:
        distinct = list(dict.fromkeys(labels))
    except TypeError as error:
        raise DataError(f"Unknown label type: each label must be one hashable value ({error})") from None
    try:
        distinct = sorted(distinct)
    except TypeError:
        distinct.sort(key=name_of)
    positions = {label: position for position, label in enumerate(distinct)}
    codes = np.fromiter(map(positions.__getitem__, labels), np.intp, len(labels))
    are_numbers = all(type(label) in (bool, int, float) or isinstance(label, np.number) for label in distinct)
    return (np.array(distinct) if are_numbers else np.fromiter(distinct, object, len(distinct))), codes


def row_weights(sample_weight: Any, rows: int) -> Floats:
    """Checks `sample_weight` for so many rows."""
    try:
        weights = np.array(sample_weight, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(f"sample_weight must hold numbers ({error})") from None
    if weights.shape not in ((), (rows,)):
        raise DataError(f"sample_weight must have the shape ({rows},), not {weights.shape}")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError("sample_weight must hold finite numbers of at least 0")
    return np.broadcast_to(weights, rows)


def _class_weights(
    given: Any, classes: NDArray[Any], codes: NDArray[np.intp], weights: Floats | None
) -> Floats:
    if isinstance(given, str) and given == "balanced":
        counted = slice(None) if weights is None else weights > 0
        present, balanced = np.unique(codes[counted]), np.zeros(len(classes))
        balanced[present] = compute_class_weight(
            given,
            classes=present,
            y=codes[counted],
            sample_weight=None if weights is None else weights[counted],
        )
        return balanced
    if not isinstance(given, Mapping):
        raise SettingError(f"class_weight must be None, 'balanced' or a dict, not {given!r}")
    labels = classes.tolist()
    # A fold may lack a class, so a stray key is an error only where it may be a misspelling of another.
    stray = [label for label in given if label not in labels]
    if stray and any(label not in given for label in labels):
        raise SettingError(f"class_weight names {stray}, but the classes are {labels}")
    each = [given.get(label, 1.0) for label in labels]
    if not all(isinstance(it, int | float | np.number) and 0 <= it < np.inf for it in each):
        raise SettingError(f"class_weight must hold finite numbers of at least 0, not {given!r}")
    return np.array(each, dtype=np.float64)
