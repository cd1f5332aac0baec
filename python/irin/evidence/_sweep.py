"""The results of varying an assessment's parameters, with their figures."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from irin import _native
from irin._records import Record
from irin._types import Floats
from irin.errors import SettingError


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """One quantity over a grid. `values` has a row for each `y`, and is NaN where there is no result.

    Along one axis, `y` and `y_label` are None and `values` has one number for each `x`.
    """

    title: str
    label: str
    x_label: str
    y_label: str | None
    x: Floats
    y: Floats | None
    values: Floats


def _surface(fields: Record) -> Surface:
    x, values = (np.array(part["values"], dtype=np.float64) for part in (fields.x, fields))
    if fields.y is None:
        return Surface(fields.title, fields.label, fields.x.label, None, x, None, values[0])
    y = np.array(fields.y["values"], dtype=np.float64)
    return Surface(fields.title, fields.label, fields.x.label, fields.y.label, x, y, values)


class _Figure:
    def __init__(self, native: _native.Drawing) -> None:
        self._native = native

    def save(self, path: str | PathLike[str]) -> None:
        """Draws the figure in a `.svg` or `.png` file."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".png"):
            raise SettingError(f"{path}: the name must end in .svg or .png")
        self._native.write(path, suffix == ".png")

    def _repr_svg_(self) -> str:
        return self._native.svg()


class Sweep(_Figure):
    """Some `surfaces`, which a notebook draws as heat maps or, along one axis, as lines."""

    def __init__(self, native: _native.Drawing) -> None:
        super().__init__(native)
        self.surfaces = [_surface(fields) for fields in native.plain()]

    def __repr__(self) -> str:
        return f"<Sweep of {[surface.title for surface in self.surfaces]}>"


class Sensitivity(_Figure):
    """How far each weight can move before `best` loses the lead. A notebook draws it as bars.

    Each of the `weights` has its `criterion`, `weight` and `share`, and the `lower` and `upper` points at
    which the lead changes, with their own `weight`, `share` and `winner`. These are None where no change was
    found. With one alternative or a tie for first, `best` is None and there are no weights. In a very large
    assessment, `omitted` counts the lightest criteria, which were not tried.
    """

    def __init__(self, native: _native.Drawing) -> None:
        super().__init__(native)
        fields = native.plain()
        self.best: str | None = fields.best
        self.weights: list[Record] = fields.weights
        self.omitted: int = fields.omitted

    def __repr__(self) -> str:
        return f"<Sensitivity of {self.best!r} to {len(self.weights)} weights>"
