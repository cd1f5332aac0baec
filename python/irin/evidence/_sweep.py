"""The result of sweeping an assessment over two parameters."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from irin import _native
from irin._types import Floats
from irin.errors import SettingError


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """One quantity over a grid. `values` has a row for each `y`, and is NaN where there is no result."""

    title: str
    label: str
    x_label: str
    y_label: str
    x: Floats
    y: Floats
    values: Floats


class Sweep:
    """Some `surfaces`, which a notebook draws as heat maps."""

    def __init__(self, native: _native.Surfaces) -> None:
        self._native = native
        self.surfaces = [
            Surface(
                it.title,
                it.label,
                it.x.label,
                it.y.label,
                *(np.array(part["values"], dtype=np.float64) for part in (it.x, it.y, it)),
            )
            for it in native.plain()
        ]

    def save(self, path: str | PathLike[str]) -> None:
        """Draws the heat maps in a `.svg` or `.png` file."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".png"):
            raise SettingError(f"{path}: the name must end in .svg or .png")
        self._native.write(path, suffix == ".png")

    def _repr_svg_(self) -> str:
        return self._native.svg()

    def __repr__(self) -> str:
        return f"<Sweep of {[surface.title for surface in self.surfaces]}>"
