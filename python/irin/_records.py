"""Nested results, with the fields that the command prints as JSON."""

import json
from typing import Any


class Record(dict[str, Any]):
    """A dict whose keys are also attributes. A list of them makes a data frame."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no field {name!r}; the fields are {list(self)}") from None

    def __dir__(self) -> list[str]:
        return [*self, *super().__dir__()]


def from_json(text: str) -> Any:
    return json.loads(text, object_pairs_hook=Record)
